/* The all-reduce of a buffer that holds a compressed gradient, as fleet emits it. */
#include "passes/distribute/exchange.h"

#include "dialect/verify.h"
#include "generated/ops.h"
#include "tests/program_lines.h"
#include "tests/programs.h"
#include "tests/support.h"

#define WRITE(result, buffer, values, from, to)                                                           \
    "(%" result ") = 'pd_op.set_value_with_tensor' (%" buffer ", %" values ", %" from ", %" to ", %one) " \
    "{axes:[0],decrease_axes:[],none_axes:[]}\n"

/* clang-format off */
#define FILLED_BUFFER \
    INPUT("g", "4xf32") INPUT("number", "1xf32") INTS("zero", "0") INTS("one", "1") INTS("four", "4") INTS("eight", "8") \
    "(%u, %v, %message, %sparse, %k, %all) = 'pd_op.dgc' (%g, %g, %g, %g, %number, %number) {sparsity:[0.5]}\n" \
    LIST("both", "%g, %g") \
    "(%parts, %empty) = 'pd_op.coalesce_tensor' (%both) {dtype:float32,use_align:false}" \
    " : () -> vec[tensor<4xf32>,tensor<4xf32>], tensor<8xf32>\n" \
    WRITE("stale", "empty", "sparse", "zero", "four") \
    WRITE("half", "stale", "sparse", "zero", "four") \
    WRITE("full", "half", "g", "four", "eight")
/* clang-format on */

static size_t count_ops(const pir_program *program, const pir_op_def *def) {
    size_t count = 0;
    for (const pir_op *op = program->body.first; op; op = op->next) count += op->def == def;
    return count;
}

START_TEST(each_piece_is_summed_once) {
    pir_program *program;
    ASSERT_OK(parse_test_program(FILLED_BUFFER OP("sum", "all_reduce", "%full"), &program, ERR));
    ASSERT_OK(pir_exchange_messages(program, ERR));
    ASSERT_OK(pir_verify(program, ERR));
    ck_assert_uint_eq(count_ops(program, &pir_op_sparse_all_reduce), 1);
    ck_assert_uint_eq(count_ops(program, &pir_op_c_allreduce_sum), 1);
    ck_assert_uint_eq(count_ops(program, &pir_op_all_reduce), 0);
    pir_program_free(program);
}
END_TEST

START_TEST(a_second_sum_of_the_buffer_is_refused) {
    pir_program *program;
    ASSERT_OK(parse_test_program(
        FILLED_BUFFER OP("sum", "all_reduce", "%full") OP("again", "all_reduce", "%full"), &program, ERR));
    ASSERT_FAILS(pir_exchange_messages(program, ERR), "summed a second time");
    pir_program_free(program);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, each_piece_is_summed_once);
    tcase_add_test(tests, a_second_sum_of_the_buffer_is_refused);
}
