/* What the rules and kernels of the detection ops share. */
#ifndef PIR_OPS_DETECTION_H
#define PIR_OPS_DETECTION_H

#include "generated/ops.h"
#include "ops/sequence.h"

#define PIR_MAX_ASPECT_RATIOS 64
#define PIR_MAX_ROI_SAMPLES (1 << 16) /* along one side of one bin */
#define PIR_MAX_BOX_SIZE 32           /* a polygon of 16 corners */

/* The aspect ratios of `prior_box`: 1, and then each new one and, with `flip`, its inverse. */
typedef struct {
    size_t count;
    float at[1 + 2 * PIR_MAX_ASPECT_RATIOS];
} pir_aspect_ratios;

pir_aspect_ratios pir_aspect_ratios_of(const pir_prior_box_args *a);

/* By the counts of boxes, or if those are absent by the boxes' LoD. */
static inline int64_t pir_image_count(const pir_tensor *boxes, const pir_tensor *counts) {
    return counts ? pir_type_count(&counts->type) : pir_sequence_count(boxes);
}

/* The same arguments, in the newer op's form. */
pir_generate_proposals_args pir_newer_proposals(const pir_generate_proposals_v1_args *a);

static inline bool pir_box_coder_decodes(const pir_box_coder_args *a) {
    return pir_is(a->code_type, "decode_center_size");
}

/* `count`, or `limit` if that is less. A negative limit is no limit. */
static inline size_t pir_at_most(size_t count, int64_t limit) {
    return limit >= 0 && (size_t)limit < count ? (size_t)limit : count;
}

#endif
