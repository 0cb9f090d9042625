/* A job is cut into shares, which are dealt out to the workers; whoever runs out takes those of the others.
 * So the caller only ever waits for a share that is being done. Pools that wait for every thread to turn up,
 * as pthreadpool and OpenMP do, are many times slower than one thread on a machine that is busy. */
#include "base/threads.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdint.h>

#include "base/clock.h"
#include "base/cpu.h"
#include "base/limits.h"
#include "base/memory.h"

/* Below this many operations, handing work to another thread costs more than it saves. */
enum { WORTH_A_THREAD = 1 << 13 };
/* In a long job each worker gets several shares, so that one on a slow core holds nobody up for long. */
enum { WORTH_A_SHARE = 1 << 19, MOST_SHARES_EACH = 8 };
/* A thread that waits longer than this goes to sleep. The gaps within a run are mostly shorter. */
#define SPIN_MS 0.2

typedef struct {
    pir_task *task;
    const void *closure;
    size_t count;
    bool flushes;
    size_t workers, shares_each;
} job;

typedef struct {
    _Alignas(PIR_ALIGNMENT) atomic_size_t unclaimed; /* of the shares that it was dealt */
    atomic_bool asleep;
    sem_t alarm;
    pir_threads *pool;
    pthread_t thread;
} worker;

struct pir_threads {
    size_t count;
    atomic_bool closing;
    _Alignas(PIR_ALIGNMENT) job job; /* others may read it only while they hold a share */
    atomic_size_t unfinished;
    worker workers[]; /* the first is the caller */
};

static void wait_until(bool (*holds)(const worker *), worker *self) {
    for (double start = pir_clock_ms(); !holds(self);) {
        pir_cpu_relax();
        if (pir_clock_ms() - start < SPIN_MS) continue;
        self->asleep = true;
        if (!holds(self)) (void)sem_wait(&self->alarm); /* waking for nothing does no harm */
        self->asleep = false;
        start = pir_clock_ms();
    }
}

static void wake(worker *sleeper) {
    if (sleeper->asleep && atomic_exchange(&sleeper->asleep, false)) (void)sem_post(&sleeper->alarm);
}

static void do_items(const job *j, size_t begin, size_t end, size_t doer) {
    uint64_t mode = j->flushes ? pir_cpu_flush_subnormals() : 0;
    j->task(j->closure, begin, end, doer);
    if (j->flushes) pir_cpu_restore_mode(mode);
}

/* Does what is left of one worker's shares. Gives the workers in their job, or 0 if there was none. */
static size_t do_shares_of(pir_threads *pool, size_t owner, size_t doer) {
    atomic_size_t *unclaimed = &pool->workers[owner].unclaimed;
    size_t workers = 0;
    for (size_t left = *unclaimed; left > 0;) {
        if (!atomic_compare_exchange_weak(unclaimed, &left, left - 1)) continue;
        const job *j = &pool->job;
        size_t share = (owner + 1) * j->shares_each - left, shares = j->workers * j->shares_each;
        workers = j->workers;
        do_items(j, j->count * share / shares, j->count * (share + 1) / shares, doer);
        if (--pool->unfinished == 0) wake(pool->workers);
        left--;
    }
    return workers;
}

/* Its own shares come first: they mostly read what it wrote in the job before. */
static void work(pir_threads *pool, size_t self, size_t least_workers) {
    size_t workers = do_shares_of(pool, self, self);
    if (workers < least_workers) workers = least_workers;
    for (size_t i = 1; i < workers; i++) do_shares_of(pool, (self + i) % workers, self);
}

static bool is_wanted(const worker *w) {
    return w->unclaimed > 0 || w->pool->closing;
}

static bool job_is_done(const worker *caller) {
    return caller->pool->unfinished == 0;
}

static void *serve(void *argument) {
    worker *self = argument;
    while (!self->pool->closing) {
        work(self->pool, (size_t)(self - self->pool->workers), 0);
        wait_until(is_wanted, self);
    }
    return NULL;
}

static bool add_worker(pir_threads *pool) {
    worker *added = &pool->workers[pool->count];
    *added = (worker){.pool = pool};
    if (sem_init(&added->alarm, 0, 0) != 0) return false;
    if (pool->count > 0 && pthread_create(&added->thread, NULL, serve, added) != 0) {
        sem_destroy(&added->alarm);
        return false;
    }
    pool->count++;
    return true;
}

pir_status pir_threads_create(size_t count, pir_threads **threads, pir_error *err) {
    *threads = NULL;
    PIR_REQUIRE(err, count <= PIR_MAX_THREADS, "%zu threads are over the limit of %d", count,
                PIR_MAX_THREADS);
    if (count == 0) count = pir_cpu_count();
    if (count == 1) return PIR_OK;
    pir_threads *pool = pir_alloc_aligned(sizeof *pool + count * sizeof(worker));
    if (!pool) return pir_out_of_memory(err);
    *pool = (pir_threads){0};
    while (pool->count < count) {
        if (add_worker(pool)) continue;
        pir_threads_free(pool);
        return pir_fail(err, PIR_NO_MEMORY, "cannot start %zu threads", count);
    }
    *threads = pool;
    return PIR_OK;
}

void pir_threads_free(pir_threads *threads) {
    if (!threads) return;
    threads->closing = true;
    for (size_t i = threads->count; i-- > 0;) {
        wake(&threads->workers[i]);
        if (i > 0) pthread_join(threads->workers[i].thread, NULL);
        sem_destroy(&threads->workers[i].alarm);
    }
    pir_free(threads);
}

size_t pir_threads_count(const pir_threads *threads) {
    return threads ? threads->count : 1;
}

static size_t from_one_to(size_t most, size_t value) {
    return value > most ? most : value > 0 ? value : 1;
}

static void run_job(pir_threads *pool, job j, size_t cost) {
    size_t total;
    if (j.count == 0) return;
    if (__builtin_mul_overflow(j.count, cost, &total)) total = SIZE_MAX;
    j.workers = from_one_to(j.count, from_one_to(pir_threads_count(pool), total / WORTH_A_THREAD));
    if (j.workers == 1) {
        do_items(&j, 0, j.count, 0);
        return;
    }
    j.shares_each =
        from_one_to(j.count / j.workers, from_one_to(MOST_SHARES_EACH, total / j.workers / WORTH_A_SHARE));
    pool->job = j;
    pool->unfinished = j.workers * j.shares_each;
    for (size_t i = j.workers; i-- > 0;) {
        pool->workers[i].unclaimed = j.shares_each;
        wake(&pool->workers[i]);
    }
    work(pool, 0, j.workers);
    if (!job_is_done(pool->workers)) wait_until(job_is_done, pool->workers);
}

void pir_parallel_for(pir_threads *threads, size_t count, size_t cost, pir_task *task, const void *closure) {
    run_job(threads, (job){task, closure, count, .flushes = false}, cost);
}

void pir_parallel_flushing(pir_threads *threads, size_t count, size_t cost, pir_task *task,
                           const void *closure) {
    run_job(threads, (job){task, closure, count, .flushes = true}, cost);
}
