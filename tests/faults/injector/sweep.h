/* Trying a job again and again, with one call after another failing. */
#ifndef PIR_TESTS_FAULTS_INJECTOR_SWEEP_H
#define PIR_TESTS_FAULTS_INJECTOR_SWEEP_H

#include "pirogue/comm.h"
#include "tests/faults/injector/injector.h"

typedef struct {
    fault fault;
    const char *failed_call; /* NULL if the attempt got through before the fault */
    pir_status status;       /* PIR_IO after a kill */
} outcome;

typedef struct {
    const char *name;
    void *job;
    void (*prepare)(void *job); /* optional */
    /* The one part that meets the fault. It may not use Check, which allocates and writes. */
    pir_status (*attempt)(void *job, pir_error *err);
    /* Says what is wrong with what the attempt left, and frees what the other two took. */
    pir_status (*check)(void *job, const outcome *result, pir_error *err);
    pir_comm *comm;           /* with several ranks, all make the sweep, and each in turn gets the faults */
    bool leaks_are_uncounted; /* memory passes to or from a plug-in, so only a sanitizer can tell */
    size_t thread; /* the one that meets the faults: 1 is the test's, 2 the first that a try starts. With 0,
                      any */
} trial;

/* Fails the Nth call, once and then for good, for each N that the attempt reaches. The attempt must succeed,
 * or give the status and the reason of that kind of fault, and nothing may leak. */
void fail_every_call(const trial *t, fault_kind kind);
/* The same with PIROGUE_EVERY_FAULT set. Otherwise it fails one call from each place in the code where none
 * has failed yet in this process. */
void fail_enough_calls(const trial *t, fault_kind kind);
/* Makes the attempt in a child process, which is killed at the Nth file operation that could change the disk.
 */
void kill_at_every_call(const trial *t);

/* Prints how many faults there have been since the last time, and fails the test if there were none. */
void report_faults(const char *title);

#endif
