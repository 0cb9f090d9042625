"""Ops that make constant or random tensors."""

import numpy as np

from differential import ALL, INTEGERS, NUMBERS, Op, Typed, cases, dtype_code


def shape_arguments(d, shape):
    """The shape as an attribute, as one tensor, or as a tensor for each dimension."""
    dims = np.array(shape, d.choice(*INTEGERS))
    if not shape or d.bool():
        return {"shape": shape}
    given = {"ShapeTensor": dims} if d.bool() else {"ShapeTensorList": list(dims.reshape(-1, 1))}
    return given | {"shape": [-1] * len(shape)}


def value_arguments(d, dtype):
    exact = str(d.int(-(2**30), 2**30)) if dtype in INTEGERS else d.choice("inf", "-inf", "0", "0.1", "-1e30")
    return {"value": d.maybe(d.float(-9, 9)), "str_value": d.maybe(exact, 0.5)}


@cases("fill_constant", count=60)
def test_fill_constant(d):
    dtype = d.dtype(ALL)
    value = value_arguments(d, dtype) | {"ValueTensor": d.maybe(d.array([1], dtype), 0.3)}
    return Op(dtype=dtype_code(dtype), **shape_arguments(d, d.shape()), **value)


@cases("fill_constant", count=4)
def test_int64_past_a_double(d):
    """Paddle 2.6 reads str_value as a double, though it is written to be exact."""
    value, shape = d.int(2**60, 2**62) | 1, d.shape(empty=False)
    op = Op(dtype=dtype_code("int64"), str_value=str(value), **shape_arguments(d, shape))
    return op.expect(np.full(shape, value, "int64"))


@cases("fill_constant_batch_size_like")
def test_fill_batch(d):
    dtype, shape = d.dtype(ALL), d.shape(1, empty=False)
    x = d.sequences([2]) if d.bool(0.3) else d.array(d.shape(2))
    axes = {"input_dim_idx": d.maybe(d.int(0, 1)), "output_dim_idx": d.int(0, len(shape) - 1)}
    shape[axes["output_dim_idx"]] = -1
    return Op(Input=x, shape=shape, dtype=dtype_code(dtype), **axes, **value_arguments(d, dtype))


@cases("fill_any_like")
def test_fill_like(d):
    dtype = d.maybe(dtype_code(d.choice(*ALL)))
    return Op(X=d.array(d.shape(), d.dtype(ALL)), value=d.maybe(d.float(0, 1) * d.int(0, 1)), dtype=dtype)


@cases("fill_any_like", "fill_any", count=8)
def test_fill_numbers(d):
    return Op(X=d.array(d.shape(), d.dtype(NUMBERS)), value=d.float(-9, 9))


@cases("fill_zeros_like", "fill_zeros_like2", "fill_any_like", count=10)
def test_zeros(d):
    x = d.sequences([2], d.dtype(ALL)) if d.bool(0.3) else d.array(d.shape(), d.dtype(ALL))
    return Op(X=x, dtype=dtype_code(d.dtype(ALL)) if d.op.endswith("2") else None)


@cases("assign_value", count=20)
def test_assign_value(d):
    values = d.array(d.shape(empty=False), d.dtype(ALL))
    name = values.dtype.name.replace("float", "fp") + "_values"
    listed = values.astype("int32" if values.dtype == bool else values.dtype).ravel().tolist()
    return Op(shape=list(values.shape), dtype=dtype_code(values.dtype.name), **{name: listed})


@cases("fill", count=8)
def test_fill_from_a_list(d):
    values, dtype = d.array(d.shape(1, empty=False)), d.dtype(NUMBERS)
    op = Op(shape=list(values.shape), dtype=dtype_code(dtype), value=values.ravel().tolist())
    return op.expect(values.astype(dtype))


@cases("empty", count=8)
def test_empty(d):
    """Paddle leaves the elements as they were, and Pirogue clears them."""
    shape, dtype = d.shape(), d.dtype(ALL)
    return Op(dtype=dtype_code(dtype), **shape_arguments(d, shape)).expect(np.zeros(shape, dtype))


@cases("eye", count=16)
def test_eye(d):
    rows = d.int(0, 5) if d.bool() else Typed("VAR", d.array([1], "int64", 1, 5))
    return Op(num_rows=rows, num_columns=d.maybe(d.int(0, 5)), dtype=dtype_code(d.dtype(NUMBERS)))


@cases("range", count=32)
def test_range(d):
    dtype, sign = d.dtype(NUMBERS), d.choice(-1, 1)
    start, step = d.array([1], dtype), d.array([1], dtype, 1, 3) * sign
    reach = step * d.int(0, 40) if d.bool() else d.array([1], dtype, 0, 40) * sign
    return Op(Start=start, End=start + reach, Step=step)


@cases("linspace")
def test_linspace(d):
    ends, count = d.choice(*NUMBERS), d.array([1], "int32", 1, 12)
    start, stop = d.array([1], ends, -20, 20), d.array([1], ends, -20, 20)
    return Op(Start=start, Stop=stop, Num=count, dtype=dtype_code(d.dtype(NUMBERS)))
