#include "tests/fuzz/programs/running.h"

#include "runtime/runner.h"
#include "tests/fuzz/programs/guard.h"
#include "tests/fuzz/support/checks.h"

/* As a caller would, so that a result with too little memory or a wrong dtype shows. */
static void read_outputs(const pir_runner *runner, outcome *o) {
    for (size_t i = 0; i < pir_model_output_count(runner->model); i++) {
        const pir_tensor *output = pir_runner_output(runner, i);
        pir_tensor *copy;
        pir_error err = {""};
        REQUIRE(output->type.dtype == pir_model_output_dtype(runner->model, i), PIR_DESCRIBE(&output->type));
        if (output->type.is_array) continue;
        REQUIRE(pir_tensor_clone(output, &copy, &err) == PIR_OK, err.text);
        if (i < MOST_OUTPUTS)
            o->outputs[i] = copy;
        else
            pir_tensor_free(copy);
    }
}

static void run_at_size(const script *s, pir_runner *runner, uint64_t size, outcome *o) {
    pir_tensor *inputs[MOST_INPUTS] = {0};
    size_t count = pir_model_input_count(runner->model);
    bool ready = count <= MOST_INPUTS;
    for (size_t i = 0; i < count && ready; i++) {
        const pir_input_info *input = &runner->model->inputs[i];
        inputs[i] = make_tensor(s, input->name, input->declared, size, input->lod_levels > 0);
        ready = pir_runner_set_input(runner, input->name, inputs[i], NULL) == PIR_OK;
    }
    o->has_run = ready && succeeded(pir_runner_run(runner, &o->error), &o->error);
    if (o->has_run) read_outputs(runner, o);
    for (size_t i = 0; i < MOST_INPUTS; i++) pir_tensor_free(inputs[i]);
}

outcomes run_program(const script *s, pir_program *program, const pir_options *options) {
    outcomes all = {0};
    pir_model *model;
    pir_runner *runner;
    pir_error err = {""};
    if (!succeeded(pir_model_create(program, options, &model, &err), &err)) return all;
    guard_kernels(model);
    if (pir_runner_create(model, options, &runner, NULL) == PIR_OK) {
        for (size_t i = 0; i < PIR_COUNT(all.at); i++)
            run_at_size(s, runner, s->settings.sizes[i], &all.at[i]);
        REQUIRE(runner->budget.held <= options->max_memory, "the runner is over its limit");
        pir_runner_free(runner);
    }
    pir_model_free(model);
    return all;
}

void release_outcomes(outcomes *all) {
    for (outcome *o = all->at; o < all->at + PIR_COUNT(all->at); o++)
        for (size_t i = 0; i < MOST_OUTPUTS; i++) pir_tensor_free(o->outputs[i]);
}

void check_same_types(const outcomes *first, const outcomes *second) {
    for (size_t run = 0; run < PIR_COUNT(first->at); run++) {
        for (size_t i = 0; i < MOST_OUTPUTS; i++) {
            const pir_tensor *a = first->at[run].outputs[i], *b = second->at[run].outputs[i];
            if (a && b) REQUIRE(pir_type_equal(&a->type, &b->type), PIR_DESCRIBE(&b->type));
        }
    }
}
