#include "passes/distribute/exchange.h"

#include "base/map.h"
#include "dialect/builder.h"
#include "dialect/infer.h"
#include "ops/dgc.h"
#include "ops/rules.h"
#include "passes/distribute/flow.h"
#include "pirogue/reduction.h"

/* Noted as the walk passes, so that no chain of ops is followed twice. */
typedef struct {
    const pir_value *source; /* behind the ops that only wait, copy or reshape; NULL for the value itself */
    bool is_buffer, holds_compressed;
    bool is_summed; /* of the result of a write into a buffer */
} value_facts;

typedef struct {
    pir_program *program;
    pir_arena scratch;
    value_facts *facts; /* by the id of each value that the program came with */
    pir_error *err;
} exchanger;

static bool sums_over_ranks(const pir_op *op) {
    return op->def == &pir_op_c_allreduce_sum ||
           (op->def == &pir_op_all_reduce && ((const pir_all_reduce_args *)op->args)->reduce_type == PIR_SUM);
}

static int64_t ring_of(const pir_op *sum) {
    return pir_op_attr(sum, (size_t)pir_def_attr(sum->def, "ring_id")).integer;
}

static const pir_value *source_of(const exchanger *e, const pir_value *value) {
    return e->facts[value->id].source ? e->facts[value->id].source : value;
}

/* The dgc op that has `value` as that result, or NULL. */
static const pir_op *dgc_giving(const pir_value *value, size_t result) {
    const pir_op *dgc = pir_made_by(value, &pir_op_dgc);
    return dgc && pir_result(dgc, result) == value ? dgc : NULL;
}

static const pir_op *dgc_behind(const exchanger *e, const pir_value *gradient) {
    return dgc_giving(source_of(e, gradient), PIR_DGC_GRAD_OUT);
}

static pir_value *emit_sum(const exchanger *e, pir_builder *b, pir_value *gradient, int64_t ring) {
    const pir_op *dgc = dgc_behind(e, gradient);
    if (!dgc) return PIR_EMIT(b, c_allreduce_sum, &(pir_c_allreduce_sum_args){.ring_id = ring}, gradient);
    pir_sparse_all_reduce_args attrs = {
        .ring_id = ring, .rampup_begin_step = ((const pir_dgc_args *)dgc->args)->rampup_begin_step};
    return PIR_EMIT(b, sparse_all_reduce, &attrs, gradient, pir_result(dgc, PIR_DGC_ENCODE_GRAD),
                    pir_operand_named(dgc, "current_step"), pir_operand_named(dgc, "nranks"));
}

/* ---- By default, fleet puts several gradients in one buffer and sums that. Each is written there by a
 * set_value_with_tensor, perhaps more than once. ---- */

static pir_op *latest_write(const exchanger *e, const pir_value *buffer) {
    return pir_made_by(source_of(e, buffer), &pir_op_set_value_with_tensor);
}

static int64_t start_of(const pir_op *write) {
    return pir_int_array_at(((const pir_set_value_with_tensor_args *)write->args)->starts, 0);
}

/* Sums each gradient on its way into the buffer, which then needs no summing. */
static pir_status sum_pieces(exchanger *e, const pir_value *buffer, int64_t ring) {
    pir_map later_writes = {0}; /* by where they start */
    for (pir_op *write = latest_write(e, buffer); write; write = latest_write(e, pir_operand(write, 0))) {
        value_facts *facts = &e->facts[pir_result(write, 0)->id];
        PIR_REQUIRE(e->err, !facts->is_summed, "a buffer of compressed gradients is summed a second time");
        facts->is_summed = true;
        const char *start = pir_arena_format(&e->scratch, "%" PRId64, start_of(write));
        if (start && pir_map_get(&later_writes, start)) continue;
        if (!start || !pir_map_put(&later_writes, &e->scratch, start, write))
            return pir_out_of_memory(e->err);
        pir_builder b = pir_builder_before(e->program, write, e->err);
        pir_op_set_operand(&b, write, 1, emit_sum(e, &b, pir_operand(write, 1), ring));
        PIR_CHECK(b.status);
    }
    return PIR_OK;
}

/* ---- The pass. ---- */

static void note_results(const exchanger *e, const pir_op *op) {
    const pir_op_def *def = op->def;
    if (def == &pir_op_coalesce_tensor) {
        for (const pir_port *port = op->results; port < op->results + def->result_count; port++)
            for (size_t i = 0; i < port->count; i++) e->facts[port->at[i]->id].is_buffer = true;
    } else if (def == &pir_op_set_value_with_tensor) {
        const value_facts *before = &e->facts[source_of(e, pir_operand(op, 0))->id];
        e->facts[pir_result(op, 0)->id] = (value_facts){
            NULL, before->is_buffer, before->holds_compressed || dgc_behind(e, pir_operand(op, 1))};
    } else if (def->result_count && def->results[0].storage == PIR_STORAGE_ALIASES &&
               op->results[0].count == 1) {
        e->facts[pir_result(op, 0)->id].source =
            source_of(e, pir_operand(op, (size_t)def->results[0].storage_operand));
    }
}

static pir_status replace_sum(exchanger *e, pir_op *sum) {
    pir_builder b = pir_builder_before(e->program, sum, e->err);
    pir_value *summed = pir_operand(sum, 0), *result;
    const value_facts *facts = &e->facts[source_of(e, summed)->id];
    if (dgc_behind(e, summed)) {
        result = emit_sum(e, &b, summed, ring_of(sum));
    } else if (facts->is_buffer && facts->holds_compressed) {
        PIR_CHECK(sum_pieces(e, summed, ring_of(sum)));
        result = PIR_EMIT(&b, assign, NULL, summed);
    } else {
        return PIR_OK;
    }
    if (result) pir_op_take_place(result->producer, sum, 1);
    return b.status;
}

/* A message lasts for one step, though Paddle's programs keep its buffers as parameters. */
static bool stores_message(const pir_op *op) {
    return op->def == &pir_op_set_parameter && (dgc_giving(pir_operand(op, 0), PIR_DGC_ENCODE_GRAD) ||
                                                dgc_giving(pir_operand(op, 0), PIR_DGC_GATHER_BUFF));
}

/* The exchange gathers in scratch memory, so gather_buff needs none unless something reads it. */
static void drop_unread_gather_buffers(pir_program *program) {
    for (const pir_op *op = program->body.first; op; op = pir_op_walk(op)) {
        if (op->def == &pir_op_dgc) pir_result(op, PIR_DGC_GATHER_BUFF)->absent = true;
        for (const pir_port *port = op->operands; port < op->operands + op->def->operand_count; port++)
            for (size_t i = 0; i < port->count; i++)
                if (dgc_giving(port->at[i], PIR_DGC_GATHER_BUFF)) port->at[i]->absent = false;
    }
}

static pir_status replace_sums(exchanger *e) {
    e->facts = PIR_NEW(&e->scratch, value_facts, e->program->value_count);
    if (!e->facts) return pir_out_of_memory(e->err);
    for (pir_op *op = e->program->body.first, *next; op; op = next) {
        next = pir_op_walk(op);
        note_results(e, op);
        if (stores_message(op))
            pir_op_remove(op);
        else if (sums_over_ranks(op))
            PIR_TRY(e->err, replace_sum(e, op), "%s", pir_op_label(op));
    }
    return PIR_OK;
}

pir_status pir_exchange_messages(pir_program *program, pir_error *err) {
    const pir_op *op = program->body.first;
    while (op && op->def != &pir_op_dgc) op = pir_op_walk(op);
    if (!op) return PIR_OK;
    exchanger e = {program, .err = err};
    pir_status status = replace_sums(&e);
    pir_arena_free(&e.scratch);
    PIR_CHECK(status);
    drop_unread_gather_buffers(program);
    return pir_infer_program(program, err);
}
