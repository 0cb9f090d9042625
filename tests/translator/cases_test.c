/* Translates the legacy programs in cases/. */
#include "base/file.h"
#include "base/options.h"
#include "tests/case_files.h"

static pir_status translate(const char *legacy, pir_program **program) {
    const char *path = scratch_path("case.pbtxt");
    ASSERT_OK(pir_file_write(path, legacy, strlen(legacy), ERR));
    pir_options options = {.keep_unknown = strstr(legacy, "# --keep-unknown") == legacy};
    if (pir_program_load(path, &options, program, ERR) == PIR_OK) return PIR_OK;
    ASSERT_CONTAINS(test_error.text, path);
    const char *message = strstr(test_error.text, path) + strlen(path);
    message += strspn(message, ": ");
    memmove(test_error.text, message, strlen(message) + 1);
    return PIR_INVALID;
}

void add_tests(TCase *tests) {
    add_case_files(tests, "tests/translator/cases", translate);
}
