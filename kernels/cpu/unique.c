/* The items that these ops compare are single elements or, given an axis, the slices along it. */
#include "generated/kernels.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/order.h"
#include "kernels/cpu/picks.h"

typedef struct {
    pir_lanes lanes; /* of x */
    pir_tensor rows; /* an item to each */
    size_t width;
    pir_keyed *order; /* of the items, such that those of a group are neighbours; then room to sort in */
    size_t *group_of; /* by item */
    pir_picks firsts; /* by group */
} grouping;

static pir_status list_items(pir_context *ctx, const pir_tensor *x, pir_ints axis, grouping *g,
                             pir_error *err) {
    *g = (grouping){.lanes =
                        axis.count ? pir_lanes_along(&x->type, axis.at[0]) : (pir_lanes){1, pir_count(x), 1},
                    .rows = *x};
    g->width = g->lanes.outer * g->lanes.inner;
    if (axis.count &&
        g->lanes.outer > 1) { /* Paddle compares slices with their axis and the first one swapped */
        int64_t axes[PIR_MAX_RANK] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
        axes[0] = pir_axis(axis.at[0], x->type.rank);
        axes[axes[0]] = 0;
        PIR_SCRATCH(ctx, char, data, pir_bytes(x), err);
        g->rows.data = data;
        pir_view whole = pir_view_of(&x->type), swapped = pir_view_permute(&whole, axes);
        pir_read_view(ctx, &g->rows, x, &swapped);
    }
    PIR_SCRATCH(ctx, pir_keyed, order, 2 * g->lanes.length, err);
    PIR_SCRATCH(ctx, size_t, group_of, g->lanes.length, err);
    for (size_t i = 0; i < g->lanes.length; i++) order[i].index = i;
    g->order = order;
    g->group_of = group_of;
    return pir_picks_start(ctx, g->lanes, g->lanes.length, &g->firsts, err);
}

static void sort_items(grouping *g) {
    size_t count = g->lanes.length;
    for (size_t column = g->width; count && column-- > 0;) {
        for (size_t i = 0; i < count; i++)
            g->order[i].key = pir_order_key(&g->rows, g->order[i].index * g->width + column);
        pir_sort_keyed(g->order, g->order + count, count);
    }
}

static bool same_items(const grouping *g, size_t a, size_t b) {
    for (size_t i = 0; i < g->width; i++)
        if (pir_order_key(&g->rows, a * g->width + i) != pir_order_key(&g->rows, b * g->width + i))
            return false;
    return true;
}

static void group_neighbours(grouping *g) {
    g->firsts.count = 0;
    for (size_t i = 0; i < g->lanes.length; i++) {
        size_t item = g->order[i].index;
        if (i == 0 || !same_items(g, g->order[i - 1].index, item)) g->firsts.at[g->firsts.count++] = item;
        g->group_of[item] = g->firsts.count - 1;
    }
}

static pir_status give_list(pir_context *ctx, const size_t *list, size_t count, pir_tensor *result,
                            pir_error *err) {
    pir_dtype dtype = result->type.dtype;
    if (dtype == PIR_UNDEFINED) return PIR_OK;
    if (!pir_type_is_static(&result->type))
        PIR_CHECK(pir_result_allocate(ctx, result, &PIR_TYPE(dtype, (int64_t)count), err));
    for (size_t i = 0; result->data && i < count; i++)
        pir_store_int(result->data, dtype, i, (int64_t)list[i]);
    return PIR_OK;
}

static pir_status give_groups(pir_context *ctx, const grouping *g, const pir_tensor *x, pir_tensor *out,
                              pir_tensor *inverse, pir_tensor *counts, pir_error *err) {
    pir_type type = out->type;
    for (int axis = 0; axis < type.rank; axis++)
        type.dims[axis] = pir_dim_known(type.dims[axis], (int64_t)g->firsts.count);
    PIR_CHECK(pir_result_allocate(ctx, out, &type, err));
    pir_gather(ctx, out, x, &g->firsts);
    PIR_SCRATCH(ctx, size_t, sizes, g->firsts.count, err);
    memset(sizes, 0, g->firsts.count * sizeof *sizes);
    for (size_t item = 0; item < g->lanes.length; item++) sizes[g->group_of[item]]++;
    PIR_CHECK(give_list(ctx, g->group_of, g->lanes.length, inverse, err));
    return give_list(ctx, sizes, g->firsts.count, counts, err);
}

/* As in Paddle 3, it sorts whatever `is_sorted` says. */
pir_status pir_unique_any_portable(pir_context *ctx, const pir_unique_args *a, pir_error *err) {
    grouping g;
    PIR_CHECK(list_items(ctx, a->x, a->axis, &g, err));
    sort_items(&g);
    group_neighbours(&g);
    PIR_CHECK(give_list(ctx, g.firsts.at, g.firsts.count, a->indices, err));
    return give_groups(ctx, &g, a->x, a->out, a->inverse, a->counts, err);
}

pir_status pir_unique_consecutive_any_portable(pir_context *ctx, const pir_unique_consecutive_args *a,
                                               pir_error *err) {
    grouping g;
    PIR_CHECK(list_items(ctx, a->x, a->axis, &g, err));
    group_neighbours(&g);
    return give_groups(ctx, &g, a->x, a->out, a->index, a->counts, err);
}
