/* Permutations that transpose a batch of matrices, as those to and from channels-last do. Memory sets the
 * pace here, so blocks of four by four serve every instruction set. */
#include "generated/kernels.h"
#include "kernels/cpu/simd/vector.h"
#include "ops/rules.h"

typedef float quad __attribute__((vector_size(4 * sizeof(float)), aligned(sizeof(float)), may_alias));

/* A patch is a few cache lines each way. */
enum { BLOCK = 4, PATCH_ROWS = 64, PATCH_AREA = 4096 };

typedef struct {
    const float *x;
    float *out;
    size_t batch, rows, columns; /* of x */
    size_t patch_columns, down, across;
} job;

/* False unless the axes, but for those of 1, are some that stay and then two runs that change places. */
static bool find_matrices(const pir_transpose_args *a, job *j) {
    const pir_type *type = &a->x->type;
    size_t *part = &j->batch;
    int64_t expected = 1; /* the elements in the axes of x before the next axis, if that continues a run */
    j->batch = j->rows = j->columns = 1;
    for (int i = 0; i < type->rank; i++) {
        int axis = pir_axis(a->perm.at[i], type->rank);
        if (type->dims[axis] == 1) continue;
        int64_t before = pir_type_product(type, 0, axis);
        if (before != expected) {
            if (part == &j->rows) return false;
            part = part == &j->batch ? &j->columns : &j->rows;
        }
        *part *= (size_t)type->dims[axis];
        expected = before * type->dims[axis];
    }
    return part == &j->rows;
}

/* Writes four floats to each of four rows of `out`, in order. With three rows of x, the last is a spare. */
PIR_INLINE void transpose_block(const float *x, size_t x_step, size_t rows, float *out, size_t out_step) {
    quad a = *(const quad *)x, b = *(const quad *)(x + x_step), c = *(const quad *)(x + 2 * x_step);
    quad d = *(const quad *)(x + (rows - 1) * x_step);
    quad ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5),
         ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    quad cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5),
         cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    *(quad *)out = __builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5);
    *(quad *)(out + out_step) = __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7);
    *(quad *)(out + 2 * out_step) = __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5);
    *(quad *)(out + 3 * out_step) = __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7);
}

static void transpose_patch(const job *j, const float *x, float *out, size_t rows, size_t columns) {
    size_t x_step = j->columns, out_step = j->rows, column = 0;
    if (out_step == 3) { /* a colour image: each spare float is written over by the next pixel */
        for (; column + BLOCK < columns; column += BLOCK)
            transpose_block(x + column, x_step, 3, out + column * 3, 3);
    } else if (rows >= BLOCK) {
        for (; column + BLOCK <= columns; column += BLOCK) {
            for (size_t next = 0; next < rows; next += BLOCK) {
                size_t row = pir_least(next, rows - BLOCK);
                transpose_block(x + row * x_step + column, x_step, BLOCK, out + column * out_step + row,
                                out_step);
            }
        }
    }
    for (; column < columns; column++)
        for (size_t row = 0; row < rows; row++) out[column * out_step + row] = x[row * x_step + column];
}

static void transpose_patches(const void *closure, size_t patch, size_t end, size_t worker) {
    const job *j = closure;
    for (; patch < end; patch++) {
        size_t matrix = patch / (j->down * j->across) * j->rows * j->columns;
        size_t row = patch % j->down * PATCH_ROWS, column = patch / j->down % j->across * j->patch_columns;
        transpose_patch(j, j->x + matrix + row * j->columns + column,
                        j->out + matrix + column * j->rows + row, pir_least(PATCH_ROWS, j->rows - row),
                        pir_least(j->patch_columns, j->columns - column));
    }
}

pir_status PIR_KERNEL(transpose)(pir_context *ctx, const pir_transpose_args *a, pir_error *err) {
    job j = {a->x->data, a->out->data};
    if (pir_count(a->x) == 0 || !find_matrices(a, &j)) return pir_transpose_any_portable(ctx, a, err);
    size_t patch_rows = pir_least(PATCH_ROWS, j.rows);
    j.patch_columns = pir_least(PATCH_AREA / patch_rows / CACHE_LINE_FLOATS * CACHE_LINE_FLOATS, j.columns);
    j.down = pir_groups(j.rows, PATCH_ROWS);
    j.across = pir_groups(j.columns, j.patch_columns);
    pir_parallel_for(ctx->threads, j.batch * j.down * j.across, patch_rows * j.patch_columns,
                     transpose_patches, &j);
    return PIR_OK;
}
