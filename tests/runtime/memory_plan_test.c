#include "base/options.h"
#include "base/text.h"
#include "generated/ops.h"
#include "runtime/runner.h"
#include "tests/heap_watch.h"
#include "tests/program_lines.h"
#include "tests/programs.h"
#include "tests/support.h"

enum { SHAPES = 5000, LONGEST_SIDE = 24, CHANNELS = 8 };

#define CONCAT(name, pieces, axis)                                                \
    "(%axis" name ") = 'pd_op.full' () {shape:[1],dtype:int32,value:" #axis "}\n" \
    "(%list" name ") = 'builtin.combine' (" pieces ") {}\n"                       \
    "(%" name ") = 'pd_op.concat' (%list" name ", %axis" name ") {}\n"

typedef struct {
    pir_model *model;
    pir_runner *runner;
} session;

static session open_session(const char *text, bool optimize) {
    session s;
    ASSERT_OK(make_test_model(text, optimize, &s.model, ERR));
    ASSERT_OK(pir_runner_create(s.model, &(pir_options){.threads = 1}, &s.runner, ERR));
    return s;
}

static void close_session(session s) {
    pir_runner_free(s.runner);
    pir_model_free(s.model);
}

static bool run(session s, pir_type type, float *data) {
    pir_tensor x = {type, data};
    return pir_runner_set_input(s.runner, "x", &x, ERR) == PIR_OK && pir_runner_run(s.runner, ERR) == PIR_OK;
}

/* It has scratch memory, a result that the plan computes, and one whose size depends on the data. */
static const char network[] = INPUT("x", "-1x8x-1x-1xf32") /* */
    "(%w) = 'builtin.parameter' () {parameter_name:'w'} : () -> tensor<8x8x3x3xf32>\n"
    "(%y) = 'pd_op.conv2d' (%x, %w) {strides:[1,1],paddings:[1,1],dilations:[1,1],groups:1}\n"
    "(%ones) = 'pd_op.full' () {shape:[1],dtype:float32,value:1}\n"
    "(%like) = 'pd_op.full_like' (%y, %ones) {dtype:float32}\n"
    "(%z) = 'pd_op.add' (%y, %like) {}\n" CONCAT("both", "%z, %y", 1) /* */
    "(%places) = 'pd_op.nonzero' (%like) {}\n" OUTPUT("both", 0) OUTPUT("places", 1);

static float pixels[CHANNELS * LONGEST_SIDE * LONGEST_SIDE];

static size_t bytes_for_random_shapes(session s, int count) {
    size_t before = allocated_bytes;
    uint64_t seed = 1;
    bool ran = true;
    for (int i = 0; i < count && ran; i++) {
        int64_t height = 1 + next_random(&seed) % LONGEST_SIDE, width = 1 + next_random(&seed) % LONGEST_SIDE;
        ran = run(s, PIR_TYPE(PIR_F32, 1, CHANNELS, height, width), pixels);
    }
    ck_assert_msg(ran, "%s", test_error.text);
    return allocated_bytes - before;
}

START_TEST(after_the_largest_shape_no_other_takes_a_byte) {
    session s = open_session(network, true);
    size_t before = allocated_bytes;
    for (int i = 0; i < 2; i++) /* the second plan gathers the first one's working memory into one block */
        ck_assert(run(s, PIR_TYPE(PIR_F32, 1, CHANNELS, LONGEST_SIDE, LONGEST_SIDE - i), pixels));
    ck_assert_uint_gt(allocated_bytes - before, 2 * sizeof pixels); /* the count works */
    ck_assert_uint_eq(bytes_for_random_shapes(s, SHAPES), 0);
    close_session(s);
}
END_TEST

START_TEST(growing_shapes_seldom_allocate) {
    enum { LONGEST = 4096 };
    static float row[LONGEST];
    session s = open_session(INPUT("x", "-1xf32") "(%y) = 'pd_op.relu' (%x) {}\n" OUTPUT("y", 0), true);
    bool ran = run(s, PIR_TYPE(PIR_F32, 1), row);
    size_t before = allocations;
    for (int64_t length = 2; length <= LONGEST; length++) ran &= run(s, PIR_TYPE(PIR_F32, length), row);
    size_t count = allocations - before;
    ck_assert(ran);
    ck_assert_uint_le(count, 12); /* one for each doubling */
    close_session(s);
}
END_TEST

/* Of the last concatenation. */
static int pieces_in_place(const pir_runner *runner) {
    size_t index = runner->schedule->step_count - 1;
    while (runner->schedule->steps[index].op->def != &pir_op_concat) index--;
    const pir_concat_args *a = runner->steps[index].args;
    int count = 0;
    for (size_t i = 0, offset = 0; i < a->x.count; offset += pir_bytes(a->x.at[i++]))
        count += a->x.at[i]->data == (char *)a->out->data + offset;
    return count;
}

#define PIECES \
    INPUT("x", "-1x-1xf32") "(%two) = 'pd_op.add' (%x, %x) {}\n(%three) = 'pd_op.add' (%two, %x) {}\n"

static const struct {
    const char *text;
    int64_t rows, columns;
    int in_place;
    float multiples[4]; /* of x, in each piece of the result */
} joins[] = {
    {PIECES CONCAT("y", "%three, %two", 1) OUTPUT("y", 0), 1, 16, 2, {3, 2}},
    {PIECES CONCAT("y", "%three, %two", 0) OUTPUT("y", 0), 2, 16, 2, {3, 2}},
    {PIECES CONCAT("y", "%three, %two", 1) OUTPUT("y", 0), 1, 5, 1, {3, 2}}, /* the second is not aligned */
    {PIECES CONCAT("y", "%x, %two, %two, %three", 1) OUTPUT("y", 0), 1, 16, 2, {1, 2, 2, 3}},
    {PIECES CONCAT("y", "%three, %two", 1) OUTPUT("y", 0) OUTPUT("two", 1),
     1,
     16,
     1,
     {3, 2}}, /* still needed */
    {PIECES CONCAT("y", "%three, %two", 1) "(%four) = 'pd_op.add' (%x, %x) {}\n" CONCAT("z", "%four, %y", 1)
         OUTPUT("z", 0),
     1,
     16,
     2,
     {2, 3, 2}},
};

START_TEST(pieces_that_lie_end_to_end_are_written_in_place) {
    float x[32];
    for (size_t i = 0; i < PIR_COUNT(x); i++) x[i] = (float)i + 1;
    session s = open_session(joins[_i].text, false);
    for (int again = 0; again < 2; again++) {
        ck_assert_msg(run(s, PIR_TYPE(PIR_F32, joins[_i].rows, joins[_i].columns), x), "%s", test_error.text);
        ck_assert_int_eq(pieces_in_place(s.runner), joins[_i].in_place);
        const pir_tensor *y = pir_runner_output(s.runner, 0);
        size_t length = (size_t)(joins[_i].rows * joins[_i].columns), pieces = 0;
        while (pieces < PIR_COUNT(joins->multiples) && joins[_i].multiples[pieces] != 0) pieces++;
        ck_assert_uint_eq(pir_count(y), pieces * length);
        for (size_t i = 0; i < pir_count(y); i++)
            ck_assert_float_eq(((const float *)y->data)[i], joins[_i].multiples[i / length] * x[i % length]);
    }
    close_session(s);
}
END_TEST

START_TEST(pieces_that_interleave_are_copied) {
    enum { COLUMNS = 16 };
    float x[2][COLUMNS] = {{1}, {10}};
    session s = open_session(joins[0].text, false);
    ck_assert(run(s, PIR_TYPE(PIR_F32, 2, COLUMNS), *x));
    const float want[4][COLUMNS] = {{3}, {2}, {30}, {20}};
    ck_assert_mem_eq(pir_runner_output(s.runner, 0)->data, want, sizeof want);
    close_session(s);
}
END_TEST

/* The ops make %y from the input %x, and must need no more memory than %y has. */
static void assert_runs_in_one_tensor(const char *ops) {
    static float x[1024];
    pir_text text = {0};
    pir_text_printf(&text, "%s%s\n%s", INPUT("x", "-1xf32"), ops, OUTPUT("y", 0));
    session s = open_session(pir_text_string(&text), true);
    ck_assert_msg(run(s, PIR_TYPE(PIR_F32, PIR_COUNT(x)), x), "%s", test_error.text);
    ck_assert_uint_eq(s.runner->memory.capacity, sizeof x);
    close_session(s);
    pir_text_release(&text);
}

START_TEST(a_chain_of_ops_runs_in_one_tensor) {
    enum { OPS = 50 };
    pir_text ops = {0};
    pir_text_put(&ops, OP("1", "tanh", "%x"));
    for (int i = 1; i < OPS; i++) pir_text_printf(&ops, "(%%%d) = 'pd_op.tanh' (%%%d) {}\n", i + 1, i);
    pir_text_printf(&ops, "(%%y) = 'pd_op.tanh' (%%%d) {}", OPS);
    assert_runs_in_one_tensor(pir_text_string(&ops));
    pir_text_release(&ops);
}
END_TEST

START_TEST(a_chain_of_gradients_runs_in_one_tensor) {
    assert_runs_in_one_tensor("(%a) = 'pd_op.relu_grad' (%x, %x) {}\n (%b) = 'pd_op.gelu_grad' (%x, %a) {}\n"
                              "(%y, %unread) = 'pd_op.add_grad' (%x, %x, %b) {}");
}
END_TEST

START_TEST(a_gradient_that_nothing_reads_has_no_memory) {
    assert_runs_in_one_tensor("(%unread, %y) = 'pd_op.multiply_grad' (%x, %x, %x) {}");
    assert_runs_in_one_tensor("(%y, %unread) = 'pd_op.multiply_grad' (%x, %x, %x) {}");
}
END_TEST

START_TEST(an_operand_whose_shape_alone_counts_is_not_kept) {
    assert_runs_in_one_tensor("(%a) = 'pd_op.tanh' (%x) {}\n (%b) = 'pd_op.add' (%a, %x) {}\n"
                              "(%c) = 'pd_op.exp' (%b) {}\n (%y) = 'pd_op.flatten_grad' (%a, %c) {}");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, after_the_largest_shape_no_other_takes_a_byte);
    tcase_add_test(tests, growing_shapes_seldom_allocate);
    tcase_add_loop_test(tests, pieces_that_lie_end_to_end_are_written_in_place, 0, PIR_COUNT(joins));
    tcase_add_test(tests, pieces_that_interleave_are_copied);
    tcase_add_test(tests, a_chain_of_ops_runs_in_one_tensor);
    tcase_add_test(tests, a_chain_of_gradients_runs_in_one_tensor);
    tcase_add_test(tests, a_gradient_that_nothing_reads_has_no_memory);
    tcase_add_test(tests, an_operand_whose_shape_alone_counts_is_not_kept);
}
