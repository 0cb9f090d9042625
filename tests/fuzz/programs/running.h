/* Running a script's program. Any refusal is fine; a fault is not. */
#ifndef PIR_TESTS_FUZZ_PROGRAMS_RUNNING_H
#define PIR_TESTS_FUZZ_PROGRAMS_RUNNING_H

#include "base/options.h"
#include "tests/fuzz/programs/script.h"

enum { MOST_MEMORY = 4 << 20, MOST_INPUTS = 64, MOST_OUTPUTS = 16 };

/* Of one run. All zeros if it never began. */
typedef struct {
    bool has_run;
    pir_error error;
    pir_tensor *outputs[MOST_OUTPUTS]; /* copies of the first few; NULL for a tensor array */
} outcome;

/* One for each of the script's sizes. */
typedef struct {
    outcome at[2];
} outcomes;

/* Takes over the program, and runs it with guarded kernels. */
outcomes run_program(const script *s, pir_program *program, const pir_options *options);
void release_outcomes(outcomes *all);
/* Where both have run, their outputs must have the same types. */
void check_same_types(const outcomes *first, const outcomes *second);

#endif
