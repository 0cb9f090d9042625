"""The models of corpus/runnable, with their real weights, against Paddle 2.6.2."""

import itertools

import numpy as np
import pytest

from harness import corpus, legacy, models, paddle2, pirogue, probes
from harness.paths import CORPUS
from harness.selection import both_ways
from harness.tensor import Tensor

pytestmark = pytest.mark.usefixtures("shared")


def batches(name, *dims):
    return [({name: [batch, *dims]}, None) for batch in (3, 1, 7)]


def sizes(name, *shapes):
    return [({name: [batch, 3, height, width]}, None) for batch, height, width in shapes]


def sequences(name, *per_sequence):
    lods = [0, 7, 12], [0, 1], [0, 3, 4, 20]
    return [({name: [lod[-1], 1]} | {other: [len(lod) - 1] for other in per_sequence}, [lod]) for lod in lods]


def faces(*shapes):
    return [({"image": [n, 3, h, w], "im_shape": [n, 2], "scale_factor": [n, 2]}, None) for n, h, w in shapes]


# For each model with free dimensions, three shapes, each with its LoD.
SHAPES = {
    "ppocr_v3_det": sizes("x", (1, 160, 224), (2, 96, 64), (1, 192, 320)),
    "ppocr_v2_cls": sizes("x", (1, 48, 192), (3, 32, 100), (2, 48, 77)),
    "ppocr_v2_rec_en": sizes("x", (1, 32, 320), (3, 32, 57), (2, 32, 401)),
    "blazeface_nms3": faces((1, 256, 256), (2, 192, 320), (1, 368, 640)),
    "lac_seg": sequences("words"),
    "goal_lstm": sequences("sequence", "current", "goal"),
    "mtcnn_pnet": sizes("x", (1, 60, 80), (2, 12, 12), (1, 97, 131)),
    "mtcnn_rnet_fluid": batches("image", 3, 24, 24),
    "resnet_cifar": batches("pixel", 3, 32, 32),
    "dqn_breakout": batches("state", 4, 84, 84),
    "fit_a_line": batches("x", 13),
    "cartpole": batches("obs", 4),
    "lite_conv_bn_relu": [({"image": [batch, 3, 224, 224]}, None) for batch in (2, 1, 3)],
    "fl_mlp": [({name: [batch, 5] for name in "012"}, None) for batch in (4, 1, 9)],
}
SMALL = [*SHAPES, "conv_bn_hard_swish"]
# Pictures that suit the model: the one to compare on, and another. A model with no image input ignores them.
PICTURES = {
    "ppocr_v3_det": ("table.jpg", "img_195.jpg"),
    "ppocr_v2_cls": ("word_10.png", "table.jpg"),
    "ppocr_v2_rec_en": ("word_10.png", "table.jpg"),
}


def feed_sets(name, case):
    pictures = PICTURES.get(name, ("face.jpg", "kite.jpg"))
    return [case.feeds(seed, picture) for seed, picture in enumerate(pictures)]


def check_outputs(runner, model, feeds):
    detections = probes.detection_outputs(legacy.read(model.program))
    models.assert_agree(runner.run(feeds), paddle2.run(model, feeds), detections)


def test_every_model_is_listed():
    assert sorted([*SMALL, corpus.HEAVY]) == corpus.runnable()


@pytest.mark.parametrize("threads", [1, 2])
@both_ways
@pytest.mark.parametrize("name", SMALL)
def test_outputs_on_noise_and_pictures(name, optimize, threads):
    case = corpus.case(name)
    with pirogue.Runner(case.model, optimize=optimize, threads=threads) as runner:
        check_outputs(runner, case.model, case.feeds())
        check_outputs(runner, case.model, feed_sets(name, case)[0])


@both_ways
@pytest.mark.parametrize("name", SMALL)
def test_values_before_the_last_steps(name, optimize, tmp_path):
    case = corpus.case(name)
    models.check_probed(case.model, *feed_sets(name, case), tmp_path, optimize=optimize)


@pytest.mark.parametrize("isa", ["portable", "baseline", "avx2", "avx512"])
@pytest.mark.parametrize("name", SHAPES)
def test_each_instruction_set(name, isa, tmp_path, monkeypatch):
    """PIROGUE_ISA is a cap, so a processor that lacks a set runs its best one again."""
    monkeypatch.setenv("PIROGUE_ISA", isa)
    case = corpus.case(name)
    models.check_probed(case.model, *feed_sets(name, case), tmp_path)


@pytest.mark.parametrize("name", SHAPES)
def test_three_shapes_on_one_runner(name, tmp_path):
    case = corpus.case(name)
    for model in case.model, probes.probe(case.model, tmp_path / "probed").model:
        with pirogue.Runner(model, threads=2) as runner:
            for shapes, lod in [*SHAPES[name], SHAPES[name][0]]:
                check_outputs(runner, model, feed_sets(name, case.resized(shapes, lod))[0])


@pytest.mark.parametrize(
    "optimize, threads",
    [
        (True, 2),
        pytest.param(True, 1, marks=pytest.mark.slow),
        pytest.param(False, 2, marks=pytest.mark.slow),
    ],
)
def test_the_heavy_model(optimize, threads):
    case = corpus.case(corpus.HEAVY)
    theirs = paddle2.run(case.model, case.feeds())
    models.assert_telling(theirs, [Tensor(tensor.array[::-1]) for tensor in theirs])  # for the batch reversed
    models.assert_agree(pirogue.run(case.model, case.feeds(), optimize=optimize, threads=threads), theirs)


def test_the_recogniser_reads_a_word():
    case = corpus.case("ppocr_v2_rec_en").resized({"x": [1, 3, 32, 84]})
    [scores] = pirogue.run(case.model, case.feeds(picture="word_10.png"))
    letters = ["", *(CORPUS / "inputs" / "en_dict.txt").read_text().splitlines(), " "]
    assert "".join(letters[best] for best, _ in itertools.groupby(scores.array[0].argmax(axis=1))) == "PAIN"


def test_the_classifier_tells_which_way_up_a_word_is():
    case = corpus.case("ppocr_v2_cls")
    upright = case.feeds(picture="word_10.png")["x"].array
    [scores] = pirogue.run(case.model, {"x": Tensor(np.concatenate([upright, upright[:, :, ::-1, ::-1]]))})
    assert scores.array.argmax(axis=1).tolist() == [0, 1]


def test_the_face_detector_finds_a_crowd():
    case = corpus.case("blazeface_nms3").resized({"image": [1, 3, 368, 640]})
    boxes = pirogue.run(case.model, case.feeds(picture="face.jpg"))[0].array
    assert (boxes[:, 1] > 0.5).sum() >= 12
