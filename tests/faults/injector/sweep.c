#include "tests/faults/injector/sweep.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "devices/comm.h"
#include "tests/support.h"

static size_t injected[FAULT_KINDS], kills;

/* The reason is "Input/output error", so a path's slash has to come before it. */
static bool names_file_and_reason(const char *message) {
    const char *reason = strstr(message, strerror(EIO));
    return reason && (memchr(message, '/', (size_t)(reason - message)) || strstr(message, "standard output"));
}

static pir_status check_report(const outcome *result, const char *message, pir_error *err) {
    if (result->status == PIR_OK || result->fault.effect == KILL) return PIR_OK;
    bool is_right = result->fault.kind == ALLOCATIONS
                        ? result->status == PIR_NO_MEMORY &&
                              (strstr(message, "memory") || strstr(message, "cannot start"))
                        : result->status == PIR_IO && names_file_and_reason(message);
    PIR_REQUIRE(err, result->failed_call && is_right, "it gave status %d", result->status);
    return PIR_OK;
}

static void attempt_in_child(const trial *t, outcome *result, pir_error *err) {
    pid_t child = fork();
    if (child == 0) {
        arm_fault(result->fault);
        _exit((int)t->attempt(t->job, err));
    }
    int ending;
    ck_assert(child > 0 && waitpid(child, &ending, 0) == child);
    bool was_killed = WIFSIGNALED(ending) && WTERMSIG(ending) == SIGKILL;
    ck_assert_msg(was_killed || ending == 0, "%s: the child ended with %#x", t->name, ending);
    if (was_killed) *result = (outcome){result->fault, "a file operation", PIR_IO};
}

static void attempt_here(const trial *t, int victim, outcome *result, pir_error *err) {
    bool is_victim = pir_comm_rank(t->comm) == victim;
    if (is_victim) arm_fault(result->fault);
    result->status = t->attempt(t->job, err);
    if (is_victim) result->failed_call = disarm_fault();
    bool was_reached = pir_comm_agree(t->comm, result->failed_call ? PIR_IO : PIR_OK, ERR) != PIR_OK;
    if (was_reached && !is_victim) result->failed_call = "a call of another rank";
}

/* False if the fault was not reached. */
static bool try_once(const trial *t, fault planned, int victim) {
    static const char *const effects[] = {"failing once", "failing for good", "a kill"};
    pir_error message = {""}, problem;
    planned.thread = t->thread;
    outcome result = {planned};
    long held = resources_held;
    renumber_threads();
    if (t->prepare) t->prepare(t->job);
    if (planned.effect == KILL)
        attempt_in_child(t, &result, &message);
    else
        attempt_here(t, victim, &result, &message);
    pir_status status = check_report(&result, message.text, &problem);
    if (status == PIR_OK) status = t->check(t->job, &result, &problem);
    if (status == PIR_OK && resources_held != held && !t->leaks_are_uncounted)
        status = pir_fail(&problem, PIR_INVALID, "%ld blocks or files leaked", resources_held - held);
    if (status != PIR_OK)
        ck_abort_msg("%s: with %s at call %zu (%s) of rank %d: %.1000s; the message was \"%.1000s\"", t->name,
                     effects[planned.effect], planned.nth, result.failed_call ? result.failed_call : "none",
                     victim, problem.text, message.text);
    if (result.failed_call) ++*(planned.effect == KILL ? &kills : &injected[planned.kind]);
    return result.failed_call != NULL;
}

static void sweep(const trial *t, fault_kind kind, fault_effect effect) {
    for (int victim = 0; victim < pir_comm_size(t->comm); victim++)
        for (size_t nth = 1; try_once(t, (fault){kind, effect, nth}, victim);) nth++;
}

void fail_every_call(const trial *t, fault_kind kind) {
    sweep(t, kind, FAIL_ONCE);
    sweep(t, kind, FAIL_FOR_GOOD);
}

void fail_enough_calls(const trial *t, fault_kind kind) {
    if (getenv("PIROGUE_EVERY_FAULT"))
        fail_every_call(t, kind);
    else
        while (try_once(t, (fault){kind, FAIL_ONCE}, 0)) continue;
}

void kill_at_every_call(const trial *t) {
    sweep(t, FILE_OPERATIONS, KILL);
}

void report_faults(const char *title) {
    size_t all = injected[ALLOCATIONS] + injected[FILE_OPERATIONS] + kills;
    printf("%zu faults injected (%zu allocations, %zu file operations, %zu kills): %s\n", all,
           injected[ALLOCATIONS], injected[FILE_OPERATIONS], kills, title);
    fflush(stdout);
    ck_assert_uint_gt(all, 0);
    injected[ALLOCATIONS] = injected[FILE_OPERATIONS] = kills = 0;
}
