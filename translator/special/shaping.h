/* The ops that special cases rearrange values with. Each gives NULL after a failure. */
#ifndef PIR_TRANSLATOR_SPECIAL_SHAPING_H
#define PIR_TRANSLATOR_SPECIAL_SHAPING_H

#include "translator/special.h"

pir_value *pir_emit_unsqueeze(pir_builder *b, pir_value *x, int64_t axis);
pir_value *pir_emit_squeeze(pir_builder *b, pir_value *x, int64_t axis);
/* `x` itself if the two axes are one. */
pir_value *pir_emit_flatten(pir_builder *b, pir_value *x, int64_t first, int64_t last);
pir_value *pir_emit_reshape(pir_builder *b, pir_value *x, pir_ints shape);
pir_value *pir_emit_slice(pir_builder *b, pir_value *x, int64_t axis, int64_t start, int64_t end);
/* One after the other, along axis 0. */
pir_value *pir_emit_concat(pir_builder *b, pir_value *first, pir_value *second);

#endif
