"""Ops that index with a tensor, and those that sort."""

import numpy as np

from differential import ALL, INTEGERS, NUMBERS, Op, cases, dtype_code
from differential.lists import ints


def indices(d, shape, size):
    return d.array(shape, d.choice(*INTEGERS), 0, size - 1)


def rows_of_indices(d, dims):
    leading, dtype = d.shape(0, 2), d.choice(*INTEGERS)
    return np.stack([d.array(leading, dtype, 0, size - 1) for size in dims[: d.int(1, len(dims))]], -1)


def table(d, dtypes=NUMBERS):
    x = d.array(d.shape(1, empty=False), d.dtype(dtypes))
    return x, d.axis(x.ndim)


@cases("gather", "index_select")
def test_gather(d):
    x, axis = table(d)
    count = d.int(0, 6)
    if d.op == "index_select":
        return Op(X=x, Index=indices(d, [count], x.shape[axis]), dim=axis)
    axis %= x.ndim
    given = {"Axis": ints([axis])} if d.bool(0.3) else {"axis": axis or None}
    return Op(X=x, Index=indices(d, d.choice([], [count], [count], [count, 1]), x.shape[axis]), **given)


@cases("gather_nd", "scatter_nd_add")
def test_rows_of_indices(d):
    x, _ = table(d)
    index = rows_of_indices(d, x.shape)
    shape = index.shape[:-1] + x.shape[index.shape[-1] :]
    return Op(X=x, Index=index, Updates=d.array(shape, x.dtype) if d.op == "scatter_nd_add" else None)


@cases("index_sample")
def test_index_sample(d):
    x = d.array(d.shape(2, 2, empty=False), d.dtype(NUMBERS))
    return Op(X=x, Index=indices(d, [len(x), d.int(1, 6)], x.shape[1]))


@cases("take_along_axis", "put_along_axis", count=48)
def test_along_axis(d):
    x, axis = table(d)
    axis %= x.ndim
    shape = [d.int(1, 6) if i == axis else size for i, size in enumerate(x.shape)]
    if axis:  # Paddle misplaces indices that are narrower than x along any axis but the first
        shape[0] = d.int(1, shape[0])
    given = {"Input": x, "Index": indices(d, shape, x.shape[axis]), "Axis": axis}
    if d.op == "put_along_axis":
        how = d.choice(None, "add", "mul", "multiply", "mean", "amax", "amin")
        given |= {"Value": d.array(shape, x.dtype), "Reduce": how, "Include_self": d.maybe(d.bool())}
    return Op("Result", **given)


@cases("scatter")
def test_scatter(d):
    x, _ = table(d)
    leading = d.choice([], [d.int(0, 6)], [d.int(1, 6)])
    updates = d.array([*leading, *x.shape[1:]], x.dtype)
    return Op(X=x, Ids=indices(d, leading, len(x)), Updates=updates, overwrite=d.maybe(d.bool()))


@cases("index_add")
def test_index_add(d):
    x, axis = table(d)
    index = indices(d, [d.int(1, 6)], x.shape[axis])
    return Op(X=x, Index=index, AddValue=d.array(x.take(index, axis).shape, x.dtype), axis=axis)


@cases("index_put", count=40)
def test_index_put(d):
    x, _ = table(d)
    taken = x.shape[: d.int(1, x.ndim)]
    if d.bool(0.3):
        given = [d.array(taken, "bool")]
    else:
        shapes = d.broadcast_shapes(len(taken), min_rank=1, max_rank=2, empty=False)
        given = [
            d.array(shape or [1], "int64", -size, size - 1) for shape, size in zip(shapes, taken, strict=True)
        ]
    value = d.array(d.broadcastable(x[tuple(given)].shape) or [1], x.dtype)
    return Op("out", x=x, indices=given, value=value, accumulate=d.maybe(d.bool()))


@cases("masked_select")
def test_masked_select(d):
    shape, mask = d.broadcast_shapes(min_rank=1)
    return Op("Y", X=d.array(shape, d.dtype(NUMBERS)), Mask=d.array(mask, "bool"))


@cases("where_index")
def test_nonzero(d):
    return Op(Condition=d.array(d.shape(1), "int32", -1, 1).astype(d.dtype(ALL)))


@cases("one_hot_v2")
def test_one_hot(d):
    depth = d.int(1, 6)
    given = {"depth": depth} if d.bool() else {"depth_tensor": ints([depth])}
    return Op(X=indices(d, d.shape(), depth), dtype=d.maybe(dtype_code(d.choice(*NUMBERS)), 0.3), **given)


@cases("one_hot", count=8)
def test_first_one_hot_against_numpy(d):
    x = indices(d, [*d.shape(1, 2), 1], 4)
    return Op(X=x, depth=4).expect(np.eye(4, dtype="float32")[x[..., 0]])


def unequal(d, min_rank=0):
    return d.distinct(
        d.shape(min_rank, empty=False) if d.bool() else d.shape(1, 2, largest=90), d.dtype(NUMBERS)
    )


@cases("top_k_v2", "top_k")
def test_top_k(d):
    first = d.op == "top_k"
    x = unequal(d, 1).astype(d.dtype()) if first else unequal(d)
    axis = -1 if first else d.axis(x.ndim)
    size = x.shape[axis] if x.ndim else 1
    k = d.int(min(1, size), d.choice(size, min(size, 3)))
    given = {"k": k} if d.bool(0.7) else {"K": ints([k])}
    if not first:
        given |= {"axis": axis, "largest": d.maybe(d.bool())}
    return Op("Out", "Indices", X=x, **given)


@cases("argsort", "kthvalue")
def test_argsort(d):
    x = unequal(d)
    axis = d.axis(x.ndim)
    if d.op == "argsort":
        return Op("Out", "Indices", X=x, axis=axis, descending=d.maybe(d.bool()))
    k = d.int(1, max(x.shape[axis], 1)) if x.ndim else 1
    return Op("Out", "Indices", X=x, axis=axis, k=k, keepdim=d.maybe(d.bool()))


@cases("searchsorted")
def test_searchsorted(d):
    leading, dtype = d.shape(0, 2, empty=False), d.dtype(NUMBERS)
    known = np.sort(d.array([*leading, d.int(1, 8)], "int32")).astype(dtype)
    sought = d.array([*(leading or d.shape(0, 1)), 5], "int32", -5, 5).astype(d.choice(dtype, "float32"))
    return Op(SortedSequence=known, Values=sought, right=d.maybe(d.bool()), out_int32=d.maybe(d.bool()))


def with_repeats(d, **limits):
    x = d.array(d.shape(1, **limits), "int32", -1, d.choice(0, 3)).astype(d.dtype(NUMBERS))
    return {"X": x, "dtype": dtype_code(d.choice(*INTEGERS))}


@cases("unique", "unique_consecutive", count=40)
def test_unique(d):
    given = with_repeats(d, max_rank=3, largest=4, empty=False) | {
        "return_inverse": True,
        "return_counts": True,
    }
    given["axis"] = [d.int(0, given["X"].ndim - 1)] if d.bool() else []
    if d.op == "unique":
        return Op("Out", "Indices", "Index", "Counts", is_sorted=True, return_index=True, **given)
    return Op("Out", "Index", "Counts", **given)


@cases("unique", "unique_with_counts", count=12)
def test_unique_in_order_of_appearance(d):
    outputs = ["Out", "Index"] + ["Count"] * (d.op == "unique_with_counts")
    return Op(*outputs, **with_repeats(d, max_rank=1, largest=30, empty=False))
