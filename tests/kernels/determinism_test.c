/* The kernels of a training step give the same bits on any number of threads. */
#include "generated/ops.h"
#include "tests/kernels/row_check.h"

#define LAST "data_format:\"NHWC\","
#define IMAGE "4x30x30x16xf32 random"
#define CHANNELS "16xf32 random"

/* Each is large enough to be shared out. */
static const pir_op_case shared_jobs[] = {
    {"convolution", &pir_op_conv2d_grad, LAST "paddings:[1,1]", IMAGE "; 16x16x3x3xf32 random; " IMAGE},
    {"strided", &pir_op_conv2d_grad, LAST "strides:[2,2]",
     IMAGE "; 8x16x2x2xf32 random; 4x15x15x8xf32 random"},
    {"depthwise", &pir_op_conv2d_grad, LAST "paddings:[1,1],groups:16",
     IMAGE "; 16x1x3x3xf32 random; " IMAGE},
    {"channels first", &pir_op_conv2d_grad, "",
     "4x8x20x20xf32 random; 8x8x2x2xf32 random; 4x8x19x19xf32 random"},
    {"product", &pir_op_matmul_grad, "", "40x250xf32 random; 250x210xf32 random; 40x210xf32 random"},
    {"batch norm", &pir_op_batch_norm, LAST "momentum:0.5",
     "40x30x30x16xf32 random; " CHANNELS "; " CHANNELS},
    {"its gradient", &pir_op_batch_norm_grad, LAST "momentum:0.5",
     "40x30x30x16xf32 random; -; -; -; -; " CHANNELS "; " CHANNELS "; -; 40x30x30x16xf32 random"},
    {"layer norm", &pir_op_layer_norm_grad, "epsilon:100.0",
     "900x300xf32 random; -; -; 900xf32 random; 900xf32 random; 900x300xf32 random"},
};

START_TEST(threads_change_no_bit) {
    const pir_op_case *row = &shared_jobs[_i];
    op_call *alone = run_call(op_call_create(row), usable_isa(), 1);
    op_call *shared = run_call(op_call_create(row), usable_isa(), 3);
    for (size_t i = 0; i < alone->result_count; i++) {
        const pir_tensor *first = alone->results[i].tensor, *second = shared->results[i].tensor;
        ck_assert_msg(memcmp(first->data, second->data, pir_bytes(first)) == 0, "%s: result %zu", row->name,
                      i);
    }
    op_call_free(alone);
    op_call_free(shared);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, threads_change_no_bit, 0, PIR_COUNT(shared_jobs));
}
