"""Each call of harness/api_calls.txt, as Paddle 3 exports it: run here, and written for both Paddles."""

import re

import numpy as np
import pytest

from harness import agreement, api, paddle2, pirogue, written
from harness.isolation import attempt_all
from harness.tensor import Model, Tensor

# What Paddle 2.6.2 cannot express, by the start of the call.
NO_LEGACY_FORM = {
    "P.round(x, decimals": "round",
    "i << 2": "bitwise_left_shift bitwise_right_shift",
    "P.argsort(i": "argsort",
    "F.thresholded_relu(x, 0.4, 2.0)": "thresholded_relu",
    "P.incubate.nn.functional.swiglu": "swiglu",
    "F.batch_norm(image, v, v * v, v, v, epsilon=0.1)": "batch_norm",
    "F.max_pool2d(image, 3, 2, return_mask=True, ceil_mode": "max_pool2d_with_index",
    "F.lp_pool2d": "lp_pool2d",
    "append_and_pop": "array_pop",
}

each_call = pytest.mark.parametrize("call", api.CALLS)


def assert_agrees(outcome, export):
    assert not isinstance(outcome, str), outcome
    agreement.assert_agree(outcome, export.outputs, agreement.OP)


@pytest.fixture(scope="module")
def exports():
    return dict(zip(api.CALLS, api.export_all(api.CALLS), strict=True))


@pytest.fixture
def export(call, exports):
    assert not isinstance(exports[call], str), exports[call]
    return exports[call]


def converted_outcomes(exports, folder, convert, run_all):
    """By call: what `run_all` makes of the converted program, or Pirogue's refusal to convert it."""
    outcomes, requests = {}, {}
    for index, (call, export) in enumerate(exports.items()):
        if isinstance(export, str):
            continue
        try:
            original = export.write(folder / f"{index}.json")
            requests[call] = convert(original, folder / f"{index}-written"), export.feeds
        except pirogue.PirogueError as error:
            outcomes[call] = str(error)
    return outcomes | dict(zip(requests, run_all(list(requests.values())), strict=True))


@pytest.fixture(scope="module")
def in_paddle_3(exports, tmp_path_factory):
    return converted_outcomes(exports, tmp_path_factory.mktemp("json"), written.to_json, api.run_all)


@pytest.fixture(scope="module")
def in_paddle_2(exports, tmp_path_factory):
    def run(request):
        return "; ".join(written.all_departures(request[0])) or paddle2.run_uncached(*request)

    paddle2.core()
    folder = tmp_path_factory.mktemp("legacy")
    return converted_outcomes(exports, folder, written.to_legacy, lambda items: attempt_all(run, items))


@each_call
def test_pirogue_runs_it(export, tmp_path):
    model = export.write(tmp_path / "model.json")
    for optimize in False, True:
        assert_agrees(pirogue.run(model, export.feeds, optimize=optimize), export)


@each_call
def test_paddle_3_runs_our_json(call, export, in_paddle_3):
    assert_agrees(in_paddle_3[call], export)


@each_call
def test_paddle_2_runs_our_pdmodel(call, export, in_paddle_2):
    outcome = in_paddle_2[call]
    refused = next((ops for start, ops in NO_LEGACY_FORM.items() if call.startswith(start)), None)
    if refused is None:
        assert_agrees(outcome, export)
    else:
        assert "no legacy form" in outcome
        assert set(re.findall(r"pd_op\.(\w+)", outcome)) == set(refused.split())


def test_rms_norm(tmp_path):
    """Paddle exports it only from a build for CUDA, so NumPy is the reference."""
    (tmp_path / "m.pir").write_text("""
        (%x) = "pd_op.feed" () {name:"x",col:0} : () -> tensor<-1x3x4xf32>
        (%w) = "pd_op.feed" () {name:"w",col:1} : () -> tensor<3x4xf32>
        (%y, %f) = "pd_op.rms_norm" (%x, %w) {normalized_shape:[3,4],epsilon:0.5}
            : (tensor<-1x3x4xf32>, tensor<3x4xf32>) -> tensor<-1x3x4xf32>, tensor<-1xf32>
        (%0) = "pd_op.fetch" (%y) {name:"y",col:0}
        (%1) = "pd_op.fetch" (%f) {name:"f",col:1}
    """)
    model = written.translate(Model(tmp_path / "m.pir"), tmp_path / "m.json", "--keep-unknown")
    x, w = api.INPUTS["x"].array, api.INPUTS["y"].array[0]
    factor = 1 / np.sqrt((x * x).mean((1, 2), keepdims=True) + 0.5)
    ours = pirogue.run(model, {"x": Tensor(x), "w": Tensor(w)})
    agreement.assert_agree(ours, [Tensor(x * factor * w), Tensor(factor.ravel())], agreement.OP)
