"""What the files in tests/formats/RELEASE/ hold, and how they were made.

For a release that changes what it writes, add a folder; never rewrite one:

    PYTHONPATH=tests/python python -m formats.fixtures tests/formats/RELEASE
"""

import pickle
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

from harness import mpi, pirogue
from harness.command import write_program
from harness.paths import ROOT

FOLDER = ROOT / "tests/formats"
SOURCES = FOLDER / "sources"
FORMATS = ["pir", "json", "pdmodel"]

WEIGHTS = {
    "w": np.array([[1, -2], [3, 0.5]], "float32"),
    "limit": np.array([3], "int64"),
    "fine": np.array([1 + 2**-40, 7], "float64"),
    "half": np.array([0.5, -1024], "float16"),
    "mask": np.array([True, False]),
    "table": np.array([[1, 2], [10, 20], [100, 200]], "float32"),
    "up": np.array([[1, -1, 2], [0, 1, -3]], "float32"),
}
SHARDING = ["--mesh", 2, "--shard", "up=S1", "--shard", "table=S0"]

# By the name of the dtype in PIR text.
TENSORS = {
    "b": np.array([[True], [False]]),
    "i8": np.array([-128, 127], "int8"),
    "u8": np.array([0, 255], "uint8"),
    "i16": np.array([-32768], "int16"),
    "i32": np.zeros((0, 3), "int32"),
    "i64": np.array(-(2**62), "int64"),
    "f16": np.array([0.5, np.inf], "float16"),
    "f32": np.arange(6, dtype="float32").reshape(1, 2, 3),
    "f64": np.array([0.1, np.nan]),
    "c64": np.array([1 - 2j], "complex64"),
    "c128": np.array([0.1 + 3j]),
}

ROWS = np.array(
    [[(7 * row + 3 * column) % 11 - 4 + column / 16 for column in range(8)] for row in range(6)], "float32"
)
SAVED_STEPS = 2
JOBS = {"momentum": (1, []), "dgc": (2, ["--dgc", 0.75, "--dgc-threshold", 1])}  # the ranks, and the options


def command(ranks: int, *arguments: object) -> str:
    return mpi.command(ranks, *arguments) if ranks > 1 else pirogue.command(*arguments)


def train(folder: Path, job: str, steps: int) -> str:
    ranks, options = JOBS[job]
    start = ["--startup", folder / "startup.pir", "--input", f"x={folder}/x.npy"]
    length = ["--batch-size", 2, "--steps", steps, "--schedule", "step:1,0.5"]
    return command(
        ranks, "train", folder / "main.pir", *start, *length, *options, "--json", "-o", folder / job
    )


def echo(tensor: Path, kind: str, scratch: Path) -> Path:
    """Has Pirogue read a tensor and write it again."""
    free = "-1x" * TENSORS[kind].ndim
    program = write_program(str(scratch / "echo.pir"), {"out": free + kind})
    pirogue.command("run", program, "--input", tensor, "-o", scratch)
    return scratch / "0.npy"


def write_models(release: Path, scratch: Path) -> None:
    weights = scratch / "all.pdparams"
    weights.write_bytes(pickle.dumps(WEIGHTS, 4))

    def translate(source: str, target: str, *options: object) -> None:
        (release / target).parent.mkdir(parents=True, exist_ok=True)
        pirogue.command("translate", SOURCES / source, "--params", weights, *options, "-o", release / target)

    for kind in FORMATS:
        translate("control.pir", f"{kind}/control.{kind}")
        translate("sequences.pir", f"{kind}/sequences.{kind}")
    for kind in "pir", "json":
        translate("layers.pir", f"{kind}/sharded.{kind}", *SHARDING)
    for rank in 0, 1:
        translate("layers.pir", f"pir/rank-{rank}.pir", *SHARDING, "--rank", rank)


def write(release: Path, scratch: Path) -> None:
    (release / "npy").mkdir(parents=True)
    for kind, tensor in TENSORS.items():
        np.save(scratch / "given.npy", tensor)
        shutil.copy(echo(scratch / "given.npy", kind, scratch), release / f"npy/{kind}.npy")
    write_models(release, scratch)
    np.save(shutil.copytree(SOURCES / "job", release / "job") / "x.npy", ROWS)
    for job in JOBS:
        train(release / "job", job, SAVED_STEPS)
    for link in release.glob("job/*/*.pdopt"):
        link.unlink()  # only Paddle follows them, and not every checkout can hold one


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        write(Path(sys.argv[1]), Path(temporary))
