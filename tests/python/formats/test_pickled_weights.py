"""Weights from .pdparams and .pdopt files, as real Paddle and Python's pickle write them."""

import collections
import os
import pickle

import numpy as np
import pytest

from harness import environments, pirogue
from harness.tensor import Model

W = np.arange(6, dtype=np.float32).reshape(2, 3) * -100.25
STEP = np.array([2**40], np.int64)
PROGRAM = """
(%w) = "builtin.parameter" () {parameter_name:"w"} : () -> tensor<2x3xf32>
(%step) = "builtin.parameter" () {parameter_name:"step"} : () -> tensor<1xi64>
(%0) = "pd_op.fetch" (%w) {name:"w",col:0}
(%1) = "pd_op.fetch" (%step) {name:"step",col:1}
"""


@pytest.fixture
def load(tmp_path):
    (tmp_path / "m.pir").write_text(PROGRAM)

    def loaded(content):
        (tmp_path / "m.pdparams").write_bytes(content)
        return [tensor.array for tensor in pirogue.run(Model(tmp_path / "m.pir"), {})]

    return loaded


@pytest.mark.parametrize("protocol", [2, 3, 4])
@pytest.mark.parametrize(
    "state",
    [
        {
            "w": W,
            "step": STEP,
            "unused": np.zeros(0),
            "LR_Scheduler": {"last_lr": np.float64(0.1), "n": 2**70},
        },
        collections.OrderedDict(w=np.asfortranarray(W), step=STEP.astype(">i8")),
        {"fc.weight": W, "w": -W, "step": STEP, "StructuredToParameterName@@": {"fc.weight": "w"}},
        {"fc.weight": ("w", W), "step": STEP},
        {
            "w@@.0": W.ravel()[:4],
            "w@@.1": W.ravel()[4:],
            "step": STEP,
            "UnpackBigParamInfor@@": {"w": {"OriginShape": (2, 3), "slices": ["w@@.0", "w@@.1"]}},
        },
    ],
    ids=["plain", "fortran", "structured", "pair", "cut"],
)
def test_every_form(load, state, protocol):
    w, step = load(pickle.dumps(state, protocol))
    np.testing.assert_array_equal(w, W, strict=True)
    np.testing.assert_array_equal(step, STEP, strict=True)


def test_the_optimizers_file_is_read_too(load, tmp_path):
    with pytest.raises(pirogue.PirogueError, match="weight 'step' is missing"):
        load(pickle.dumps({"w": W}, 4))
    (tmp_path / "m.pdopt").write_bytes(pickle.dumps({"step": STEP}, 4))
    assert load(pickle.dumps({"w": W}, 4))[1] == STEP


@pytest.mark.parametrize("function", [os.mkdir, eval])
def test_nothing_is_executed(load, tmp_path, function):
    witness = str(tmp_path / "ran")

    class Call:
        def __reduce__(self):
            return function, (witness if function is os.mkdir else f"open({witness!r}, 'w')",)

    with pytest.raises(pirogue.PirogueError, match="nothing was executed"):
        load(pickle.dumps({"w": W, "step": STEP, "extra": Call()}, 4))
    assert not os.path.exists(witness)


def test_wrong_and_damaged_files(load):
    with pytest.raises(pirogue.PirogueError, match="another model's weights"):
        load(pickle.dumps({"w": W[:1], "step": STEP}, 4))
    whole = pickle.dumps({"w": W, "step": STEP}, 2)
    for size in range(1, len(whole), 3):
        with pytest.raises(pirogue.PirogueError, match=r"m\.pdparams"):
            load(whole[:size])


@pytest.mark.parametrize("environment", ["paddle2", "paddle3"])
def test_paddles_own_files(environment, tmp_path):
    x = np.linspace(-1, 1, 8, dtype=np.float32).reshape(2, 4)
    expected = environments.call(environment, "harness.saved_layer:save", tmp_path, x)
    np.save(tmp_path / "x.npy", x)
    for name in "plain", "protocol2", "tensors":
        params = tmp_path / f"{name}.pdparams"
        pirogue.command("run", tmp_path / "net", "--params", params, "-i", tmp_path / "x.npy", "-o", tmp_path)
        np.testing.assert_allclose(np.load(tmp_path / "0.npy"), expected, rtol=1e-5)
