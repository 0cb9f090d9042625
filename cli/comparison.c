#include "cli/comparison.h"

#include <math.h>

#include "base/options.h"
#include "cli/print.h"
#include "runtime/agreement.h"
#include "runtime/parting.h"
#include "runtime/runner.h"

#define DEFAULT_TOLERANCE 1e-3

typedef struct {
    pir_model *model;
    pir_runner *runner;
} instance;

typedef struct {
    session *first;
    instance second, exposed[2];
    const pir_options *second_options;
    const char *paths[2];
    double tolerance;
    const pir_op *parting[2];
} comparison;

/* ---- Running ---- */

/* Gives `runner` the first model's inputs: by name where it has the name, else by position. */
static pir_status run_alike(const comparison *c, pir_runner *runner, pir_error *err) {
    const pir_model *first = c->first->model, *model = runner->model;
    size_t count = pir_model_input_count(first);
    PIR_REQUIRE(err, pir_model_input_count(model) == count, "%s has %zu inputs, but %s has %zu", c->paths[0],
                count, c->paths[1], pir_model_input_count(model));
    for (size_t i = 0; i < count; i++) {
        const char *name = pir_model_input_name(model, i);
        size_t from = pir_model_find_input(first, name);
        if (from == count) from = i;
        PIR_TRY(err, pir_runner_set_input(runner, name, c->first->inputs.at[from].tensor, err), "%s",
                model->program->path);
    }
    return pir_runner_run(runner, err);
}

static pir_status find_parting(comparison *c, size_t output, pir_error *err) {
    const pir_options *options[] = {c->first->options, c->second_options};
    for (size_t side = 0; side < 2; side++) {
        instance *exposed = &c->exposed[side];
        pir_program *program;
        PIR_CHECK(pir_program_load(c->paths[side], options[side], &program, err));
        PIR_CHECK(pir_model_create_exposed(program, &exposed->model, err));
        PIR_CHECK(pir_runner_create(exposed->model, options[side], &exposed->runner, err));
        PIR_CHECK(run_alike(c, exposed->runner, err));
    }
    for (size_t side = 0; side < 2; side++)
        PIR_CHECK(pir_find_parting(c->exposed[side].runner, c->exposed[1 - side].runner, output, c->tolerance,
                                   &c->parting[side], err));
    return PIR_OK;
}

/* ---- Reporting ---- */

typedef struct {
    const char *name;
    const pir_tensor *a, *b;
    const char *mismatch; /* "type" or "LoD", if the values cannot be compared */
    double error;
} verdict;

static verdict judge(const comparison *c, size_t index) {
    verdict v = {pir_model_output_name(c->first->model, index), pir_runner_output(c->first->runner, index),
                 pir_runner_output(c->second.runner, index)};
    v.mismatch = !pir_type_equal(&v.a->type, &v.b->type) ? "type"
                 : !pir_lod_equal(v.a->lod, v.b->lod)    ? "LoD"
                                                         : NULL;
    v.error = v.mismatch ? INFINITY : pir_relative_error(v.a, v.b);
    return v;
}

static void print_verdict(const comparison *c, size_t index, pir_text *out) {
    verdict v = judge(c, index);
    pir_text_printf(out, "output %zu, ", index);
    put_name(out, v.name);
    pir_text_printf(out, ": %s: %s", PIR_DESCRIBE(&v.a->type),
                    v.error <= c->tolerance ? "agrees" : "differs");
    if (v.mismatch)
        pir_text_printf(out, " in its %s; the other is %s\n", v.mismatch, PIR_DESCRIBE(&v.b->type));
    else if (v.error == 0)
        pir_text_put(out, " exactly\n");
    else if (isinf(v.error))
        pir_text_put(out, "\n");
    else
        pir_text_printf(out, ", with an error of %.2g of its largest value\n", v.error);
}

static void print_report(const comparison *c, bool agree, pir_text *out) {
    const pir_model *model = c->first->model;
    print_made_up_inputs(out, &c->first->inputs);
    for (size_t i = 0; i < pir_model_output_count(model); i++) print_verdict(c, i, out);
    if (agree) pir_text_printf(out, "The models agree, within %g.\n", c->tolerance);
    for (size_t side = 0; side < 2; side++) {
        if (!c->parting[side]) continue;
        put_name(out, c->paths[side]);
        pir_text_put(out, " parts at ");
        put_name(out, pir_op_label(c->parting[side]));
        pir_text_put(out, "\n");
    }
}

static json_t *json_report(const comparison *c, bool agree) {
    json_t *outputs = json_array(), *parting = json_array();
    for (size_t i = 0; i < pir_model_output_count(c->first->model); i++) {
        verdict v = judge(c, i);
        outputs = pir_json_append(outputs, json_pack("{s:o s:b s:o s:s?}", "name", json_text(v.name), "agree",
                                                     v.error <= c->tolerance, "error", json_number(v.error),
                                                     "mismatch", v.mismatch));
    }
    for (size_t side = 0; side < 2; side++)
        parting =
            pir_json_append(parting, json_text(c->parting[side] ? pir_op_label(c->parting[side]) : NULL));
    return json_pack("{s:b s:f s:o s:o}", "agree", agree, "tolerance", c->tolerance, "outputs", outputs,
                     "parting", parting);
}

static pir_status compare(comparison *c, const arguments *args, pir_text *out, pir_error *err) {
    PIR_CHECK(pir_model_load(c->paths[1], c->second_options, &c->second.model, err));
    PIR_CHECK(pir_runner_create(c->second.model, c->second_options, &c->second.runner, err));
    size_t count = pir_model_output_count(c->first->model), differing = 0;
    PIR_REQUIRE(err, count, "%s has no outputs to compare", c->paths[0]);
    PIR_REQUIRE(err, pir_model_output_count(c->second.model) == count,
                "the models differ: %s has %zu outputs, but %s has %zu", c->paths[0], count, c->paths[1],
                pir_model_output_count(c->second.model));
    PIR_CHECK(session_run_first(c->first, args, err));
    PIR_CHECK(run_alike(c, c->second.runner, err));
    while (differing < count && judge(c, differing).error <= c->tolerance) differing++;
    bool agree = differing == count;
    pir_error why;
    bool traced = agree || find_parting(c, differing, &why) == PIR_OK;
    if (GIVEN(args, JSON))
        PIR_CHECK(print_json(out, json_report(c, agree), err));
    else
        print_report(c, agree, out);
    PIR_REQUIRE(err, traced, "the models differ, and finding where failed: %s", why.text);
    PIR_REQUIRE(err, agree, "the models differ");
    return PIR_OK;
}

static void close_instance(instance *i) {
    pir_runner_free(i->runner);
    pir_model_free(i->model);
}

pir_status compare_with(session *first, const char *path, arguments *args, pir_text *out, pir_error *err) {
    pir_options second_options = *first->options;
    second_options.params = (char *)args->second_params;
    comparison c = {.first = first,
                    .second_options = &second_options,
                    .paths = {args->operand, path},
                    .tolerance = GIVEN(args, TOLERANCE) ? args->tolerance : DEFAULT_TOLERANCE};
    pir_status status = compare(&c, args, out, err);
    close_instance(&c.second);
    close_instance(&c.exposed[0]);
    close_instance(&c.exposed[1]);
    return status;
}
