/* Shared by the tests of the public API. */
#ifndef PIR_TESTS_API_FIXTURES_H
#define PIR_TESTS_API_FIXTURES_H

#include "pirogue/pirogue.h"
#include "tests/support.h"

typedef struct {
    char *bytes; /* release them with free */
    size_t size; /* exactly: no zero follows */
} file_content;

file_content content_of(const char *path);
/* A tensor from the spelling of tests/tensor_text.h, such as "2xf32 [1 2]". */
pir_tensor *tensor_of(const char *text);
void assert_tensor(const pir_tensor *got, const char *want);

#endif
