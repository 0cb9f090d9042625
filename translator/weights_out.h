/* Writing a program's file together with its weights. */
#ifndef PIR_TRANSLATOR_WEIGHTS_OUT_H
#define PIR_TRANSLATOR_WEIGHTS_OUT_H

#include "dialect/ir.h"
#include "translator/weights.h"

/* Writes `bytes` to `path` and, if the program has weights, those of its parameter ops beside it as
 * .pdiparams. Both files are complete on disk before either takes its name. */
pir_status pir_write_with_weights(const pir_program *program, const char *path, const void *bytes,
                                  size_t size, pir_error *err);

/* The same with these weights, which it sorts. */
pir_status pir_write_with_listed_weights(pir_weights *listed, const char *path, const void *bytes,
                                         size_t size, pir_error *err);

#endif
