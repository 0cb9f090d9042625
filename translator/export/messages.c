/* Building the messages of a legacy program. */
#include "translator/export/exporter.h"

void *pir_export_checked(pir_exporter *e, void *memory) {
    if (!memory) pir_export_fail(e, PIR_NO_MEMORY, "out of memory");
    return e->status == PIR_OK ? memory : NULL;
}

void *pir_export_alloc(pir_exporter *e, size_t count, size_t size) {
    return pir_export_checked(e, pir_arena_alloc(&e->arena, count, size));
}

static void *new_message(pir_exporter *e, const ProtobufCMessageDescriptor *type) {
    void *message = pir_export_alloc(e, 1, type->sizeof_message);
    if (message) protobuf_c_message_init(type, message);
    return message;
}

/* ---- Ops. ---- */

pir_op_desc *pir_export_new_op(pir_exporter *e, const char *type) {
    pir_op_desc *op = new_message(e, &pirogue__op_desc__descriptor);
    if (op) op->type = (char *)type;
    return op;
}

static void add_to_slot(pir_exporter *e, pir_slot_desc ***slots, size_t *count, const char *name,
                        const char *variable) {
    pir_slot_desc *slot = NULL;
    for (size_t i = 0; i < *count; i++)
        if (pir_is((*slots)[i]->parameter, name)) slot = (*slots)[i];
    if (!slot) {
        slot = new_message(e, &pirogue__slot__descriptor);
        if (!slot) return;
        slot->parameter = (char *)name;
        PIR_EXPORT_PUSH(e, *slots, *count, slot);
    }
    PIR_EXPORT_PUSH(e, slot->arguments, slot->n_arguments, (char *)variable);
}

void pir_export_input(pir_exporter *e, pir_op_desc *op, const char *slot, const char *variable) {
    if (e->status == PIR_OK) add_to_slot(e, &op->inputs, &op->n_inputs, slot, variable);
}

void pir_export_output(pir_exporter *e, pir_op_desc *op, const char *slot, const char *variable) {
    if (e->status == PIR_OK) add_to_slot(e, &op->outputs, &op->n_outputs, slot, variable);
}

void pir_export_drop_input(pir_op_desc *op, const char *slot) {
    for (size_t i = 0; op && i < op->n_inputs; i++)
        if (pir_is(op->inputs[i]->parameter, slot)) op->inputs[i] = op->inputs[--op->n_inputs];
}

/* ---- Attributes. ---- */

pir_attr_desc *pir_export_blank_attr(pir_exporter *e, pir_op_desc *op, const char *name,
                                     Pirogue__Attr__Type type) {
    pir_attr_desc *attr = new_message(e, &pirogue__attr__descriptor);
    if (!attr) return NULL;
    attr->name = (char *)name;
    attr->type = type;
    pir_desc_drop_attr(op, name);
    PIR_EXPORT_PUSH(e, op->attrs, op->n_attrs, attr);
    return attr;
}

/* Saturates: a 64-bit bound such as the end of a slice means "as far as it goes". */
static int32_t narrow(pir_attr value) {
    int64_t wide = value.kind == PIR_ATTR_DTYPE ? pir_dtype_to_legacy(value.dtype) : pir_attr_int(value);
    return wide > INT32_MAX ? INT32_MAX : wide < INT32_MIN ? INT32_MIN : (int32_t)wide;
}

static Pirogue__Scalar *new_scalar(pir_exporter *e, pir_attr value) {
    Pirogue__Scalar *scalar = new_message(e, &pirogue__scalar__descriptor);
    if (!scalar) return NULL;
    scalar->has_b = value.kind == PIR_ATTR_BOOL;
    scalar->has_r = pir_attr_is_real(value);
    scalar->has_i = !scalar->has_b && !scalar->has_r;
    scalar->b = pir_attr_int(value) != 0;
    scalar->i = pir_attr_int(value);
    scalar->r = pir_attr_real(value);
    scalar->type = scalar->has_b   ? PIROGUE__SCALAR__TYPE__BOOLEAN
                   : scalar->has_r ? PIROGUE__SCALAR__TYPE__FLOAT64
                                   : PIROGUE__SCALAR__TYPE__LONG;
    return scalar;
}

#define SET_ONE(field, item) attr->has_##field = true, attr->field = (item)
#define SET_EACH(field, from_item)                                                 \
    do {                                                                           \
        attr->field = pir_export_alloc(e, pir_attr_count(value), sizeof(int64_t)); \
        while (attr->field && attr->n_##field < pir_attr_count(value)) {           \
            pir_attr item = pir_attr_at(value, attr->n_##field);                   \
            attr->field[attr->n_##field++] = (from_item);                          \
        }                                                                          \
    } while (0)

static void fill_attr(pir_exporter *e, pir_attr_desc *attr, pir_attr value) {
    switch (attr->type) {
    case PIR_ATTR_TYPE(BOOLEAN): SET_ONE(b, pir_attr_real(value) != 0); break;
    case PIR_ATTR_TYPE(INT): SET_ONE(i, narrow(value)); break;
    case PIR_ATTR_TYPE(LONG): SET_ONE(l, pir_attr_int(value)); break;
    case PIR_ATTR_TYPE(FLOAT): SET_ONE(f, (float)pir_attr_real(value)); break;
    case PIR_ATTR_TYPE(FLOAT64): SET_ONE(float64, pir_attr_real(value)); break;
    case PIR_ATTR_TYPE(STRING): attr->s = value.kind == PIR_ATTR_STRING ? (char *)value.string : ""; break;
    case PIR_ATTR_TYPE(SCALAR): attr->scalar = new_scalar(e, value); break;
    case PIR_ATTR_TYPE(BOOLEANS): SET_EACH(bools, pir_attr_real(item) != 0); break;
    case PIR_ATTR_TYPE(INTS): SET_EACH(ints, narrow(item)); break;
    case PIR_ATTR_TYPE(LONGS): SET_EACH(longs, pir_attr_int(item)); break;
    case PIR_ATTR_TYPE(FLOATS): SET_EACH(floats, (float)pir_attr_real(item)); break;
    case PIR_ATTR_TYPE(FLOAT64S): SET_EACH(float64s, pir_attr_real(item)); break;
    case PIR_ATTR_TYPE(STRINGS): SET_EACH(strings, (char *)item.string); break;
    default: SET_EACH(scalars, new_scalar(e, item));
    }
}

void pir_export_attr(pir_exporter *e, pir_op_desc *op, const char *name, pir_attr_kind kind, pir_attr value) {
    static const Pirogue__Attr__Type types[] = {
        [PIR_ATTR_NONE] = PIR_ATTR_TYPE(SCALAR),     [PIR_ATTR_BOOL] = PIR_ATTR_TYPE(BOOLEAN),
        [PIR_ATTR_I32] = PIR_ATTR_TYPE(INT),         [PIR_ATTR_I64] = PIR_ATTR_TYPE(LONG),
        [PIR_ATTR_F32] = PIR_ATTR_TYPE(FLOAT),       [PIR_ATTR_F64] = PIR_ATTR_TYPE(FLOAT64),
        [PIR_ATTR_STRING] = PIR_ATTR_TYPE(STRING),   [PIR_ATTR_DTYPE] = PIR_ATTR_TYPE(INT),
        [PIR_ATTR_BOOLS] = PIR_ATTR_TYPE(BOOLEANS),  [PIR_ATTR_I32S] = PIR_ATTR_TYPE(INTS),
        [PIR_ATTR_I64S] = PIR_ATTR_TYPE(LONGS),      [PIR_ATTR_INT_ARRAY] = PIR_ATTR_TYPE(LONGS),
        [PIR_ATTR_F32S] = PIR_ATTR_TYPE(FLOATS),     [PIR_ATTR_F64S] = PIR_ATTR_TYPE(FLOAT64S),
        [PIR_ATTR_STRINGS] = PIR_ATTR_TYPE(STRINGS), [PIR_ATTR_LIST] = PIR_ATTR_TYPE(SCALARS),
    };
    pir_attr_desc *attr = kind == PIR_ATTR_PLACE ? NULL : pir_export_blank_attr(e, op, name, types[kind]);
    if (attr) fill_attr(e, attr, value);
}

/* ---- Variables. ---- */

static Pirogue__LodTensorDesc *describe_tensor(pir_exporter *e, const pir_export_variable *variable) {
    const pir_type *type = &variable->type;
    Pirogue__LodTensorDesc *dense = new_message(e, &pirogue__lod_tensor_desc__descriptor);
    pir_tensor_desc *tensor = new_message(e, &pirogue__tensor_desc__descriptor);
    if (!dense || !tensor) return NULL;
    static const int64_t unknown[] = {PIR_UNKNOWN};
    int dtype = pir_dtype_to_legacy(type->dtype == PIR_UNDEFINED ? PIR_F32 : type->dtype);
    if (dtype < 0)
        pir_export_fail(e, PIR_UNSUPPORTED, "'%s' is %s, a dtype that legacy programs lack", variable->name,
                        pir_dtype_name(type->dtype));
    tensor->data_type = (Pirogue__Kind)dtype;
    tensor->n_dims = type->rank < 0 ? 1 : (size_t)type->rank;
    tensor->dims = (int64_t *)(type->rank < 0 ? unknown : type->dims);
    dense->tensor = tensor;
    dense->has_lod_level = true;
    dense->lod_level = variable->lod_level;
    return dense;
}

pir_var_desc *pir_export_describe(pir_exporter *e, const pir_export_variable *variable) {
    pir_var_desc *var = new_message(e, &pirogue__var_desc__descriptor);
    Pirogue__VarType *type = new_message(e, &pirogue__var_type__descriptor);
    if (!var || !type) return NULL;
    var->name = (char *)variable->name;
    var->has_persistable = var->has_need_check_feed = var->has_is_parameter = true;
    var->persistable = variable->persistable;
    var->need_check_feed = variable->is_fed;
    var->is_parameter = variable->is_parameter;
    var->type = variable->given ? variable->given->type : type;
    type->type = variable->type.is_array ? PIR_VAR_KIND(LOD_TENSOR_ARRAY) : PIR_VAR_KIND(LOD_TENSOR);
    *(variable->type.is_array ? &type->tensor_array : &type->lod_tensor) = describe_tensor(e, variable);
    return var;
}
