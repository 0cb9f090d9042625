"""Python control flow as Paddle 2.6.2 exports it: Pirogue must run it, and write it for Paddle 2 and 3 to run."""

import numpy as np
import pytest

from harness import agreement, paddle2, peers, pirogue, written
from harness.isolation import Crash
from harness.tensor import Model, Tensor


def if_else(x, n):
    if n > 2:  # noqa: SIM108
        y = x * 2
    else:
        y = x[:1] - 1
    return y


def name_bound_in_one_branch(x, n):
    if n > 2:
        count = n + 1
        x = x * count.astype("float32")
    return x


def early_return(x, n):
    if n == 0:
        return x + 1
    if n == 3:
        return x * x
    return -x


def growing_value(x, n):
    import paddle

    for _ in range(n):
        x = paddle.concat([x, x[-1:] * 2])
    return x


def swapped_values(x, n):
    a, b = x, x + 1
    for _ in range(n):
        a, b = b, a + b
    return a, b


def break_and_continue(x, n):
    for i in range(n):
        if i == 1:
            continue
        if x.abs().sum() > 20:
            break
        x = x * 3
    return x


def nested_loops(x, n):
    for i in range(n):
        for j in range(i):
            step = (i * j).astype("float32")
            x = x + step if j % 2 else x * 0.5
    return x


def list_filled_under_a_condition(x, n):
    import paddle

    items = [x]
    for i in range(n):
        x = x + 1
        if i != 1:
            items.append(x)
    return paddle.stack(items), paddle.concat(items), items[-1]


def list_made_in_each_round(x, n):
    import paddle

    for i in range(n):
        parts = [x]
        for _ in range(i):
            parts.append(x * 0.25)
        x = x + paddle.concat(parts).sum()
    return x


def assigned_rows(x, n):
    import paddle

    out = paddle.zeros([6, 3])
    for i in range(n):
        out[i] = x[0] * (i + 1).astype("float32")
    return out


FUNCTIONS = [
    if_else,
    name_bound_in_one_branch,
    early_return,
    growing_value,
    swapped_values,
    break_and_continue,
    nested_loops,
    list_filled_under_a_condition,
    assigned_rows,
]
X = Tensor(np.array([[0.5, -1, 2], [0.25, 0, -0.75]], np.float32))
FEEDS = [{"x": X, "n": Tensor(np.array([n], np.int64))} for n in (3, 0, 5, 1)]


def export(function, prefix):
    import paddle

    inputs = [paddle.static.InputSpec([-1, 3], "float32", "x"), paddle.static.InputSpec([1], "int64", "n")]
    paddle.jit.save(paddle.jit.to_static(function, input_spec=inputs), str(prefix))


def exported(function, folder):
    [outcome] = paddle2.isolated(lambda prefix: export(function, prefix), [folder / "model"])
    assert not isinstance(outcome, Crash)
    return Model(folder / "model.pdmodel")


def check(model, expected, folder):
    assert agreement.differences(expected[0], expected[1], agreement.MODEL)
    for optimize in False, True:
        with pirogue.Runner(model, optimize=optimize) as runner:
            for feeds, theirs in zip(FEEDS, expected, strict=True):
                agreement.assert_agree(runner.run(feeds), theirs, agreement.OP)

    ours = written.to_legacy(model, folder / "written")
    assert not written.all_departures(ours)
    for feeds, theirs in zip(FEEDS, expected, strict=True):
        agreement.assert_agree(paddle2.run(ours, feeds), theirs, agreement.OP)

    as_json = Model(folder / "written.json")
    pirogue.command("translate", model.program, "-o", as_json.program)
    for outputs, theirs in zip(
        peers.run_all("paddle3", [(as_json, f) for f in FEEDS]), expected, strict=True
    ):
        agreement.assert_agree(outputs, theirs, agreement.OP)


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_control_flow(function, tmp_path):
    model = exported(function, tmp_path)
    check(model, [paddle2.run(model, feeds) for feeds in FEEDS], tmp_path)


def test_a_list_starts_empty_in_each_round(tmp_path):
    """Paddle 2.6.2 dies on its own export of this, so NumPy gives the answers."""

    def restated(x, n):
        for i in range(n):
            x = x + x.sum() * np.float32(1 + 0.25 * i)
        return [Tensor(x)]

    expected = [restated(X.array, feeds["n"].array.item()) for feeds in FEEDS]
    check(exported(list_made_in_each_round, tmp_path), expected, tmp_path)
