#ifndef PIR_TESTS_FUZZ_TARGETS_RANKS_TRAIN_H
#define PIR_TESTS_FUZZ_TARGETS_RANKS_TRAIN_H

#include "runtime/train/trainer.h"
#include "tests/fuzz/programs/script.h"

/* Writes the program, its weights and a data set to files of the rank's own, and trains from those. It takes
 * over the program, and completes `training`. */
void train_program(const script *s, pir_program *program, pir_training training, const pir_options *options);

#endif
