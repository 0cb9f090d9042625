/* Between a launch on the host and the device code that it runs. */
#ifndef PIR_TESTS_FUZZ_STAND_INS_GPU_LAUNCH_H
#define PIR_TESTS_FUZZ_STAND_INS_GPU_LAUNCH_H

#include "kernels/gpu/device/types.h"

typedef void device_function(const void *parameters, pir_gpu_fault *fault);

typedef struct {
    const void *const *buffers;
    pir_long block, blocks;
    int thread;
} device_thread;

extern device_thread running_thread;

void wait_for_block(void);

#endif
