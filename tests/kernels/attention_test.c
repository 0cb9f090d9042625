/* fused_attention: rows worked by hand, and the tuned kernels against the portable one. */
#include "generated/ops.h"
#include "tests/kernels/draft.h"

#define ATTENTION &pir_op_fused_attention
#define RANK_3 "q_axes:[0,1,2],k_axes:[0,1,2],v_axes:[0,1,2],"
/* The scores are 0 and ln 3 for the first query, which so takes a quarter and three quarters; and equal for
 * the second. */
#define QKV "2x1xf32 [1.0986123 0]; 2x1xf32 [0 1]; 2x2xf32 [4 0 8 4]"

static const pir_op_case cases[] = {
    {"plain", ATTENTION, "", QKV, "2x2xf32 [7 3 6 2]"},
    {"scaled", ATTENTION, "scale:-1", QKV, "2x2xf32 [5 1 6 2]"},
    {"the mask follows the scale", ATTENTION, "scale:2", QKV "; 2xf32 [1.0986123 0]", "2x2xf32 [7 3 5 1]"},
    {"a causal mask", ATTENTION, "", QKV "; 2x2xf32 [0 -inf 0 0]", "2x2xf32 [4 0 6 2]"},
    {"a query that sees no key", ATTENTION, "", QKV "; 2x1xf32 [-inf 0]", "2x2xf32 [nan nan 6 2]"},
    {"huge scores", ATTENTION, "scale:1000", QKV, "2x2xf32 [8 4 6 2]"},
    {"the mask adds queries and keys", ATTENTION, "",
     "1x1xf32 [1]; 1x1xf32 [1]; 2x1xf32 [4 8]; 2x2xf32 [0 0 0 -inf]", "2x1xf32 [6 4]"},
    {"transposed operands", ATTENTION, "q_axes:[1,0],k_axes:[1,0],v_axes:[1,0]",
     "1x2xf32 [1.0986123 0]; 1x2xf32 [0 1]; 2x2xf32 [4 8 0 4]", "2x2xf32 [7 3 6 2]"},
    {"parts of one tensor", ATTENTION, "q_part:[1,0,1],k_part:[1,1,1],v_part:[1,2,2]",
     "2x4xf32 [1.0986123 0 4 0 0 1 8 4]; 2x4xf32 [1.0986123 0 4 0 0 1 8 4]; 2x4xf32 [1.0986123 0 4 0 0 1 8 "
     "4]",
     "2x2xf32 [7 3 6 2]"},
    {"an axis is left out", ATTENTION, "v_axes:[0,2],v_part:[1,1,1]",
     "1x1xf32 [0]; 2x1xf32 [0 1]; 2x2x1xf32 [1 10 3 30]", "1x1xf32 [20]"},
    {"heads share keys, and are interleaved", ATTENTION, RANK_3 "out_axes:[1,0,2]",
     "2x2x1xf32 [1.0986123 0 -1.0986123 0]; 1x2x1xf32 [0 1]; 1x2x1xf32 [4 8]", "2x2x1xf32 [7 5 6 6]"},
    {"keeps the LoD", ATTENTION, "", "2x1xf32 [0 0] lod[0 1 2]; 1x1xf32 [1]; 1x1xf32 [3]",
     "2x1xf32 [3 3] lod[0 1 2]"},
    {"no keys", ATTENTION, "", "1x1xf32 [1]; 0x1xf32 []; 0x2xf32 []", "1x2xf32 [0 0]"},
    {"no depth", ATTENTION, "", "1x0xf32 []; 2x0xf32 []; 2x1xf32 [1 3]", "1x1xf32 [2]"},
    {"empty batch", ATTENTION, RANK_3 "out_axes:[0,1,2]", "0x1x1xf32 []; 0x1x1xf32 []; 0x1x1xf32 []",
     "0x1x1xf32 []"},
    {"float64", ATTENTION, "", "1x1xf64 [0]; 2x1xf64 [0 1]; 2x1xf64 [1 3]", "1x1xf64 [2]"},
    {"other depths", ATTENTION, "", "1x2xf32 [1 1]; 1x1xf32 [1]; 1x1xf32 [1]", .error = "differ in depth"},
    {"too few values", ATTENTION, "", "1x1xf32 [1]; 2x1xf32 [1 1]; 1x1xf32 [1]", .error = "do not fit"},
    {"a mask of another size", ATTENTION, "", QKV "; 3xf32 [0 0 0]",
     .error = "mask: float32 [2, 2] and float32 [3] do not broadcast"},
    {"a mask of another dtype", ATTENTION, "", QKV "; 2xf64 [0 0]", .error = "mask must have the dtype"},
    {"a repeated axis", ATTENTION, "k_axes:[0,0]", QKV, .error = "k_axes must be 2 different axes"},
    {"an axis with no place", ATTENTION, "", "1x1x2xf32 [1 1]; 1x1xf32 [1]; 1x1xf32 [1]",
     .error = "leaves out"},
    {"a part past the end", ATTENTION, "v_part:[1,1,2]", QKV, .error = "v_part is outside"},
    {"rows that are not dense", ATTENTION, "out_axes:[1,0]", QKV, .error = "leave the last one last"},
};

/* Adds Q, K or V, of 2 x 2 matrices, in one of the ways that models lay them out. */
static void draw_operand(draft *d, const char *operand, int rows, int columns) {
    switch (between(d, 0, 4)) {
    case 0:
        APPEND(d->attrs, "%s_axes:[0,1,2,3],", operand);
        APPEND(d->in, "%dx2x%dx%dxf32 random; ", between(d, 1, 2), rows, columns);
        break;
    case 1:
        APPEND(d->attrs, "%s_axes:[0,2,1,3],", operand);
        APPEND(d->in, "2x%dx%dx%dxf32 random; ", rows, between(d, 1, 2), columns);
        break;
    case 2:
        APPEND(d->attrs, "%s_axes:[0,1,3,2],", operand);
        APPEND(d->in, "2x2x%dx%dxf32 random; ", columns, rows);
        break;
    case 3:
        APPEND(d->attrs, "%s_axes:[0,3,1,4],%s_part:[2,%d,1],", operand, operand, between(d, 0, 1));
        APPEND(d->in, "2x%dx2x2x%dxf32 random; ", rows, columns);
        break;
    default:
        APPEND(d->attrs, "%s_axes:[0,3,1,2],%s_part:[2,1,%d],", operand, operand, columns);
        APPEND(d->in, "2x%dx%dx2xf32 random; ", rows, columns + 1);
    }
}

START_TEST(drawn) {
    draft d = draft_for(_i);
    /* One size at a time goes past a panel, or a block of keys. */
    int sizes[4];
    for (int i = 0; i < 4; i++)
        sizes[i] = _i % 5 == i ? between(&d, 65, 70) : ONE_OF(&d, int, 1, 2, 3, 8, 15, 17);
    int queries = sizes[0], keys = sizes[1], depth = sizes[2];
    draw_operand(&d, "q", queries, depth);
    draw_operand(&d, "k", keys, depth);
    draw_operand(&d, "v", keys, sizes[3]);
    APPEND(d.attrs, "scale:0.7,out_axes:[%s]", ONE_OF(&d, name, "0,1,2,3", "0,2,1,3", "2,0,1,3"));
    if (_i % 3)
        APPEND(d.in, "%s%dx%dxf32 random", ONE_OF(&d, name, "", "2x", "2x1x"), _i % 2 ? queries : 1,
               _i % 7 ? keys : 1);
    else
        APPEND(d.in, "-");
    check(ATTENTION, &d);
}

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
    tcase_add_loop_test(tests, drawn, 0, 60);
}
