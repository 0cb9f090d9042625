#include "ops/view.h"

pir_view pir_view_of(const pir_type *type) {
    pir_view view = {.rank = type->rank};
    int64_t stride = 1;
    for (int axis = type->rank - 1; axis >= 0; axis--) {
        view.dims[axis] = type->dims[axis];
        view.strides[axis] = stride;
        stride *= type->dims[axis];
    }
    return view;
}

pir_view pir_view_broadcast(const pir_type *type, const pir_type *to) {
    pir_view source = pir_view_of(type), view = pir_view_of(to);
    for (int axis = 0, from = type->rank - to->rank; axis < to->rank; axis++, from++)
        view.strides[axis] = from < 0 || source.dims[from] == 1 ? 0 : source.strides[from];
    return view;
}

pir_view pir_view_permute(const pir_view *view, const int64_t *order) {
    pir_view permuted = *view;
    for (int axis = 0; axis < view->rank; axis++) {
        int from = pir_axis(order[axis], view->rank);
        permuted.dims[axis] = view->dims[from];
        permuted.strides[axis] = view->strides[from];
    }
    return permuted;
}

void pir_view_narrow(pir_view *view, int axis, int64_t first, int64_t count, int64_t step) {
    /* What is never used may be huge. */
    if (count > 0) view->offset += first * view->strides[axis];
    if (count > 1) view->strides[axis] *= step;
    view->dims[axis] = count;
}

size_t pir_view_at(const pir_view *view, size_t index) {
    int64_t place = view->offset, rest = (int64_t)index;
    for (int axis = view->rank - 1; axis >= 0; axis--) {
        place += rest % view->dims[axis] * view->strides[axis];
        rest /= view->dims[axis];
    }
    return (size_t)place;
}

void pir_know_view(pir_tensor *out, const pir_tensor *from, const pir_view *view) {
    for (size_t i = 0; i < pir_count(out); i++) pir_know_copy(out, i, from, pir_view_at(view, i));
}
