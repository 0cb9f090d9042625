#include "dialect/outputs.h"

#include <stdlib.h>

#include "generated/ops.h"

static int compare_columns(const void *left, const void *right) {
    const pir_op *a = *(const pir_op *const *)left, *b = *(const pir_op *const *)right;
    int64_t difference = ((const pir_fetch_args *)a->args)->col - ((const pir_fetch_args *)b->args)->col;
    if (!difference) difference = (int64_t)pir_result(a, 0)->id - (int64_t)pir_result(b, 0)->id;
    return (difference > 0) - (difference < 0);
}

bool pir_list_outputs(const pir_program *program, pir_arena *arena, pir_ops *fetches) {
    *fetches = (pir_ops){0};
    for (const pir_op *op = program->body.first; op; op = op->next) {
        if (op->def != &pir_op_fetch) continue;
        fetches->at = pir_arena_grow(arena, fetches->at, fetches->count, sizeof(pir_op *));
        if (!fetches->at) return false;
        fetches->at[fetches->count++] = op;
    }
    if (fetches->count) qsort(fetches->at, fetches->count, sizeof(pir_op *), compare_columns);
    return true;
}
