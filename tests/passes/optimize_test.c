/* Optimises the programs in cases/ and cpu_cases/. Besides giving the expected text, each must still compute
 * what it did. */
#include <math.h>

#include "dialect/verify.h"
#include "ops/rules.h"
#include "passes/passes.h"
#include "runtime/evaluate.h"
#include "tests/case_files.h"
#include "tests/programs.h"
#include "tests/tensor_text.h"

/* Zeros and NaNs survive most wrong rewrites. */
static bool has_telling_element(const pir_tensor *tensor) {
    for (size_t i = 0; i < pir_count(tensor); i++)
        if (isnormal(pir_real_at(tensor, i))) return true;
    return false;
}

static void check_same_answers(const char *text) {
    enum { MOST_INPUTS = 4, FREE_DIMENSION = 5 };
    pir_model *models[2];
    pir_runner *runners[2];
    pir_tensor *inputs[2][MOST_INPUTS] = {0};
    for (int optimized = 0; optimized < 2; optimized++) {
        ASSERT_OK(make_test_model(text, optimized, &models[optimized], ERR));
        const pir_model *model = models[optimized];
        ASSERT_OK(pir_runner_create(model, NULL, &runners[optimized], ERR));
        ck_assert_uint_le(pir_model_input_count(model), MOST_INPUTS);
        for (size_t i = 0; i < pir_model_input_count(model); i++) {
            pir_type type = {pir_model_input_dtype(model, i)};
            const int64_t *dims = pir_model_input_dims(model, i, &type.rank);
            for (int axis = 0; axis < type.rank; axis++)
                type.dims[axis] = dims[axis] < 0 ? FREE_DIMENSION : dims[axis];
            ASSERT_OK(pir_tensor_allocate(&type, &inputs[optimized][i], ERR));
            fill_seeded(inputs[optimized][i], 100 + i);
            ASSERT_OK(pir_runner_set_input(runners[optimized], pir_model_input_name(model, i),
                                           inputs[optimized][i], ERR));
        }
        ASSERT_OK(pir_runner_run(runners[optimized], ERR));
    }
    ck_assert_uint_eq(pir_model_output_count(models[1]), pir_model_output_count(models[0]));
    for (size_t i = 0; i < pir_model_output_count(models[0]); i++) {
        const pir_tensor *want = pir_runner_output(runners[0], i);
        ck_assert_msg(has_telling_element(want), "output %zu is all zeros or NaNs, in:\n%.1500s", i, text);
        ck_assert_msg(compare_tensors(pir_runner_output(runners[1], i), want, 1e-5, ERR) == PIR_OK,
                      "%s, in:\n%.1500s", test_error.text, text);
    }
    for (int k = 0; k < 2; k++) {
        pir_runner_free(runners[k]);
        pir_model_free(models[k]);
        for (size_t i = 0; i < MOST_INPUTS; i++) pir_tensor_free(inputs[k][i]);
    }
}

static pir_status read_case(const char *input, pir_program **program) {
    PIR_CHECK(parse_test_program(input, program, ERR));
    check_same_answers(input);
    return pir_freeze_parameters(*program, (pir_budget){0}, ERR);
}

static pir_status optimize(const char *input, pir_program **program) {
    PIR_CHECK(read_case(input, program));
    PIR_CHECK(pir_optimize(*program, pir_evaluate_op, NULL, ERR));
    return pir_verify(*program, ERR);
}

static pir_status optimize_for_cpu(const char *input, pir_program **program) {
    PIR_CHECK(read_case(input, program));
    PIR_CHECK(pir_optimize_for_cpu(*program, pir_evaluate_op, NULL, ERR));
    return pir_verify(*program, ERR);
}

void add_tests(TCase *tests) {
    add_case_files(tests, "tests/passes/cases", optimize);
    add_case_files(tests, "tests/passes/cpu_cases", optimize_for_cpu);
}
