"""`pirogue inspect`."""

import json

import pytest

from cli.operands import X
from harness.command import fails, save_model, succeeds

pytestmark = pytest.mark.usefixtures("in_a_fresh_folder")


def test_inspect_describes_a_model(biased):
    report = json.loads(succeeds("inspect biased --json"))
    assert (report["version"], report["runs"], report["obstacles"]) == ("2.6.2", True, [])
    assert report["inputs"] == [{"name": "x", "dtype": "float32", "shape": [2, 3], "lod_level": 0}]
    assert [output["name"] for output in report["outputs"]] == ["sum", "positive"]
    assert report["weights"] == {"count": 1, "bytes": 12, "path": "./biased.pdiparams"}
    counts = {op["name"]: op["count"] for op in report["ops"]}
    assert counts == {"fetch": 2, "elementwise_add": 1, "feed": 1, "relu": 1}
    text = succeeds("inspect biased")
    assert "inputs    x: float32 [2, 3]\n" in text
    assert "weights   1 tensor, 12 bytes, in ./biased.pdiparams\n" in text
    assert text.endswith("runs      yes\n")


def obstacles_of(model):
    report = json.loads(succeeds(f"inspect {model} --json"))
    assert not report["runs"]
    assert "runs      no\n" in succeeds(f"inspect {model}")
    return report["obstacles"]


def test_inspect_describes_a_model_that_does_not_translate(tmp_path):
    save_model(tmp_path / "odd", {"x": X}, [("warp", {"X": "x"}, "y"), ("warp", {"X": "y"}, "z")], ["z"])
    assert "warp" in obstacles_of("odd")[0]["reason"]
    assert "2 warp (not supported)" in succeeds("inspect odd")
    assert "warp" in fails("translate odd")


def test_inspect_names_a_missing_kernel_once(tmp_path):
    ops = [("softmax", {"X": "x"}, "y"), ("softmax", {"X": "y"}, "z")]
    save_model(tmp_path / "half", {"x": X.astype("f2")}, ops, ["z"])
    (obstacle,) = obstacles_of("half")
    assert obstacle["count"] == 2
    assert "softmax" in obstacle["first_op"]
    assert "float16" in obstacle["reason"]


def test_inspect_names_trouble_with_the_weights(biased):
    weights = biased.with_suffix(".pdiparams")
    weights.write_bytes(weights.read_bytes()[:-1])
    assert "biased.pdiparams" in obstacles_of("biased")[0]["reason"]
    weights.unlink()
    assert "--params" in obstacles_of("biased")[0]["reason"]
