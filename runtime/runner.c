#include "runtime/runner.h"

#include "base/clock.h"
#include "base/options.h"
#include "devices/comm.h"
#include "runtime/execute.h"
#include "runtime/plan.h"
#include "runtime/replay.h"
#include "runtime/state.h"

/* Points one port of `args` at the runner's slots for the next `count` of `*slots`. */
static bool bind_port(pir_runner *runner, void *args, pir_port_kind kind, size_t offset, const size_t **slots,
                      size_t count) {
    pir_tensor **tensors = PIR_NEW(&runner->arena, pir_tensor *, count);
    if (!tensors) return false;
    for (size_t i = 0; i < count; i++) tensors[i] = &runner->slots[*(*slots)++].tensor;
    pir_args_bind(args, kind, offset, (pir_tensors){tensors, count});
    return true;
}

static void *bind_step(pir_runner *runner, const pir_step *step) {
    const pir_op *op = step->op;
    const pir_op_def *def = op->def;
    void *args = pir_arena_copy(&runner->arena, op->args, 1, def->args_size);
    const size_t *operands = step->operands.at, *results = step->results.at;
    bool bound = args != NULL;
    for (size_t i = 0; i < def->operand_count && bound; i++)
        bound = bind_port(runner, args, def->operands[i].kind, def->operands[i].offset, &operands,
                          op->operands[i].count);
    for (size_t i = 0; i < def->result_count && bound; i++)
        bound = bind_port(runner, args, def->results[i].kind, def->results[i].offset, &results,
                          op->results[i].count);
    return bound ? args : NULL;
}

static void set_limits(pir_runner *runner, const pir_options *options) {
    pir_budget *budget = &runner->budget;
    *budget = runner->model->budget;
    if (options->max_memory) budget->limit = options->max_memory;
    runner->deadline = options->deadline > 0 ? options->deadline : runner->model->deadline;
    runner->planning.budget = runner->context.scratch.budget = budget;
    for (pir_slot *slot = runner->slots; slot < runner->slots + runner->schedule->slot_count; slot++)
        slot->lod.budget = slot->next_lod.budget = budget;
    for (size_t i = 0; i < runner->schedule->state_count; i++) runner->states[i].lod.budget = budget;
}

static pir_status set_up(pir_runner *runner, const pir_options *options, pir_error *err) {
    const pir_schedule *schedule = runner->schedule;
    runner->slots = PIR_NEW(&runner->arena, pir_slot, schedule->slot_count);
    runner->growables = PIR_NEW(&runner->arena, pir_growable, schedule->slot_count);
    runner->steps = PIR_NEW(&runner->arena, pir_step_plan, schedule->step_count);
    runner->inputs = PIR_NEW(&runner->arena, pir_input, schedule->input_count);
    runner->states = PIR_NEW(&runner->arena, pir_state, schedule->state_count);
    if (!runner->slots || !runner->growables || !runner->steps || !runner->inputs || !runner->states)
        return pir_out_of_memory(err);
    set_limits(runner, options);
    runner->state_in_place = options->state_in_place;
    PIR_CHECK(pir_stream_create(runner->model->device, &runner->stream, err));
    for (size_t i = 0; i < schedule->slot_count; i++)
        runner->slots[i].on_device = schedule->slots[i].on_device;
    for (size_t i = 0; i < schedule->step_count; i++) {
        runner->steps[i].args = bind_step(runner, &schedule->steps[i]);
        if (!runner->steps[i].args) return pir_out_of_memory(err);
    }
    for (size_t i = 0; i < schedule->state_count; i++)
        if (schedule->states[i].initial)
            PIR_CHECK(pir_runner_set_state(runner, i, schedule->states[i].initial, err));
    pir_plan_constants(runner);
    runner->context.comm = options->comm;
    size_t threads =
        options->threads ? options->threads : pir_cpu_share((size_t)pir_comm_local_size(options->comm));
    return pir_threads_create(threads, &runner->context.threads, err);
}

pir_status pir_runner_create(const pir_model *model, const pir_options *options, pir_runner **runner,
                             pir_error *err) {
    *runner = NULL;
    pir_runner *made = pir_alloc(1, sizeof *made);
    if (!made) return pir_out_of_memory(err);
    made->model = model;
    made->schedule = &model->schedule;
    pir_status status = set_up(made, pir_options_or_defaults(options), err);
    if (status == PIR_OK)
        *runner = made;
    else
        pir_runner_free(made);
    return status;
}

/* Forgets the plan and frees all that runs have gathered. Gives how many bytes that was. */
static size_t release_run_memory(pir_runner *runner) {
    const pir_device *device = runner->model->device;
    runner->has_plan = runner->has_outputs = false;
    pir_forget_stretches(runner);
    size_t on_host = runner->memory.capacity + runner->fetched_bytes.capacity;
    size_t bytes = runner->device_memory.capacity + pir_arena_capacity(&runner->context.scratch) +
                   pir_arena_capacity(&runner->planning);
    for (size_t i = 0; runner->slots && runner->growables && i < runner->schedule->slot_count; i++) {
        pir_growable *growable = &runner->growables[i];
        on_host += growable->sides[0].capacity + growable->sides[1].capacity;
        bytes += growable->on_device.capacity;
        pir_lod_free(&runner->slots[i].lod);
        pir_lod_free(&runner->slots[i].next_lod);
        pir_buffer_free(&growable->sides[0]);
        pir_buffer_free(&growable->sides[1]);
        pir_device_release(device, &growable->on_device);
    }
    pir_arena_free(&runner->context.scratch);
    pir_arena_free(&runner->planning);
    pir_buffer_free(&runner->fetched_bytes);
    pir_device_release(NULL, &runner->memory);
    pir_device_release(device, &runner->device_memory);
    pir_budget_give_back(&runner->budget, on_host);
    return on_host + bytes + pir_stream_release_scratch(runner->stream);
}

size_t pir_runner_trim(pir_runner *runner) {
    size_t bytes = release_run_memory(runner);
    pir_return_free_pages();
    return bytes;
}

void pir_runner_free(pir_runner *runner) {
    if (!runner) return;
    const pir_schedule *schedule = runner->schedule;
    release_run_memory(runner);
    for (size_t i = 0; runner->inputs && i < schedule->input_count; i++)
        pir_tensor_free(runner->inputs[i].copy);
    for (size_t i = 0; runner->states && i < schedule->state_count; i++) pir_state_free(runner, i);
    pir_threads_free(runner->context.threads);
    pir_arena_free(&runner->arena);
    pir_stream_free(runner->stream);
    pir_free(runner);
}

/* Ends a message about an input with what the model takes. */
static pir_status list_inputs(const pir_model *model, pir_error *err) {
    pir_error_append(err, "; the model expects%s", model->schedule.input_count ? "" : " no inputs");
    for (size_t i = 0; i < model->schedule.input_count; i++)
        pir_error_append(err, "%s \"%s\": %s", i ? "," : "", model->inputs[i].name,
                         PIR_DESCRIBE(&model->inputs[i].declared));
    return PIR_INVALID;
}

static const pir_tensor *output_at(const pir_runner *runner, size_t index) {
    const pir_schedule *schedule = runner->schedule;
    return &pir_slot_at(runner, schedule->outputs[index]->results, 0)->tensor;
}

static bool is_in_slots(const pir_runner *runner, const pir_tensor *tensor) {
    return (uintptr_t)tensor - (uintptr_t)runner->slots < runner->schedule->slot_count * sizeof(pir_slot);
}

pir_status pir_runner_set_input(pir_runner *runner, const char *name, const pir_tensor *tensor,
                                pir_error *err) {
    const pir_model *model = runner->model;
    PIR_REQUIRE(err, name, "the input's name is NULL");
    size_t index = pir_model_find_input(model, name);
    if (index == model->schedule.input_count) {
        pir_error_set(err, "there is no input \"%s\"", name);
        return list_inputs(model, err);
    }
    PIR_REQUIRE(err, tensor, "the tensor for input \"%s\" is NULL", name);
    const pir_type *declared = &model->inputs[index].declared;
    if (tensor->type.dtype != declared->dtype ||
        (declared->rank >= 0 && tensor->type.rank != declared->rank)) {
        pir_error_set(err, "input \"%s\" is %s, which has the wrong %s", name, PIR_DESCRIBE(&tensor->type),
                      tensor->type.dtype != declared->dtype ? "dtype" : "rank");
        return list_inputs(model, err);
    }
    pir_tensor *copy = NULL; /* the next run writes over the runner's outputs */
    if (is_in_slots(runner, tensor)) PIR_CHECK(pir_tensor_clone(tensor, &copy, err));
    pir_tensor_free(runner->inputs[index].copy);
    runner->inputs[index] = (pir_input){copy ? copy : tensor, copy};
    return PIR_OK;
}

/* An op that fails while planning has usually been given sizes that the model cannot take. */
static pir_status plan(pir_runner *runner, pir_error *err) {
    pir_status status = pir_plan(runner, err);
    if (status != PIR_INVALID) return status;
    for (size_t i = 0; i < runner->schedule->input_count; i++)
        pir_error_append(err, "%s \"%s\": %s", i ? "," : "; the inputs are", runner->model->inputs[i].name,
                         PIR_DESCRIBE(&runner->inputs[i].tensor->type));
    return list_inputs(runner->model, err);
}

static pir_status run(pir_runner *runner, pir_error *err) {
    for (size_t i = 0; i < runner->schedule->input_count; i++) {
        if (runner->inputs[i].tensor) continue;
        pir_error_set(err, "input \"%s\" is missing", runner->model->inputs[i].name);
        return list_inputs(runner->model, err);
    }
    if (runner->deadline > 0) runner->began_ms = pir_clock_ms();
    if (!pir_plan_is_current(runner)) PIR_CHECK(plan(runner, err));
    return pir_execute(runner, err);
}

pir_status pir_runner_run(pir_runner *runner, pir_error *err) {
    pir_status status = pir_budget_explain(&runner->budget, run(runner, err), err);
    const char *path = runner->model->program->path;
    runner->has_outputs = status == PIR_OK;
    if (status != PIR_OK && path) pir_error_prepend(err, "%s", path);
    return status;
}

const pir_tensor *pir_runner_output(const pir_runner *runner, size_t index) {
    return runner->has_outputs && index < runner->schedule->output_count ? output_at(runner, index) : NULL;
}
