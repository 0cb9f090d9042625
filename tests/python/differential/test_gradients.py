"""Gradient ops on their own, with no forward op. Paddle declares no attributes for a gradient op, so each is Typed."""

from differential import CONVOLUTION, Op, Typed, cases


def gradient(d, shape):
    return {"Out@GRAD": d.array(shape, d.dtype())}


@cases("clip_grad")
def test_clip(d):
    x = d.array(d.shape(), d.dtype())
    bounds = {"min": Typed("FLOAT", d.float(-3, 0)), "max": Typed("FLOAT", d.float(0, 3))}
    return Op("X@GRAD", X=x, **gradient(d, x.shape), **bounds)


@cases("concat_grad")
def test_concat(d):
    dims = d.shape(1, empty=False)
    axis, sizes = d.axis(len(dims)), d.ints(d.int(1, 3), 1, 3)
    parts = []
    for size in sizes:
        dims[axis] = size
        parts.append(d.array(dims, d.dtype()))
    dims[axis] = sum(sizes)
    return Op({"X@GRAD": len(parts)}, X=parts, **gradient(d, dims), axis=Typed("INT", axis))


@cases("reshape2_grad")
def test_reshape(d):
    x = d.array(d.shape(1, empty=False), d.dtype())
    forward = Op.of("reshape2", "XShape", X=x, shape=[-1])
    return Op("X@GRAD", XShape=forward, **gradient(d, [x.size]), shape=Typed("INTS", [-1]))


@cases("reshape_grad", "flatten_grad", "flatten2_grad", "squeeze_grad", "unsqueeze_grad", count=8)
def test_retired_reshapes(d):
    """Each gives the gradient the shape of X. Paddle 2.6.2 has only two of them."""
    x = d.array(d.shape(1, empty=False), d.dtype())
    given = gradient(d, [1, x.size])
    forward = (
        {"XShape": Op.of("reshape2", "XShape", X=x, shape=[1, -1])} if d.op == "flatten2_grad" else {"X": x}
    )
    op = Op("X@GRAD", **forward, **given)
    return op if d.op in ("reshape_grad", "flatten2_grad") else op.expect(given["Out@GRAD"].reshape(x.shape))


@cases("mul_grad", "matmul_grad", tolerance=CONVOLUTION)
def test_older_products(d):
    rows, inner, columns = d.shape(1, 2, empty=False), d.int(1, 5), d.int(1, 5)
    x, y = d.array([*rows, inner], d.dtype()), d.array([inner, columns], d.dtype())
    if d.op == "mul_grad":
        given = {"x_num_col_dims": Typed("INT", len(rows)), "y_num_col_dims": Typed("INT", 1)}
    else:
        flipped = d.bool()
        y = y.T if flipped else y
        given = {
            "transpose_X": Typed("BOOLEAN", False),
            "transpose_Y": Typed("BOOLEAN", flipped),
            "alpha": Typed("FLOAT", d.choice(1.0, 0.5)),
        }
    return Op("X@GRAD", "Y@GRAD", X=x, Y=y, **gradient(d, [*rows, columns]), **given)


@cases("slice_grad")
def test_slice(d):
    x = d.array(d.shape(1, empty=False), d.dtype())
    axes = d.permutation(x.ndim)[: d.int(1, x.ndim)]
    starts = [d.int(0, x.shape[axis] - 1) for axis in axes]
    ends = [start + d.int(1, 4) for start in starts]
    dims = list(x.shape)
    for axis, start, end in zip(axes, starts, ends, strict=True):
        dims[axis] = min(end, dims[axis]) - start
    decreased = [axis for axis in sorted(axes) if dims[axis] == 1 and d.bool()]
    lists = {
        "axes": axes,
        "starts": starts,
        "ends": ends,
        "decrease_axis": decreased,
        "infer_flags": [1] * len(axes),
    }
    kept = [size for axis, size in enumerate(dims) if axis not in decreased]
    return Op(
        "Input@GRAD",
        Input=x,
        **gradient(d, kept),
        **{name: Typed("INTS", value) for name, value in lists.items()},
    )


@cases("take_along_axis_grad")
def test_take_along_axis(d):
    x = d.array(d.shape(1, empty=False), d.dtype())
    axis, dims = d.int(0, x.ndim - 1), list(x.shape)
    dims[axis] = d.int(1, 5)
    index = d.array(dims, "int64", 0, x.shape[axis] - 1)
    return Op(
        "Input@GRAD", Input=x, Index=index, **{"Result@GRAD": d.array(dims, x.dtype)}, Axis=Typed("INT", axis)
    )


@cases("pixel_shuffle_grad", "pixel_unshuffle_grad", count=12)
def test_pixel_shuffle(d):
    factor, layout, shuffles = d.int(1, 3), d.choice("NCHW", "NHWC"), d.op == "pixel_shuffle_grad"
    batch, channels, height, width = d.ints(4, 1, 3)
    image = [channels, height * factor, width * factor] if shuffles else [channels * factor**2, height, width]
    dims = [batch, *image] if layout == "NCHW" else [batch, *image[1:], image[0]]
    given = {"upscale_factor" if shuffles else "downscale_factor": Typed("INT", factor)}
    return Op("X@GRAD", **gradient(d, dims), **given, data_format=Typed("STRING", layout))


@cases("unstack_grad", count=12)
def test_unstack(d):
    dims, count = d.shape(1, 3, empty=False), d.int(1, 3)
    parts = {"Y@GRAD": [d.array(dims, d.dtype()) for _ in range(count)]}
    return Op("X@GRAD", **parts, axis=Typed("INT", d.axis(len(dims) + 1)), num=Typed("INT", count))
