/* The device that PIROGUE_TEST_DEVICE names, or else "opencl". Drivers do not survive a fork, so each test
 * opens it for itself. */
#ifndef PIR_TESTS_KERNELS_TEST_DEVICE_H
#define PIR_TESTS_KERNELS_TEST_DEVICE_H

#include "tests/kernels/op_call.h"

/* For add_tests. With no device it says why; in CI it then fails the program. */
bool has_test_device(void);
/* The same, and with no device the whole program counts as skipped. */
void require_test_device(void);

/* A stream of the device, which stays open until the test ends. */
pir_stream *test_stream(void);

/* For op_call_run, until the next call. It takes the tensors to the device, with guards, and brings all back.
 */
pir_kernel staged_kernel(const pir_device_kernel *kernel, const pir_op_def *op);

#endif
