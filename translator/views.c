/* In a legacy program, the outputs of coalesce_tensor are views of its fused buffer: a write to one shows in
 * the other. Values never change, so each such write is followed by the ops that bring the other side up to
 * date. */
#include "ops/optimizers.h"
#include "translator/special/shaping.h"
#include "translator/translation.h"

typedef struct pir_fusion {
    const pir_op *op;
    pir_variable *buffer, **pieces;
    int64_t *starts; /* of each piece in the buffer, or PIR_UNKNOWN */
} fusion;

static fusion *fusion_of(pir_translation *t, const pir_op *op) {
    if (t->last_fusion && t->last_fusion->op == op) return t->last_fusion;
    const pir_coalesce_tensor_args *a = op->args;
    fusion *f = pir_translation_alloc(t, 1, sizeof *f);
    pir_variable **pieces = pir_translation_alloc(t, a->output.count, sizeof(pir_variable *));
    int64_t *starts = pir_translation_alloc(t, a->output.count, sizeof *starts);
    if (!f || !pieces || !starts) return NULL;
    for (size_t i = 1; i < a->output.count; i++)
        starts[i] = pir_dim_add(starts[i - 1], pir_coalesced_length(a, a->output.at[i - 1]));
    *f = (fusion){op, NULL, pieces, starts};
    return t->last_fusion = f;
}

void pir_view_join(pir_translation *t, pir_variable *variable, const pir_value *result) {
    const pir_op *op = result->producer;
    fusion *f = variable->fusion = fusion_of(t, op);
    if (!f) return;
    if (result == pir_result(op, 1)) {
        f->buffer = variable;
        return;
    }
    variable->piece = result->id - pir_result(op, 0)->id; /* a list's values are made in a row */
    f->pieces[variable->piece] = variable;
}

static const pir_type *piece_type(const fusion *f, size_t piece) {
    return &f->op->results[0].at[piece]->tensor.type;
}

static void update_buffer(pir_builder *b, const fusion *f, const pir_variable *piece) {
    int64_t start = f->starts[piece->piece], length = pir_type_count(piece_type(f, piece->piece));
    pir_value *flat = pir_emit_reshape(b, piece->value, PIR_INTS(length));
    pir_value *from = pir_emit_ints(b, PIR_INTS(start)), *to = pir_emit_ints(b, PIR_INTS(start + length));
    pir_value *step = pir_emit_ints(b, PIR_INTS(1));
    pir_set_value_with_tensor_args attrs = {.axes = PIR_INTS(0)};
    f->buffer->value = PIR_EMIT(b, set_value_with_tensor, &attrs, f->buffer->value, flat, from, to, step);
}

static void update_pieces(pir_builder *b, const fusion *f) {
    for (size_t i = 0; i < f->op->results[0].count; i++) {
        const pir_type *type = piece_type(f, i);
        if (!f->pieces[i] || f->pieces[i]->fusion != f) continue;
        pir_value *flat =
            pir_emit_slice(b, f->buffer->value, 0, f->starts[i], f->starts[i] + pir_type_count(type));
        f->pieces[i]->value = pir_emit_reshape(b, flat, (pir_ints){type->dims, (size_t)type->rank});
    }
}

void pir_view_written(pir_translation *t, const pir_variable *variable) {
    const fusion *f = variable->fusion;
    if (!f->buffer || f->buffer->fusion != f) return;
    if (f->op->block != t->b.block || !pir_type_is_static(&pir_result(f->op, 1)->tensor.type))
        pir_builder_fail(
            &t->b, PIR_UNSUPPORTED,
            "it writes '%s', a part of a fused buffer that has free dimensions or is of another block",
            variable->name);
    else if (variable == f->buffer)
        update_pieces(&t->b, f);
    else
        update_buffer(&t->b, f, variable);
}
