/* Starting threads, which takes memory. Each gets a number: the order of one thread's calls repeats from run
 * to run, where that of all threads together does not. */
#include <errno.h>
#include <pthread.h>

#include "tests/faults/injector/injector.h"

void *__real_malloc(size_t size);
void __real_free(void *block);

static _Thread_local size_t own_number;
static _Atomic size_t last_number;

void renumber_threads(void) {
    last_number = own_number = 1;
}

size_t number_of_this_thread(void) {
    return own_number;
}

typedef struct {
    void *(*run)(void *);
    void *with;
    size_t number;
} start;

static void *take_number_and_run(void *closure) {
    start s = *(start *)closure;
    __real_free(closure);
    own_number = s.number;
    return s.run(s.with);
}

INTERCEPT(int, pthread_create, pthread_t *thread, const pthread_attr_t *how, void *(*run)(void *),
          void *with) {
    start *s = STRIKES(ALLOCATIONS) ? NULL : __real_malloc(sizeof *s);
    if (!s) return EAGAIN;
    *s = (start){run, with, ++last_number};
    int failure = __real_pthread_create(thread, how, take_number_and_run, s);
    if (failure) __real_free(s);
    return failure;
}
