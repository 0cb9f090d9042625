#include "base/threads.h"

#include <pthreadpool.h>
#include <stdatomic.h>

#include "base/cpu.h"
#include "base/limits.h"

/* Below this many operations, handing work to another thread costs more than it saves. */
enum { WORTH_A_THREAD = 1 << 15 };
/* A long job is taken in several turns, so that a worker on a slow or busy core holds nobody up for long. */
enum { WORTH_A_TURN = 1 << 19, MOST_TURNS = 8 };

pir_status pir_threads_create(size_t count, pir_threads **threads, pir_error *err) {
    *threads = NULL;
    PIR_REQUIRE(err, count <= PIR_MAX_THREADS, "%zu threads are over the limit of %d", count,
                PIR_MAX_THREADS);
    if (count == 0) count = pir_cpu_count();
    if (count == 1) return PIR_OK;
    *threads = (pir_threads *)pthreadpool_create(count);
    return *threads ? PIR_OK : pir_fail(err, PIR_NO_MEMORY, "cannot start %zu threads", count);
}

void pir_threads_free(pir_threads *threads) {
    if (threads) pthreadpool_destroy((pthreadpool_t)threads);
}

size_t pir_threads_count(const pir_threads *threads) {
    return threads ? pthreadpool_get_threads_count((pthreadpool_t)threads) : 1;
}

typedef struct {
    pir_task *task;
    const void *closure;
    size_t count, shares;
    atomic_size_t next_share;
} job;

/* Each worker starts on the share of its own number, where it is likely to have worked in the job before. */
static void do_shares(void *shared, size_t worker) {
    job *j = shared;
    for (size_t share = worker; share < j->shares; share = atomic_fetch_add(&j->next_share, 1))
        j->task(j->closure, j->count * share / j->shares, j->count * (share + 1) / j->shares, worker);
}

static size_t clamp(size_t value, size_t low, size_t high) {
    return value > high ? high : value < low ? low : value;
}

static void share_out(pir_threads *threads, job *j, size_t cost, uint32_t flags) {
    size_t total;
    if (j->count == 0) return;
    if (__builtin_mul_overflow(j->count, cost, &total)) total = SIZE_MAX;
    size_t workers = clamp(total / WORTH_A_THREAD, 1, clamp(pir_threads_count(threads), 1, j->count));
    size_t turns = workers > 1 ? clamp(total / workers / WORTH_A_TURN, 1, MOST_TURNS) : 1;
    j->shares = clamp(workers * turns, 1, j->count);
    j->next_share = workers;
    /* With one worker, the pool runs it on the caller and wakes nobody. */
    pthreadpool_parallelize_1d((pthreadpool_t)threads, do_shares, j, workers, flags);
}

void pir_parallel_for(pir_threads *threads, size_t count, size_t cost, pir_task *task, const void *closure) {
    share_out(threads, &(job){task, closure, count}, cost, 0);
}

void pir_parallel_flushing(pir_threads *threads, size_t count, size_t cost, pir_task *task,
                           const void *closure) {
    share_out(threads, &(job){task, closure, count}, cost, PTHREADPOOL_FLAG_DISABLE_DENORMALS);
}
