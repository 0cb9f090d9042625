/* A kernel written once for several element types. The build compiles each file of real/ (f32, f64), number/
 * (i32 and i64 too) and element/ (i8, u8 and b too) once for each type of its folder, with PIR_ELEMENT set to
 * the C type, PIR_ELEMENT_NAME to f32, i64, ... and PIR_ELEMENT_IS_REAL. */
#ifndef PIR_KERNELS_CPU_TYPED_H
#define PIR_KERNELS_CPU_TYPED_H

#include <tgmath.h>

#include "generated/kernels.h"
#include "ops/rules.h"

typedef PIR_ELEMENT pir_element;

#define PIR_PASTE_(a, b, c, d) a##b##c##d
#define PIR_PASTE(a, b, c, d) PIR_PASTE_(a, b, c, d)

/* PIR_KERNEL(softmax) is pir_softmax_f32_portable, and so on. */
#define PIR_KERNEL(op) PIR_PASTE(pir_##op, _, PIR_ELEMENT_NAME, _portable)
/* The name of a helper that the files of one folder share: PIR_TYPED(gemm) is pir_gemm_f32. */
#define PIR_TYPED(name) PIR_PASTE(pir_##name, _, PIR_ELEMENT_NAME, )

#endif
