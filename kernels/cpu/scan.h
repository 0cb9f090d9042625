/* Running totals along lanes, for files that are compiled once for each element type. */
#ifndef PIR_KERNELS_CPU_SCAN_H
#define PIR_KERNELS_CPU_SCAN_H

#include "kernels/cpu/reduce.h"
#include "kernels/cpu/typed.h"

typedef struct {
    pir_reducer reducer;
    pir_lanes lanes;
    bool exclusive; /* each total leaves out its own element */
    bool reverse;
    const pir_tensor *x;
    pir_tensor *out; /* may be x */
} pir_scan;

pir_status PIR_TYPED(scan)(pir_context *ctx, pir_scan scan);

#endif
