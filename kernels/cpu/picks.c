#include "kernels/cpu/picks.h"

#include "kernels/cpu/copy.h"

pir_status pir_picks_start(pir_context *ctx, pir_lanes lanes, size_t count, pir_picks *picks,
                           pir_error *err) {
    PIR_SCRATCH(ctx, size_t, at, count, err);
    *picks = (pir_picks){lanes, at, count};
    return PIR_OK;
}

static inline pir_status position_at(const pir_tensor *index, size_t i, int64_t dim, size_t *position,
                                     pir_error *err) {
    int64_t value =
        index->type.dtype == PIR_I32 ? ((const int32_t *)index->data)[i] : ((const int64_t *)index->data)[i];
    PIR_REQUIRE(err, value >= -dim && value < dim, "index %" PRId64 " is outside an axis of size %" PRId64,
                value, dim);
    *position = (size_t)(value < 0 ? value + dim : value);
    return PIR_OK;
}

pir_status pir_picks_along(pir_context *ctx, const pir_type *x, const pir_tensor *index, int64_t axis,
                           pir_picks *picks, pir_error *err) {
    PIR_CHECK(pir_picks_start(ctx, pir_lanes_along(x, axis), pir_count(index), picks, err));
    for (size_t i = 0; i < picks->count; i++)
        PIR_CHECK(position_at(index, i, (int64_t)picks->lanes.length, &picks->at[i], err));
    return PIR_OK;
}

pir_status pir_picks_by_rows(pir_context *ctx, const pir_type *x, const pir_tensor *index, pir_picks *picks,
                             pir_error *err) {
    int depth = (int)pir_dim(index, -1);
    pir_lanes lanes = {1, (size_t)pir_type_product(x, 0, depth), (size_t)pir_type_product(x, depth, x->rank)};
    PIR_CHECK(pir_picks_start(ctx, lanes, (size_t)pir_type_product(&index->type, 0, index->type.rank - 1),
                              picks, err));
    for (size_t i = 0, next = 0; i < picks->count; i++) {
        size_t flat = 0, position;
        for (int axis = 0; axis < depth; axis++) {
            PIR_CHECK(position_at(index, next++, x->dims[axis], &position, err));
            flat = flat * (size_t)x->dims[axis] + position;
        }
        picks->at[i] = flat;
    }
    return PIR_OK;
}

pir_status pir_picks_in_place(pir_context *ctx, const pir_type *x, const pir_tensor *index, int64_t axis,
                              pir_picks *picks, pir_error *err) {
    PIR_CHECK(
        pir_picks_start(ctx, (pir_lanes){1, (size_t)pir_type_count(x), 1}, pir_count(index), picks, err));
    pir_lanes along = pir_lanes_along(x, axis);
    pir_view others = pir_view_of(x);
    memcpy(others.dims, index->type.dims, sizeof index->type.dims);
    others.strides[pir_axis(axis, x->rank)] = 0;
    size_t width = x->rank ? (size_t)pir_dim(index, -1) : 1,
           step = x->rank ? (size_t)others.strides[x->rank - 1] : 0;
    for (size_t row = 0; row < picks->count; row += width)
        for (size_t i = 0, start = pir_view_at(&others, row), position; i < width; i++) {
            PIR_CHECK(position_at(index, row + i, (int64_t)along.length, &position, err));
            picks->at[row + i] = start + i * step + position * along.inner;
        }
    return PIR_OK;
}

pir_status pir_picks_where(pir_context *ctx, const pir_tensor *mask, pir_picks *picks, pir_error *err) {
    size_t count = pir_count(mask), found = 0;
    PIR_CHECK(pir_picks_start(ctx, (pir_lanes){1, count, 1}, count, picks, err));
    for (size_t i = 0; i < count; i++) {
        picks->at[found] = i;
        found +=
            mask->type.dtype == PIR_BOOL ? ((const uint8_t *)mask->data)[i] != 0 : pir_real_at(mask, i) != 0;
    }
    picks->count = found;
    return PIR_OK;
}

typedef struct {
    char *out;
    const char *x;
    const pir_picks *picks;
    size_t size; /* of what one pick takes */
} gathering;

/* Inlined with a constant size, this calls nothing. */
static inline void gather_items(const gathering *g, size_t begin, size_t end, size_t size) {
    const pir_picks *picks = g->picks;
    const char *x = g->x + begin / picks->count * picks->lanes.length * size;
    for (size_t item = begin, i = begin % picks->count; item < end; item++) {
        memcpy(g->out + item * size, x + picks->at[i] * size, size);
        if (++i < picks->count) continue;
        i = 0;
        x += picks->lanes.length * size;
    }
}

static void gather_share(const void *closure, size_t begin, size_t end, size_t worker) {
    const gathering *g = closure;
    switch (g->size) {
    case 4: gather_items(g, begin, end, 4); break;
    case 8: gather_items(g, begin, end, 8); break;
    default: gather_items(g, begin, end, g->size);
    }
}

pir_status pir_gather(pir_context *ctx, pir_tensor *out, const pir_tensor *x, const pir_picks *picks) {
    if (pir_count(out) == 0) return PIR_OK;
    gathering g = {out->data, x->data, picks, picks->lanes.inner * pir_dtype_size(x->type.dtype)};
    pir_parallel_for(ctx->threads, picks->lanes.outer * picks->count, picks->lanes.inner, gather_share, &g);
    return PIR_OK;
}

pir_status pir_broadcast_copy(pir_context *ctx, const pir_tensor *x, const pir_type *type, pir_tensor *copy,
                              pir_error *err) {
    *copy = (pir_tensor){.type = *type, .data = x->data};
    copy->type.dtype = x->type.dtype;
    if (pir_count(copy) == pir_count(x)) return PIR_OK;
    PIR_SCRATCH(ctx, char, data, pir_bytes(copy), err);
    copy->data = data;
    pir_view view = pir_view_broadcast(&x->type, type);
    return pir_read_view(ctx, copy, x, &view);
}
