/* The legacy forms of ops that make a tensor from nothing. */
#include <math.h>

#include "base/text.h"
#include "translator/export/cases.h"

/* The attribute `value` is a float; `str_value` has the digits that do not fit. */
static void set_fill_value(pir_exporter *e, pir_op_desc *desc, const pir_value *out, double value) {
    pir_dtype dtype = out->tensor.type.dtype;
    pir_text digits = {0};
    if (dtype == PIR_F64 && !isnan(value) && (float)value != value) pir_text_real(&digits, value, false);
    if (pir_dtype_is_integer(dtype) && (float)value != value) pir_text_printf(&digits, "%.0f", trunc(value));
    const char *kept =
        pir_export_checked(e, digits.failed ? NULL : pir_arena_string(&e->arena, pir_text_string(&digits)));
    pir_text_release(&digits);
    pir_export_attr(e, desc, "value", PIR_ATTR_F32, PIR_DOUBLE_ATTR(value));
    pir_export_attr(e, desc, "str_value", PIR_ATTR_STRING, PIR_STRING_ATTR(kept));
    set_bool(e, desc, "force_cpu", false);
    set_dtype(e, desc, "dtype", out);
}

static void append_constant(pir_exporter *e, const pir_op *op, pir_op_desc *desc) {
    pir_export_append(e, desc);
    const pir_export_value *out = &e->values[pir_result(op, 0)->id];
    if (e->status == PIR_OK && !op->def->operand_count && !out->overwritten) out->variable->constant = desc;
}

static void fill(pir_exporter *e, const pir_op *op, double value) {
    const pir_type *type = &pir_result(op, 0)->tensor.type;
    pir_op_desc *desc = new_op_for(e, op, "fill_constant");
    pir_export_attr(e, desc, "shape", PIR_ATTR_I64S,
                    PIR_INTS_ATTR(((pir_ints){type->dims, (size_t)type->rank})));
    set_fill_value(e, desc, pir_result(op, 0), value);
    append_constant(e, op, desc);
}

static void full(pir_exporter *e, const pir_op *op) {
    fill(e, op, pir_attr_real(attr_of(op, "value")));
}

static void list_values(pir_exporter *e, const pir_op *op, pir_attr values) {
    static const struct {
        const char *name;
        pir_attr_kind kind;
    } lists[PIR_DTYPE_COUNT] = {[PIR_BOOL] = {"bool_values", PIR_ATTR_I32S},
                                [PIR_I32] = {"int32_values", PIR_ATTR_I32S},
                                [PIR_I64] = {"int64_values", PIR_ATTR_I64S},
                                [PIR_F32] = {"fp32_values", PIR_ATTR_F32S},
                                [PIR_F64] = {"fp64_values", PIR_ATTR_F64S}};
    const pir_type *type = &pir_result(op, 0)->tensor.type;
    if (!pir_attr_count(values)) {
        fill(e, op, 0);
    } else if (!lists[type->dtype].name) {
        e->obstacle = "of a dtype narrower than 32 bits, or complex";
    } else {
        pir_op_desc *desc = new_op_for(e, op, "assign_value");
        set_ints(e, desc, "shape", (pir_ints){type->dims, (size_t)type->rank});
        set_dtype(e, desc, "dtype", pir_result(op, 0));
        pir_export_attr(e, desc, lists[type->dtype].name, lists[type->dtype].kind, values);
        append_constant(e, op, desc);
    }
}

static void full_int_array(pir_exporter *e, const pir_op *op) {
    list_values(e, op, attr_of(op, "value"));
}

static void assign_value(pir_exporter *e, const pir_op *op) {
    list_values(e, op, attr_of(op, "values"));
}

static void full_with_tensor(pir_exporter *e, const pir_op *op) {
    static const pir_operand_def shape = {.legacy_name = "shape",
                                          .kind = PIR_PORT_INT_ARRAY,
                                          .constant_kind = PIR_ATTR_I64S,
                                          .tensor_slot = "ShapeTensor",
                                          .tensors_slot = "ShapeTensorList"};
    pir_op_desc *desc = new_op_for(e, op, "fill_constant");
    pir_attr value = pir_export_constant(e, op, 0);
    bool is_exact = pir_attr_is_real(value) ||
                    (pir_attr_is_integer(value) && pir_real_to_int(pir_attr_real(value)) == value.integer);
    if (!is_exact)
        cast_input(e, desc, "ValueTensor", pir_operand(op, 0), pir_result(op, 0)->tensor.type.dtype);
    set_fill_value(e, desc, pir_result(op, 0), is_exact ? pir_attr_real(value) : 0);
    pir_export_operand(e, desc, op, 1, &shape);
    pir_export_append(e, desc);
}

static void full_batch_size_like(pir_exporter *e, const pir_op *op) {
    pir_op_desc *desc = by_rule(e, op);
    set_fill_value(e, desc, pir_result(op, 0), pir_attr_real(attr_of(op, "value")));
    pir_export_append(e, desc);
}

static void empty_like(pir_exporter *e, const pir_op *op) {
    pir_op_desc *desc = new_op_for(e, op, "fill_any_like");
    pir_export_input(e, desc, "X", pir_export_name(e, pir_operand(op, 0)));
    pir_export_attr(e, desc, "value", PIR_ATTR_F32, PIR_FLOAT_ATTR(0));
    set_dtype(e, desc, "dtype", pir_result(op, 0));
    pir_export_append(e, desc);
}

/* Its bounds are always tensors, and their dtype is that of the result. */
static void arange(pir_exporter *e, const pir_op *op) {
    pir_op_desc *desc = new_op_for(e, op, "range");
    for (size_t i = 0; i < op->def->operand_count; i++)
        cast_input(e, desc, op->def->operands[i].tensor_slot, pir_operand(op, i),
                   pir_result(op, 0)->tensor.type.dtype);
    pir_export_append(e, desc);
}

const pir_export_case pir_export_constant_cases[] = {
    {&pir_op_full, full},
    {&pir_op_full_, full},
    {&pir_op_full_int_array, full_int_array},
    {&pir_op_assign_value, assign_value},
    {&pir_op_assign_value_, assign_value},
    {&pir_op_full_with_tensor, full_with_tensor},
    {&pir_op_full_batch_size_like, full_batch_size_like},
    {&pir_op_empty_like, empty_like},
    {&pir_op_arange, arange},
    {0},
};
