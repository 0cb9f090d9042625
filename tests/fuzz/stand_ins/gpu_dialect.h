/* What kernels/gpu/device/dialect.h gives OpenCL and CUDA, for plain C. Each file of device code is compiled
 * with this in front. */
#ifndef PIR_TESTS_FUZZ_STAND_INS_GPU_DIALECT_H
#define PIR_TESTS_FUZZ_STAND_INS_GPU_DIALECT_H

#include <float.h>
#include <stdbool.h>
#include <tgmath.h>

#include "base/dtype.h"
#include "tests/fuzz/stand_ins/gpu_launch.h"

#undef I /* of complex.h */

typedef struct {
    _Alignas(16) unsigned parts[4];
} uint4;

#define KERNEL(name, parameters)                                        \
    static void name##_body_(const parameters p, pir_gpu_fault *fault); \
    device_function device_##name;                                      \
    void device_##name(const void *given, pir_gpu_fault *fault) {       \
        name##_body_(*(const parameters *)given, fault);                \
    }                                                                   \
    static void name##_body_(const parameters p, pir_gpu_fault *fault)
#define BUFFER(type, i) ((type *)running_thread.buffers[i])

#define GLOBAL
#define LOCAL
#define SHARED static
#define THREAD running_thread.thread
#define BLOCK running_thread.block
#define BLOCKS running_thread.blocks
#define BARRIER() wait_for_block()

#define ATOMIC_ADD(address, value) __sync_fetch_and_add(address, value)
#define ATOMIC_SWAP_IF(address, expected, value) __sync_val_compare_and_swap(address, expected, value)
#define LEADING_ZEROS(bits) __builtin_clz(bits)
#define SET_BITS(bits) __builtin_popcount(bits)
#define ROUNDED_PRODUCT(a, b) ((a) * (b))
#define NO_CONTRACTION

typedef union {
    float real;
    unsigned bits;
} float_bits;

#define BITS_OF_FLOAT(value) ((float_bits){.real = (value)}.bits)
#define FLOAT_OF_BITS(value) ((float_bits){.bits = (value)}.real)
#define LOAD_HALF(data, i) ((float)pir_load_real(data, PIR_F16, (size_t)(i)))
#define STORE_HALF(data, i, value) pir_store_real(data, PIR_F16, (size_t)(i), value)

#endif
