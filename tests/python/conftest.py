"""The `slow` marker, and the fixtures that several folders use."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import installed
from harness.paths import ROOT, SHARED
from harness.selection import need

# Paddle's children are forked, and thread pools do not survive that.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--slow", action="store_true", help="also run the slowest checks")


def pytest_runtest_setup(item: pytest.Item) -> None:
    if item.get_closest_marker("slow") and not item.config.getoption("--slow"):
        pytest.skip("slow: tools/test.sh --slow runs it")


@pytest.fixture(scope="session")
def shared() -> Path:
    need(SHARED.is_dir(), f"the reference folder {SHARED}; PIROGUE_SHARED names another")
    return SHARED


@pytest.fixture
def in_a_fresh_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def toy(tmp_path_factory: pytest.TempPathFactory) -> dict[str, str]:
    """The environment in which the example plug-in is found. It is built from a copy, with only the public headers."""
    folder = tmp_path_factory.mktemp("vendor")
    shutil.copytree(ROOT / "examples/plugin", folder / "source")
    shutil.copytree(ROOT / "include", folder / "prefix/include")
    subprocess.run(
        ["cmake", "-S", "source", "-B", "toy", f"-DCMAKE_PREFIX_PATH={folder}/prefix"], cwd=folder, check=True
    )
    subprocess.run(["cmake", "--build", "toy"], cwd=folder, check=True)
    return {"PIROGUE_PLUGIN_PATH": str(folder / "toy")}


@pytest.fixture(scope="session")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Where the build is installed."""
    return installed.install(tmp_path_factory.mktemp("prefix"))
