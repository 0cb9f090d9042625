"""Gradients of the ops that move values. Paddle declares no attributes for a gradient op, so each is Typed."""

from differential import Op, Typed, cases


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
