#include "base/options.h"
#include "tests/programs.h"
#include "tests/runtime/samples.h"
#include "tests/support.h"
#include "tests/tensor_text.h"

static void check_run(const pir_model *model, pir_runner *runner, const sample *s, const sample_run *run) {
    pir_arena arena = {0};
    size_t inputs = pir_model_input_count(model), outputs = pir_model_output_count(model);
    pir_tensors *in = parse_ports(&arena, run->in, inputs), *original = parse_ports(&arena, run->in, inputs);
    ASSERT_OK(set_all_inputs(model, runner, in, ERR));
    for (int repeat = 0; repeat < (s->keeps_state ? 1 : 2); repeat++) {
        if (run->error) {
            ASSERT_FAILS(pir_runner_run(runner, ERR), run->error);
            ck_assert_ptr_null(pir_runner_output(runner, 0));
            continue;
        }
        ck_assert_msg(pir_runner_run(runner, ERR) == PIR_OK, "%s: %s", s->name, test_error.text);
        pir_tensors *want = parse_ports(&arena, run->want, outputs);
        for (size_t i = 0; i < outputs; i++)
            ck_assert_msg(compare_tensors(pir_runner_output(runner, i), want[i].at[0], 0, ERR) == PIR_OK,
                          "%s: %s: output %zu: %s", s->name, run->in, i, test_error.text);
    }
    for (size_t i = 0; i < inputs; i++) ASSERT_OK(compare_tensors(in[i].at[0], original[i].at[0], 0, ERR));
    pir_arena_free(&arena);
}

/* Optimised and as written, on the CPU and on a device, with and without a trim after each run. */
START_TEST(samples_give_their_answers) {
    const sample *s = &samples[_i / 8];
    pir_options options = {.as_written = _i & 1, .device = _i & 2 ? "mirror" : "cpu"};
    pir_model *model;
    pir_runner *runner;
    ck_assert_msg(make_test_model_with(s->text, &options, &model, ERR) == PIR_OK, "%s: %s", s->name,
                  test_error.text);
    ASSERT_OK(pir_runner_create(model, NULL, &runner, ERR));
    for (size_t i = 0; i < PIR_COUNT(s->runs) && s->runs[i].in; i++) {
        check_run(model, runner, s, &s->runs[i]);
        if (_i & 4) pir_runner_trim(runner);
    }
    pir_runner_free(runner);
    pir_model_free(model);
}
END_TEST

static const char doubling[] = "(%x) = 'pd_op.feed' () {name:'x',col:0} : () -> tensor<-1x2xf32>\n"
                               "(%y) = 'pd_op.add' (%x, %x) {}\n (%z) = 'pd_op.fetch' (%y) {name:'y',col:0}";

START_TEST(a_wrong_input_lists_what_the_model_expects) {
    pir_model *model;
    pir_runner *runner;
    ASSERT_OK(make_test_model(doubling, true, &model, ERR));
    ASSERT_OK(pir_runner_create(model, NULL, &runner, ERR));
    pir_arena arena = {0};
    pir_tensor *const *t = parse_ports(&arena, "1x2xf32 [1 2], 1x2xf64 [1 2], 2xf32 [1 2]", 1)->at;
#define EXPECTED "; the model expects \"x\": float32 [?, 2]"
    ASSERT_FAILS(pir_runner_run(runner, ERR), "input \"x\" is missing" EXPECTED);
    ASSERT_FAILS(pir_runner_set_input(runner, "image", t[0], ERR), "there is no input \"image\"" EXPECTED);
    ASSERT_FAILS(pir_runner_set_input(runner, "x", t[1], ERR),
                 "is float64 [1, 2], which has the wrong dtype" EXPECTED);
    ASSERT_FAILS(pir_runner_set_input(runner, "x", t[2], ERR),
                 "is float32 [2], which has the wrong rank" EXPECTED);
    pir_arena_free(&arena);
    pir_runner_free(runner);
    pir_model_free(model);
}
END_TEST

START_TEST(an_output_can_be_the_next_input) {
    pir_model *model;
    pir_runner *runner;
    ASSERT_OK(make_test_model(doubling, true, &model, ERR));
    ASSERT_OK(pir_runner_create(model, NULL, &runner, ERR));
    pir_arena arena = {0};
    pir_tensor *const *t = parse_ports(&arena, "1x2xf32 [1 2], 1x2xf32 [8 16]", 1)->at;
    for (int i = 0; i < 3; i++) {
        ASSERT_OK(pir_runner_set_input(runner, "x", i ? pir_runner_output(runner, 0) : t[0], ERR));
        ASSERT_OK(pir_runner_run(runner, ERR));
    }
    ASSERT_OK(pir_runner_run(runner, ERR)); /* with the same input as the last run */
    ASSERT_OK(compare_tensors(pir_runner_output(runner, 0), t[1], 0, ERR));
    pir_arena_free(&arena);
    pir_runner_free(runner);
    pir_model_free(model);
}
END_TEST

START_TEST(ops_without_kernels_are_reported_together) {
    pir_model *model;
    ASSERT_FAILS(
        make_test_model(
            "(%x) = 'pd_op.feed' () {name:'x',col:0} : () -> tensor<2xc64>\n"
            "(%a) = 'pd_op.tanh' (%x) {}\n (%b) = 'pd_op.tanh' (%a) {}\n (%c) = 'pd_op.relu' (%b) {}\n"
            "(%d) = 'pd_op.fetch' (%c) {name:'y',col:0}",
            true, &model, ERR),
        "2 x, first at line 2 (pd_op.tanh): pd_op.tanh has no kernel for complex64, only for float32");
    ASSERT_CONTAINS(test_error.text, "1 x, first at line 4 (pd_op.relu)");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, samples_give_their_answers, 0, 8 * (int)sample_count);
    tcase_add_test(tests, a_wrong_input_lists_what_the_model_expects);
    tcase_add_test(tests, an_output_can_be_the_next_input);
    tcase_add_test(tests, ops_without_kernels_are_reported_together);
}
