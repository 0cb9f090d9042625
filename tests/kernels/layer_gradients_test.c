/* The gradients of layers. The answers are worked by hand. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

#define IMAGE "1x1x2x3xf32 [1 2 3 4 5 6]"
#define SAME_IMAGE_LAST "1x2x3x1xf32 [1 2 3 4 5 6]"
#define FILTER "1x1x2x2xf32 [1 2 3 4]"

static const pir_op_case convolutions[] = {
    {"two windows overlap", &pir_op_conv2d_grad, "", IMAGE "; " FILTER "; 1x1x1x2xf32 [1 10]",
     "1x1x2x3xf32 [1 12 20 3 34 40]; 1x1x2x2xf32 [21 32 54 65]"},
    {"channels last", &pir_op_conv2d_grad, "data_format:\"NHWC\"",
     SAME_IMAGE_LAST "; " FILTER "; 1x1x2x1xf32 [1 10]",
     "1x2x3x1xf32 [1 12 20 3 34 40]; 1x1x2x2xf32 [21 32 54 65]"},
    {"a stride skips inputs", &pir_op_conv2d_grad, "strides:[2,2],data_format:\"NHWC\"",
     SAME_IMAGE_LAST "; 1x1x1x1xf32 [2]; 1x1x2x1xf32 [1 10]", "1x2x3x1xf32 [2 0 20 0 0 0]; 1x1x1x1xf32 [31]"},
    {"dilated and padded", &pir_op_conv2d_grad, "dilations:[1,2],paddings:[0,0,1,0]",
     "1x1x1x3xf64 [1 2 3]; 1x1x1x2xf64 [5 7]; 1x1x1x2xf64 [1 10]",
     "1x1x1x3xf64 [50 7 70]; 1x1x1x2xf64 [10 32]"},
    {"an empty batch", &pir_op_conv2d_grad, "data_format:\"NHWC\"",
     "0x2x3x1xf32 []; " FILTER "; 0x1x2x1xf32 []", "0x2x3x1xf32 []; 1x1x2x2xf32 [0 0 0 0]"},
    {"a gradient of another size", &pir_op_conv2d_grad, "", IMAGE "; " FILTER "; 1x1x1x3xf32 random",
     .error = "out_grad must be float32 ["},
    {"each channel alone", &pir_op_depthwise_conv2d_grad, "groups:2",
     "1x2x1x2xf32 [1 2 3 4]; 2x1x1x1xf32 [2 3]; 1x2x1x2xf32 [1 10 100 1000]",
     "1x2x1x2xf32 [2 20 300 3000]; 2x1x1x1xf32 [21 4300]"},
    {"along the depth", &pir_op_conv3d_grad, "",
     "1x1x3x1x1xf32 [1 2 3]; 1x1x2x1x1xf32 [5 7]; 1x1x2x1x1xf32 [1 10]",
     "1x1x3x1x1xf32 [5 57 70]; 1x1x2x1x1xf32 [21 32]"},
    {"transposed", &pir_op_conv2d_transpose_grad, "", "1x1x1x2xf32 [1 10]; " FILTER "; " IMAGE "; 0xi64 []",
     "1x1x1x2xf32 [37 47]; 1x1x2x2xf32 [21 32 54 65]"},
    {"transposed, of another size", &pir_op_conv2d_transpose_grad, "strides:[1,2]",
     "1x1x1x2xf32 [1 10]; " FILTER "; " IMAGE "; 0xi64 []", .error = "out_grad must be float32 ["},
    {"transposed, each channel alone", &pir_op_depthwise_conv2d_transpose_grad, "groups:2",
     "1x2x1x1xf32 [1 10]; 2x1x1x2xf32 [1 2 3 4]; 1x2x1x2xf32 [5 6 7 8]; 0xi64 []",
     "1x2x1x1xf32 [17 53]; 2x1x1x2xf32 [5 6 70 80]"},
    {"transposed, along the depth", &pir_op_conv3d_transpose_grad, "",
     "1x1x2x1x1xf32 [1 10]; 1x1x2x1x1xf32 [5 7]; 1x1x3x1x1xf32 [1 2 3]",
     "1x1x2x1x1xf32 [19 31]; 1x1x2x1x1xf32 [21 32]"},
    {"patches add up", &pir_op_unfold_grad,
     "kernel_sizes:[1,2],strides:[1,1],paddings:[0,0,0,0],dilations:[1,1]",
     "1x1x1x3xf32 random; 1x2x2xf32 [1 2 10 20]", "1x1x1x3xf32 [1 12 20]"},
    {"patches are cut", &pir_op_fold_grad,
     "output_sizes:[1,3],kernel_sizes:[1,2],strides:[1,1],paddings:[0,0,0,0],dilations:[1,1]",
     "1x2x2xf32 random; 1x1x1x3xf32 [1 2 3]", "1x2x2xf32 [1 2 2 3]"},
};

static const pir_op_case poolings[] = {
    {"the first maximum takes it", &pir_op_pool2d_grad, "data_format:\"NHWC\"",
     "1x1x4x1xf32 [5 5 9 1]; 1x1x3x1xf32 [5 9 9]; 1x1x3x1xf32 [1 10 100]; 2xi64 [1 2]",
     "1x1x4x1xf32 [1 0 110 0]"},
    {"an average without the padding", &pir_op_pool2d_grad, "pooling_type:\"avg\",paddings:[0,1]",
     "1x1x1x2xf32 random; 1x1x1x3xf32 random; 1x1x1x3xf32 [1 10 100]; 2xi64 [1 2]", "1x1x1x2xf32 [6 105]"},
    {"an average with it", &pir_op_pool2d_grad, "pooling_type:\"avg\",paddings:[0,1],exclusive:false",
     "1x1x1x2xf32 random; 1x1x1x3xf32 random; 1x1x1x3xf32 [1 10 100]; 2xi64 [1 2]", "1x1x1x2xf32 [5.5 55]"},
    {"adaptive maxima", &pir_op_pool2d_grad, "adaptive:true",
     "1x1x1x3xf32 [1 7 8]; 1x1x1x2xf32 [7 8]; 1x1x1x2xf32 [1 10]; 2xi64 [1 2]", "1x1x1x3xf32 [0 1 10]"},
    {"an output of another size", &pir_op_pool2d_grad, "",
     "1x1x1x3xf32 random; 1x1x1x1xf32 random; 1x1x1x2xf32 random; 2xi64 [1 2]",
     .error = "out must be float32 [1, 1, 1, 2]"},
    {"a global average", &pir_op_pool3d_grad, "kernel_size:[1,1,1],pooling_type:\"avg\",global_pooling:true",
     "1x1x2x1x2xf32 random; 1x1x1x1x1xf32 random; 1x1x1x1x1xf32 [8]", "1x1x2x1x2xf32 [2 2 2 2]"},
    {"by the mask", &pir_op_max_pool2d_with_index_grad, "kernel_size:[1,2]",
     "1x1x1x3xf32 random; 1x1x1x2xi32 [1 1]; 1x1x1x2xf32 [1 10]", "1x1x1x3xf32 [0 11 0]"},
    {"a mask that leaves the image", &pir_op_max_pool3d_with_index_grad, "kernel_size:[1,1,2]",
     "1x1x1x1x2xf32 random; 1x1x1x1x1xi32 [2]; 1x1x1x1x1xf32 [1]", .error = "index 2 is outside"},
    {"maxout", &pir_op_maxout_grad, "groups:2",
     "1x2x1x2xf32 [1 5 3 5]; 1x1x1x2xf32 [3 5]; 1x1x1x2xf32 [1 10]", "1x2x1x2xf32 [0 10 1 0]"},
};

/* These four have a mean of 2 and a variance of 4, so they normalise to -1 -1 1 1. With a scale of 3, a
 * gradient g comes back as 1.5 * (g - mean(g) - normal * mean(g * normal)). */
#define SAMPLES "f32 [0 0 4 4]"
#define GRADIENT "f32 [0 0 0 4]"
#define BACK "f32 [0 0 -3 3]; 1xf32 [4]; 1xf32 [4]"

static const pir_op_case normalizations[] = {
    {"by the batch", &pir_op_batch_norm_grad, "",
     "4x1x" SAMPLES "; 1xf32 [3]; 1xf32 [9]; -; -; 1xf32 [2]; 1xf32 [0.5]; -; 4x1x" GRADIENT, "4x1x" BACK},
    {"channels first", &pir_op_batch_norm_grad, "",
     "2x1x2x" SAMPLES "; 1xf32 [3]; -; -; -; 1xf32 [2]; 1xf32 [0.5]; -; 2x1x2x" GRADIENT, "2x1x2x" BACK},
    {"by global statistics", &pir_op_batch_norm_grad, "use_global_stats:true,epsilon:0.0",
     "4x1x" SAMPLES "; 1xf32 [3]; -; 1xf32 [2]; 1xf32 [4]; 1xf32 [0]; 1xf32 [0]; -; 4x1x" GRADIENT,
     "4x1xf32 [0 0 0 6]; 1xf32 [4]; 1xf32 [4]"},
    {"which it needs", &pir_op_batch_norm_grad, "use_global_stats:true",
     "4x1x" SAMPLES "; -; -; -; -; 1xf32 [0]; 1xf32 [0]; -; 4x1x" GRADIENT,
     .error = "needs the running mean"},
    {"too few means", &pir_op_batch_norm_grad, "",
     "2x2x" SAMPLES "; -; -; -; -; 1xf32 [0]; 2xf32 [1 1]; -; 2x2x" GRADIENT,
     .error = "the mean must have 2 elements"},
    {"a lone process's batch", &pir_op_sync_batch_norm_grad, "",
     "4x1x" SAMPLES "; 1xf32 [3]; 1xf32 [9]; 1xf32 [2]; 1xf32 [0.5]; -; 4x1x" GRADIENT, "4x1x" BACK},
    {"a layer", &pir_op_layer_norm_grad, "epsilon:0.0",
     "1x4x" SAMPLES "; 4xf32 [1 1 1 3]; -; 1xf32 [2]; 1xf32 [4]; 1x4x" GRADIENT,
     "1x4xf32 [0 0 -3 3]; 4xf32 [0 0 0 4]; 4xf32 [0 0 0 4]"},
    {"no layers", &pir_op_layer_norm_grad, "",
     "0x2xf32 []; 2xf32 [1 1]; 2xf32 [1 1]; 0xf32 []; 0xf32 []; 0x2xf32 []",
     "0x2xf32 []; 2xf32 [0 0]; 2xf32 [0 0]"},
    {"too few variances", &pir_op_layer_norm_grad, "",
     "2x2x" SAMPLES "; -; -; 2xf32 [0 0]; 1xf32 [1]; 2x2x" GRADIENT, .error = "the variance"},
    {"a group of two channels", &pir_op_group_norm_grad, "groups:1,epsilon:0.0",
     "1x2x2x" SAMPLES "; 2xf32 [1 3]; -; 1x2x2xf32 random; 1x1xf32 [2]; 1x1xf32 [4]; 1x2x2x" GRADIENT,
     "1x2x2xf32 [0 0 -3 3]; 2xf32 [0 4]; 2xf32 [0 4]"},
    {"an instance", &pir_op_instance_norm_grad, "",
     "1x1x4x" SAMPLES "; 1xf32 [3]; 1xf32 [2]; 1xf32 [0.5]; 1x1x4x" GRADIENT, "1x1x4x" BACK},
    {"with no scale", &pir_op_instance_norm_grad, "",
     "1x1x4x" SAMPLES "; -; 1xf32 [2]; 1xf32 [0.5]; 1x1x4x" GRADIENT, "1x1x4xf32 [0 0 -1 1]"},
    {"an affine map", &pir_op_affine_channel_grad, "",
     "2x2xf32 [1 2 3 4]; 2xf32 [2 3]; 2xf32 [0 0]; 2x2xf32 [1 1 10 10]",
     "2x2xf32 [2 3 20 30]; 2xf32 [31 42]; 2xf32 [11 11]"},
    /* The derivative of x / (1 + x * x) is (1 - x * x) / (1 + x * x) ^ 2. */
    {"a local response", &pir_op_lrn_grad, "n:1,k:1.0,alpha:1.0,beta:1.0",
     "1x1x1x1xf32 [2]; 1x1x1x1xf32 [0.4]; 1x1x1x1xf32 [5]; 1x1x1x1xf32 [1]", "1x1x1x1xf32 [-0.12]"},
};

static const pir_op_case resizings[] = {
    {"nearest", &pir_op_nearest_interp_grad, "out_h:1,out_w:4,align_corners:false",
     "1x1x1x2xf32 random; -; -; -; 1x1x1x4xf32 [1 2 10 20]", "1x1x1x2xf32 [3 30]"},
    {"linear", &pir_op_linear_interp_grad, "out_w:3", "1x1x2xf32 random; -; -; -; 1x1x3xf32 [1 10 100]",
     "1x1x2xf32 [6 105]"},
    {"bilinear, channels last", &pir_op_bilinear_interp_grad, "out_h:3,out_w:1,data_format:\"NHWC\"",
     "1x2x1x2xf32 random; -; -; -; 1x3x1x2xf32 [1 2 10 20 100 200]", "1x2x1x2xf32 [6 12 105 210]"},
    /* Half way, the weights are -3/32, 19/32, 19/32 and -3/32, and the edges repeat. */
    {"bicubic", &pir_op_bicubic_interp_grad, "out_h:1,out_w:5",
     "1x1x1x3xf32 random; -; -; -; 1x1x1x5xf32 [0 32 0 0 0]", "1x1x1x3xf32 [16 19 -3]"},
    {"trilinear", &pir_op_trilinear_interp_grad, "out_d:3,out_h:1,out_w:1",
     "1x1x2x1x1xf32 random; -; -; -; 1x1x3x1x1xf32 [1 10 100]", "1x1x2x1x1xf32 [6 105]"},
    {"a gradient of another size", &pir_op_linear_interp_grad, "out_w:4",
     "1x1x2xf32 random; -; -; -; 1x1x3xf32 random", .error = "out_grad must be float32 ["},
    /* A quarter of the way from 10 to 30. The grid's coordinate moves half a pixel for each unit. */
    {"a sample", &pir_op_grid_sample_grad, "", "1x1x1x2xf32 [10 30]; 1x1x1x2xf32 [-0.5 0]; 1x1x1x1xf32 [4]",
     "1x1x1x2xf32 [3 1]; 1x1x1x2xf32 [40 0]"},
    {"in a mirror", &pir_op_grid_sample_grad, "padding_mode:\"reflection\"",
     "1x1x1x2xf32 [10 30]; 1x1x1x2xf32 [-1.5 0]; 1x1x1x1xf32 [4]", "1x1x1x2xf32 [3 1]; 1x1x1x2xf32 [-40 0]"},
    {"the corners of a grid", &pir_op_affine_grid_grad, "",
     "1x2x3xf32 random; 1x2x2x2xf32 [1 0 2 0 4 0 8 1]; 4xi64 [1 1 2 2]", "1x2x3xf32 [5 9 15 1 1 1]"},
    {"the centre of a box", &pir_op_roi_align_grad, "sampling_ratio:1",
     "1x1x2x2xf32 random; 1x4xf32 [0 0 1 1]; 1xi32 [1]; 1x1x1x1xf32 [4]", "1x1x2x2xf32 [1 1 1 1]"},
};

/* h = relu(2 x + 3 h), from h = 1 and x = 1 1, gives 5 and 17. */
#define RECURRENT                                                                                           \
    "2x1x1xf32 [1 1]; 1x1x1xf32 [1]; 1x1xf32 [2], 1x1xf32 [3], 1xf32 [0], 1xf32 [0]; -; 2x1x1xf32 [5 17]; " \
    "1xu8 [0]; 0xu8 []; "

static const pir_op_case sequences[] = {
    {"two steps", &pir_op_rnn_grad, "mode:\"RNN_RELU\",hidden_size:1",
     RECURRENT "2x1x1xf32 [0 1]; 1x1x1xf32 [9]",
     "2x1x1xf32 [60 20]; 1x1x1xf32 [90]; 1x1xf32 [40], 1x1xf32 [80], 1xf32 [40], 1xf32 [40]"},
    {"a state of another size", &pir_op_rnn_grad, "hidden_size:1",
     RECURRENT "2x1x1xf32 [0 1]; 1x1x2xf32 [0 0]", "-; -; -,-,-,-", .error = "state_grad"},
    {"the largest of each", &pir_op_sequence_pool_grad, "pooltype:\"MAX\"",
     "3x1xf32 [1 5 2] lod[0 2 2 3]; -; 3x1xf32 [1 10 100]", "3x1xf32 [0 1 100] lod[0 2 2 3]"},
    {"softmax", &pir_op_sequence_softmax_grad, "",
     "3x1xf32 [0 0 0] lod[0 2 3]; 3x1xf32 [0.25 0.75 1]; 3x1xf32 [4 0 9]",
     "3x1xf32 [0.75 -0.75 0] lod[0 2 3]"},
    {"a context with padding", &pir_op_sequence_conv_grad, "context_length:2,padding_trainable:true",
     "2x1xf32 [1 2] lod[0 2]; 1x1xf32 [3]; 2x1xf32 [5 7]; 2x1xf32 [1 10]",
     "2x1xf32 [5 57] lod[0 2]; 1x1xf32 [70]; 2x1xf32 [21 32]"},
};

static const pir_op_case products[] = {
    {"a batch", &pir_op_bmm_grad, "", "1x1x2xf32 [1 2]; 1x2x1xf32 [3 4]; 1x1x1xf32 [10]",
     "1x1x2xf32 [30 40]; 1x2x1xf32 [10 20]"},
    {"a vector", &pir_op_mv_grad, "", "2x2xf32 [1 2 3 4]; 2xf32 [5 6]; 2xf32 [1 10]",
     "2x2xf32 [5 6 50 60]; 2xf32 [31 42]"},
    {"rows", &pir_op_dot_grad, "", "2x1xf32 [1 2]; 2x1xf32 [3 4]; 2xf32 [1 10]",
     "2x1xf32 [3 40]; 2x1xf32 [1 20]"},
    {"a broadcast addend", &pir_op_addmm_grad, "alpha:2.0,beta:3.0",
     "1xf32 [0]; 2x1xf32 [1 2]; 1x1xf32 [5]; 2x1xf32 [1 10]", "1xf32 [33]; 2x1xf32 [10 100]; 1x1xf32 [42]"},
    {"repeated and padding ids", &pir_op_embedding_grad, "padding_idx:1",
     "3xi64 [2 1 2]; 3x2xf32 random; 3x2xf32 [1 2 3 4 10 20]", "3x2xf32 [0 0 0 0 11 22]"},
    {"an id outside the table", &pir_op_embedding_grad, "", "1xi32 [3]; 3x2xf32 random; 1x2xf32 random",
     .error = "id 3 at element 0 is outside"},
    {"too few rows", &pir_op_embedding_grad, "", "2xi32 [0 0]; 3x2xf32 random; 1x2xf32 random",
     .error = "out_grad must be float32 ["},
    {"a part of a table", &pir_op_c_embedding_grad, "start_index:4",
     "2x1xf32 random; 4xi64 [3 5 6 5]; 4x1xf32 [1 2 3 40]", "2x1xf32 [0 42]"},
    {"softmax", &pir_op_softmax_grad, "", "2xf32 [0.25 0.75]; 2xf32 [4 0]", "2xf32 [0.75 -0.75]"},
    {"along an outer axis", &pir_op_softmax_grad, "axis:0", "2x2xf32 [0.25 1 0.75 0]; 2x2xf32 [4 1 0 2]",
     "2x2xf32 [0.75 0 -0.75 0]"},
    {"of another shape", &pir_op_softmax_grad, "", "2xf32 random; 3xf32 random",
     .error = "out_grad must be float32 ["},
    {"its logarithm", &pir_op_log_softmax_grad, "", "2xf32 [-0.69314718 -0.69314718]; 2xf32 [4 0]",
     "2xf32 [2 -2]"},
};

void add_tests(TCase *tests) {
    add_op_cases(tests, convolutions, PIR_COUNT(convolutions));
    add_op_cases(tests, poolings, PIR_COUNT(poolings));
    add_op_cases(tests, normalizations, PIR_COUNT(normalizations));
    add_op_cases(tests, resizings, PIR_COUNT(resizings));
    add_op_cases(tests, sequences, PIR_COUNT(sequences));
    add_op_cases(tests, products, PIR_COUNT(products));
}
