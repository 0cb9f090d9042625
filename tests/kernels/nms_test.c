/* Non-maximum suppression, worked by hand. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

static const pir_op_case cases[] = {
    {"multiclass_nms3: by class, then by score", &pir_op_multiclass_nms3,
     .attrs = "score_threshold:0.25,nms_top_k:-1,keep_top_k:-1",
     .in = "1x3x4xf32 [0 0 4 4 0 0 4 3 5 5 6 6]; 1x3x3xf32 [1 1 1 .5 .6 .7 .9 .8 .25]",
     .want = "3x6xf32 [1 .7 5 5 6 6 1 .6 0 0 4 3 2 .9 0 0 4 4]; 3x1xi32 [2 1 0]; 1xi32 [3]"},
    {"multiclass_nms3: ties go to the lower class and box", &pir_op_multiclass_nms3,
     .attrs = "score_threshold:0.0,nms_top_k:-1,keep_top_k:3,background_label:-1",
     .in = "1x2x4xf32 [0 0 1 1 2 2 3 3]; 1x2x2xf32 [1 1 1 1]",
     .want = "3x6xf32 [0 1 0 0 1 1 0 1 2 2 3 3 1 1 0 0 1 1]; 3x1xi32 [0 1 0]"},
    {"multiclass_nms3: nms_top_k counts the suppressed", &pir_op_multiclass_nms3,
     .attrs = "score_threshold:0.0,nms_top_k:2,keep_top_k:9,background_label:-1",
     .in = "1x3x4xf64 [0 0 1 1 0 0 1 1 2 2 3 3]; 1x1x3xf64 [3 2 1]", .want = "1x6xf64 [0 3 0 0 1 1]"},
    {"multiclass_nms3: eta lowers the threshold", &pir_op_multiclass_nms3,
     .attrs =
         "score_threshold:0.0,nms_top_k:-1,keep_top_k:-1,background_label:-1,nms_threshold:0.8,nms_eta:0.5",
     .in = "1x2x4xf32 [0 0 4 4 0 0 4 2]; 1x1x2xf32 [2 1]", .want = "1x6xf32 [0 2 0 0 4 4]"},
    {"multiclass_nms3: pixels that touch overlap", &pir_op_multiclass_nms3,
     .attrs = "score_threshold:0.0,nms_top_k:-1,keep_top_k:-1,background_label:-1,normalized:false",
     .in = "1x2x4xf32 [0 0 1 1 1 0 2 1]; 1x1x2xf32 [2 1]", .want = "1x6xf32 [0 2 0 0 1 1]"},
    {"multiclass_nms3: indices run through the batch", &pir_op_multiclass_nms3,
     .attrs = "score_threshold:0.5,nms_top_k:-1,keep_top_k:-1,background_label:-1",
     .in = "2x1x4xf32 [0 0 1 1 2 2 3 3]; 2x1x1xf32 [0 1]",
     .want = "1x6xf32 [0 1 2 2 3 3]; 1x1xi32 [1]; 2xi32 [0 1]"},
    {"multiclass_nms3: nothing found", &pir_op_multiclass_nms3,
     .attrs = "score_threshold:0.5,nms_top_k:-1,keep_top_k:-1", .in = "1x1x4xf32 [0 0 1 1]; 1x2x1xf32 [1 0]",
     .want = "0x6xf32 []; 0x1xi32 []; 1xi32 [0]"},
    {"multiclass_nms3: boxes for each class stay in order", &pir_op_multiclass_nms3,
     .attrs = "score_threshold:0.0,nms_top_k:-1,keep_top_k:-1",
     .in = "2x2x4xf32 [0 0 0 0 0 0 1 1 0 0 0 0 2 2 3 3]; 2x2xf32 [9 1 9 2]; 2xi32 [0 2]",
     .want = "2x6xf32 [1 1 0 0 1 1 1 2 2 2 3 3]; 2x1xi32 [1 3]; 2xi32 [0 2]"},
    {"multiclass_nms3: a LoD parts the images", &pir_op_multiclass_nms3,
     .attrs = "score_threshold:0.0,nms_top_k:-1,keep_top_k:-1,background_label:-1",
     .in = "2x1x4xf32 [0 0 1 1 0 0 1 1] lod[0 1 2]; 2x1xf32 [1 2]",
     .want = "2x6xf32 [0 1 0 0 1 1 0 2 0 0 1 1]; -; 2xi32 [1 1]"},
    {"multiclass_nms3: a diamond is half of its square", &pir_op_multiclass_nms3,
     .attrs = "score_threshold:0.0,nms_top_k:-1,keep_top_k:-1,background_label:-1,nms_threshold:0.49",
     .in = "1x3x8xf32 [0 0 2 0 2 2 0 2 0 1 1 2 2 1 1 0 1 1 2 2 3 1 2 0]; 1x1x3xf32 [3 2 1]",
     .want = "2x10xf32 [0 3 0 0 2 0 2 2 0 2 0 1 1 1 2 2 3 1 2 0]"},
    {"multiclass_nms3: more boxes than there are", &pir_op_multiclass_nms3,
     .attrs = "score_threshold:0.0,nms_top_k:-1,keep_top_k:-1",
     .in = "1x1x4xf32 [0 0 1 1]; 1x1xf32 [1]; 1xi32 [2]", .error = "said to have 2 boxes"},
    {"multiclass_nms3: scores for other boxes", &pir_op_multiclass_nms3,
     .attrs = "score_threshold:0.0,nms_top_k:-1,keep_top_k:-1", .in = "1x1x4xf32 [0 0 1 1]; 1x1x2xf32 [1 1]",
     .error = "bboxes"},
};

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
}
