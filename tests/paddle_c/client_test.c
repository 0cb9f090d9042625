/* What clients do, rightly and wrongly. tests/python/api/ compares real models with Paddle's predictor. */
#include <stdio.h>

#include "paddle_c/pd_inference_api.h"
#include "tests/support.h"

#define ASSERT_REPORTED(message) ASSERT_CONTAINS(PD_GetLastError(), (message))
#define ASSERT_REFUSED(call, message)                  \
    do {                                               \
        ck_assert_msg(!(call), "%s succeeded", #call); \
        ASSERT_REPORTED(message);                      \
    } while (0)

/* Gives "same" = x, "twice" = x + x, and "equal", which is bool. */
static PD_Config *config_for(const char *dtype) {
    char text[512];
    int size = snprintf(text, sizeof text,
                        "(%%x) = \"pd_op.feed\" () {col:0,name:\"x\"} : () -> tensor<-1x2x%s>\n"
                        "(%%y) = \"pd_op.add\" (%%x, %%x) {}\n"
                        "(%%z) = \"pd_op.equal\" (%%x, %%y) {}\n"
                        "(%%0) = \"pd_op.fetch\" (%%x) {col:0,name:\"same\"}\n"
                        "(%%1) = \"pd_op.fetch\" (%%y) {col:1,name:\"twice\"}\n"
                        "(%%2) = \"pd_op.fetch\" (%%z) {col:2,name:\"equal\"}\n",
                        dtype);
    PD_Config *config = PD_ConfigCreate();
    PD_ConfigSetModelBuffer(config, text, (size_t)size, "", 0);
    return config;
}

typedef struct {
    PD_Predictor *predictor;
    PD_Tensor *x, *same, *twice, *equal;
} client;

/* It destroys the config. */
static client open_client(PD_Config *config) {
    PD_Predictor *p = PD_PredictorCreate(config);
    PD_ConfigDestroy(config);
    ck_assert_msg(p, "%s", PD_GetLastError());
    return (client){p, PD_PredictorGetInputHandle(p, "x"), PD_PredictorGetOutputHandle(p, "same"),
                    PD_PredictorGetOutputHandle(p, "twice"), PD_PredictorGetOutputHandle(p, "equal")};
}

static void close_client(client c) {
    PD_TensorDestroy(c.x);
    PD_TensorDestroy(c.same);
    PD_PredictorDestroy(c.predictor);
    PD_TensorDestroy(c.twice);
    PD_TensorDestroy(c.equal);
}

static void feed(client c, int32_t rows, const float *data) {
    PD_TensorReshape(c.x, 2, (int32_t[]){rows, 2});
    PD_TensorCopyFromCpuFloat(c.x, data);
}

static void assert_shape(PD_Tensor *tensor, size_t rank, const int32_t *dims) {
    PD_OneDimArrayInt32 *shape = PD_TensorGetShape(tensor);
    ck_assert(shape->size == rank && memcmp(shape->data, dims, rank * sizeof *dims) == 0);
    PD_OneDimArrayInt32Destroy(shape);
}

static void assert_pair(PD_Tensor *tensor, float first, float second) {
    float got[2] = {0};
    PD_TensorCopyToCpuFloat(tensor, got);
    ck_assert_msg(got[0] == first && got[1] == second, "got %g and %g", got[0], got[1]);
}

#define DEFINE_ROUND_TRIP(Name, type, dtype, code)                                               \
    START_TEST(round_trip_of_##Name) {                                                           \
        client c = open_client(config_for(dtype));                                               \
        type got[2];                                                                             \
        PD_PlaceType place;                                                                      \
        int32_t count;                                                                           \
        PD_TensorReshape(c.x, 2, (int32_t[]){1, 2});                                             \
        PD_TensorCopyFromCpu##Name(c.x, (type[]){3, 4});                                         \
        PD_TensorMutableData##Name(c.x, PD_PLACE_CPU)[1] = 5;                                    \
        ck_assert(PD_PredictorRun(c.predictor) == 1 && PD_TensorGetDataType(c.twice) == (code)); \
        PD_TensorCopyToCpu##Name(c.twice, got);                                                  \
        const type *lying = PD_TensorData##Name(c.same, &place, &count);                         \
        ck_assert(got[0] == 6 && got[1] == 10 && lying[1] == 5 && place == 0 && count == 2);     \
        close_client(c);                                                                         \
    }                                                                                            \
    END_TEST

DEFINE_ROUND_TRIP(Float, float, "f32", 0)
DEFINE_ROUND_TRIP(Int32, int32_t, "i32", 1)
DEFINE_ROUND_TRIP(Int64, int64_t, "i64", 2)
DEFINE_ROUND_TRIP(Uint8, uint8_t, "u8", 3)
DEFINE_ROUND_TRIP(Int8, int8_t, "i8", 4)

START_TEST(data_stays_where_clients_left_it) {
    client c = open_client(config_for("f32"));
    PD_TensorReshape(c.x, 2, (int32_t[]){2, 2});
    float *room = PD_TensorMutableDataFloat(c.x, PD_PLACE_CPU);
    for (int round = 1; round < 3; round++) { /* one pointer serves every run, and a smaller shape */
        PD_TensorReshape(c.x, 2, (int32_t[]){1, 2});
        room[0] = room[1] = (float)round;
        ck_assert(PD_PredictorRun(c.predictor));
        assert_pair(c.twice, 2.0f * (float)round, 2.0f * (float)round);
    }
    feed(c, 64, (float[128]){0}); /* the next input does not disturb the outputs */
    assert_pair(c.same, 2, 2);
    feed(c, 0, NULL);
    ck_assert(PD_PredictorRun(c.predictor));
    assert_shape(c.twice, 2, (int32_t[]){0, 2});
    ck_assert_str_eq(PD_GetLastError(), "");
    close_client(c);
}
END_TEST

START_TEST(shrinking_keeps_inputs_and_outputs) {
    client c = open_client(config_for("f32"));
    feed(c, 50000, (float[100000]){0});
    ck_assert(PD_PredictorRun(c.predictor));
    feed(c, 1, (float[]){1, 2});
    ck_assert(PD_PredictorRun(c.predictor));
    ck_assert_uint_gt(PD_PredictorTryShrinkMemory(c.predictor), 100000 * sizeof(float));
    ck_assert_uint_eq(PD_PredictorTryShrinkMemory(c.predictor), 0);
    assert_pair(c.twice, 2, 4);
    ck_assert(PD_PredictorRun(c.predictor));
    PD_PredictorClearIntermediateTensor(c.predictor);
    assert_pair(c.twice, 2, 4);
    feed(c, 1, (float[]){5, 6});
    ck_assert(PD_PredictorRun(c.predictor));
    assert_pair(c.twice, 10, 12);
    close_client(c);
}
END_TEST

START_TEST(lod_goes_in_and_comes_out) {
    client c = open_client(config_for("f32"));
    PD_OneDimArraySize level = {3, (size_t[]){0, 1, 3}}, *levels[] = {&level};
    PD_TensorSetLod(c.x, &(PD_TwoDimArraySize){1, levels});
    feed(c, 3, (float[6]){0});
    ck_assert(PD_PredictorRun(c.predictor));
    for (int i = 0; i < 2; i++) {
        PD_TwoDimArraySize *lod = PD_TensorGetLod(i ? c.twice : c.x);
        ck_assert(lod->size == 1 && lod->data[0]->size == 3);
        ck_assert_mem_eq(lod->data[0]->data, level.data, 3 * sizeof(size_t));
        PD_TwoDimArraySizeDestroy(lod);
    }
    feed(c, 1, (float[2]){0});
    ASSERT_REFUSED(PD_PredictorRun(c.predictor), "LoD offsets end at 3, but there are 1 rows");
    level.size = 0;
    PD_TensorSetLod(c.x, &(PD_TwoDimArraySize){1, levels});
    ASSERT_REFUSED(PD_PredictorRun(c.predictor), "the LoD of input \"x\" was refused");
    PD_TensorSetLod(c.x, &(PD_TwoDimArraySize){0});
    ck_assert(PD_PredictorRun(c.predictor));
    close_client(c);
}
END_TEST

/* After each mistake the run fails, where it might have used the data of the one before. */
START_TEST(a_wrong_input_fails_the_run_and_no_more) {
    client c = open_client(config_for("f32"));
    ASSERT_REFUSED(PD_PredictorRun(c.predictor), "PD_PredictorRun: input \"x\" has no shape");
    feed(c, 1, (float[]){1, 2});
    ck_assert(PD_PredictorRun(c.predictor));
    const char *message = "has no data";
    switch (_i) {
    case 0: feed(c, -1, (float[2]){0}), message = "has no shape"; break;
    case 1: PD_TensorReshape(c.x, 10, (int32_t[10]){0}), message = "has no shape"; break;
    case 2: PD_TensorReshape(c.x, 2, NULL), message = "has no shape"; break;
    case 3: PD_TensorReshape(c.x, 2, (int32_t[]){2, 2}); break;
    case 4: feed(c, 1, NULL); break;
    case 5: ASSERT_REFUSED(PD_TensorMutableDataFloat(c.x, PD_PLACE_GPU), "ask for PD_PLACE_CPU"); break;
    case 6:
        PD_TensorReshape(c.x, 3, (int32_t[]){INT32_MAX, INT32_MAX, INT32_MAX});
        ASSERT_REFUSED(PD_TensorMutableDataFloat(c.x, PD_PLACE_CPU), "over the limit");
        break;
    case 7: PD_TensorCopyFromCpuInt64(c.x, (int64_t[]){1, 2}), message = "wrong dtype"; break;
    default: PD_TensorReshape(c.x, 0, NULL), message = "wrong rank";
    }
    ASSERT_REFUSED(PD_PredictorRun(c.predictor), message);
    assert_shape(c.twice, 1, (int32_t[]){0});
    assert_pair(c.twice, 0, 0);
    ASSERT_REPORTED("has no data until PD_PredictorRun succeeds");
    feed(c, 1, (float[]){3, 4});
    ck_assert(PD_PredictorRun(c.predictor));
    assert_pair(c.twice, 6, 8);
    close_client(c);
}
END_TEST

START_TEST(a_wrong_handle_does_no_harm) {
    client c = open_client(config_for("f32"));
    ASSERT_REFUSED(PD_PredictorGetOutputHandle(c.predictor, "y"),
                   "there is no output \"y\"; the model has \"same\", \"twice\", \"equal\"");
    ASSERT_REFUSED(PD_PredictorGetInputHandle(c.predictor, "\033[2J\xc2\x9b\xc2\xb5"), "\"?[2J??\xc2\xb5\"");
    /* NOLINTNEXTLINE(misc-misleading-bidirectional): a right-to-left override, and a byte that is not UTF-8
     */
    ASSERT_REFUSED(PD_PredictorGetInputHandle(c.predictor, "x\xe2\x80\xaey\xffz"), "\"x???y?z\"");
    ASSERT_REFUSED(PD_PredictorGetInputHandle(c.predictor, NULL), "the name is NULL");
    feed(c, 1, (float[]){1, 2});
    ck_assert(PD_PredictorRun(c.predictor));
    PD_TensorReshape(c.twice, 0, NULL);
    ASSERT_REPORTED("\"twice\" is an output");
    ck_assert_int_eq(PD_TensorGetDataType(c.equal), PD_DATA_UNK);
    assert_pair(c.equal, 0, 0);
    ASSERT_REPORTED("\"equal\" is bool, not float32");
    int32_t count = 9;
    ASSERT_REFUSED(PD_TensorDataInt64(c.twice, NULL, &count) || count, "is float32, not int64");

    PD_PredictorDestroy(c.predictor);
    c.predictor = NULL;
    ck_assert_str_eq(PD_TensorGetName(c.x), "x");
    feed(c, 1, (float[]){1, 2});
    ASSERT_REFUSED(PD_TensorGetShape(c.twice), "the predictor of \"twice\" has been destroyed");
    close_client(c);
}
END_TEST

START_TEST(what_cannot_be_made_is_refused) {
    PD_Config *config = _i ? config_for("f32") : PD_ConfigCreate();
    const char *message = "names no model";
    switch (_i) {
    case 1: PD_ConfigPartiallyRelease(config); break;
    case 2: PD_ConfigSetModel(config, NULL, NULL); break;
    case 3: PD_ConfigSetModelDir(config, "no such folder"), message = "cannot open no such folder"; break;
    case 4: PD_ConfigSetModelBuffer(config, "junk", 4, NULL, 0), message = "not a Paddle program"; break;
    case 5:
        PD_ConfigSetModel(config, source_path("examples/digits/model.pdmodel"), "lost");
        message = "cannot open the weights lost";
        break;
    case 6: PD_ConfigEnableXpu(config, 0, 0, 0, NULL, NULL, 0, 0), message = "does not run on an XPU"; break;
    case 7: PD_ConfigEnableNpu(config, 0), message = "does not run on an NPU"; break;
    case 8: PD_ConfigEnableCustomDevice(config, "mlu", 0, 0), message = "mlu"; break;
    case 9: PD_ConfigEnableUseGpu(config, 100, 999, 0x7bad), message = "cuda"; break;
    case 10: PD_ConfigSetInvalid(config), message = "marked invalid"; break;
    case 11: PD_ConfigSetCpuMathLibraryNumThreads(config, INT32_MAX), message = "threads"; break;
    default: break;
    }
    ASSERT_REFUSED(PD_PredictorCreate(config), message);
    PD_ConfigDestroy(config);
}
END_TEST

START_TEST(a_config_serves_again_and_may_name_a_plug_in) {
    PD_Config *config = config_for("f32");
    PD_ConfigEnableUseGpu(config, 100, 0, 0);
    PD_ConfigDisableGpu(config);
    PD_PredictorDestroy(PD_PredictorCreate(config));
    PD_ConfigEnableCustomDevice(config, "mirror", 0, 0);
    PD_ConfigAppendPass(config, "kept until the end");
    PD_Cstr *summary = PD_ConfigSummary(config);
    ck_assert_uint_eq(summary->size, strlen(summary->data) + 1);
    ASSERT_CONTAINS(summary->data, "device: mirror:0\n");
    PD_CstrDestroy(summary);
    client c = open_client(config);
    feed(c, 1, (float[]){1, 2});
    ck_assert(PD_PredictorRun(c.predictor));
    assert_pair(c.twice, 2, 4);

    PD_IOInfos *infos = PD_PredictorGetOutputInfos(c.predictor);
    ck_assert(infos->size == 3 && infos->io_info[1]->shape->data[0] == -1 &&
              infos->io_info[2]->dtype == PD_DATA_UNK);
    PD_IOInfosDestroy(infos);
    ck_assert_str_eq(PD_GetLastError(), "");
    close_client(c);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, round_trip_of_Float);
    tcase_add_test(tests, round_trip_of_Int32);
    tcase_add_test(tests, round_trip_of_Int64);
    tcase_add_test(tests, round_trip_of_Uint8);
    tcase_add_test(tests, round_trip_of_Int8);
    tcase_add_test(tests, data_stays_where_clients_left_it);
    tcase_add_test(tests, shrinking_keeps_inputs_and_outputs);
    tcase_add_test(tests, lod_goes_in_and_comes_out);
    tcase_add_loop_test(tests, a_wrong_input_fails_the_run_and_no_more, 0, 9);
    tcase_add_test(tests, a_wrong_handle_does_no_harm);
    tcase_add_loop_test(tests, what_cannot_be_made_is_refused, 0, 12);
    tcase_add_test(tests, a_config_serves_again_and_may_name_a_plug_in);
}
