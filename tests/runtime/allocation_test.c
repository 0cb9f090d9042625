#include "base/options.h"
#include "tests/kernels/tensor_text.h"
#include "tests/programs.h"
#include "tests/runtime/heap_watch.h"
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

START_TEST(running_out_of_memory_is_an_error_and_leaks_nothing) {
    const sample *s = &samples[_i];
    pir_arena arena = {0};
    pir_model *model;
    ASSERT_OK(make_test_model(s->text, true, &model, ERR));
    const pir_tensors *in = parse_ports(&arena, good_run(s)->in, pir_model_input_count(model));
    pir_model_free(model);
    for (refused = 1;; refused++) {
        pir_runner *runner = NULL;
        allocations = 0;
        pir_status status = make_test_model(s->text, true, &model, ERR);
        if (status == PIR_OK) status = pir_runner_create(model, &(pir_options){.threads = 1}, &runner, ERR);
        if (status == PIR_OK) status = set_inputs(model, runner, in);
        if (status == PIR_OK) status = pir_runner_run(runner, ERR);
        bool reached = allocations >= refused;
        if (runner && status != PIR_OK) ASSERT_OK(pir_runner_run(runner, ERR));
        pir_runner_free(runner);
        pir_model_free(model);
        ck_assert_msg(status == PIR_OK || (reached && status == PIR_NO_MEMORY), "allocation %zu: %s", refused,
                      test_error.text);
        if (!reached) break;
    }
    ck_assert_uint_gt(refused, 5);
    refused = 0;
    pir_arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_repeated_run_allocates_nothing, 0, 2 * (int)sample_count);
    tcase_add_loop_test(tests, running_out_of_memory_is_an_error_and_leaks_nothing, 0, (int)sample_count);
}
