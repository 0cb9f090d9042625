# ---- Detection. ----

- {op: prior_box, inputs: {input: Input, image: Image}, outputs: {out: Boxes, var: Variances}}

- op: multiclass_nms3
  inputs: {bboxes: BBoxes, scores: Scores, rois_num: RoisNum}
  outputs: {out: Out, index: Index, nms_rois_num: NmsRoisNum}
