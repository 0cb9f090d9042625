"""The `slow` marker, and the `shared` fixture for tests that read the reference folder."""

import os
from pathlib import Path

import pytest

from harness.paths import SHARED

# Paddle's children are forked, and thread pools do not survive that.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--slow", action="store_true", help="also run the slowest checks")


def pytest_runtest_setup(item: pytest.Item) -> None:
    if item.get_closest_marker("slow") and not item.config.getoption("--slow"):
        pytest.skip("slow: tools/test.sh --slow runs it")


@pytest.fixture(scope="session")
def shared() -> Path:
    if not SHARED.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"needs the reference folder {SHARED}; PIROGUE_SHARED names another")
    return SHARED
