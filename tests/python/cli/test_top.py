"""--top and --labels."""

import json
from pathlib import Path

import numpy as np
import pytest

from harness import digits
from harness.command import fails, succeeds, write_echo

pytestmark = pytest.mark.usefixtures("in_a_fresh_folder")


NAMES = ["tench, Tinca tinca", "2 euros", "猫"]
LISTED = """\
output 0, out: float32 [1, 3]
   1. 0.7          class 2: 猫
   2. 0.2          class 0: tench, Tinca tinca
   3. 0.1          class 1: 2 euros
"""


def classify(check, labels):
    Path("my labels.txt").write_bytes(labels)
    return check(f"run {write_echo('1x3xf32')} -i 0.2,0.1,0.7 --labels 'my labels.txt'")


@pytest.mark.parametrize("shape", [(4, 100), (2, 100, 1, 1), (100,)])
def test_the_best_classes_are_numpys(shape):
    scores = np.random.default_rng(0).integers(0, 30, shape).astype("f4")  # with ties
    scores.flat[3] = np.nan
    np.save("scores.npy", scores)
    (output,) = json.loads(succeeds(f"run {write_echo('*xf32')} -i scores.npy --top 7 --json"))["outputs"]
    assert output["top"] == [
        [{"class": c, "label": None, "score": row[c]} for c in np.argsort(-row, kind="stable")[:7]]
        for row in scores.reshape(-1, 100)
    ]


def test_each_row_of_a_batch_is_listed():
    text = succeeds(f"run {write_echo('-1x2xf32')} -i 1,2,4,3 --top 1")
    assert text.splitlines()[1:] == [
        "  row 0",
        "   1. 2            class 1",
        "  row 1",
        "   1. 4            class 0",
    ]


@pytest.mark.parametrize(
    "form",
    [
        "{0}\n{1}\n{2}",
        "\ufeff{0}\r\n{1}\r\n{2}\r\n",
        "{0}\r{1}\r{2}\r",
        "\n  {0} \n\n\t{1}\t\n \n{2}\n\n\n",
        "0 {0}\n1 {1}\n2 {2}\n",
        "\ufeff2: {2}\r\n0:{0}\r\n1 : {1}\r\n",
        "0\t{0}\n1,{1}\n002;{2}\n",
    ],
)
def test_labels_are_read_as_people_save_them(form):
    assert classify(succeeds, form.format(*NAMES).encode()) == LISTED


@pytest.mark.parametrize("names", [["0", "90", "180"], ["1 euro", "2 euros", "5 euros"], ["0°", "1°", "2°"]])
def test_numbers_that_are_not_the_classes_are_names(names):
    lines = classify(succeeds, "\n".join(names).encode()).splitlines()[1:]
    assert [line.split(": ")[1] for line in lines] == [names[2], names[0], names[1]]


def test_a_label_cannot_steer_the_terminal():
    assert "class 2: ?[2Jc\n" in classify(succeeds, b"a\nb\n\x1b[2Jc")


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (
            b"background\na\nb\nc\n",
            "has 4 labels, one a line, but no output has as many scores in a row; the model gives float32 [1, 3]",
        ),
        (b"\n \n", "has no labels"),
        ("\n".join(NAMES).encode("utf-16"), "is not in the encoding UTF-8"),
        ("thé\ncafé\neau".encode("cp1252"), "is not in the encoding UTF-8"),
    ],
)
def test_labels_that_cannot_be_right_are_refused(labels, message):
    assert f"my labels.txt {message}" in classify(fails, labels)


def test_a_model_without_scores_is_refused():
    assert "--top needs an output with a row of scores" in fails(
        f"run {write_echo('1x2x2xf32')} -i 1,2,3,4 --top 1"
    )
    assert "cannot open absent.txt" in fails(f"run {write_echo('1xf32')} -i 1 --labels absent.txt")


def test_the_digit_model_reads_its_sample_from_a_picture():
    picture, array = (
        succeeds(f"run {digits.FOLDER} -i {digits.FOLDER}/sample.{kind} --top 3") for kind in ("png", "npy")
    )
    assert picture == array
    assert picture.splitlines()[1].endswith("class 3")
