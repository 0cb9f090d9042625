"""The digit model, through the library, the command and classify.c."""

import subprocess

import numpy as np
import pytest

from harness import models, paddle2, pirogue
from harness.command import write_program
from harness.digits import FEEDS, FOLDER, MODEL, SAMPLE
from harness.paths import BUILD
from harness.tensor import Tensor


def classify(*arguments):
    return subprocess.run([BUILD / "examples" / "classify", *arguments], capture_output=True, text=True)


@pytest.mark.parametrize("optimize", [True, False])
def test_the_digit_model_agrees_with_paddle(optimize, tmp_path):
    mirrored = {"image": Tensor(np.load(SAMPLE)[..., ::-1])}
    models.check_probed(MODEL, FEEDS, mirrored, tmp_path, optimize=optimize)


def test_the_command_reads_the_sample(tmp_path):
    pirogue.command("run", FOLDER, "--input", f"image={SAMPLE}", "-o", tmp_path)
    scores = np.load(tmp_path / "0.npy")
    assert scores.argmax() == 3
    models.assert_agree([Tensor(scores)], paddle2.run(MODEL, FEEDS))


def test_the_c_program_reads_the_sample():
    done = classify(FOLDER, SAMPLE)
    assert done.returncode == 0, done.stderr
    assert done.stdout == f"class 3, with probability {paddle2.run(MODEL, FEEDS)[0].array.max():.3f}\n"


def test_the_c_program_reads_each_item_of_a_batch(tmp_path):
    np.save(tmp_path / "scores.npy", np.float32([[0.25, 0.75, 0], [0, 0.125, 0.875]]))
    echo = write_program(str(tmp_path / "echo.pir"), {"out": "2x3xf32"})
    assert classify(echo, tmp_path / "scores.npy").stdout.splitlines() == [
        "class 1, with probability 0.750",
        "class 2, with probability 0.875",
    ]


def test_the_c_program_reports_a_failure():
    done = classify(FOLDER, "missing.npy")
    assert done.returncode == 1
    assert "missing.npy" in done.stderr


def test_the_c_program_refuses_a_model_that_gives_no_scores(tmp_path):
    cast = '(%out) = "pd_op.cast" (%x) {dtype:uint8}'
    done = classify(write_program(str(tmp_path / "bytes.pir"), {"x": "1x1x20x20xf32"}, cast), SAMPLE)
    assert done.returncode == 1 and "is no classifier" in done.stderr
