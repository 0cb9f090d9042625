"""Times loading and translating legacy programs, beside Paddle 3's own parser and translate_to_pir.

The first table has real programs, without weights. The second has made-up ones of growing size, to show whether
time and memory are linear. Each round is a new process; a figure is the best of the rounds, and excludes imports.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

import report
from harness import environments, legacy
from harness.paths import CORPUS
from harness.tensor import Tensor
from translation_round import Round

PROGRAMS = [
    "mobilenet_v2/__model__",
    "pplcnet_doc_ori/inference.pdmodel",
    "ppocr_v4_det/inference.pdmodel",
    "ppocr_v4_rec/inference.pdmodel",
    "picodet_s_320/model.pdmodel",
    "ppyoloe_l/model.pdmodel",
]
ATTRIBUTES: dict[str, list[tuple[str, str, object]]] = {
    "conv2d": [
        ("strides", "INTS", [1, 1]),
        ("paddings", "INTS", [0, 0]),
        ("dilations", "INTS", [1, 1]),
        ("groups", "INT", 1),
        ("data_format", "STRING", "NCHW"),
        ("padding_algorithm", "STRING", "EXPLICIT"),
    ],
    "relu": [],
    "elementwise_add": [("axis", "INT", -1)],
    "scale": [("scale", "FLOAT", 0.5), ("bias", "FLOAT", 0), ("bias_after_scale", "BOOLEAN", True)],
}
ENVIRONMENTS = {"pirogue": "paddle2", "paddle3": "paddle3"}  # Pirogue's binding needs only NumPy


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run translation", description=__doc__)
    parser.add_argument("--programs", nargs="*", default=PROGRAMS, help="paths under corpus/programs")
    parser.add_argument("--sizes", nargs="*", type=int, default=[10_000, 100_000], help="numbers of ops")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=0.5, help="of repeats in each round")
    return parser.parse_args()


def write_residual_network(prefix: Path, op_count: int) -> Path:
    """Blocks of four ops, each with a weight of its own."""
    program = legacy.new_program()
    block = program.blocks[0]
    value, weight = Tensor(np.empty((1, 8, 4, 4), np.float32)), Tensor(np.empty((8, 8, 1, 1), np.float32))

    def add(op_type: str, output: str, **inputs: str) -> str:
        name = f"{op_type}_{len(block.ops)}.tmp_0"
        legacy.declare(block, name, value)
        named = {slot: [variable] for slot, variable in inputs.items()}
        op = block.ops.add(type=op_type, inputs=legacy.slots(named), outputs=legacy.slots({output: [name]}))
        for attribute in ATTRIBUTES[op_type]:
            legacy.add_attribute(op, *attribute)
        return name

    last = "x"
    legacy.declare(block, last, value)
    for index in range(op_count // 4):
        legacy.declare(block, f"conv_{index}.w_0", weight)
        block.vars[-1].persistable = True
        product = add("conv2d", "Output", Input=last, Filter=f"conv_{index}.w_0")
        last = add("scale", "Out", X=add("elementwise_add", "Out", X=add("relu", "Out", X=product), Y=last))
    return legacy.save(prefix, legacy.with_ends(program, ["x"], [last])).program


def best_rounds(path: Path, engines: list[str], arguments: argparse.Namespace) -> list[Round]:
    rounds: dict[str, list[Round]] = {engine: [] for engine in engines}
    for number in range(arguments.rounds):
        for engine in engines:
            report.progress(f"{path}: round {number + 1} of {arguments.rounds}, {engine}")
            rounds[engine].append(
                environments.call(
                    ENVIRONMENTS[engine], "translation_round:measure", engine, path, arguments.seconds
                )
            )
    return [Round(min(r.ms for r in found), min(r.added_mb for r in found)) for found in rounds.values()]


def program_row(name: str, arguments: argparse.Namespace) -> list[str]:
    path = CORPUS / "programs" / name
    op_count = sum(len(block.ops) for block in legacy.read(path).blocks)
    ours, theirs = best_rounds(path, ["pirogue", "paddle3"], arguments)
    figures = [path.stat().st_size / 1e3, ours.ms, theirs.ms, theirs.ms / ours.ms]
    return [f"`{path.parent.name}`", str(op_count), *map(report.figure, figures)]


def size_row(op_count: int, arguments: argparse.Namespace) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        [ours] = best_rounds(write_residual_network(Path(folder, "model"), op_count), ["pirogue"], arguments)
    per_op = [1e3 * ours.ms / op_count, 1024 * ours.added_mb / op_count]
    figures = [ours.ms, ours.added_mb, *per_op]
    return [f"{op_count:,}", *map(report.figure, figures)]


def main() -> None:
    arguments = parse_arguments()
    if arguments.programs:
        report.require_corpus()
    print(f"{report.machine()}. The ratio is Paddle 3's time divided by Pirogue's.")
    heading = ["Program", "Ops", "KB", "Pirogue, ms", "Paddle 3, ms", "Ratio"]
    report.print_table(
        "Real programs", heading, [program_row(name, arguments) for name in arguments.programs]
    )
    heading = ["Ops", "ms", "Added peak memory, MB", "µs an op", "KB an op"]
    report.print_table(
        "Pirogue on growing programs", heading, [size_row(count, arguments) for count in arguments.sizes]
    )


if __name__ == "__main__":
    main()
