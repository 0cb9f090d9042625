"""The corpus on the test device, against Paddle and the CPU."""

import numpy as np
import pytest

from harness import agreement, corpus, device, models, pirogue, weightless
from harness.selection import both_ways
from harness.tensor import Model, Tensor

pytestmark = pytest.mark.usefixtures("shared")

# These run with no op left to the CPU: each with the shape of its input, and the picture to compare on.
WHOLLY = {
    "ppocr_v3_det": ([1, 3, 96, 128], "table.jpg"),
    "ppocr_v2_cls": ([2, 3, 32, 77], "word_10.png"),
    "resnet_cifar": ([2, 3, 32, 32], "face.jpg"),
}
RECOGNISERS = ["ppocr_v4_rec/inference.pdmodel", "ppocr_v4_rec/inference.json"]
OTHERS = [name for name in corpus.runnable() if name not in [*WHOLLY, corpus.HEAVY]]


@pytest.fixture(autouse=True)
def _device():
    device.require()


def run_strictly_beside_the_cpu(model, feeds, **options):
    outputs = device.run(model, feeds, strict=True, **options)
    models.assert_agree(outputs, pirogue.run(model, feeds, **options))
    return outputs


@both_ways
@pytest.mark.parametrize("name", WHOLLY)
def test_a_model_runs_wholly_on_the_device(name, optimize, tmp_path):
    shape, picture = WHOLLY[name]
    case = corpus.case(name)
    case = case.resized({case.inputs[0].name: shape})
    feeds = case.feeds(0, picture), case.feeds(1, "kite.jpg")
    models.check_probed(case.model, *feeds, tmp_path, optimize=optimize, run=run_strictly_beside_the_cpu)


@both_ways
@pytest.mark.parametrize("path", RECOGNISERS)
def test_the_recogniser_runs_wholly_on_the_device(path, optimize, tmp_path):
    models.check_probed(*weightless.load(path), tmp_path, optimize=optimize, run=run_strictly_beside_the_cpu)


def test_a_model_runs_partly_on_the_cpu(tmp_path):
    case = corpus.case("ppocr_v2_rec_en").resized({"x": [2, 3, 32, 57]})
    feeds = case.feeds(0, "word_10.png"), case.feeds(1, "table.jpg")
    models.check_probed(case.model, *feeds, tmp_path, run=device.run)


@pytest.mark.slow
def test_the_device_conforms():
    assert " 0 failed" in pirogue.command("devices", "--check", device.NAME)


@pytest.mark.slow
@both_ways
@pytest.mark.parametrize("name", OTHERS)
def test_the_other_models_with_weights(name, optimize, tmp_path):
    case = corpus.case(name)
    feeds = case.feeds(0, "face.jpg"), case.feeds(1, "kite.jpg")
    models.check_probed(case.model, *feeds, tmp_path, optimize=optimize, run=device.run)


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [
        path
        for path in weightless.LEGACY | weightless.PIR
        if path not in RECOGNISERS and not weightless.is_heavy(path)
    ],
)
def test_the_other_models_with_seeded_weights(path, tmp_path):
    models.check_probed(*weightless.load(path), tmp_path, run=device.run)


PRODUCT = """
(%x) = "pd_op.feed" () {name:"x",col:0} : () -> tensor<-1x-1x-1xf32>
(%y) = "pd_op.feed" () {name:"y",col:1} : () -> tensor<-1x-1x-1xf32>
(%product) = "pd_op.matmul" (%x, %y) {transpose_x:TURNED}
(%out) = "pd_op.fetch" (%product) {name:"out",col:0}
"""


@pytest.mark.slow
@pytest.mark.parametrize("turned, size", [(False, 512), (False, 768), (True, 768), (True, 701)])
def test_large_products_which_libraries_compute_another_way(turned, size, tmp_path):
    (tmp_path / "product.pir").write_text(PRODUCT.replace("TURNED", str(turned).lower()))
    rng = np.random.default_rng(0)
    x, y = (rng.uniform(-1, 1, (batch, size, size)).astype(np.float32) for batch in (1, 2))
    outputs = device.run(Model(tmp_path / "product.pir"), {"x": Tensor(x), "y": Tensor(y)}, strict=True)
    expected = (x.transpose(0, 2, 1) if turned else x) @ y
    agreement.assert_agree(outputs, [Tensor(expected)], agreement.CONVOLUTION)
