/* Writing a program in the legacy format. */
#ifndef PIR_TRANSLATOR_EXPORT_H
#define PIR_TRANSLATOR_EXPORT_H

#include "dialect/ir.h"

/* Writes `path`, such as OUT.pdmodel, and the weights, if there are any, to OUT.pdiparams. If some ops have
 * no legacy form, it lists them all with PIR_UNSUPPORTED. On any failure, files already there stay as they
 * were. */
pir_status pir_legacy_save(const pir_program *program, const char *path, pir_error *err);

#endif
