/* "mirror": a device for tests. It runs the CPU's kernels for a few ops, on memory whose addresses fault if
 * the host reads through them, and it captures, counts and fails on request. */
#ifndef PIR_TESTS_RUNTIME_MIRROR_H
#define PIR_TESTS_RUNTIME_MIRROR_H

#include "pirogue/device_table.h"

typedef struct {
    size_t calls, failing_call; /* of those that can fail, from 1 */
    size_t live_objects, allocations, launches, uploads, downloads, captures, replays;
    bool spoils_results;
    pir_device_table table;
    pir_device_kernel kernels[64];
} mirror;

PIR_API mirror *pir_mirror(void);

#endif
