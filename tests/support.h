/* What every C test shares. Each file tests/FOLDER/NAME_test.c is a program; this header supplies its main.
 */
#ifndef PIR_TESTS_SUPPORT_H
#define PIR_TESTS_SUPPORT_H

#include <check.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

/* The test file defines this, calling tcase_add_test for each of its tests. */
void add_tests(TCase *tests);

/* For the calls under ASSERT_OK and ASSERT_FAILS. */
extern pir_error test_error;
#define ERR (&test_error)

#define ASSERT_OK(call) ck_assert_msg((call) == PIR_OK, "%s: %s", #call, test_error.text)
#define ASSERT_CONTAINS(text, part) \
    ck_assert_msg(strstr((text), (part)), "\"%s\" lacks \"%s\"", (text), (part))
#define ASSERT_FAILS(call, message)                                \
    do {                                                           \
        ck_assert_msg((call) != PIR_OK, "%s did not fail", #call); \
        ASSERT_CONTAINS(test_error.text, (message));               \
    } while (0)

/* Paths under the source tree, the shared reference folder, and a folder that this program may write in.
 * Each stays valid until the program ends. */
const char *source_path(const char *relative);
const char *shared_path(const char *relative);
const char *scratch_path(const char *relative);
/* "kernels_softmax_test". */
const char *test_program_name(void);

/* For add_tests. The whole program says why and counts as skipped; in CI it fails. */
_Noreturn void skip_program(const char *reason);
/* Skips the program if the shared folder is missing. */
void require_shared_folder(void);

#endif
