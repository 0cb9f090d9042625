/* What kernels need to cut rows into sequences, and to give their results sequences of their own. */
#ifndef PIR_KERNELS_CPU_SEQUENCES_H
#define PIR_KERNELS_CPU_SEQUENCES_H

#include "kernels/kernel.h"
#include "ops/sequence.h"

/* Which rows of `boxes` belong to each image: by `counts`, or if that is absent by its LoD. */
pir_status pir_boxes_by_image(pir_context *ctx, const pir_tensor *boxes, const char *name,
                              const pir_tensor *counts, pir_offsets *images, pir_error *err);

/* Allocates a result of which the rule knew all but the number of rows. */
pir_status pir_result_allocate_rows(pir_context *ctx, pir_tensor *result, size_t rows, pir_error *err);

/* Gives a result one level of LoD. The first offset is set, and the caller fills in the other `count`. */
pir_status pir_result_sequences(pir_context *ctx, pir_tensor *result, size_t count, int64_t **offsets,
                                pir_error *err);

/* Gives a result the first `levels` levels of `lod`. */
pir_status pir_result_outer_levels(pir_context *ctx, pir_tensor *result, const pir_lod *lod, size_t levels,
                                   pir_error *err);

#endif
