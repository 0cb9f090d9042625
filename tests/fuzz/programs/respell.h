#ifndef PIR_TESTS_FUZZ_PROGRAMS_RESPELL_H
#define PIR_TESTS_FUZZ_PROGRAMS_RESPELL_H

#include "tests/fuzz/programs/edit.h"

/* Writes the program as protobuf text, if it has a legacy form. That gives each op's translation a seed. */
void respell_as_legacy(draft *d);

#endif
