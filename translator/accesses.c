/* Which variables the ops of a legacy block read and write. */
#include "ops/rules.h"
#include "translator/legacy.h"

bool pir_is_feed_op(const pir_op_desc *op) {
    return pir_is(op->type, "feed");
}

bool pir_is_fetch_op(const pir_op_desc *op) {
    return pir_is(op->type, "fetch") || pir_is(op->type, "fetch_v2");
}

bool pir_is_while_op(const pir_op_desc *op) {
    return pir_is(op->type, "while");
}

bool pir_is_conditional_op(const pir_op_desc *op) {
    return pir_is(op->type, "conditional_block") || pir_is(op->type, "conditional_block_infer");
}

const char *pir_condition_slot(const pir_op_desc *op) {
    if (pir_is_while_op(op)) return "Condition";
    const pir_attr_desc *is_scalar = pir_desc_attr(op, "is_scalar_condition");
    return is_scalar && (is_scalar->b || is_scalar->i || is_scalar->l) ? "Cond" : "Input";
}

static pir_status visit_names(pir_access_visitor *visitor, pir_scope *scope, pir_strings names, bool writes) {
    for (size_t i = 0; i < names.count; i++) {
        if (pir_is(names.at[i], PIR_EMPTY_VARIABLE)) continue;
        const pir_variable *written = writes ? pir_scope_find(scope, names.at[i]) : NULL;
        if (written && pir_desc_var_type(written->desc).is_array)
            PIR_CHECK(visitor->access(visitor, scope, names.at[i], false));
        PIR_CHECK(visitor->access(visitor, scope, names.at[i], writes));
    }
    return PIR_OK;
}

static pir_status visit_slots(pir_access_visitor *visitor, pir_scope *scope, pir_slot_desc *const *slots,
                              size_t count, bool writes) {
    for (size_t i = 0; i < count; i++)
        PIR_CHECK(visit_names(visitor, scope, pir_desc_arguments(slots[i]), writes));
    return PIR_OK;
}

static pir_status visit_attr(pir_access_visitor *visitor, pir_scope *scope, const pir_attr_desc *attr) {
    const int32_t *blocks;
    for (size_t i = 0, count = pir_desc_attr_blocks(attr, &blocks); i < count; i++) {
        if (visitor->enter) PIR_CHECK(visitor->enter(visitor, scope, blocks[i]));
        PIR_CHECK(pir_visit_accesses(visitor, &visitor->legacy->scopes[blocks[i]]));
    }
    return visit_names(visitor, scope, pir_desc_attr_variables(attr), false);
}

pir_status pir_visit_op_accesses(pir_access_visitor *visitor, pir_scope *scope, const pir_op_desc *op) {
    bool is_control = pir_is_while_op(op) || pir_is_conditional_op(op);
    if (is_control)
        PIR_CHECK(visit_names(visitor, scope, pir_desc_input(op, pir_condition_slot(op)), false));
    else
        PIR_CHECK(visit_slots(visitor, scope, op->inputs, op->n_inputs, false));
    for (size_t i = 0; i < op->n_attrs; i++) PIR_CHECK(visit_attr(visitor, scope, op->attrs[i]));
    return is_control ? PIR_OK : visit_slots(visitor, scope, op->outputs, op->n_outputs, true);
}

pir_status pir_visit_accesses(pir_access_visitor *visitor, pir_scope *scope) {
    for (size_t i = 0; i < scope->desc->n_ops; i++)
        PIR_CHECK(pir_visit_op_accesses(visitor, scope, scope->desc->ops[i]));
    return PIR_OK;
}
