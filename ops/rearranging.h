/* The geometry of ops that put a tensor's elements in another order. */
#ifndef PIR_OPS_REARRANGING_H
#define PIR_OPS_REARRANGING_H

#include "ops/view.h"

/* Of an image or a volume: "NHWC" and "NDHWC". */
static inline bool pir_ends_in_channels(const char *data_format) {
    return data_format[strlen(data_format) - 1] == 'C';
}

/* The other axes, and last the diagonal that lies `offset` above the main one of two checked axes. */
pir_view pir_diagonal_view(const pir_type *type, int64_t offset, int64_t row_axis, int64_t column_axis);

#endif
