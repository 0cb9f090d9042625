/* Planned tensors share one block, inside which AddressSanitizer sees no borders. A guarded kernel runs with
 * all of that block poisoned but for its own operands and results. */
#ifndef PIR_TESTS_FUZZ_PROGRAMS_GUARD_H
#define PIR_TESTS_FUZZ_PROGRAMS_GUARD_H

#include "runtime/model.h"

void guard_kernels(const pir_model *model);
/* Lists the CPU's kernels that have never run to their end, and counts the others. */
void report_unreached_kernels(void);

#endif
