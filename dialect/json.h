/* Paddle 3's program file. */
#ifndef PIR_DIALECT_JSON_H
#define PIR_DIALECT_JSON_H

#include "base/text.h"
#include "dialect/ir.h"

#define PIR_JSON_NEWEST_VERSION 4

/* Fills an empty program from any version up to the newest, and says which it was. */
pir_status pir_json_read(const char *bytes, size_t size, pir_program *program, int *version, pir_error *err);
/* Writes version 1, which every Paddle 3 reads. If ops have no form there, the message lists them all. */
pir_status pir_json_write(const pir_program *program, pir_text *text, pir_error *err);

#endif
