/* What the data flow of a training program tells: which values differ between ranks, where the backward pass
 * ends, and what each optimizer updates. Ops are known by their signatures, and values' names play no part.
 */
#ifndef PIR_PASSES_DISTRIBUTE_FLOW_H
#define PIR_PASSES_DISTRIBUTE_FLOW_H

#include "dialect/ir.h"

typedef struct {
    uint8_t *facts; /* by value id */
} pir_flow;

/* Describes the program as it is now. The table lives in `arena`. */
pir_status pir_trace_flow(const pir_program *program, pir_arena *arena, pir_flow *flow, pir_error *err);

/* Whether ranks that are given different rows may get different values. */
bool pir_varies(pir_flow flow, const pir_value *value);
/* Whether the op is a gradient op, or computes something that one needs. */
bool pir_serves_backward(pir_flow flow, const pir_op *op);

typedef struct {
    /* Where the chain of first operands begins. Ops that change a parameter before the optimizer does, such
     * as a decay, take it as theirs. */
    const pir_value *start;
    /* Of what an optimizer is given: the gradient before clipping, weight decay and loss-scale checks. NULL
     * if it has had none. */
    pir_value *raw_gradient;
} pir_ancestry;

/* By value id, in `arena`. NULL if memory runs out. */
pir_ancestry *pir_trace_ancestry(const pir_program *program, pir_flow flow, pir_arena *arena);

/* The operand of that name, which the op's signature must have. */
static inline pir_value *pir_operand_named(const pir_op *op, const char *name) {
    return pir_operand(op, (size_t)pir_def_operand(op->def, name));
}

/* Removes `old`, whose first `count` results become those of `op`, so that their readers need no change. */
void pir_op_take_place(pir_op *op, pir_op *old, size_t count);

/* Whether the op changes parameters by their gradients. Its operands include `param` and `grad`. */
bool pir_is_optimizer(const pir_op *op);
/* Whether the op works on a ring of ranks. */
bool pir_is_collective(const pir_op *op);

#endif
