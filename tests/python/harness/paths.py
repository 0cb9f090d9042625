"""Where things are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("PIROGUE_BUILD", ROOT / "build")).resolve()
SHARED = Path(os.environ.get("PIROGUE_SHARED", ROOT.parent / "shared")).resolve()
CORPUS = SHARED / "corpus"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pirogue"
# For the environment of another Python, which is to find these modules and the benchmarks'.
PYTHON_PATH = {"PYTHONPATH": os.pathsep.join([str(ROOT / "tests" / "python"), str(ROOT / "bench")])}


def python_of(environment: str) -> Path:
    """The interpreter of one of the environments that tools/venv.sh makes."""
    return CACHE / environment / "bin" / "python"
