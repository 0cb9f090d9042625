/* The part of vector.h that AVX2 has instructions for. */
#ifndef PIR_KERNELS_CPU_SIMD_VECTOR_AVX2_H
#define PIR_KERNELS_CPU_SIMD_VECTOR_AVX2_H

#include <immintrin.h>

PIR_INLINE vec vec_max(vec a, vec b) {
    return _mm256_max_ps(a, b);
}

PIR_INLINE vec vec_min(vec a, vec b) {
    return _mm256_min_ps(a, b);
}

PIR_INLINE vec vec_load_part(const float *from, size_t count) {
    return _mm256_maskload_ps(from, (__m256i)vec_first(count));
}

PIR_INLINE void vec_store_part(float *to, vec value, size_t count) {
    _mm256_maskstore_ps(to, (__m256i)vec_first(count), value);
}

#endif
