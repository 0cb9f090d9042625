/* The known answers are those of Paddle's formulas, worked by hand; every number in them is exact in float32.
 */

#include <math.h>

#include "generated/kernels.h"
#include "ops/dgc.h"
#include "tests/kernels/harness.h"
#include "tests/programs.h"

#define TWO "2xf32 [1 -3];"
#define STATE "2xf32 [0 0];2xf32 [0 0];" TWO TWO
#define INDEX_1 "1.4e-45"
#define INDEX_3 "4.2e-45"
#define AT_STEP(step) "1xf32 [" #step "];1xf32 [2]"

static const pir_op_case cases[] = {
    {"before compression begins", &pir_op_dgc, "rampup_begin_step:3,regular_type:1,regular_coeff:0.5",
     "2xf32 [5 6];2xf32 [7 8];" TWO "2xf32 [0 -9];" AT_STEP(2),
     "2xf32 [5 6];2xf32 [7 8];0xf32 [];2xf32 [2 -6.5];1xf32 [0];0xf32 []"},
    {"nothing to send", &pir_op_dgc, "sparsity:[1.0],use_nesterov:false", STATE AT_STEP(0),
     "2xf32 [2 -6];2xf32 [2 -6];0xf32 [];2xf32 [0 0];1xf32 [0];0xf32 []"},
    {"empty", &pir_op_dgc, "sparsity:[0.5]", "0xf32 [];0xf32 [];0xf32 [];-;" AT_STEP(0),
     "0xf32 [];0xf32 [];0xf32 [];0xf32 [];1xf32 [0];0xf32 []"},
    {"one rank", &pir_op_dgc, "sparsity:[0.5]", STATE "1xf32 [0];1xf32 [1]", .error = "2 or more, not 1"},
    {"no sparsity", &pir_op_dgc, "", STATE AT_STEP(0), .error = "sparsity is empty"},
    {"sparsity 0", &pir_op_dgc, "sparsity:[0.0]", STATE AT_STEP(0), .error = "above 0 and at most 1, not 0"},
    {"sparsity 2", &pir_op_dgc, "sparsity:[2.0]", STATE AT_STEP(0), .error = "above 0 and at most 1, not 2"},
    {"unknown decay", &pir_op_dgc, "regular_type:3", STATE AT_STEP(0), .error = "regular_type must be"},

    {"dense phase", &pir_op_dgc_momentum,
     "mu:0.5,rampup_begin_step:10,rescale_grad:4,regularization_method:\"l2_decay\",regularization_coeff:2",
     TWO TWO "2xf32 [4 8];1xf32 [0.25];-;" AT_STEP(0), "2xf32 [-0.5 -1];2xf32 [6 -8];-;2xf32 [0.5 -1.5]"},
    {"compressed phase", &pir_op_dgc_momentum, "mu:0.5,rampup_begin_step:10,rescale_grad:4",
     TWO TWO "2xf32 [4 8];1xf32 [0.25];-;" AT_STEP(15),
     "2xf32 [0.875 -2.625];2xf32 [4 8];-;2xf32 [0.5 -1.5]"},
    {"off by default", &pir_op_dgc_momentum, "mu:0.5", TWO TWO TWO "1xf32 [1];-;" AT_STEP(0),
     TWO TWO "-;2xf32 [1 -3]"},
    {"one rank", &pir_op_dgc_momentum, "mu:0.5,rampup_begin_step:0",
     TWO TWO TWO "1xf32 [1];-;1xf32 [0];1xf32 [1]", .error = "2 or more, not 1"},

    {"clips", &pir_op_dgc_clip_by_norm, "max_norm:2.5,rampup_begin_step:1", "2xf32 [3 -4];1xf32 [1]",
     "2xf32 [1.5 -2]"},
    {"not yet", &pir_op_dgc_clip_by_norm, "max_norm:2.5,rampup_begin_step:1", "2xf32 [3 -4];1xf32 [0]",
     "2xf32 [3 -4]"},
    {"no step", &pir_op_dgc_clip_by_norm, "max_norm:1", TWO "0xf32 []", .error = "current_step is empty"},

    {"fewer ranks than it was built for", &pir_op_sparse_all_reduce, "", TWO "0xf32 [];" AT_STEP(0),
     .error = "for 2 ranks, but runs on 1"},
    {"half a pair", &pir_op_sparse_all_reduce, "", TWO "1xf32 [0];" AT_STEP(0),
     .error = "as many values as indices"},

    /* An index is spelt as the float that has its bits. */
    {"two pairs", &pir_op_add_message, "", "3xf32 [1 2 3];4xf32 [" INDEX_1 " 0 5 -7]", "3xf32 [-6 7 3]"},
    {"no pairs", &pir_op_add_message, "", "2xf32 [1 2];0xf32 []", "2xf32 [1 2]"},
    {"past the end", &pir_op_add_message, "rank:5", "3xf32 [1 2 3];2xf32 [" INDEX_3 " 1]",
     .error = "the message of rank 5 has the index 3, but the gradient has 3 elements"},
    {"below zero", &pir_op_add_message, "", "3xf32 [1 2 3];2xf32 [-0.0 1]", .error = "the index -2147483648"},
    {"half a pair", &pir_op_add_message, "", "3xf32 [1 2 3];1xf32 [0]", .error = "as many values as indices"},
};

/* ---- Running the op on buffers. ---- */

static pir_tensor floats(void *data, size_t count) {
    return (pir_tensor){PIR_TYPE(PIR_F32, (int64_t)count), data};
}

typedef struct {
    pir_tensor u, v, grad, param, step, ranks, message, k, gathered;
    float step_number, rank_count, k_number;
    pir_dgc_args args;
} call;

/* Binds the op in place, for two ranks, and runs its shape rule. */
static void prepare(call *c, size_t count, float *u, float *v, float *grad, float *param) {
    c->u = floats(u, count);
    c->v = floats(v, count);
    c->grad = floats(grad, count);
    c->param = floats(param, count);
    c->rank_count = 2;
    c->step = floats(&c->step_number, 1);
    c->ranks = floats(&c->rank_count, 1);
    c->k = floats(&c->k_number, 1);
    pir_dgc_args *a = &c->args;
    a->u = a->u_out = &c->u;
    a->v = a->v_out = &c->v;
    a->grad = a->grad_out = &c->grad;
    a->param = &c->param;
    a->current_step = &c->step;
    a->nranks = &c->ranks;
    a->encode_grad = &c->message;
    a->k = &c->k;
    a->gather_buff = &c->gathered;
    ASSERT_OK(pir_dgc_shape(a, ERR));
}

static int best_isa(void) {
    pir_isa best;
    if (pir_cpu_isa(&best, NULL) != PIR_OK)
        abort(); /* outside a test, and the tuned kernels would go unseen */
    return (int)best;
}

static void run(call *c, pir_isa isa, size_t threads, void *message) {
    const pir_kernel *kernel;
    ASSERT_OK(pir_choose_kernel(&pir_builtin_kernels, &pir_op_dgc, &c->args, isa, &kernel, ERR));
    ck_assert_int_eq(kernel->isa, isa);
    pir_context context = {0};
    ASSERT_OK(pir_threads_create(threads, &context.threads, ERR));
    c->message.data = message;
    ASSERT_OK(kernel->run(&context, &c->args, ERR));
    pir_threads_free(context.threads);
    pir_arena_free(&context.scratch);
}

/* ---- Known answers. ---- */

static const double warm_up[] = {0.75F, 0.9375F, 0.984375F, 0.996F, 0.999F};

START_TEST(k_follows_the_schedule) {
    static const size_t counts[] = {16384, 102400, 1000000};
    static const int64_t k[][5] = {
        {4096, 1024, 256, 65, 16}, {25600, 6400, 1600, 409, 102}, {250000, 62500, 15625, 4000, 999}};
    static const int stage[] = {0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 4};
    for (size_t row = 0; row < PIR_COUNT(counts); row++) {
        for (size_t step = 0; step < PIR_COUNT(stage); step++) {
            call c = {.step_number = 7 + (float)step,
                      .args = {.sparsity = {warm_up, 5}, .rampup_begin_step = 7, .rampup_step = 10}};
            prepare(&c, counts[row], NULL, NULL, NULL, NULL);
            ck_assert_int_eq(c.message.type.dims[0], 2 * k[row][stage[step]]);
            ck_assert_int_eq(c.gathered.type.dims[0], 4 * k[row][stage[step]]);
        }
    }
}

typedef struct {
    int32_t indices[2];
    float values[2];
} two_pairs;

/* The exchange is done by hand here; tests/python/trainer/test_dgc.py has the same table under MPI. */
START_TEST(two_ranks_for_two_steps) {
    static const float grads[4][8] = {{1, -3, 0.5F, 2, 0, -1, 0.25F, 1.5F},
                                      {-2, 0.5F, 1, 0, 3, -0.5F, 1, 0.25F},
                                      {0.5F, 1, -2, 0, 1, 1, -1, 0},
                                      {1, 1, 0, -1, 0.5F, -2, 0, 2}};
    static const two_pairs sent[2][4] = {
        {{{1, 3}, {-6.5F, 3}}, {{4, 6}, {6, 4}}, {{0, 6}, {5.25F, 3.5F}}, {{2, 5}, {5.5F, -5.5F}}},
        {{{1, 3}, {-9.75F, 4.5F}}, {{4, 6}, {9, 6}}, {{0, 6}, {6.625F, 3.8125F}}, {{2, 5}, {6.75F, -7.75F}}}};
    static const float final_param[2][8] = {
        {0.34375F, -0.1875F, 1.3125F, -2.375F, -0.75F, 0.6875F, 3.0625F, -4},
        {0.171875F, 0.21875F, 1.15625F, -2.5625F, -1.125F, 0.96875F, 2.7734375F, -4}};
    static const float plain_u[8] = {0, 1.90625F, -2, -1.1875F, 1.625F, 1, 0, -1.5F};
    static const float plain_v[8] = {0, 1.90625F, 0, -1.1875F, 1.625F, -1, 0, -0.5F};
    int nesterov = _i % 2;
    float param[8] = {1, -1, 2, -2, 0, 0, 4, -4}, u[2][8] = {0}, v[2][8] = {0};
    for (size_t step = 0; step < 2; step++) {
        two_pairs messages[2];
        for (size_t rank = 0; rank < 2; rank++) {
            float grad[8];
            memcpy(grad, grads[2 * step + rank], sizeof grad);
            call c = {.step_number = (float)step,
                      .args = {.m = 0.5F,
                               .use_nesterov = nesterov,
                               .sparsity = {warm_up, 1},
                               .regular_coeff = 0.5F,
                               .regular_type = PIR_L2_DECAY}};
            prepare(&c, 8, u[rank], v[rank], grad, param);
            run(&c, (pir_isa)(_i / 2), 1, &messages[rank]);
            ck_assert_mem_eq(&messages[rank], &sent[nesterov][2 * step + rank], sizeof(two_pairs));
            ck_assert_mem_eq(grad, (float[8]){0}, sizeof grad);
            ck_assert(c.k_number == 2);
        }
        for (size_t i = 0; i < 4; i++)
            param[messages[i / 2].indices[i % 2]] -= 0.25F * messages[i / 2].values[i % 2] / 2;
    }
    ck_assert_mem_eq(param, final_param[nesterov], sizeof param);
    if (nesterov) return;
    ck_assert_mem_eq(u[0], plain_u, sizeof plain_u);
    ck_assert_mem_eq(v[0], plain_v, sizeof plain_v);
}

/* ---- The selection, against qsort. ---- */

typedef enum {
    NOISE,
    CONSTANT,
    RISING,
    FALLING,
    FEW_VALUES,
    NEARLY_ALL_ZEROS,
    MOSTLY_ZEROS,
    LOUD_ROWS,
    ONE_LOUD_STRETCH,
    SUBNORMAL,
    NOT_FINITE,
    PATTERN_COUNT
} pattern;

static float draw(pattern kind, size_t i, size_t count, uint64_t *seed) {
    uint32_t bits = next_random(seed);
    float noise = (float)(bits % 2000001) / 1e6F - 1;
    switch (kind) {
    case CONSTANT: return bits % 2 ? 3 : -3;
    case RISING: return (float)i;
    case FALLING: return (float)(count - i);
    case FEW_VALUES: return roundf(noise * 3);
    case NEARLY_ALL_ZEROS: return bits % 5003 ? 0 : noise;
    case MOSTLY_ZEROS: return bits % 701 ? -0.0F : noise;
    case LOUD_ROWS: return noise * expf((float)(i / 64 * 7919 % 101) / 10);
    case ONE_LOUD_STRETCH: return i / 16 == count / 40 ? 1e6F * noise : noise;
    case SUBNORMAL: return noise * 1e-40F;
    case NOT_FINITE: return bits % 997 > 2 ? noise : (float[]){NAN, INFINITY, -INFINITY}[bits % 997];
    default: return noise;
    }
}

typedef struct {
    float value;
    int32_t index;
} element;

static int by_index(const void *a, const void *b) {
    return ((const element *)a)->index - ((const element *)b)->index;
}

static int by_falling_magnitude(const void *a, const void *b) {
    float x = fabsf(((const element *)a)->value), y = fabsf(((const element *)b)->value);
    if (!isnan(x) != !isnan(y)) return isnan(x) ? -1 : 1;
    return x > y ? -1 : x < y ? 1 : by_index(a, b);
}

static bool same(float a, float b) {
    return a == b || (isnan(a) && isnan(b));
}

/* With u and v at zero and two ranks, v becomes twice the gradient. `chosen` starts with the k largest, by
 * index. */
static void check_selection(const float *gradient, size_t count, const double *sparsity,
                            const element *chosen, pir_isa isa) {
    size_t k = pir_dgc_k(count, (float)*sparsity), faults = 0;
    float *u = calloc(count, 4), *v = calloc(count, 4), *grad = malloc(count * 4),
          *message = malloc(8 * k + 1);
    memcpy(grad, gradient, count * 4);
    call c = {.args = {.sparsity = {sparsity, 1}}};
    prepare(&c, count, u, v, grad, NULL);
    run(&c, isa, 1 + (isa + count) % 3, message);
    for (size_t i = 0, next = 0; i < count; i++) {
        bool sent = next < k && (size_t)chosen[next].index == i;
        float kept = sent ? 0 : 2 * gradient[i];
        faults += !same(u[i], kept) || !same(v[i], kept) || grad[i] != 0;
        if (sent)
            faults += ((const int32_t *)message)[next] != chosen[next].index ||
                      !same(message[k + next], 2 * gradient[i]);
        next += sent;
    }
    ck_assert_msg(faults == 0, "%zu faults: %zu of %zu, instruction set %d", faults, k, count, (int)isa);
    free(u), free(v), free(grad), free(message);
}

START_TEST(selects_exactly) {
    static const size_t counts[] = {1, 2, 31, 33, 1000, 16384, 16384 + 17, 150001};
    static const double sparsities[] = {1e-6F, 0.75F, 0.99F, 0.999F};
    uint64_t seed = (uint64_t)_i + 1;
    for (const size_t *count = counts; count < counts + PIR_COUNT(counts); count++) {
        float *gradient = malloc(*count * sizeof *gradient);
        element *ranked = malloc(*count * sizeof *ranked);
        for (size_t i = 0; i < *count; i++)
            ranked[i] = (element){gradient[i] = draw((pattern)_i, i, *count, &seed), (int32_t)i};
        qsort(ranked, *count, sizeof *ranked, by_falling_magnitude);
        for (size_t s = PIR_COUNT(sparsities); s-- > 0;) { /* k rises, so each prefix holds the one before */
            qsort(ranked, pir_dgc_k(*count, (float)sparsities[s]), sizeof *ranked, by_index);
            for (int isa = PIR_ISA_PORTABLE; isa <= best_isa(); isa++)
                check_selection(gradient, *count, &sparsities[s], ranked, (pir_isa)isa);
        }
        free(gradient), free(ranked);
    }
}

/* Many steps, so that the state is a real one, and one wrong bit anywhere would grow. */
START_TEST(tuned_kernels_give_the_portable_bits) {
    enum { COUNT = 40003, STEPS = 12 };
    static float state[2][3][COUNT], message[2][COUNT], param[COUNT];
    pir_isa isas[] = {PIR_ISA_PORTABLE, (pir_isa)(1 + _i / 6)};
    memset(state, 0, sizeof state);
    pir_tensor weights = floats(param, COUNT);
    fill_seeded(&weights, 1);
    param[5] = 0;
    for (int step = 0; step < STEPS; step++) {
        for (int side = 0; side < 2; side++) {
            call c = {.step_number = (float)step,
                      .args = {.m = 0.9F,
                               .use_nesterov = _i % 2,
                               .sparsity = {warm_up, 5},
                               .rampup_begin_step = 1,
                               .rampup_step = 5,
                               .regular_coeff = 0.01F,
                               .regular_type = _i % 3}};
            prepare(&c, COUNT, state[side][0], state[side][1], state[side][2], param);
            fill_seeded(&c.grad, 2 + (uint64_t)step);
            run(&c, isas[side], 2, message[side]);
        }
        ck_assert(memcmp((void *)state[0], (void *)state[1], sizeof state[0]) == 0);
        ck_assert(memcmp((void *)message[0], (void *)message[1], sizeof message[0]) == 0);
    }
}

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
    tcase_add_test(tests, k_follows_the_schedule);
    tcase_add_loop_test(tests, two_ranks_for_two_steps, 0, 2 * (best_isa() + 1));
    tcase_add_loop_test(tests, selects_exactly, 0, PATTERN_COUNT);
    tcase_add_loop_test(tests, tuned_kernels_give_the_portable_bits, 0, 6 * best_isa());
}
