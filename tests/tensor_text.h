/* Tensors as text. One is "2x2xf32 [0 7 0 7]", "f32 [3]" (0-D) or, with a LoD, "3x1xi64 [4 5 6] lod[0 1 3]".
 * "2x3xf32 random" has seeded content, and "2x3xf32" none. A complex element is two numbers. Ports are
 * separated by ";", and the tensors of a list by ",". "-" is no tensor, as are ports that are left off. A
 * mistake in the text fails the test. */
#ifndef PIR_TESTS_TENSOR_TEXT_H
#define PIR_TESTS_TENSOR_TEXT_H

#include "ops/def.h"

/* Zeroed memory, or a failed test. */
void *test_alloc(pir_arena *arena, size_t count, size_t size);

/* One list for each of `count` ports. "-" in a list is NULL, and a tensor with no content has no data. */
pir_tensors *parse_ports(pir_arena *arena, const char *text, size_t count);
pir_tensor *parse_tensor(pir_arena *arena, const char *text);

/* Reals may differ by `tolerance` times the largest value wanted, where one of 1e29 or more counts only for
 * itself; all else must be the same. Elements of `got` that are not known are passed over, as is the content
 * if `want` has none. */
pir_status compare_elements(const pir_tensor *got, const pir_tensor *want, double tolerance, pir_error *err);
/* The type and the LoD too, and every element must be known. */
pir_status compare_tensors(const pir_tensor *got, const pir_tensor *want, double tolerance, pir_error *err);

#endif
