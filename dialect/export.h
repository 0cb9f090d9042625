#ifndef PIR_DIALECT_EXPORT_H
#define PIR_DIALECT_EXPORT_H

#include "dialect/builder.h"

/* Makes a value that was defined inside a finished `if` usable at the end of the builder's block, as one more
 * result of that `if`. Where the other branch is taken, its content means nothing. */
pir_value *pir_export_value(pir_builder *b, pir_value *value);

#endif
