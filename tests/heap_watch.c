#include "tests/heap_watch.h"

#include <errno.h>

#include "base/options.h"
#include "tests/programs.h"
#include "tests/support.h"
#include "tests/tensor_text.h"

_Atomic size_t allocations, allocated_bytes;
static size_t refused; /* the value of `allocations` at which to refuse one, or 0 */

static bool grant(size_t bytes) {
    allocated_bytes += bytes;
    return ++allocations != refused;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);
int __real_posix_memalign(void **memory, size_t alignment, size_t size);
int __wrap_posix_memalign(void **memory, size_t alignment, size_t size);

/* Check itself uses these two, so they are only counted. */
void *__wrap_malloc(size_t size) {
    allocations += !refused;
    return __real_malloc(size);
}

void *__wrap_realloc(void *old, size_t size) {
    allocations += !refused;
    return __real_realloc(old, size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return grant(count * size) ? __real_calloc(count, size) : NULL;
}

int __wrap_posix_memalign(void **memory, size_t alignment, size_t size) {
    return grant(size) ? __real_posix_memalign(memory, alignment, size) : ENOMEM;
}
/* NOLINTEND(bugprone-reserved-identifier) */

void check_repeats(pir_model *model, const char *inputs) {
    pir_arena arena = {0};
    pir_runner *runner;
    ASSERT_OK(pir_runner_create(model, &(pir_options){.threads = 2}, &runner, ERR));
    ASSERT_OK(set_all_inputs(model, runner, parse_ports(&arena, inputs, pir_model_input_count(model)), ERR));
    size_t before = allocations;
    pir_status first = pir_runner_run(runner, ERR);
    size_t after_first = allocations;
    pir_status second = pir_runner_run(runner, ERR), third = pir_runner_run(runner, ERR);
    size_t after_repeats = allocations;
    ck_assert_msg(first == PIR_OK && second == PIR_OK && third == PIR_OK, "%s", test_error.text);
    ck_assert_uint_gt(after_first, before); /* the count works */
    ck_assert_uint_eq(after_repeats, after_first);
    pir_runner_free(runner);
    pir_model_free(model);
    pir_arena_free(&arena);
}

void refuse_each_allocation(pir_status (*attempt)(const void *job), const void *job) {
    enum { FEWEST = 5 };
    for (size_t nth = 1;; nth++) {
        allocations = 0;
        refused = nth;
        pir_status status = attempt(job);
        bool reached = allocations >= nth;
        refused = 0;
        ck_assert_msg(status == PIR_OK || (reached && status == PIR_NO_MEMORY), "allocation %zu: %s", nth,
                      test_error.text);
        if (reached) continue;
        ck_assert_uint_gt(nth, FEWEST); /* the count works */
        return;
    }
}
