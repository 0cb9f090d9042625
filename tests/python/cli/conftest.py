"""A model for the tests of several commands."""

from pathlib import Path

import numpy as np
import pytest

from cli.operands import W, X
from harness.command import save_model


@pytest.fixture
def biased(tmp_path: Path) -> Path:
    """biased.pdmodel gives x + w, and the relu of x. Its input is beside it, as x.npy."""
    np.save(tmp_path / "x.npy", X)
    ops = [("elementwise_add", {"X": "x", "Y": "w"}, "sum"), ("relu", {"X": "x"}, "positive")]
    return save_model(tmp_path / "biased", {"x": X}, ops, ["sum", "positive"], {"w": W})
