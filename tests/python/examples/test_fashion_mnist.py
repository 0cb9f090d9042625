"""The example that trains on Fashion-MNIST, with and without Deep Gradient Compression."""

import os
import re
import subprocess
import sys

import pytest

from harness import mpi
from harness.paths import BUILD, ROOT

SCRIPT = ROOT / "examples/fashion_mnist/run.py"


def run_example(folder, *options):
    """Gives the cells of its table as numbers, by row."""
    mpi.require()
    words = [sys.executable, SCRIPT, "--pirogue", BUILD / "pirogue", "--out", folder, *options]
    done = subprocess.run(
        list(map(str, words)), env=os.environ | mpi.SETTINGS, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert (folder / "curves.svg").read_text().count("stroke-dasharray") == 4
    rows = done.stdout.replace(",", "").splitlines()[2:]
    return [[float(number) for number in re.findall(r"[\d.]+", row)] for row in rows]


def test_a_short_run_of_the_example_learns_and_compresses(tmp_path):
    dense, compressed, ratios = run_example(tmp_path, "--epochs", 1, "--images", 2560)
    assert min(dense[0], compressed[0]) > 30  # guessing gives 10
    # The bytes of the messages are worked out from an all-reduce's share, which is rounded.
    assert dense[1] == pytest.approx(4 * 409034, abs=4)
    assert compressed[1] == pytest.approx(4 * 458 + 8 * (4 + 401 + 2), abs=4)
    assert ratios[0] >= 270


@pytest.mark.slow
def test_the_example_loses_at_most_half_a_point(tmp_path):
    dense, compressed, ratios = run_example(tmp_path)
    assert dense[0] > 88
    assert compressed[0] >= dense[0] - 0.5
    assert ratios[0] >= 270


def test_a_missing_command_is_named_before_any_work(tmp_path):
    words = [sys.executable, SCRIPT, "--pirogue", tmp_path / "absent", "--out", tmp_path / "out"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == 2 and "build Pirogue, or give --pirogue" in done.stderr
    assert not (tmp_path / "out").exists()
