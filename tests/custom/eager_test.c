/* The typed eager functions. tests/kernels/ also puts each of its rows through pir_eager_call. */
#include "base/options.h"
#include "pirogue/eager_ops.h"
#include "tests/heap_watch.h"
#include "tests/support.h"
#include "tests/tensor_text.h"

static pir_arena arena;
static pir_eager *eager;
static pir_tensor *out;

static void set_up(void) {
    ASSERT_OK(pir_eager_create(&(pir_options){.threads = 2}, &eager, ERR));
}

static void tear_down(void) {
    pir_eager_free(eager);
    pir_arena_free(&arena);
}

static const pir_tensor *tensor(const char *text) {
    return parse_tensor(&arena, text);
}

static void consume(pir_tensor *got, const char *want) {
    ASSERT_OK(compare_tensors(got, tensor(want), 1e-6, ERR));
    pir_tensor_free(got);
}

#define ASSERT_GIVES(call, want) \
    do {                         \
        ASSERT_OK(call);         \
        consume(out, want);      \
    } while (0)

START_TEST(tensors_and_attributes_go_in_the_order_of_the_yaml) {
    const pir_tensor *x = tensor("2x2xf32 [1 2 3 4]");
    ASSERT_GIVES(pir_eager_matmul(eager, x, x, false, true, &out, ERR), "2x2xf32 [5 11 11 25]");
    ASSERT_GIVES(pir_eager_transpose(eager, x, PIR_INTS(1, 0), &out, ERR), "2x2xf32 [1 3 2 4]");
    ASSERT_GIVES(pir_eager_cast(eager, x, PIR_I32, &out, ERR), "2x2xi32 [1 2 3 4]");
    ASSERT_GIVES(pir_eager_full(eager, PIR_INTS(2), 1.5, PIR_F64, &out, ERR), "2xf64 [1.5 1.5]");
    ASSERT_GIVES(pir_eager_conv2d(eager, tensor("1x1x2x2xf32 [1 2 3 4]"), tensor("1x1x1x2xf32 [1 10]"),
                                  PIR_INTS(1, 1), PIR_INTS(0, 0), "EXPLICIT", PIR_INTS(1, 1), 1, "NCHW", &out,
                                  ERR),
                 "1x1x2x1xf32 [21 43]");
}

START_TEST(mutable_attributes_are_plain_values) {
    const pir_tensor *x = tensor("2x2xf32 [1 2 3 4]");
    ASSERT_GIVES(pir_eager_reshape(eager, x, PIR_INTS(-1), &out, ERR), "4xf32 [1 2 3 4]");
    ASSERT_GIVES(pir_eager_scale(eager, x, 0.5, 1, true, &out, ERR), "2x2xf32 [1.5 2 2.5 3]");
    ASSERT_GIVES(pir_eager_scale(eager, tensor("1xi64 [3]"), 2, 1, true, &out, ERR), "1xi64 [7]");
    ASSERT_GIVES(pir_eager_clip(eager, x, 1.5, 3, &out, ERR), "2x2xf32 [1.5 2 3 3]");
    ASSERT_GIVES(pir_eager_sum(eager, x, (pir_ints){0}, PIR_UNDEFINED, false, &out, ERR), "f32 [10]");
    ASSERT_GIVES(pir_eager_cumsum(eager, x, 0, false, false, false, &out, ERR), "2x2xf32 [1 2 4 6]");
}

START_TEST(lists_go_in_and_come_out) {
    const pir_tensor *parts[] = {tensor("1xi32 [1]"), tensor("2xi32 [2 3]")};
    ASSERT_GIVES(pir_eager_concat(eager, parts, 2, 0, &out, ERR), "3xi32 [1 2 3]");
    pir_tensor *pieces[3];
    ASSERT_OK(pir_eager_split(eager, tensor("3xi32 [1 2 3]"), PIR_INTS(2, 1), 0, pieces, 2, ERR));
    consume(pieces[0], "2xi32 [1 2]");
    consume(pieces[1], "1xi32 [3]");
    ck_assert_int_eq(pir_eager_split(eager, tensor("3xi32 [1 2 3]"), PIR_INTS(2, 1), 0, pieces, 3, ERR),
                     PIR_INVALID);
    ck_assert(!pieces[0] && !pieces[1] && !pieces[2]);
}

START_TEST(results_may_be_discarded_or_sized_by_data_and_keep_their_lod) {
    ASSERT_GIVES(pir_eager_topk(eager, tensor("3xf32 [5 9 7]"), 2, -1, true, true, NULL, &out, ERR),
                 "2xi64 [1 2]");
    ASSERT_GIVES(pir_eager_nonzero(eager, tensor("3xf32 [5 0 7]"), &out, ERR), "2x1xi64 [0 2]");
    ASSERT_GIVES(pir_eager_relu(eager, tensor("2xf32 [-1 2] lod[0 1 2]"), &out, ERR),
                 "2xf32 [0 2] lod[0 1 2]");
}

START_TEST(a_call_by_name_takes_defaults) {
    const pir_tensor *x = tensor("1xf32 [3]");
    const pir_eager_operand operands[] = {{"x", &x, 1}, {0}};
    const pir_eager_attr attrs[] = {{"bias", PIR_ATTR_I64, &(int64_t){4}}, {0}};
    const pir_eager_result results[] = {{"out", &out, 1}, {0}};
    ASSERT_GIVES(pir_eager_call(eager, "scale", operands, NULL, results, ERR), "1xf32 [3]");
    ASSERT_GIVES(pir_eager_call(eager, "pd_op.scale", operands, attrs, results, ERR), "1xf32 [7]");

    ASSERT_FAILS(pir_eager_call(eager, "scales", operands, NULL, results, ERR),
                 "scales: no op has this name");
    ASSERT_FAILS(pir_eager_call(eager, "pd_op.relu", operands, attrs, results, ERR),
                 "bias: the op has no such");
    ASSERT_FAILS(pir_eager_call(eager, "pd_op.cast", operands, NULL, results, ERR),
                 "the attribute dtype is missing");
    ASSERT_FAILS(pir_eager_call(eager, "pd_op.shape", operands, NULL, results, ERR),
                 "the op has no operand x");
    ASSERT_FAILS(pir_eager_call(eager, "pd_op.if", NULL, NULL, NULL, ERR), "does not run outside a program");
    ASSERT_FAILS(pir_eager_call(NULL, "pd_op.relu", operands, NULL, results, ERR), "it needs a pir_eager");
}

START_TEST(a_wrong_call_names_the_op_and_leaves_no_result) {
    const pir_tensor *x = tensor("2xf32 [1 2]"), *with_a_gap[] = {x, NULL};
    out = (pir_tensor *)x;
    ASSERT_FAILS(pir_eager_softmax(eager, x, 3, &out, ERR), "pd_op.softmax: axis 3 is outside [-1, 0]");
    ck_assert_ptr_null(out);
    ASSERT_FAILS(pir_eager_add(eager, x, NULL, &out, ERR), "pd_op.add: y is missing");
    ASSERT_FAILS(pir_eager_concat(eager, with_a_gap, 2, 0, &out, ERR), "x: item 1 is NULL");
    ASSERT_FAILS(pir_eager_reshape(eager, x, (pir_ints){NULL, 1}, &out, ERR), "shape: its items are NULL");
    ASSERT_FAILS(pir_eager_cast(eager, x, (pir_dtype)99, &out, ERR), "dtype: it is no dtype");
    ASSERT_FAILS(pir_eager_softmax(eager, tensor("1xi32 [1]"), 0, &out, ERR), "no kernel for int32");
    ASSERT_FAILS(pir_eager_gather(eager, x, tensor("1xi64 [2]"), 0, &out, ERR),
                 "pd_op.gather: index 2 is outside an axis of size 2");
    ck_assert_int_eq(pir_eager_softmax(eager, x, 3, &out, NULL), PIR_INVALID);
    ASSERT_GIVES(pir_eager_add(eager, x, x, &out, ERR), "2xf32 [2 4]");

    pir_eager *elsewhere;
    ASSERT_FAILS(pir_eager_create(&(pir_options){.device = "cuda"}, &elsewhere, ERR),
                 "run on the CPU, not on cuda");
}

static pir_status split_anew(const void *x) {
    pir_eager *own;
    pir_tensor *pieces[2] = {0};
    pir_status status = pir_eager_create(&(pir_options){.threads = 1}, &own, ERR);
    if (status == PIR_OK) status = pir_eager_split(own, x, PIR_INTS(2, 1), 0, pieces, 2, ERR);
    pir_eager_free(own);
    ck_assert(status == PIR_OK ? pieces[0] && pieces[1] : !pieces[0] && !pieces[1]);
    pir_tensor_free(pieces[0]);
    pir_tensor_free(pieces[1]);
    return status;
}

START_TEST(running_out_of_memory_is_an_error_and_leaks_nothing) {
    refuse_each_allocation(split_anew, tensor("3xi32 [1 2 3] lod[0 3]"));
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, tensors_and_attributes_go_in_the_order_of_the_yaml);
    tcase_add_test(tests, mutable_attributes_are_plain_values);
    tcase_add_test(tests, lists_go_in_and_come_out);
    tcase_add_test(tests, results_may_be_discarded_or_sized_by_data_and_keep_their_lod);
    tcase_add_test(tests, a_call_by_name_takes_defaults);
    tcase_add_test(tests, a_wrong_call_names_the_op_and_leaves_no_result);
    tcase_add_test(tests, running_out_of_memory_is_an_error_and_leaks_nothing);
}
