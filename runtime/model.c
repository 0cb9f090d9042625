#include "runtime/model.h"

#include "base/options.h"
#include "devices/comm.h"
#include "dialect/outputs.h"
#include "generated/ops.h"
#include "kernels/device_kernel.h"
#include "runtime/compile.h"
#include "runtime/device_dispatch.h"
#include "runtime/dispatch.h"

pir_status pir_op_check_runnable(const pir_op *op, pir_error *err) {
    const pir_kernel *kernel;
    return pir_dispatch_op(op, PIR_ISA_PORTABLE, &kernel, err);
}

static pir_status open_device(pir_model *model, const pir_options *options, pir_error *err) {
    pir_device_settings settings = {&pir_services, options->allow_tf32};
    return pir_device_open(options->device, pir_comm_local_rank(options->comm), &settings, &model->device,
                           err);
}

static pir_status refuse_fallbacks(const pir_model *model, pir_error *err) {
    if (!model->fallbacks.count) return PIR_OK;
    pir_error_set(err,
                  "%s has no kernel for these ops, which would run on the CPU if it were not for --strict:",
                  model->device->name);
    for (size_t i = 0; i < model->fallbacks.count; i++) {
        const pir_fallback *f = model->fallbacks.at[i];
        pir_error_append(err, "\n  %zu x %s, first at %s", f->count, f->what, pir_op_label(f->first));
    }
    return PIR_UNSUPPORTED;
}

static pir_status note_outputs(pir_model *model, pir_error *err) {
    pir_arena *arena = &model->program->arena;
    pir_ops fetches;
    if (pir_list_outputs(model->program, arena, &fetches))
        model->output_types = PIR_NEW(arena, pir_type, fetches.count);
    if (!model->output_types) return pir_out_of_memory(err);
    for (size_t i = 0; i < fetches.count; i++)
        model->output_types[i] = pir_operand(fetches.at[i], 0)->tensor.type;
    return PIR_OK;
}

static pir_status compile(pir_model *model, const pir_options *options, pir_error *err) {
    pir_program *program = model->program;
    pir_isa isa = PIR_ISA_PORTABLE;
    if (!options->as_written) PIR_CHECK(pir_cpu_isa(&isa, err));
    PIR_CHECK(note_outputs(model, err));
    PIR_CHECK(pir_compile_program(model, options, err));
    if (model->device) PIR_CHECK(pir_place_program(program, model->device, &model->fallbacks, err));
    if (options->strict) PIR_CHECK(refuse_fallbacks(model, err));
    PIR_CHECK(pir_schedule_build(program, &model->schedule, err));
    if (model->device)
        PIR_CHECK(
            pir_dispatch_to_device(&model->schedule, model->device, &model->packed, &model->constants, err));
    return pir_dispatch(&model->schedule, isa, &model->packed, err);
}

pir_status pir_model_create(pir_program *program, const pir_options *options, pir_model **model,
                            pir_error *err) {
    *model = NULL;
    PIR_REQUIRE(err, program, "the program is NULL");
    pir_model *made = pir_alloc(1, sizeof *made);
    if (!made) {
        pir_program_free(program);
        return pir_out_of_memory(err);
    }
    options = pir_options_or_defaults(options);
    *made = (pir_model){.program = program,
                        .packed.budget = &made->budget,
                        .budget.limit = options->max_memory,
                        .deadline = options->deadline};
    pir_status status = open_device(made, options, err);
    if (status == PIR_OK) {
        status = pir_budget_explain(&made->budget, compile(made, options, err), err);
        if (status != PIR_OK && program->path) pir_error_prepend(err, "%s", program->path);
    }
    if (status == PIR_OK)
        *model = made;
    else
        pir_model_free(made);
    return status;
}

pir_status pir_model_load(const char *path, const pir_options *options, pir_model **model, pir_error *err) {
    *model = NULL;
    pir_program *program;
    PIR_CHECK(pir_program_load(path, options, &program, err));
    return pir_model_create(program, options, model, err);
}

pir_status pir_model_load_memory(const void *bytes, size_t size, const void *weights, size_t weights_size,
                                 const pir_options *options, pir_model **model, pir_error *err) {
    *model = NULL;
    pir_program *program;
    PIR_CHECK(pir_program_load_memory(bytes, size, weights, weights_size, options, &program, err));
    return pir_model_create(program, options, model, err);
}

void pir_model_free(pir_model *model) {
    if (!model) return;
    pir_program_free(model->program);
    pir_arena_free(&model->packed);
    pir_device_release(model->device, &model->constants);
    pir_device_close(model->device);
    pir_free(model);
}

size_t pir_model_input_count(const pir_model *model) {
    return model->schedule.input_count;
}

size_t pir_model_find_input(const pir_model *model, const char *name) {
    const pir_input_info *input = pir_map_get(&model->inputs_by_name, name);
    return input ? (size_t)(input - model->inputs) : model->schedule.input_count;
}

static const pir_input_info *input_at(const pir_model *model, size_t index) {
    static const pir_input_info none;
    return index < model->schedule.input_count ? &model->inputs[index] : &none;
}

const char *pir_model_input_name(const pir_model *model, size_t index) {
    return input_at(model, index)->name;
}

pir_dtype pir_model_input_dtype(const pir_model *model, size_t index) {
    return input_at(model, index)->declared.dtype;
}

const int64_t *pir_model_input_dims(const pir_model *model, size_t index, int *rank) {
    const pir_input_info *input = input_at(model, index);
    *rank = input->declared.rank;
    return input->name ? input->declared.dims : NULL;
}

size_t pir_model_input_lod_levels(const pir_model *model, size_t index) {
    int64_t levels = input_at(model, index)->lod_levels;
    return levels > 0 ? (size_t)levels : 0;
}

size_t pir_model_output_count(const pir_model *model) {
    return model->schedule.output_count;
}

const char *pir_model_output_name(const pir_model *model, size_t index) {
    const pir_schedule *schedule = &model->schedule;
    if (index >= schedule->output_count) return NULL;
    return ((const pir_fetch_args *)schedule->outputs[index]->op->args)->name;
}

pir_dtype pir_model_output_dtype(const pir_model *model, size_t index) {
    return index < model->schedule.output_count ? model->output_types[index].dtype : PIR_UNDEFINED;
}

const int64_t *pir_model_output_dims(const pir_model *model, size_t index, int *rank) {
    bool exists = index < model->schedule.output_count;
    *rank = exists ? model->output_types[index].rank : 0;
    return exists ? model->output_types[index].dims : NULL;
}

const char *pir_model_device(const pir_model *model) {
    return model->device ? model->device->name : "cpu";
}

const char *pir_model_fallback(const pir_model *model, size_t index, size_t *count) {
    const pir_fallback *fallback = index < model->fallbacks.count ? model->fallbacks.at[index] : NULL;
    if (count) *count = fallback ? fallback->count : 0;
    return fallback ? fallback->what : NULL;
}
