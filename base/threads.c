#include "base/threads.h"

#include <pthreadpool.h>

#include "base/cpu.h"
#include "base/limits.h"

/* Below this many operations, handing work to another thread costs more than it saves. */
enum { WORTH_A_THREAD = 1 << 15 };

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
    size_t count, workers;
} job;

static void do_share(void *shared, size_t worker) {
    const job *j = shared;
    j->task(j->closure, j->count * worker / j->workers, j->count * (worker + 1) / j->workers, worker);
}

static size_t workers_for(const pir_threads *threads, size_t count, size_t cost) {
    size_t workers = pir_threads_count(threads), total;
    if (!__builtin_mul_overflow(count, cost, &total) && workers > total / WORTH_A_THREAD)
        workers = total < WORTH_A_THREAD ? 1 : total / WORTH_A_THREAD;
    return workers < count ? workers : count;
}

/* With one share, the pool runs it on the caller and wakes nobody. */
static void share_out(pir_threads *threads, job j, size_t cost, uint32_t flags) {
    j.workers = workers_for(threads, j.count, cost);
    pthreadpool_parallelize_1d((pthreadpool_t)threads, do_share, &j, j.workers, flags);
}

void pir_parallel_for(pir_threads *threads, size_t count, size_t cost, pir_task *task, const void *closure) {
    share_out(threads, (job){task, closure, count}, cost, 0);
}

void pir_parallel_flushing(pir_threads *threads, size_t count, size_t cost, pir_task *task,
                           const void *closure) {
    share_out(threads, (job){task, closure, count}, cost, PTHREADPOOL_FLAG_DISABLE_DENORMALS);
}
