/* Making a model and a runner, and running: with loops, branches, tensor arrays, state and changing shapes.
 */
#include "base/options.h"
#include "tests/faults/injector/sweep.h"
#include "tests/programs.h"
#include "tests/runtime/samples.h"
#include "tests/support.h"
#include "tests/tensor_text.h"

enum { MOST_RUNS = PIR_COUNT(samples->runs) };

typedef struct {
    const sample *sample;
    pir_options options;
    const pir_tensors *in[MOST_RUNS], *want[MOST_RUNS];
    pir_program *program;
    pir_model *model;
    pir_runner *runner;
    size_t runs_done;
} running;

static void parse(void *job) {
    running *r = job;
    ASSERT_OK(parse_test_program(r->sample->text, &r->program, ERR));
}

static pir_status run(running *r, size_t index, pir_error *err) {
    for (size_t i = 0; i < pir_model_input_count(r->model); i++)
        PIR_CHECK(
            pir_runner_set_input(r->runner, pir_model_input_name(r->model, i), r->in[index][i].at[0], err));
    pir_status status = pir_runner_run(r->runner, err);
    PIR_REQUIRE(err, status == PIR_OK || !pir_runner_output(r->runner, 0), "a failed run has an output");
    const char *error = r->sample->runs[index].error;
    if (status != PIR_OK) return error && strstr(err->text, error) ? PIR_OK : status;
    PIR_REQUIRE(err, !error, "run %zu did not fail", index);
    for (size_t i = 0; i < pir_model_output_count(r->model); i++)
        PIR_TRY(err, compare_tensors(pir_runner_output(r->runner, i), r->want[index][i].at[0], 0, err),
                "run %zu, output %zu", index, i);
    return PIR_OK;
}

/* From wherever the last call stopped. */
static pir_status go_on(void *job, pir_error *err) {
    running *r = job;
    if (!r->model) PIR_CHECK(pir_model_create(r->program, &r->options, &r->model, err));
    if (!r->runner) PIR_CHECK(pir_runner_create(r->model, &r->options, &r->runner, err));
    for (; r->runs_done < MOST_RUNS && r->in[r->runs_done]; r->runs_done++) {
        PIR_CHECK(run(r, r->runs_done, err));
        if (r->runs_done == 1) pir_runner_trim(r->runner);
    }
    return PIR_OK;
}

static void release(running *r) {
    pir_runner_free(r->runner);
    pir_model_free(r->model);
    r->runner = NULL;
    r->model = NULL;
    r->runs_done = 0;
}

static pir_status finish(void *job, const outcome *result, pir_error *err) {
    running *r = job;
    if (r->model) PIR_TRY(err, go_on(r, err), "going on after the fault");
    release(r);
    return PIR_OK;
}

static void sweep_sample(const sample *s, const pir_options *options) {
    pir_arena arena = {0};
    running job = {s, *options};
    ASSERT_OK(make_test_model_with(s->text, options, &job.model, ERR));
    for (size_t i = 0; i < MOST_RUNS && s->runs[i].in; i++) {
        job.in[i] = parse_ports(&arena, s->runs[i].in, pir_model_input_count(job.model));
        job.want[i] = parse_ports(&arena, s->runs[i].want, pir_model_output_count(job.model));
    }
    release(&job);
    trial t = {s->name, &job, parse, go_on, finish, .leaks_are_uncounted = options->device};
    bool is_usual = !options->as_written && !options->device;
    (is_usual ? fail_every_call : fail_enough_calls)(&t, ALLOCATIONS);
    pir_arena_free(&arena);
}

static const struct {
    const char *name;
    pir_options options;
} ways[] = {
    {"optimised", {.threads = 1}},
    {"as written, on two threads", {.threads = 2, .as_written = true}},
    {"on a device", {.threads = 1, .device = "mirror"}},
};

START_TEST(the_model_and_the_runner_go_on_to_the_right_answers) {
    for (size_t i = 0; i < sample_count; i++) sweep_sample(&samples[i], &ways[_i].options);
    report_faults(ways[_i].name);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_model_and_the_runner_go_on_to_the_right_answers, 0, PIR_COUNT(ways));
}
