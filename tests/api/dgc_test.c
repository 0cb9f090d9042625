/* Gradient compression on the caller's buffers, for a lone process. The answers are worked by hand. */
#include "pirogue/dgc.h"

#include <math.h>

#include "tests/support.h"

static void check_four(const float *got, const float *expected) {
    for (size_t i = 0; i < 4; i++) ck_assert_float_eq(got[i], expected[i]);
}

START_TEST(compresses_and_exchanges_buffers) {
    const float gradient[4] = {1, -4, 2, 2};
    float u[4] = {2, 0, 0, 0}, v[4] = {0}, sum[4] = {9, 9, 9, 9};
    struct {
        int32_t indices[2];
        float values[2];
    } message;
    size_t k;
    pir_dgc *dgc;
    ASSERT_OK(pir_dgc_create(NULL, &dgc, ERR));
    ASSERT_OK(pir_dgc_message_pairs(4, 0.5F, &k, ERR));
    ck_assert_uint_eq(k, 2);
    ASSERT_OK(pir_dgc_compress(dgc, gradient, u, v, 4, 0.5F, false, k, &message, ERR));
    ASSERT_OK(pir_dgc_exchange(dgc, NULL, &message, k, sum, 4, ERR));
    check_four(sum, (float[]){2, -4, 0, 0});
    check_four(v, (float[]){0, 0, 2, 2});

    message.indices[0] = -1;
    ASSERT_OK(pir_dgc_exchange(dgc, NULL, &message, k, sum, 4, ERR));
    check_four(sum, (float[]){0, -4, 0, 0});
    message.indices[0] = 4;
    ASSERT_FAILS(pir_dgc_exchange(dgc, NULL, &message, k, sum, 4, ERR), "rank 0 has the index 4");
    message.indices[0] = -2;
    ASSERT_FAILS(pir_dgc_exchange(dgc, NULL, &message, k, sum, 4, ERR), "rank 0 has the index -2");
    ASSERT_FAILS(pir_dgc_compress(dgc, gradient, u, v, 4, 0, false, 5, &message, ERR), "only 4 elements");
    ASSERT_FAILS(pir_dgc_compress(dgc, gradient, u, v, (size_t)3 << 30, 0, false, 1, &message, ERR),
                 "int32 indices");
    ASSERT_FAILS(pir_dgc_message_pairs(4, NAN, &k, ERR), "a sparsity must be");
    ASSERT_OK(pir_dgc_compress(dgc, NULL, NULL, NULL, 0, 0, false, 0, NULL, ERR));
    ASSERT_OK(pir_dgc_exchange(dgc, NULL, NULL, 0, NULL, 0, ERR));
    pir_dgc_free(dgc);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, compresses_and_exchanges_buffers);
}
