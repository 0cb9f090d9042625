/* The general rule: a legacy op becomes one PIR op, by the names and defaults in its definition. */
#include "translator/translation.h"

/* ---- What a special case has changed. ---- */

typedef struct pir_override {
    struct pir_override *earlier;
    const char *name;
    enum { RENAMED, ATTR_GIVEN, OPERAND_GIVEN } kind;
    union {
        const char *legacy_name;
        pir_attr attr;
        pir_port port;
    };
} override;

static void add_override(pir_case *c, override change) {
    override *kept = pir_translation_alloc(c->state->t, 1, sizeof *kept);
    if (!kept) return;
    *kept = change;
    kept->earlier = c->state->overrides;
    c->state->overrides = kept;
}

void pir_case_rename(pir_case *c, const char *name, const char *legacy_name) {
    add_override(c, (override){.name = name, .kind = RENAMED, .legacy_name = legacy_name});
}

void pir_case_set_attr(pir_case *c, const char *name, pir_attr value) {
    pir_attr copy = value; /* a list may live on the stack of a function that returns before the rule runs */
    if (c->b->status == PIR_OK && pir_attr_is_list(value))
        c->b->status = pir_attr_convert(value, PIR_ATTR_NONE, c->state->t->legacy->arena, &copy, c->b->err);
    add_override(c, (override){.name = name, .kind = ATTR_GIVEN, .attr = copy});
}

void pir_case_set_operand(pir_case *c, const char *name, pir_value *value) {
    add_override(c, (override){.name = name, .kind = OPERAND_GIVEN, .port = pir_case_port_of(c, value)});
}

void pir_case_set_operands(pir_case *c, const char *name, pir_port values) {
    pir_port copy = {pir_translation_alloc(c->state->t, values.count, sizeof(pir_value *)), values.count,
                     values.is_list};
    for (size_t i = 0; copy.at && i < values.count; i++) copy.at[i] = values.at[i];
    add_override(c, (override){.name = name, .kind = OPERAND_GIVEN, .port = copy});
}

/* Where the argument or result called `name` comes from or goes to. */
static override source_of(const pir_case *c, const char *name, const char *legacy_name) {
    for (const override *change = c->state->overrides; change; change = change->earlier)
        if (pir_is(change->name, name)) return *change;
    return (override){.name = name, .kind = RENAMED, .legacy_name = legacy_name};
}

/* ---- Operands. ---- */

static pir_port tensor_operand(pir_case *c, const pir_operand_def *operand, const char *slot) {
    if (operand->kind == PIR_PORT_TENSORS) return pir_case_inputs(c, slot);
    return pir_case_port_of(c, pir_case_optional_input(c, slot));
}

static pir_port mutable_operand(pir_case *c, const pir_operand_def *operand, const char *name,
                                const char *slot, const char *list_slot, pir_attr fallback) {
    if (operand->kind == PIR_PORT_INT_ARRAY) return pir_case_int_array_or(c, name, slot, list_slot, fallback);
    return pir_case_port_of(c, pir_case_scalar(c, name, slot, fallback));
}

static pir_port find_operand(pir_case *c, const pir_operand_def *operand, override source) {
    if (source.kind == OPERAND_GIVEN) return source.port;
    if (source.kind == ATTR_GIVEN) return mutable_operand(c, operand, NULL, NULL, NULL, source.attr);
    if (operand->kind == PIR_PORT_TENSOR || operand->kind == PIR_PORT_TENSORS)
        return tensor_operand(c, operand, source.legacy_name);
    pir_attr fallback = operand->legacy_default;
    if (operand->kind == PIR_PORT_SCALAR)
        fallback = pir_case_convert(c, operand->name, fallback, operand->constant_kind);
    return mutable_operand(c, operand, source.legacy_name, operand->tensor_slot, operand->tensors_slot,
                           fallback);
}

static void set_operand(pir_case *c, pir_op *op, size_t index) {
    const pir_operand_def *operand = &op->def->operands[index];
    override source = source_of(c, operand->name, operand->legacy_name);
    pir_port port = find_operand(c, operand, source);
    bool is_mutable = operand->kind == PIR_PORT_SCALAR || operand->kind == PIR_PORT_INT_ARRAY;
    PIR_CASE_REQUIRE(c, port.count || operand->optional || source.kind == OPERAND_GIVEN, "%s %s is missing",
                     is_mutable ? "attribute" : "input",
                     source.kind == RENAMED && source.legacy_name ? source.legacy_name : operand->name);
    if (operand->kind == PIR_PORT_TENSORS || (operand->kind == PIR_PORT_INT_ARRAY && port.is_list))
        pir_op_set_operand_list(c->b, op, index, port.at, port.count);
    else
        pir_op_set_operand(c->b, op, index, port.count ? port.at[0] : NULL);
}

/* ---- Attributes. ---- */

static void set_attr(pir_case *c, pir_op *op, size_t index) {
    const pir_attr_def *attr = &op->def->attrs[index];
    override source = source_of(c, attr->name, attr->legacy_name);
    const char *legacy_name = source.kind == RENAMED ? source.legacy_name : NULL;
    const char *name = legacy_name ? legacy_name : attr->name;
    if (pir_desc_attr_variables(pir_desc_attr(c->state->op, legacy_name)).count)
        pir_builder_fail(c->b, PIR_UNSUPPORTED, "attribute %s is a variable, but %s needs a constant", name,
                         op->def->name);

    pir_attr value = source.kind == ATTR_GIVEN ? source.attr : pir_case_attr(c, legacy_name);
    if (attr->kind == PIR_ATTR_PLACE && value.kind != PIR_ATTR_PLACE) value = PIR_NO_ATTR;
    value = pir_case_convert(c, name, value, attr->kind);
    if (value.kind == PIR_ATTR_NONE) value = attr->legacy_default;
    bool may_be_blank = attr->kind >= PIR_ATTR_DTYPE; /* undefined, or an empty list */
    PIR_CASE_REQUIRE(c, value.kind != PIR_ATTR_NONE || may_be_blank, "attribute %s is missing", name);
    if (value.kind != PIR_ATTR_NONE) pir_op_set_attr(c->b, op, index, value);
}

/* ---- Results. ---- */

static const char *result_slot(const pir_case *c, const pir_result_def *result) {
    override source = source_of(c, result->name, result->legacy_name);
    return source.kind == RENAMED ? source.legacy_name : result->legacy_name;
}

static void prepare_result(pir_case *c, pir_op *op, size_t index) {
    const pir_result_def *result = &op->def->results[index];
    pir_strings names = pir_desc_output(c->state->op, result_slot(c, result));
    if (result->kind == PIR_PORT_TENSORS) pir_op_set_result_count(c->b, op, index, names.count);
    for (size_t i = 0; c->b->status == PIR_OK && i < op->results[index].count; i++) {
        pir_value *value = op->results[index].at[i];
        const pir_variable *variable = i < names.count ? pir_scope_find(c->state->scope, names.at[i]) : NULL;
        value->absent = !variable && result->optional;
        if (variable && !op->def->shape) value->tensor.type = pir_desc_var_type(variable->desc);
    }
}

static void bind_results(pir_case *c, const pir_op *op) {
    for (size_t i = 0; i < op->def->result_count; i++)
        pir_case_bind_list(c, result_slot(c, &op->def->results[i]), op->results[i].at, op->results[i].count);
    pir_strings xshape = pir_desc_output(c->state->op, "XShape");
    const pir_variable *kept = xshape.count == 1 ? pir_scope_find(c->state->scope, xshape.at[0]) : NULL;
    if (kept && kept->reads && op->def->operand_count) pir_case_bind(c, "XShape", pir_operand(op, 0));
}

pir_value *pir_case_apply(pir_case *c, const pir_op_def *def) {
    pir_op *op = pir_op_create(c->b, def, NULL);
    if (!op) return NULL;
    for (size_t i = 0; i < def->operand_count; i++) set_operand(c, op, i);
    for (size_t i = 0; i < def->attr_count; i++) set_attr(c, op, i);
    for (size_t i = 0; i < def->result_count; i++) prepare_result(c, op, i);
    op = pir_op_insert(c->b, op);
    if (op) bind_results(c, op);
    c->state->overrides = NULL;
    return op && def->result_count ? pir_result(op, 0) : NULL;
}
