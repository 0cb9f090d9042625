#include "kernels/cpu/sequences.h"

pir_status pir_boxes_by_image(pir_context *ctx, const pir_tensor *boxes, const char *name,
                              const pir_tensor *counts, pir_offsets *images, pir_error *err) {
    if (!counts) return pir_sequences_of(boxes, name, images, err);
    size_t count = pir_count(counts);
    int64_t rows = pir_dim(boxes, 0);
    PIR_SCRATCH(ctx, int64_t, offsets, count + 1, err);
    offsets[0] = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t more = pir_int_at(counts, i);
        PIR_REQUIRE(err, more >= 0 && more <= rows - offsets[i],
                    "image %zu is said to have %" PRId64 " boxes, but %s has %" PRId64 " left", i, more, name,
                    rows - offsets[i]);
        offsets[i + 1] = offsets[i] + more;
    }
    PIR_REQUIRE(err, offsets[count] == rows,
                "the images are said to have %" PRId64 " boxes, but %s has %" PRId64, offsets[count], name,
                rows);
    *images = (pir_offsets){offsets, count};
    return PIR_OK;
}

pir_status pir_result_allocate_rows(pir_context *ctx, pir_tensor *result, size_t rows, pir_error *err) {
    pir_type type = pir_type_with_rows(result, (int64_t)rows);
    return pir_result_allocate(ctx, result, &type, err);
}

pir_status pir_result_sequences(pir_context *ctx, pir_tensor *result, size_t count, int64_t **offsets,
                                pir_error *err) {
    PIR_CHECK(pir_lod_add_level(pir_result_lod(ctx, result), count, offsets, err));
    **offsets = 0;
    return PIR_OK;
}

pir_status pir_result_outer_levels(pir_context *ctx, pir_tensor *result, const pir_lod *lod, size_t levels,
                                   pir_error *err) {
    pir_lod outer = *lod;
    outer.levels = levels;
    return pir_lod_copy(pir_result_lod(ctx, result), &outer, err);
}
