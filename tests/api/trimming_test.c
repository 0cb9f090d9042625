/* runtime/execute_test.c checks that trimming changes no result. */
#include "pirogue/pirogue.h"
#include "tests/support.h"

START_TEST(trimming_gives_back_the_memory_of_the_largest_run) {
    enum { BATCH = 64 };
    pir_model *model;
    pir_runner *runner;
    pir_tensor *large, *small, *kept;
    ASSERT_OK(pir_model_load(source_path("examples/digits"), NULL, &model, ERR));
    ASSERT_OK(pir_runner_create(model, NULL, &runner, ERR));
    ASSERT_OK(pir_tensor_create(PIR_F32, 4, (int64_t[]){BATCH, 1, 20, 20}, &large, ERR));
    ASSERT_OK(pir_tensor_load_npy(source_path("examples/digits/sample.npy"), &small, ERR));
    ck_assert_uint_eq(pir_runner_trim(runner), 0);
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(pir_runner_set_input(runner, "image", i ? small : large, ERR));
        ASSERT_OK(pir_runner_run(runner, ERR));
    }
    ASSERT_OK(pir_tensor_clone(pir_runner_output(runner, 0), &kept, ERR));
    size_t after_large = pir_runner_trim(runner);
    ck_assert_ptr_null(pir_runner_output(runner, 0));
    ck_assert_uint_eq(pir_runner_trim(runner), 0);

    ASSERT_OK(pir_runner_run(runner, ERR));
    ck_assert_mem_eq(pir_tensor_data(pir_runner_output(runner, 0)), pir_tensor_data(kept),
                     10 * sizeof(float));
    ck_assert_uint_gt(after_large, pir_runner_trim(runner) + sizeof(float) * BATCH * 20 * 20);
    pir_runner_free(runner);
    pir_model_free(model);
    pir_tensor_free(large);
    pir_tensor_free(small);
    pir_tensor_free(kept);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, trimming_gives_back_the_memory_of_the_largest_run);
}
