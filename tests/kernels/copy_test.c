/* The tiled, threaded copy against an element-by-element walk of the same views. */
#include "kernels/cpu/copy.h"

#include "tests/random.h"
#include "tests/support.h"

static uint64_t state = 1;

static int64_t below(int64_t limit) {
    return next_random(&state) % limit;
}

/* Large enough, now and then, for several tiles and both threads. */
static pir_type draw_type(void) {
    static const pir_dtype dtypes[] = {PIR_U8, PIR_F16, PIR_F32, PIR_F32, PIR_I64, PIR_C128};
    static const int64_t longest[] = {1, 20000, 700, 80, 24, 10};
    pir_type type = {.dtype = dtypes[below(PIR_COUNT(dtypes))], .rank = (int)below(PIR_COUNT(longest))};
    for (int axis = 0; axis < type.rank; axis++)
        type.dims[axis] = 1 + below(below(4) ? longest[type.rank] : 3);
    return type;
}

static pir_view draw_view(const pir_type *type) {
    pir_view view = pir_view_of(type);
    int64_t order[PIR_MAX_RANK] = {0};
    for (int axis = 0; axis < view.rank; axis++) {
        int64_t dim = view.dims[axis], other = below(2) ? axis : below(axis + 1);
        order[axis] = order[other];
        order[other] = axis;
        switch (below(8)) {
        case 0: pir_view_narrow(&view, axis, dim - 1, dim, -1); break;
        case 1: pir_view_narrow(&view, axis, 0, (dim + 1) / 2, 2); break;
        case 2: pir_view_narrow(&view, axis, dim / 2, dim, 0); break;
        case 3: pir_view_narrow(&view, axis, dim / 3, dim - dim / 3, 1); break;
        default: break;
        }
    }
    return pir_view_permute(&view, order);
}

static void check_copy(pir_context *ctx) {
    pir_type type = draw_type();
    pir_view view = draw_view(&type);
    pir_tensor *x, *out;
    ASSERT_OK(pir_tensor_allocate(&type, &x, ERR));
    for (size_t i = 0, bytes = pir_bytes(x); i < bytes; i++) ((uint8_t *)x->data)[i] = (uint8_t)below(256);
    ASSERT_OK(pir_tensor_create(type.dtype, view.rank, view.dims, &out, ERR));
    pir_read_view(ctx, out, x, &view);
    size_t size = pir_dtype_size(type.dtype), wrong = 0;
    for (size_t i = 0, count = pir_count(out); i < count; i++)
        wrong +=
            memcmp((char *)out->data + i * size, (char *)x->data + pir_view_at(&view, i) * size, size) != 0;
    ck_assert_msg(!wrong, "%zu elements differ in a view of %s", wrong, PIR_DESCRIBE(&type));
    pir_tensor_free(x);
    pir_tensor_free(out);
}

START_TEST(random_views_copy_what_a_plain_walk_does) {
    pir_context ctx = {0};
    ASSERT_OK(pir_threads_create(2, &ctx.threads, ERR));
    for (int i = 0; i < 200; i++) check_copy(&ctx);
    pir_threads_free(ctx.threads);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, random_views_copy_what_a_plain_walk_does);
}
