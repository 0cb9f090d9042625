/* Strided walks over a dense tensor. Every op that only moves elements is a copy from one view to another. */
#ifndef PIR_OPS_VIEW_H
#define PIR_OPS_VIEW_H

#include "ops/rules.h"

enum { PIR_MAX_VIEW_RANK = 2 * PIR_MAX_RANK }; /* `tile` splits every axis in two */

/* In elements. A stride may be negative, or 0 to repeat. */
typedef struct {
    int rank;
    int64_t offset;
    int64_t dims[PIR_MAX_VIEW_RANK], strides[PIR_MAX_VIEW_RANK];
} pir_view;

/* All of a tensor, in row-major order. */
pir_view pir_view_of(const pir_type *type);
/* A tensor repeated to the dimensions of `to`, as NumPy broadcasts. */
pir_view pir_view_broadcast(const pir_type *type, const pir_type *to);
/* Axis i of the result is axis `order[i]` of `view`. */
pir_view pir_view_permute(const pir_view *view, const int64_t *order);
/* Keeps `count` positions of one axis: `first`, `first + step`, ... */
void pir_view_narrow(pir_view *view, int axis, int64_t first, int64_t count, int64_t step);

/* The place in the tensor of the view's element number `index`. */
size_t pir_view_at(const pir_view *view, size_t index);
/* For value rules: `out` becomes as much of this view of `from` as is known. */
void pir_know_view(pir_tensor *out, const pir_tensor *from, const pir_view *view);

#endif
