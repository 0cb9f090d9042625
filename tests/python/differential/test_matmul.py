"""Matrix products, embeddings and linear algebra."""

import numpy as np

from differential import CONVOLUTION, NUMBERS, Op, Typed, cases


def matrix(d, batch, rows, columns, transposed, dtype):
    return d.array([*batch, *([columns, rows] if transposed else [rows, columns])], dtype)


def factors(d, dtype, x_batch, y_batch):
    """X and Y, either of which may be a vector, and whether each is transposed."""
    m, k, n = d.int(1, 20), d.int(1, 40), d.choice(d.int(1, 40), d.int(250, 270))
    flips = d.maybe(d.bool()), d.maybe(d.bool())
    x = d.array([k], dtype) if d.bool(0.15) else matrix(d, x_batch, m, k, flips[0], dtype)
    y = d.array([k], dtype) if d.bool(0.15) else matrix(d, y_batch, k, n, flips[1], dtype)
    return x, y, flips


@cases("matmul_v2", count=80, tolerance=CONVOLUTION)
def test_matmul_v2(d):
    x, y, flips = factors(d, d.dtype(NUMBERS), *d.broadcast_shapes(max_rank=3, largest=3))
    return Op(X=x, Y=y, trans_x=flips[0], trans_y=flips[1])


@cases("matmul", count=60, tolerance=CONVOLUTION)
def test_matmul(d):
    batch = d.shape(0, 2, largest=3, empty=False)
    x, y, flips = factors(d, d.dtype(), d.choice(batch, batch, []), d.choice(batch, []))
    flips = [flip if item.ndim > 1 else None for item, flip in zip((x, y), flips, strict=True)]
    return Op(X=x, Y=y, transpose_X=flips[0], transpose_Y=flips[1], alpha=d.maybe(d.float(-2, 2)))


@cases("matmul", count=8, tolerance=CONVOLUTION)
def test_matmul_transposes_vectors(d):
    m, n = d.ints(2, 2, 5)
    if d.bool():
        return Op(X=d.array([m]), Y=d.array([1, n]), transpose_X=True)
    return Op(X=d.array([m, 1]), Y=d.array([n]), transpose_Y=True)


@cases("matmul_v2_grad", count=40, tolerance=CONVOLUTION)
def test_matmul_grad(d):
    x, y, flips = factors(d, d.dtype(), *d.broadcast_shapes(max_rank=2, largest=3, empty=False))
    flips = [bool(flip) and item.ndim > 1 for item, flip in zip((x, y), flips, strict=True)]
    out = np.matmul(
        *(item.swapaxes(-1, -2) if flip else item for item, flip in zip((x, y), flips, strict=True))
    )
    gradient = {"Out@GRAD": d.array(out.shape, x.dtype)}
    flags = {"trans_x": Typed("BOOLEAN", flips[0]), "trans_y": Typed("BOOLEAN", flips[1])}
    return Op(*d.choice(["X@GRAD", "Y@GRAD"], ["X@GRAD"], ["Y@GRAD"]), X=x, Y=y, **gradient, **flags)


@cases("mul", count=48, tolerance=CONVOLUTION)
def test_mul(d):
    dtype, rows, inner = d.dtype(), d.shape(1, 2, empty=False), d.shape(1, 3, empty=False)
    y_rows = d.choice(inner[::-1], [int(np.prod(inner))])
    x = d.sequences([*rows[1:], *inner], dtype) if d.bool(0.3) else d.array([*rows, *inner], dtype)
    y = d.array([*y_rows, *d.ints(d.choice(1, 1, 2), 1, 9)], dtype)
    return Op(X=x, Y=y, x_num_col_dims=len(rows), y_num_col_dims=len(y_rows))


@cases("bmm", tolerance=CONVOLUTION)
def test_bmm(d):
    (batch, m, n), k = d.shape(3, 3, largest=9), d.int(1, 9)  # Paddle leaves an empty sum unwritten
    return Op(X=d.array([batch, m, k], d.dtype()), Y=d.array([batch, k, n], d.dtype()))


@cases("mv", tolerance=CONVOLUTION)
def test_mv(d):
    x = d.array(d.shape(2, 2, largest=20, empty=False), d.dtype())
    return Op(X=x, Vec=d.array(x.shape[1:], x.dtype))


@cases("dot", tolerance=CONVOLUTION)
def test_dot(d):
    shape, dtype = d.shape(1, 2, largest=20, empty=False), d.dtype(NUMBERS)
    return Op(X=d.array(shape, dtype), Y=d.array(shape, dtype))


@cases("addmm", tolerance=CONVOLUTION)
def test_addmm(d):
    (m, k, n), dtype = d.ints(3, 1, 9), d.dtype()
    return Op(
        Input=d.array(d.choice([m, n], [1, n], [m, 1], [1, 1], [n]), dtype),
        X=d.array([m, k], dtype),
        Y=d.array([k, n], dtype),
        Alpha=d.maybe(d.float(-2, 2)),
        Beta=d.maybe(d.float(-2, 2)),
    )


@cases("bilinear_tensor_product", count=12, tolerance=CONVOLUTION)
def test_bilinear(d):
    (batch, m, n, size), dtype = d.ints(4, 1, 6), d.dtype()
    return Op(
        X=d.array([batch, m], dtype),
        Y=d.array([batch, n], dtype),
        Weight=d.array([size, m, n], dtype),
        Bias=d.maybe(d.array([1, size], dtype)),
    )


@cases("einsum", count=80, tolerance=CONVOLUTION)
def test_einsum(d):
    sizes = dict(zip("abcde", d.ints(5, 1, 4), strict=True))
    terms = ["".join(d.rng.choice(list(sizes), d.int(1, 3), d.bool(0.2))) for _ in range(d.int(1, 2))]
    letters = sorted(set("".join(terms)))
    result = "".join(d.rng.permutation(letters)[: d.int(0, len(letters))])
    dots, batch = d.choice(("", []), ("", []), ("...", d.ints(d.int(1, 2), 1, 3)))
    operands = [d.array([*batch, *(sizes[letter] for letter in term)], d.dtype()) for term in terms]
    equation = ",".join(dots + term for term in terms) + "->" + dots + result
    return Op(Operands=operands, equation=equation).ignoring(InnerCache=len(terms), XShape=len(terms))


@cases("lookup_table", "lookup_table_v2", count=32)
def test_lookup_table(d):
    rows, last = d.int(1, 6), [1] if d.op == "lookup_table" else []
    dtype = "int64" if last else d.choice("int32", "int64")
    ids = d.sequences([*d.shape(0, 1, empty=False), *last], dtype, 0, rows - 1)
    return Op(
        Ids=ids if d.bool() else d.array([*d.shape(1, 3), *last], dtype, 0, rows - 1),
        W=d.array([rows, d.int(1, 5)], d.dtype()),
        padding_idx=d.maybe(d.int(-1, rows - 1)),
        is_sparse=d.maybe(d.bool()),
    )


@cases("inverse", "determinant", tolerance=CONVOLUTION)
def test_square_matrices(d):
    size, dtype = d.int(1, 6), d.dtype()
    well_conditioned = d.array([*d.shape(0, 2, empty=False), size, size], dtype, -1, 1) + size * 2 * np.eye(
        size
    )
    shuffled = np.ascontiguousarray(well_conditioned[..., d.permutation(size), :], dtype)
    return Op("Output" if d.op == "inverse" else "Out", Input=shuffled)


@cases("cross")
def test_cross(d):
    shape, dtype = d.shape(1, 4, empty=False), d.dtype(NUMBERS)
    axis = d.axis(len(shape))
    shape[axis] = 3
    return Op(X=d.array(shape, dtype), Y=d.array(shape, dtype), dim=d.maybe(axis))


@cases("qr", count=12, tolerance=CONVOLUTION)
def test_qr(d):
    mode = d.choice(None, "reduced", "complete", "r")
    return Op(
        *(["R"] if mode == "r" else ["Q", "R"]), X=d.array(d.shape(2, 4, empty=False), d.dtype()), mode=mode
    )
