/* Writing back what translator/opaque.c carried. Such ops may know variables by name, so theirs keep them. */
#include <stdlib.h>

#include "translator/export/exporter.h"

/* NULL on failure. */
static pir_program_desc *parse(pir_exporter *e, const pir_op *op) {
    const pir_opaque_args *a = op->args;
    void *parsed = NULL;
    if (e->status != PIR_OK) return NULL;
    e->status = pir_desc_parse(&pirogue__program_desc__descriptor, a->legacy, strlen(a->legacy), &e->arena,
                               &parsed, e->err);
    if (e->status != PIR_OK) pir_error_prepend(e->err, "%s: attribute legacy", pir_op_label(op));
    pir_program_desc *program = parsed;
    if (e->status == PIR_OK &&
        (!program->n_blocks || program->blocks[0]->n_ops != 1 || a->reads.count != op->operands[0].count ||
         a->writes.count != op->results[0].count))
        pir_export_fail(e, PIR_INVALID, "%s needs one legacy op, and a name for each operand and result",
                        pir_op_label(op));
    return e->status == PIR_OK ? program : NULL;
}

static void pin(pir_exporter *e, const pir_port *values, pir_strings names) {
    for (size_t i = 0; i < values->count; i++) {
        pir_export_variable *variable = pir_export_named(e, names.at[i]);
        pir_export_declare(variable, e->blocks[0], &values->at[i]->tensor.type);
        /* A loop's argument lives in the variable of its result. */
        if (values->at[i]->producer && !e->values[values->at[i]->id].variable)
            e->values[values->at[i]->id].variable = variable;
    }
}

void pir_export_reserve_opaque(pir_exporter *e, const pir_op *op) {
    const pir_opaque_args *a = op->args;
    const pir_program_desc *program = parse(e, op);
    if (!program) return;
    pin(e, &op->operands[0], a->reads);
    pin(e, &op->results[0], a->writes);
    for (size_t block = 0; block < program->n_blocks; block++) {
        for (size_t i = 0; i < program->blocks[block]->n_vars; i++) {
            const pir_var_desc *desc = program->blocks[block]->vars[i];
            pir_export_variable *variable = pir_export_named(e, desc->name);
            if (!variable || block > 0) continue;
            pir_type type = pir_desc_var_type(desc);
            pir_export_declare(variable, e->blocks[0], &type);
            variable->given = desc;
            variable->persistable |= desc->persistable;
        }
    }
}

/* ---- Its blocks. ---- */

static int by_index(const void *a, const void *b) {
    int32_t left = (*(pir_block_desc *const *)a)->idx, right = (*(pir_block_desc *const *)b)->idx;
    return (left > right) - (left < right);
}

typedef struct {
    pir_block_desc **at; /* in order of their old indices, which they keep if no others come before them */
    size_t count;
    int32_t first; /* the new index of at[0] */
} moved_blocks;

/* -1 if the block is not one of them. */
static int32_t new_index(const moved_blocks *blocks, int32_t old) {
    pir_block_desc *key = &(pir_block_desc){.idx = old};
    pir_block_desc **found = bsearch((void *)&key, (void *)blocks->at, blocks->count, sizeof key, by_index);
    return found ? blocks->first + (int32_t)(found - blocks->at) : -1;
}

static void renumber(pir_exporter *e, const moved_blocks *blocks, const pir_block_desc *block) {
    for (size_t op = 0; op < block->n_ops; op++) {
        for (size_t i = 0; i < block->ops[op]->n_attrs; i++) {
            const int32_t *indices;
            for (size_t k = 0, count = pir_desc_attr_blocks(block->ops[op]->attrs[i], &indices); k < count;
                 k++) {
                ((int32_t *)indices)[k] = new_index(blocks, indices[k]);
                if (indices[k] < 0) e->obstacle = "with a block that it does not hold";
            }
        }
    }
}

static void write_blocks(pir_exporter *e, pir_program_desc *program) {
    moved_blocks blocks = {program->blocks + 1, program->n_blocks - 1, (int32_t)e->block_count};
    qsort((void *)blocks.at, blocks.count, sizeof(pir_block_desc *), by_index);
    for (size_t i = 0; i < program->n_blocks; i++) renumber(e, &blocks, program->blocks[i]);
    pir_export_block *outer = e->block;
    for (size_t i = 0; i < blocks.count; i++) {
        pir_export_block *block = pir_export_enter_block(e);
        e->block = outer;
        if (!block) return;
        if (blocks.at[i]->forward_block_idx >= 0) e->obstacle = "with the gradient of a block";
        int32_t index = block->desc.idx, parent = new_index(&blocks, blocks.at[i]->parent_idx);
        block->desc = *blocks.at[i];
        block->desc.idx = index;
        block->desc.parent_idx = parent < 0 ? outer->desc.idx : parent;
    }
}

void pir_export_opaque(pir_exporter *e, const pir_op *op) {
    const pir_opaque_args *a = op->args;
    pir_program_desc *program = parse(e, op);
    if (!program) return;
    for (size_t i = 0; i < a->reads.count; i++) {
        pir_export_assign(e, pir_export_name(e, op->operands[0].at[i]), a->reads.at[i]);
        pir_export_touch(e, a->reads.at[i], false);
    }
    write_blocks(e, program);
    pir_export_append(e, program->blocks[0]->ops[0]);
    for (size_t i = 0; i < a->writes.count; i++) {
        pir_export_touch(e, a->writes.at[i], true);
        pir_export_assign(e, a->writes.at[i], pir_export_name(e, op->results[0].at[i]));
    }
}
