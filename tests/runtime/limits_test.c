/* The limit on memory and the deadline. test_run_limits.py has the same refusals under the system's caps. */
#include "base/options.h"
#include "base/text.h"
#include "pirogue/eager.h"
#include "runtime/runner.h"
#include "tests/program_lines.h"
#include "tests/programs.h"
#include "tests/support.h"

enum { MIB = 1 << 20, LIMIT = 8 * MIB };

#define FEED INPUT("n", "1xi64")
#define FETCH OUTPUT("out", 0)
#define ONE FULL("one", "1", "int64", 1)
#define FIVE_MIB(name) "(%" name ") = 'pd_op.uniform' (%five, %low, %low) {dtype:float32,seed:0}\n"
#define SIZES                                                             \
    "(%five) = 'pd_op.full_int_array' () {value:[1310720],dtype:int64}\n" \
    "(%low) = 'pd_op.full' () {shape:[1],value:0}\n"
/* Goes round `n` times, with the count in %i. */
#define LOOP(initial, type, body)                                                                       \
    "(%zero) = 'pd_op.full' () {shape:[1],value:0,dtype:int64}\n"                                       \
    "(%go) = 'pd_op.less_than' (%zero, %n) {}\n"                                                        \
    "(%count, %last) = 'pd_op.while' (%go, %zero, " initial ") {} {\n^%i: tensor<1xi64>, %value: " type \
    "\n" body "(%j) = 'pd_op.add' (%i, %one) {}\n (%more) = 'pd_op.less_than' (%j, %n) {}\n"            \
    "() = 'cf.yield' (%more, %j, %next) {} }\n (%out) = 'pd_op.numel' (%count) {}\n"

typedef struct {
    const char *name, *text;
    const char *blamed;
    int64_t too_much; /* a value of n. The run with n = 2 fits; with 0, no model is made or no run fits */
} refusal;

static const refusal refusals[] = {
    {"one planned tensor", FEED "(%out) = 'pd_op.full' () {shape:[1000000,1000000],value:1}\n" FETCH,
     "float32 [1000000, 1000000] takes 3.638 TiB"},
    {"an empty tensor with huge sides",
     FEED "(%out) = 'pd_op.full' () {shape:[1000000,0,1000000],value:1}\n" FETCH, "counts as 3.638 TiB"},
    {"the plan", FEED SIZES FIVE_MIB("a") FIVE_MIB("b") "(%out) = 'pd_op.add' (%a, %b) {}\n" FETCH,
     "the tensors"},
    {"the weights", FEED WEIGHT("out", "2100000xf32") FETCH, "takes 8.011 MiB"},
    {"the weights together",
     FEED WEIGHT("a", "1310720xf32") WEIGHT("b", "1310720xf32") "(%out) = 'pd_op.add' (%a, %b) {}\n" FETCH,
     "the weights"},
    {"a size from the data", FEED ONE "(%out) = 'pd_op.expand' (%one, %n) {}\n" FETCH, "expand", 1 << 30},
    {"scratch",
     FEED "(%one) = 'pd_op.full' () {shape:[1],value:1}\n (%x) = 'pd_op.expand' (%one, %n) {}\n"
          "(%out, %at) = 'pd_op.argsort' (%x) {}\n" FETCH,
     "argsort", 400000},
    {"a loop value that doubles",
     FEED ONE LOOP("%one", "tensor<-1xi64>",
                   "(%two) = 'pd_op.full_int_array' () {value:[2],dtype:int64}\n"
                   "(%next) = 'pd_op.tile' (%value, %two) {}\n") FETCH,
     "while", 100},
    {"a tensor array",
     FEED ONE
     "(%row) = 'pd_op.full' () {shape:[1000],value:1}\n"
     "(%array) = 'pd_op.create_array' () {dtype:float32}\n" LOOP(
         "%array", "pd_op.tensor_array<f32>", "(%next) = 'pd_op.array_write_' (%value, %row, %i) {}\n") FETCH,
     "array_write", 100000},
};

static pir_status run_with(pir_runner *runner, int64_t n) {
    pir_tensor input = {PIR_TYPE(PIR_I64, 1), &n};
    PIR_CHECK(pir_runner_set_input(runner, "n", &input, ERR));
    return pir_runner_run(runner, ERR);
}

static void check_refused(pir_status status, const char *blamed) {
    ck_assert_msg(status == PIR_NO_MEMORY, "status %d: %s", status, status ? test_error.text : "");
    ASSERT_CONTAINS(test_error.text, blamed);
    ASSERT_CONTAINS(test_error.text, "over the memory limit of 8 MiB; --max-memory");
}

START_TEST(what_would_pass_the_limit_is_refused) {
    const refusal *r = &refusals[_i / 2];
    pir_model *model;
    pir_runner *runner = NULL;
    pir_status status =
        make_test_model_with(r->text, &(pir_options){.as_written = _i % 2, .max_memory = LIMIT}, &model, ERR);
    if (status == PIR_OK) ASSERT_OK(pir_runner_create(model, &(pir_options){.threads = 1}, &runner, ERR));
    check_refused(runner ? run_with(runner, r->too_much) : status, r->blamed);
    if (r->too_much) ASSERT_OK(run_with(runner, 2));
    if (runner) {
        ck_assert_uint_le(runner->budget.held, LIMIT);
        pir_runner_trim(runner);
        ck_assert_uint_eq(runner->budget.held, model->budget.held);
    }
    pir_runner_free(runner);
    pir_model_free(model);
}
END_TEST

/* Each step is worth folding, and together they would make a weight of 4^16 bytes. */
START_TEST(folding_stays_within_the_limit) {
    pir_text text = {0};
    pir_text_put(&text, FEED "(%four) = 'pd_op.full_int_array' () {value:[4],dtype:int64}\n"
                             "(%v0) = 'pd_op.full' () {shape:[1],value:1,dtype:uint8}\n");
    for (int i = 0; i < 16; i++)
        pir_text_printf(&text, "(%%v%d) = 'pd_op.tile' (%%v%d, %%four) {}\n", i + 1, i);
    pir_text_put(&text, "(%out) = 'pd_op.assign' (%v16) {}\n" FETCH);
    pir_model *model;
    pir_runner *runner;
    ASSERT_OK(make_test_model_with(pir_text_string(&text), &(pir_options){.max_memory = LIMIT}, &model, ERR));
    ck_assert_uint_le(model->budget.held, LIMIT / 2);
    ASSERT_OK(pir_runner_create(model, NULL, &runner, ERR));
    check_refused(run_with(runner, 0), "tile");
    pir_runner_free(runner);
    pir_model_free(model);
    pir_text_release(&text);
}
END_TEST

static const char layer[] = "(%x) = 'pd_op.feed' () {name:'x',col:0} : () -> tensor<1x1200xf32>\n" WEIGHT(
    "w", "1200x1200xf32") "(%out) = 'pd_op.matmul' (%x, %w) {}\n" FETCH;

/* The weight takes 5.5 MiB, and for a moment both of its forms exist. */
START_TEST(packing_counts_and_the_original_then_does_not) {
    pir_model *model;
    check_refused(make_test_model_with(layer, &(pir_options){.max_memory = LIMIT}, &model, ERR), "matmul");
    ASSERT_OK(make_test_model_with(layer, &(pir_options){.max_memory = (size_t)2 * LIMIT}, &model, ERR));
    ck_assert_uint_eq(model->budget.held, pir_arena_capacity(&model->packed));
    pir_model_free(model);
}
END_TEST

START_TEST(a_parameter_that_starts_as_zeros_counts) {
    static const char text[] = "(%out) = \"builtin.parameter\" () {parameter_name:\"p\",persistable:[false]}"
                               " : () -> tensor<1000000x1000000xf32>";
    pir_model *model;
    check_refused(
        pir_model_load_memory(text, strlen(text), NULL, 0, &(pir_options){.max_memory = LIMIT}, &model, ERR),
        "parameter \"p\"");
}
END_TEST

START_TEST(a_runner_may_have_a_limit_of_its_own) {
    pir_model *model;
    pir_runner *runner;
    static const char text[] = FEED ONE "(%out) = 'pd_op.expand' (%one, %n) {}\n" FETCH;
    ASSERT_OK(make_test_model_with(text, &(pir_options){.max_memory = MIB}, &model, ERR));
    ASSERT_OK(pir_runner_create(model, &(pir_options){.threads = 1, .max_memory = LIMIT}, &runner, ERR));
    ASSERT_OK(run_with(runner, MIB / 2));
    check_refused(run_with(runner, MIB + 1), "expand");
    pir_runner_free(runner);
    pir_model_free(model);
}
END_TEST

START_TEST(the_default_limit_refuses_what_no_machine_has) {
    pir_budget budget = {0};
    ASSERT_OK(pir_budget_spend(&budget, (size_t)100 * MIB, ERR));
    ASSERT_FAILS(pir_budget_spend(&budget, (size_t)1 << 50, ERR),
                 "1 PiB on top of the 100 MiB in use is over");
    ASSERT_FAILS(pir_budget_spend(&budget, SIZE_MAX, ERR), "over the memory limit");
}
END_TEST

START_TEST(eager_calls_have_the_limit_too) {
    pir_eager *eager;
    ASSERT_OK(pir_eager_create(&(pir_options){.threads = 1, .max_memory = LIMIT}, &eager, ERR));
    for (int call = 0; call < 4; call++) { /* results that the caller has taken no longer count */
        pir_tensor *out;
        pir_ints shape = PIR_INTS(call == 2 ? LIMIT : MIB);
        pir_status status = pir_eager_call(
            eager, "full", NULL,
            (pir_eager_attr[]){{"shape", PIR_ATTR_I64S, &shape}, {"value", PIR_ATTR_F64, &(double){1}}, {0}},
            (pir_eager_result[]){{"out", &out, 1}, {0}}, ERR);
        if (call == 2)
            check_refused(status, "takes 32 MiB");
        else
            ASSERT_OK(status);
        pir_tensor_free(out);
    }
    pir_eager_free(eager);
}
END_TEST

START_TEST(a_deadline_ends_an_endless_loop) {
    static const char text[] =
        FEED ONE LOOP("%one", "tensor<1xi64>", "(%next) = 'pd_op.abs' (%value) {}\n") FETCH;
    const pir_options hasty = {.threads = 1, .deadline = 0.01}, plain = {.threads = 1};
    pir_model *model;
    pir_runner *runner;
    ASSERT_OK(make_test_model_with(text, _i ? &hasty : &plain, &model, ERR));
    ASSERT_OK(pir_runner_create(model, _i ? &plain : &hasty, &runner, ERR));
    ASSERT_FAILS(run_with(runner, INT64_MAX), "still running at the deadline of 0.01 seconds; --deadline");
    ASSERT_OK(run_with(runner, 0));
    pir_runner_free(runner);
    pir_model_free(model);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, what_would_pass_the_limit_is_refused, 0, 2 * PIR_COUNT(refusals));
    tcase_add_test(tests, folding_stays_within_the_limit);
    tcase_add_test(tests, packing_counts_and_the_original_then_does_not);
    tcase_add_test(tests, a_parameter_that_starts_as_zeros_counts);
    tcase_add_test(tests, a_runner_may_have_a_limit_of_its_own);
    tcase_add_test(tests, the_default_limit_refuses_what_no_machine_has);
    tcase_add_test(tests, eager_calls_have_the_limit_too);
    tcase_add_loop_test(tests, a_deadline_ends_an_endless_loop, 0, 2);
}
