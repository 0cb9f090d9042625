/* Reading the text form, which docs/pir-text.md describes. */
#ifndef PIR_DIALECT_PARSE_H
#define PIR_DIALECT_PARSE_H

#include "dialect/ir.h"

/* Fills an empty program from `text`, which ends with a zero. A message starts with "LINE:COLUMN: ". */
pir_status pir_parse_program(const char *text, pir_program *program, pir_error *err);

#endif
