/* Mutations that leave a script well formed, and often valid: changing bytes would seldom get past the
 * parser. */
#ifndef PIR_TESTS_FUZZ_PROGRAMS_MUTATE_H
#define PIR_TESTS_FUZZ_PROGRAMS_MUTATE_H

#include "tests/fuzz/programs/edit.h"

/* For LLVMFuzzerCustomMutator. `own_edit` may be NULL; otherwise it makes a third of the edits. */
size_t mutate_script(uint8_t *data, size_t size, size_t room, unsigned seed, void (*own_edit)(draft *));

#endif
