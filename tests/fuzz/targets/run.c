/* Loads a program, and runs it on the CPU, as written and optimised. */
#include <stdlib.h>

#include "tests/fuzz/programs/guard.h"
#include "tests/fuzz/programs/mutate.h"
#include "tests/fuzz/programs/running.h"
#include "tests/fuzz/support/fuzzer.h"

/* False if the program does not even load. */
static bool run_both_ways(const script *s) {
    pir_options options = {.as_written = true,
                           .threads = s->settings.threads % 4 == 2 ? 3 : 1,
                           .max_memory = MOST_MEMORY,
                           .deadline = 0.005};
    pir_program *program = load_script(s);
    if (!program) return false;
    outcomes as_written = run_program(s, program, &options);
    options.as_written = false;
    outcomes optimised = run_program(s, load_script(s), &options);
    check_same_types(&as_written, &optimised);
    release_outcomes(&as_written);
    release_outcomes(&optimised);
    return true;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) { /* NOLINT(readability-non-const-parameter) */
    return atexit(report_unreached_kernels);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    return mutate_script(data, size, room, seed, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const isas[] = {"avx512", "avx2", "baseline"};
    char *text = text_of_input(data, size);
    script s = read_script(text);
    setenv("PIROGUE_ISA", isas[s.settings.isa % PIR_COUNT(isas)], 1);
    bool loads = run_both_ways(&s);
    free(text);
    return loads ? 0 : NOT_FOR_THE_CORPUS;
}
