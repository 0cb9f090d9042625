# ---- Detection. ----

- {op: prior_box, inputs: {input: Input, image: Image}, outputs: {out: Boxes, var: Variances}}

- op: multiclass_nms3
  inputs: {bboxes: BBoxes, scores: Scores, rois_num: RoisNum}
  outputs: {out: Out, index: Index, nms_rois_num: NmsRoisNum}

- {op: matrix_nms, inputs: {bboxes: BBoxes, scores: Scores}, outputs: {out: Out, index: Index, roisnum: RoisNum}}
- {op: nms, inputs: {x: Boxes}, attrs: {threshold: iou_threshold}, outputs: {out: KeepBoxesIdxs}}
- {op: density_prior_box, inputs: {input: Input, image: Image}, outputs: {out: Boxes, var: Variances}}
- {op: anchor_generator, inputs: {input: Input}, outputs: {anchors: Anchors, variances_out: Variances}}
- {op: yolo_box, inputs: {x: X, img_size: ImgSize}, outputs: {boxes: Boxes, scores: Scores}}
- {op: box_clip, inputs: {input: Input, im_info: ImInfo}, outputs: {output: Output}}
- {op: iou_similarity, inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: roi_align, inputs: {x: X, boxes: ROIs, boxes_num: RoisNum}, outputs: {out: Out}}
- {op: roi_pool, inputs: {x: X, boxes: ROIs, boxes_num: RoisNum}, outputs: {out: Out, arg_max: Argmax}}
- {op: psroi_pool, inputs: {x: X, boxes: ROIs, boxes_num: RoisNum}, outputs: {out: Out}}

- op: box_coder
  inputs: {prior_box: PriorBox, prior_box_var: PriorBoxVar, target_box: TargetBox}
  outputs: {output_box: OutputBox}

- op: generate_proposals (generate_proposals_v2)
  inputs: {scores: Scores, bbox_deltas: BboxDeltas, im_shape: ImShape, anchors: Anchors, variances: Variances}
  attrs: {pre_nms_top_n: pre_nms_topN, post_nms_top_n: post_nms_topN}
  outputs: {rpn_rois: RpnRois, rpn_roi_probs: RpnRoiProbs, rpn_rois_num: RpnRoisNum}

- op: distribute_fpn_proposals
  inputs: {fpn_rois: FpnRois, rois_num: RoisNum}
  outputs: {multi_fpn_rois: MultiFpnRois, multi_level_rois_num: MultiLevelRoIsNum, restore_index: RestoreIndex}
  defaults: {pixel_offset: true}

- op: generate_proposals_v1 (generate_proposals)
  inputs: {scores: Scores, bbox_deltas: BboxDeltas, im_info: ImInfo, anchors: Anchors, variances: Variances}
  attrs: {pre_nms_top_n: pre_nms_topN, post_nms_top_n: post_nms_topN}
  outputs: {rpn_rois: RpnRois, rpn_roi_probs: RpnRoiProbs, rpn_rois_num: RpnRoisNum}

- op: collect_fpn_proposals
  inputs: {multi_level_rois: MultiLevelRois, multi_level_scores: MultiLevelScores,
           multi_level_rois_num: MultiLevelRoIsNum}
  attrs: {post_nms_topn: post_nms_topN}
  outputs: {fpn_rois: FpnRois, rois_num: RoisNum}

- op: box_decoder_and_assign
  inputs: {prior_box: PriorBox, prior_box_var: PriorBoxVar, target_box: TargetBox, box_score: BoxScore}
  outputs: {decode_box: DecodeBox, assign_box: OutputAssignBox}

- op: retinanet_detection_output
  inputs: {bboxes: BBoxes, scores: Scores, anchors: Anchors, im_info: ImInfo}
  outputs: {out: Out}

- {op: locality_aware_nms, inputs: {bboxes: BBoxes, scores: Scores}, outputs: {out: Out}}
