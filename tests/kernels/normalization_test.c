/* Normalisation. The answers are worked by hand. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

/* mean; variance; scale; bias */
#define STATISTICS "2xf32 [1 2]; 2xf32 [3 15]; 2xf32 [2 8]; 2xf32 [0 100]"

static const pir_op_case cases[] = {
    {"batch_norm: inference", &pir_op_batch_norm, .attrs = "is_test:true,epsilon:1.0",
     .in = "1x2x1x2xf32 [1 2 3 4];" STATISTICS,
     .want = "1x2x1x2xf32 [0 1 102 104]; 2xf32 [1 2]; 2xf32 [3 15]"},
    {"batch_norm: global statistics, channels last", &pir_op_batch_norm,
     .attrs = "use_global_stats:true,epsilon:1.0,data_format:\"NHWC\"",
     .in = "1x1x2x2xf32 [1 2 3 4];" STATISTICS, .want = "1x1x2x2xf32 [0 100 2 104]"},
    {"batch_norm: no scale or bias", &pir_op_batch_norm, .attrs = "is_test:true,epsilon:0.0",
     .in = "2x1xf64 [3 5]; 1xf64 [1]; 1xf64 [4]", .want = "2x1xf64 [1 2]"},
    {"batch_norm: training", &pir_op_batch_norm, .attrs = "epsilon:0.0,momentum:0.75",
     .in = "2x2xf32 [3 0 7 8];" STATISTICS,
     .want = "2x2xf32 [-2 92 2 108]; 2xf32 [2 2.5]; 2xf32 [3.25 15.25]; 2xf32 [5 4]; 2xf32 [.5 .25]"},
    {"batch_norm: trainable statistics override is_test", &pir_op_batch_norm,
     .attrs = "epsilon:0.0,is_test:true,trainable_statistics:true", .in = "2x2xf32 [3 0 7 8];" STATISTICS,
     .want = "2x2xf32 [-2 92 2 108]"},
    {"batch_norm: training on one sample", &pir_op_batch_norm, .in = "1x2xf32 [3 4];" STATISTICS,
     .want = "1x2xf32 [3 4]; 2xf32 [1 2]"},
    {"batch_norm: an empty batch", &pir_op_batch_norm, .attrs = "is_test:true",
     .in = "0x2x3xf32 [];" STATISTICS, .want = "0x2x3xf32 []"},
    {"batch_norm: wrong channels", &pir_op_batch_norm, .in = "1x3xf32 random;" STATISTICS,
     .error = "mean must have 3 elements"},
    {"sync_batch_norm", &pir_op_sync_batch_norm_, .attrs = "epsilon:0.0,momentum:0.75",
     .in = "2x2xf32 [3 0 7 8];" STATISTICS, .want = "2x2xf32 [-2 92 2 108]; 2xf32 [2 2.5]"},

    {"layer_norm", &pir_op_layer_norm, .attrs = "epsilon:0.0",
     .in = "2x2xf32 [3 7 8 0]; 2xf32 [1 10]; 2xf32 [0 5]",
     .want = "2x2xf32 [-1 15 1 -5]; 2xf32 [5 4]; 2xf32 [4 16]"},
    {"layer_norm: a large mean", &pir_op_layer_norm, .attrs = "epsilon:0.0,begin_norm_axis:2",
     .in = "1x1x2xf32 [1000001 1000003]", .want = "1x1x2xf32 [-1 1]; 1x1xf32 [1000002]; 1x1xf32 [1]"},
    {"layer_norm: a short scale", &pir_op_layer_norm, .in = "1x2x2xf32 random; 2xf32 [1 1]",
     .error = "scale must have 4 elements"},
    {"layer_norm: a bad axis", &pir_op_layer_norm, .attrs = "begin_norm_axis:2", .in = "2x2xf32 random",
     .error = "begin_norm_axis"},
    {"group_norm", &pir_op_group_norm, .attrs = "epsilon:0.0,groups:2",
     .in = "1x4x1xf32 [3 7 8 0]; 4xf32 [1 2 3 4]",
     .want = "1x4x1xf32 [-1 2 3 -4]; 1x2xf32 [5 4]; 1x2xf32 [4 16]"},
    {"group_norm: channels last", &pir_op_group_norm, .attrs = "epsilon:0.0,groups:2,data_format:\"NHWC\"",
     .in = "1x1x2x2xf32 [3 8 7 0]; -; 2xf32 [0 10]", .want = "1x1x2x2xf32 [-1 11 1 9]"},
    {"group_norm: uneven groups", &pir_op_group_norm, .attrs = "groups:3", .in = "1x4x1xf32 random",
     .error = "do not divide into 3 groups"},
    {"instance_norm", &pir_op_instance_norm, .attrs = "epsilon:0.0",
     .in = "2x1x2xf32 [3 7 8 0]; 1xf32 [2]; 1xf32 [1]",
     .want = "2x1x2xf32 [-1 3 3 -1]; 2xf32 [5 4]; 2xf32 [.5 .25]"},

    {"affine_channel", &pir_op_affine_channel, .attrs = "data_layout:\"NCHW\"",
     .in = "1x2x1x2xf32 [1 2 3 4]; 2xf32 [1 10]; 2xf32 [0 5]", .want = "1x2x1x2xf32 [1 2 35 45]"},
    {"affine_channel: AnyLayout is channels last", &pir_op_affine_channel,
     .in = "1x2x1x2xf32 [1 2 3 4]; 2xf32 [1 10]; 2xf32 [0 5]", .want = "1x2x1x2xf32 [1 25 3 45]"},
    {"lrn", &pir_op_lrn, .attrs = "n:3,k:5.0,alpha:1.0,beta:1.0", .in = "1x3x1x1xf32 [1 2 4]",
     .want = "1x3x1x1xf32 [.1 .07692308 .16]; 1x3x1x1xf32 [10 26 25]"},
    {"lrn: an even window", &pir_op_lrn, .attrs = "n:2", .in = "1x3x1x1xf32 random",
     .error = "positive and odd"},
};

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
}
