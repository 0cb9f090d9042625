#include "service/sides.h"

#include "generated/ops.h"
#include "ops/rules.h"
#include "runtime/train/variables.h"

static bool is_constant(const pir_op *op) {
    const pir_op_def *def = op->def;
    for (size_t i = 0; i < def->operand_count; i++)
        if (op->operands[i].count) return false;
    return !def->effects && !def->region_count && def->result_count == 1 && op->results[0].count == 1;
}

static pir_side side_of(const pir_op *op, bool is_in_range, const pir_range_marks *marks) {
    if (pir_op_is_input(op) || op->def == &pir_op_fetch) return PIR_WORKER;
    if (op->def == &pir_op_parameter || is_constant(op)) return PIR_ON_DEMAND;
    if (is_in_range) return PIR_SERVER;
    if (op->def != &pir_op_set_parameter) return PIR_WORKER;
    const pir_held *held = pir_held_named(&marks->end, pir_variable_named_by(op));
    return held && held->is_written && held->value == pir_operand(op, 0) ? PIR_SERVER : PIR_WORKER;
}

static void note_reads(pir_sides *sides, const pir_op *op, pir_side side) {
    for (const pir_port *port = op->operands; port < op->operands + op->def->operand_count; port++)
        for (size_t i = 0; i < port->count; i++) sides->values[port->at[i]->id].readers |= side;
    for (size_t i = 0; i < op->def->region_count; i++)
        for (const pir_op *inner = op->regions[i].first; inner; inner = inner->next)
            note_reads(sides, inner, side);
}

static bool note_op(pir_sides *sides, pir_sided_op *sided, pir_arena *arena) {
    const pir_op *op = sided->op;
    note_reads(sides, op, sided->side);
    for (const pir_port *port = op->results; port < op->results + op->def->result_count; port++)
        for (size_t i = 0; i < port->count; i++) sides->values[port->at[i]->id].maker = sided->side;
    if (op->def == &pir_op_set_parameter)
        return pir_map_put(&sides->stores, arena, pir_variable_named_by(op), sided);
    const char *source = pir_op_source_name(op);
    return !source || pir_map_put(&sides->sources, arena, source, pir_result(op, 0));
}

/* Whether it is the server's store of a variable that the worker reads. */
static bool needs_mirror(const pir_sides *sides, const pir_sided_op *sided) {
    if (!sided || sided->op->def != &pir_op_set_parameter || sided->side != PIR_SERVER) return false;
    const pir_value *before = pir_map_get(&sides->sources, pir_variable_named_by(sided->op));
    return before && sides->values[before->id].readers & PIR_WORKER;
}

/* The store of the variable that `store` copies, if it copies one. */
static pir_sided_op *store_of_origin(const pir_sides *sides, const pir_op *store) {
    const pir_op *maker = pir_operand(store, 0)->producer;
    const char *source = maker ? pir_op_source_name(maker) : NULL;
    return source ? pir_map_get(&sides->stores, source) : NULL;
}

/* A mirror's store may itself read another of the server's variables. */
static void add_mirrors(pir_sides *sides) {
    for (size_t i = 0; i < sides->op_count; i++)
        for (pir_sided_op *store = &sides->ops[i]; needs_mirror(sides, store);
             store = store_of_origin(sides, store->op)) {
            store->side = PIR_BOTH;
            note_reads(sides, store->op, PIR_BOTH);
        }
}

pir_status pir_sides_find(pir_sides *sides, pir_program *program, const pir_cut *cut, pir_arena *arena,
                          pir_error *err) {
    size_t count = 0;
    for (const pir_op *op = program->body.first; op; op = op->next) count++;
    *sides = (pir_sides){PIR_NEW(arena, pir_sided_op, count), 0,
                         PIR_NEW(arena, pir_sided_value, program->value_count)};
    if (!sides->ops || !sides->values) return pir_out_of_memory(err);
    const pir_range_marks *marks = &cut->marks;
    bool has_started = !marks->start.op_before, has_ended = !marks->end.op_before;
    for (pir_op *op = program->body.first; op; op = op->next) {
        pir_sided_op *sided = &sides->ops[sides->op_count++];
        *sided = (pir_sided_op){op, side_of(op, has_started && !has_ended, marks), has_ended};
        if (!note_op(sides, sided, arena)) return pir_out_of_memory(err);
        has_started |= op == marks->start.op_before;
        has_ended |= op == marks->end.op_before;
    }
    for (size_t i = 0; i < cut->settings.recv.count; i++) {
        const pir_value *sent = pir_map_get(&sides->sources, cut->settings.recv.at[i]);
        if (sent) sides->values[sent->id].readers |= PIR_WORKER;
    }
    add_mirrors(sides);
    return PIR_OK;
}
