"""Ops that repeat, reorder, pad and crop."""

import numpy as np

from differential import ALL, NUMBERS, Op, Typed, cases
from differential.lists import int_list, ints


@cases("expand_v2")
def test_expand(d):
    shape = d.shape(empty=False)
    dims = d.broadcastable(shape)
    for back in range(1, len(dims) + 1):
        if d.bool(0.3):
            shape[-back] = -1
    return Op(X=d.array(dims, d.dtype(ALL)), **int_list(d, shape, "shape", "Shape", "expand_shapes_tensor"))


@cases("expand_as_v2")
def test_expand_as(d):
    shape, dtype = d.shape(1, empty=False), d.dtype(NUMBERS)
    x = d.array(d.broadcastable(shape), dtype)
    if d.bool():
        return Op(X=x, target_shape=shape)
    return Op(X=x, Y=d.array(shape, dtype), target_shape=[*shape[:-1], d.choice(-1, shape[-1])])


@cases("tile", "expand")
def test_tile(d):
    x = d.array(d.shape(0 if d.op == "tile" else 1, largest=3), d.dtype(ALL))
    if d.op == "tile":
        return Op(
            X=x,
            **int_list(d, d.ints(d.int(0, 4), 1, 3), "repeat_times", "RepeatTimes", "repeat_times_tensor"),
        )
    return Op(X=x, **int_list(d, d.ints(x.ndim, 1, 3), "expand_times", "ExpandTimes", "expand_times_tensor"))


@cases("meshgrid")
def test_meshgrid(d):
    count, dtype = d.int(1, 4), d.dtype(NUMBERS)
    return Op({"Out": count}, X=[d.array(d.shape(0, 1, empty=False), dtype) for _ in range(count)])


@cases("broadcast_tensors")
def test_broadcast_tensors(d):
    dtype = d.dtype(ALL)
    return Op(
        {"Out": 3}, X=[d.array(shape, dtype) for shape in d.broadcast_shapes(3, min_rank=1, empty=False)]
    )


@cases("repeat_interleave")
def test_repeat_interleave(d):
    x = d.array(d.shape(1), d.dtype(NUMBERS))
    axis = d.axis(x.ndim)
    if d.bool():
        return Op(X=x, dim=axis, Repeats=d.int(1, 3))
    return Op(X=x, dim=axis, RepeatsTensor=d.array([x.shape[axis]], d.choice("int32", "int64"), 0, 3))


@cases("flip", "reverse")
def test_flip(d):
    x = d.array(d.shape(1), d.dtype(ALL))
    return Op(X=x, axis=d.axes(x.ndim))


@cases("roll")
def test_roll(d):
    x = d.array(d.shape(1), d.dtype(NUMBERS))
    axes = [d.axis(x.ndim) for _ in range(d.int(0, 3))]
    shifts = d.ints(len(axes) or 1, -9, 9)
    return Op(X=x, axis=axes, **({"shifts": shifts} if d.bool() else {"ShiftsTensor": ints(shifts, "int64")}))


def images(d, batch=1, channels=1, side=1):
    """Each dimension is a multiple of the number given for it."""
    dims = [size * d.int(1, 3) for size in (batch, channels, side, side)]
    if d.bool():
        return {"X": d.array([dims[0], *dims[2:], dims[1]], d.dtype()), "data_format": "NHWC"}
    return {"X": d.array(dims, d.dtype())}


@cases("pixel_shuffle", "pixel_unshuffle", "channel_shuffle", "temporal_shift")
def test_images(d):
    factor = d.int(1, 3)
    if d.op == "pixel_shuffle":
        return Op(upscale_factor=factor, **images(d, channels=factor**2))
    if d.op == "pixel_unshuffle":
        return Op(downscale_factor=factor, **images(d, side=factor))
    if d.op == "channel_shuffle":
        return Op(groups=factor, **images(d, channels=factor))
    return Op(seg_num=factor, shift_ratio=d.maybe(d.float(0.05, 0.49)), **images(d, factor, 3))


@cases("shuffle_channel", count=8)
def test_shuffle_channel(d):
    """Paddle copies four bytes of each element, so only float32 can be compared."""
    return Op(X=d.array([2, 6, 2, 3]), group=d.choice(1, 2, 3))


@cases("tril_triu")
def test_triangle(d):
    return Op(X=d.array(d.shape(2), d.dtype(ALL)), diagonal=d.maybe(d.int(-6, 6)), lower=d.bool())


@cases("diag_v2", "diagonal", "diag_embed")
def test_diagonals(d):
    offset, dtype = d.maybe(d.int(-2, 2)), d.dtype(NUMBERS)
    if d.op == "diag_v2":
        return Op(X=d.array(d.ints(d.int(1, 2), 3, 5), dtype), offset=offset, padding_value=d.maybe(2.0))
    rank = d.int(2, 4)
    first, second = d.axes(rank, 2)
    if d.op == "diagonal":
        return Op(Input=d.array(d.ints(rank, 3, 5), dtype), offset=offset, axis1=first, axis2=second)
    return Op(Input=d.array(d.ints(rank - 1, 1, 4), dtype), offset=offset, dim1=first, dim2=second)


@cases("pad")
def test_pad(d):
    x = d.array(d.shape(1), d.dtype(NUMBERS))
    value = Typed("VAR", d.array([1], x.dtype)) if d.bool(0.2) else d.maybe(d.float(-3, 3))
    return Op(X=x, paddings=d.ints(2 * x.ndim, 0, 2), pad_value=value)


@cases("pad3d", count=40)
def test_pad3d(d):
    return Op(
        X=d.array(d.ints(5, 3, 4), d.dtype(NUMBERS)),
        mode=d.maybe(d.choice("constant", "reflect", "replicate", "circular"), 0.9),
        data_format=d.maybe("NDHWC", 0.5),
        value=d.maybe(d.float(-3, 3)),
        **int_list(d, d.ints(6, -1, 2), "paddings", "Paddings"),
    )


@cases("crop_tensor", "crop")
def test_crop(d):
    x = d.array(d.shape(1, empty=False), d.dtype())
    offsets = [d.int(0, size - 1) for size in x.shape]
    shape = [d.int(1, size - offset) for size, offset in zip(x.shape, offsets, strict=True)]
    if d.op == "crop":
        where = {"offsets": offsets} if d.bool() else {"Offsets": ints(offsets)}
        return Op(X=x, **where, **({"shape": shape} if d.bool() else {"Y": d.array(shape, x.dtype)}))
    shape = [-1 if d.bool(0.2) else size for size in shape]
    where = int_list(d, offsets, "offsets", "Offsets", "OffsetsTensor")
    return Op(X=x, **where, **int_list(d, shape, "shape", "Shape", "ShapeTensor"))


# Paddle 2.6.2 cannot run the ops below, so NumPy restates them.


@cases("pad2d")
def test_pad2d(d):
    x = d.array([*d.ints(2, 1, 2), *d.ints(2, 3, 4)], d.dtype())
    sides, mode = d.ints(4, 0, 2), d.choice("constant", "reflect", "edge")
    fill = {"constant_values": 1.5} if mode == "constant" else {}
    padded = np.pad(x, [(0, 0), (0, 0), sides[:2], sides[2:]], mode, **fill)
    layout, order = d.choice(("NCHW", (0, 1, 2, 3)), ("NHWC", (0, 2, 3, 1)))
    given = {"mode": mode, "pad_value": 1.5, "data_format": layout} | int_list(
        d, sides, "paddings", "Paddings"
    )
    return Op(X=x.transpose(order), **given).expect(padded.transpose(order))


@cases("expand_as", count=8)
def test_first_expand_as(d):
    x = d.array(d.shape(1, empty=False), d.dtype(NUMBERS))
    tiled = np.tile(x, d.ints(x.ndim, 1, 3))
    return Op(X=x, target_tensor=np.zeros_like(tiled)).expect(tiled)


@cases("diag", count=4)
def test_first_diag(d):
    x = d.array(d.shape(1, 1), d.dtype(NUMBERS))
    return Op(Diagonal=x).expect(np.diag(x))


@cases("pad_constant_like", count=8)
def test_pad_constant_like(d):
    y = d.array(d.shape(1), d.dtype())
    padded = np.pad(y, [(0, d.int(0, 2)) for _ in y.shape], constant_values=1.5)
    return Op(X=np.zeros_like(padded), Y=y, pad_value=1.5).expect(padded)


@cases("space_to_depth", count=8)
def test_space_to_depth(d):
    block = d.int(2, 3)
    n, c, h, w = d.ints(4, 1, 2)
    x = d.array([n, c * block**2, h * block, w * block], d.dtype())
    moved = x.reshape(n, block, block, c, h * block, w * block).transpose(0, 3, 4, 1, 5, 2)
    return Op(X=x, blocksize=block).expect(moved.reshape(n, c * block**4, h, w))


@cases("flip", "roll", count=4)
def test_axes_called_dims(d):
    x, dims = d.array([2, 3, 4]), d.axes(3, 1)
    if d.op == "flip":
        return Op(X=x, dims=dims).expect(np.flip(x, dims))
    return Op(X=x, dims=dims, shifts=[1]).expect(np.roll(x, 1, dims))
