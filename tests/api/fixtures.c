#include "tests/api/fixtures.h"

#include "base/file.h"
#include "tests/tensor_text.h"

file_content content_of(const char *path) {
    pir_reader reader;
    ASSERT_OK(pir_reader_open(&reader, path, ERR));
    file_content content = {malloc((size_t)reader.left), (size_t)reader.left};
    ck_assert_ptr_nonnull(content.bytes);
    ASSERT_OK(pir_reader_read(&reader, content.bytes, content.size, ERR));
    pir_reader_close(&reader);
    return content;
}

pir_tensor *tensor_of(const char *text) {
    pir_arena arena = {0};
    pir_tensor *tensor;
    ASSERT_OK(pir_tensor_clone(parse_tensor(&arena, text), &tensor, ERR));
    pir_arena_free(&arena);
    return tensor;
}

void assert_tensor(const pir_tensor *got, const char *want) {
    pir_tensor *wanted = tensor_of(want);
    ck_assert_ptr_nonnull(got);
    ASSERT_OK(compare_tensors(got, wanted, 1e-6, ERR));
    pir_tensor_free(wanted);
}
