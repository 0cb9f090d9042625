#ifndef PIR_DIALECT_PURIFY_H
#define PIR_DIALECT_PURIFY_H

#include "dialect/ir.h"

/* In Paddle's files an in-place op changes its operand for every later reader. In our IR no value ever
 * changes, so this points those readers at the op's result instead, carries that out of any region around it,
 * and stores each parameter that was changed. `_` forms become the plain op; ops that only exist in place
 * keep their name. */
pir_status pir_purify(pir_program *program, pir_error *err);

#endif
