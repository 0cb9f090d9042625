"""The models of the reference corpus, and inputs for them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from harness.paths import CORPUS
from harness.tensor import Model, Tensor

HEAVY = "efficientgcn"  # the one runnable model that is slow


@dataclass
class Input:
    """An entry of cases.json. `range` includes both ends."""

    name: str
    shape: Sequence[int]
    dtype: str = "float32"
    range: Sequence[float] = (-1, 1)
    lod: list[list[int]] | None = None
    values: list[float] | None = None

    def noise(self, rng: np.random.Generator) -> Tensor:
        low, high = self.range
        if self.values:
            array = np.reshape(self.values, self.shape)
        elif np.dtype(self.dtype).kind == "f":
            array = rng.uniform(low, high, self.shape)
        else:
            array = rng.integers(int(low), int(high), self.shape, endpoint=True)
        return Tensor(np.asarray(array, self.dtype), self.lod or [])

    def picture(self, file: str) -> Tensor:
        """A real image, stretched to the shape and the range. Each later item of a batch is a smaller crop."""
        batch, channels, height, width = self.shape
        with Image.open(CORPUS / "inputs" / file) as opened:
            image = opened.convert("RGB")
        boxes = [(0, 0, image.width / (item + 1), image.height / (item + 1)) for item in range(batch)]
        pixels = np.stack([np.asarray(image.resize((width, height), box=box)) for box in boxes])
        planes = pixels.transpose(0, 3, 1, 2)[:, np.arange(channels) % 3]
        low, high = self.range
        return Tensor((low + planes * ((high - low) / 255)).astype(self.dtype))


@dataclass
class Case:
    model: Model
    inputs: list[Input]

    def resized(self, shapes: Mapping[str, Sequence[int]], lod: list[list[int]] | None = None) -> "Case":
        """The same with other shapes for the inputs named, and with `lod` for those that have LoD."""
        inputs = [
            replace(i, shape=shapes.get(i.name, i.shape), lod=i.lod and (lod or i.lod)) for i in self.inputs
        ]
        return Case(self.model, inputs)

    def feeds(self, seed: int = 0, picture: str | None = None) -> dict[str, Tensor]:
        """Seeded noise; with `picture`, that file for every input of rank 4."""
        rng = np.random.default_rng(seed)
        return {
            item.name: item.picture(picture) if picture and len(item.shape) == 4 else item.noise(rng)
            for item in self.inputs
        }


def case(name: str) -> Case:
    """A model that cases.json lists: one that can run as it is."""
    entry = next(item for item in json.loads((CORPUS / "cases.json").read_text()) if item["name"] == name)
    folder = CORPUS / entry["directory"]
    separate = folder if entry["format"] == "legacy" else None
    model = Model(folder / entry["program"], folder / entry["params"] if entry["params"] else separate)
    return Case(model, [Input(**item) for item in entry["inputs"]])


def runnable() -> list[str]:
    """The legacy models that have their weights. Without the corpus there are none."""
    return sorted(folder.name for folder in (CORPUS / "runnable").glob("*"))
