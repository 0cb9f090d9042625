#include <math.h>

#include "base/tensor.h"
#include "tests/support.h"

START_TEST(halves_round_to_nearest_even) {
    static const struct {
        double value;
        pir_dtype dtype;
        uint16_t bits;
        double rounded;
    } rows[] = {
        /* from IEEE 754's binary16, and the top half of a float */
        {1, PIR_F16, 0x3c00, 1},
        {-2.5, PIR_F16, 0xc100, -2.5},
        {65519, PIR_F16, 0x7bff, 65504},
        {65520, PIR_F16, 0x7c00, INFINITY},
        {2049, PIR_F16, 0x6800, 2048},
        {2051, PIR_F16, 0x6802, 2052},
        {0x1p-24, PIR_F16, 1, 0x1p-24},
        {0x1p-25, PIR_F16, 0, 0},
        {-INFINITY, PIR_F16, 0xfc00, -INFINITY},
        {1, PIR_BF16, 0x3f80, 1},
        {257, PIR_BF16, 0x4380, 256},
        {1e39, PIR_BF16, 0x7f80, INFINITY},
    };
    for (size_t i = 0; i < PIR_COUNT(rows); i++) {
        uint16_t bits;
        pir_store_real(&bits, rows[i].dtype, 0, rows[i].value);
        ck_assert_uint_eq(bits, rows[i].bits);
        ck_assert(pir_load_real(&bits, rows[i].dtype, 0) == rows[i].rounded);
    }
}
END_TEST

START_TEST(impossible_tensors_are_refused) {
    pir_tensor *tensor;
    const int64_t ones[10] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    ASSERT_FAILS(pir_tensor_create(PIR_F32, 10, ones, &tensor, ERR), "rank 10 is outside the limit");
    ASSERT_FAILS(pir_tensor_create(PIR_F32, 1, (int64_t[]){-1}, &tensor, ERR), "needs all its dimensions");
    ASSERT_FAILS(pir_tensor_create(PIR_F32, 3, (int64_t[]){INT64_MAX, 0, 4}, &tensor, ERR), "over the limit");
    ASSERT_FAILS(pir_tensor_create((pir_dtype)99, 0, NULL, &tensor, ERR), "needs a dtype");
    ASSERT_FAILS(pir_tensor_wrap(PIR_F32, 1, ones, (char *)ones + 1, &tensor, ERR), "aligned to 4 bytes");
    ck_assert_ptr_null(tensor);
}
END_TEST

START_TEST(levels_of_lod_must_fit_each_other) {
    pir_tensor *tensor;
    ASSERT_OK(pir_tensor_create(PIR_I64, 1, (int64_t[]){5}, &tensor, ERR));
    ASSERT_OK(pir_tensor_add_lod(tensor, (int64_t[]){0, 1, 3}, 3, ERR));
    ASSERT_FAILS(pir_lod_check(tensor->lod, 5, ERR), "end at 3, but there are 5 rows");
    ASSERT_OK(pir_tensor_add_lod(tensor, (int64_t[]){0, 2, 2, 5}, 4, ERR));
    ASSERT_OK(pir_lod_check(tensor->lod, 5, ERR));
    size_t count;
    ck_assert_int_eq(pir_tensor_lod(tensor, 0, &count)[2], 3);
    ck_assert_uint_eq(count, 3);
    ck_assert_ptr_null(pir_tensor_lod(tensor, 2, &count));
    ASSERT_OK(pir_tensor_add_lod(tensor, (int64_t[]){0, 4, 3, 5, 5, 5}, 6, ERR));
    ASSERT_FAILS(pir_lod_check(tensor->lod, 5, ERR), "3 follows 4");
    pir_tensor_free(tensor);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, halves_round_to_nearest_even);
    tcase_add_test(tests, impossible_tensors_are_refused);
    tcase_add_test(tests, levels_of_lod_must_fit_each_other);
}
