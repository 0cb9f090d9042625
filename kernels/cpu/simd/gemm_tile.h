/* The innermost level of the matrix product: one panel of weights against a run of rows. */
#ifndef PIR_KERNELS_CPU_SIMD_GEMM_TILE_H
#define PIR_KERNELS_CPU_SIMD_GEMM_TILE_H

#include "kernels/cpu/simd/pack.h"
#include "ops/fused_activation.h"

/* The rows of every full tile divide this. */
enum { WHOLE_TILES = 24 };

typedef struct {
    const float *x;
    size_t rows, x_step;
    const size_t *pieces;
    size_t piece_count, piece_length; /* neither is zero */

    const float *weights; /* the panel's rows for these pieces */
    const float *bias;    /* whole vectors */
    const float *addend;  /* NULL, or laid out like `out` */
    size_t columns;
    pir_fused_activation activation; /* applied only if it is an early one */

    float *out;
    size_t out_step;
} pir_sweep;

void PIR_SIMD(sweep)(const pir_sweep *sweep);

#endif
