"""Normalisation."""

import numpy as np

from differential import Op, Typed, cases

# Where a few close values are normalised, Paddle's own rounding is magnified.
STATISTICS = 1e-4


def channels_of(x, layout):
    return x.shape[-1 if layout == "NHWC" else 1]


def batch_norm_operands(d, layout, dtype):
    x = d.array(d.shape(2, 5, empty=False), dtype)
    channels = [channels_of(x, layout)]
    weights = {name: d.array(channels, dtype) for name in ("Scale", "Bias", "Mean")}
    return {"X": x, "Variance": d.array(channels, dtype, 0.1, 3), **weights}


@cases("batch_norm", count=40)
def test_batch_norm_inference(d):
    layout = d.choice(None, "NCHW", "NHWC")
    mode = d.choice(
        {"is_test": True}, {"use_global_stats": True}, {"is_test": True, "use_global_stats": True}
    )
    return Op(
        "Y",
        **batch_norm_operands(d, layout, d.dtype()),
        **mode,
        epsilon=d.maybe(d.float(0, 1e-3)),
        data_layout=layout,
    ).in_place(MeanOut="Mean", VarianceOut="Variance")


@cases("batch_norm", count=40, tolerance=STATISTICS)
def test_batch_norm_training(d):
    layout = d.choice(None, "NCHW", "NHWC")
    operands = batch_norm_operands(d, layout, d.dtype())
    has_statistics = operands["X"].size > operands["Mean"].size
    op = Op(
        "Y",
        *(["MeanOut", "VarianceOut", "SavedMean", "SavedVariance"] if has_statistics else []),
        **operands,
        **d.choice({}, {"is_test": False}, {"is_test": True, "trainable_statistics": True}),
        momentum=0.0,  # so that a second run leaves the same running statistics
        data_layout=layout,
    )
    return op.in_place(MeanOut="Mean", VarianceOut="Variance").ignoring(ReserveSpace=1)


@cases("batch_norm", "sync_batch_norm", "inplace_abn", count=12)
def test_older_batch_norms(d):
    """With an `is_test` that is an INT. Paddle 2.6.2 runs only the first on a CPU, so NumPy restates the others."""
    operands = batch_norm_operands(d, "NHWC", "float32")
    x, variance, scale, bias, mean = operands.values()
    y = (x - mean) / np.sqrt(variance + np.float32(1e-5)) * scale + bias
    extra = {}
    if d.op == "inplace_abn":
        extra = {"activation": d.choice("", "leaky_relu", "elu"), "alpha": 0.25}
        below = {"": y, "leaky_relu": y / 4, "elu": np.expm1(y.clip(None, 0)) / 4}[extra["activation"]]
        y = np.where(y > 0, y, below)
    op = Op("Y", **operands, **extra, is_test=Typed("INT", 1), data_layout="NHWC")
    op.in_place(MeanOut="Mean", VarianceOut="Variance")
    return op if d.op == "batch_norm" else op.expect(y)


@cases("layer_norm", tolerance=STATISTICS)
def test_layer_norm(d):
    dtype, shape = d.dtype(), [*d.shape(1, 3), d.int(2, 40)]
    axis = d.int(1, len(shape) - 1)
    size = [int(np.prod(shape[axis:]))]
    return Op(
        "Y",
        "Mean",
        "Variance",
        X=d.array(shape, dtype),
        Scale=d.maybe(d.array(size, dtype)),
        Bias=d.maybe(d.array(size, dtype)),
        begin_norm_axis=axis,
        epsilon=d.maybe(d.float(0, 1e-3)),
    )


@cases("group_norm", count=40, tolerance=STATISTICS)
def test_group_norm(d):
    dtype, layout, groups = d.dtype(), d.choice(None, "NCHW", "NHWC"), d.int(1, 3)
    channels, sizes = groups * d.int(1, 3), d.ints(d.int(1, 3), 3, 5)
    return Op(
        "Y",
        "Mean",
        "Variance",
        X=d.array([d.int(1, 3), *([*sizes, channels] if layout == "NHWC" else [channels, *sizes])], dtype),
        Scale=d.maybe(d.array([channels], dtype)),
        Bias=d.maybe(d.array([channels], dtype)),
        groups=groups,
        epsilon=d.maybe(d.float(0, 1e-3)),
        data_layout=layout,
    )


@cases("instance_norm", tolerance=STATISTICS)
def test_instance_norm(d):
    dtype, shape = d.dtype(), d.shape(2, 5, empty=False)
    return Op(
        "Y",
        "SavedMean",
        "SavedVariance",
        X=d.array(shape, dtype),
        Scale=d.maybe(d.array(shape[1:2], dtype)),
        Bias=d.maybe(d.array(shape[1:2], dtype)),
        epsilon=d.maybe(d.float(1e-5, 1e-3)),
    )


@cases("affine_channel")
def test_affine_channel(d):
    x, layout = d.array(d.shape(2, 4), d.dtype()), d.choice(None, "NCHW", "NHWC")
    channels = [channels_of(x, layout or "NHWC")]
    return Op(X=x, Scale=d.array(channels, x.dtype), Bias=d.array(channels, x.dtype), data_layout=layout)


@cases("lrn")
def test_lrn(d):
    return Op(
        "Out",
        "MidOut",
        X=d.array(d.shape(4, 4, largest=7)),
        n=d.maybe(d.choice(1, 3, 7)),
        k=d.maybe(d.float(0.5, 3)),
        alpha=d.maybe(d.float(0, 1)),
        beta=d.maybe(d.float(0, 1)),
        data_format=d.choice(None, "NCHW", "NHWC"),
    )


@cases("data_norm", count=40)
def test_data_norm(d):
    slot, shifted = d.int(1, 4), d.bool()
    x = d.array([d.int(1, 5), slot * d.int(1, 3)])
    x[d.rng.random(x.shape) < 0.3] = 0
    channels = x.shape[1:]
    return Op(
        "Y",
        "Means",
        "Scales",
        X=x,
        BatchSize=d.array(channels, low=1, high=9),
        BatchSum=d.array(channels),
        BatchSquareSum=d.array(channels, low=1, high=9),
        scale_w=d.array(channels) if shifted else None,
        bias=d.array(channels) if shifted else None,
        enable_scale_and_shift=shifted,
        slot_dim=d.maybe(slot, 0.5),
    )
