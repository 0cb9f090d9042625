/* Programs that no exporter writes, but a file may hold. The answers are worked by hand. */
#include "base/options.h"
#include "base/text.h"
#include "tests/program_lines.h"
#include "tests/programs.h"
#include "tests/support.h"
#include "tests/tensor_text.h"

typedef struct {
    const char *name, *text, *in;
    const char *want, *error; /* of the second run */
} program_case;

/* clang-format off */
static const program_case cases[] = {
    {"a weight of which only a part is known is not packed",
     INPUT("x", "1x1xf32") INTS("one", "1,1") FULL("two", "1,1", "float32", 2) FULL("axis", "1", "int32", 1)
     "(%sized) = 'pd_op.reshape' (%x, %one) {}\n"
     "(%both) = 'builtin.combine' (%two, %sized) {}\n"
     "(%weight) = 'pd_op.concat' (%both, %axis) {}\n"
     "(%y) = 'pirogue.fused_linear' (%x, %weight, <<NULL VALUE>>) {}\n" OUTPUT("y", 0),
     "1x1xf32 [3]", "1x2xf32 [6 9]"},

    {"a fused op in float64 keeps its weight",
     INPUT("x", "1x1xf64") FULL("weight", "1,2", "float64", 2) FULL("three", "1", "float32", 3)
     "(%product) = 'pirogue.fused_linear' (%x, %weight, <<NULL VALUE>>) {}\n"
     "(%y) = 'pd_op.scale' (%product, %three) {}\n" OUTPUT("y", 0),
     "1x1xf64 [5]", "1x2xf64 [30 30]"},

    {"a fused op with an empty weight absorbs nothing",
     INPUT("x", "1x0xf32") FULL("weight", "0,2", "float32", 2) FULL("three", "1", "float32", 3)
     "(%product) = 'pirogue.fused_linear' (%x, %weight, <<NULL VALUE>>) {}\n"
     "(%y) = 'pd_op.scale' (%product, %three) {bias:1}\n" OUTPUT("y", 0),
     "1x0xf32 []", "1x2xf32 [1 1]"},

    {"every spelling of channels last stays so after a convolution",
     INPUT("x", "1x1x2x1xf32") FULL("filter", "2,1,1,1", "float32", 1) FULL("zero", "1", "float32", 0)
     FULL("four", "1", "float32", 4)
     "(%image) = 'pd_op.conv2d' (%x, %filter) {}\n"
     "(%y, %a, %b, %c, %d, %e) = 'pd_op.batch_norm' (%image, %zero, %four, <<NULL VALUE>>, <<NULL VALUE>>)"
     " {is_test:true,epsilon:0,data_format:'NLC'}\n" OUTPUT("y", 0),
     "1x1x2x1xf32 [2 6]", "1x2x2x1xf32 [1 3 1 3]"},

    {"a running mean that is also the scale is not updated in place",
     INPUT("x", "2x1xf32") INTS("rows", "0") FULL("one", "1", "float32", 1) OP("top", "max", "%x, %rows")
     "(%y, %mean, %b, %c, %d, %e) = 'pd_op.batch_norm' (%x, %top, %one, %top, <<NULL VALUE>>)"
     " {momentum:0,epsilon:0}\n" OUTPUT("y", 0) OUTPUT("mean", 1),
     "2x1xf32 [1 3]", "2x1xf32 [-3 3]"},

    {"a parameter cannot come back with another dtype",
     INPUT("x", "4xi8") "(%p) = 'builtin.parameter' () {parameter_name:'p'} : () -> tensor<4xf64>\n"
     "(%y) = 'pd_op.exp' (%p) {}\n"
     "() = 'builtin.set_parameter' (%x) {parameter_name:'p'}\n" OUTPUT("y", 0),
     "4xi8 [1 2 3 4]", .error = "it is read as float64, but int8 [4] has been stored in it"},
};
/* clang-format on */

static void check_program(const program_case *c, bool as_written) {
    const pir_options options = {.as_written = as_written, .threads = 1};
    pir_model *model;
    pir_runner *runner;
    pir_arena arena = {0};
    ck_assert_msg(make_test_model_with(c->text, &options, &model, ERR) == PIR_OK, "%s: %s", c->name,
                  test_error.text);
    ASSERT_OK(pir_runner_create(model, &options, &runner, ERR));
    ASSERT_OK(pir_runner_set_input(runner, "x", parse_tensor(&arena, c->in), ERR));
    pir_status status = pir_runner_run(runner, ERR);
    if (status == PIR_OK) status = pir_runner_run(runner, ERR);
    if (status == PIR_OK && c->want)
        status = compare_tensors(pir_runner_output(runner, 0), parse_tensor(&arena, c->want), 0, ERR);
    if (c->error)
        ASSERT_FAILS(status, c->error);
    else
        ck_assert_msg(status == PIR_OK, "%s: %s", c->name, test_error.text);
    pir_arena_free(&arena);
    pir_runner_free(runner);
    pir_model_free(model);
}

START_TEST(program_gives_its_answer) {
    check_program(&cases[_i / 2], _i % 2);
}
END_TEST

/* Each turn moves the values one place down, and a longer one comes in at the top. */
START_TEST(a_change_of_size_passes_through_many_loop_values) {
    enum { VALUES = 20 };
    pir_text t = {0};
    pir_text_put(&t, INPUT("x", "1xf32") FULL("zero", "1", "int64", 0) FULL("turns", "1", "int64", 20)
                         INTS("two", "2") "(%go) = 'pd_op.less_than' (%zero, %turns) {}\n (%count, %y");
    for (int i = 1; i < VALUES; i++) pir_text_printf(&t, ", %%r%d", i);
    pir_text_put(&t, ") = 'pd_op.while' (%go, %zero");
    for (int i = 0; i < VALUES; i++) pir_text_put(&t, ", %x");
    pir_text_put(&t, ") {} { ^%i: tensor<1xi64>");
    for (int i = 0; i < VALUES; i++) pir_text_printf(&t, ", %%v%d: tensor<1xf32>", i);
    pir_text_put(&t,
                 "\n(%next) = 'pd_op.increment' (%i) {}\n (%again) = 'pd_op.less_than' (%next, %turns) {}\n"
                 "(%longer) = 'pd_op.tile' (%x, %two) {}\n () = 'cf.yield' (%again, %next");
    for (int i = 1; i < VALUES; i++) pir_text_printf(&t, ", %%v%d", i);
    pir_text_put(&t, ", %longer) {} }\n" OUTPUT("y", 0));
    check_program(&(program_case){"many loop values", pir_text_string(&t), "1xf32 [7]", "2xf32 [7 7]"},
                  false);
    pir_text_release(&t);
}
END_TEST

START_TEST(a_constant_in_a_file_has_no_value) {
    pir_model *model;
    ASSERT_FAILS(make_test_model("(%y) = 'pirogue.constant' () {} : () -> tensor<3xf32>\n" OUTPUT("y", 0), _i,
                                 &model, ERR),
                 "has no value");
}
END_TEST

START_TEST(the_content_of_an_outline_is_never_read) {
    static const char text[] = INTS(
        "flat",
        "-1") "(%none) = 'builtin.combine' () {}\n"
              "(%outline) = 'pirogue.outline' (%none) {shape:[2,3],from_axes:[],to_axes:[],dtype:float32}\n"
              "(%y) = 'pd_op.reshape' (%outline, %flat) {}\n" OUTPUT("y", 0);
    pir_model *model;
    ASSERT_FAILS(make_test_model(text, _i, &model, ERR), "x is an outline, which has no content");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_content_of_an_outline_is_never_read, 0, 2);
    tcase_add_test(tests, a_change_of_size_passes_through_many_loop_values);
    tcase_add_loop_test(tests, a_constant_in_a_file_has_no_value, 0, 2);
    tcase_add_loop_test(tests, program_gives_its_answer, 0, 2 * PIR_COUNT(cases));
}
