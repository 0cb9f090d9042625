/* The block of bytes that is a tensor array. */
#include "kernels/cpu/tensor_array.h"

#include "generated/kernels.h"
#include "tests/support.h"
#include "tests/tensor_text.h"

/* Every change of size moves the bytes, as a copy by the executor would. */
static pir_status move(pir_context *ctx, pir_tensor *result, size_t bytes, size_t kept, pir_error *err) {
    void *moved = pir_alloc_aligned(bytes);
    if (!moved) return pir_out_of_memory(err);
    if (kept) memcpy(moved, result->data, kept);
    pir_free(result->data);
    result->data = moved;
    return PIR_OK;
}

static pir_context context = {.owner = &(const pir_result_owner){.reserve = move}};
static pir_arena arena;
static pir_tensor array;

static void start(void) {
    array = (pir_tensor){.type = {.dtype = PIR_I32, .rank = PIR_UNKNOWN, .is_array = true}};
}

static void finish(void) {
    pir_free(array.data);
    pir_arena_free(&arena);
}

static const pir_tensor *tensor(const char *text) {
    return parse_tensor(&arena, text);
}

static void set(int64_t index, const char *text) {
    ASSERT_OK(pir_array_set(&context, &array, index, tensor(text), ERR));
}

static void expect(int64_t index, const char *text) {
    pir_array_element element;
    ASSERT_OK(pir_array_get(&array, index, &element, ERR));
    ASSERT_OK(compare_tensors(&element.tensor, tensor(text), 0, ERR));
}

START_TEST(elements_keep_their_dimensions_and_sequences) {
    const char *const texts[] = {"i32 [7]", "3x1xi32 [1 2 3] lod[0 2][0 1 3]", "0x2xi32 []", "1xi32 [4]"};
    ck_assert_uint_eq(pir_array_count(&array), 0);
    for (int i = 0; i < 40; i++) set(i, texts[i % 4]);
    ck_assert_uint_eq(pir_array_count(&array), 40);
    for (int i = 0; i < 40; i++) expect(i, texts[i % 4]);
}
END_TEST

START_TEST(an_element_is_replaced_by_a_larger_or_a_smaller) {
    set(0, "1xi32 [1] lod[0 1]");
    set(1, "1xi32 [2]");
    set(0, "9xi32 [1 2 3 4 5 6 7 8 9]");
    expect(0, "9xi32 [1 2 3 4 5 6 7 8 9]");
    size_t bytes = array.array_bytes;
    set(0, "i32 [3]");
    ck_assert_uint_eq(array.array_bytes, bytes);
    expect(0, "i32 [3]");
    expect(1, "1xi32 [2]");
}
END_TEST

START_TEST(an_element_that_keeps_growing_wastes_little) {
    enum { LONGEST = 2000 };
    static int32_t data[LONGEST];
    for (int64_t length = 1; length <= LONGEST; length++)
        ASSERT_OK(pir_array_set(&context, &array, 0, &(pir_tensor){PIR_TYPE(PIR_I32, length), data}, ERR));
    ck_assert_uint_lt(array.array_bytes, 5 * sizeof data);
}
END_TEST

START_TEST(what_was_never_written_cannot_be_read) {
    pir_array_element element;
    ASSERT_FAILS(pir_array_get(&array, 0, &element, ERR), "outside an array of length 0");
    set(2, "i32 [1]");
    ASSERT_FAILS(pir_array_get(&array, 1, &element, ERR), "never written");
    ASSERT_FAILS(pir_array_get(&array, -1, &element, ERR), "outside an array of length 3");
    array.type.dtype = PIR_F64;
    ASSERT_FAILS(pir_array_get(&array, 2, &element, ERR), "now holds float64");
}
END_TEST

START_TEST(an_index_past_the_limit_is_refused) {
    ASSERT_FAILS(pir_array_set(&context, &array, PIR_MAX_ARRAY_LENGTH, tensor("i32 [1]"), ERR),
                 "outside the limit");
    ASSERT_FAILS(pir_array_set(&context, &array, -1, tensor("i32 [1]"), ERR), "outside the limit");
}
END_TEST

START_TEST(joining_gives_the_size_of_each_element) {
    pir_tensor out = {0}, sizes = {0};
    pir_array_to_tensor_args args = {.x = &array, .axis = -1, .out = &out, .out_index = &sizes};
    ASSERT_FAILS(pir_array_to_tensor_any_portable(&context, &args, ERR), "holds no tensors");
    set(0, "2x1xi32 [1 2]");
    set(1, "2x2xi32 [3 4 5 6]");
    ASSERT_OK(pir_array_to_tensor_any_portable(&context, &args, ERR));
    ASSERT_OK(compare_tensors(&out, tensor("2x3xi32 [1 3 4 2 5 6]"), 0, ERR));
    ASSERT_OK(compare_tensors(&sizes, tensor("2xi32 [1 2]"), 0, ERR));
    pir_free(out.data);
    pir_free(sizes.data);
    pir_arena_free(&context.scratch);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, start, finish);
    tcase_add_test(tests, elements_keep_their_dimensions_and_sequences);
    tcase_add_test(tests, an_element_is_replaced_by_a_larger_or_a_smaller);
    tcase_add_test(tests, an_element_that_keeps_growing_wastes_little);
    tcase_add_test(tests, what_was_never_written_cannot_be_read);
    tcase_add_test(tests, an_index_past_the_limit_is_refused);
    tcase_add_test(tests, joining_gives_the_size_of_each_element);
}
