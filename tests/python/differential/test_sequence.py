"""Ops on sequences, and the decoding of tags and labels."""

import numpy as np

from differential import ALL, CONVOLUTION, INTEGERS, NUMBERS, Op, Tensor, cases, dtype_code


def offsets(d, count=None):
    """In every other case, some sequences may be empty."""
    return d.offsets(count, shortest=d.choice(0, 1))


def sequences(d, row_shape, dtype, count=None, low=-4, high=4):
    return d.sequences(row_shape, dtype, low, high, offsets=offsets(d, count))


def nested(d, row_shape, dtype):
    outer = d.offsets(longest=3)
    inner = offsets(d, outer[-1])
    return Tensor(d.array([inner[-1], *row_shape], dtype), [outer, inner])


def row_shape(d):
    return d.shape(1, 2, empty=False)


def lengths(d, count, shortest, longest):
    return np.array(d.ints(count, shortest, longest), "int64")


@cases("sequence_pool", count=48)
def test_sequence_pool(d):
    x = d.choice(sequences, nested)(d, row_shape(d), d.dtype())
    pooltype, is_test = d.maybe(d.choice("AVERAGE", "SUM", "SQRT", "MAX", "FIRST", "LAST"), 0.9), d.bool()
    outputs = ["Out", "MaxIndex"] if pooltype == "MAX" and not is_test else ["Out"]
    return Op(*outputs, X=x, pooltype=pooltype, is_test=is_test, pad_value=d.maybe(d.float(-1, 1)))


@cases("sequence_softmax")
def test_sequence_softmax(d):
    return Op(X=d.choice(sequences, nested)(d, d.choice([1], []), d.dtype()))


@cases("sequence_conv", count=48, tolerance=CONVOLUTION)
def test_sequence_conv(d):
    width, length, start, dtype = d.int(1, 5), d.int(1, 4), d.int(-4, 2), d.dtype()
    padding = max(0, -start) + max(0, start + length - 1)
    trainable = padding > 0 and d.bool()
    return Op(
        X=sequences(d, [width], dtype),
        Filter=d.array([length * width, d.int(1, 5)], dtype),
        PaddingData=d.array([padding, width], dtype) if trainable else None,
        contextLength=length,
        contextStart=start,
        paddingTrainable=trainable,
    )


@cases("row_conv")
def test_row_conv(d):
    width = d.int(1, 5)
    x = d.sequences([width]) if d.bool() else d.array([d.int(1, 3), d.int(1, 5), width])
    return Op(X=x, Filter=d.array([d.int(1, 4), width]))


@cases("im2sequence", count=48)
def test_im2sequence(d):
    batch, out_stride = d.int(1, 3), d.ints(2, 1, 2)
    return Op(
        X=d.array([batch, d.int(1, 3), d.int(3, 7), d.int(3, 7)]),
        Y=d.maybe(np.floor(d.array([batch, 2], "float32", 6, 10)), 0.3),
        kernels=d.ints(2, 1, 3),
        strides=d.maybe(d.ints(2, 1, 3)),
        paddings=d.maybe(d.ints(4, 0, 2)),
        out_stride=out_stride,
    )


@cases("lod_reset")
def test_lod_reset(d):
    y = nested(d, [2], "float32")
    new = y.lod[-1]
    x = d.array([new[-1], 2], d.dtype(NUMBERS))
    source = d.choice({"Y": y}, {"Y": np.array(new, "int32")}, {"target_lod": list(new)})
    return Op(X=d.choice(x, Tensor(x, [[0, new[-1]]])), **source)


@cases("lod_reset", count=8)
def test_lod_append(d):
    x = d.sequences([2])
    return Op(X=x, target_lod=list(range(len(x.array) + 1)), append=True)


@cases("sequence_mask")
def test_sequence_mask(d):
    return Op(
        "Y",
        X=d.array(d.shape(1, 3, empty=False), d.dtype(INTEGERS), 0, 6),
        maxlen=d.maybe(d.choice(-1, d.int(1, 7))),
        MaxLenTensor=d.maybe(np.array([d.int(1, 7)], "int32"), 0.3),
        out_dtype=dtype_code(d.choice(*ALL)),
    )


@cases("sequence_expand", count=48)
def test_sequence_expand(d):
    y, level, dtype = nested(d, [1], "float32"), d.int(-1, 1), d.dtype(NUMBERS)
    count, shape = len(y.lod[level]) - 1, row_shape(d)
    x = d.sequences(shape, dtype, offsets=d.offsets(count)) if d.bool() else d.array([count, *shape], dtype)
    return Op(X=x, Y=y, ref_level=level)


@cases("sequence_expand_as")
def test_sequence_expand_as(d):
    y = sequences(d, [1], "float32")
    return Op(X=d.array([len(y.lod[0]) - 1, *row_shape(d)], d.dtype(NUMBERS)), Y=y)


@cases("sequence_concat")
def test_sequence_concat(d):
    count, shape = d.int(1, 4), row_shape(d)
    return Op(X=[sequences(d, shape, d.dtype(NUMBERS), count) for _ in range(d.int(2, 3))])


@cases("sequence_pad")
def test_sequence_pad(d):
    shape, dtype = row_shape(d), d.dtype(NUMBERS)
    return Op(
        "Out",
        "Length",
        X=sequences(d, shape, dtype),
        PadValue=d.array(d.choice([1], shape), dtype),
        padded_length=d.maybe(d.choice(-1, d.int(5, 7))),
    )


@cases("sequence_unpad")
def test_sequence_unpad(d):
    x = d.array(d.shape(2, 4, empty=False), d.dtype(NUMBERS))
    return Op(X=x, Length=lengths(d, len(x), 0, x.shape[1]))


@cases("sequence_reverse")
def test_sequence_reverse(d):
    return Op("Y", X=sequences(d, row_shape(d), d.dtype(NUMBERS)))


@cases("sequence_reshape")
def test_sequence_reshape(d):
    even = [2 * offset for offset in offsets(d)]
    return Op(X=d.sequences([6], d.dtype(NUMBERS), offsets=even), new_dim=d.choice(1, 3, 4, 6, 12))


@cases("sequence_slice")
def test_sequence_slice(d):
    x = d.sequences(row_shape(d), d.dtype(NUMBERS))
    sizes = np.diff(x.lod[0])
    skipped = d.rng.integers(0, sizes)
    return Op(X=x, Offset=skipped[:, None], Length=d.rng.integers(0, sizes - skipped + 1)[:, None])


@cases("sequence_erase")
def test_sequence_erase(d):
    return Op(X=d.choice(sequences, nested)(d, [1], d.dtype(INTEGERS)), tokens=d.ints(d.int(1, 3), -4, 4))


@cases("sequence_enumerate")
def test_sequence_enumerate(d):
    return Op(X=sequences(d, [1], d.dtype(INTEGERS)), win_size=d.int(2, 4), pad_value=d.maybe(d.int(5, 9)))


@cases("cos_sim", count=8)
def test_cos_sim(d):
    """Paddle 2.6.2 lacks the op, so this restates it in NumPy."""
    x = d.array([d.int(1, 4), *row_shape(d)])
    y = d.array([d.choice(1, len(x)), *x.shape[1:]])
    flat_x, flat_y = x.reshape(len(x), -1), y.reshape(len(y), -1)
    x_norm, y_norm = (np.linalg.norm(flat, axis=1, keepdims=True) for flat in (flat_x, flat_y))
    cosine = (flat_x * flat_y).sum(axis=1, keepdims=True) / (x_norm * y_norm)
    return Op("Out", "XNorm", "YNorm", X=x, Y=y).expect(cosine, x_norm, y_norm)


@cases("crf_decoding", count=48)
def test_crf_decoding(d):
    tags, dtype = d.int(1, 20), d.dtype()
    if d.bool():
        emission, length = sequences(d, [tags], dtype), None
        label = Tensor(d.array([len(emission.array), 1], "int64", 0, tags - 1), emission.lod)
    else:
        batch, steps = d.int(1, 4), d.int(1, 6)
        emission, length = d.array([batch, steps, tags], dtype), lengths(d, batch, 0, steps)
        label = d.array([batch, steps], "int64", 0, tags - 1)
    transition = d.array([tags + 2, tags], dtype)
    return Op(
        "ViterbiPath", Emission=emission, Transition=transition, Length=length, Label=d.maybe(label, 0.3)
    )


@cases("viterbi_decode", count=48)
def test_viterbi_decode(d):
    batch, steps, tags, dtype = d.int(1, 4), d.int(1, 7), d.int(3, 9), d.dtype()
    length = lengths(d, batch, 0, steps)
    length[0] = d.int(1, steps)  # Paddle writes out of bounds if all are empty
    return Op(
        "Scores",
        "Path",
        Input=d.array([batch, steps, tags], dtype),
        Transition=d.array([tags, tags], dtype),
        Length=length,
        include_bos_eos_tag=d.maybe(d.bool()),
    )


@cases("ctc_align", count=48)
def test_ctc_align(d):
    dtype, top = d.dtype(INTEGERS), d.choice(0, 2, 2)
    options = {"blank": d.maybe(d.int(0, 2)), "merge_repeated": d.maybe(d.bool())}
    if d.bool():
        return Op("Output", Input=sequences(d, [1], dtype, low=0, high=top), **options)
    batch, steps = d.int(1, 4), d.int(1, 8)
    return Op(
        "Output",
        "OutputLength",
        Input=d.array([batch, steps], dtype, 0, top),
        InputLength=d.array([batch, 1], dtype, 0, steps),
        padding_value=d.maybe(9),
        **options,
    )


@cases("gather_tree")
def test_gather_tree(d):
    shape, dtype = d.shape(3, 3, empty=False), d.dtype(INTEGERS)
    return Op(Ids=d.array(shape, dtype, 0, 99), Parents=d.array(shape, dtype, 0, shape[2] - 1))


@cases("sequence_pool", "sequence_softmax", count=8)
def test_lod_made_while_running(d):
    new = offsets(d)
    return Op(X=Op.of("lod_reset", X=d.array([new[-1], 1]), Y=np.array(new, "int32")))
