"""Networks that Paddle 2.6.2 builds, initialises and trains, and `pirogue train` on the same.

[network] = training.build([("mlp", "momentum")])
job = network.save(tmp_path, network.data(rows=24))
ours = job.train("--batch-size", 8, "--steps", 5, "--data-parallel", ranks=2)
[theirs] = training.in_paddle([Lesson(network, job.data, 8, 5)])
assert_same_training(network, ours, theirs)
"""

import importlib
import importlib.util
import inspect
import json
import pickle
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness import agreement, legacy, mpi, paddle2, pirogue
from harness.cache import cached_map
from harness.isolation import Crash
from harness.paths import BUILD
from harness.tensor import Tensor

Arrays = Mapping[str, np.ndarray]
RECORD = "pirogue.checkpoint"
CLASSES = 3  # integer inputs are below this


@dataclass
class Outcome:
    """What a run fetched in each step, and the variables afterwards."""

    fetched: list[dict[str, float]]
    weights: Arrays
    messages: str = ""

    def series(self, name: str) -> np.ndarray:
        return np.array([step[name] for step in self.fetched])


def draw_data(program: legacy.Message, rows: int, seed: int = 0) -> Arrays:
    """An array for each input of the program."""
    rng, arrays = np.random.default_rng(seed), {}
    for var in (var for var in program.blocks[0].vars if var.need_check_feed):
        tensor = var.type.lod_tensor.tensor
        dtype = legacy.DTYPES[tensor.data_type]
        drawn = rng.uniform(0, CLASSES if dtype.kind == "i" else 1, [rows, *tensor.dims[1:]])
        arrays[var.name] = drawn.astype(dtype)
    return arrays


@dataclass
class Network:
    main: bytes
    startup: bytes
    loss: str
    weights: Arrays  # every persistable variable, as Paddle's run of the startup program leaves it

    def trainable(self) -> list[str]:
        ops = [op for block in legacy.parse(self.main).blocks for op in block.ops]
        return [name for op in ops for name in legacy.arguments(op.outputs).get("ParamOut", [])]

    def data(self, rows: int, seed: int = 0) -> Arrays:
        return draw_data(legacy.parse(self.main), rows, seed)

    def save(self, folder: Path, data: Arrays) -> "Job":
        """Writes main.pdmodel, startup.pdmodel, first.pdparams and NAME.npy."""
        folder.mkdir(exist_ok=True)
        (folder / "main.pdmodel").write_bytes(self.main)
        (folder / "startup.pdmodel").write_bytes(self.startup)
        (folder / "first.pdparams").write_bytes(pickle.dumps(dict(self.weights)))
        for name, array in data.items():
            np.save(folder / f"{name}.npy", array)
        return Job(folder, data, self.loss, folder / "main.pdmodel", ["--params", folder / "first.pdparams"])


def read_checkpoint(folder: Path, rank: int = 0) -> tuple[dict[str, object], Arrays]:
    """One rank's record and variables."""
    arrays = pickle.loads((folder / f"rank-{rank}.pdparams").read_bytes())
    return json.loads(arrays.pop(RECORD).tobytes()), arrays


@dataclass
class Job:
    """A saved network. It starts from Paddle's first weights, unless `start` is changed."""

    folder: Path
    data: Arrays
    loss: str
    main: Path
    start: Sequence[object]
    runs: int = 0

    def command(self, *options: object) -> list[str]:
        inputs = [f"--input={name}={self.folder / name}.npy" for name in self.data]
        return [str(word) for word in [BUILD / "pirogue", "train", self.main, *self.start, *inputs, *options]]

    def run(self, *options: object, ranks: int = 1) -> subprocess.CompletedProcess[str]:
        """Gives the outcome, whatever the exit status."""
        command = self.command("--threads", 1, *options)
        return (
            mpi.run(ranks, command) if ranks > 1 else subprocess.run(command, capture_output=True, text=True)
        )

    def train(self, *options: object, ranks: int = 1, out: Path | None = None) -> Outcome:
        """Fetches the loss too. The checkpoint goes to `out`, or to a new folder."""
        self.runs += 1
        out = out or self.folder / f"checkpoint-{self.runs}"
        done = self.run("--json", "--fetch", self.loss, "-o", out, *options, ranks=ranks)
        fetched = [json.loads(line)["fetch"] for line in pirogue.output(done).splitlines()]
        return Outcome(fetched, read_checkpoint(out)[1], done.stderr)


def whole(results: list[object]) -> list[object]:
    crashes = {index: result.reason for index, result in enumerate(results) if isinstance(result, Crash)}
    assert not crashes, f"Paddle: {crashes}"
    return results


def initialise(main: bytes, startup: bytes, loss: str) -> Network:
    session, program = paddle2.Session(), legacy.parse(startup)
    names = list(legacy.parameters(program))
    session.execute(program, names)
    return Network(main, startup, loss, {name: session.get(name).array for name in names})


def build(recipes: Sequence[Sequence[object]], module: str = "harness.trainable") -> list[Network]:
    """A network for each recipe: the arguments of the module's `programs`, which gives the bytes of the main and
    startup programs and the name of the loss. The module is imported only in a child process."""

    def compute(missing: list[Sequence[object]]) -> list[object]:
        return whole(
            paddle2.isolated(lambda r: initialise(*importlib.import_module(module).programs(*r)), missing)
        )

    spec = importlib.util.find_spec(module)
    assert spec and spec.origin
    sources = sorted(
        {Path(spec.origin), Path(__file__).with_name("trainable.py")}
    )  # the others build on that one
    return cached_map(compute, recipes, salt=[*sources, inspect.getsource(initialise)])


@dataclass
class Lesson:
    """Steps on rows in order, wrapping round. `rates` sets the learning rate before each, as a scheduler does."""

    network: Network
    data: Arrays
    batch_size: int
    steps: int
    rates: Sequence[float] = ()


def teach(lesson: Lesson) -> Outcome:
    network, session, fetched = lesson.network, paddle2.Session(), []
    main = legacy.parse(network.main)
    for name, array in network.weights.items():
        session.set(name, Tensor(array))
    for step in range(lesson.steps):
        if lesson.rates:
            session.set("learning_rate_0", Tensor(np.float32(lesson.rates[step])))
        rows = np.arange(step * lesson.batch_size, (step + 1) * lesson.batch_size)
        feeds = {name: Tensor(array.take(rows, 0, mode="wrap")) for name, array in lesson.data.items()}
        fetched.append({network.loss: session.run(main, feeds, [network.loss])[0].array.item()})
    return Outcome(fetched, {name: session.get(name).array for name in network.weights})


def in_paddle(lessons: Sequence[Lesson]) -> list[Outcome]:
    return cached_map(
        lambda missing: whole(paddle2.isolated(teach, missing)), lessons, salt=inspect.getsource(teach)
    )


def driven(network: Network, theirs: Outcome) -> dict[str, np.ndarray]:
    """For each parameter under Adam, the elements with a real gradient. Adam moves the others just as far, in the
    direction that rounding gives them, so only their moments can be compared."""
    names = [name for name in network.trainable() if f"{name}_moment1_0" in theirs.weights]
    sizes = {name: np.abs(theirs.weights[f"{name}_moment1_0"]) for name in names}
    largest = max((size.max() for size in sizes.values()), default=0)
    return {name: size > agreement.CONVOLUTION * largest for name, size in sizes.items()}


def assert_same_training(network: Network, ours: Outcome, theirs: Outcome) -> None:
    """Compares the losses, and how far each variable has moved: a few steps leave the weights themselves nearly
    as they were. What moves only by rounding, as a bias before a normalisation does, is held to that."""
    agreement.assert_agree([Tensor(ours.series(network.loss))], [Tensor(theirs.series(network.loss))])
    moves = {name: theirs.weights[name] - first for name, first in network.weights.items()}
    largest = max(np.abs(moves[name]).max() for name in network.trainable())
    assert largest > 0, "the reference has learnt nothing"
    compared = driven(network, theirs)
    for name, move in moves.items():
        got, expected = ours.weights[name], theirs.weights[name]
        assert (got.dtype, got.shape) == (expected.dtype, expected.shape), name
        rounding = 1e-6 * max(largest, np.abs(expected).max())
        error = np.abs(got - expected).max(where=compared.get(name, True), initial=0)
        allowed = agreement.MODEL * np.abs(move).max() + rounding
        assert error <= allowed, f"{name} is off by {error}, after moving by {np.abs(move).max()}"
