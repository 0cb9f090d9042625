#ifndef PIR_DIALECT_VERIFY_H
#define PIR_DIALECT_VERIFY_H

#include "dialect/ir.h"

/* Checks that each value is defined once and before its uses, that regions end as their op requires, that
 * every op satisfies its signature and shape rule, and that the types held agree with those inferred. */
pir_status pir_verify(pir_program *program, pir_error *err);
/* The same without the shape rules and types. */
pir_status pir_verify_structure(pir_program *program, pir_error *err);

#endif
