#ifndef PIR_TESTS_KERNELS_PARSE_ATTR_H
#define PIR_TESTS_KERNELS_PARSE_ATTR_H

#include "ops/def.h"

/* Sets every attribute in `args`: from `text`, such as axis:-1,mode:"all", or else to its default or zero. */
pir_status parse_attrs(const char *text, const pir_op_def *def, void *args, pir_arena *arena, pir_error *err);

#endif
