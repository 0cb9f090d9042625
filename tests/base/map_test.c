#include "base/map.h"

#include "tests/support.h"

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

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_map_finds_what_was_last_put);
}
