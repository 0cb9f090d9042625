/* The walk of every elementwise kernel: over the result, with the operands broadcast to it as in NumPy. */
#ifndef PIR_KERNELS_CPU_BROADCAST_H
#define PIR_KERNELS_CPU_BROADCAST_H

#include "kernels/kernel.h"

enum { PIR_MAX_BROADCAST = 3 };

/* Computes `count` elements from as many of each operand. All lie side by side, even those that repeat. `out`
 * may be one of `in`. */
typedef void pir_elementwise_loop(const void *closure, const void *const *in, void *out, size_t count);

typedef struct {
    pir_elementwise_loop *loop;
    const void *closure;
    size_t cost;                             /* of one element, as in pir_parallel_for */
    const pir_tensor *in[PIR_MAX_BROADCAST]; /* up to the first NULL */
    pir_tensor *out;
} pir_elementwise;

/* Gives PIR_OK, so that a kernel can end with it. */
pir_status pir_broadcast(pir_context *ctx, const pir_elementwise *job);
/* The same, with the operands first converted to the result's dtype. */
pir_status pir_broadcast_converted(pir_context *ctx, pir_elementwise job, pir_error *err);

#endif
