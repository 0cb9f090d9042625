/* Random ops, against the moments of their distributions. Each bound is five standard errors. */
#include <math.h>

#include "generated/ops.h"
#include "ops/rules.h"
#include "tests/kernels/row_check.h"

enum { SAMPLES = 40000 };

typedef struct {
    pir_op_case row;
    double mean, variance, lowest, highest;
} distribution;

static const distribution distributions[] = {
    {{"uniform", &pir_op_uniform, "dtype:float32", "1xi64 [40000]; f32 [-1]; f32 [5]"}, 2, 3, -1, 5},
    {{"batch", &pir_op_uniform_random_batch_size_like, "shape:[-1,4]", "10000xf32"}, 0, 1. / 3, -1, 1},
    {{"gaussian", &pir_op_gaussian, "mean:3,std:2,dtype:float64", "1xi64 [40000]"}, 3, 4, -9, 15},
    /* Two deviations either side leave 1 - 4 pdf(2) / erf(sqrt 2) of the variance. */
    {{"truncated", &pir_op_truncated_gaussian_random, "shape:[40000],mean:1,std:3,a:-5,b:7"},
     1,
     9 * 0.77374,
     -5,
     7},
    {{"randint", &pir_op_randint, "low:-2,high:4", "1xi64 [40000]"}, 0.5, 35. / 12, -2, 3},
    {{"weights", &pir_op_multinomial, "replacement:true", "3xf32 [1 0 3]; i32 [40000]"}, 1.5, 0.75, 0, 2},
};

static op_call *run_on(const pir_op_case *row, uint64_t stream, size_t threads) {
    op_call *call = op_call_create(row);
    call->context.random_state = stream;
    return run_call(call, PIR_ISA_PORTABLE, threads);
}

static op_call *run(const pir_op_case *row, uint64_t stream) {
    return run_on(row, stream, 1);
}

START_TEST(moments_fit) {
    const distribution *d = &distributions[_i];
    op_call *call = run(&d->row, 1);
    const pir_tensor *out = call->results[0].tensor;
    ck_assert_uint_eq(pir_count(out), SAMPLES);
    double sum = 0, squares = 0, neighbours = 0, last = 0, lowest = INFINITY, highest = -INFINITY;
    for (size_t i = 0; i < SAMPLES; i++) {
        double value = pir_real_at(out, i), z = (value - d->mean) / sqrt(d->variance);
        lowest = fmin(lowest, value), highest = fmax(highest, value);
        sum += z, squares += z * z, neighbours += z * last, last = z;
    }
    double bound = 5 / sqrt(SAMPLES);
    ck_assert(lowest >= d->lowest && highest <= d->highest);
    ck_assert_double_eq_tol(sum / SAMPLES, 0, bound);
    ck_assert_double_eq_tol(squares / SAMPLES, 1, bound * sqrt(2));
    ck_assert_double_eq_tol(neighbours / SAMPLES, 0, bound);
    op_call_free(call);
}
END_TEST

static bool two_runs_agree(pir_op_case row) {
    op_call *first = run(&row, 1), *second = run(&row, 2);
    const pir_tensor *a = first->results[0].tensor, *b = second->results[0].tensor;
    bool same = memcmp(a->data, b->data, pir_bytes(a)) == 0;
    op_call_free(first);
    op_call_free(second);
    return same;
}

START_TEST(only_a_seed_repeats) {
    const char *shape = "1xi64 [64]", *x = "64xf32 random; -; f32 [.5]";
    ck_assert(two_runs_agree((pir_op_case){"", &pir_op_gaussian, "std:1,dtype:float32,seed:7", shape}));
    ck_assert(!two_runs_agree((pir_op_case){"", &pir_op_gaussian, "std:1,dtype:float32", shape}));
    ck_assert(two_runs_agree(
        (pir_op_case){"", &pir_op_dropout, "mode:\"upscale_in_train\",seed:7,fix_seed:true", x}));
    ck_assert(!two_runs_agree((pir_op_case){"", &pir_op_dropout, "mode:\"upscale_in_train\",seed:7", x}));
    const char *seeded = "64xf32 random; 1xi32 [7]; f32 [.5]";
    ck_assert(two_runs_agree((pir_op_case){"", &pir_op_dropout, "mode:\"upscale_in_train\"", seeded}));
    ck_assert(two_runs_agree((pir_op_case){"", &pir_op_seed, "seed:7"}));
    ck_assert(!two_runs_agree((pir_op_case){"", &pir_op_seed}));
}
END_TEST

START_TEST(dropout_keeps_what_its_mask_says) {
    const char *mode = _i ? "mode:\"upscale_in_train\"" : "mode:\"downgrade_in_infer\"";
    op_call *call = run(&(pir_op_case){"", &pir_op_dropout, mode, "40000xf32 random; -; f32 [.75]"}, 1);
    const pir_dropout_args *a = call->args;
    double kept = 0, gain = _i ? 4 : 1;
    size_t wrong = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        kept += pir_real_at(a->mask, i);
        wrong += pir_real_at(a->out, i) != pir_real_at(a->x, i) * pir_real_at(a->mask, i) * gain;
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_double_eq_tol(kept / SAMPLES, 0.25, 5 * sqrt(0.25 * 0.75 / SAMPLES));
    op_call_free(call);
}
END_TEST

static const pir_op_case coin_tosses = {"", &pir_op_dropout, "mode:\"upscale_in_train\"",
                                        "40000xf32 random; -; f32 [.5]"};

static double share_alike(const op_call *first, const op_call *second, size_t lag) {
    const uint8_t *a = first->results[1].tensor->data, *b = second->results[1].tensor->data;
    double alike = 0;
    for (size_t i = 0; i < SAMPLES; i++) alike += a[i] == b[(i + lag) % SAMPLES];
    return alike / SAMPLES;
}

START_TEST(dropout_draws_independently) {
    op_call *step = run(&coin_tosses, 1), *next_step = run(&coin_tosses, step->context.random_state);
    double bound = 5 * sqrt(0.25 / SAMPLES);
    ck_assert_double_eq_tol(share_alike(step, next_step, 0), 0.5, bound);
    for (size_t lag = 1; lag < SAMPLES / 2; lag *= 2)
        ck_assert_double_eq_tol(share_alike(step, step, lag), 0.5, bound);
    op_call_free(step);
    op_call_free(next_step);
}
END_TEST

START_TEST(dropout_draws_alike_on_any_threads) {
    op_call *alone = run(&coin_tosses, 1), *shared = run_on(&coin_tosses, 1, 3);
    ck_assert_double_eq(share_alike(alone, shared, 0), 1);
    op_call_free(alone);
    op_call_free(shared);
}
END_TEST

/* Each count is binomial. */
START_TEST(chances_are_as_stated) {
    enum { RUNS = 600 };
    int orders[3][3] = {0}, ones = 0;
    for (uint64_t stream = 0; stream < RUNS; stream++) {
        op_call *shuffle = run(&(pir_op_case){"", &pir_op_randperm, "n:3,dtype:int64"}, stream);
        op_call *coin = run(&(pir_op_case){"", &pir_op_bernoulli, NULL, "f32 [.2]"}, stream);
        const int64_t *order = shuffle->results[0].tensor->data;
        ck_assert_int_eq(1 << order[0] | 1 << order[1] | 1 << order[2], 7);
        orders[order[0]][order[1]]++;
        ones += (int)pir_int_at(coin->results[0].tensor, 0);
        op_call_free(shuffle);
        op_call_free(coin);
    }
    for (int first = 0; first < 3; first++)
        for (int second = 0; second < 3; second++)
            if (first != second)
                ck_assert_double_eq_tol(orders[first][second], RUNS / 6., 5 * sqrt(RUNS * 5. / 36));
    ck_assert_double_eq_tol(ones, RUNS * 0.2, 5 * sqrt(RUNS * 0.2 * 0.8));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, moments_fit, 0, (int)PIR_COUNT(distributions));
    tcase_add_test(tests, only_a_seed_repeats);
    tcase_add_loop_test(tests, dropout_keeps_what_its_mask_says, 0, 2);
    tcase_add_test(tests, dropout_draws_independently);
    tcase_add_test(tests, dropout_draws_alike_on_any_threads);
    tcase_add_test(tests, chances_are_as_stated);
}
