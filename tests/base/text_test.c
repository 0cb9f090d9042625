#include "base/text.h"

#include <math.h>

#include "tests/support.h"

START_TEST(reals_get_the_digits_that_python_gives) {
    pir_text text = {0};
    const double values[] = {0.1, 0.1 + 0.2, 1e-5, 16777217, -0.0, -INFINITY, NAN};
    for (size_t i = 0; i < 2 * PIR_COUNT(values); i++) {
        pir_text_real(&text, i % 2 ? (float)values[i / 2] : values[i / 2], i % 2);
        pir_text_put(&text, " ");
    }
    ck_assert_str_eq(
        pir_text_string(&text),
        "0.1 0.1 0.30000000000000004 0.3 1e-05 1e-05 16777217 16777216 -0 -0 -inf -inf nan nan ");
    pir_text_release(&text);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, reals_get_the_digits_that_python_gives);
}
