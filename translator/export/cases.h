/* Shorthand for the special cases. */
#ifndef PIR_TRANSLATOR_EXPORT_CASES_H
#define PIR_TRANSLATOR_EXPORT_CASES_H

#include "translator/export/exporter.h"

static inline pir_attr attr_of(const pir_op *op, const char *name) {
    return pir_op_attr(op, (size_t)pir_def_attr(op->def, name));
}

static inline pir_op_desc *by_rule(pir_exporter *e, const pir_op *op) {
    return pir_export_by_rule(e, op, op->def->legacy_name);
}

static inline void set_int(pir_exporter *e, pir_op_desc *desc, const char *name, int64_t value) {
    pir_export_attr(e, desc, name, PIR_ATTR_I32, PIR_INT_ATTR(value));
}

static inline void set_ints(pir_exporter *e, pir_op_desc *desc, const char *name, pir_ints value) {
    pir_export_attr(e, desc, name, PIR_ATTR_I32S, PIR_INTS_ATTR(value));
}

static inline void set_bool(pir_exporter *e, pir_op_desc *desc, const char *name, bool value) {
    pir_export_attr(e, desc, name, PIR_ATTR_BOOL, PIR_BOOL_ATTR(value));
}

static inline void set_dtype(pir_exporter *e, pir_op_desc *desc, const char *name, const pir_value *like) {
    pir_export_attr(e, desc, name, PIR_ATTR_DTYPE, PIR_DTYPE_ATTR(like->tensor.type.dtype));
}

/* An op with the first result as its Out. */
static inline pir_op_desc *new_op_for(pir_exporter *e, const pir_op *op, const char *type) {
    pir_op_desc *desc = pir_export_new_op(e, type);
    pir_export_output(e, desc, "Out", pir_export_name(e, pir_result(op, 0)));
    return desc;
}

static inline void cast_input(pir_exporter *e, pir_op_desc *desc, const char *slot, const pir_value *value,
                              pir_dtype dtype) {
    pir_export_input(e, desc, slot, pir_export_cast(e, pir_export_name(e, value), dtype, NULL));
}

/* A new variable with the value's dimensions, as int32. */
static inline const char *shape_of(pir_exporter *e, const pir_value *value) {
    const char *sizes = pir_export_temporary(e, &PIR_TYPE(PIR_I32, value->tensor.type.rank));
    pir_op_desc *desc = pir_export_new_op(e, "shape");
    pir_export_input(e, desc, "Input", pir_export_name(e, value));
    pir_export_output(e, desc, "Out", sizes);
    pir_export_append(e, desc);
    return sizes;
}

#endif
