/* Attributes in the text form, both ways. */
#ifndef PIR_DIALECT_ATTR_TEXT_H
#define PIR_DIALECT_ATTR_TEXT_H

#include "base/text.h"
#include "dialect/scanner.h"
#include "ops/def.h"

/* With `tagged`, a value whose kind its spelling does not tell is preceded by it: (int)3. */
void pir_print_attr(pir_text *text, pir_attr attr, bool tagged);
/* name:value, with the name in quotes unless it is a word. */
void pir_print_named_attr(pir_text *text, pir_named_attr attr, bool tagged);

pir_status pir_scan_named_attr(pir_scanner *s, pir_named_attr *attr);

#endif
