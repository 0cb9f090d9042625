/* What must hold for any input. A breach aborts, which libFuzzer reports. */
#ifndef PIR_TESTS_FUZZ_CHECKS_H
#define PIR_TESTS_FUZZ_CHECKS_H

#include "base/tensor.h"
#include "pirogue/program.h"
#include "tests/fuzz/support/fuzzer.h"

#define REQUIRE(condition, detail) ((condition) ? (void)0 : breach(#condition, (detail)))
_Noreturn void breach(const char *condition, const char *detail);

void check_printable(const char *text);
/* Whether the status is PIR_OK. If not, the message must be there and be safe to print. */
bool succeeded(pir_status status, const pir_error *err);
/* Its type and LoD are sound, all its bytes can be read, and its bools are 0 or 1. */
void check_tensor(const pir_tensor *tensor);
/* With unknown ops kept. NULL if it is refused. `weights` may be NULL. */
pir_program *load_from_memory(const void *bytes, size_t size, const void *weights, size_t weights_size);
/* Inspects, loads, draws and prints a program, and saves it as .json or .pdmodel and loads that. */
void check_program(const void *bytes, size_t size);
/* Loads weights for the parameters a and b, and saves them and loads that. */
void check_weights(const void *bytes, size_t size);

#endif
