/* The comment that starts each case of sharding_cases/, such as "// 2x2 rank=1 x=S0,R w=R,S1". */
#ifndef PIR_TESTS_PASSES_SHARDING_COMMENT_H
#define PIR_TESTS_PASSES_SHARDING_COMMENT_H

#include "dialect/ir.h"

/* Puts the inputs and weights that it names on its mesh. `rank` gets -1 if it names none. */
pir_status apply_sharding_comment(const char *text, pir_program *program, int *rank, pir_error *err);

#endif
