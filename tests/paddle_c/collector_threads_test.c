/* Bindings with a garbage collector destroy a predictor and its handles in any order, and on any thread. */
#include <pthread.h>

#include "paddle_c/pd_inference_api.h"
#include "tests/support.h"

enum { THREADS = 10 };

static void *finalize(void *tensor) {
    PD_TensorDestroy(tensor);
    return NULL;
}

START_TEST(a_collector_destroys_handles_on_its_own_threads) {
    PD_Config *config = PD_ConfigCreate();
    PD_ConfigSetModelDir(config, source_path("examples/digits"));
    PD_Predictor *predictor = PD_PredictorCreate(config);
    PD_ConfigDestroy(config);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(
            pthread_create(&threads[i], NULL, finalize, PD_PredictorGetInputHandle(predictor, "image")), 0);
    PD_PredictorDestroy(predictor);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    ck_assert_str_eq(PD_GetLastError(), "");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_collector_destroys_handles_on_its_own_threads);
}
