/* Loading a model from each format, and from each place where its weights may be. */
#include "base/options.h"
#include "dialect/ir.h"
#include "tests/faults/folders.h"
#include "tests/faults/injector/sweep.h"
#include "tests/faults/small_model.h"
#include "tests/support.h"
#include "translator/state_dict.h"

static const char *in_folder(const char *name) {
    static pir_arena paths;
    return pir_path_join(&paths, scratch_path("model"), name);
}

static void move(const char *from, const char *to) {
    ck_assert_int_eq(rename(in_folder(from), in_folder(to)), 0);
}

static void write_pickle(const char *path, const char *name, float first, float second) {
    pir_writer file;
    ASSERT_OK(pir_writer_open(&file, in_folder(path), ERR));
    pir_state_dict_begin(&file);
    pir_state_dict_put(&file, name, &(pir_tensor){PIR_TYPE(PIR_F32, 2), (float[]){first, second}});
    pir_state_dict_end(&file);
    ASSERT_OK(pir_writer_commit(&file, ERR));
    pir_writer_close(&file);
}

/* ---- Each of these starts from m.pdmodel and m.pdiparams. ---- */

/* A fault that passes for a missing file would lead to these. */
static void add_decoys(void) {
    save_small_model(SECOND_VERSION, in_folder("m.pdmodel.pir"));
    move("m.pdmodel.pdiparams", "__params__");
}

static void use_text(void) {
    ASSERT_OK(
        pir_file_write(in_folder("m.pbtxt"), first_version_as_pbtxt, strlen(first_version_as_pbtxt), ERR));
}

static void use_json(void) {
    save_small_model(FIRST_VERSION, in_folder("m.json"));
}

static void use_pir(void) {
    ck_assert_int_eq(remove(in_folder("m.pdmodel")), 0);
    save_small_model(FIRST_VERSION, in_folder("m.pir"));
}

static void use_own_files(void) {
    char *bytes;
    size_t size;
    ASSERT_OK(pir_file_read(in_folder("m.pdiparams"), 1000, &bytes, &size, ERR));
    ASSERT_OK(pir_file_write(in_folder("b"), bytes, size / 2, ERR));
    ASSERT_OK(pir_file_write(in_folder("w"), bytes + size / 2, size / 2, ERR));
    pir_free(bytes);
    ck_assert_int_eq(remove(in_folder("m.pdiparams")), 0);
    move("m.pdmodel", "__model__");
}

static void use_pickles(void) {
    ck_assert_int_eq(remove(in_folder("m.pdiparams")), 0);
    write_pickle("m.pdparams", "w", 2, 3);
    write_pickle("m.pdopt", "b", 10, 20);
}

static void use_checkpoint(void) {
    write_pickle("rank-0.pdparams", "w", 2, 3);
    write_pickle("rank-0.pdopt", "b", 10, 20);
    save_small_model(SECOND_VERSION, in_folder("m.pir"));
}

static const struct {
    const char *name;
    void (*arrange)(void);
    const char *path, *params;
} layouts[] = {
    {"a legacy program with combined weights", add_decoys, "m.pdmodel"},
    {"a prefix", add_decoys, "m"},
    {"protobuf text", use_text, "m.pbtxt"},
    {"PIR JSON", use_json, "m.json"},
    {"a folder with PIR text", use_pir, ""},
    {"a folder with a file for each variable", use_own_files, ""},
    {"pickled weights", use_pickles, "m.pdmodel"},
    {"weights from a checkpoint", use_checkpoint, "m.pdmodel", ""},
};

typedef struct {
    const char *path;
    pir_options options;
    char *bytes, *weights; /* of the two files, to load from memory */
    size_t size, weights_size;
    pir_program *program;
    pir_summary summary;
} loading;

static loading arrange(int layout) {
    empty_folder(in_folder(""));
    save_small_model(FIRST_VERSION, in_folder("m.pdmodel"));
    layouts[layout].arrange();
    const char *params = layouts[layout].params;
    return (loading){in_folder(layouts[layout].path), {.params = params ? (char *)in_folder(params) : NULL}};
}

static pir_status load(void *job, pir_error *err) {
    loading *l = job;
    return l->bytes ? pir_program_load_memory(l->bytes, l->size, l->weights, l->weights_size, NULL,
                                              &l->program, err)
                    : pir_program_load(l->path, &l->options, &l->program, err);
}

static pir_status check_program(void *job, const outcome *result, pir_error *err) {
    loading *l = job;
    PIR_REQUIRE(err, (result->status == PIR_OK) == (l->program != NULL), "the program belies the status");
    model_version version = FIRST_VERSION;
    if (l->program) PIR_CHECK(identify_small_model(l->program, &version, err));
    PIR_REQUIRE(err, version == FIRST_VERSION, "it loaded another model");
    return PIR_OK;
}

START_TEST(a_model_loads_whole_or_not_at_all) {
    loading job = arrange(_i);
    trial t = {layouts[_i].name, &job, .attempt = load, .check = check_program};
    fail_every_call(&t, FILE_OPERATIONS);
    fail_every_call(&t, ALLOCATIONS);
    report_faults(t.name);
}
END_TEST

START_TEST(so_does_one_in_memory) {
    loading job = arrange(0);
    ASSERT_OK(pir_file_read(job.path, 10000, &job.bytes, &job.size, ERR));
    ASSERT_OK(pir_file_read(in_folder("m.pdiparams"), 10000, &job.weights, &job.weights_size, ERR));
    trial t = {"a model in memory", &job, .attempt = load, .check = check_program};
    fail_every_call(&t, ALLOCATIONS);
    report_faults(t.name);
    pir_free(job.bytes);
    pir_free(job.weights);
}
END_TEST

/* ---- What `inspect` reads. ---- */

static pir_status summarize(void *job, pir_error *err) {
    loading *l = job;
    PIR_CHECK(pir_summary_read(l->path, &l->options, &l->summary, err));
    return l->summary.weights.problem ? pir_fail(err, PIR_IO, "%s", l->summary.weights.problem) : PIR_OK;
}

static pir_status check_summary(void *job, const outcome *result, pir_error *err) {
    pir_summary *s = &((loading *)job)->summary;
    bool is_right = s->input_count == 1 && s->output_count == 1 && s->weights.path && s->weights.bytes == 16;
    pir_summary_release(s);
    PIR_REQUIRE(err, result->status != PIR_OK || is_right, "the summary is wrong");
    return PIR_OK;
}

START_TEST(a_summary_is_right_or_fails) {
    for (int layout = 0; layout < (int)PIR_COUNT(layouts); layout++) {
        loading job = arrange(layout);
        trial t = {layouts[layout].name, &job, .attempt = summarize, .check = check_summary};
        fail_every_call(&t, FILE_OPERATIONS);
        fail_enough_calls(&t, ALLOCATIONS);
    }
    report_faults("summaries");
}
END_TEST

/* ---- Tensors. ---- */

typedef struct {
    const char *path;
    pir_tensor *tensor;
} tensor_loading;

static pir_status load_tensor(void *job, pir_error *err) {
    tensor_loading *l = job;
    return pir_tensor_load_npy(l->path, &l->tensor, err);
}

static pir_status check_tensor(void *job, const outcome *result, pir_error *err) {
    pir_tensor *tensor = ((tensor_loading *)job)->tensor;
    PIR_REQUIRE(err, (result->status == PIR_OK) == (tensor != NULL), "the tensor belies the status");
    PIR_REQUIRE(err, !tensor || memcmp(tensor->data, "acebdf", 6) == 0, "the tensor is wrong");
    pir_tensor_free(tensor);
    return PIR_OK;
}

START_TEST(a_tensor_in_fortran_order_loads_whole_or_not_at_all) {
    static const char file[] =
        "\x93NUMPY\1\0\x36\0{'descr':'|u1','fortran_order':True,'shape':(2,3)}   \nabcdef";
    tensor_loading job = {scratch_path("tensor.npy")};
    ASSERT_OK(pir_file_write(job.path, file, sizeof file - 1, ERR));
    trial t = {".npy", &job, .attempt = load_tensor, .check = check_tensor};
    fail_every_call(&t, FILE_OPERATIONS);
    fail_every_call(&t, ALLOCATIONS);
    report_faults(t.name);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_model_loads_whole_or_not_at_all, 0, PIR_COUNT(layouts));
    tcase_add_test(tests, so_does_one_in_memory);
    tcase_add_test(tests, a_summary_is_right_or_fails);
    tcase_add_test(tests, a_tensor_in_fortran_order_loads_whole_or_not_at_all);
}
