"""Times every change of placement of a matrix on a 2x2 mesh beside PyTorch DTensor, and planning on 4,096 ranks."""

import argparse
import itertools
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from harness import mpi
from harness.paths import BUILD, python_of
from report import figure, machine, print_table, progress

DRIVER = BUILD / "reshard-bench"
LARGE_MESHES = [("4096", "4096"), ("64x64", "64x64"), ("2x2048", "64x64"), ("16x16x16", "16x16x16")]


def layouts(kinds: Sequence[str], axes: int) -> list[str]:
    return [",".join(words) for words in itertools.product(kinds, repeat=axes)]


def changes() -> list[tuple[str, str]]:
    pairs = itertools.product(layouts(["R", "P", "S0", "S1"], 2), layouts(["R", "S0", "S1"], 2))
    return [pair for pair in pairs if pair[0] != pair[1] and not {"S0,S0", "S1,S1"} & set(pair)]


def figures(done: subprocess.CompletedProcess[str]) -> list[list[float]]:
    if done.returncode:
        sys.exit(done.stderr)
    return [[float(word) for word in line.split()] for line in done.stdout.splitlines()]


def compare(side: int, runs: int) -> None:
    pairs = changes()
    progress("Pirogue")
    words = [word for before, after in pairs for word in (side, "2x2", before, "2x2", after)]
    ours = figures(mpi.run(4, [DRIVER, "run", runs, *words], timeout=3600))
    progress("DTensor")
    with tempfile.TemporaryDirectory() as folder:
        peer = [
            python_of("torch"),
            Path(__file__).with_name("reshard_peer.py"),
            f"{folder}/store",
            runs,
            side,
        ]
        theirs = figures(
            mpi.run(4, [*peer, *itertools.chain(*pairs)], timeout=3600, env={"GLOO_SOCKET_IFNAME": "lo"})
        )

    rows, ratios = [], []
    for (before, after), (our_sum, *our_ms), (their_sum, *their_ms) in zip(pairs, ours, theirs, strict=True):
        if our_sum != their_sum:
            sys.exit(f"{before} to {after}: the checksums of the results differ")
        medians = statistics.median(our_ms), statistics.median(their_ms)
        ratios.append(medians[1] / medians[0])
        rows.append([before, after, *map(figure, medians), figure(ratios[-1])])
    title = f"float32 [{side}, {side}] on a 2x2 mesh: median ms of the slowest rank ({machine()})"
    print_table(title, ["From", "To", "Pirogue", "DTensor", "Speed-up"], rows)
    mean = figure(statistics.geometric_mean(ratios))
    print(f"\nGeometric mean of the {len(ratios)} speed-ups: {mean}; least: {figure(min(ratios))}")


def planning_row(mesh: str, to_mesh: str, runs: int) -> list[str]:
    """Lengths that divide evenly, and lengths that do not, for the first, the middle and the last rank."""
    progress(f"planning on {mesh}")
    axes = mesh.count("x") + 1
    sources = layouts(["R", "P", "S0", "S1"] if axes < 3 else ["R", "P", "S0"], axes)
    targets = layouts(["R", "P", "S0", "S1"] if axes < 3 else ["R", "S1"], axes)
    cases = list(itertools.product(["65536", "50001"], [mesh], sources, [to_mesh], targets))
    done = subprocess.run(
        [DRIVER, "plan", str(runs), *itertools.chain(*cases)], capture_output=True, text=True
    )
    slowest = [
        max(statistics.median(ms[i : i + runs]) for i in range(0, len(ms), runs)) for ms in figures(done)
    ]
    worst, (_, _, before, _, after) = max(zip(slowest, cases, strict=True))
    return [
        mesh,
        to_mesh,
        str(len(cases)),
        figure(statistics.median(slowest)),
        figure(worst),
        f"{before} to {after}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run reshard", description=__doc__)
    parser.add_argument(
        "--side", type=int, default=4096, help="of the matrix, an even number (default: 4096, 64 MiB)"
    )
    parser.add_argument("--runs", type=int, default=3, help="timed runs of each change (default: 3)")
    parser.add_argument("--only", choices=["changes", "planning"])
    options = parser.parse_args()
    if options.only != "planning":
        compare(options.side, options.runs)
    if options.only != "changes":
        rows = [planning_row(mesh, to_mesh, options.runs) for mesh, to_mesh in LARGE_MESHES]
        heading = ["Mesh", "To mesh", "Cases", "Median", "Worst", "Worst case"]
        print_table("One rank's plan on 4,096 ranks, in ms", heading, rows)


if __name__ == "__main__":
    main()
