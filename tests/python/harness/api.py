"""Short uses of Paddle 3's public API, as it exports and runs them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import CodeType

import numpy as np

from harness import environments
from harness.cache import cached_map
from harness.paths import ROOT
from harness.tensor import Feeds, Model, Tensor

HERE = Path(__file__)
CALLS = [line for line in HERE.with_name("api_calls.txt").read_text().splitlines() if line[:1] not in "#"]
BATCHED = {"x", "y", "p", "i", "b", "image", "volume"}  # the program leaves their first dimension open

Outcome = list[Tensor] | str  # the outputs, or why there are none


def draw_inputs() -> dict[str, Tensor]:
    rng = np.random.default_rng(0)
    small = (2, 3, 4)
    shapes = {"x": small, "y": small, "m": (4, 4), "v": (4,), "w": (4, 4, 3, 3)}
    shapes |= {"image": (2, 4, 6, 7), "volume": (2, 4, 3, 4, 5)}
    arrays: dict[str, np.ndarray] = {name: rng.standard_normal(dims, "f4") for name, dims in shapes.items()}
    arrays |= {"p": rng.uniform(0.5, 3, small).astype("f4"), "i": rng.integers(0, 4, small)}
    arrays |= {"b": rng.random(small) < 0.5, "k": np.array([2, 0, 1]), "n": np.array(5)}
    return {name: Tensor(array) for name, array in arrays.items()}


INPUTS = draw_inputs()


def compiled(call: str) -> CodeType:
    return compile(f"[{call}]", "call", "eval")


@dataclass
class Export:
    program: bytes
    feeds: Feeds  # those that the program still has
    outputs: list[Tensor]

    def write(self, path: Path) -> Model:
        path.write_bytes(self.program)
        return Model(path)


def in_paddle3(function: str) -> Callable[[list], list]:
    return lambda items: environments.call("paddle3", f"harness.api_export:{function}", items)


def salt() -> list[Path]:
    code = [HERE.with_name(name) for name in ("api.py", "api_export.py", "api_functions.py", "engines.py")]
    return [*code, ROOT / "tools" / "requirements" / "paddle3.txt"]


def export_all(calls: Sequence[str]) -> list[Export | str]:
    return cached_map(in_paddle3("export_all"), calls, salt())


def run_all(requests: Sequence[tuple[Model, Feeds]]) -> list[Outcome]:
    """Unlike peers.run_all, this goes on after a program that Paddle 3 cannot run."""
    return cached_map(in_paddle3("run_all"), requests, salt())
