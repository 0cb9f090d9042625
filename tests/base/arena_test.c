#include "base/arena.h"

#include "base/memory.h"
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

void add_tests(TCase *tests) {
    tcase_add_test(tests, an_arena_refuses_sizes_that_overflow);
    tcase_add_test(tests, a_reset_arena_serves_the_same_requests_from_one_block);
}
