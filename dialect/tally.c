#include "dialect/tally.h"

#include <stdlib.h>
#include <string.h>

#include "base/map.h"

static int compare_rows(const void *left, const void *right) {
    const pir_tally_row *a = left, *b = right;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count) : strcmp(a->name, b->name);
}

pir_status pir_tally_ops(const pir_program *program, pir_op_namer *namer, pir_arena *arena, pir_tally *tally,
                         pir_error *err) {
    pir_map rows = {0};
    for (const pir_op *op = program->body.first; op; op = pir_op_walk(op)) {
        const char *name = namer(op);
        if (!name) continue;
        pir_tally_row *row = pir_map_get(&rows, name);
        if (!row) {
            row = pir_arena_copy(arena, &(pir_tally_row){name, 0, op}, 1, sizeof *row);
            if (!row || !pir_map_put(&rows, arena, name, row)) return pir_out_of_memory(err);
        }
        row->count++;
    }
    *tally = (pir_tally){PIR_NEW(arena, pir_tally_row, rows.count), 0};
    if (!tally->rows) return pir_out_of_memory(err);
    for (size_t i = 0; i < rows.capacity; i++)
        if (rows.entries[i].key) tally->rows[tally->count++] = *(const pir_tally_row *)rows.entries[i].value;
    qsort(tally->rows, tally->count, sizeof *tally->rows, compare_rows);
    return PIR_OK;
}

pir_status pir_refuse_ops(const pir_program *program, pir_op_namer *namer, const char *heading,
                          pir_error *err) {
    pir_arena arena = {0};
    pir_tally tally = {0};
    pir_status status = pir_tally_ops(program, namer, &arena, &tally, err);
    if (status == PIR_OK && tally.count) status = pir_fail(err, PIR_UNSUPPORTED, "%s:", heading);
    for (size_t i = 0; i < tally.count; i++)
        pir_error_append(err, "%s %s (%zu)", i ? "," : "", tally.rows[i].name, tally.rows[i].count);
    pir_arena_free(&arena);
    return status;
}
