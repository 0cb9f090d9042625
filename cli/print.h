/* Output for people and for programs. */
#ifndef PIR_CLI_PRINT_H
#define PIR_CLI_PRINT_H

#include <jansson.h>

#include "base/text.h"
#include "base/type.h"
#include "dialect/json_values.h"
#include "pirogue/model.h"

/* PIR_INVALID if it is not UTF-8; PIR_NO_MEMORY if there is no telling. */
pir_status check_utf8(const char *text);
/* A name from a file, made safe for a terminal. */
void put_name(pir_text *out, const char *name);
/* The same for a message, whose later lines get `indent`. */
void put_message(pir_text *out, const char *message, const char *indent);

/* Says on standard error which ops run on the CPU instead of the model's device. */
void warn_of_fallbacks(const pir_model *model);

/* Building JSON. NULL means that memory ran out; these and json_pack pass it on, and print_json reports it.
 */

/* A string, or null for NULL. The text need not be UTF-8. */
json_t *json_text(const char *text);
/* Null if it is not finite. */
json_t *json_number(double value);
/* A list with -1 for a free dimension; null if the rank is unknown. */
json_t *json_shape(const pir_type *type);
/* As pir_json_append, for two objects. */
json_t *json_merged(json_t *object, json_t *more);
/* Rounded to that many decimal places. */
double to_places(double value, int places);
/* Takes over `value`. A failure marks `out` too, so that no part of it is shown. */
pir_status print_json(pir_text *out, json_t *value, pir_error *err);

#endif
