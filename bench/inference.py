"""Times Pirogue beside Paddle Inference and OpenVINO, and checks that all of them give Paddle's answer.

Every engine is driven from Python, in a new process for each round, and the engines take turns. A figure is the
best of the rounds. Python's start-up and the imports are not timed, but are part of every engine's memory.
"""

import argparse
import itertools
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import report
from harness import agreement, corpus, environments, legacy, paddle2
from harness.paths import CORPUS
from harness.tensor import Model
from timing import Round

# The shape of the input, and the picture that fills it.
MODELS = {
    "ppocr_v3_det": ([1, 3, 640, 640], "img_195.jpg"),
    "ppocr_v2_cls": ([1, 3, 48, 192], "word_10.png"),
    "ppocr_v2_rec_en": ([1, 3, 32, 320], "word_10.png"),
}
ENGINES = {
    "pirogue": "Pirogue",
    "paddle2": "Paddle Inference 2.6",
    "paddle3": "Paddle Inference 3",
    "openvino": "OpenVINO",
}
TABLES = {
    "steady_ms": "Steady state, ms (the median of a round)",
    "start_ms": "Load plus first run, ms",
    "peak_mb": "Peak resident memory, MB",
}

Rounds = dict[tuple[str, int, str], list[Round]]  # by model, threads and engine


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run inference", description=__doc__)
    peers = list(ENGINES)[1:]
    parser.add_argument("--models", nargs="+", choices=list(MODELS), default=list(MODELS))
    parser.add_argument("--peers", nargs="*", choices=peers, default=peers)
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=1, help="of steady state in each round")
    return parser.parse_args()


def with_declared_shape(model: Model, shape: list[int], folder: Path) -> Model:
    """OpenVINO folds the declared input size into the program, and ppocr_v2_cls declares another than it is fed."""
    program = legacy.read(model.program)
    declared = next(var for var in program.blocks[0].vars if var.name == "x")
    declared.type.lod_tensor.tensor.dims[:] = shape
    copy = legacy.save(folder / "model", program)
    return Model(copy.program, Path(shutil.copy(str(model.params), folder / "model.pdiparams")))


def measure(name: str, threads: int, engine: str, seconds: float) -> Round:
    shape, picture = MODELS[name]
    case = corpus.case(name).resized({"x": shape})
    feeds = case.feeds(picture=picture)
    environment = "openvino" if engine == "pirogue" else engine  # Pirogue's binding needs only NumPy
    with tempfile.TemporaryDirectory() as folder:
        model = with_declared_shape(case.model, shape, Path(folder)) if engine == "openvino" else case.model
        result = environments.call(environment, "timing:measure", engine, model, feeds, threads, seconds)
    if wrong := agreement.differences(result.outputs, paddle2.run(case.model, feeds), agreement.MODEL):
        sys.exit(f"{ENGINES[engine]} is wrong on {name}: {wrong[0]}")
    return result


def print_tables(rounds: Rounds, arguments: argparse.Namespace) -> None:
    print(f"{report.machine()}. In brackets: the peer's figure divided by Pirogue's.")
    engines = ["pirogue", *arguments.peers]
    for field, title in TABLES.items():
        rows = []
        for name, threads in itertools.product(arguments.models, arguments.threads):
            ours, *theirs = (min(getattr(r, field) for r in rounds[name, threads, e]) for e in engines)
            size = "x".join(map(str, MODELS[name][0][2:]))
            cells = [f"{report.figure(value)} ({value / ours:.2f})" for value in theirs]
            rows.append([f"`{name}` {size}", str(threads), report.figure(ours), *cells])
        report.print_table(title, ["Model", "Threads", *(ENGINES[engine] for engine in engines)], rows)


def main() -> None:
    arguments = parse_arguments()
    if not CORPUS.is_dir():
        sys.exit(f"The models are in {CORPUS}, which is missing. PIROGUE_SHARED names the folder above it.")
    rounds: Rounds = defaultdict(list)
    turns = list(itertools.product(arguments.models, arguments.threads, ["pirogue", *arguments.peers]))
    for number, (name, threads, engine) in itertools.product(range(arguments.rounds), turns):
        report.progress(f"round {number + 1} of {arguments.rounds}: {name}, {threads} threads, {engine}")
        rounds[name, threads, engine].append(measure(name, threads, engine, arguments.seconds))
    print_tables(rounds, arguments)


if __name__ == "__main__":
    main()
