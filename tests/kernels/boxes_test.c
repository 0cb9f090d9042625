/* Making and moving boxes. Round numbers are worked by hand; the other answers are Paddle 2.6.2's. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

static const pir_op_case cases[] = {
    {"prior_box: the larger square comes last", &pir_op_prior_box,
     .attrs =
         "min_sizes:[4.0],max_sizes:[9.0],aspect_ratios:[1.0,4.0],variances:[1.0,2.0,3.0,4.0],clip:false",
     .in = "1x1x1x1xf32 [0]; 0x1x10x10xf32 []",
     .want = "1x1x4x4xf32 [.3 .3 .7 .7 .1 .4 .9 .6 .4 .1 .6 .9 .2 .2 .8 .8]; 1x1x4x4xf32 [1 2 3 4 1 2 3 4 1 "
             "2 3 4 1 2 3 4]"},
    {"prior_box: or second", &pir_op_prior_box,
     .attrs = "min_sizes:[4.0],max_sizes:[9.0],aspect_ratios:[4.0],variances:[1.0,1.0,1.0,1.0],flip:false,"
              "min_max_aspect_ratios_order:true",
     .in = "1x1x1x1xf32 [0]; 0x1x10x10xf32 []", .want = "1x1x3x4xf32 [.3 .3 .7 .7 .2 .2 .8 .8 .1 .4 .9 .6]"},
    {"prior_box: steps, offset and clipping", &pir_op_prior_box,
     .attrs = "min_sizes:[4.0],variances:[1.0,1.0,1.0,1.0],step_w:9.0,step_h:1.0,offset:0.0",
     .in = "1x1x1x2xf64 [0 0]; 0x1x20x10xf64 []", .want = "1x2x1x4xf64 [0 0 .2 .1 .7 0 1 .1]"},
    {"prior_box: sizes that do not pair", &pir_op_prior_box, .attrs = "min_sizes:[4.0],max_sizes:[5.0,6.0]",
     .in = "1x1x1x1xf32 [0]; 1x1x1x1xf32 [0]", .error = "2 max_sizes for 1 min_sizes"},
    {"density_prior_box: a lattice, cut at the edges", &pir_op_density_prior_box,
     .attrs = "variances:[1.0,1.0,1.0,1.0],fixed_sizes:[6.0],fixed_ratios:[1.0],densities:[2],clip:false,"
              "flatten_to_2d:true",
     .in = "1x1x1x1xf32 [0]; 0x1x10x10xf32 []",
     .want = "4x4xf32 [0 0 .55 .55 .45 0 1 .55 0 .45 .55 1 .45 .45 1 1]"},
    {"density_prior_box: a density of zero", &pir_op_density_prior_box,
     .attrs = "variances:[1.0,1.0,1.0,1.0],fixed_sizes:[6.0],densities:[0]",
     .in = "1x1x1x1xf32 [0]; 1x1x1x1xf32 [0]", .error = "densities must be positive"},
    {"anchor_generator: in pixels", &pir_op_anchor_generator,
     .attrs = "anchor_sizes:[32.0],aspect_ratios:[0.5],variances:[1.0,1.0,2.0,2.0]",
     .in = "1x1x1x2xf32 [0 0]",
     .want = "1x2x1x4xf32 [-15 -4 30 19 1 -4 46 19]; 1x2x1x4xf32 [1 1 2 2 1 1 2 2]"},
    {"yolo_box: a faint cell is zeros", &pir_op_yolo_box, .attrs = "anchors:[8,64],conf_thresh:0.25",
     .in = "1x6x1x2xf32 [0 0 0 0 0 0 0 0 0 -9 0 0]; 1x2xi32 [10 64]",
     .want = "1x2x4xf32 [12 0 20 9 0 0 0 0]; 1x2x1xf32 [.25 0]"},
    {"yolo_box: overlap aware", &pir_op_yolo_box,
     .attrs = "anchors:[8,64],iou_aware:true,iou_aware_factor:0.25,scale_x_y:1.5,clip_bbox:false",
     .in = "1x7x1x1xf32 [1 -1 2 .5 -.5 3 1]; 1x2xi32 [10 64]",
     .want = "1x1x4xf32 [-3.37139 4.64665 23.0081 16.7773]; 1x1x1xf32 [.6518]"},
    {"yolo_box: too few channels", &pir_op_yolo_box, .attrs = "anchors:[8,64],class_num:2",
     .in = "1x6x1x1xf32 [0 0 0 0 0 0]; 1x2xi32 [1 1]", .error = "x must be float32 [?, 7, ?, ?]"},
    {"box_coder: encode", &pir_op_box_coder, .attrs = "variance:[0.5,0.5,1.0,1.0]",
     .in = "1x4xf32 [0 0 2 4]; -; 1x4xf32 [1 1 3 5] lod[0 1]", .want = "1x1x4xf32 [1 .5 0 0] lod[0 1]"},
    {"box_coder: decode pixels by row", &pir_op_box_coder,
     .attrs = "code_type:\"decode_center_size\",axis:1,box_normalized:false",
     .in = "2x4xf32 [0 0 1 3 0 0 9 9]; 2x4xf32 [.5 .5 1 1 1 1 1 1]; 2x1x4xf32 [1 .5 0 0 0 0 0 0]",
     .want = "2x1x4xf32 [1 1 2 4 0 0 9 9]"},
    {"box_coder: too few priors", &pir_op_box_coder, .attrs = "code_type:\"decode_center_size\"",
     .in = "1x4xf32 [0 0 1 1]; -; 1x2x4xf32 [0 0 0 0 0 0 0 0]", .error = "target_box"},
    {"box_clip: to each image before it was scaled", &pir_op_box_clip,
     .in = "2x4xf32 [-1 2 30 30 -1 2 30 30] lod[0 1 2]; 2x3xf32 [10 20 1 10 20 2]",
     .want = "2x4xf32 [0 2 19 9 0 2 9 4] lod[0 1 2]"},
    {"iou_similarity: every pair", &pir_op_iou_similarity,
     .in = "1x4xf32 [0 0 2 2]; 3x4xf32 [0 0 2 1 0 0 2 2 5 5 6 6]", .want = "1x3xf32 [.5 1 0]"},
    {"roi_align: the centre of each half", &pir_op_roi_align, .attrs = "pooled_width:2,aligned:true",
     .in = "2x1x1x4xf32 [0 0 0 0 1 2 3 5]; 1x4xf32 [0 0 4 1]; 2xi32 [0 1]", .want = "1x1x1x2xf32 [1.5 4]"},
    {"roi_align: samples outside count as zero", &pir_op_roi_align, .attrs = "sampling_ratio:2",
     .in = "1x1x1x1xf32 [8]; 1x4xf32 [0 0 4 1] lod[0 1]", .want = "1x1x1x1xf32 [4]"},
    {"roi_align: a vast box", &pir_op_roi_align, .in = "1x1x1x1xf32 [8]; 1x4xf32 [0 0 1e30 1]; 1xi32 [1]",
     .error = "box 0: a bin needs more than"},
    {"roi_align: boxes of other images", &pir_op_roi_align,
     .in = "1x1x1x1xf32 [8]; 1x4xf32 [0 0 1 1] lod[0 0 1]", .error = "has 2 images, but x has 1"},
    {"roi_pool: an empty bin", &pir_op_roi_pool, .attrs = "pooled_width:2,spatial_scale:0.5",
     .in = "1x1x2x2xf32 [1 2 4 3]; 1x4xf32 [0 0 6 2]; 1xi32 [1]",
     .want = "1x1x1x2xf32 [4 0]; 1x1x1x2xi64 [2 -1]"},
    {"psroi_pool: a channel for each bin", &pir_op_psroi_pool, .attrs = "pooled_width:2",
     .in = "1x2x1x4xf32 [1 2 3 4 5 6 7 8]; 1x4xf32 [0 0 3 0]; 1xi32 [1]", .want = "1x1x1x2xf32 [1.5 7.5]"},
    {"psroi_pool: too few channels", &pir_op_psroi_pool, .attrs = "pooled_width:2",
     .in = "1x1x1x1xf32 [1]; 1x4xf32 [0 0 3 0]; 1xi32 [1]", .error = "a channel for each bin"},
};

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
}
