/* Counting a program's ops by name. */
#ifndef PIR_DIALECT_TALLY_H
#define PIR_DIALECT_TALLY_H

#include "dialect/ir.h"

typedef struct {
    const char *name;
    size_t count;
    const pir_op *first;
} pir_tally_row;

typedef struct {
    pir_tally_row *rows; /* the most used first, then by name */
    size_t count;
} pir_tally;

/* The name to count an op under, which must outlive the tally, or NULL to leave it out. */
typedef const char *pir_op_namer(const pir_op *op);

pir_status pir_tally_ops(const pir_program *program, pir_op_namer *namer, pir_arena *arena, pir_tally *tally,
                         pir_error *err);
/* If any op gets a name, fails with PIR_UNSUPPORTED and "HEADING: NAME (COUNT), ...". */
pir_status pir_refuse_ops(const pir_program *program, pir_op_namer *namer, const char *heading,
                          pir_error *err);

#endif
