"""Elementwise ops of several tensors."""

import numpy as np

from differential import ALL, INTEGERS, NUMBERS, Op, cases

ARITHMETIC = ("elementwise_add", "elementwise_sub", "elementwise_mul", "elementwise_max", "elementwise_min")
COMPARISONS = ("equal", "not_equal", "less_than", "less_equal", "greater_than", "greater_equal")


def aligned_shapes(d):
    """Two shapes and an `axis`. Either shape may be the one that lies within the other."""
    if d.bool():
        return *d.broadcast_shapes(), d.maybe(-1)
    outer = d.shape(1, 4, empty=False)
    axis = d.int(0, len(outer) - 1)
    inner = [1 if d.bool(0.2) else size for size in outer[axis : d.int(axis + 1, len(outer))]]
    return (outer, inner, axis) if d.bool(0.7) else (inner, outer, axis)


@cases(*ARITHMETIC, "grad_add")
def test_arithmetic(d):
    x, y, axis = aligned_shapes(d)
    dtype = d.dtype(NUMBERS)
    return Op(X=d.array(x, dtype), Y=d.array(y, dtype), axis=axis)


@cases("elementwise_div", "elementwise_floordiv", "elementwise_mod", count=32)
def test_division(d):
    x, y, axis = aligned_shapes(d)
    dtype = d.dtype(NUMBERS)
    divisor = np.asarray(d.array(y, dtype, 1, 4) * d.rng.choice([-1, 1], y), dtype)
    return Op(X=d.array(x, dtype, -9, 9), Y=divisor, axis=axis)


@cases("elementwise_pow")
def test_power(d):
    x, y, axis = aligned_shapes(d)
    dtype = d.dtype(NUMBERS)
    return Op(X=d.array(x, dtype, 1, 4), Y=d.array(y, dtype, 0 if dtype in INTEGERS else -2, 3), axis=axis)


@cases("elementwise_add", "elementwise_mul", "less_than", count=8)
def test_long_rows(d):
    """Long enough to be shared among threads, and for an operand that repeats to be used in pieces."""
    shape = [d.int(2, 5), d.int(7, 11), d.int(1500, 2100)]
    part = [size if d.index >> axis & 1 else 1 for axis, size in enumerate(shape)]
    x, y = (shape, part) if d.bool() else (part, shape)
    dtype = d.dtype(NUMBERS)
    return Op(X=d.array(x, dtype), Y=d.array(y, dtype))


@cases("elementwise_add", "elementwise_mul", "equal", count=4)
def test_lod_is_passed_on(d):
    return Op(X=d.sequences([3]), Y=d.array([3]))


@cases("elementwise_fmax", "elementwise_fmin", "elementwise_heaviside", count=12)
def test_without_axis(d):
    dtype = d.dtype(NUMBERS)
    x, y = (np.asarray(d.array(shape, "int32"), dtype) for shape in d.broadcast_shapes())
    if d.op == "elementwise_heaviside" and x.ndim < y.ndim:  # where Paddle swaps them by mistake
        x, y = y, x
    return Op(X=x, Y=y)


@cases(*COMPARISONS)
def test_comparison(d):
    x, y, axis = aligned_shapes(d)
    # Paddle infers the shape as if there were no axis, so let the larger decide it.
    if axis not in (None, -1):
        largest = max(*x, *y)
        x, y = ([largest] * len(shape) for shape in (x, y))
    dtype = d.dtype((*ALL, "uint8", "int8"))
    x, y = (np.asarray(d.array(shape, "int32", -1, 2)).astype(dtype) for shape in (x, y))
    return Op(X=x, Y=y, axis=axis)


@cases("logical_and", "logical_or", "logical_xor", "logical_not", count=12)
def test_logical(d):
    dtype = d.dtype(("bool", *NUMBERS))
    x, y = (d.array(shape, "int32", -1, 1).astype(dtype) for shape in d.broadcast_shapes())
    return Op(X=x, Y=None if d.op.endswith("not") else y)


@cases("bitwise_and", "bitwise_or", "bitwise_xor", "bitwise_not", count=12)
def test_bitwise(d):
    dtype = d.dtype(("bool", *INTEGERS, "uint8", "int8", "int16"))
    x, y = (d.array(shape, dtype, -1000, 1000) for shape in d.broadcast_shapes())
    return Op(X=x, Y=None if d.op.endswith("not") else y)


@cases("where", count=12)
def test_where(d):
    shape, dtype = d.shape(), d.dtype(NUMBERS)
    return Op(Condition=d.array(shape, "bool"), X=d.array(shape, dtype), Y=d.array(shape, dtype))


@cases("atan2", count=12)
def test_atan2(d):
    shape, dtype = d.shape(), d.dtype(NUMBERS)
    return Op(X1=d.array(shape, dtype), X2=d.array(shape, dtype))


@cases("minus", count=4)
def test_minus(d):
    shape = d.shape(1)
    return Op(X=d.array(shape), Y=d.array(shape))


@cases("lerp", count=12)
def test_lerp(d):
    x, y, weight = (d.array(shape, d.dtype()) for shape in d.broadcast_shapes(3))
    return Op(X=x, Y=y, Weight=weight)


@cases("isclose", "allclose", count=16)
def test_closeness(d):
    x = d.array(d.shape(0, 2, empty=False), d.dtype())
    y = np.asarray(x + d.array(x.shape, x.dtype, -0.2, 0.2))
    rtol = d.maybe(np.array([0.02]), 0.3)
    return Op(Input=x, Other=y, Rtol=rtol, rtol=d.maybe("0.05"), atol=d.maybe("0.1"), equal_nan=d.bool())


@cases("equal_all", count=16)
def test_equal_all(d):
    x = d.array(d.shape(empty=False), d.dtype(ALL))
    return Op(X=x, Y=d.choice(x, d.array(x.shape, x.dtype), np.stack([x, x])))


@cases("sum", count=16)
def test_sum_of_tensors(d):
    shape, dtype = d.shape(), d.dtype(NUMBERS)
    return Op(X=[d.array(shape, dtype) for _ in range(d.int(1, 4))])


@cases("partial_sum", count=12)
def test_partial_sum(d):
    shape, dtype = d.shape(2, 2, empty=False), d.dtype(NUMBERS)
    start = d.int(0, shape[1] - 1)
    length = d.maybe(d.int(1, shape[1] - start))
    return Op(X=[d.array(shape, dtype) for _ in range(d.int(1, 3))], start_index=start, length=length)


@cases("nextafter", count=4, tolerance=0)
def test_nextafter(d):
    shape = d.shape(1)
    return Op("out", x=d.array(shape, d.dtype()), y=d.array(shape, d.dtype()))


@cases("copysign")
def test_copysign(d):
    """Paddle 2.6.2 lacks it."""
    x, y = (d.array(shape, d.dtype()) for shape in d.broadcast_shapes())
    return Op(X=x, Y=y).expect(np.asarray(np.copysign(x, y)))
