/* Op libraries through the C API: those of libraries/, which tests.cmake builds. */
#include <custom_sample_eager.h>
#include <dlfcn.h>

#include "base/file.h"
#include "base/options.h"
#include "pirogue/pirogue.h"
#include "tests/heap_watch.h"
#include "tests/programs.h"
#include "tests/support.h"
#include "tests/tensor_text.h"

#define LIBRARY(name) (char *)(LIBRARIES name ".so")
#define WITH(...)                                                             \
    (&(pir_options){.op_libraries = (char *[]){__VA_ARGS__},                  \
                    .op_library_count = PIR_COUNT(((char *[]){__VA_ARGS__})), \
                    .threads = 2})
#define SAMPLE LIBRARY("sample")

/* In `text`, ' stands for ". */
static const char *write_program(const char *name, const char *text) {
    pir_arena arena = {0};
    const char *quoted = with_double_quotes(&arena, text);
    ASSERT_OK(pir_file_write(scratch_path(name), quoted, strlen(quoted), ERR));
    pir_arena_free(&arena);
    return scratch_path(name);
}

static pir_status run_and_compare(const char *path, const pir_options *options, const pir_tensors *in,
                                  const pir_tensor *want) {
    pir_model *model;
    pir_runner *runner = NULL;
    PIR_CHECK(pir_model_load(path, options, &model, ERR));
    pir_status status = pir_runner_create(model, options, &runner, ERR);
    if (status == PIR_OK) status = set_all_inputs(model, runner, in, ERR);
    for (int run = 0; run < 2 && status == PIR_OK; run++) status = pir_runner_run(runner, ERR);
    if (status == PIR_OK && want) status = compare_tensors(pir_runner_output(runner, 0), want, 1e-6, ERR);
    pir_runner_free(runner);
    pir_model_free(model);
    return status;
}

static pir_status try_program(const char *path, const pir_options *options, const char *in,
                              const char *want) {
    pir_arena arena = {0};
    pir_status status =
        run_and_compare(path, options, parse_ports(&arena, in, 1), want ? parse_tensor(&arena, want) : NULL);
    pir_arena_free(&arena);
    return status;
}

#define PROGRAM(dtype, ops)                                                      \
    "(%x) = 'pd_op.feed' () {name:'x',col:0} : () -> tensor<-1x" dtype ">\n" ops \
    "\n(%f) = 'pd_op.fetch' (%y) {name:'y',col:0}"
#define BLEND                                                                               \
    PROGRAM("f32", "(%r) = 'pd_op.relu' (%x) {}\n(%both) = 'builtin.combine' (%x, %r) {}\n" \
                   "(%two) = 'pd_op.full' () {shape:[1],value:2,dtype:int32}\n"             \
                   "(%y) = 'custom_op.blend' (%both, <<NULL VALUE>>, %two) {weights:[1,10]}")
#define POSITIVES PROGRAM("i64", "(%y, %n) = 'custom_op.positives' (%x) {}")
#define TANH(dtype) PROGRAM(dtype, "(%y) = 'pd_op.tanh' (%x) {}")
#define BLUNDER(how) PROGRAM("f32", "(%y) = 'custom_op.blunder' (%x) {how:'" how "'}"), "1xf32 [1]"

static const struct {
    const char *text, *in, *want, *error;
} programs[] = {
    {BLEND, "3xf32 [-1 2 3]", "3xf32 [-2 44 66]"},
    {POSITIVES, "5xi64 [4 -1 0 7 8] lod[0 3 5]", "3xi64 [4 7 8] lod[0 1 3]"},
    {PROGRAM("f32", "(%y) = 'custom_op.negated' (%x) {}"), "2xf32 [1 2] lod[0 2]", "2xf32 [-1 -2] lod[0 2]"},
    {PROGRAM("i64", "(%y) = 'custom_op.ramp' (%x) {}"), "1xi64 [3]", "3xf32 [0 1 2]"},
    {PROGRAM("f32", "(%s) = 'pd_op.shape' (%x) {}\n(%y) = 'custom_op.ramp' (%s) {}"), "2xf32 [5 5]",
     "2xf32 [0 1]"},
    /* Folded. */
    {PROGRAM("f32",
             "(%s) = 'pd_op.full' () {shape:[1],value:2,dtype:int64}\n(%r) = 'custom_op.ramp' (%s) {}\n"
             "(%y) = 'pd_op.add' (%x, %r) {}"),
     "2xf32 [5 5]", "2xf32 [5 6]"},
    /* Not folded: this is the second run's. */
    {PROGRAM("f32", "(%y) = 'custom_op.draw' () {}"), "1xf32 [0]", "1xi64 [2]"},
    /* The library's kernel for a built-in op, and the built-in one for another dtype. */
    {TANH("f32"), "2xf32 [1 -2]", "2xf32 [-1 2]"},
    {TANH("f64"), "1xf64 [1]", "1xf64 [0.761594156]"},

    {PROGRAM("f64", "(%y) = 'custom_op.negated' (%x) {}"), "1xf64 [1]",
     .error = "custom_op.negated has no kernel for float64, only for float32"},
    {POSITIVES, "1xi64 [4]", .error = "(custom_op.positives): x has no LoD"},
    {BLUNDER("silent rule"), .error = "its shape rule failed, and gave no reason"},
    {BLUNDER("silent kernel"), .error = "its kernel failed, and gave no reason"},
    {BLUNDER("escape"), .error = "a?[2Jb"},
    {BLUNDER("no dtype"), .error = "its shape rule gave out no dtype"},
    {BLUNDER("rank"), .error = "rank 10 is outside the limit"},
    {BLUNDER("no memory"),
     .error = "the shape rule left out as float32 [?], and the kernel did not allocate it"},
    {BLUNDER("other rank"),
     .error = "the kernel asks for float32 [2, 2], but the shape rule gave float32 [?]"},
    {BLUNDER("bad lod"), .error = "LoD offsets end at 3, but there are 2 rows"},
};

START_TEST(a_librarys_op_runs_or_says_why_not) {
    pir_options *options = WITH(SAMPLE);
    options->as_written = _i % 2;
    pir_status status = try_program(write_program("p.pir", programs[_i / 2].text), options,
                                    programs[_i / 2].in, programs[_i / 2].want);
    if (programs[_i / 2].error)
        ASSERT_FAILS(status, programs[_i / 2].error);
    else
        ASSERT_OK(status);
}

START_TEST(a_librarys_op_is_saved_and_read_back_in_each_format) {
    static const char *const names[] = {"saved.pir", "saved.json", "saved.pdmodel"};
    pir_program *program;
    ASSERT_OK(pir_program_load(write_program("p.pir", BLEND), WITH(SAMPLE), &program, ERR));
    ASSERT_OK(pir_program_save(program, scratch_path(names[_i]), ERR));
    pir_program_free(program);
    ASSERT_OK(try_program(scratch_path(names[_i]), WITH(SAMPLE), programs[0].in, programs[0].want));
    ASSERT_FAILS(pir_program_load(scratch_path(names[_i]), NULL, &program, ERR),
                 _i == 2 ? "old_blend" : "custom_op.blend");
}

#define VARIABLE(name) \
    "vars{name:'" name "' type{type:LOD_TENSOR lod_tensor{tensor{data_type:FP32 dims:-1}}}}"
#define LEGACY_OP(type, from, to, more)                                                                     \
    "ops{type:'" type "' inputs{parameter:'X' arguments:'" from "'} outputs{parameter:'Out' arguments:'" to \
    "'} " more "}"
#define COLUMN "attrs{name:'col' type:INT i:0}"
#define LEGACY(type, attrs)                                                                    \
    "blocks{idx:0 parent_idx:-1 vars{name:'feed' type{type:FEED_MINIBATCH} persistable:true} " \
    "vars{name:'fetch' type{type:FETCH_LIST} persistable:true}" VARIABLE("x") VARIABLE("y")    \
        LEGACY_OP("feed", "feed", "x", COLUMN) LEGACY_OP(type, "x", "y", attrs)                \
            LEGACY_OP("fetch", "y", "fetch", COLUMN) "}"

START_TEST(legacy_types_lead_to_a_librarys_op) {
    static const char *const texts[] = {
        LEGACY("old_blend",
               "attrs{name:'coefficients' type:FLOATS floats:0.5} attrs{name:'factor' type:INT i:-2}"),
        LEGACY("sin", ""), LEGACY("softmax", "")};
    ASSERT_OK(try_program(write_program("p.pbtxt", texts[_i]), WITH(SAMPLE), "2xf32 [1 2]", "2xf32 [-1 -2]"));
}

START_TEST(a_declaration_yields_to_an_implementation_and_to_a_built_in_op) {
    const char *path = write_program("p.pir", BLEND);
    ASSERT_OK(try_program(path, WITH(LIBRARY("declared"), SAMPLE, SAMPLE), programs[0].in, programs[0].want));
    path = write_program(
        "p.pir", PROGRAM("f32", "(%y) = 'custom_op.negated' (%x) {} : (tensor<-1xf32>) -> tensor<-1xf32>"));
    ASSERT_FAILS(try_program(path, WITH(LIBRARY("declared")), "1xf32 [1]", NULL),
                 "custom_op.negated translates, but has no kernel");
}

START_TEST(a_library_that_does_not_fit_is_refused) {
    const char *path = write_program("p.pir", TANH("f32"));
    const struct {
        const char *library, *error;
    } unfit[] = {
        {LIBRARY("stale"), "stale.so: it was built for another signature of pd_op.relu than Pirogue has"},
        {LIBRARY("future"), "future.so: it has version 2 of the interface, but this Pirogue takes version 1"},
        {LIBRARY("absent"), "absent.so: cannot open it: No such file"},
        {path, "p.pir: cannot load it as a shared library"},
        {"libm.so.6", "libm.so.6: cannot open it"}, /* the system's folders are not searched */
    };
    for (size_t i = 0; i < PIR_COUNT(unfit); i++)
        ASSERT_FAILS(try_program(path, WITH(SAMPLE, (char *)unfit[i].library), "1xf32 [1]", NULL),
                     unfit[i].error);
}

static bool is_loaded(const char *path) {
    void *handle = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    if (handle) dlclose(handle);
    return handle != NULL;
}

START_TEST(a_library_belongs_to_the_programs_that_asked_for_it) {
    const char *path = write_program("p.pir", TANH("f32"));
    pir_options *options;
    pir_model *model;
    ASSERT_OK(pir_options_create(&options, ERR));
    ASSERT_OK(pir_options_add_op_library(options, SAMPLE, ERR));
    ASSERT_OK(pir_model_load(path, options, &model, ERR));
    pir_options_free(options);
    ASSERT_OK(try_program(path, NULL, "1xf32 [1]", "1xf32 [0.761594156]"));
    ck_assert(is_loaded(SAMPLE));
    check_repeats(model, "2xf32 [1 2]");
    ck_assert(!is_loaded(SAMPLE));
}

START_TEST(a_librarys_op_has_a_typed_eager_function) {
    pir_arena arena = {0};
    const pir_tensors *t = parse_ports(&arena, "2xf32 [1 2], 2xf32 [3 4]; 1xf32 [100]; 2xf32 [193 226]", 3);
    pir_eager *eager;
    pir_tensor *out;
    ASSERT_OK(pir_eager_create(WITH(SAMPLE), &eager, ERR));
    ASSERT_OK(pir_eager_blend(eager, (const pir_tensor *const *)t[0].at, 2, t[1].at[0],
                              (pir_reals){(double[]){1, 10}, 2}, 3, &out, ERR));
    pir_eager_free(eager);
    ASSERT_OK(compare_tensors(out, t[2].at[0], 0, ERR));
    pir_tensor_free(out);
    pir_arena_free(&arena);
}

typedef struct {
    const char *path;
    const pir_tensors *in;
    const pir_tensor *want;
} job;

static pir_status run_with_two_libraries(const void *closure) {
    const job *j = closure;
    pir_status status = run_and_compare(j->path, WITH(SAMPLE, LIBRARY("declared")), j->in, j->want);
    ck_assert(!is_loaded(SAMPLE));
    return status;
}

START_TEST(running_out_of_memory_is_an_error_and_leaves_nothing_loaded) {
    pir_arena arena = {0};
    refuse_each_allocation(run_with_two_libraries,
                           &(job){write_program("p.pir", POSITIVES), parse_ports(&arena, programs[1].in, 1),
                                  parse_tensor(&arena, programs[1].want)});
    pir_arena_free(&arena);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_librarys_op_runs_or_says_why_not, 0, 2 * PIR_COUNT(programs));
    tcase_add_loop_test(tests, a_librarys_op_is_saved_and_read_back_in_each_format, 0, 3);
    tcase_add_loop_test(tests, legacy_types_lead_to_a_librarys_op, 0, 3);
    tcase_add_test(tests, a_declaration_yields_to_an_implementation_and_to_a_built_in_op);
    tcase_add_test(tests, a_library_that_does_not_fit_is_refused);
    tcase_add_test(tests, a_library_belongs_to_the_programs_that_asked_for_it);
    tcase_add_test(tests, a_librarys_op_has_a_typed_eager_function);
    tcase_add_test(tests, running_out_of_memory_is_an_error_and_leaves_nothing_loaded);
}
