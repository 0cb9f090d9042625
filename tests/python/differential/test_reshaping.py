"""Ops that reshape, join and split."""

import math

import numpy as np

from differential import ALL, NUMBERS, Op, Typed, cases
from differential.lists import int_list, ints


@cases("assign", "share_data", "is_empty")
def test_unchanged(d):
    return Op(X=d.array(d.shape(), d.dtype(NUMBERS)))


@cases("shape", "size")
def test_shape(d):
    return Op(Input=d.array(d.shape(), d.dtype(ALL)))


@cases("reshape2", "reshape")
def test_reshape(d):
    dims = d.shape(empty=False)
    shape = [dims[axis] for axis in d.permutation(len(dims))] + [1] * d.int(0, 1)
    if len(shape) > 1 and d.bool():
        shape[:2] = [shape[0] * shape[1]]
    shape = [0 if dims[axis : axis + 1] == [size] and d.bool() else size for axis, size in enumerate(shape)]
    if shape and d.bool():
        shape[d.axis(len(shape))] = -1
    given = int_list(d, shape, "shape", "Shape", "ShapeTensor") | {"shape": shape}
    return Op(X=d.array(dims, d.dtype(NUMBERS)), **given)


def ones_and_axes(d):
    dims = [1 if d.bool() else size for size in d.shape()]
    return d.array(dims, d.dtype(ALL)), [axis for axis in d.axes(len(dims)) if d.bool(0.8)]


@cases("squeeze2")
def test_squeeze(d):
    x, axes = ones_and_axes(d)
    if axes and d.bool(0.2):
        return Op(X=x, axes=Typed("VAR", ints(axes)))
    return Op(X=x, axes=axes)


def new_axes(d, rank):
    return [d.axis(rank + added + 1) for added in range(d.int(1, 2))]


@cases("unsqueeze2")
def test_unsqueeze(d):
    x = d.array(d.shape(), d.dtype(ALL))
    given = int_list(d, new_axes(d, x.ndim), "axes", "AxesTensor", "AxesTensorList")
    return Op(X=x, **given | ({"axes": []} if len(given) > 1 else {}))


@cases("squeeze", "unsqueeze", "flatten")
def test_first_versions_against_numpy(d):
    x, axes = ones_and_axes(d)
    if d.op == "squeeze":
        axes = [axis for axis in axes if x.shape[axis] == 1]
        return Op(X=x, axes=axes).expect(x.squeeze(tuple(axes) or None))
    if d.op == "flatten":
        axis = d.int(0, x.ndim)
        return Op(X=x, axis=axis).expect(x.reshape(math.prod(x.shape[:axis]), math.prod(x.shape[axis:])))
    axis = d.axis(x.ndim + 1)
    return Op(X=x, axes=[axis]).expect(np.expand_dims(x, axis))


@cases("flatten2")
def test_flatten2(d):
    x = d.array(d.shape(1), d.dtype(NUMBERS))
    return Op(X=x, axis=d.maybe(d.int(0, x.ndim)))


@cases("flatten_contiguous_range")
def test_flatten(d):
    x = d.array(d.shape(), d.dtype(NUMBERS))
    start, stop = sorted(d.ints(2, 0, max(x.ndim - 1, 0)))
    return Op(X=x, start_axis=start - x.ndim * d.bool(), stop_axis=stop - x.ndim * d.bool())


@cases("transpose2", "transpose")
def test_transpose(d):
    x = d.array(d.shape(0, 6) if d.bool() else d.shape(2, 3, largest=70), d.dtype(ALL))
    return Op(X=x, axis=d.axes(x.ndim, x.ndim) if d.op == "transpose2" else d.permutation(x.ndim))


def axis_or_tensor(d, axis):
    return {"AxisTensor": ints([axis])} if d.bool(0.3) else {"axis": axis}


@cases("concat")
def test_concat(d):
    dims, dtype = d.shape(1), d.dtype(ALL)
    axis = d.axis(len(dims))
    pieces = []
    for index in range(d.int(1, 4)):
        dims[axis] = d.int(0 if index else 1, 4)
        pieces.append(d.array(dims, dtype))
    return Op(X=pieces, **axis_or_tensor(d, axis))


@cases("concat", count=8)
def test_concat_of_sequences(d):
    offsets = d.offsets() if d.index % 2 else None
    return Op(X=[d.sequences([2], offsets=offsets) for _ in range(3)], axis=d.index % 2)


@cases("stack")
def test_stack(d):
    dims, dtype = d.shape(), d.dtype(NUMBERS)
    return Op("Y", X=[d.array(dims, dtype) for _ in range(d.int(1, 4))], axis=d.maybe(d.axis(len(dims) + 1)))


@cases("partial_concat")
def test_partial_concat(d):
    dims, dtype = d.shape(2, 2, empty=False), d.dtype(NUMBERS)
    start = d.axis(dims[1])
    length = d.maybe(d.int(1, dims[1] - start % dims[1]))
    return Op(X=[d.array(dims, dtype) for _ in range(d.int(1, 3))], start_index=start, length=length)


@cases("split", count=40)
def test_split(d):
    dims, count = d.shape(1, empty=False), d.int(1, 4)
    axis, even = d.int(0, len(dims) - 1), d.bool()  # along a negative axis, Paddle cuts the wrong way
    sections = [d.int(1, 3)] * count if even else d.ints(count, 1, 3)
    dims[axis] = sum(sections)
    if d.bool():
        sections[d.axis(count)] = -1
    given = {"num": count} if even else int_list(d, sections, "sections", None, "SectionsTensorList")
    return Op({"Out": count}, X=d.array(dims, d.dtype(ALL)), **given, **axis_or_tensor(d, axis))


@cases("unbind", "unstack")
def test_unstack(d):
    x = d.array(d.shape(1, empty=False), d.dtype(NUMBERS))
    axis = d.axis(x.ndim)
    if d.op == "unbind":
        return Op({"Out": x.shape[axis]}, X=x, axis=axis)
    return Op({"Y": x.shape[axis]}, X=x, axis=axis, num=x.shape[axis])


@cases("select_input", count=8)
def test_select_input(d):
    dtype = d.dtype(ALL)
    options = [d.array(d.shape(2, 2), dtype) for _ in range(2)]
    return Op(X=options, Mask=ints([d.int(0, 1)]))


@cases("reshape2", "unsqueeze2", "slice", "tile", "assign", count=4)
def test_sequences_pass_through(d):
    x = d.sequences([4])
    if d.op == "slice":
        return Op(Input=x, axes=[1], starts=[1], ends=[3], infer_flags=[1])
    attributes = {
        "reshape2": {"shape": [0, 2, 2]},
        "unsqueeze2": {"axes": [1]},
        "tile": {"repeat_times": [1, 2]},
    }
    return Op(X=x, **attributes.get(d.op, {}))


@cases("memcpy", "memcpy_d2h", "memcpy_h2d", count=8)
def test_copy_between_devices(d):
    """To the CPU, as Paddle's CPU build has no other device."""
    return Op(X=d.array(d.shape(), d.dtype(ALL)), dst_place_type=0)
