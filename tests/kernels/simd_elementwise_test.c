/* The tuned kernels that treat all elements alike against their portable twins, on seeded random shapes. */
#include "generated/ops.h"
#include "tests/kernels/draft.h"

enum { DRAWS = 8 };

/* Every other one has an odd number of channels, and the last is large enough to be shared out. */
static void add_same_shapes(draft *d, int draw, int operands) {
    int rows = draw == DRAWS - 1 ? between(d, 500, 600) : between(d, 1, 9);
    int depth = draw == DRAWS - 1 ? 35 : channels(d) | draw % 2;
    for (int i = 0; i < operands; i++) APPEND(d->in, "%s%dx%dxf32 random", i ? "; " : "", rows, depth);
}

static const struct {
    const pir_op_def *op;
    int operands;
    const char *attrs;
} functions[] = {
    {&pir_op_relu, 1, ""},
    {&pir_op_relu6, 1, ""},
    {&pir_op_leaky_relu, 1, ""},
    {&pir_op_hardswish, 1, ""},
    {&pir_op_hardsigmoid, 1, ""},
    {&pir_op_sigmoid, 1, ""},
    {&pir_op_swish, 1, ""},
    {&pir_op_silu, 1, ""},
    {&pir_op_tanh, 1, ""},
    {&pir_op_gelu, 1, ""},
    {&pir_op_gelu, 1, "approximate:true"},
    {&pir_op_gelu_grad, 2, ""},
    {&pir_op_gelu_grad, 2, "approximate:true"},
    {&pir_op_swish_grad, 2, ""},
    {&pir_op_silu_grad, 3, ""},
};

START_TEST(function) {
    draft d = draft_for(_i);
    for (int draw = 0; draw < DRAWS; draw++) {
        d = (draft){d.random};
        APPEND(d.attrs, "%s", functions[_i].attrs);
        add_same_shapes(&d, draw, functions[_i].operands);
        check(functions[_i].op, &d);
    }
}

/* Random elements stay within 1 of zero, where most of these have no bend. */
START_TEST(function_far_from_zero) {
    draft d = {0};
    APPEND(d.attrs, "%s", functions[_i].attrs);
    APPEND(d.in, "101xf32 [");
    for (int i = -50; i <= 50; i++) APPEND(d.in, "%g ", i * 0.173);
    APPEND(d.in, "]");
    for (int i = 1; i < functions[_i].operands; i++) APPEND(d.in, "; 101xf32 random");
    check(functions[_i].op, &d);
}

static const struct {
    const pir_op_def *op;
    const char *attrs;
    double lowest, highest;
} ranges[] = {
    {&pir_op_exp, "", -86, 87},
    {&pir_op_erf, "", -6, 6},
    {&pir_op_tanh, "", -14, 14},
    {&pir_op_gelu, "", -2, 8}, /* below that, the portable 1 + erf(x) has few digits left */
    {&pir_op_gelu, "approximate:true", -2, 8},
};

/* Errors are judged against a result's largest element, so each row keeps to a narrow part of the range. */
START_TEST(function_in_each_part_of_its_range) {
    enum { PARTS = 24 };
    double width = (ranges[_i].highest - ranges[_i].lowest) / PARTS;
    for (int part = 0; part < PARTS + 2; part++) {
        draft d = {0};
        int count = 17 + part;
        APPEND(d.attrs, "%s", ranges[_i].attrs);
        APPEND(d.in, "%dxf32 [", part == PARTS + 1 ? 7 : count);
        for (int i = 0; i < count && part <= PARTS; i++)
            APPEND(d.in, "%.6g ",
                   part < PARTS ? ranges[_i].lowest + width * (part + (double)i / count) : (i - 20) * 1e-7);
        APPEND(d.in, "%s]", part <= PARTS ? "" : "nan inf -inf 1e30 -1e30 0 89");
        check(ranges[_i].op, &d);
    }
}

static const pir_op_def *const operations[] = {&pir_op_add, &pir_op_subtract, &pir_op_multiply,
                                               &pir_op_divide};

START_TEST(arithmetic) {
    draft d = draft_for(_i);
    int dims[] = {2, 3, 5, channels(&d)};
    for (int operand = 0; operand < 2; operand++) {
        bool whole = _i / 4 % 3 == operand;
        for (int i = whole ? 0 : ONE_OF(&d, int, 0, 0, 1, 3); i < 4; i++)
            APPEND(d.in, "%dx", whole || between(&d, 0, i == 3 ? 4 : 1) ? dims[i] : 1);
        APPEND(d.in, "f32 random%s", operand ? "" : "; ");
    }
    check(operations[_i % 4], &d);
}

START_TEST(arithmetic_with_repeated_numbers) {
    static const char *const numbers[] = {"", "1x", "3x1x1x", "2x3x1x1x", "2x1x1x1x", "5x1x", "2x1x5x1x"};
    draft d = draft_for(_i);
    char whole[32] = "", small[32] = "";
    APPEND(whole, "2x3x5x%dxf32 random", _i % 9 ? channels(&d) : 601);
    APPEND(small, "%sf32 random", numbers[_i % 7]);
    APPEND(d.in, "%s; %s", _i / 4 % 2 ? whole : small, _i / 4 % 2 ? small : whole);
    check(operations[_i % 4], &d);
}

/* Enough short rows for the repeated one to be spelt out, and for threads to start in the middle of an image.
 */
START_TEST(arithmetic_with_short_rows) {
    draft d = draft_for(_i);
    int length = ONE_OF(&d, int, 2, 3, 8, 24, 88, 127), rows = between(&d, 32, 60 + 2000 / length);
    APPEND(d.in, "3x%dx%dxf32 random; 3x%dx%dxf32 random", _i % 2 ? 1 : rows, length, _i % 2 ? rows : 1,
           length);
    check(&pir_op_subtract, &d);
}

START_TEST(gradient_compression) {
    draft d = draft_for(_i);
    APPEND(d.attrs, "sparsity:[%s],use_nesterov:%s,regular_coeff:0.1,regular_type:%d",
           _i % 2 ? "0.75" : "0.99", either(&d), _i % 3);
    add_same_shapes(&d, _i, 4);
    APPEND(d.in, "; 1xf32 [0]; 1xf32 [2]");
    check(&pir_op_dgc, &d);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, function, 0, PIR_COUNT(functions));
    tcase_add_loop_test(tests, function_far_from_zero, 0, PIR_COUNT(functions));
    tcase_add_loop_test(tests, function_in_each_part_of_its_range, 0, PIR_COUNT(ranges));
    tcase_add_loop_test(tests, arithmetic, 0, 72);
    tcase_add_loop_test(tests, arithmetic_with_repeated_numbers, 0, 56);
    tcase_add_loop_test(tests, arithmetic_with_short_rows, 0, 16);
    tcase_add_loop_test(tests, gradient_compression, 0, DRAWS);
}
