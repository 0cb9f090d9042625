/* Small programs that each reach one corner of the planner and the executor. The answers are worked by hand.
 */
#ifndef PIR_TESTS_RUNTIME_SAMPLES_H
#define PIR_TESTS_RUNTIME_SAMPLES_H

#include <stddef.h>

/* Tensors are spelt as in tests/tensor_text.h, in the order of the inputs and outputs. */
typedef struct {
    const char *in, *want, *error;
} sample_run;

typedef struct {
    const char *name, *text;
    sample_run runs[4]; /* one after another on one runner */
    int keeps_state;    /* repeating a run gives another answer */
} sample;

extern const sample samples[];
extern const size_t sample_count;

#endif
