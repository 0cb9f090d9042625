/* An einsum of two operands is a batch of matrix products, once each is rearranged into a stack of matrices.
 */
#include "ops/einsum.h"

#include "kernels/cpu/number/gemm.h"

/* What an index is in that product. One that only a single operand has is summed out beforehand. */
typedef enum { BATCH, ROW, COLUMN, INNER, SUMMED } role;

static role role_of(const pir_einsum_index *index) {
    bool in_both = index->in[PIR_EINSUM_X] && index->in[PIR_EINSUM_Y];
    if (!index->in[PIR_EINSUM_OUT]) return in_both ? INNER : SUMMED;
    return in_both ? BATCH : index->in[PIR_EINSUM_X] ? ROW : COLUMN;
}

static int64_t size_of(const pir_einsum *sum, role wanted) {
    int64_t size = 1;
    for (size_t i = 0; i < sum->count; i++)
        if (role_of(&sum->indices[i]) == wanted) size = pir_dim_mul(size, sum->indices[i].size);
    return size;
}

/* One of a nest of loops, the innermost first. */
typedef struct {
    size_t size, from_step, to_step;
} loop;

static void add_nest(const loop *loops, size_t depth, const pir_element *from, pir_element *to) {
    loop outer = depth ? loops[depth - 1] : (loop){.size = 1};
    for (size_t i = 0; i < outer.size; i++)
        if (depth > 1)
            add_nest(loops, depth - 1, from + i * outer.from_step, to + i * outer.to_step);
        else
            to[i * outer.to_step] += from[i * outer.from_step];
}

/* Adds a term's tensor to its stack [BATCH, rows, columns] or, for the result, the stack to the tensor. */
static void rearrange(const pir_einsum *sum, int term, role rows, role columns, const pir_element *from,
                      pir_element *to) {
    const role innermost_first[] = {SUMMED, columns, rows, BATCH};
    loop loops[PIR_COUNT(sum->indices)];
    size_t depth = 0, stacked = 1;
    for (size_t r = 0; r < PIR_COUNT(innermost_first); r++)
        for (size_t i = sum->count; i-- > 0;) {
            const pir_einsum_index *index = &sum->indices[i];
            if (role_of(index) != innermost_first[r] || !index->in[term]) continue;
            size_t size = (size_t)index->size, step = role_of(index) == SUMMED ? 0 : stacked;
            loops[depth++] = term == PIR_EINSUM_OUT ? (loop){size, step, index->step[term]}
                                                    : (loop){size, index->step[term], step};
            if (role_of(index) != SUMMED) stacked *= size;
        }
    add_nest(loops, depth, from, to);
}

static pir_status stack_operand(pir_context *ctx, const pir_einsum *sum, int term, role rows, role columns,
                                const pir_tensor *operand, pir_element **stack, pir_error *err) {
    size_t count =
        (size_t)pir_dim_mul(size_of(sum, BATCH), pir_dim_mul(size_of(sum, rows), size_of(sum, columns)));
    PIR_SCRATCH(ctx, pir_element, elements, count, err);
    memset(elements, 0, count * sizeof *elements);
    rearrange(sum, term, rows, columns, operand->data, elements);
    *stack = elements;
    return PIR_OK;
}

pir_status PIR_KERNEL(einsum)(pir_context *ctx, const pir_einsum_args *a, pir_error *err) {
    pir_einsum sum;
    PIR_CHECK(pir_einsum_geometry(a, &sum, err));
    memset(a->out->data, 0, pir_bytes(a->out));
    if (pir_count(a->x.at[0]) == 0 || pir_count(a->x.at[a->x.count - 1]) == 0) return PIR_OK;
    pir_element *x, *y;
    PIR_CHECK(stack_operand(ctx, &sum, PIR_EINSUM_X, ROW, INNER, a->x.at[0], &x, err));
    const pir_element *result = x;
    if (a->x.count == 2) {
        PIR_CHECK(stack_operand(ctx, &sum, PIR_EINSUM_Y, INNER, COLUMN, a->x.at[1], &y, err));
        PIR_SCRATCH(ctx, pir_element, products, pir_count(a->out), err);
        pir_type batch = PIR_TYPE(sum.out.dtype, size_of(&sum, BATCH));
        pir_matmul product = {.m = size_of(&sum, ROW),
                              .n = size_of(&sum, COLUMN),
                              .k = size_of(&sum, INNER),
                              .batch = batch,
                              .x_batch = batch,
                              .y_batch = batch};
        PIR_TYPED(gemm_batch)(ctx->threads, product, x, y, products);
        result = products;
    }
    rearrange(&sum, PIR_EINSUM_OUT, ROW, COLUMN, result, a->out->data);
    return PIR_OK;
}
