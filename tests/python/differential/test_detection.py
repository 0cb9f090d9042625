"""Making, choosing and pooling boxes."""

import numpy as np

from differential import Op, Tensor, cases


def floats(d, count, low, high):
    return [d.float(low, high) for _ in range(count)]


def boxes(d, shape, dtype, size=10):
    """Large enough to overlap often."""
    corner = d.array([*shape, 2], dtype, 0, size / 2)
    return np.concatenate([corner, corner + d.array([*shape, 2], dtype, size / 10, size)], axis=-1)


def polygons(d, shape, dtype, corners):
    """Star-shaped, so that none crosses itself."""
    angles = (np.arange(corners) + d.array([*shape, corners], dtype, 0, 0.8)) * (2 * np.pi / corners)
    spokes = d.array([*shape, corners, 1], dtype, 2, 4) * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    return (spokes + d.array([*shape, 1, 2], dtype, 0, 3)).reshape([*shape, 2 * corners]).astype(dtype)


def by_image(d, array, offsets):
    """Boxes with a LoD and no counts, or with counts and no LoD."""
    return (Tensor(array, [offsets]), None) if d.bool() else (array, np.diff(offsets).astype("int32"))


def image_info(d, images, dtype):
    return np.hstack([d.array([images, 2], dtype, 10, 30), d.array([images, 1], dtype, 0.5, 2)])


def grid(d, dtype):
    steps = d.bool()
    return {
        "Input": d.array([1, 1, d.int(1, 4), d.int(1, 4)], dtype),
        "Image": d.array([1, 1, d.int(8, 40), d.int(8, 40)], dtype),
        "variances": floats(d, 4, 0.1, 1),
        "clip": d.maybe(d.bool()),
        "step_w": d.maybe(d.float(2, 9), steps),
        "step_h": d.maybe(d.float(2, 9), 0.8 * steps),
        "offset": d.maybe(d.float(0, 1)),
    }


@cases("prior_box", count=48)
def test_prior_box(d):
    sizes = d.int(1, 3)
    return Op(
        "Boxes",
        "Variances",
        min_sizes=floats(d, sizes, 2, 9),
        max_sizes=d.maybe(floats(d, sizes, 10, 20)),
        aspect_ratios=d.maybe([d.choice(0.5, 1.0, 2.0, 3.0) for _ in range(d.int(1, 3))]),
        flip=d.maybe(d.bool()),
        min_max_aspect_ratios_order=d.maybe(d.bool()),
        **grid(d, d.dtype()),
    )


@cases("density_prior_box")
def test_density_prior_box(d):
    sizes = d.int(1, 3)
    return Op(
        "Boxes",
        "Variances",
        fixed_sizes=floats(d, sizes, 2, 20),
        densities=d.ints(sizes, 1, 3),
        fixed_ratios=floats(d, d.int(1, 2), 0.5, 2),
        flatten_to_2d=d.maybe(d.bool()),
        **grid(d, d.dtype()),
    )


@cases("anchor_generator")
def test_anchor_generator(d):
    return Op(
        "Anchors",
        "Variances",
        Input=d.array(d.shape(4, 4, empty=False), d.dtype()),
        anchor_sizes=floats(d, d.int(1, 3), 8, 64),
        aspect_ratios=floats(d, d.int(1, 3), 0.5, 2),
        variances=floats(d, 4, 0.1, 1),
        stride=d.maybe(floats(d, 2, 4, 16)),
        offset=d.maybe(d.float(0, 1)),
    )


@cases("yolo_box", count=48)
def test_yolo_box(d):
    batch, anchors, classes, aware = d.int(1, 3), d.int(1, 3), d.int(1, 4), d.bool()
    return Op(
        "Boxes",
        "Scores",
        X=d.array([batch, anchors * (5 + classes + aware), d.int(1, 4), d.int(1, 4)], d.dtype(), -2, 2),
        ImgSize=d.array([batch, 2], "int32", 20, 200),
        anchors=d.ints(2 * anchors, 5, 60),
        class_num=classes,
        conf_thresh=d.float(0, 0.6),
        downsample_ratio=d.choice(8, 32),
        clip_bbox=d.maybe(d.bool()),
        scale_x_y=d.maybe(d.float(1, 1.3)),
        iou_aware=aware or None,
        iou_aware_factor=d.maybe(d.float(0, 1)),
    )


@cases("box_coder", count=48)
def test_box_coder(d):
    dtype, priors, rows, axis, decodes = d.dtype(), d.int(1, 5), d.int(1, 4), d.int(0, 1), d.bool()
    codes = d.array([priors, rows, 4] if axis else [rows, priors, 4], dtype, -1, 1)
    target = codes if decodes else boxes(d, [rows], dtype)
    variance = d.choice(
        {}, {"variance": floats(d, 4, 0.1, 1)}, {"PriorBoxVar": d.array([priors, 4], dtype, 0.1, 1)}
    )
    if decodes and "variance" in variance and dtype == "float64":
        variance = {}  # Paddle copies the attribute's floats into doubles byte by byte
    return Op(
        "OutputBox",
        PriorBox=Tensor(boxes(d, [priors], dtype), d.choice([], [[0, 0, priors]])),
        TargetBox=Tensor(target, d.choice([], [[0, len(target)]])),
        code_type="decode_center_size" if decodes else d.maybe("encode_center_size"),
        box_normalized=d.maybe(d.bool()),
        axis=axis or None,
        **variance,
    )


@cases("box_decoder_and_assign")
def test_box_decoder_and_assign(d):
    dtype, offsets, classes = d.dtype(), d.offsets(), d.int(1, 4)
    return Op(
        "DecodeBox",
        "OutputAssignBox",
        PriorBox=Tensor(boxes(d, offsets[-1:], dtype), [offsets]),
        PriorBoxVar=d.array([4], dtype, 0.1, 1),
        TargetBox=d.sequences([4 * classes], dtype, offsets=offsets),
        BoxScore=d.sequences([classes], dtype, 0, 1, offsets=offsets),
        box_clip=d.maybe(d.float(0, 2)),
    )


@cases("polygon_box_transform", count=8)
def test_polygon_box_transform(d):
    return Op("Output", Input=d.array([d.int(1, 2), 2 * d.int(1, 4), *d.ints(2, 1, 5)], d.dtype()))


@cases("box_clip")
def test_box_clip(d):
    dtype, offsets = d.dtype(), d.offsets()
    info = image_info(d, len(offsets) - 1, dtype)
    return Op("Output", Input=d.sequences(d.choice([4], [3, 4]), dtype, -9, 40, offsets=offsets), ImInfo=info)


@cases("iou_similarity")
def test_iou_similarity(d):
    dtype, offsets = d.dtype(), d.offsets()
    x = Tensor(boxes(d, offsets[-1:], dtype), d.choice([], [offsets]))
    return Op(X=x, Y=boxes(d, [d.int(1, 5)], dtype), box_normalized=d.maybe(d.bool()))


def limits(d):
    return {
        "score_threshold": d.choice(d.float(0, 0.7), d.float(0, 0.7), 0.0, 2.0),
        "nms_top_k": d.choice(-1, d.int(1, 12)),
        "keep_top_k": d.choice(-1, d.int(1, 12)),
        "background_label": d.maybe(d.int(-1, 1)),
        "normalized": d.maybe(d.bool()),
    }


NMS_OUTPUTS = {
    "multiclass_nms": ["Out"],
    "multiclass_nms2": ["Out", "Index"],
    "multiclass_nms3": ["Out", "Index", "NmsRoisNum"],
}


@cases(*NMS_OUTPUTS, count=64)
def test_multiclass_nms(d):
    """Scores are rounded, so that many tie."""
    dtype, images, classes, count = d.dtype(), d.int(1, 3), d.int(2, 4), d.int(1, 25)
    counts = None
    if d.bool(0.7):
        bboxes, shape = boxes(d, [images, count], dtype), [images, classes, count]
    else:
        offsets = d.offsets(images, shortest=d.choice(0, 1), longest=9)
        shape = [offsets[-1], classes]
        bboxes = Tensor(boxes(d, shape, dtype), [offsets])
        if d.op == "multiclass_nms3":
            bboxes, counts = by_image(d, bboxes.array, offsets)
    return Op(
        *NMS_OUTPUTS[d.op],
        BBoxes=bboxes,
        Scores=d.array(shape, dtype, 0, 1).round(1),
        RoisNum=counts,
        nms_threshold=d.maybe(d.float(0.1, 0.9)),
        nms_eta=d.maybe(d.float(0.6, 1), 0.3),
        **limits(d),
    )


@cases("multiclass_nms3")
def test_polygon_nms(d):
    dtype, count = d.dtype(), d.int(2, 12)
    return Op(
        *NMS_OUTPUTS[d.op],
        BBoxes=polygons(d, [1, count], dtype, d.choice(4, 8, 12, 16)),
        Scores=d.array([1, 2, count], dtype, 0, 1),
        nms_threshold=d.float(0.2, 0.5),
        **limits(d),
    )


@cases("locality_aware_nms", count=48)
def test_locality_aware_nms(d):
    dtype, images, count = d.dtype(), d.int(1, 3), d.int(1, 15)
    return Op(
        BBoxes=boxes(d, [images, count], dtype) if d.bool() else polygons(d, [images, count], dtype, 4),
        Scores=d.array([images, 1, count], dtype, 0, 1),
        nms_threshold=d.float(0.2, 0.7),
        nms_eta=d.maybe(d.float(0.6, 1), 0.3),
        **limits(d) | {"background_label": None},
    )


@cases("retinanet_detection_output")
def test_retinanet_detection_output(d):
    dtype, images, classes, sizes = d.dtype(), d.int(1, 3), d.int(1, 3), d.ints(d.int(1, 3), 1, 9)
    return Op(
        BBoxes=[d.array([images, size, 4], dtype, -0.3, 0.3) for size in sizes],
        Scores=[d.array([images, size, classes], dtype, 0, 1) for size in sizes],
        Anchors=[boxes(d, [size], dtype, 20) for size in sizes],
        ImInfo=image_info(d, images, dtype),
        score_threshold=d.float(0, 0.8),
        nms_top_k=d.choice(-1, d.int(1, 12), d.int(1, 12)),
        keep_top_k=d.choice(-1, d.int(1, 9), d.int(1, 9)),
        nms_threshold=d.float(0.2, 0.9),
        nms_eta=d.choice(1.0, d.float(0.6, 1)),
    )


@cases("matrix_nms", count=48)
def test_matrix_nms(d):
    dtype, images, count = d.dtype(), d.int(1, 3), d.int(1, 25)
    return Op(
        "Out",
        "Index",
        "RoisNum",
        BBoxes=boxes(d, [images, count], dtype),
        Scores=d.array([images, d.int(2, 4), count], dtype, 0, 1),
        post_threshold=d.float(0, 0.5),
        use_gaussian=d.maybe(d.bool()),
        gaussian_sigma=d.maybe(d.float(0.5, 3)),
        **limits(d),
    )


@cases("nms")
def test_nms(d):
    return Op(
        "KeepBoxesIdxs",
        Boxes=boxes(d, [d.int(1, 80)], d.dtype()),
        iou_threshold=d.maybe(d.float(0, 0.8), 0.9),
    )


@cases("generate_proposals", "generate_proposals_v2", count=48)
def test_generate_proposals(d):
    dtype, images, anchors, cells = d.dtype(), d.int(1, 3), d.int(1, 3), d.ints(2, 1, 4)
    if d.op == "generate_proposals":
        images_as = {"ImInfo": image_info(d, images, dtype)}
    else:
        images_as = {"ImShape": d.array([images, 2], dtype, 10, 40), "pixel_offset": d.maybe(d.bool())}
    return Op(
        "RpnRois",
        "RpnRoiProbs",
        "RpnRoisNum",
        Scores=d.array([images, anchors, *cells], dtype),
        BboxDeltas=d.array([images, 4 * anchors, *cells], dtype, -1, 1),
        Anchors=boxes(d, [*cells, anchors], dtype, 30),
        Variances=d.array([*cells, anchors, 4], dtype, 0.1, 1),
        pre_nms_topN=d.int(0, 30),
        post_nms_topN=d.int(0, 10),
        nms_thresh=d.float(0.1, 0.9),
        min_size=d.float(0, 15),
        eta=d.choice(1.0, 0.8),
        **images_as,
    )


@cases("distribute_fpn_proposals")
def test_distribute_fpn_proposals(d):
    offsets, levels = d.offsets(longest=9), d.int(1, 4)
    rois, counts = by_image(d, boxes(d, offsets[-1:], d.dtype(), 200), offsets)
    return Op(
        {"MultiFpnRois": levels} | ({} if counts is None else {"MultiLevelRoIsNum": levels}),
        "RestoreIndex",
        FpnRois=rois,
        RoisNum=counts,
        min_level=2,
        max_level=1 + levels,
        refer_level=d.int(2, 4),
        refer_scale=d.int(50, 200),
        pixel_offset=d.maybe(d.bool()),
    )


@cases("collect_fpn_proposals")
def test_collect_fpn_proposals(d):
    """Every image keeps a box, since Paddle loses count of the images otherwise."""
    dtype, images, counted = d.dtype(), d.int(1, 3), d.bool()
    levels = [d.offsets(images, shortest=2) for _ in range(d.int(1, 3))]
    lods = [[] if counted else [offsets] for offsets in levels]
    total = sum(offsets[-1] for offsets in levels)
    return Op(
        *(["FpnRois", "RoisNum"] if counted else ["FpnRois"]),
        MultiLevelRois=[Tensor(boxes(d, o[-1:], dtype), lod) for o, lod in zip(levels, lods, strict=True)],
        MultiLevelScores=[
            Tensor(d.array([o[-1], 1], dtype).round(), lod) for o, lod in zip(levels, lods, strict=True)
        ],
        MultiLevelRoIsNum=[np.diff(offsets).astype("int32") for offsets in levels] if counted else None,
        post_nms_topN=total + d.int(1 - 2 * len(levels), 1),
    )


def regions(d, channels, height, width):
    """Some of the boxes reach outside the feature map."""
    dtype, offsets = d.dtype(), d.offsets(shortest=d.choice(0, 1))
    rois, counts = by_image(d, boxes(d, offsets[-1:], dtype, 20) - 4, offsets)
    return {
        "X": d.array([len(offsets) - 1, channels, d.int(1, 12), d.int(1, 12)], dtype),
        "ROIs": rois,
        "RoisNum": counts,
        "pooled_height": height,
        "pooled_width": width,
        "spatial_scale": d.choice(1.0, 0.5, d.float(0.1, 1)),
    }


@cases("roi_align", count=48)
def test_roi_align(d):
    return Op(sampling_ratio=d.maybe(d.int(-1, 3)), aligned=d.maybe(d.bool()), **regions(d, *d.ints(3, 1, 4)))


@cases("roi_pool")
def test_roi_pool(d):
    return Op("Out", "Argmax", **regions(d, *d.ints(3, 1, 4)))


@cases("psroi_pool")
def test_psroi_pool(d):
    channels, height, width = d.int(2, 3), d.int(1, 3), d.int(1, 3)
    return Op(output_channels=channels, **regions(d, channels * height * width, height, width))
