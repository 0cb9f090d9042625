#include "runtime/spans.h"

#include <stdbool.h>

#include "tests/random.h"
#include "tests/support.h"

enum { MOST = 60, UNIT = 64 };

static size_t arrange(pir_span *spans, size_t count) {
    pir_span *list[MOST], *work[MOST];
    for (size_t i = 0; i < count; i++) list[i] = &spans[i];
    return pir_arrange_spans(list, count, work);
}

START_TEST(a_chain_swings_between_the_ends_of_the_least_block) {
    pir_span chain[] = {{0, 1, 2}, {1, 2, 3}, {2, 3, 5}, {3, 4, 1}, {4, 5, 6}};
    ck_assert_uint_eq(arrange(chain, PIR_COUNT(chain)), 3 + 5);
    const size_t offsets[] = {0, 5, 0, 7, 0};
    for (size_t i = 0; i < PIR_COUNT(chain); i++) ck_assert_uint_eq(chain[i].offset, offsets[i]);
}
END_TEST

START_TEST(sizes_that_would_overflow_are_refused) {
    pir_span spans[] = {{0, 1, SIZE_MAX / 2}, {0, 1, SIZE_MAX / 2}, {1, 1, UNIT}};
    ck_assert_uint_eq(arrange(spans, PIR_COUNT(spans)), SIZE_MAX);
    ck_assert_uint_eq(arrange(spans, 0), 0);
}
END_TEST

static bool collide(const pir_span *a, const pir_span *b) {
    return a->from <= b->until && b->from <= a->until && a->offset < b->offset + b->bytes &&
           b->offset < a->offset + a->bytes;
}

static size_t bytes_at(const pir_span *spans, size_t step) {
    size_t bytes = 0;
    for (size_t i = 0; i < MOST; i++)
        bytes += spans[i].from <= step && step <= spans[i].until ? spans[i].bytes : 0;
    return bytes;
}

START_TEST(random_spans_never_collide_and_waste_little) {
    size_t all_blocks = 0, all_bounds = 0;
    for (uint64_t round = 0, seed = 1; round < 500; round++) {
        pir_span spans[MOST];
        for (size_t i = 0, step = 0; i < MOST; i++, step += next_random(&seed) % 4 != 0) {
            size_t life = next_random(&seed) % 5 ? 1 : next_random(&seed) % 20;
            spans[i] = (pir_span){step, step + life, UNIT * (size_t)(1 + next_random(&seed) % 50)};
        }
        size_t size = arrange(spans, MOST), bound = 0;
        bool sound = true;
        for (size_t i = 0; i < MOST; i++) {
            sound &= spans[i].offset % UNIT == 0 && spans[i].offset + spans[i].bytes <= size;
            for (size_t k = 0; k < i; k++) sound &= !collide(&spans[i], &spans[k]);
            if (bytes_at(spans, spans[i].from) > bound) bound = bytes_at(spans, spans[i].from);
        }
        ck_assert_msg(sound, "round %d", (int)round);
        all_blocks += size;
        all_bounds += bound;
    }
    ck_assert_uint_lt(all_blocks, all_bounds + all_bounds / 5);
}
END_TEST

START_TEST(more_spans_than_are_compared_still_do_not_collide) {
    enum { COUNT = PIR_MOST_COMPARED + 3 };
    static pir_span spans[COUNT], *list[COUNT], *work[COUNT];
    static bool taken[COUNT];
    for (size_t i = 0; i < COUNT; i++) *(list[i] = &spans[i]) = (pir_span){i, COUNT, .bytes = 1};
    ck_assert_uint_eq(pir_arrange_spans(list, COUNT, work), COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        if (spans[i].offset >= COUNT || taken[spans[i].offset]) ck_abort_msg("span %zu collides", i);
        taken[spans[i].offset] = true;
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_chain_swings_between_the_ends_of_the_least_block);
    tcase_add_test(tests, sizes_that_would_overflow_are_refused);
    tcase_add_test(tests, random_spans_never_collide_and_waste_little);
    tcase_add_test(tests, more_spans_than_are_compared_still_do_not_collide);
}
