"""The values that go into and come out of a model, whoever runs it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np


class Tensor:
    """An array with its LoD: offsets for each level, outermost first, such as [[0, 7, 12]]."""

    def __init__(self, array: np.ndarray | np.generic, lod: Iterable[Iterable[int]] = ()) -> None:
        self.array = np.asarray(array, order="C")
        self.lod = [[int(offset) for offset in level] for level in lod]

    def __repr__(self) -> str:
        values = f" {self.array.ravel().tolist()}" if 0 < self.array.size <= 8 else ""
        return f"{self.array.dtype}{list(self.array.shape)}{values}" + (
            f" LoD {self.lod}" if self.lod else ""
        )


Feeds = Mapping[str, Tensor]


@dataclass(frozen=True)
class Model:
    """A program file and its weights: a combined file, a folder with a file per variable, or none."""

    program: Path
    params: Path | None = None

    def files(self) -> list[Path]:
        if self.params is None:
            return [self.program]
        return [self.program, *(sorted(self.params.iterdir()) if self.params.is_dir() else [self.params])]
