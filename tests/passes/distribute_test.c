/* Where pir_distribute puts its ops, and what it warns of and refuses. tests/python/ trains with the results.
 */
#include "passes/distribute.h"

#include "base/text.h"
#include "dialect/verify.h"
#include "generated/ops.h"
#include "passes/passes.h"
#include "tests/program_lines.h"
#include "tests/programs.h"
#include "tests/support.h"

#define TRAINED(name) \
    WEIGHT(name, "8xf32") WEIGHT(name "_velocity", "8xf32") OP(name "_g", "tanh_grad", "%" name ", %x")
#define START INPUT("x", "8xf32") WEIGHT("rate", "1xf32") FULL("half", "1", "float32", 0.5) TRAINED("w")
#define SGD(name, gradient)                                                                               \
    "(%" name "_new, %" name "_master) = 'pd_op.sgd_' (%" name ", %rate, %" gradient ", <<NULL VALUE>>) " \
    "{}\n"
#define MOMENTUM(name, gradient)                                                                    \
    "(%" name "_new, %" name "_moved, %" name "_master) = 'pd_op.momentum_' (%" name ", %" gradient \
    ", %" name "_velocity, %rate, <<NULL VALUE>>) {mu:0.9}\n"
#define BY_NORM(result, gradient) "(%" result ") = 'pd_op.clip_by_norm' (%" gradient ") {max_norm:1}\n"
#define BRANCH(results)          \
    OP("mean", "mean_all", "%x") \
    OP("high", "greater_than", "%mean, %half") "(" results ") = 'pd_op.if' (%high) {} {\n"

#define PARALLEL \
    { .ranks = 2, .data_parallel = true, .bucket_bytes = 1024 }
#define DGC(count, threshold, ...)                                                          \
    {                                                                                       \
        .ranks = (count), .sparsity = (const float[]){__VA_ARGS__},                         \
        .sparsity_count = PIR_COUNT(((float[]){__VA_ARGS__})), .dgc_threshold = (threshold) \
    }

typedef struct {
    const char *name, *program;
    pir_distribution settings;
    const char *ops; /* afterwards, but for those that only name, shape or store values */
    const char *warning, *error;
} distribution_case;

static const distribution_case cases[] = {
    {"before clipping and decay",
     START BY_NORM("clipped", "w_g") OP("decay", "scale", "%w, %half") LIST("terms", "%clipped, %decay")
         OP("g", "add_n", "%terms") SGD("w", "g"),
     PARALLEL, "tanh_grad all_reduce clip_by_norm scale add_n sgd_"},
    {"before an adjustment of the user's own", START OP("g", "sign", "%w_g") SGD("w", "g"), PARALLEL,
     "tanh_grad all_reduce sign sgd_"},
    {"before the check of the loss scale",
     START LIST("all", "%w_g") "(%checked, %bad) = 'pd_op.check_finite_and_unscale_' (%all, %half) {}"
                               " : (vec[tensor<8xf32>], tensor<1xf32>) -> vec[tensor<8xf32>], "
                               "tensor<1xb>\n(%g) = 'builtin.split' (%checked) {}\n" SGD("w", "g"),
     PARALLEL, "tanh_grad all_reduce check_finite_and_unscale_ sgd_"},
    {"a shared parameter once",
     START OP("more", "relu_grad", "%w, %x") LIST("terms", "%w_g, %more") OP("g", "add_n", "%terms")
         SGD("w", "g"),
     PARALLEL, "tanh_grad relu_grad add_n all_reduce sgd_"},
    {"small gradients together", START TRAINED("b") SGD("w", "w_g") SGD("b", "b_g"), PARALLEL,
     "tanh_grad tanh_grad concat all_reduce split sgd_ sgd_"},
    {"large gradients where they lie",
     START TRAINED("b") SGD("w", "w_g") SGD("b", "b_g"),
     {2, true, .bucket_bytes = 63},
     "tanh_grad all_reduce tanh_grad all_reduce sgd_ sgd_"},
    {"the backward pass goes on with the rank's own",
     START WEIGHT("b", "8xf32") OP("b_g", "relu_grad", "%b, %w_g") SGD("w", "w_g") SGD("b", "b_g"), PARALLEL,
     "tanh_grad relu_grad concat all_reduce split sgd_ sgd_"},
    {"out of a conditional block",
     START BRANCH("%g") OP("inner", "relu_grad", "%w, %x") YIELD("%inner") "else {\n" YIELD("%w_g")
         SGD("w", "g"),
     PARALLEL, "tanh_grad mean_all greater_than if all_reduce sgd_"},
    {"never out of it",
     START BRANCH("") OP("g", "relu_grad", "%w, %x") SGD("w", "g") YIELD("") "else {\n" YIELD(""), PARALLEL,
     .error = "the gradient of w never leaves a conditional block"},
    {"an update that depends on the rank's data",
     START BRANCH("") SGD("w", "w_g") YIELD("") "else {\n" YIELD(""), PARALLEL,
     .error = "the update of w depends on the rank's own data"},

    {"one rank", START SGD("w", "w_g"), {1, true}, "tanh_grad sgd_"},
    {"nothing joins the ranks", START SGD("w", "w_g"), {2}, "tanh_grad sgd_", "add --data-parallel"},
    {"collectives of its own", START OP("g", "c_allreduce_sum", "%w_g") SGD("w", "g"), PARALLEL,
     "tanh_grad c_allreduce_sum sgd_", "runs as it is"},
    {"DGC on those", START OP("g", "c_allreduce_sum", "%w_g") MOMENTUM("w", "g"), DGC(2, 8, 0.75F),
     .error = "has its own collectives"},

    {"DGC", START BY_NORM("g", "w_g") MOMENTUM("w", "g"), DGC(2, 8, 0.25F, 0.75F),
     "subtract cast tanh_grad clip_by_norm scale dgc_clip_by_norm dgc sparse_all_reduce dgc_momentum "
     "increment"},
    {"DGC cannot pay", START MOMENTUM("w", "w_g"), DGC(4, 8, 0.75F),
     .warning = "DGC cannot pay: at sparsity 0.75, 4 ranks"},
    {"DGC sends nothing", START MOMENTUM("w", "w_g"), DGC(2, 8, 0.999F), .warning = "stops learning"},
    {"DGC on one rank", START MOMENTUM("w", "w_g"), DGC(1, 8, 0.75F), "tanh_grad momentum_", "only one rank"},
    {"DGC below the threshold", START MOMENTUM("w", "w_g"), DGC(2, 9, 0.75F),
     "tanh_grad all_reduce momentum_", "threshold of 9 elements"},
    {"DGC with another optimizer", START TRAINED("b") SGD("w", "w_g") SGD("b", "b_g"), DGC(2, 8, 0.75F),
     .warning = "DGC does not apply to w (and 1 more): its optimizer is not"},
    {"DGC with global-norm clipping",
     START OP("norm", "squared_l2_norm", "%w_g") OP("g", "divide", "%w_g, %norm") MOMENTUM("w", "g"),
     DGC(2, 8, 0.75F), "tanh_grad all_reduce squared_l2_norm divide momentum_", "clipped by global norm"},
    {"DGC with a second optimizer",
     START MOMENTUM("w", "w_g") WEIGHT("w_new_velocity", "8xf32") OP("g", "relu_grad", "%w_new, %x")
         MOMENTUM("w_new", "g"),
     DGC(2, 8, 0.75F), .warning = "DGC does not apply to w: another op changes it first"},
    {"a sparsity of 0", START MOMENTUM("w", "w_g"), DGC(2, 8, 0), .error = "above 0 and at most 1"},
};

static void check_ops(const pir_program *program, const char *expected) {
    pir_text names = {0};
    for (const pir_op *op = program->body.first; op; op = op->next)
        if (op->def->operand_count && op->def->result_count && op->def != &pir_op_reshape)
            pir_text_printf(&names, " %s", strchr(op->def->name, '.') + 1);
    ck_assert_str_eq(pir_text_string(&names) + 1, expected);
    pir_text_release(&names);
}

START_TEST(distributes) {
    const distribution_case *c = &cases[_i];
    pir_program *program;
    pir_distribution_report report;
    ASSERT_OK(parse_test_program(c->program, &program, ERR));
    if (c->error) {
        ASSERT_FAILS(pir_distribute(program, &c->settings, &report, ERR), c->error);
        pir_program_free(program);
        return;
    }
    ASSERT_OK(pir_distribute(program, &c->settings, &report, ERR));
    ASSERT_OK(pir_verify(program, ERR));
    ck_assert_msg(report.warning_count == (c->warning != NULL), "%s: %zu warnings", c->name,
                  report.warning_count);
    if (c->warning) ASSERT_CONTAINS(report.warnings[0], c->warning);
    ck_assert_str_eq(report.gradients[0].parameter, "w");
    /* The backward pass reads the rank's own gradient, not a piece of a reduced bucket. */
    for (const pir_op *op = program->body.first; op; op = op->next)
        if (op->def == &pir_op_relu_grad)
            ck_assert_ptr_null(pir_made_by(pir_operand(op, 1), &pir_op_reshape));
    ASSERT_OK(pir_make_runnable(program, (pir_budget){0}, ERR));
    if (c->ops) check_ops(program, c->ops);
    pir_program_free(program);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, distributes, 0, PIR_COUNT(cases));
}
