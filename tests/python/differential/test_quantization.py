"""Quantisation, simulated in real numbers."""

from differential import Op, cases


def values(d, min_rank=1):
    """Halves are common, so that some fall on ties."""
    x = d.array(d.shape(min_rank, 4, empty=False))
    return (x * 2).round() / 2 if d.bool() else x


def scale(d, count=1, dtype="float32"):
    return d.array([count], dtype, 1, 5) if d.bool() else d.array([count], "int32", 1, 3).astype(dtype)


def rounding(d):
    return {"bit_length": d.maybe(d.choice(2, 3, 4, 8, 16)), "round_type": d.maybe(d.int(0, 1))}


@cases("fake_quantize_abs_max", "fake_quantize_dequantize_abs_max")
def test_abs_max(d):
    return Op("Out", "OutScale", X=values(d), **rounding(d))


@cases("fake_channel_wise_quantize_abs_max", "fake_channel_wise_quantize_dequantize_abs_max")
def test_channel_wise_abs_max(d):
    return Op("Out", "OutScale", X=values(d, 2), quant_axis=d.maybe(d.int(0, 1)), **rounding(d))


@cases(
    "fake_quantize_moving_average_abs_max",
    "fake_quantize_dequantize_moving_average_abs_max",
    "fake_quantize_range_abs_max",
)
def test_stored_scale(d):
    return Op(X=values(d), InScale=scale(d), is_test=True, **rounding(d)).in_place(OutScale="InScale")


@cases("fake_channel_wise_quantize_abs_max")
def test_stored_channel_scales(d):
    """The op reads the scales from its own output, so they are passed in under a slot that it ignores."""
    x, axis = values(d, 2), d.int(0, 1)
    op = Op(X=x, Stored=scale(d, x.shape[axis]), quant_axis=axis, is_test=True, **rounding(d))
    return op.in_place(OutScale="Stored")


def training(d):
    return {"InAccum": scale(d), "InState": scale(d), "moving_rate": d.maybe(d.float(0, 1))}


@cases("fake_quantize_moving_average_abs_max", "fake_quantize_dequantize_moving_average_abs_max")
def test_moving_scale(d):
    outputs = "Out", "OutScale", "OutState", "OutAccum"
    return Op(*outputs, X=values(d), InScale=scale(d), **training(d), **rounding(d))


@cases("moving_average_abs_max_scale")
def test_observer(d):
    if d.bool(0.3):
        return Op(X=values(d), is_test=True)
    return Op("Out", "OutScale", "OutState", "OutAccum", X=values(d), **training(d))


@cases("fake_dequantize_max_abs", "dequantize_abs_max")
def test_dequantize(d):
    x_dtype, dtype = ("int8", "float32") if d.op == "dequantize_abs_max" else [d.dtype()] * 2
    x = d.array(d.shape(1, 4, empty=False), x_dtype, -127, 127)
    return Op(X=x, Scale=scale(d, 1, dtype), max_range=d.float(1, 200))


@cases("fake_channel_wise_dequantize_max_abs")
def test_channel_wise_dequantize(d):
    dtype = d.dtype()
    x = d.array(d.shape(3, 4, empty=False), dtype, -127, 127)
    if d.bool():
        axis = d.int(0, 1)
        return Op(X=x, Scales=[scale(d, x.shape[axis], dtype)], quant_axis=axis, quant_bits=d.maybe([4]))
    axis = d.int(1, 2)
    scales = [scale(d, x.shape[axis], dtype), scale(d, 1, dtype)]
    return Op(X=x, Scales=scales, x_num_col_dims=axis, quant_bits=d.ints(2, 2, 8))


def linear(d, x):
    axis = d.int(-1, 1)
    scales = scale(d, 1 if axis < 0 else x.shape[axis])
    return {"X": x, "Scale": scales, "ZeroPoint": scales * 0, "quant_axis": axis, **rounding(d)}


@cases("quantize_linear", "dequantize_linear", count=48)
def test_linear(d):
    x = values(d, 2)
    if d.op == "dequantize_linear" and d.bool(0.3):
        return Op("Y", **linear(d, (x * 30).astype("int8")))
    return Op("Y", only_observer=d.maybe(d.bool(0.3)), **linear(d, x))


@cases("quantize_linear")
def test_linear_training(d):
    arguments = linear(d, values(d, 2))
    if arguments["quant_axis"] >= 0:
        return Op("Y", "OutScale", is_test=False, **arguments)
    outputs = "Y", "OutScale", "OutState", "OutAccum"
    return Op(*outputs, is_test=False, InAccum=scale(d), InState=scale(d), **arguments)
