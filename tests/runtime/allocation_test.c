#include "tests/heap_watch.h"
#include "tests/programs.h"
#include "tests/runtime/samples.h"
#include "tests/support.h"

static const sample_run *good_run(const sample *s) {
    return &s->runs[s->runs[0].error != NULL];
}

START_TEST(a_repeated_run_allocates_nothing) {
    pir_model *model;
    ASSERT_OK(make_test_model(samples[_i / 2].text, _i % 2, &model, ERR));
    check_repeats(model, good_run(&samples[_i / 2])->in);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_repeated_run_allocates_nothing, 0, 2 * (int)sample_count);
}
