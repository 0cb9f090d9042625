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
