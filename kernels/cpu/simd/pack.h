/* The right-hand matrix of a product, laid out in the order that the tiles read it.
 *
 * Its columns are padded with zeros to whole vectors and cut into panels a few vectors wide. A panel is its
 * row of biases and then its `depth` rows, end to end. */
#ifndef PIR_KERNELS_CPU_SIMD_PACK_H
#define PIR_KERNELS_CPU_SIMD_PACK_H

#include "kernels/cpu/simd/vector.h"

enum { PANEL_VECTORS = PIR_REGISTERS >= 32 ? 4 : 3 };

typedef struct {
    float *data;
    size_t depth, columns;
} pir_packed;

/* The floats that `data` needs. */
static inline size_t pir_packed_size(size_t depth, size_t columns) {
    return (depth + 1) * pir_groups(columns, LANES) * LANES;
}

/* Of matrices of one shape that lie end to end, the one at `index`. */
static inline pir_packed pir_packed_at(pir_packed first, size_t index) {
    first.data += index * pir_packed_size(first.depth, first.columns);
    return first;
}

static inline size_t pir_panel_count(const pir_packed *matrix) {
    return pir_groups(matrix->columns, (size_t)PANEL_VECTORS * LANES);
}

typedef struct {
    float *data;
    size_t first_column, columns, vectors;
} pir_panel;

static inline pir_panel pir_panel_at(const pir_packed *matrix, size_t index) {
    /* A tile one vector wide is slow, so the last panel borrows from the one before rather than be that. */
    size_t all = pir_groups(matrix->columns, LANES), latest = all > 2 ? all - 2 : 0;
    size_t first = pir_least(index * PANEL_VECTORS, latest), end = (index + 1) * PANEL_VECTORS;
    end = end >= all ? all : pir_least(end, latest);
    return (pir_panel){matrix->data + first * LANES * (matrix->depth + 1), first * LANES,
                       pir_least(end * LANES, matrix->columns) - first * LANES, end - first};
}

/* Where the items along one side of a matrix lie: in runs of `run` items `step` apart, with `run_step` from
 * one run to the next. */
typedef struct {
    size_t step, run, run_step;
} pir_spacing;

static inline pir_spacing pir_evenly(size_t step) {
    return (pir_spacing){step, SIZE_MAX, 0};
}

/* Fills in `matrix`, whose fields are set. `bias` may be NULL; it starts again with each run of columns. */
void PIR_SIMD(pack)(pir_packed matrix, const float *source, pir_spacing rows, pir_spacing columns,
                    const float *bias);

#endif
