/* Parses, verifies and prints the programs in cases/. What is printed must parse back to the same bytes. */
#include "tests/case_files.h"
#include "tests/programs.h"

static pir_status read_twice(const char *input, pir_program **program) {
    PIR_CHECK(parse_test_program(input, program, ERR));
    pir_program *again;
    char *first, *second;
    ASSERT_OK(pir_program_to_text(*program, &first, ERR));
    ASSERT_OK(parse_test_program(first, &again, ERR));
    ASSERT_OK(pir_program_to_text(again, &second, ERR));
    ck_assert_str_eq(first, second);
    pir_text_free(first);
    pir_text_free(second);
    pir_program_free(again);
    return PIR_OK;
}

void add_tests(TCase *tests) {
    add_case_files(tests, "tests/dialect/cases", read_twice);
}
