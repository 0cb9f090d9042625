#ifndef PIR_OPS_OPTIMIZERS_H
#define PIR_OPS_OPTIMIZERS_H

#include "generated/ops.h"

/* The elements that one input takes up in the fused buffer, with its padding; or PIR_UNKNOWN. */
int64_t pir_coalesced_length(const pir_coalesce_tensor_args *a, const pir_tensor *input);

#endif
