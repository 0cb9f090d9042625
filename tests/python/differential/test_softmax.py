"""Softmax, and the losses and scores of a classifier."""

from differential import Op, cases


@cases("softmax", "log_softmax", count=40)
def test_softmax(d):
    shape = d.shape(largest=d.choice(5, 5, 20), max_rank=3)
    x = d.sequences(shape[1:], d.dtype()) if shape and d.bool(0.2) else d.array(shape, d.dtype(), -40, 40)
    return Op(X=x, axis=d.maybe(d.axis(len(shape))))


@cases("softmax", count=8)
def test_no_probability_is_zero(d):
    return Op.of("log", X=Op.of("softmax", X=d.array([3, d.int(2, 40)], d.dtype(), -200, 200)))


def labels(d, x, axis, soft):
    if soft:
        return d.array(x.shape, x.dtype, 0, 1)
    shape = list(x.shape)
    shape[axis] = 1
    return d.array(shape, "int64", 0, x.shape[axis] - 1)


@cases("softmax_with_cross_entropy", count=48)
def test_softmax_with_cross_entropy(d):
    use_softmax, soft, shape = d.maybe(d.bool()), d.maybe(d.bool()), d.ints(d.int(1, 4), 2, 5)
    x = d.array(shape, d.dtype(), *((0.01, 1) if use_softmax is False else d.choice((-4, 4), (-90, 90))))
    axis = d.axis(x.ndim)
    return Op(
        "Softmax",
        "Loss",
        Logits=x,
        Label=labels(d, x, axis, soft),
        soft_label=soft,
        use_softmax=use_softmax,
        ignore_index=d.maybe(1, 0.3),
        axis=axis,
    )


@cases("cross_entropy", "cross_entropy2")
def test_cross_entropy(d):
    x = d.array(d.shape(2, 4, empty=False), d.dtype(), 0.01, 1)
    soft = d.maybe(d.bool()) if d.op == "cross_entropy" else None
    label = labels(d, x, -1, soft)
    label = label[..., 0] if not soft and d.bool(0.3) else label
    return Op("Y", X=x, Label=label, soft_label=soft, ignore_index=d.maybe(1, 0.3))


@cases("log_loss", count=8)
def test_log_loss(d):
    shape = [d.int(1, 9), 1]
    predicted, label = (d.array(shape, low=0, high=1) for _ in range(2))
    return Op("Loss", Predicted=predicted, Labels=label, epsilon=d.float(0, 0.01))


@cases("accuracy", count=12)
def test_accuracy(d):
    samples, guesses = d.int(1, 9), d.int(1, 3)
    return Op(
        "Accuracy",
        "Correct",
        "Total",
        Out=d.array([samples, guesses]),
        Indices=d.array([samples, guesses], "int64", 0, 4),
        Label=d.array([samples, 1], "int64", 0, 4),
    )
