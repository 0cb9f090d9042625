/* Ops that came after Paddle 3.0. They are read as ops of 3.0, so that any Paddle 3 runs what we write. */
#ifndef PIR_DIALECT_LATER_OPS_H
#define PIR_DIALECT_LATER_OPS_H

#include "dialect/assemble.h"

/* False if the op is none of them. Otherwise fills `results`, unless the builder fails. */
bool pir_assemble_later_op(pir_builder *b, const pir_spelt_op *spelt, pir_port *results);

#endif
