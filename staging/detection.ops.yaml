# ---- Detection. ----

- op: prior_box
  args: (Tensor input, Tensor image, float[] min_sizes, float[] max_sizes = {}, float[] aspect_ratios = {},
         float[] variances = {}, bool flip = true, bool clip = true, float step_w = 0, float step_h = 0,
         float offset = 0.5, bool min_max_aspect_ratios_order = false)
  output: Tensor(out), Tensor(var)
  no_need_buffer: input, image
  infer_meta: {func: prior_box}
  kernel: {func: prior_box, cpu: [f32, f64]}

- op: multiclass_nms3
  args: (Tensor bboxes, Tensor scores, Tensor rois_num, float score_threshold, int nms_top_k, int keep_top_k,
         float nms_threshold = 0.3, bool normalized = true, float nms_eta = 1, int background_label = 0)
  output: Tensor(out), Tensor(index), Tensor(nms_rois_num)
  optional: rois_num, nms_rois_num
  infer_meta: {func: multiclass_nms3}
  kernel: {func: multiclass_nms3, cpu: [f32, f64]}

- op: matrix_nms
  args: (Tensor bboxes, Tensor scores, float score_threshold, int nms_top_k, int keep_top_k,
         float post_threshold = 0, bool use_gaussian = false, float gaussian_sigma = 2, int background_label = 0,
         bool normalized = true)
  output: Tensor(out), Tensor(index), Tensor(roisnum)
  optional: roisnum
  infer_meta: {func: matrix_nms}
  kernel: {func: matrix_nms, cpu: [f32, f64]}

- op: locality_aware_nms
  dialect: pirogue
  args: (Tensor bboxes, Tensor scores, float score_threshold, int nms_top_k, int keep_top_k,
         float nms_threshold = 0.3, bool normalized = true, float nms_eta = 1, int background_label = -1)
  output: Tensor(out)
  infer_meta: {func: locality_aware_nms}
  kernel: {func: locality_aware_nms, cpu: [f32, f64]}

- op: retinanet_detection_output
  dialect: pirogue
  args: (Tensor[] bboxes, Tensor[] scores, Tensor[] anchors, Tensor im_info, float score_threshold, int nms_top_k,
         int keep_top_k, float nms_threshold, float nms_eta)
  output: Tensor(out)
  infer_meta: {func: retinanet_detection_output}
  kernel: {func: retinanet_detection_output, cpu: [f32, f64]}

- op: nms
  args: (Tensor x, float threshold = 1)
  output: Tensor(out)
  infer_meta: {func: nms}
  kernel: {func: nms, cpu: [f32, f64]}

- op: density_prior_box
  dialect: pirogue
  args: (Tensor input, Tensor image, float[] variances, float[] fixed_sizes = {}, float[] fixed_ratios = {},
         int[] densities = {}, bool clip = true, bool flatten_to_2d = false, float step_w = 0, float step_h = 0,
         float offset = 0.5)
  output: Tensor(out), Tensor(var)
  no_need_buffer: input, image
  infer_meta: {func: density_prior_box}
  kernel: {func: density_prior_box, cpu: [f32, f64]}

- op: anchor_generator
  args: (Tensor input, float[] anchor_sizes, float[] aspect_ratios, float[] variances,
         float[] stride = {16, 16}, float offset = 0.5)
  output: Tensor(anchors), Tensor(variances_out)
  no_need_buffer: input
  infer_meta: {func: anchor_generator}
  kernel: {func: anchor_generator, cpu: [f32, f64]}

- op: yolo_box
  args: (Tensor x, Tensor img_size, int[] anchors = {}, int class_num = 1, float conf_thresh = 0.01,
         int downsample_ratio = 32, bool clip_bbox = true, float scale_x_y = 1, bool iou_aware = false,
         float iou_aware_factor = 0.5)
  output: Tensor(boxes), Tensor(scores)
  infer_meta: {func: yolo_box}
  kernel: {func: yolo_box, cpu: [f32, f64]}

- op: box_coder
  args: (Tensor prior_box, Tensor prior_box_var, Tensor target_box, str code_type = "encode_center_size",
         bool box_normalized = true, int axis = 0, float[] variance = {})
  output: Tensor(output_box)
  optional: prior_box_var
  infer_meta: {func: box_coder}
  kernel: {func: box_coder, cpu: [f32, f64]}

- op: box_decoder_and_assign
  dialect: pirogue
  args: (Tensor prior_box, Tensor prior_box_var, Tensor target_box, Tensor box_score, float box_clip = 4.135)
  output: Tensor(decode_box), Tensor(assign_box)
  infer_meta: {func: box_decoder_and_assign}
  kernel: {func: box_decoder_and_assign, cpu: [f32, f64]}
  lod: (prior_box -> decode_box), (prior_box -> assign_box)

- op: box_clip
  args: (Tensor input, Tensor im_info)
  output: Tensor(output)
  infer_meta: {func: box_clip}
  kernel: {func: box_clip, cpu: [f32, f64]}
  lod: (input -> output)
  storage: {reuses: (input -> output)}

- op: iou_similarity
  dialect: pirogue
  args: (Tensor x, Tensor y, bool box_normalized = true)
  output: Tensor(out)
  infer_meta: {func: iou_similarity}
  kernel: {func: iou_similarity, cpu: [f32, f64]}
  lod: (x -> out)

- op: generate_proposals
  args: (Tensor scores, Tensor bbox_deltas, Tensor im_shape, Tensor anchors, Tensor variances, int pre_nms_top_n,
         int post_nms_top_n, float nms_thresh, float min_size, float eta, bool pixel_offset = true)
  output: Tensor(rpn_rois), Tensor(rpn_roi_probs), Tensor(rpn_rois_num)
  optional: rpn_rois_num
  infer_meta: {func: generate_proposals}
  kernel: {func: generate_proposals, cpu: [f32, f64]}

# It takes a scale beside each image's size, and parts the images by a LoD.
- op: generate_proposals_v1
  dialect: pirogue
  args: (Tensor scores, Tensor bbox_deltas, Tensor im_info, Tensor anchors, Tensor variances, int pre_nms_top_n,
         int post_nms_top_n, float nms_thresh, float min_size, float eta)
  output: Tensor(rpn_rois), Tensor(rpn_roi_probs), Tensor(rpn_rois_num)
  optional: rpn_rois_num
  infer_meta: {func: generate_proposals_v1}
  kernel: {func: generate_proposals_v1, cpu: [f32, f64]}

- op: collect_fpn_proposals
  args: (Tensor[] multi_level_rois, Tensor[] multi_level_scores, Tensor[] multi_level_rois_num, int post_nms_topn)
  output: Tensor(fpn_rois), Tensor(rois_num)
  optional: multi_level_rois_num, rois_num
  infer_meta: {func: collect_fpn_proposals}
  kernel: {func: collect_fpn_proposals, cpu: [f32, f64]}

- op: distribute_fpn_proposals
  args: (Tensor fpn_rois, Tensor rois_num, int min_level, int max_level, int refer_level, int refer_scale,
         bool pixel_offset)
  output: Tensor[](multi_fpn_rois){max_level - min_level + 1},
          Tensor[](multi_level_rois_num){max_level - min_level + 1}, Tensor(restore_index)
  optional: rois_num, multi_level_rois_num
  infer_meta: {func: distribute_fpn_proposals}
  kernel: {func: distribute_fpn_proposals, cpu: [f32, f64]}

- op: roi_align
  args: (Tensor x, Tensor boxes, Tensor boxes_num, int pooled_height = 1, int pooled_width = 1,
         float spatial_scale = 1, int sampling_ratio = -1, bool aligned = false)
  output: Tensor(out)
  optional: boxes_num
  infer_meta: {func: roi_align}
  kernel: {func: roi_align, cpu: [f32, f64]}

- op: roi_pool
  args: (Tensor x, Tensor boxes, Tensor boxes_num, int pooled_height = 1, int pooled_width = 1,
         float spatial_scale = 1)
  output: Tensor(out), Tensor(arg_max)
  optional: boxes_num
  intermediate: arg_max
  infer_meta: {func: roi_pool}
  kernel: {func: roi_pool, cpu: [f32, f64]}

- op: psroi_pool
  args: (Tensor x, Tensor boxes, Tensor boxes_num, int pooled_height = 1, int pooled_width = 1,
         int output_channels = 1, float spatial_scale = 1)
  output: Tensor(out)
  optional: boxes_num
  infer_meta: {func: psroi_pool}
  kernel: {func: psroi_pool, cpu: [f32, f64]}
