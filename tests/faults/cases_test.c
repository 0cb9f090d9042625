/* Running out of memory in the rules for single ops and patterns, by way of the cases that test those rules.
 * A job that succeeds must make what it makes with no fault. */
#include "base/file.h"
#include "base/options.h"
#include "dialect/json.h"
#include "dialect/parse.h"
#include "dialect/print.h"
#include "dialect/verify.h"
#include "passes/sharding/passes.h"
#include "runtime/seeded_input.h"
#include "tests/case_files.h"
#include "tests/faults/injector/sweep.h"
#include "tests/passes/sharding_comment.h"
#include "tests/programs.h"

typedef struct work work;
/* Appends what it makes to `w->made`. */
typedef pir_status stage(work *w, pir_error *err);

struct work {
    stage *run;
    const char *text;
    bool starts_parsed;
    pir_program *program;
    pir_text made, usual;
};

static const char *saved_path;
static size_t cases_swept, cases_refused;

/* ---- Stages. ---- */

static pir_status print(work *w, pir_error *err) {
    PIR_CHECK(pir_verify(w->program, err));
    pir_print_program(&w->made, w->program);
    return PIR_OK;
}

static pir_status load(work *w, pir_error *err) {
    pir_options options = {.keep_unknown = true};
    PIR_CHECK(pir_program_load_memory(w->text, strlen(w->text), NULL, 0, &options, &w->program, err));
    return print(w, err);
}

static pir_status write_json(work *w, pir_error *err) {
    return pir_json_write(w->program, &w->made, err);
}

static pir_status write_legacy(work *w, pir_error *err) {
    PIR_CHECK(pir_program_save(w->program, saved_path, err));
    char *bytes;
    size_t size;
    PIR_CHECK(pir_file_read(saved_path, SIZE_MAX / 2, &bytes, &size, err));
    pir_text_append(&w->made, bytes, size);
    pir_free(bytes);
    return PIR_OK;
}

static pir_status shard(work *w, pir_error *err) {
    PIR_CHECK(apply_sharding_comment(w->text, w->program, &(int){0}, err));
    PIR_CHECK(pir_lower_shardings(w->program, 1, err));
    return print(w, err);
}

enum { MOST_INPUTS = 4, FREE_DIMENSION = 5 };

static pir_status run_on_seeded_inputs(work *w, const pir_model *model, pir_runner *runner,
                                       pir_tensor **inputs, pir_error *err) {
    PIR_REQUIRE(err, pir_model_input_count(model) <= MOST_INPUTS, "it has too many inputs");
    for (size_t i = 0; i < pir_model_input_count(model); i++) {
        PIR_CHECK(pir_seeded_input(&model->inputs[i], FREE_DIMENSION, i, &inputs[i], err));
        PIR_CHECK(pir_runner_set_input(runner, pir_model_input_name(model, i), inputs[i], err));
    }
    PIR_CHECK(pir_runner_run(runner, err));
    for (size_t i = 0; i < pir_model_output_count(model); i++)
        pir_text_append(&w->made, pir_runner_output(runner, i)->data,
                        pir_bytes(pir_runner_output(runner, i)));
    return PIR_OK;
}

static pir_status optimize_and_run(work *w, pir_error *err) {
    const pir_options options = {.threads = 1};
    pir_model *model;
    pir_runner *runner = NULL;
    pir_tensor *inputs[MOST_INPUTS] = {0};
    pir_status status = pir_model_create(w->program, &options, &model, err);
    w->program = NULL;
    if (status == PIR_OK) status = pir_runner_create(model, &options, &runner, err);
    if (status == PIR_OK) status = run_on_seeded_inputs(w, model, runner, inputs, err);
    pir_runner_free(runner);
    pir_model_free(model);
    for (size_t i = 0; i < MOST_INPUTS; i++) pir_tensor_free(inputs[i]);
    return status;
}

/* ---- Sweeping one. ---- */

static void prepare(void *job) {
    work *w = job;
    if (w->starts_parsed) ASSERT_OK(parse_test_program(w->text, &w->program, ERR));
}

static pir_status attempt(void *job, pir_error *err) {
    work *w = job;
    PIR_CHECK(w->run(w, err));
    return pir_text_status(&w->made, err);
}

static void release(work *w) {
    pir_program_free(w->program);
    w->program = NULL;
    pir_text_release(&w->made);
}

static pir_status compare(void *job, const outcome *result, pir_error *err) {
    work *w = job;
    bool is_usual = w->made.length == w->usual.length &&
                    memcmp(pir_text_string(&w->made), pir_text_string(&w->usual), w->usual.length) == 0;
    release(w);
    PIR_REQUIRE(err, result->status != PIR_OK || is_usual, "it made something else");
    return PIR_OK;
}

/* Gives what the stage makes. A case that it refuses with no fault is left out, and gives nothing. */
static pir_text sweep(const char *title, work w) {
    bool is_accepted = (!w.starts_parsed || parse_test_program(w.text, &w.program, ERR) == PIR_OK) &&
                       attempt(&w, ERR) == PIR_OK;
    if (is_accepted) pir_text_append(&w.usual, pir_text_string(&w.made), w.made.length);
    release(&w);
    ++*(is_accepted ? &cases_swept : &cases_refused);
    const trial t = {title, &w, prepare, attempt, compare};
    if (is_accepted) fail_enough_calls(&t, ALLOCATIONS);
    return w.usual;
}

static void sweep_only(const char *title, work w) {
    pir_text made = sweep(title, w);
    pir_text_release(&made);
}

static void translate_input(const char *title, const char *input, const char *pir) {
    sweep_only(title, (work){load, input});
}

static void parse_and_print(const char *title, const char *input, const char *pir) {
    sweep_only(title, (work){load, pir});
}

static void write_and_read_json(const char *title, const char *input, const char *pir) {
    pir_text json = sweep(title, (work){write_json, pir, .starts_parsed = true});
    if (json.length) sweep_only(title, (work){load, pir_text_string(&json)});
    pir_text_release(&json);
}

static void export(const char *title, const char *input, const char *pir) {
    sweep_only(title, (work){write_legacy, pir, .starts_parsed = true});
}

static void lower_for_a_rank(const char *title, const char *input, const char *pir) {
    sweep_only(title, (work){shard, input, .starts_parsed = true});
}

static void run_input(const char *title, const char *input, const char *pir) {
    sweep_only(title, (work){optimize_and_run, input, .starts_parsed = true});
}

#define TRANSLATOR "tests/translator/cases"
#define DIALECT "tests/dialect/cases"

static const struct {
    const char *name;
    case_visitor *visit;
    const char *folders[2];
} sweeps[] = {
    {"translating", translate_input, {TRANSLATOR}},
    {"PIR text", parse_and_print, {DIALECT, TRANSLATOR}},
    {"PIR JSON", write_and_read_json, {DIALECT, TRANSLATOR}},
    {"writing legacy programs", export, {DIALECT, TRANSLATOR}},
    {"sharding", lower_for_a_rank, {"tests/passes/sharding_cases"}},
    {"optimising and running", run_input, {"tests/passes/cases", "tests/passes/cpu_cases"}},
};

START_TEST(every_rule_reports_that_memory_ran_out) {
    cases_swept = cases_refused = 0;
    saved_path = scratch_path("case.pdmodel");
    for (size_t i = 0; i < PIR_COUNT(sweeps->folders) && sweeps[_i].folders[i]; i++)
        visit_cases(sweeps[_i].folders[i], sweeps[_i].visit);
    printf("%zu cases swept, and %zu refused with no fault. ", cases_swept, cases_refused);
    report_faults(sweeps[_i].name);
    ck_assert_uint_gt(cases_swept, 3 * cases_refused);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_rule_reports_that_memory_ran_out, 0, PIR_COUNT(sweeps));
}
