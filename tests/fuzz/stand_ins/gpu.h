/* A device that runs the GPU kernels on the host, where the sanitizers see what device code does. */
#ifndef PIR_TESTS_FUZZ_STAND_INS_GPU_H
#define PIR_TESTS_FUZZ_STAND_INS_GPU_H

#include "pirogue/device_table.h"

#define STAND_IN_GPU "gpu"

const pir_device_table *stand_in_gpu_table(void);
size_t gpu_launch_count(void);

#endif
