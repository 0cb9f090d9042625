/* What the rules and kernels of the detection ops share. */
#ifndef PIR_OPS_DETECTION_H
#define PIR_OPS_DETECTION_H

#include "generated/ops.h"
#include "ops/sequence.h"

#define PIR_MAX_ASPECT_RATIOS 64
#define PIR_MAX_BOX_SIZE 32 /* a polygon of 16 corners */

/* The aspect ratios of `prior_box`: 1, and then each new one and, with `flip`, its inverse. */
typedef struct {
    size_t count;
    float at[1 + 2 * PIR_MAX_ASPECT_RATIOS];
} pir_aspect_ratios;

pir_aspect_ratios pir_aspect_ratios_of(const pir_prior_box_args *a);

#endif
