/* The part of a tensor that a slice reads or writes. */
#ifndef PIR_OPS_SLICING_H
#define PIR_OPS_SLICING_H

#include "ops/view.h"

/* As in Python, bounds count from the end if negative and are clamped to the axis. */
typedef struct {
    pir_ints axes;
    pir_tensors starts, ends;
    const pir_tensors *steps; /* NULL: all 1 */
    pir_ints dropped;         /* axes of which one position is taken, and which the part then lacks */
} pir_slicing;

#define PIR_SLICE_OF(a) ((pir_slicing){(a)->axes, (a)->starts, (a)->ends, NULL, (a)->decrease_axis})
#define PIR_STRIDED_SLICE_OF(a) ((pir_slicing){(a)->axes, (a)->starts, (a)->ends, &(a)->strides})
#define PIR_TARGET_OF(a) ((pir_slicing){(a)->axes, (a)->starts, (a)->ends, &(a)->steps, (a)->decrease_axes})

typedef struct {
    pir_type type; /* with the dropped axes still there */
    bool dropped[PIR_MAX_RANK];
    bool placed; /* the view is known */
    pir_view view;
} pir_part;

pir_status pir_part_of(const pir_type *x, pir_slicing slicing, pir_part *part, pir_error *err);

/* The view of `value` that broadcasts it over a part, which `none_axes` gives further axes of 1. */
pir_status pir_spread_over(const pir_part *part, pir_ints none_axes, const pir_type *value, pir_view *view,
                           pir_error *err);

/* The type of the constant that set_value holds. */
pir_status pir_listed_type(pir_dtype dtype, pir_ints shape, size_t count, pir_type *type, pir_error *err);

#endif
