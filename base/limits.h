/* The stated limits on input. docs/limits.md lists them for users. */
#ifndef PIR_BASE_LIMITS_H
#define PIR_BASE_LIMITS_H

#include <stdint.h>

#define PIR_MAX_RANK 9 /* as in Paddle */
#define PIR_MAX_LOD_LEVELS 4
#define PIR_MAX_ELEMENTS (INT64_C(1) << 40) /* of a tensor, and so of one dimension */
#define PIR_MAX_ARRAY_LENGTH (1 << 24)      /* of a tensor array */
#define PIR_MAX_NESTING 64                  /* of regions, and of brackets in any text format */
#define PIR_MAX_PROGRAM_BYTES ((size_t)1 << 30)
#define PIR_MAX_ATTRIBUTES 1024 /* of one op */
#define PIR_MAX_THREADS 1024

#endif
