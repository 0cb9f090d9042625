/* Ten threads, each with a clone and its own shapes. Pirogue's own API only writes the .json file here. */
#include <pthread.h>

#include "paddle_c/pd_inference_api.h"
#include "tests/api/fixtures.h"

enum { THREADS = 10, SHAPES = 3, OUTPUTS = 3 };

typedef struct {
    float *at[SHAPES][OUTPUTS];
    int32_t counts[SHAPES][OUTPUTS];
} results;

typedef struct {
    int number;
    PD_Predictor *original;
    pthread_barrier_t *cloned;
    results got;
} job;

static void feed(PD_Predictor *predictor, int number, int round) {
    int32_t shape[] = {1 + number % 2, 3, 12 + 2 * number, 30 - 6 * round + number};
    PD_Tensor *input = PD_PredictorGetInputHandle(predictor, "x");
    PD_TensorReshape(input, 4, shape);
    float *pixels = PD_TensorMutableDataFloat(input, PD_PLACE_CPU);
    for (int i = 0; i < shape[0] * shape[1] * shape[2] * shape[3]; i++)
        pixels[i] = (float)((i * 37 + number * 11 + round) % 255) / 128 - 1;
    PD_TensorDestroy(input);
}

/* What a failed run would have given stays empty. */
static results run_shapes(PD_Predictor *predictor, int number) {
    results r = {0};
    PD_OneDimArrayCstr *names = PD_PredictorGetOutputNames(predictor);
    for (int round = 0; round < SHAPES; round++) {
        feed(predictor, number, round);
        if (!PD_PredictorRun(predictor)) break;
        if (round == 1) PD_PredictorTryShrinkMemory(predictor);
        for (int i = 0; i < OUTPUTS; i++) {
            PD_Tensor *output = PD_PredictorGetOutputHandle(predictor, names->data[i]);
            PD_TensorDataFloat(output, &(PD_PlaceType){0}, &r.counts[round][i]);
            r.at[round][i] = calloc((size_t)r.counts[round][i] + 1, sizeof(float));
            PD_TensorCopyToCpuFloat(output, r.at[round][i]);
            PD_TensorDestroy(output);
        }
    }
    PD_OneDimArrayCstrDestroy(names);
    return r;
}

static void *work(void *closure) {
    job *j = closure;
    PD_Predictor *clone = PD_PredictorClone(j->original);
    pthread_barrier_wait(j->cloned);
    j->got = run_shapes(clone, j->number);
    PD_PredictorDestroy(clone);
    return NULL;
}

static PD_Predictor *create(bool as_json, bool from_memory, int threads) {
    const char *program = shared_path("corpus/runnable/mtcnn_pnet/PNet.pdmodel");
    const char *params = shared_path("corpus/runnable/mtcnn_pnet/PNet.pdiparams");
    if (as_json) {
        pir_program *loaded;
        ASSERT_OK(pir_program_load(program, NULL, &loaded, ERR));
        ASSERT_OK(pir_program_save(loaded, program = scratch_path("PNet.json"), ERR));
        params = scratch_path("PNet.pdiparams");
        pir_program_free(loaded);
    }
    PD_Config *config = PD_ConfigCreate();
    PD_ConfigSetCpuMathLibraryNumThreads(config, threads);
    if (from_memory) {
        file_content p = content_of(program), w = content_of(params);
        PD_ConfigSetModelBuffer(config, p.bytes, p.size, w.bytes, w.size);
        free(p.bytes);
        free(w.bytes);
    } else {
        PD_ConfigSetModel(config, program, params);
    }
    PD_Predictor *predictor = PD_PredictorCreate(config);
    PD_ConfigDestroy(config);
    ck_assert_msg(predictor, "%s", PD_GetLastError());
    return predictor;
}

START_TEST(clones_on_ten_threads_match_a_serial_run) {
    PD_Predictor *original = create(_i & 1, _i & 2, _i == 0 ? 2 : 1);
    job jobs[THREADS];
    pthread_t threads[THREADS];
    results serial[THREADS];
    pthread_barrier_t cloned;
    pthread_barrier_init(&cloned, NULL, THREADS + 1);
    for (int i = 0; i < THREADS; i++) {
        jobs[i] = (job){i, original, &cloned};
        ck_assert_int_eq(pthread_create(&threads[i], NULL, work, &jobs[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) serial[i] = run_shapes(original, i); /* while it is being cloned */
    pthread_barrier_wait(&cloned);
    PD_PredictorDestroy(original); /* and before its clones are done */
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&cloned);

    ck_assert_mem_ne(serial[0].at[0][1], serial[1].at[0][1], 4 * sizeof(float));
    for (int i = 0; i < THREADS; i++) {
        ck_assert_mem_eq(jobs[i].got.counts, serial[i].counts, sizeof serial[i].counts);
        for (int round = 0; round < SHAPES; round++) {
            for (int k = 0; k < OUTPUTS; k++) {
                ck_assert_int_gt(serial[i].counts[round][k], 0);
                ck_assert_mem_eq(jobs[i].got.at[round][k], serial[i].at[round][k],
                                 (size_t)serial[i].counts[round][k] * sizeof(float));
                free(jobs[i].got.at[round][k]);
                free(serial[i].at[round][k]);
            }
        }
    }
}
END_TEST

void add_tests(TCase *tests) {
    require_shared_folder();
    tcase_add_loop_test(tests, clones_on_ten_threads_match_a_serial_run, 0, 4);
}
