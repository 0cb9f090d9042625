#include "base/file.h"
#include "base/tensor.h"
#include "tests/support.h"

#define HEADER(descr, order, shape) "{'descr': " descr ", 'fortran_order': " order ", 'shape': " shape ", }\n"

static const char *write_npy(int version, const char *header, const void *data, size_t size) {
    char bytes[512] = {'\x93', 'N', 'U', 'M', 'P', 'Y', (char)version, 0, (char)strlen(header)};
    size_t start = version == 1 ? 10 : 12;
    start += (size_t)snprintf(bytes + start, sizeof bytes - start, "%s", header);
    memcpy(bytes + start, data, size);
    const char *path = scratch_path("array.npy");
    ASSERT_OK(pir_file_write(path, bytes, start + size, ERR));
    return path;
}

static void assert_loads(const char *path, pir_type type, const void *data) {
    pir_tensor *tensor;
    ASSERT_OK(pir_tensor_load_npy(path, &tensor, ERR));
    ck_assert_msg(pir_type_equal(&tensor->type, &type), "got %s", PIR_DESCRIBE(&tensor->type));
    ck_assert_mem_eq(tensor->data, data, pir_bytes(tensor));
    pir_tensor_free(tensor);
}

static void assert_refused(const char *path, const char *message) {
    pir_tensor *tensor;
    ASSERT_FAILS(pir_tensor_load_npy(path, &tensor, ERR), message);
    ASSERT_CONTAINS(test_error.text, path);
    ck_assert_ptr_null(tensor);
}

START_TEST(reads_each_version) {
    assert_loads(write_npy(_i, HEADER("'<i2'", "False", "(2,)"), "\1\2\3\4", 4), PIR_TYPE(PIR_I16, 2),
                 (int16_t[]){0x201, 0x403});
}

START_TEST(reads_big_endian_numbers_part_by_part) {
    static const char one_and_two[] = "\x3f\x80\0\0\x40\0\0\0";
    assert_loads(write_npy(1, HEADER("'>f4'", "False", "(2,)"), one_and_two, 8), PIR_TYPE(PIR_F32, 2),
                 (float[]){1, 2});
    assert_loads(write_npy(1, HEADER("'>c8'", "False", "(1,)"), one_and_two, 8), PIR_TYPE(PIR_C64, 1),
                 (float[]){1, 2});
}

START_TEST(reads_fortran_order) {
    const uint8_t columns[] = {0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11};
    assert_loads(write_npy(1, HEADER("'|u1'", "True", "(2, 3, 2)"), columns, 12), PIR_TYPE(PIR_U8, 2, 3, 2),
                 (uint8_t[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
}

START_TEST(reads_scalars_empty_arrays_and_other_writers_headers) {
    assert_loads(write_npy(1, HEADER("'|i1'", "False", "()"), "\7", 1), pir_type_of_rank(PIR_I8, 0), "\7");
    assert_loads(write_npy(1, HEADER("'>f8'", "True", "(3, 0)"), "", 0), PIR_TYPE(PIR_F64, 3, 0), "");
    assert_loads(write_npy(1, "{\"shape\":(1L,2L),\"fortran_order\":False,\"descr\":\"b1\"}", "\0\5", 2),
                 PIR_TYPE(PIR_BOOL, 1, 2), "\0\1");
}

static const struct {
    const char *header, *message;
} bad_headers[] = {
    {HEADER("'|O'", "False", "(1,)"), "pickled Python objects"},
    {HEADER("'<U3'", "False", "(1,)"), "dtype '<U3' is not supported"},
    {HEADER("[('a', '<f4')]", "False", "(1,)"), "records"},
    {HEADER("'<f4'", "False", "(3,)"), "truncated: float32 [3] takes 12 bytes, but it has 8"},
    {HEADER("'<f4'", "False", "(100000, 100000)"), "truncated"},
    {HEADER("'<f4'", "False", "(99999999999999999999999, 2)"), "limit"},
    {HEADER("'<f4'", "False", "(1, 1, 1, 1, 1, 1, 1, 1, 1, 1)"), "more dimensions than the limit of 9"},
    {HEADER("'<f4'", "False", "(-1,)"), "damaged"},
    {HEADER("'<f4'", "Maybe", "(1,)"), "damaged"},
    {HEADER("''", "False", "(1,)"), "damaged"},
    {"{'descr': '<f4'}", "damaged"},
    {"{'descr': '<f4", "damaged"},
    {"", "damaged"},
};

START_TEST(refuses_a_bad_header) {
    assert_refused(write_npy(1, bad_headers[_i].header, "12345678", 8), bad_headers[_i].message);
}

static const struct {
    const char *content, *message;
} foreign_files[] = {
    {"", "is empty"},
    {"PK\3\4 and so on", "an .npz or zip archive"},
    {"\x80\4\x95 and so on", "a Python pickle"},
    {"1,2\n", "is not an .npy file"},
    {"\x93NUMPY\4\1", "version 4.1"},
    {"\x93NUMPY\2\1\xff\xff\xff\xff", "damaged"},
};

START_TEST(names_a_foreign_file) {
    const char *path = scratch_path("foreign.npy"), *content = foreign_files[_i].content;
    ASSERT_OK(pir_file_write(path, content, strlen(content), ERR));
    assert_refused(path, foreign_files[_i].message);
}

START_TEST(refuses_every_truncation) {
    const char *path = write_npy(2, HEADER("'<i2'", "True", "(2, 1)"), "\1\2\3\4", 4);
    char *bytes;
    size_t size;
    ASSERT_OK(pir_file_read(path, 512, &bytes, &size, ERR));
    while (--size) {
        ASSERT_OK(pir_file_write(path, bytes, size, ERR));
        assert_refused(path, "truncated");
    }
    pir_free(bytes);
}

START_TEST(writes_the_documented_layout) {
    pir_tensor *tensor;
    ASSERT_OK(pir_tensor_wrap(PIR_U8, 1, (int64_t[]){3}, (char[]){"abc"}, &tensor, ERR));
    ASSERT_OK(pir_tensor_save_npy(tensor, scratch_path("saved.npy"), ERR));
    char *bytes;
    size_t size;
    ASSERT_OK(pir_file_read(scratch_path("saved.npy"), 512, &bytes, &size, ERR));
    static const char start[] =
        "\x93NUMPY\1\0\x76\0{'descr': '|u1', 'fortran_order': False, 'shape': (3,), }  ";
    ck_assert_uint_eq(size, 128 + 3);
    ck_assert_mem_eq(bytes, start, sizeof start - 1);
    ck_assert_str_eq(bytes + 126, " \nabc");
    ASSERT_FAILS(pir_tensor_save_npy(tensor, scratch_path("no/such/folder.npy"), ERR), "no/such/folder.npy");
    pir_free(bytes);
    pir_tensor_free(tensor);
}

START_TEST(each_dtype_comes_back) {
    pir_dtype dtype = (pir_dtype)_i;
    pir_tensor *tensor;
    ASSERT_OK(pir_tensor_create(dtype, 2, (int64_t[]){2, 3}, &tensor, ERR));
    for (size_t i = 0; i < 6; i++) pir_store_int(tensor->data, dtype, i, (int64_t)i);
    ASSERT_OK(pir_tensor_save_npy(tensor, scratch_path("saved.npy"), ERR));
    assert_loads(scratch_path("saved.npy"), PIR_TYPE(dtype == PIR_BF16 ? PIR_U16 : dtype, 2, 3),
                 tensor->data);
    pir_tensor_free(tensor);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, reads_each_version, 1, 4);
    tcase_add_test(tests, reads_big_endian_numbers_part_by_part);
    tcase_add_test(tests, reads_fortran_order);
    tcase_add_test(tests, reads_scalars_empty_arrays_and_other_writers_headers);
    tcase_add_loop_test(tests, refuses_a_bad_header, 0, PIR_COUNT(bad_headers));
    tcase_add_loop_test(tests, names_a_foreign_file, 0, PIR_COUNT(foreign_files));
    tcase_add_test(tests, refuses_every_truncation);
    tcase_add_test(tests, writes_the_documented_layout);
    tcase_add_loop_test(tests, each_dtype_comes_back, PIR_BOOL, PIR_DTYPE_COUNT);
}
