/* A job of several ranks inside this process: the library's own communicator, on a transport in memory. */
#ifndef PIR_TESTS_FUZZ_STAND_INS_JOB_H
#define PIR_TESTS_FUZZ_STAND_INS_JOB_H

#include "devices/comm.h"
#include "devices/job_table.h"

enum { MOST_RANKS = 4 };

/* Calls `work` on each rank, and returns when all have left the job. */
void run_job(int ranks, void (*work)(pir_comm *world, void *closure), void *closure);

/* For the library's calls of pir_plugin_load and pir_give_way. */
pir_job_entry stand_in_job_table;
void let_other_ranks_run(void);

#endif
