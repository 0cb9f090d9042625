"""Recurrent layers."""

import numpy as np

from differential import CONVOLUTION, Op, Tensor, cases

GATES = {"LSTM": 4, "GRU": 3, "RNN_TANH": 1, "RNN_RELU": 1}
ACTIVATIONS = ("sigmoid", "tanh", "relu", "identity")


def small(d, shape, dtype):
    return d.array(shape, dtype, -0.7, 0.7)


@cases("rnn", count=48, tolerance=CONVOLUTION)
def test_rnn(d):
    dtype, mode = d.dtype(), d.choice(*GATES)
    steps, batch, size, hidden = d.int(1, 6), d.int(1, 4), d.int(1, 20), d.int(1, 20)
    layers, directions = d.int(1, 3), d.int(1, 2)
    rows, states = GATES[mode] * hidden, 2 if mode == "LSTM" else 1
    inputs = [size] * directions + [directions * hidden] * (directions * (layers - 1))
    weights = [small(d, [rows, columns], dtype) for width in inputs for columns in (width, hidden)]
    is_test = d.bool(0.8)
    return Op(
        "Out",
        {"State": states},
        Input=small(d, [steps, batch, size], dtype),
        PreState=[small(d, [layers * directions, batch, hidden], dtype) for _ in range(states)],
        WeightList=weights + [small(d, [rows], dtype) for _ in weights],
        SequenceLength=d.maybe(np.array(d.ints(batch, 0, steps), d.choice("int32", "int64")), 0.5),
        mode=mode,
        input_size=size,
        hidden_size=hidden,
        num_layers=layers,
        is_bidirec=directions == 2,
        is_test=is_test,
        dropout_prob=d.maybe(0.5, 0.3 * is_test),
    )


def projected(d, gates):
    """An input with some empty sequences, and its weight."""
    size, dtype = d.int(1, 17), d.dtype()
    offsets = d.offsets(shortest=d.choice(0, 1))
    x = d.sequences([gates * size], dtype, -1, 1, offsets=offsets)
    return x, small(d, [size, gates * size], dtype) / 2, [len(offsets) - 1, size]


@cases("lstm", count=48, tolerance=CONVOLUTION)
def test_lstm(d):
    x, weight, state = projected(d, 4)
    peepholes, started = d.maybe(d.bool()), d.bool()
    return Op(
        "Hidden",
        "Cell",
        Input=x,
        Weight=weight,
        Bias=small(d, [1, state[1] * (4 if peepholes is False else 7)], weight.dtype),
        H0=small(d, state, weight.dtype) if started else None,
        C0=small(d, state, weight.dtype) if started else None,
        use_peepholes=peepholes,
        is_reverse=d.maybe(d.bool()),
        is_test=d.maybe(d.bool()),
        gate_activation=d.maybe(d.choice(*ACTIVATIONS), 0.4),
        cell_activation=d.maybe(d.choice(*ACTIVATIONS), 0.4),
        candidate_activation=d.maybe(d.choice(*ACTIVATIONS), 0.4),
    )


@cases("gru", count=48, tolerance=CONVOLUTION)
def test_gru(d):
    x, weight, state = projected(d, 3)
    return Op(
        "Hidden",
        Input=x,
        Weight=weight,
        Bias=d.maybe(small(d, [1, 3 * state[1]], weight.dtype)),
        H0=d.maybe(small(d, state, weight.dtype), 0.5),
        is_reverse=d.maybe(d.bool()),
        origin_mode=d.maybe(d.bool()),
        gate_activation=d.maybe(d.choice(*ACTIVATIONS), 0.4),
        activation=d.maybe(d.choice(*ACTIVATIONS), 0.4),
    )


@cases("gru_unit", tolerance=CONVOLUTION)
def test_gru_unit(d):
    rows, size, dtype = d.int(1, 4), d.int(1, 9), d.dtype()
    return Op(
        "Hidden",
        "Gate",
        "ResetHiddenPrev",
        Input=small(d, [rows, 3 * size], dtype),
        HiddenPrev=small(d, [rows, size], dtype),
        Weight=small(d, [size, 3 * size], dtype),
        Bias=d.maybe(small(d, [1, 3 * size], dtype)),
        activation=d.maybe(d.int(0, 3)),
        gate_activation=d.maybe(d.int(0, 3)),
        origin_mode=d.maybe(d.bool()),
    )


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


@cases("lstm_unit", count=8)
def test_lstm_unit(d):
    """Paddle 2.6.2 lacks the op, so this restates it in NumPy."""
    rows, size, dtype, bias = d.int(1, 4), d.int(1, 5), d.dtype(), d.float(0, 1)
    x, before = d.array([rows, 4 * size], dtype), d.array([rows, size], dtype)
    i, f, o, g = np.split(x, 4, axis=1)
    cell = sigmoid(f + bias) * before + sigmoid(i) * np.tanh(g)
    return Op("C", "H", X=x, C_prev=before, forget_bias=bias).expect(cell, sigmoid(o) * np.tanh(cell))


@cases("lstmp", count=12, tolerance=CONVOLUTION)
def test_lstmp(d):
    """Paddle 2.6.2 lacks the op, so this restates it in NumPy."""
    size, width, dtype, reverse = d.int(1, 6), d.int(1, 6), d.dtype(), d.bool()
    x = d.sequences([4 * size], dtype)
    offsets, cell_clip, proj_clip = x.lod[0], d.float(0.3, 1), d.float(0.1, 0.5)
    weight, projection, bias = (
        small(d, shape, dtype) for shape in ([width, 4 * size], [size, width], [7, size])
    )
    h0, c0 = small(d, [len(offsets) - 1, width], dtype), small(d, [len(offsets) - 1, size], dtype)
    states, cells = np.empty([offsets[-1], width], dtype), np.empty([offsets[-1], size], dtype)
    for h, c, start, end in zip(h0, c0, offsets, offsets[1:], strict=False):
        for row in sorted(range(start, end), reverse=reverse):
            g, i, f, o = (x.array[row] + h @ weight).reshape(4, size) + bias[:4]
            c = np.tanh(g) * sigmoid(i + c * bias[4]) + c * sigmoid(f + c * bias[5])
            c = cells[row] = c.clip(-cell_clip, cell_clip)
            hidden = sigmoid(o + c * bias[6]) * np.tanh(c)
            h = states[row] = np.tanh(hidden @ projection).clip(-proj_clip, proj_clip)
    return Op(
        "Projection",
        "Cell",
        Input=x,
        H0=h0,
        C0=c0,
        Weight=weight,
        ProjWeight=projection,
        Bias=bias.reshape(1, -1),
        is_reverse=reverse,
        cell_clip=cell_clip,
        proj_clip=proj_clip,
    ).expect(Tensor(states, x.lod), Tensor(cells, x.lod))
