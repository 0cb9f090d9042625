/* Finding the op at which two programs begin to give different answers.
 *
 * Names do not survive conversion, so values are matched by content: a value has a twin if the other program
 * computed the same numbers anywhere. Going back from an output through values with no twin, the earliest op
 * reached is it. */
#ifndef PIR_RUNTIME_PARTING_H
#define PIR_RUNTIME_PARTING_H

#include "runtime/model.h"

/* Makes a model that runs `program` as written, with every value of its body as a further output. Takes it
 * over. */
pir_status pir_model_create_exposed(pir_program *program, pir_model **model, pir_error *err);

/* Both runners are of such models, and have run on the same inputs. Gives the op of the first at which its
 * output `output` parts from the second, or NULL if that output's numbers have a twin. */
pir_status pir_find_parting(const pir_runner *runner, const pir_runner *other, size_t output,
                            double tolerance, const pir_op **op, pir_error *err);

#endif
