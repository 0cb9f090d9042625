"""Reductions and running totals."""

import numpy as np

from differential import ALL, NUMBERS, Op, Typed, cases, dtype_code


def reduction(d, x, **more):
    dim = d.axes(x.ndim) if d.bool(0.9) else []
    whole = d.maybe(d.bool(0.3))
    if whole and d.op in ("reduce_amax", "reduce_amin"):  # whose shape Paddle infers from dim alone
        return Op(X=x, dim=[], keep_dim=d.bool(), reduce_all=True)
    return Op(X=x, dim=d.maybe(dim, 0.9), keep_dim=d.maybe(d.bool()), reduce_all=whole, **more)


@cases("reduce_mean", "reduce_max", "reduce_min", "reduce_amax", "reduce_amin", "reduce_prod")
def test_reduce(d):
    """The data leans one way, since a sum that cancels leaves little but Paddle's rounding errors."""
    shape = d.shape(0, 3, largest=3) if d.op == "reduce_prod" else d.shape(0, 5)
    return reduction(d, d.array(shape, d.dtype(NUMBERS), *d.choice((-1, 4), (-4, 1))))


@cases("reduce_sum", count=48)
def test_sum(d):
    x = d.array(d.shape(0, 5), d.dtype(ALL), 0, 4)
    return reduction(d, x, out_dtype=d.maybe(dtype_code(d.choice(*NUMBERS)), 0.3))


@cases("reduce_sum", "reduce_max", count=8)
def test_long_rows(d):
    """Long enough to be shared among threads, with more results in a row than are totalled at once."""
    x = d.array([d.int(3, 5), d.int(50, 60), d.int(520, 600)], d.dtype(("int64", "float64")))
    return Op(X=x, dim=[axis for axis in range(3) if d.index >> axis & 1])


@cases("reduce_sum", "reduce_mean", "reduce_max", "reduce_min", "reduce_prod", count=8)
def test_axes_in_variables(d):
    x = d.array(d.shape(2, 3, largest=3, empty=False), d.dtype(), 1, 2)
    axes = np.array(d.axes(x.ndim), "int64")
    dim = Typed("VAR", axes) if d.bool() else Typed("VARS", list(axes.reshape(-1, 1)))
    return Op(X=x, dim=dim, keep_dim=d.bool())


@cases("reduce_all", "reduce_any")
def test_truth(d):
    return reduction(d, np.asarray(d.rng.random(d.shape()) < (0.9 if d.op == "reduce_all" else 0.1)))


@cases("frobenius_norm", count=12)
def test_frobenius_norm(d):
    return reduction(d, d.array(d.shape(1), d.dtype()))


@cases("mean", "squared_l2_norm", "l1_norm", count=8)
def test_whole(d):
    return Op(X=d.array(d.shape(), d.dtype(), -1, 4))


@cases("logsumexp")
def test_logsumexp(d):
    x = d.array(d.shape(), d.dtype(), -30, 30)
    return Op(X=x, axis=d.maybe(d.axes(x.ndim)), keepdim=d.maybe(d.bool()), reduce_all=d.maybe(d.bool(0.3)))


def order(d):
    return d.maybe(d.choice(0.0, 1.0, 2.0, 3.0, 0.5, -1.5, np.inf, -np.inf), 0.9)


@cases("p_norm", count=40)
def test_p_norm(d):
    x = d.array(d.shape(), d.dtype())
    return Op(X=x, porder=order(d), axis=d.maybe(d.axis(x.ndim)), keepdim=d.bool(), asvector=d.bool(0.3))


@cases("dist")
def test_dist(d):
    x, y = (d.array(shape, d.dtype()) for shape in d.broadcast_shapes())
    return Op(X=x, Y=y, p=order(d))


@cases("norm", count=16)
def test_norm(d):
    x = d.array(d.shape(1), d.dtype())
    testing = d.bool()
    outputs = ["Out"] if testing else ["Out", "Norm"]
    return Op(*outputs, X=x, axis=d.axis(x.ndim), epsilon=d.maybe(d.float(0, 1)), is_test=testing)


@cases("clip_by_norm", count=8)
def test_clip_by_norm(d):
    return Op(X=d.array(d.shape(1)), max_norm=d.float(1, 12))


def axis_of(d, rank, dtype):
    axis = d.axis(rank)
    return Typed("VAR", np.array([axis], dtype)) if d.bool(0.2) else axis


@cases("arg_max", "arg_min", count=32)
def test_arg_extreme(d):
    x = d.array(d.shape(), "int32", 0, 6).astype(d.dtype((*NUMBERS, "uint8")))
    dtype = d.maybe(dtype_code(d.choice("int32", "int64")))
    return Op(X=x, axis=axis_of(d, x.ndim, "int64"), keepdims=d.bool(), flatten=d.bool(0.2), dtype=dtype)


@cases("cumsum", "logcumsumexp", count=32)
def test_running_sum(d):
    x = d.array(d.shape(1), d.dtype(NUMBERS) if d.op == "cumsum" else d.dtype())
    flatten = d.bool(0.2)
    axis = None if flatten else axis_of(d, x.ndim, "int32") if d.op == "cumsum" else d.axis(x.ndim)
    exclusive = d.maybe(d.bool() and x.size > 1)  # Paddle copies a lone element whatever this says
    return Op(X=x, axis=axis, flatten=flatten, exclusive=exclusive, reverse=d.maybe(d.bool()))


@cases("cumprod", count=16)
def test_running_product(d):
    x = d.array(d.shape(), d.dtype(NUMBERS))
    return Op(X=x, dim=d.axis(x.ndim))


@cases("cummax", "cummin", count=12)
def test_running_extreme(d):
    x = d.array(d.shape(1), "int32").astype(d.dtype(NUMBERS))
    return Op(
        "out", "indices", x=x, axis=d.maybe(d.axis(x.ndim)), dtype=dtype_code(d.choice("int32", "int64"))
    )
