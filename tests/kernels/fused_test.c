/* The fused ops, on every kernel. The answers are worked by hand. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

#define CONV &pir_op_fused_conv2d
#define CHAIN &pir_op_fused_conv_chain
#define TRANSPOSED &pir_op_fused_conv2d_transpose
#define LINEAR &pir_op_fused_linear
#define LINEAR_ADD &pir_op_fused_linear_add
#define ENLARGE &pir_op_fused_enlarge
#define ENLARGE_ADD &pir_op_fused_enlarge_add

/* A linear layer that leaves these numbers as they are, for its activation to work on. */
#define SAMPLES "5x1xf32 [-4 -1 0 2 8]; 1x1xf32 [1]"

static const pir_op_case cases[] = {
    {"channels come last", CONV, "", "1x1x2x2xf32 [1 2 3 4]; 3x2x1x1xf32 [1 0 0 1 1 1]; 3xf32 [10 20 30]",
     "1x1x2x3xf32 [11 22 33 13 24 37]"},
    {"padding and stride", CONV, "strides:[2,2],paddings:[1,1]",
     "1x3x3x1xf32 [1 2 3 4 5 6 7 8 9]; 1x1x3x3xf32 [1 1 1 1 1 1 1 1 1]", "1x2x2x1xf32 [12 16 24 28]"},
    {"depthwise", CONV, "groups:2", "1x1x3x2xf32 [1 10 2 20 3 30]; 2x1x1x2xf32 [1 1 1 -1]",
     "1x1x2x2xf32 [3 -10 5 -10]"},
    {"the activation follows the residual", CONV, "activation:\"relu\"",
     "1x1x2x1xf32 [1 2]; 1x1x1x1xf32 [-1]; 1xf32 [.5]; 1x1x2x1xf32 [3 1]", "1x1x2x1xf32 [2.5 0]"},
    {"the residual broadcasts", CONV, "", "1x1x2x1xf32 [1 2]; 1x1x1x1xf32 [2]; -; 1x1x1x1xf32 [10]",
     "1x1x2x1xf32 [12 14]"},
    {"each broadcasts to the other", CONV, "activation:\"relu\"",
     "1x1x2x1xf32 [1 2]; 1x1x1x1xf32 [2]; -; 2x1x1x1xf32 [10 -3]", "2x1x2x1xf32 [12 14 0 1]"},
    {"empty batch", CONV, "", "0x2x2x1xf32 []; 1x1x1x1xf32 [2]", "0x2x2x1xf32 []"},
    {"float64", CONV, "", "1x1x1x2xf64 [1 2]; 1x2x1x1xf64 [3 4]; 1xf64 [5]", "1x1x1x1xf64 [16]"},
    {"short bias", CONV, "", "1x1x1x1xf32 [1]; 2x1x1x1xf32 [1 1]; 1xf32 [1]",
     .error = "bias must be float32 [2]"},
    {"residual of other channels", CONV, "", "1x1x1x1xf32 [1]; 2x1x1x1xf32 [1 1]; -; 1x1x1x1xf32 [1]",
     .error = "residual must be float32 [?, ?, ?, 2]"},
    {"residual of another size", CONV, "", "1x1x2x1xf32 [1 2]; 1x1x1x1xf32 [1]; -; 1x1x3x1xf32 [1 2 3]",
     .error = "residual: float32 [1, 1, 2, 1] and float32 [1, 1, 3, 1] do not broadcast"},

    /* The gate makes the pixels (2, -2) and (6, -4), the first link (1, 4) and (3, 10), and the second (4,
       -6). */
    {"a gate, two links and a residual", CHAIN,
     "strides:[1,1,1,1],paddings:[0,0,0,0,0,0,0,0],groups:[1,2],activations:[\"relu\",\"leaky_relu\"],"
     "alphas:[0,0.5],betas:[0,0]",
     "1x1x2x2xf32 [1 2 3 4]; 1x1x1x2xf32 [2 -1]; 2x2x1x1xf32 [1 1 1 -1], 2x1x1x2xf32 [1 1 1 -1]; "
     "2xf32 [1 0], 2xf32 [0 0]; 1x1x1x2xf32 [10 2]",
     "1x1x1x2xf32 [14 -2]"},

    {"doubles an image", TRANSPOSED, "strides:[2,2]", "1x1x2x1xf32 [1 10]; 1x1x2x2xf32 [1 2 3 4]; 1xf32 [.5]",
     "1x2x4x1xf32 [1.5 2.5 10.5 20.5 3.5 4.5 30.5 40.5]"},
    {"shares overlap", TRANSPOSED, "strides:[1,2],activation:\"relu\"",
     "1x1x2x1xf32 [1 10]; 1x1x1x3xf32 [1 -2 3]", "1x1x5x1xf32 [1 0 13 0 30]"},
    {"output_size adds an edge", TRANSPOSED, "strides:[1,2],output_size:[1,3]",
     "1x1x1x1xf32 [2]; 1x1x1x2xf32 [1 2]; 1xf32 [1]", "1x1x3x1xf32 [3 5 1]"},
    {"empty batch", TRANSPOSED, "", "0x1x1x1xf32 []; 1x1x1x1xf32 [2]", "0x1x1x1xf32 []"},

    {"keeps the LoD", LINEAR, "", "2x2xf32 [1 2 3 4] lod[0 1 2]; 2x1xf32 [1 10]; 1xf32 [.5]",
     "2x1xf32 [21.5 43.5] lod[0 1 2]"},
    {"a vector", LINEAR, "", "2xf32 [1 2]; 2x2xf32 [1 2 3 4]", "2xf32 [7 10]"},
    {"nothing to sum", LINEAR, "", "2x0xf32 []; 0x1xf32 []; 1xf32 [3]", "2x1xf32 [3 3]"},
    {"relu6", LINEAR, "activation:\"relu6\"", SAMPLES, "5x1xf32 [0 0 0 2 6]"},
    {"leaky_relu", LINEAR, "activation:\"leaky_relu\",alpha:0.5", SAMPLES, "5x1xf32 [-2 -.5 0 2 8]"},
    {"hardswish", LINEAR, "activation:\"hardswish\"", SAMPLES, "5x1xf32 [0 -.3333333 0 1.6666667 8]"},
    {"scaled_relu", LINEAR, "activation:\"scaled_relu\",alpha:-2,beta:1", SAMPLES, "5x1xf32 [1 1 1 -3 -15]"},
    {"scaled_hardswish", LINEAR, "activation:\"scaled_hardswish\",alpha:3,beta:1", SAMPLES,
     "5x1xf32 [1 0 1 6 25]"},
    {"hardsigmoid", LINEAR, "activation:\"hardsigmoid\",alpha:0.2,beta:0.5", SAMPLES,
     "5x1xf32 [0 .3 .5 .9 1]"},
    {"sigmoid", LINEAR, "activation:\"sigmoid\"", SAMPLES,
     "5x1xf32 [.01798621 .2689414 .5 .8807971 .9996646]"},
    {"swish", LINEAR, "activation:\"swish\"", SAMPLES, "5x1xf32 [-.07194484 -.2689414 0 1.761594 7.997317]"},
    {"tanh", LINEAR, "activation:\"tanh\"", SAMPLES, "5x1xf32 [-.9993293 -.7615942 0 .9640276 .9999998]"},
    {"gelu", LINEAR, "activation:\"gelu\"", SAMPLES, "5x1xf32 [-.000126685 -.1586553 0 1.9544997 8]"},
    {"gelu by tanh", LINEAR, "activation:\"gelu\",alpha:1", SAMPLES,
     "5x1xf32 [-.00007025 -.158808 0 1.9545977 8]"},
    {"a residual", LINEAR_ADD, "",
     "2x2xf32 [1 2 3 4] lod[0 2]; 2x1xf32 [1 10]; 1xf32 [.5]; 2x1xf32 [100 200] lod[0 1 2]",
     "2x1xf32 [121.5 243.5] lod[0 2]"},
    {"the first term gives the LoD", LINEAR_ADD, "residual_first:true",
     "2x1xf32 [1 2] lod[0 2]; 1x1xf32 [2]; -; 2x1xf32 [10 20] lod[0 1 2]", "2x1xf32 [12 24] lod[0 1 2]"},
    {"both terms broadcast", LINEAR_ADD, "", "2x1xf32 [1 2]; 1x1xf32 [2]; -; 1x2xf32 [10 20]",
     "2x2xf32 [12 22 14 24]"},
    {"no rows", LINEAR_ADD, "", "0x1xf32 []; 1x1xf32 [2]; -; 0x1xf32 []", "0x1xf32 []"},
    {"a residual of another size", LINEAR_ADD, "", "2x1xf32 [1 2]; 1x1xf32 [2]; -; 3x1xf32 [1 2 3]",
     .error = "residual: float32 [2, 1] and float32 [3, 1] do not broadcast"},
    {"tanh near zero", LINEAR, "activation:\"tanh\"", "2x1xf32 [1e-6 -3e-7]; 1x1xf32 [1]",
     "2x1xf32 [1e-6 -3e-7]"},
    {"sigmoid far out", LINEAR, "activation:\"sigmoid\"", "4x1xf32 [-1e30 -90 90 1e30]; 1x1xf32 [1]",
     "4x1xf32 [0 0 1 1]"},
    {"unknown activation", LINEAR, "activation:\"mish\"", SAMPLES,
     .error = "activation \"mish\" cannot be fused"},

    {"doubles each pixel", ENLARGE, "factors:[2]", "1x1x2x1xf32 [1 2]", "1x2x4x1xf32 [1 1 2 2 1 1 2 2]"},
    {"joins channels", ENLARGE, "factors:[2,1]", "2x1x1x2xf32 [1 2 3 4], 2x2x2x1xf32 [5 6 7 8 -5 -6 -7 -8]",
     "2x2x2x3xf32 [1 2 5 1 2 6 1 2 7 1 2 8 3 4 -5 3 4 -6 3 4 -7 3 4 -8]"},
    {"empty batch", ENLARGE, "factors:[2]", "0x1x1x1xf32 []", "0x2x2x1xf32 []"},
    {"sizes differ", ENLARGE, "factors:[2,1]", "1x1x1x1xf32 [1], 1x2x1x1xf32 [1 2]", .error = "cannot join"},
    {"factor missing", ENLARGE, "factors:[2]", "1x1x1x1xf32 [1], 1x1x1x1xf32 [1]",
     .error = "a factor for each"},
    {"odd factor", ENLARGE, "factors:[3]", "1x1x1x1xf32 [1]", .error = "3 is not a power of two"},

    {"adds", ENLARGE_ADD, "factor:2", "1x2x4x1xf32 [1 2 3 4 5 6 7 8]; -; 1x1x2x1xf32 [10 20]",
     "1x2x4x1xf32 [11 12 23 24 15 16 27 28]"},
    {"gates each image", ENLARGE_ADD, "factor:1",
     "2x1x2x1xf32 [1 2 3 4]; 2x1x1x1xf32 [2 -1]; 1x1x2x1xf32 [10 20]", "2x1x2x1xf32 [12 24 7 16]"},
    {"x broadcasts", ENLARGE_ADD, "factor:2", "1x1x2x1xf32 [1 2]; -; 1x1x1x1xf32 [10]",
     "1x2x2x1xf32 [11 12 11 12]"},
    {"sizes differ", ENLARGE_ADD, "factor:2", "1x3x1x1xf32 [1 2 3]; -; 1x1x1x1xf32 [10]",
     .error = "do not broadcast"},
};

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
}
