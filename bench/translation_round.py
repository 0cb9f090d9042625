"""One round of loading and translating a legacy program. It runs in a process of its own."""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness import pirogue
from report import peak_megabytes
from timing import median_ms


@dataclass
class Round:
    ms: float
    added_mb: float  # to the peak of the process


def with_pirogue(path: Path) -> None:
    pirogue.library().pir_program_free(pirogue.create("program_load", os.fsencode(path), None))


def imported(engine: str) -> Callable[[Path], object]:
    if engine == "pirogue":
        pirogue.library()
        return with_pirogue
    import paddle

    # Straight to the C++, without the Python objects that paddle.static.load_inference_model would add.
    return lambda path: paddle.pir.translate_to_pir(paddle.base.core.ProgramDesc(path.read_bytes()))


def measure(engine: str, path: Path, seconds: float) -> Round:
    translate = functools.partial(imported(engine), path)
    before = peak_megabytes()
    translate()
    added = peak_megabytes() - before
    return Round(median_ms(translate, seconds, fewest_runs=1), added)
