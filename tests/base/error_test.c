#include "base/error.h"

#include "tests/support.h"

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
    tcase_add_test(tests, a_message_gathers_context_and_is_safe_to_print);
}
