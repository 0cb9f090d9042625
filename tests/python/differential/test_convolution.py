"""Convolution, pooling and patches."""

import math

import numpy as np

from differential import CONVOLUTION, Op, Typed, cases


def spatial_rank(d):
    return 3 if "3d" in d.op else 2


def data_format(d, first, last):
    return d.choice(None, first, last, last, "AnyLayout")


def image(d, channels, sizes, layout, dtype):
    batch = 0 if d.bool(0.03) else d.int(1, 3)
    last = layout in ("NHWC", "NDHWC")
    return d.array([batch, *sizes, channels] if last else [batch, channels, *sizes], dtype, -1, 1)


def sliding(d, rank):
    """The attributes that every convolution has."""
    return {
        "strides": d.maybe(d.ints(rank, 1, 3)),
        "paddings": d.maybe(d.ints(rank * d.int(1, 2), 0, 2)),
        "dilations": d.maybe(d.ints(rank, 1, 2), 0.4),
        "padding_algorithm": d.choice(None, "EXPLICIT", "EXPLICIT", "SAME", "VALID"),
    }


def grouping(d):
    """Groups, and the input and output channels of each."""
    if "depthwise" in d.op:
        return d.int(1, 20), 1, d.choice(1, 1, 2)
    return d.choice(1, 1, 2, 3), d.int(1, 9), d.int(1, 20)


@cases("conv2d", "depthwise_conv2d", "conv3d", count=60, tolerance=CONVOLUTION)
def test_convolution(d):
    rank, dtype = spatial_rank(d), d.dtype()
    groups, ins, outs = grouping(d)
    layout = data_format(d, *(("NCHW", "NHWC") if rank == 2 else ("NCDHW", "NDHWC")))
    return Op(
        "Output",
        Input=image(d, groups * ins, d.ints(rank, 5, 20 if rank == 2 else 7), layout, dtype),
        Filter=d.array([groups * outs, ins, *d.ints(rank, 1, 3)], dtype, -1, 1),
        groups=groups,
        data_format=layout,
        **sliding(d, rank),
    )


def transposed_size(sizes, kernel, attributes, extra):
    rank = len(sizes)
    strides, dilations = (attributes[name] or [1] * rank for name in ("strides", "dilations"))
    paddings = attributes["paddings"] or [0] * rank
    cropped = np.reshape(paddings, [rank, -1]).sum(1) * (2 * rank // len(paddings))
    return (
        (np.array(sizes) - 1) * strides + (np.array(kernel) - 1) * dilations + 1 - cropped + extra
    ).tolist()


@cases("conv2d_transpose", "depthwise_conv2d_transpose", "conv3d_transpose", count=60, tolerance=CONVOLUTION)
def test_transposed_convolution(d):
    rank, dtype, layout = spatial_rank(d), d.dtype(), data_format(d, "NCHW", "NHWC")
    groups, ins, outs = grouping(d)
    sizes, kernel, attributes = d.ints(rank, 5, 10 if rank == 2 else 6), d.ints(rank, 1, 4), sliding(d, rank)
    extra = [d.int(0, stride - 1) for stride in attributes["strides"] or [1] * rank]
    if attributes["padding_algorithm"] == "EXPLICIT" and d.bool():
        size = transposed_size(sizes, kernel, attributes, extra)
        as_variable = d.op == "conv2d_transpose" and d.bool()
        attributes["output_size"] = Typed("VAR", np.array(size, "int32")) if as_variable else size
    else:
        attributes["output_padding"] = d.maybe(extra)
    return Op(
        "Output",
        Input=image(d, groups * ins, sizes, layout, dtype),
        Filter=d.array([groups * ins, outs, *kernel], dtype, -1, 1),
        groups=groups,
        data_format=layout,
        **attributes,
    )


def pointwise(d, layout):
    """The operands of a 1x1 convolution with a bias, and a NumPy restatement of it."""
    ins, outs = d.int(1, 5), d.int(1, 5)
    x, weight, bias = d.array([2, ins, 3, 4]), d.array([outs, ins, 1, 1]), d.array([outs])
    out = np.einsum("nchw,oc->nohw", x, weight[:, :, 0, 0]) + bias[:, None, None]
    if layout == "NHWC":
        x, out = (np.ascontiguousarray(item.transpose(0, 2, 3, 1)) for item in (x, out))
    return {"Input": x, "Filter": weight, "Bias": bias, "data_format": layout}, out


@cases("conv2d", count=8, tolerance=CONVOLUTION)
def test_convolution_with_bias(d):
    """Against NumPy: Paddle 2.6.2 no longer has the input."""
    arguments, out = pointwise(d, d.choice("NCHW", "NHWC", "AnyLayout"))
    return Op("Output", **arguments).expect(out)


@cases("conv2d_fusion", count=12, tolerance=CONVOLUTION)
def test_conv2d_fusion(d):
    """Against NumPy: Paddle has no CPU kernel."""
    arguments, out = pointwise(d, d.choice("NCHW", "NHWC"))
    residual, activation = d.maybe(d.array(out.shape)), d.choice(None, "identity", "relu6", "tanh")
    out = out if residual is None else out + residual
    out = {None: out.clip(0), "identity": out, "relu6": out.clip(0, 6), "tanh": np.tanh(out)}[activation]
    return Op("Output", ResidualData=residual, activation=activation, **arguments).expect(out)


def window_counts(sizes, kernel, strides, paddings, dilations):
    """`paddings` has the sum of both sides."""
    return ((np.array(sizes) + paddings - (np.array(kernel) - 1) * dilations - 1) // strides + 1).tolist()


@cases("deformable_conv", "deformable_conv_v1", tolerance=CONVOLUTION)
def test_deformable_convolution(d):
    dtype, batch, groups, movers = d.dtype(), d.int(1, 2), d.int(1, 2), d.int(1, 3)
    ins, sizes, kernel = movers * d.int(1, 2), d.ints(2, 5, 14), d.ints(2, 1, 3)
    strides, paddings, dilations = d.ints(2, 1, 2), d.ints(2, 0, 2), d.ints(2, 1, 2)
    out, taps = (
        window_counts(sizes, kernel, strides, 2 * np.array(paddings), dilations),
        kernel[0] * kernel[1],
    )
    return Op(
        "Output",
        Input=d.array([batch, groups * ins, *sizes], dtype),
        Offset=d.array([batch, 2 * movers * taps, *out], dtype, -3, 3),
        Mask=None if d.op.endswith("v1") else d.array([batch, movers * taps, *out], dtype, 0, 1),
        Filter=d.array([groups * d.int(1, 4), ins, *kernel], dtype),
        strides=strides,
        paddings=paddings,
        dilations=dilations,
        groups=groups,
        deformable_groups=movers,
        im2col_step=1,
    )


@cases("unfold", "fold")
def test_patches(d):
    batch, channels, sizes, kernel = d.int(1, 2), d.int(1, 3), d.ints(2, 5, 9), d.ints(2, 1, 3)
    strides, paddings, dilations = d.ints(2, 1, 3), d.ints(4, 0, 2), d.ints(2, 1, 2)
    attributes = {"kernel_sizes": kernel, "strides": strides, "paddings": paddings, "dilations": dilations}
    if d.op == "unfold":
        return Op("Y", X=d.array([batch, channels, *sizes], d.dtype()), **attributes)
    paddings[2:] = paddings[:2]  # Paddle's fold miscounts its patches otherwise
    rows, columns = window_counts(sizes, kernel, strides, 2 * np.array(paddings[:2]), dilations)
    x = d.array([batch, channels * kernel[0] * kernel[1], rows * columns], d.dtype())
    return Op("Y", X=x, output_sizes=sizes, **attributes)


@cases("pool2d", "pool3d", count=100)
def test_pool(d):
    rank = spatial_rank(d)
    layout = data_format(d, *(("NCHW", "NHWC") if rank == 2 else ("NCDHW", "NDHWC")))
    kernel, ceil_mode = d.ints(rank, 1, 4), d.maybe(d.bool())
    sides, pooling_type = d.int(1, 2), d.choice("max", "avg")
    # No window lies wholly in the padding, where an average is 0 / 0.
    strides = [d.int(1, size if ceil_mode else 3) for size in kernel]
    room = [size - stride if ceil_mode else size - 1 for size, stride in zip(kernel, strides, strict=True)]
    return Op(
        X=image(d, d.int(1, 20), d.ints(rank, 2, 12 if rank == 2 else 6), layout, d.dtype()),
        ksize=Typed("VAR", np.array(kernel, "int32")) if rank == 2 and d.bool(0.2) else kernel,
        pooling_type=pooling_type,
        strides=strides,
        paddings=d.maybe([d.int(0, most) for most in room for _ in range(sides)]),
        ceil_mode=ceil_mode,
        exclusive=d.maybe(d.bool()),
        adaptive=d.maybe(d.bool(0.4) and pooling_type == "avg"),  # see test_adaptive_max_pool
        global_pooling=d.maybe(d.bool(0.2)),
        padding_algorithm=d.choice(None, "EXPLICIT", "SAME", "VALID"),
        data_format=layout,
    )


@cases("pool2d", count=8)
def test_adaptive_max_pool(d):
    """Against NumPy: Paddle 2.6.2 sizes the result but keeps fixed windows. Its own layers never ask for this."""
    x, size = d.array([2, 3, 1, d.int(1, 12)]), d.int(1, 5)
    windows = [x[..., i * x.shape[3] // size : math.ceil((i + 1) * x.shape[3] / size)] for i in range(size)]
    expected = np.stack([window.max(-1) for window in windows], -1)
    return Op(X=x, ksize=[1, size], pooling_type="max", adaptive=True).expect(expected)


@cases("max_pool2d_with_index", "max_pool3d_with_index", count=40)
def test_max_pool_with_index(d):
    rank = spatial_rank(d)
    kernel = d.ints(rank, 1, 3)
    return Op(
        "Out",
        "Mask",
        X=d.array([d.int(1, 2), d.int(1, 3), *d.ints(rank, 3, 7)], d.dtype()).round(),
        ksize=kernel,
        strides=d.maybe(d.ints(rank, 1, 3)),
        paddings=d.maybe([d.int(0, size - 1) for size in kernel]),
        adaptive=d.maybe(d.bool(0.3)),
        global_pooling=d.maybe(d.bool(0.2)),
    )


@cases("unpool", "unpool3d", count=12)
def test_unpool(d):
    rank = spatial_rank(d)
    shape, size = d.ints(rank + 2, 1, 3), d.ints(rank, 3, 6)
    return Op(
        X=d.array(shape, d.dtype()),
        Indices=d.array(shape, "int32", 0, int(np.prod(size)) - 1),
        ksize=[2] * rank,
        unpooling_type="max" if rank == 2 else None,
        output_size=size,
    )


@cases("maxout")
def test_maxout(d):
    shape, axis, groups = d.shape(4, 4), d.choice(1, -1, 3), d.int(2, 4)
    shape[axis] *= groups
    return Op(X=d.array(shape, d.dtype()), groups=groups, axis=axis)
