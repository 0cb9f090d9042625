"""The short C programs of examples/."""

import re
import subprocess

import numpy as np
import pytest

from harness import digits, models, mpi, paddle2
from harness.paths import BUILD
from harness.tensor import Tensor


def shortest(*arguments):
    return subprocess.run([BUILD / "examples/shortest", *arguments], capture_output=True, text=True)


def lines_of(example, ranks):
    done = mpi.run(ranks, [BUILD / "examples" / example])
    assert done.returncode == 0, done.stderr
    return sorted(done.stdout.splitlines())


def test_the_shortest_program_agrees_with_paddle(tmp_path):
    assert shortest(digits.FOLDER, digits.SAMPLE, tmp_path / "out.npy").returncode == 0
    expected = paddle2.run(digits.MODEL, digits.FEEDS)
    models.assert_agree([Tensor(np.load(tmp_path / "out.npy"))], expected)


@pytest.mark.parametrize(
    ("arguments", "message"), [([], "usage:"), ([digits.FOLDER, "no.npy", "out.npy"], "no.npy")]
)
def test_the_shortest_program_reports_a_failure(arguments, message):
    done = shortest(*arguments)
    assert done.returncode == 1 and message in done.stderr


def test_dgc_fits_the_model_with_a_fiftieth_of_the_traffic():
    first, second = (re.findall(r"\d[\d.e-]*", line) for line in lines_of("dgc", 2))
    assert (first[0], second[0]) == ("0", "1") and first[1:] == second[1:]
    before, after, sent, dense = map(float, first[1:])
    assert before == pytest.approx(np.linalg.norm(np.sin(np.arange(1000))), rel=1e-5)
    assert after < before / 100
    assert 0 < sent <= dense / 50


@pytest.mark.parametrize(("ranks", "cuts"), [(3, [2, 4]), (4, [2, 4, 6])])
def test_the_reshard_leaves_each_rank_its_columns(ranks, cuts):
    pieces = np.split(10 * np.arange(4)[:, None] + np.arange(6), cuts, axis=1)
    assert lines_of("reshard", ranks) == [
        f"rank {rank} has 4 x {piece.shape[1]}:" + "".join(f" {value}" for value in piece.flat)
        for rank, piece in enumerate(pieces)
    ]
