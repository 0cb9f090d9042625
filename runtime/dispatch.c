#include "runtime/dispatch.h"

#include "base/budget.h"
#include "base/map.h"
#include "generated/kernels.h"
#include "kernels/custom.h"
#include "runtime/handover.h"

static pir_status refuse_dtype(const pir_custom_op *op, const void *args, pir_error *err) {
    pir_error_set(err, "%s has no kernel for %s, only for", op->name, pir_dtype_name(op->dtype_of(args)));
    for (size_t i = 0; i < op->kernel_count; i++)
        pir_error_append(err, "%s %s", i ? "," : "", pir_dtype_name(op->kernels[i].dtype));
    return PIR_UNSUPPORTED;
}

pir_status pir_bind_kernel(const pir_registry *registry, const pir_op_def *def, const void *args, pir_isa isa,
                           pir_binding *binding, pir_error *err) {
    *binding = (pir_binding){0};
    if (pir_step_kind_of(def) != PIR_STEP_KERNEL) return PIR_OK;
    if (def == &pir_handover) {
        binding->kernel = &pir_handover_kernel;
        return PIR_OK;
    }
    const pir_custom_op *custom = pir_registry_implementation(registry, def);
    binding->prepared = pir_choose_custom_kernel(custom, args);
    if (binding->prepared) {
        binding->kernel = &pir_custom_adapter;
        return PIR_OK;
    }
    if (custom && !pir_kernels_of(&pir_builtin_kernels, def).count) return refuse_dtype(custom, args, err);
    pir_status status = pir_choose_kernel(&pir_builtin_kernels, def, args, isa, &binding->kernel, err);
    if (status != PIR_OK && registry->all->is_partial) pir_error_append(err, PIR_PARTIAL_BUILD_HINT);
    return status;
}

pir_status pir_dispatch_op(const pir_op *op, pir_isa isa, const pir_kernel **kernel, pir_error *err) {
    pir_binding binding;
    pir_status status = pir_bind_kernel(op->registry, op->def, op->args, isa, &binding, err);
    *kernel = binding.kernel;
    return status;
}

static pir_status bind_step(pir_step *step, pir_isa isa, pir_error *err) {
    pir_binding binding;
    PIR_CHECK(pir_bind_kernel(step->op->registry, step->op->def, step->op->args, isa, &binding, err));
    step->kernel = binding.kernel;
    step->prepared = binding.prepared;
    return PIR_OK;
}

typedef struct refusal {
    const char *reason;
    const pir_op *first;
    size_t count;
    struct refusal *next;
} refusal;

static pir_status choose_kernels(pir_schedule *schedule, pir_isa isa, pir_arena *scratch, pir_error *err) {
    pir_map by_reason = {0};
    refusal *refusals = NULL, **tail = &refusals;
    for (pir_step *step = schedule->steps; step < schedule->steps + schedule->step_count; step++) {
        pir_error reason;
        if (step->on_device || bind_step(step, isa, &reason) == PIR_OK) continue;
        refusal *known = pir_map_get(&by_reason, reason.text);
        if (!known) {
            known = PIR_NEW(scratch, refusal, 1);
            const char *text = pir_arena_string(scratch, reason.text);
            if (!known || !text || !pir_map_put(&by_reason, scratch, text, known))
                return pir_out_of_memory(err);
            *known = (refusal){.reason = text, .first = step->op};
            *tail = known;
            tail = &known->next;
        }
        known->count++;
    }
    if (!refusals) return PIR_OK;
    pir_error_set(err, "these ops cannot run:");
    for (const refusal *r = refusals; r; r = r->next)
        pir_error_append(err, "\n  %zu x, first at %s: %s", r->count, pir_op_label(r->first), r->reason);
    return PIR_UNSUPPORTED;
}

static void release_constant(const pir_value *value, pir_budget *budget) {
    pir_op *constant = pir_made_by(value, &pir_op_constant);
    if (!constant || !constant->weight) return;
    pir_budget_give_back(budget, pir_bytes(constant->weight));
    pir_tensor_free(constant->weight);
    constant->weight = NULL;
    pir_result(constant, 0)->tensor = (pir_tensor){.type = value->tensor.type};
}

/* Frees each weight as soon as its last reader has packed it, so that the two forms never all exist at once.
 */
static pir_status prepare_kernels(pir_schedule *schedule, pir_arena *keep, pir_arena *scratch,
                                  pir_error *err) {
    size_t *readers = PIR_NEW(scratch, size_t, schedule->slot_count);
    if (!readers) return pir_out_of_memory(err);
    const pir_step *end = schedule->steps + schedule->step_count;
    for (const pir_step *step = schedule->steps; step < end; step++)
        for (size_t i = 0; i < step->operands.count; i++)
            readers[step->operands.at[i]] += step->kind != PIR_STEP_CONSTANT;
    for (const pir_step *step = schedule->steps; step < end; step++) {
        if (!step->on_device || step->kind != PIR_STEP_CONSTANT) continue;
        pir_tensor *copy = &pir_result(step->op, 0)->tensor;
        copy->data = NULL;
        if (pir_lod_levels(copy->lod)) { /* the weight holds it, so it must stay */
            readers[step->operands.at[0]]++;
            continue;
        }
        copy->lod = NULL;
        if (!readers[step->operands.at[0]]) release_constant(pir_operand(step->op, 0), keep->budget);
    }
    for (pir_step *step = schedule->steps; step < end; step++) {
        const pir_op *op = step->op;
        if (!step->kernel || !step->kernel->prepare) continue;
        PIR_TRY(err, step->kernel->prepare(op->args, keep, &step->prepared, err), "%s", pir_op_label(op));
        const size_t *slot = step->operands.at;
        for (size_t port = 0; port < op->def->operand_count; port++)
            for (size_t i = 0; i < op->operands[port].count; i++, slot++)
                if (pir_port_is_marked(step->kernel->packed_operands, port) && --readers[*slot] == 0)
                    release_constant(op->operands[port].at[i], keep->budget);
    }
    return PIR_OK;
}

pir_status pir_dispatch(pir_schedule *schedule, pir_isa isa, pir_arena *keep, pir_error *err) {
    pir_arena scratch = {0};
    pir_status status = choose_kernels(schedule, isa, &scratch, err);
    if (status == PIR_OK) status = prepare_kernels(schedule, keep, &scratch, err);
    pir_arena_free(&scratch);
    return status;
}
