/* A pool of worker threads. NULL is a valid pool: the calling thread alone. */
#ifndef PIR_BASE_THREADS_H
#define PIR_BASE_THREADS_H

#include <stddef.h>

#include "base/error.h"

typedef struct pir_threads pir_threads;

/* A count of 0 means one for each core that the process may use. */
pir_status pir_threads_create(size_t count, pir_threads **threads, pir_error *err);
void pir_threads_free(pir_threads *threads);
size_t pir_threads_count(const pir_threads *threads);

/* Does items [begin, end). No two calls at once have the same `worker`, which is below the pool's count. */
typedef void pir_task(const void *closure, size_t begin, size_t end, size_t worker);

/* Shares out items [0, count). `cost` is the rough number of operations in one: small jobs stay on the
 * caller. */
void pir_parallel_for(pir_threads *threads, size_t count, size_t cost, pir_task *task, const void *closure);
/* The same, but the tasks take subnormal numbers as zero. Trained weights hold some, and many processors are
 * a hundred times slower on them. */
void pir_parallel_flushing(pir_threads *threads, size_t count, size_t cost, pir_task *task,
                           const void *closure);

#endif
