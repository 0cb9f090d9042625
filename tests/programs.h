/* Programs written as text, for tests. */
#ifndef PIR_TESTS_PROGRAMS_H
#define PIR_TESTS_PROGRAMS_H

#include "dialect/ir.h"
#include "pirogue/model.h"
#include "tests/random.h"

/* A copy with " for each ', or NULL if memory runs out. */
const char *with_double_quotes(pir_arena *arena, const char *text);

/* In `text`, ' stands for ". Each parameter gets seeded weights between 0.25 and 1.25, negated at random
 * unless its name starts with "positive". Free the program even after a failure. */
pir_status parse_test_program(const char *text, pir_program **program, pir_error *err);
pir_status make_test_model(const char *text, bool optimize, pir_model **model, pir_error *err);
pir_status make_test_model_with(const char *text, const pir_options *options, pir_model **model,
                                pir_error *err);

/* `in` has a port for each input of the model, in order. */
pir_status set_all_inputs(const pir_model *model, pir_runner *runner, const pir_tensors *in, pir_error *err);

/* Fills a float tensor with seeded values between -1 and 1. */
void fill_seeded(pir_tensor *tensor, uint64_t seed);

#endif
