/* The host side of the CUDA plug-in's kernels, against the mocks. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/options.h"
#include "kernels/gpu/backend.h"
#include "tests/cuda/mocked/calls.h"
#include "tests/cuda/mocked/libraries.h"
#include "tests/program_lines.h"
#include "tests/programs.h"

#define OK(call) assert_int_equal(call, PIR_OK)

static pir_error error;
static pir_device *device;
static pir_stream *stream; /* 0x1000, with scratch at 0x2000 */
static pir_model *model;
static pir_runner *runner;

static pir_status open_stream(bool allow_tf32) {
    PIR_CHECK(
        pir_device_open("mocked:2", 0, &(pir_device_settings){.allow_tf32 = allow_tf32}, &device, &error));
    PIR_CHECK(pir_stream_create(device, &stream, &error));
    return pir_stream_scratch(stream, 0x1000, &(void *){NULL}, &error);
}

static int close_all(void **state) {
    mocks.checks_lines = false;
    pir_runner_free(runner);
    pir_model_free(model);
    pir_stream_free(stream);
    pir_device_close(device);
    runner = NULL, model = NULL, stream = NULL, device = NULL;
    assert_int_equal(mocks.live_objects, 0);
    mocks = (mock_state){0};
    libraries = (library_state){0};
    return 0;
}

static void assert_calls(const char *names) {
    assert_string_equal(mocks.names, names);
    *mocks.names = '\0';
}

/* ---- Launches ---- */

static const pir_gpu_call call = {
    PIR_GPU_FUNCTION_gather, 7, "parameters", 11, {AT(0x100), [11] = AT(0x200)}};

static void a_launch_has_its_arguments_and_its_fault_is_reported_once(void **state) {
    OK(open_stream(false));
    mocks.checks_lines = true;
    mocks.device = 0;
    EXPECT("cudaHostAlloc()");
    EXPECT("cudaLaunchKernel(gather, 7 x 256, 0x1000)");
    OK(pir_gpu_backend_launch(stream->handle, &call, &error));
    assert_int_equal(mocks.device, 2);
    assert_ptr_equal(libraries.parameters, call.parameters);
    assert_memory_equal(libraries.buffers, call.buffers, sizeof call.buffers);
    assert_memory_equal(libraries.fault, &(pir_gpu_fault){0}, sizeof(pir_gpu_fault));

    *libraries.fault = (pir_gpu_fault){PIR_GPU_BAD_INDEX, 0, {9, 4}};
    EXPECT("cudaStreamSynchronize(0x1000)");
    assert_int_equal(pir_stream_finish(stream, &error), PIR_INVALID);
    assert_string_equal(error.text, "mocked:2: index 9 is outside an axis of size 4");
    EXPECT("cudaStreamSynchronize(0x1000)");
    OK(pir_stream_finish(stream, &error));
}

/* ---- Products ---- */

static const pir_gpu_gemm small_product = {2, 3, 4, 1, {AT(0x100), 4}, {AT(0x200), 3}, {AT(0x300), 3}};

static float *element(pir_gpu_matrix m, size_t item, size_t row, size_t column) {
    return (float *)m.data + item * m.batch_step +
           (m.transposed ? column * m.row_step + row : row * m.row_step + column);
}

/* Rows have gaps, the batch's results take turns, and `b` may be repeated. */
static void products_agree_with_plain_loops(void **state) {
    enum { M = 2, N = 3, K = 4, ROOM = 64 };
    OK(open_stream(false));
    libraries.multiplies = true;
    for (unsigned form = 0; form < 32; form++) {
        float a[ROOM], b[ROOM], c[ROOM], want[ROOM];
        for (int i = 0; i < ROOM; i++) a[i] = i % 7 - 3, b[i] = i % 11 - 4, c[i] = want[i] = i;
        pir_gpu_gemm g = {M,
                          N,
                          K,
                          form & 1 ? 2 : 1,
                          {a, 5, 25, form & 2},
                          {b, 6, form & 4 ? 30 : 0, form & 8},
                          {want, 7, 3},
                          form & 16};
        for (size_t i = 0; i < g.batch * M * N; i++) {
            size_t item = i / N / M, row = i / N % M, column = i % N;
            float *sum = element(g.c, item, row, column);
            if (!g.accumulate) *sum = 0, c[sum - want] = NAN;
            for (size_t t = 0; t < K; t++)
                *sum += *element(g.a, item, row, t) * *element(g.b, item, t, column);
        }
        g.c.data = c;
        OK(pir_gpu_backend_gemm(stream->handle, &g, &error));
        for (int i = 0; i < ROOM; i++) assert_true(c[i] == want[i]);
    }
}

static void cublas_is_set_up_once_with_tf32_only_if_allowed(void **state) {
    for (int allowed = 0; allowed < 2; allowed++, close_all(state)) {
        OK(open_stream(allowed));
        mocks.checks_lines = true;
        EXPECT("cudaHostAlloc()");
        EXPECT("cudaMalloc(33554432)");
        EXPECT("cublasCreate()");
        EXPECT(allowed ? "cublasSetMathMode(tf32)" : "cublasSetMathMode(default)");
        EXPECT("cublasSetStream(0x1000)");
        EXPECT("cublasSetWorkspace(0x3000, 33554432)");
        for (int i = 0; i < 2; i++) {
            EXPECT("cublasSgemm(1 of 3 x 2 x 4)");
            OK(pir_gpu_backend_gemm(stream->handle, &small_product, &error));
        }
        pir_gpu_gemm large = small_product;
        large.m = (size_t)1 << 31;
        assert_int_equal(pir_gpu_backend_gemm(stream->handle, &large, &error), PIR_DEVICE);
        assert_non_null(strstr(error.text, "cuBLAS takes sizes below 2^31"));
    }
}

/* ---- Convolutions ---- */

static pir_gpu_convolution convolution(pir_gpu_direction direction, bool channels_last,
                                       pir_gpu_filter_layout layout) {
    pir_window window = {{2, channels_last, 2, 6, {1, 7, 9}},
                         {2, channels_last, 2, 4, {1, 4, 7}},
                         .size = {1, 3, 2},
                         .stride = {1, 2, 1},
                         .dilation = {1, 1, 2},
                         .before = {0, 1, 0},
                         .groups = 2};
    return (pir_gpu_convolution){direction, window, layout, AT(0x100), AT(0x200), AT(0x300)};
}

static pir_status convolve(pir_gpu_convolution c) {
    pir_stream_reset_scratch(stream);
    return pir_gpu_backend_convolve(stream, &c, &error);
}

#define SLIDING "pad 1x0 stride 2x1 dilation 1x2 groups 2"
#define FIRST "2x6x7x9 by 378x63x9x1, NCHW 4x3x3x2, 2x4x4x7 by 112x28x7x1, " SLIDING
#define LAST "2x6x7x9 by 378x1x54x6, NHWC 4x3x3x2, 2x4x4x7 by 112x1x28x4, " SLIDING
#define TENSORS(filter) "(2x6x7x9 at 0x100, " filter ", 2x4x4x7 at 0x300, 0x2000)"

static void start_cudnn(bool allow_tf32) {
    OK(open_stream(allow_tf32));
    mocks.checks_lines = true;
    EXPECT("cudaHostAlloc()");
    EXPECT("cudnnCreate()");
    EXPECT("cudnnSetStream(0x1000)");
}

static void each_direction_and_layout_is_planned_once(void **state) {
    static const char *const plans[][2] = {{"plan(forward: " FIRST " fma)", "plan(forward: " LAST " fma)"},
                                           {"plan(backward: " FIRST " fma)", "plan(backward: " LAST " fma)"},
                                           {"plan(filter: " FIRST " fma)", "plan(filter: " LAST " fma)"}};
    static const char *const runs[] = {"cudnnConvolutionForward" TENSORS("0x200"),
                                       "cudnnConvolutionBackwardData" TENSORS("0x200"),
                                       "cudnnConvolutionBackwardFilter" TENSORS("0x200")};
    start_cudnn(false);
    for (int i = 0; i < 12; i++) {
        int direction = i % 3, last = i / 3 % 2;
        if (i < 6) EXPECT(plans[direction][last]);
        EXPECT(runs[direction]);
        OK(convolve(convolution(direction, last, last ? PIR_GPU_FILTER_OHWI : PIR_GPU_FILTER_OIHW)));
    }
}

static void a_volume_is_convolved_with_tf32_if_allowed(void **state) {
    pir_gpu_convolution c = convolution(PIR_GPU_FORWARD, true, PIR_GPU_FILTER_OHWI);
    c.window.in.spatial = c.window.out.spatial = 3;
    c.window.in.size[PIR_DEPTH] = 5, c.window.size[PIR_DEPTH] = 4, c.window.out.size[PIR_DEPTH] = 2;
    start_cudnn(true);
    EXPECT("plan(forward: 2x6x5x7x9 by 1890x1x378x54x6, NHWC 4x3x4x3x2, 2x4x2x4x7 by 224x1x112x28x4, "
           "pad 0x1x0 stride 1x2x1 dilation 1x1x2 groups 2 tf32)");
    EXPECT("cudnnConvolutionForward(2x6x5x7x9 at 0x100, 0x200, 2x4x2x4x7 at 0x300, 0x2000)");
    OK(convolve(c));
}

static void a_filter_goes_through_scratch_into_the_layout_of_the_images(void **state) {
    start_cudnn(false);
    EXPECT("plan(backward: " LAST " fma)");
    EXPECT("cudaLaunchKernel(copy, 1 x 256, 0x1000)");
    EXPECT("cudnnConvolutionBackwardData" TENSORS("0x2400"));
    OK(convolve(convolution(PIR_GPU_BACKWARD, true, PIR_GPU_FILTER_OIHW)));
    assert_true(libraries.buffers[PIR_GPU_TO] == AT(0x2400) && libraries.buffers[PIR_GPU_FROM] == AT(0x200));
    /* Innermost first: 3 channels, which were 6 apart, and then 6 taps. */
    const pir_gpu_walk *walk = &libraries.copying.walk;
    assert_true(walk->count == 72 && walk->dims[0].value == 3 && walk->strides[0][PIR_GPU_FROM] == 6);

    EXPECT("plan(filter: " LAST " fma)");
    EXPECT("cudnnConvolutionBackwardFilter" TENSORS("0x2400"));
    EXPECT("cudaLaunchKernel(copy, 1 x 256, 0x1000)");
    OK(convolve(convolution(PIR_GPU_FILTER_GRADIENT, true, PIR_GPU_FILTER_OIHW)));
    assert_true(libraries.buffers[PIR_GPU_TO] == AT(0x200) && libraries.buffers[PIR_GPU_FROM] == AT(0x2400));
    assert_true(walk->count == 72 && walk->dims[0].value == 6 && walk->strides[0][PIR_GPU_FROM] == 3);
}

static void what_cudnn_cannot_do_is_declined(void **state) {
    const pir_gpu_convolution plain = convolution(PIR_GPU_FORWARD, false, PIR_GPU_FILTER_OIHW);
    pir_gpu_convolution uneven = plain, large = plain, unaligned = plain;
    uneven.window.out.size[PIR_WIDTH]++;
    large.window.in.batch = large.window.out.batch = INT32_MAX / 378 + 1;
    unaligned.in = AT(0x104);
    OK(open_stream(false));
    *mocks.names = '\0';
    assert_true(convolve(uneven) == PIR_UNSUPPORTED && convolve(large) == PIR_UNSUPPORTED &&
                convolve(unaligned) == PIR_UNSUPPORTED);
    assert_calls("");

    libraries.cudnn = SUPPORTS_NO_PLAN;
    for (int i = 0; i < 2; i++) assert_int_equal(convolve(plain), PIR_UNSUPPORTED);
    assert_calls("cudaHostAlloc cudnnCreate cudnnSetStream plan ");
    libraries.cudnn = SUPPORTS_NO_RUN;
    for (int i = 0; i < 2; i++)
        assert_int_equal(convolve(convolution(PIR_GPU_BACKWARD, false, PIR_GPU_FILTER_OIHW)),
                         PIR_UNSUPPORTED);
    assert_calls("plan cudnnConvolutionBackwardData ");
}

static void plans_do_not_pile_up(void **state) {
    pir_gpu_convolution c = convolution(PIR_GPU_FORWARD, false, PIR_GPU_FILTER_OIHW);
    size_t live = 0;
    OK(open_stream(false));
    for (int64_t batch = 1; batch <= 2000; batch++) {
        c.window.in.batch = c.window.out.batch = batch;
        OK(convolve(c));
        if (batch == 1000) live = mocks.live_objects;
    }
    assert_int_equal(mocks.live_objects, live);
}

/* ---- A model ---- */

/* clang-format off */
static const char classifier[] =
    INPUT("x", "1x4x6x6xf32") WEIGHT("filter", "8x4x3x3xf32") WEIGHT("w", "128x5xf32")
    OP("a", "conv2d", "%x, %filter") OP("b", "relu", "%a")
    "(%c) = 'pd_op.flatten' (%b) {start_axis:1,stop_axis:3}\n"
    OP("d", "matmul", "%c, %w") OP("y", "softmax", "%d") OUTPUT("y", 0);
/* clang-format on */

static pir_status open_model(void) {
    static float pixels[4 * 6 * 6];
    static pir_tensor x;
    x = (pir_tensor){PIR_TYPE(PIR_F32, 1, 4, 6, 6), pixels};
    const pir_options options = {.device = "mocked", .threads = 1, .strict = true};
    PIR_CHECK(make_test_model_with(classifier, &options, &model, &error));
    PIR_CHECK(pir_runner_create(model, &options, &runner, &error));
    return pir_runner_set_input(runner, "x", &x, &error);
}

#define UPLOAD "cudaMemcpyAsync "
#define KERNELS                                                                               \
    "cudaLaunchKernel cudnnConvolutionForward cudaLaunchKernel cudaLaunchKernel cublasSgemm " \
    "cudaLaunchKernel "
#define DOWNLOAD "cudaMemcpyAsync cudaStreamSynchronize cudaStreamSynchronize "

static void a_repeated_run_is_one_graph_with_no_allocation_and_no_wait_before_its_output(void **state) {
    OK(open_model());
    OK(pir_runner_run(runner, &error));
    *mocks.names = '\0';
    OK(pir_runner_run(runner, &error)); /* shows that the scratch which the first run made is enough */
    assert_calls(UPLOAD KERNELS DOWNLOAD);
    OK(pir_runner_run(runner, &error));
    assert_calls(UPLOAD "cudaStreamBeginCapture " KERNELS
                        "cudaStreamEndCapture cudaGraphInstantiateWithFlags "
                        "cudaGraphDestroy cudaGraphLaunch " DOWNLOAD);
    for (int i = 0; i < 3; i++) {
        OK(pir_runner_run(runner, &error));
        assert_calls(UPLOAD "cudaGraphLaunch " DOWNLOAD);
    }
}

static pir_status use_everything(void) {
    PIR_CHECK(open_stream(false));
    for (int direction = 0; direction < 3; direction++)
        PIR_CHECK(convolve(convolution(direction, true, PIR_GPU_FILTER_OIHW)));
    PIR_CHECK(open_model());
    for (int i = 0; i < 4; i++) PIR_CHECK(pir_runner_run(runner, &error));
    return PIR_OK;
}

static void every_call_may_fail_and_nothing_leaks(void **state) {
    OK(use_everything());
    const size_t calls = mocks.calls;
    assert_true(calls > 100);
    for (size_t failing = 1; failing <= calls; failing++) {
        close_all(state);
        mocks.failing_call = failing;
        pir_status status = use_everything();
        if (status == PIR_OK && mocks.failed_while_freeing) continue;
        assert_int_equal(status, PIR_DEVICE);
        assert_non_null(strstr(error.text, "an injected failure"));
        for (int i = 0; runner && i < 4; i++) OK(pir_runner_run(runner, &error));
    }
}

int main(void) {
#define TEST(test) cmocka_unit_test_teardown(test, close_all)
    const struct CMUnitTest tests[] = {
        TEST(a_launch_has_its_arguments_and_its_fault_is_reported_once),
        TEST(products_agree_with_plain_loops),
        TEST(cublas_is_set_up_once_with_tf32_only_if_allowed),
        TEST(each_direction_and_layout_is_planned_once),
        TEST(a_volume_is_convolved_with_tf32_if_allowed),
        TEST(a_filter_goes_through_scratch_into_the_layout_of_the_images),
        TEST(what_cudnn_cannot_do_is_declined),
        TEST(plans_do_not_pile_up),
        TEST(a_repeated_run_is_one_graph_with_no_allocation_and_no_wait_before_its_output),
        TEST(every_call_may_fail_and_nothing_leaks),
    };
    setenv("PIROGUE_PLUGIN_PATH", MOCKED_FOLDER, 1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
