"""Activations, and functions of one tensor."""

import numpy as np

from differential import ALL, NUMBERS, REALS, Op, Typed, cases, dtype_code

# Paddle loses digits where these near 0, so their arrays are long enough to have larger results too.
FADING = ("gelu", "logsigmoid", "mish", "soft_relu", "softplus", "tanh_shrink")


def spread(d, dtype=None, low=-8, high=8):
    """Half of the arrays hold only quarters, which meet thresholds and ties."""
    shape = [*d.shape(0, 3), 24] if d.op in FADING else d.shape()
    x = d.array(shape, dtype or d.dtype(), low, high)
    return np.asarray(np.round(x * 4) / 4, x.dtype) if d.bool() else x


def quarter(d, low, high):
    return d.maybe(d.int(4 * low, 4 * high) / 4)


@cases(
    *(
        "relu",
        "relu6",
        "hard_swish",
        "sigmoid",
        "logsigmoid",
        "silu",
        "swish",
        "softsign",
        "tanh_shrink",
        "tanh",
    ),
    *("exp", "expm1", "sin", "cos", "tan", "atan", "sinh", "cosh", "asinh", "erf", "floor", "ceil", "round"),
    count=10,
)
def test_of_any_real(d):
    return Op(X=spread(d))


@cases("reciprocal", "sqrt", "rsqrt", "log", "log2", "log10", "log1p", "acosh", "lgamma", "digamma", count=8)
def test_of_positive_reals(d):
    return Op(X=spread(d, low=0.2, high=30))


@cases("asin", "acos", "atanh", "erfinv", count=8)
def test_of_fractions(d):
    return Op(X=d.array(d.shape(), d.dtype(), -0.99, 0.99))


@cases("abs", "square", "sign", "trunc", "exp", count=12)
def test_of_numbers(d):
    return Op(X=spread(d, d.dtype(NUMBERS)))


@cases("round", count=2)
def test_round_beside_halves(d):
    halves = np.array([-2.5, -0.5, 0.5, 1.5, 2.5], REALS[d.index % 2])
    return Op(X=np.concatenate([halves, np.nextafter(halves, halves * 0), np.nextafter(halves, halves * 2)]))


PARAMETERS = {
    "brelu": {"t_min": (-4, -1), "t_max": (1, 5)},
    "celu": {"alpha": (1, 3)},
    "elu": {"alpha": (-2, 3)},
    "hard_shrink": {"threshold": (-1, 3)},
    "hard_sigmoid": {"slope": (-1, 1), "offset": (-1, 1)},
    "leaky_relu": {"alpha": (-2, 3)},
    "mish": {"threshold": (0, 4)},
    "selu": {"scale": (1, 3), "alpha": (0, 3)},
    "soft_relu": {"threshold": (1, 6)},
    "softplus": {"beta": (1, 3), "threshold": (0, 9)},
    "softshrink": {"lambda": (0, 3)},
    "stanh": {"scale_a": (-2, 2), "scale_b": (1, 3)},
    "thresholded_relu": {"threshold": (-2, 3)},
}


@cases(*PARAMETERS, count=16)
def test_with_parameters(d):
    return Op(X=spread(d), **{name: quarter(d, *ends) for name, ends in PARAMETERS[d.op].items()})


@cases("gelu", count=12)
def test_gelu(d):
    return Op(X=spread(d), approximate=d.maybe(d.bool()))


@cases("logit", count=12)
def test_logit(d):
    return Op(X=spread(d, low=-0.2, high=1.2), eps=d.choice(0.0, 0.125, 0.001))


@cases("prelu")
def test_prelu(d):
    x = d.array(d.shape(2, 5, empty=False), d.dtype())
    mode, layout = d.choice("all", "channel", "element"), d.choice("NCHW", "NHWC")
    shape = {"all": [1], "channel": [x.shape[1 if layout == "NCHW" else -1]], "element": [1, *x.shape[1:]]}
    return Op(X=x, Alpha=d.array(shape[mode], x.dtype), mode=mode, data_format=layout)


@cases("relu6", "swish", "hard_swish", "leaky_relu", "hard_shrink", count=8)
def test_meanings_that_paddle_has_dropped(d):
    """Against the formulas of Paddle 1.x. A restated case has no op versions, so each op is at version 0."""
    x = spread(d)
    a, b, c = (d.int(5, 20) / 4 for _ in range(3))
    attributes, expected = {
        "relu6": ({"threshold": a}, np.clip(x, 0, a)),
        "swish": ({"beta": a}, x / (1 + np.exp(-a * x))),
        "hard_swish": ({"threshold": a, "scale": b, "offset": c}, x * np.clip(x + c, 0, a) / b),
        "leaky_relu": ({"alpha": a}, np.maximum(x, a * x)),
        "hard_shrink": ({"threshold": -a}, x * (x < a) + x * (x > -a)),
    }[d.op]
    typed = {name: Typed("FLOAT", value) for name, value in attributes.items()}
    return Op(X=x, **typed).expect(np.asarray(expected, x.dtype))


@cases("isnan_v2", "isinf_v2", "isfinite_v2", "isnan", "isinf", count=12)
def test_kinds_of_number(d):
    x = d.array(d.shape(empty=False), d.dtype(NUMBERS))
    if x.dtype.kind == "f":
        x = np.asarray(d.rng.choice([1, -2, 0, np.nan, np.inf, -np.inf], x.shape), x.dtype)
    return Op(X=x)


@cases("cast", count=60)
def test_cast(d):
    dtypes = (*ALL, "uint8", "int8", "int16")
    source, target = d.choice(*dtypes), d.choice(*dtypes)
    x = d.array(d.shape(), source, 0 if "uint8" in (source, target) else -9, 9)
    return Op(X=x, in_dtype=dtype_code(source), out_dtype=dtype_code(target))


@cases("scale", count=40)
def test_scale(d):
    return Op(
        X=d.array(d.shape(), d.dtype(NUMBERS)),
        ScaleTensor=d.maybe(d.array([1]), 0.3),
        scale=d.maybe(d.float(-3, 3)),
        bias=d.maybe(d.float(-3, 3)),
        bias_after_scale=d.maybe(d.bool()),
    )


@cases("increment", count=12)
def test_increment(d):
    return Op(X=d.array([1], d.dtype(NUMBERS)), step=d.maybe(d.float(-3, 3)))


@cases("pow")
def test_pow(d):
    x = d.array(d.shape(), d.dtype(NUMBERS), 1, 4)
    factor = d.choice(2.0, 3.0, 0.5, d.float(-2 if x.dtype.kind == "f" else 0, 4))
    if d.bool(0.4):
        return Op(X=x, FactorTensor=np.array([factor], "float32"), factor=7.0)
    return Op(X=x, factor=d.maybe(factor))


@cases("clip")
def test_clip(d):
    x = d.array(d.shape(), d.dtype(NUMBERS))
    low, high = d.maybe(d.array([1], x.dtype, -3, 0), 0.4), d.maybe(d.array([1], x.dtype, 0, 3), 0.4)
    return Op(X=x, Min=low, Max=high, min=d.float(-3, 0), max=d.float(0, 3))


@cases("dropout", count=12)
def test_dropout_in_inference(d):
    mode = d.maybe(d.choice("downgrade_in_infer", "upscale_in_train"))
    p = d.choice(None, d.float(0, 1), Typed("VAR", d.array([1], low=0, high=1)))
    return Op(X=spread(d), is_test=True, dropout_prob=p, dropout_implementation=mode)


@cases("rrelu", count=8)
def test_rrelu_in_inference(d):
    return Op(X=spread(d), lower=d.maybe(d.float(0, 0.3)), upper=d.maybe(d.float(0.4, 1)), is_test=True)


@cases("isfinite", count=12)
def test_all_finite(d):
    """Paddle 2.6.2 no longer has it. Paddle 1.x gave one bool for the whole tensor."""
    x = d.array(d.shape(1, empty=False), d.dtype())
    x.flat[-1] = d.choice(1, 2, np.nan, -np.inf)
    return Op(X=x).expect(np.array([np.isfinite(x).all()]))
