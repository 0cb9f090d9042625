/* libFuzzer's interface, which has no header for C. */
#ifndef PIR_TESTS_FUZZ_FUZZER_H
#define PIR_TESTS_FUZZ_FUZZER_H

#include <stddef.h>
#include <stdint.h>

/* What LLVMFuzzerTestOneInput gives for an input that would only dilute the corpus. */
enum { NOT_FOR_THE_CORPUS = -1 };

#pragma GCC visibility push(default)
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor, size_t donor_size,
                                 uint8_t *out, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
#pragma GCC visibility pop

#endif
