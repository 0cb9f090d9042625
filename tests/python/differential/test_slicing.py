"""Ops that read or write a slice."""

import numpy as np

from differential import ALL, NUMBERS, Op, Typed, cases, dtype_code
from differential.lists import int_list

LARGEST = 2**31 - 1


def draw_bounds(d, size, step):
    """A start and an end that take something, spelt in any of the ways that Paddle allows."""
    low = d.int(0, size - 1)
    high = d.int(low + 1, size)
    if step > 0:
        start = d.choice(low, low - size, -LARGEST if low == 0 else low)
        return start, high - size * d.bool() if high < size else d.choice(size, LARGEST)
    start = d.choice(high - 1, high - 1 - size, LARGEST if high == size else high - 1)
    return start, low - 1 - size * d.bool() if low else d.choice(-1, -1, -size - 1)


def draw_slices(d, dims, steps):
    """Gives axes, starts, ends, steps, and the axes that are indexed."""
    axes = sorted(d.permutation(len(dims))[: d.int(1, len(dims))])
    dropped = [axis for axis in axes if d.bool(0.3)]
    rows = []
    for axis in axes:
        index, step = d.axis(dims[axis]), d.choice(*steps)
        rows.append(
            (index, index + 1 or LARGEST, 1) if axis in dropped else (*draw_bounds(d, dims[axis], step), step)
        )
    return axes, *(list(column) for column in zip(*rows, strict=True)), dropped


def bounds(d, attribute, values):
    slot = attribute.capitalize() + "Tensor"
    return int_list(d, values, attribute, slot, slot + "List")


@cases("slice", "strided_slice", count=60)
def test_slice(d):
    x = d.array(d.shape(1, empty=False), d.dtype(ALL))
    axes, starts, ends, steps, dropped = draw_slices(
        d, x.shape, [1] if d.op == "slice" else [1, 2, 3, -1, -2]
    )
    given = bounds(d, "starts", starts) | bounds(d, "ends", ends)
    if d.op == "strided_slice":
        given |= bounds(d, "strides", steps)
    flags = [-1 if any("Tensor" in name for name in given) else 1] * len(axes)
    return Op(Input=x, axes=axes, decrease_axis=dropped, infer_flags=flags, **given)


@cases("slice", "strided_slice", count=8)
def test_index_from_a_tensor(d):
    index = np.array([-1 - d.index % 2], "int32")
    strides = [1] if d.op == "strided_slice" else None
    given = {"StartsTensorList": [index], "EndsTensorList": [index + 1], "starts": [-1], "ends": [-1]}
    return Op(Input=d.array([3, 2]), axes=[0], decrease_axis=[0], infer_flags=[-1], strides=strides, **given)


def draw_assignment(d, dtype):
    """Gives the arguments but for the value, and a shape for that."""
    x = d.array(d.shape(1, empty=False), dtype)
    axes, starts, ends, steps, dropped = draw_slices(d, x.shape, [1, 1, 2, -1, -2])
    key = [slice(None)] * x.ndim
    for axis, start, end, step in zip(axes, starts, ends, steps, strict=True):
        key[axis] = start if axis in dropped else slice(start, None if end == -1 and step < 0 else end, step)
    none_axes = [d.int(0, x.ndim)] if d.bool(0.3) else []
    for axis in none_axes:
        key.insert(axis, None)
    given = {"Input": x, "axes": axes, "decrease_axes": dropped, "none_axes": none_axes}
    for name, values in ("starts", starts), ("ends", ends), ("steps", steps):
        given |= int_list(d, values, name, None, name.capitalize() + "TensorList")
    return given | {"dtype": dtype_code(dtype)}, d.broadcastable(x[tuple(key)].shape)


@cases("set_value", count=60)
def test_set_value(d):
    dtype = d.dtype(ALL)
    given, shape = draw_assignment(d, dtype)
    value = d.array(shape or [1], dtype)
    if d.bool():
        return Op(ValueTensor=value, **given).in_place(Out="Input")
    return Op(shape=value.shape, values=value.ravel().tolist(), **given).in_place(Out="Input")


@cases("set_value", count=8)
def test_first_set_value_against_numpy(d):
    dtype = d.dtype(NUMBERS)
    x, row = d.array([4, 3], dtype), d.array([3], dtype)
    name, kind = {
        "float32": ("fp32_values", "FLOATS"),
        "float64": ("fp64_values", "FLOAT64S"),
        "int32": ("int32_values", "INTS"),
        "int64": ("int64_values", "LONGS"),
    }[dtype]
    expected = x.copy()
    expected[1:3] = row
    values = {"bool_values": Typed("INTS", []), name: Typed(kind, row.tolist())}
    return Op(Input=x, axes=[0], starts=[1], ends=[3], shape=[3], **values).expect(expected)
