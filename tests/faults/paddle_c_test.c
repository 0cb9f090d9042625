/* A client of Paddle's C API, from its config to its outputs. After a fault it repeats the step that failed,
 * on the objects that it has, and must come to the right answers. */
#include "base/file.h"
#include "base/memory.h"
#include "paddle_c/pd_inference_api.h"
#include "tests/faults/captured.h"
#include "tests/faults/folders.h"
#include "tests/faults/injector/sweep.h"
#include "tests/programs.h"
#include "tests/support.h"

/* Gives x + w, which has the LoD of x. */
static const char model_text[] = "(%x) = 'pd_op.feed' () {name:'x',col:0} : () -> tensor<-1x1xf32>\n"
                                 "(%w) = 'builtin.parameter' () {parameter_name:'w'} : () -> tensor<1xf32>\n"
                                 "(%y) = 'pd_op.add' (%x, %w) {}\n"
                                 "(%0) = 'pd_op.fetch' (%y) {name:'y',col:0}";
static const char weightless_text[] = "(%x) = 'pd_op.feed' () {name:'x',col:0} : () -> tensor<-1x1xf32>\n"
                                      "(%w) = 'pd_op.full' () {shape:[1],value:10,dtype:float32}\n"
                                      "(%y) = 'pd_op.add' (%x, %w) {}\n"
                                      "(%0) = 'pd_op.fetch' (%y) {name:'y',col:0}";
enum { W = 10, ROWS = 3 };

typedef enum { FILES, FOLDER, FOLDER_AND_PREFIX, BUFFERS, NO_WEIGHTS } source;
static const char *const source_names[] = {"files", "a folder", "a folder and a prefix", "buffers",
                                           "a model with no weights file"};

typedef struct {
    source source;
    const char *folder, *program_path, *weights_path;
    char *program, *weights;
    size_t program_size, weights_size;

    size_t steps_done;
    PD_Config *config;
    PD_Predictor *predictor;
    PD_Tensor *x, *y;
    captured messages;
} client;

/* ---- The steps. Each gives PIR_NO_MEMORY for NULL or false from the API, and PIR_INVALID for a wrong
 * answer. ---- */

#define NEED(result)                         \
    do {                                     \
        if (!(result)) return PIR_NO_MEMORY; \
    } while (0)

static pir_status right_if(bool is_right) {
    return is_right ? PIR_OK : PIR_INVALID;
}

/* A setting that fails leaves the config invalid for good, so the step starts with a new one. */
static pir_status configure(client *c) {
    PD_ConfigDestroy(c->config);
    NEED(c->config = PD_ConfigCreate());
    if (c->source == BUFFERS)
        PD_ConfigSetModelBuffer(c->config, c->program, c->program_size, c->weights, c->weights_size);
    else if (c->source == FOLDER)
        PD_ConfigSetModelDir(c->config, c->folder);
    else if (c->source == FOLDER_AND_PREFIX)
        PD_ConfigSetModel(c->config, c->folder, "m");
    else
        PD_ConfigSetModel(c->config, c->program_path, c->weights_path);
    PD_ConfigSetCpuMathLibraryNumThreads(c->config, 2);
    PD_ConfigCollectShapeRangeInfo(c->config, "shapes");
    PD_ConfigAppendPass(c->config, "second");
    PD_ConfigInsertPass(c->config, 0, "first");
    NEED(PD_ConfigIsValid(c->config));
    return PIR_OK;
}

static pir_status read_config(client *c) {
    PD_OneDimArrayCstr *passes = PD_ConfigAllPasses(c->config);
    PD_Cstr *summary = PD_ConfigSummary(c->config);
    char *path = (char *)PD_ConfigShapeRangeInfoPath(c->config), *type = PD_ConfigCustomDeviceType(c->config);
    pir_status status = PIR_NO_MEMORY;
    if (passes && summary && path && type)
        status = right_if(passes->size == 2 && strcmp(passes->data[0], "first") == 0 &&
                          strstr(summary->data, "device: cpu") && strcmp(path, "shapes") == 0 && !*type);
    PD_OneDimArrayCstrDestroy(passes);
    PD_CstrDestroy(summary);
    free(path);
    free(type);
    return status;
}

static pir_status create(client *c) {
    NEED(c->predictor = PD_PredictorCreate(c->config));
    return PIR_OK;
}

static pir_status read_names(client *c) {
    PD_OneDimArrayCstr *names = PD_PredictorGetInputNames(c->predictor);
    PD_IOInfos *infos = PD_PredictorGetOutputInfos(c->predictor);
    pir_status status = PIR_NO_MEMORY;
    if (names && infos)
        status =
            right_if(strcmp(names->data[0], "x") == 0 && strcmp(infos->io_info[0]->name->data, "y") == 0 &&
                     infos->io_info[0]->shape->size == 2);
    PD_OneDimArrayCstrDestroy(names);
    PD_IOInfosDestroy(infos);
    return status;
}

static pir_status get_handles(client *c) {
    PD_TensorDestroy(c->x);
    PD_TensorDestroy(c->y);
    c->x = PD_PredictorGetInputHandle(c->predictor, "x");
    c->y = PD_PredictorGetOutputHandle(c->predictor, "y");
    NEED(c->x && c->y);
    return PIR_OK;
}

/* It leaves the input with data and a LoD that the next run must not fall back on. */
static pir_status run_one_row(client *c) {
    PD_TensorReshape(c->x, 2, (int32_t[]){1, 1});
    float *room = PD_TensorMutableDataFloat(c->x, PD_PLACE_CPU);
    NEED(room);
    *room = 7;
    PD_TensorSetLod(
        c->x, &(PD_TwoDimArraySize){1, &(PD_OneDimArraySize *){&(PD_OneDimArraySize){2, (size_t[]){0, 1}}}});
    NEED(PD_PredictorRun(c->predictor));
    const float *y = PD_TensorDataFloat(c->y, NULL, NULL);
    return right_if(y && *y == 7 + W);
}

static size_t outer[] = {0, 2}, inner[] = {0, 1, ROWS};

static pir_status run_three_rows(client *c) {
    PD_OneDimArraySize levels[] = {{PIR_COUNT(outer), outer}, {PIR_COUNT(inner), inner}};
    PD_TensorReshape(c->x, 2, (int32_t[]){ROWS, 1});
    PD_TensorCopyFromCpuFloat(c->x, (float[]){1, 2, 3});
    PD_TensorSetLod(c->x, &(PD_TwoDimArraySize){2, (PD_OneDimArraySize *[]){&levels[0], &levels[1]}});
    NEED(PD_PredictorRun(c->predictor));
    return PIR_OK;
}

static pir_status read_output(client *c) {
    float y[ROWS] = {0};
    PD_TensorCopyToCpuFloat(c->y, y);
    PD_OneDimArrayInt32 *shape = PD_TensorGetShape(c->y);
    PD_TwoDimArraySize *lod = PD_TensorGetLod(c->y);
    pir_status status = PIR_NO_MEMORY;
    if (shape && lod)
        status = right_if(y[0] == 1 + W && y[2] == 3 + W && shape->data[0] == ROWS && lod->size == 2 &&
                          memcmp(lod->data[1]->data, inner, sizeof inner) == 0);
    PD_OneDimArrayInt32Destroy(shape);
    PD_TwoDimArraySizeDestroy(lod);
    return status;
}

/* Whether or not it frees anything, the output must stay. */
static pir_status shrink(client *c) {
    PD_PredictorTryShrinkMemory(c->predictor);
    return PIR_OK;
}

static pir_status go_over_to_a_clone(client *c) {
    PD_Predictor *clone = PD_PredictorClone(c->predictor);
    NEED(clone);
    PD_PredictorDestroy(c->predictor);
    c->predictor = clone;
    return PIR_OK;
}

static pir_status (*const steps[])(client *c) = {
    configure,      read_config,        create,      read_names,     get_handles,
    run_one_row,    run_three_rows,     read_output, shrink,         read_output,
    run_three_rows, go_over_to_a_clone, get_handles, run_three_rows, read_output};

/* ---- The sweep. ---- */

static void begin(void *job) {
    begin_capture(&((client *)job)->messages, &stderr);
}

/* From the step that failed last. */
static pir_status go_on(void *job, pir_error *err) {
    client *c = job;
    pir_status status = PIR_OK;
    while (c->steps_done < PIR_COUNT(steps) && (status = steps[c->steps_done](c)) == PIR_OK) c->steps_done++;
    return pir_fail(err, status, "step %zu: %s", c->steps_done, PD_GetLastError());
}

static pir_status finish(void *job, const outcome *result, pir_error *err) {
    client *c = job;
    pir_error heard;
    pir_error_set(&heard, "paddle_inference_c: %s\n", PD_GetLastError());
    pir_status status = go_on(c, err);
    end_capture(&c->messages);
    PIR_CHECK(status);
    PIR_REQUIRE(err, result->status == PIR_OK || strstr(c->messages.text, heard.text),
                "standard error has \"%s\"", c->messages.text);
    PD_PredictorDestroy(c->predictor);
    PD_TensorDestroy(c->x);
    PD_TensorDestroy(c->y);
    PD_ConfigDestroy(c->config);
    c->config = NULL;
    c->predictor = NULL;
    c->x = c->y = NULL;
    c->steps_done = 0;
    return PIR_OK;
}

static void save_model(client *c) {
    pir_program *program;
    empty_folder(c->folder);
    ASSERT_OK(parse_test_program(c->source == NO_WEIGHTS ? weightless_text : model_text, &program, ERR));
    if (c->source != NO_WEIGHTS) *(float *)program->body.first->next->weight->data = W;
    ASSERT_OK(pir_program_save(program, c->program_path, ERR));
    pir_program_free(program);
    if (c->source != BUFFERS) return;
    ASSERT_OK(pir_file_read(c->program_path, SIZE_MAX / 2, &c->program, &c->program_size, ERR));
    ASSERT_OK(pir_file_read(c->weights_path, SIZE_MAX / 2, &c->weights, &c->weights_size, ERR));
}

START_TEST(a_client_hears_of_each_failure_and_goes_on) {
    client c = {(source)_i, scratch_path("model"), scratch_path("model/m.pdmodel"),
                scratch_path(_i == NO_WEIGHTS ? "model/missing.pdiparams" : "model/m.pdiparams")};
    save_model(&c);
    trial t = {source_names[_i], &c, begin, go_on, finish};
    fail_every_call(&t, ALLOCATIONS);
    report_faults(t.name);
    pir_free(c.program);
    pir_free(c.weights);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_client_hears_of_each_failure_and_goes_on, 0, PIR_COUNT(source_names));
}
