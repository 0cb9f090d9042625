/* The harness must catch a wrong answer, a kernel that strays, and a tuned kernel that nobody compares. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "generated/kernels.h"
#include "tests/kernels/comparisons.h"
#include "tests/kernels/row_check.h"
#include "tests/tensor_text.h"

static const struct {
    const char *got, *want, *verdict;
} wrong_answers[] = {
    {"2xf32 [1 2.5]", "2xf32 [1 2]", "element 1 is 2.5, not 2"},
    {"2xf32 [inf 2.5]", "2xf32 [inf 2]", "element 1 is 2.5, not 2"},
    {"2xf32 [-3e38 2.5]", "2xf32 [-3e38 2]", "element 1 is 2.5, not 2"},
    {"f32 [nan]", "f32 [1]", "nan, not 1"},
    {"f32 [1]", "f32 [nan]", "is 1, not nan"},
    {"f32 [-inf]", "f32 [inf]", "is -inf, not inf"},
    {"i64 [9007199254740993]", "i64 [9007199254740992]", "is 9007199254740993, not"},
    {"c64 [1 2]", "c64 [1 3]", "element 1 is 2, not 3"},
    {"c128 [1.5 2]", "c128 [1.25 2]", "element 0 is 1.5, not 1.25"},
    {"1x2xf32 [1 2]", "2xf32 [1 2]", "it is float32 [1, 2], not float32 [2]"},
    {"f64 [1]", "f32 [1]", "it is float64 [], not float32 []"},
    {"2xf32 [1 2] lod[0 2]", "2xf32 [1 2] lod[0 1 2]", "another LoD"},
    {"2xf32", "2xf32 [1 2]", "no data"},
};

START_TEST(a_wrong_answer_is_caught) {
    pir_arena arena = {0};
    pir_tensor *got = parse_tensor(&arena, wrong_answers[_i].got),
               *want = parse_tensor(&arena, wrong_answers[_i].want);
    ASSERT_OK(compare_tensors(want, want, 0, ERR));
    ASSERT_FAILS(compare_tensors(got, want, 1e-4, ERR), wrong_answers[_i].verdict);
    pir_arena_free(&arena);
}

enum { COUNT = 7 };

static const pir_op_case row = {"seven", &pir_op_relu, "", "7xf32 [1 2 3 4 5 6 7]", "7xf32 [1 2 3 4 5 6 7]"};

typedef struct {
    enum { OPERAND, RESULT } tensor;
    enum { READS, WRITES } access;
    int index;
    const char *verdict;
} slip;

static const slip slips[] = {
    {OPERAND, READS, COUNT - 1, "passed"},
    {OPERAND, READS, COUNT, "careless, against a fence: it touched memory outside"},
    {OPERAND, READS, -1, "careless, on two threads, sharing memory: it touched memory outside"},
    {RESULT, READS, COUNT, "it touched memory outside"},
    {RESULT, READS, -1, "it touched memory outside"},
    {RESULT, WRITES, COUNT, "careless, alone: it wrote outside result out"},
    {RESULT, WRITES, -1, "careless, alone: it wrote outside result out"},
    {RESULT, WRITES, COUNT + 15, "it wrote outside result out"},
    {OPERAND, WRITES, COUNT, "it wrote outside operand x"},
    {OPERAND, WRITES, 0, "it changed operand x"},
};
static const slip *current;

static pir_status run_carelessly(pir_context *ctx, const void *args, pir_error *err) {
    const pir_relu_args *a = args;
    memmove(a->out->data, a->x->data, COUNT * sizeof(float));
    volatile float *element = (float *)(current->tensor == OPERAND ? a->x : a->out)->data + current->index;
    static volatile float seen;
    if (current->access == WRITES)
        *element = seen;
    else
        seen = *element;
    return PIR_OK;
}

static pir_kernel careless_kernel(void) {
    pir_kernel kernel = pir_kernels_of(&pir_builtin_kernels, row.op).kernels[0];
    kernel.name = "careless";
    kernel.isa = PIR_ISA_PORTABLE;
    kernel.run = run_carelessly;
    return kernel;
}

/* In a process of its own, which a fence may end. */
static void tell_verdict(void) {
    pir_kernel kernel = careless_kernel();
    bool ran = false;
    pir_status status = check_in_every_manner(&row, &kernel, NULL, &ran, ERR);
    fprintf(stderr, "%s\n", status != PIR_OK ? test_error.text : ran ? "passed" : "never ran");
}

START_TEST(a_stray_access_is_caught) {
    current = &slips[_i];
    FILE *messages = tmpfile();
    ck_assert_ptr_nonnull(messages);
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        dup2(fileno(messages), STDERR_FILENO);
        tell_verdict();
        _exit(EXIT_SUCCESS);
    }
    ck_assert_int_eq(waitpid(child, NULL, 0), child);
    char verdict[256] = "";
    rewind(messages);
    ck_assert_ptr_nonnull(fgets(verdict, sizeof verdict, messages));
    fclose(messages);
    ASSERT_CONTAINS(verdict, current->verdict);
}

#define LINE(rest) "<pd_op.relu careless> " rest "\n"
#define FOUR_EVEN LINE("even [2]") LINE("even [4]") LINE("even [6]") LINE("even [8]")

START_TEST(too_few_comparisons_are_caught) {
    pir_kernel kernel = careless_kernel();
    ASSERT_FAILS(check_was_compared("<pd_op.relu6 careless> odd [3]\n", &kernel, ERR), "on 0 shapes");
    ASSERT_FAILS(check_was_compared(FOUR_EVEN FOUR_EVEN, &kernel, ERR), "on 4 shapes");
    ASSERT_FAILS(check_was_compared(FOUR_EVEN LINE("even [10]"), &kernel, ERR), "is odd");
    ASSERT_OK(check_was_compared(FOUR_EVEN LINE("odd [3]"), &kernel, ERR));
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_wrong_answer_is_caught, 0, PIR_COUNT(wrong_answers));
    tcase_add_loop_test(tests, a_stray_access_is_caught, 0, PIR_COUNT(slips));
    tcase_add_test(tests, too_few_comparisons_are_caught);
}
