#ifndef PIR_DIALECT_OUTPUTS_H
#define PIR_DIALECT_OUTPUTS_H

#include "dialect/ir.h"

typedef struct {
    const pir_op **at;
    size_t count;
} pir_ops;

/* The program's fetch ops by column, and within one in the program's order. False when memory runs out. */
bool pir_list_outputs(const pir_program *program, pir_arena *arena, pir_ops *fetches);

#endif
