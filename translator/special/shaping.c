#include "translator/special/shaping.h"

pir_value *pir_emit_unsqueeze(pir_builder *b, pir_value *x, int64_t axis) {
    return PIR_EMIT(b, unsqueeze, NULL, x, pir_emit_ints(b, PIR_INTS(axis)));
}

pir_value *pir_emit_squeeze(pir_builder *b, pir_value *x, int64_t axis) {
    return PIR_EMIT(b, squeeze, NULL, x, pir_emit_ints(b, PIR_INTS(axis)));
}

pir_value *pir_emit_flatten(pir_builder *b, pir_value *x, int64_t first, int64_t last) {
    return first == last
               ? x
               : PIR_EMIT(b, flatten, (&(pir_flatten_args){.start_axis = first, .stop_axis = last}), x);
}

pir_value *pir_emit_reshape(pir_builder *b, pir_value *x, pir_ints shape) {
    return PIR_EMIT(b, reshape, NULL, x, pir_emit_ints(b, shape));
}

pir_value *pir_emit_slice(pir_builder *b, pir_value *x, int64_t axis, int64_t start, int64_t end) {
    pir_value *starts = pir_emit_ints(b, PIR_INTS(start)), *ends = pir_emit_ints(b, PIR_INTS(end));
    return PIR_EMIT(b, slice, (&(pir_slice_args){.axes = PIR_INTS(axis), .infer_flags = PIR_INTS(1)}), x,
                    starts, ends);
}

pir_value *pir_emit_concat(pir_builder *b, pir_value *first, pir_value *second) {
    pir_op *op = pir_op_create(b, &pir_op_concat, NULL);
    pir_op_set_operand_list(b, op, 0, (pir_value *[]){first, second}, 2);
    pir_op_set_operand(b, op, 1, pir_emit_scalar(b, PIR_I32, 0));
    return pir_op_insert(b, op) ? pir_result(op, 0) : NULL;
}
