#include "passes/distribute/flow.h"

#include <string.h>

#include "generated/ops.h"

enum { VARIES = 1, FROM_GRADIENT = 2, FEEDS_BACKWARD = 4 };

static bool has_operand(const pir_op *op, const char *name) {
    return pir_def_operand(op->def, name) != PIR_NO_PORT;
}

bool pir_is_optimizer(const pir_op *op) {
    return has_operand(op, "param") && has_operand(op, "grad") && has_operand(op, "learning_rate");
}

bool pir_is_collective(const pir_op *op) {
    return op->def->effects & PIR_EFFECT_COMMUNICATES && pir_def_attr(op->def, "ring_id") != PIR_NO_PORT;
}

void pir_op_take_place(pir_op *op, pir_op *old, size_t count) {
    for (size_t i = 0; i < count; i++) {
        op->results[i] = old->results[i];
        pir_result(op, i)->producer = op;
    }
    pir_op_remove(old);
}

static bool is_gradient_op(const pir_op *op) {
    const char *suffix = strrchr(op->def->name, '_');
    return suffix && strcmp(suffix, "_grad") == 0;
}

static bool holds_gradient_op(const pir_op *op) {
    for (size_t i = 0; i < op->def->region_count; i++)
        for (const pir_op *inner = op->regions[i].first; inner; inner = inner->next)
            if (holds_gradient_op(inner)) return true;
    return is_gradient_op(op);
}

static unsigned facts_of(pir_flow flow, const pir_port *ports, size_t count) {
    unsigned facts = 0;
    for (const pir_port *port = ports; port < ports + count; port++)
        for (size_t i = 0; i < port->count; i++) facts |= flow.facts[port->at[i]->id];
    return facts;
}

static void mark(pir_flow flow, const pir_port *ports, size_t count, unsigned facts) {
    for (const pir_port *port = ports; port < ports + count; port++)
        for (size_t i = 0; i < port->count; i++) flow.facts[port->at[i]->id] |= (uint8_t)facts;
}

bool pir_varies(pir_flow flow, const pir_value *value) {
    return flow.facts[value->id] & VARIES;
}

/* `around` describes the conditions of the regions that the block is in. Gives the facts of its last op. */
static unsigned trace_forward(pir_flow flow, const pir_block *block, unsigned around) {
    unsigned facts = 0;
    mark(flow, &block->arguments, 1, around | VARIES);
    for (const pir_op *op = block->first; op; op = op->next) {
        unsigned given = around | facts_of(flow, op->operands, op->def->operand_count);
        /* Once the program is distributed, these give all ranks the same. */
        facts = pir_is_collective(op) || pir_is_optimizer(op) ? around : given;
        if (pir_op_is_input(op) || op->def->effects & PIR_EFFECT_RANDOM) facts |= VARIES;
        if (is_gradient_op(op)) facts |= VARIES | FROM_GRADIENT;
        for (size_t i = 0; i < op->def->region_count; i++)
            facts |= trace_forward(flow, &op->regions[i], given);
        mark(flow, op->results, op->def->result_count, facts);
    }
    return facts;
}

/* An optimizer ends one backward pass, even if another then reads the parameter. */
bool pir_serves_backward(pir_flow flow, const pir_op *op) {
    return !pir_is_optimizer(op) &&
           (facts_of(flow, op->results, op->def->result_count) & FEEDS_BACKWARD || holds_gradient_op(op));
}

static void trace_backward(pir_flow flow, const pir_block *block, bool serves) {
    for (const pir_op *op = block->last; op; op = op->previous) {
        if (!serves && !pir_serves_backward(flow, op)) continue;
        mark(flow, op->operands, op->def->operand_count, FEEDS_BACKWARD);
        for (size_t i = 0; i < op->def->region_count; i++) trace_backward(flow, &op->regions[i], true);
    }
}

pir_status pir_trace_flow(const pir_program *program, pir_arena *arena, pir_flow *flow, pir_error *err) {
    flow->facts = PIR_NEW(arena, uint8_t, program->value_count);
    if (!flow->facts) return pir_out_of_memory(err);
    trace_forward(*flow, &program->body, 0);
    trace_backward(*flow, &program->body, false);
    return PIR_OK;
}

/* ---- Back from the optimizer. ---- */

static bool same_shape(const pir_value *a, const pir_value *b) {
    pir_type type = a->tensor.type;
    type.dtype = b->tensor.type.dtype;
    return pir_type_compatible(&type, &b->tensor.type);
}

/* An op with lists, such as a loss-scale check, gives each gradient back at its own position. */
static pir_value *same_item(const pir_value *value) {
    const pir_op *op = value->producer;
    const pir_port *in = op->operands, *out = op->results;
    size_t item = value->id - out->at[0]->id; /* a list's values are made in a row */
    return in->count == out->count && item < out->count && out->at[item] == value ? in->at[item] : NULL;
}

/* The one operand that varies. Single numbers made from gradients, such as their norm, may come after it. */
static pir_value *sole_varying_operand(pir_flow flow, const pir_op *op) {
    bool sums = op->def == &pir_op_add_n || op->def == &pir_op_add;
    pir_value *found = NULL;
    for (const pir_port *port = op->operands; port < op->operands + op->def->operand_count; port++) {
        for (size_t i = 0; i < port->count; i++) {
            pir_value *operand = port->at[i];
            if (!pir_varies(flow, operand)) continue;
            bool is_factor =
                flow.facts[operand->id] & FROM_GRADIENT && pir_type_count(&operand->tensor.type) == 1;
            if (found && (sums || !is_factor)) return NULL;
            if (!found) found = operand;
        }
    }
    return found;
}

/* The gradient that `value` is an adjusted form of, or NULL if the backward pass made it. */
static pir_value *before_adjustment(pir_flow flow, const pir_value *value) {
    const pir_op *op = value->producer;
    if (!op || !op->def->operand_count || op->def->region_count || is_gradient_op(op)) return NULL;
    pir_value *source =
        op->results[0].is_list && op->results[0].count ? same_item(value) : sole_varying_operand(flow, op);
    return source && same_shape(source, value) ? source : NULL;
}

/* Averaging may as well follow these, which the backward pass itself uses too. */
static bool is_linear(const pir_op *op) {
    return op->def == &pir_op_scale || op->def == &pir_op_cast ||
           op->def->results[0].storage == PIR_STORAGE_ALIASES;
}

static pir_value *raw_gradient(pir_flow flow, const pir_ancestry *ancestry, const pir_value *value) {
    pir_value *source = before_adjustment(flow, value);
    if (!source) return NULL;
    pir_value *earlier = flow.facts[source->id] & FEEDS_BACKWARD ? NULL : ancestry[source->id].raw_gradient;
    return earlier || is_linear(value->producer) ? earlier : source;
}

pir_ancestry *pir_trace_ancestry(const pir_program *program, pir_flow flow, pir_arena *arena) {
    pir_ancestry *ancestry = PIR_NEW(arena, pir_ancestry, program->value_count);
    for (const pir_op *op = program->body.first; op && ancestry; op = pir_op_walk(op)) {
        bool goes_back = op->def->operand_count && !op->def->region_count && op->operands[0].count == 1;
        for (const pir_port *port = op->results; port < op->results + op->def->result_count; port++)
            for (size_t i = 0; i < port->count; i++)
                ancestry[port->at[i]->id] =
                    (pir_ancestry){goes_back ? ancestry[pir_operand(op, 0)->id].start : port->at[i],
                                   raw_gradient(flow, ancestry, port->at[i])};
    }
    return ancestry;
}
