/* A small model in each format. It computes x * w + b. */
#ifndef PIR_TESTS_FAULTS_SMALL_MODEL_H
#define PIR_TESTS_FAULTS_SMALL_MODEL_H

#include "pirogue/program.h"
#include "pirogue/tensor.h"

/* It has the same ops and sizes either way, so weights load beside the wrong version without complaint. */
typedef enum {
    FIRST_VERSION,  /* w = [2 3] and b = [10 20], which for x = [1 2] gives [12 26] */
    SECOND_VERSION, /* x * w - b, with w = [4 5] and b = [1 2]: [3 8] */
} model_version;

extern const char first_version_as_pbtxt[];
/* Free it. */
pir_program *make_small_model(model_version version);
void save_small_model(model_version version, const char *path);
/* Runs the program and frees it. Fails if it is neither version. */
pir_status identify_small_model(pir_program *program, model_version *version, pir_error *err);
pir_status identify_file(const char *path, model_version *version, pir_error *err);

#endif
