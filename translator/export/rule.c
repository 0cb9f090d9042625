/* The general rule backwards: a PIR op becomes the legacy op that its definition names. */
#include "translator/export/exporter.h"

/* ---- Constants. ---- */

/* The bool or number, or list of integers, that a value always holds; else of kind PIR_ATTR_NONE. */
static pir_attr constant_in(const pir_exporter *e, const pir_value *value) {
    const pir_op *list = pir_made_by(value, &pir_op_full_int_array), *full = pir_made_by(value, &pir_op_full);
    if (e->values[value->id].overwritten) return PIR_NO_ATTR;
    if (list) return PIR_INTS_ATTR(((const pir_full_int_array_args *)list->args)->value);
    if (!full || pir_type_count(&value->tensor.type) != 1) return PIR_NO_ATTR;
    double number = ((const pir_full_args *)full->args)->value;
    pir_dtype dtype = value->tensor.type.dtype;
    if (dtype == PIR_BOOL) return PIR_BOOL_ATTR(number != 0);
    if (pir_dtype_is_integer(dtype)) return PIR_INT_ATTR(pir_real_to_int(number));
    return dtype == PIR_F64 ? PIR_DOUBLE_ATTR(number) : PIR_FLOAT_ATTR(number);
}

/* A mutable IntArray, with -1 for each tensor in it that is not constant. Says whether all are. */
static bool gather_ints(pir_exporter *e, const pir_port *port, pir_attr *ints) {
    size_t count = 0;
    bool constant = true;
    for (size_t i = 0; i < port->count; i++) {
        pir_attr part = constant_in(e, port->at[i]);
        constant &= part.kind != PIR_ATTR_NONE;
        count += part.kind == PIR_ATTR_NONE ? port->is_list : pir_attr_count(part);
    }
    int64_t *items = pir_export_alloc(e, count, sizeof *items), *next = items;
    for (size_t i = 0; items && i < port->count; i++) {
        pir_attr part = constant_in(e, port->at[i]);
        if (part.kind == PIR_ATTR_NONE && port->is_list) *next++ = PIR_UNKNOWN;
        for (size_t k = 0; part.kind != PIR_ATTR_NONE && k < pir_attr_count(part); k++)
            *next++ = pir_attr_int(pir_attr_at(part, k));
    }
    *ints = PIR_INTS_ATTR(((pir_ints){items, items ? count : 0}));
    return constant;
}

pir_attr pir_export_constant(pir_exporter *e, const pir_op *op, size_t index) {
    const pir_port *port = &op->operands[index];
    pir_attr value = PIR_NO_ATTR;
    if (op->def->operands[index].kind == PIR_PORT_INT_ARRAY)
        return gather_ints(e, port, &value) ? value : PIR_NO_ATTR;
    if (port->count) value = constant_in(e, port->at[0]);
    return pir_attr_is_list(value) && pir_attr_count(value) == 1 ? pir_attr_at(value, 0) : value;
}

/* ---- Operands. ---- */

static void write_inputs(pir_exporter *e, pir_op_desc *desc, const char *slot, const pir_port *port) {
    for (size_t i = 0; i < port->count; i++) pir_export_input(e, desc, slot, pir_export_name(e, port->at[i]));
}

static void write_variables_attr(pir_exporter *e, pir_op_desc *desc, const char *name, const pir_port *port) {
    pir_attr_desc *attr =
        pir_export_blank_attr(e, desc, name, port->is_list ? PIR_ATTR_TYPE(VARS) : PIR_ATTR_TYPE(VAR));
    if (attr && !port->is_list) attr->var_name = (char *)pir_export_name(e, port->at[0]);
    for (size_t i = 0; attr && port->is_list && i < port->count; i++)
        PIR_EXPORT_PUSH(e, attr->vars_name, attr->n_vars_name, (char *)pir_export_name(e, port->at[i]));
}

static bool survives_as(pir_attr value, pir_attr_kind kind) {
    double number = pir_attr_real(value);
    return kind != PIR_ATTR_F32 || (double)(float)number == number;
}

static void write_scalar(pir_exporter *e, pir_op_desc *desc, const pir_op *op, size_t index,
                         const pir_operand_def *as) {
    const pir_port *port = &op->operands[index];
    pir_attr value = pir_export_constant(e, op, index);
    pir_attr_kind kind = as->constant_kind == PIR_ATTR_NONE ? PIR_ATTR_F32 : as->constant_kind;
    bool is_constant = value.kind != PIR_ATTR_NONE;
    pir_export_attr(e, desc, as->legacy_name, kind, is_constant ? value : as->legacy_default);
    bool rounds_anyway =
        op->def->result_count && pir_result(op, 0) && pir_result(op, 0)->tensor.type.dtype == PIR_F32;
    bool takes_tensor = as->tensor_slot || as->legacy_takes_variables;
    if (!port->count || (is_constant && (rounds_anyway || survives_as(value, kind) || !takes_tensor))) return;
    if (as->tensor_slot)
        write_inputs(e, desc, as->tensor_slot, port);
    else if (as->legacy_takes_variables)
        write_variables_attr(e, desc, as->legacy_name, port);
    else
        e->obstacle = "with an attribute that is computed";
}

/* For a slot that takes a tensor for each item. */
static void write_items_of(pir_exporter *e, pir_op_desc *desc, const pir_operand_def *as,
                           const pir_value *list) {
    int64_t count = pir_type_count(&list->tensor.type);
    int64_t *unknown =
        count > 0 && count <= PIR_MAX_TRACKED ? pir_export_alloc(e, (size_t)count, sizeof *unknown) : NULL;
    if (!unknown) {
        e->obstacle = "with a list of unknown length";
        return;
    }
    pir_op_desc *split = pir_export_new_op(e, "split");
    pir_export_input(e, split, "X", pir_export_name(e, list));
    pir_export_attr(e, split, "num", PIR_ATTR_I32, PIR_INT_ATTR(count));
    pir_export_attr(e, split, "axis", PIR_ATTR_I32, PIR_INT_ATTR(0));
    for (int64_t i = 0; i < count; i++) {
        const pir_export_variable *item =
            count == 1 ? pir_export_named(e, pir_export_name(e, list))
                       : pir_export_fresh(e, NULL, &PIR_TYPE(list->tensor.type.dtype, 1));
        if (!item) return;
        pir_export_output(e, split, "Out", item->name);
        pir_export_input(e, desc, as->tensors_slot, item->name);
        unknown[i] = PIR_UNKNOWN;
    }
    if (count > 1) pir_export_append(e, split);
    pir_export_attr(e, desc, as->legacy_name, as->constant_kind,
                    PIR_INTS_ATTR(((pir_ints){unknown, (size_t)count})));
}

/* Paddle's translator wraps even a whole list in a list of one. */
static bool is_item_by_item(const pir_port *port, const pir_operand_def *as) {
    if (port->count > 1 || !port->is_list) return port->is_list;
    int64_t count = pir_type_count(&port->at[0]->tensor.type);
    return count == 1 || (count == PIR_UNKNOWN && !as->tensor_slot && !as->legacy_takes_variables);
}

static void write_int_array(pir_exporter *e, pir_op_desc *desc, const pir_port *port,
                            const pir_operand_def *as) {
    pir_attr ints;
    bool is_constant = gather_ints(e, port, &ints);
    pir_export_attr(e, desc, as->legacy_name, as->constant_kind, ints);
    if (is_constant) return;
    pir_port given = {port->at, port->count, is_item_by_item(port, as)};
    const char *slot = given.is_list ? as->tensors_slot : as->tensor_slot;
    if (!given.is_list)
        pir_export_attr(e, desc, as->legacy_name, as->constant_kind, PIR_INTS_ATTR((pir_ints){0}));
    if (slot)
        write_inputs(e, desc, slot, &given);
    else if (as->legacy_takes_variables)
        write_variables_attr(e, desc, as->legacy_name, &given);
    else if (as->tensors_slot)
        write_items_of(e, desc, as, given.at[0]);
    else
        e->obstacle = "with a list that is computed item by item";
}

void pir_export_operand(pir_exporter *e, pir_op_desc *desc, const pir_op *op, size_t index,
                        const pir_operand_def *as) {
    if (as->kind == PIR_PORT_SCALAR)
        write_scalar(e, desc, op, index, as);
    else if (as->kind == PIR_PORT_INT_ARRAY)
        write_int_array(e, desc, &op->operands[index], as);
    else
        write_inputs(e, desc, as->legacy_name, &op->operands[index]);
}

/* ---- Attributes and results. ---- */

static void write_attrs(pir_exporter *e, pir_op_desc *desc, const pir_op *op) {
    const pir_op_def *def = op->def;
    for (size_t i = 0; i < def->legacy_extra_attr_count; i++) {
        const pir_named_attr *extra = &def->legacy_extra_attrs[i];
        pir_export_attr(e, desc, extra->name, extra->value.kind, extra->value);
    }
    for (size_t i = 0; i < def->attr_count; i++) {
        pir_attr_kind kind = def->attrs[i].kind == PIR_ATTR_NONE ? PIR_ATTR_F32 : def->attrs[i].kind;
        pir_export_attr(e, desc, def->attrs[i].legacy_name, kind, pir_op_attr(op, i));
    }
}

/* A legacy op needs a variable even for a result that nothing reads, unless that is a gradient or updates an
 * absent operand. */
static bool is_left_out(const pir_op *op, const pir_result_def *result, const pir_value *value) {
    if (!value->absent) return false;
    int updated = result->in_place_operand;
    return strstr(result->legacy_name, "@GRAD") || (updated != PIR_NO_PORT && !op->operands[updated].count);
}

static void write_results(pir_exporter *e, pir_op_desc *desc, const pir_op *op) {
    for (size_t port = 0; port < op->def->result_count; port++) {
        const pir_result_def *result = &op->def->results[port];
        for (size_t i = 0; i < op->results[port].count; i++) {
            const pir_value *value = op->results[port].at[i];
            bool left_out = is_left_out(op, result, value);
            if (left_out && result->kind == PIR_PORT_TENSOR) continue;
            pir_export_output(e, desc, result->legacy_name,
                              left_out ? PIR_EMPTY_VARIABLE : pir_export_name(e, value));
        }
    }
}

/* Nearly all are XShape, whose dimensions are a zero and then those of the operand. */
static void write_extra_outputs(pir_exporter *e, pir_op_desc *desc, const pir_op *op) {
    pir_type type = PIR_TYPE(PIR_F32, 0);
    const pir_value *x = op->def->operand_count ? pir_operand(op, 0) : NULL;
    if (x) type.dtype = x->tensor.type.dtype;
    for (int i = 0; x && i < x->tensor.type.rank && type.rank < PIR_MAX_RANK; i++)
        type.dims[type.rank++] = x->tensor.type.dims[i];
    for (size_t i = 0; i < op->def->legacy_extra_outputs.count; i++) {
        const pir_export_variable *variable = pir_export_fresh(e, NULL, &type);
        if (variable) pir_export_output(e, desc, op->def->legacy_extra_outputs.at[i], variable->name);
    }
}

pir_op_desc *pir_export_by_rule(pir_exporter *e, const pir_op *op, const char *type) {
    pir_op_desc *desc = pir_export_new_op(e, type);
    write_attrs(e, desc, op);
    for (size_t i = 0; i < op->def->operand_count; i++)
        pir_export_operand(e, desc, op, i, &op->def->operands[i]);
    write_results(e, desc, op);
    write_extra_outputs(e, desc, op);
    return desc;
}
