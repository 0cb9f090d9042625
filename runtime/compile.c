#include "runtime/compile.h"

#include "base/options.h"
#include "dialect/infer.h"
#include "passes/passes.h"
#include "passes/sharding/passes.h"
#include "pirogue/comm.h"
#include "runtime/evaluate.h"

static pir_status note_inputs(pir_model *model, pir_error *err) {
    pir_program *program = model->program;
    size_t count = 0;
    for (const pir_op *op = program->body.first; op; op = op->next) count += pir_op_is_input(op);
    pir_input_info *next = model->inputs = PIR_NEW(&program->arena, pir_input_info, count);
    if (!next) return pir_out_of_memory(err);
    for (const pir_op *op = program->body.first; op; op = op->next) {
        if (!pir_op_is_input(op)) continue;
        *next = (pir_input_info){pir_op_source_name(op), pir_result(op, 0)->tensor.type,
                                 pir_attr_int(pir_op_extra(op, "lod_level")), model->budget.limit};
        if (!pir_map_put(&model->inputs_by_name, &program->arena, next->name, next))
            return pir_out_of_memory(err);
        next++;
    }
    return PIR_OK;
}

static pir_status keep_own_share(pir_model *model, const pir_comm *comm, pir_error *err) {
    model->is_sharded = pir_program_is_distributed(model->program);
    if (!model->is_sharded) return PIR_OK;
    PIR_CHECK(pir_check_meshes(model->program, pir_comm_size(comm), err));
    return pir_lower_shardings(model->program, pir_comm_rank(comm), err);
}

static pir_status count_weights(pir_model *model, pir_error *err) {
    for (const pir_op *op = model->program->body.first; op; op = pir_op_walk(op)) {
        if (!op->weight) continue;
        PIR_TRY(err, pir_budget_check_type(&model->budget, &op->weight->type, err), "%s", pir_op_label(op));
        model->weight_bytes += pir_bytes(op->weight);
    }
    PIR_TRY(err, pir_budget_spend(&model->budget, model->weight_bytes, err), "the weights");
    return PIR_OK;
}

/* A kernel that is being chosen takes any operand with data for a constant, and may pack it. */
static void forget_partial_contents(const pir_program *program) {
    for (const pir_op *op = program->body.first; op; op = pir_op_walk(op)) {
        pir_value *result = op->def->result_count ? pir_result(op, 0) : NULL;
        if (result && result->tensor.unknown_elements) result->tensor.data = NULL;
    }
}

pir_status pir_compile_program(pir_model *model, const pir_options *options, pir_error *err) {
    PIR_CHECK(pir_make_runnable(model->program, model->budget, err));
    PIR_CHECK(note_inputs(model, err));
    PIR_CHECK(pir_free_input_sizes(model->program, err));
    PIR_CHECK(keep_own_share(model, options->comm, err));
    PIR_CHECK(count_weights(model, err));
    if (!options->as_written)
        PIR_CHECK((model->device ? pir_optimize : pir_optimize_for_cpu)(model->program, pir_evaluate_op,
                                                                        &model->budget, err));
    forget_partial_contents(model->program);
    return PIR_OK;
}
