/* Made-up inputs, for when the user gives none. */
#ifndef PIR_RUNTIME_SEEDED_INPUT_H
#define PIR_RUNTIME_SEEDED_INPUT_H

#include "runtime/model.h"

/* A free first dimension becomes 1, or for an input with a LoD one sequence of `size` rows; other free ones
 * become `size`. Reals lie in [0, 1) and integers are 0 or 1, which suits sizes, scales and ids alike. Free
 * it even after a failure. */
pir_status pir_seeded_input(const pir_input_info *input, int64_t size, uint64_t seed, pir_tensor **tensor,
                            pir_error *err);

#endif
