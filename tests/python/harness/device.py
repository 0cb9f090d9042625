"""Running a model on the device that PIROGUE_TEST_DEVICE names, or else on OpenCL.

It goes through the command, as this process forks, and drivers do not survive that.
"""

import functools
import json
import os
import tempfile
from pathlib import Path

import numpy as np

from harness import pirogue
from harness.selection import need
from harness.tensor import Feeds, Model, Tensor

NAME = os.environ.get("PIROGUE_TEST_DEVICE", "opencl")


@functools.cache
def why_missing() -> str | None:
    listed = json.loads(pirogue.command("devices", "--json"))["devices"]
    found = [device for device in listed if NAME in (device["name"], device["name"].split(":")[0])]
    return found[0].get("reason") if found else "pirogue devices does not list it"


def require() -> None:
    need(not why_missing(), f"the device {NAME}: {why_missing()}")


def run(
    model: Model, feeds: Feeds, *, optimize: bool = True, threads: int = 1, strict: bool = False
) -> list[Tensor]:
    """As pirogue.run."""
    require()
    with tempfile.TemporaryDirectory() as folder:
        options: list[object] = ["--device", NAME, "--threads", threads, "--json", "-o", folder]
        options += ["--params", model.params] if model.params else []
        options += ["--no-optimize"] * (not optimize) + ["--strict"] * strict
        options += pirogue.input_options(feeds, Path(folder))
        outputs = json.loads(pirogue.command("run", model.program, *options))["outputs"]
        return [Tensor(np.load(Path(folder, f"{i}.npy")), o.get("lod") or []) for i, o in enumerate(outputs)]
