#include <math.h>

#include "base/map.h"
#include "base/text.h"
#include "tests/support.h"

START_TEST(an_arena_refuses_sizes_that_overflow) {
    pir_arena arena = {0};
    ck_assert_ptr_null(pir_arena_alloc(&arena, SIZE_MAX / 2 + 2, 2));
    ck_assert_ptr_null(pir_arena_alloc_data(&arena, SIZE_MAX, 1));
    ck_assert_ptr_nonnull(pir_arena_alloc(&arena, 0, 8));
    pir_arena_free(&arena);
}
END_TEST

START_TEST(a_reset_arena_serves_the_same_requests_from_one_block) {
    pir_arena arena = {0};
    for (int round = 0; round < 2; round++) {
        const void *block = arena.blocks;
        for (size_t size = 1; size < 3000000; size = size * 3 + 1) {
            char *data = pir_arena_alloc_data(&arena, size, 1);
            ck_assert_uint_eq((uintptr_t)data % PIR_ALIGNMENT, 0);
            data[size - 1] = 1;
        }
        ck_assert((arena.blocks == block) == (round == 1));
        pir_arena_reset(&arena);
    }
    pir_arena_free(&arena);
}
END_TEST

START_TEST(a_map_finds_what_was_last_put) {
    enum { KEYS = 1000 };
    static char values[2][KEYS];
    pir_arena arena = {0};
    pir_map map = {0};
    ck_assert_ptr_null(pir_map_get(&map, ""));
    for (int i = 0; i < 2 * KEYS; i++)
        ck_assert(pir_map_put(&map, &arena, pir_arena_format(&arena, "w_%d", i % KEYS),
                              &values[i / KEYS][i % KEYS]));
    ck_assert_uint_eq(map.count, KEYS);
    for (int i = 0; i < KEYS; i++)
        ck_assert_ptr_eq(pir_map_get(&map, pir_arena_format(&arena, "w_%d", i)), &values[1][i]);
    ck_assert_ptr_null(pir_map_get(&map, "w_1000"));
    pir_arena_free(&arena);
}
END_TEST

START_TEST(reals_get_the_digits_that_python_gives) {
    pir_text text = {0};
    const double values[] = {0.1, 0.1 + 0.2, 1e-5, 16777217, -0.0, -INFINITY, NAN};
    for (size_t i = 0; i < 2 * PIR_COUNT(values); i++) {
        pir_text_real(&text, i % 2 ? (float)values[i / 2] : values[i / 2], i % 2);
        pir_text_put(&text, " ");
    }
    ck_assert_str_eq(
        pir_text_string(&text),
        "0.1 0.1 0.30000000000000004 0.3 1e-05 1e-05 16777217 16777216 -0 -0 -inf -inf nan nan ");
    pir_text_release(&text);
}
END_TEST

START_TEST(a_message_gathers_context_and_is_safe_to_print) {
    ck_assert_int_eq(pir_fail(ERR, PIR_IO, "no %s", "\x1b[2Jname"), PIR_IO);
    pir_error_prepend(ERR, "op %d", 4);
    ck_assert_str_eq(test_error.text, "op 4: no ?[2Jname");
    pir_error_append(ERR, "%5000s", "");
    pir_error_append(ERR, "more");
    ck_assert_str_eq(test_error.text + sizeof test_error.text - 5, " ...");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, an_arena_refuses_sizes_that_overflow);
    tcase_add_test(tests, a_reset_arena_serves_the_same_requests_from_one_block);
    tcase_add_test(tests, a_map_finds_what_was_last_put);
    tcase_add_test(tests, reals_get_the_digits_that_python_gives);
    tcase_add_test(tests, a_message_gathers_context_and_is_safe_to_print);
}
