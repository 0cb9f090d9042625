/* Protobuf's text format, which protobuf-c neither reads nor writes. */
#ifndef PIR_TRANSLATOR_PBTXT_H
#define PIR_TRANSLATOR_PBTXT_H

#include <protobuf-c/protobuf-c.h>

#include "base/text.h"

/* Another name for a field, in whichever message has it. A list of these ends in a row of zeros. */
typedef struct {
    const char *alias, *field;
} pir_pbtxt_alias;

/* Turns the text of one message, which ends in a zero, into its wire format. An error gives line and column.
 */
pir_status pir_pbtxt_encode(const ProtobufCMessageDescriptor *type, const pir_pbtxt_alias *aliases,
                            const char *text, size_t size, pir_text *wire, pir_error *err);

/* The message's fields, on one line. */
void pir_pbtxt_print(pir_text *text, const ProtobufCMessage *message);

/* Passes over white space and comments. */
const char *pir_pbtxt_skip_space(const char *at);

#endif
