"""Times a model on `pirogue serve`, over loopback, beside the same number of runners in the caller's process.

The two take turns, and each row is its round with the most runs a second. The CPU time is that of the client
and the server together; unlike the other figures, it means something on a busy machine.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import report
from harness import corpus
from harness.paths import BUILD
from service.servers import Server

HEADING = [
    "Runners",
    "Where",
    "Calls in flight",
    "Runs/s",
    "Of local",
    "Median, ms",
    "99th percentile, ms",
    "CPU per run, ms",
]


@dataclass
class Round:
    rate: float
    median: float
    tail: float
    cpu_ms: float
    output: np.ndarray


def cpu_seconds(server: Server | None) -> float:
    threads = Path(f"/proc/{server.process.pid}/task").iterdir() if server else []
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9


def measure(model: Path, folder: Path, callers: int, seconds: float, server: Server | None) -> Round:
    command = [BUILD / "bench/call_times", model, folder / "in.npy", folder / "out.npy", callers, seconds]
    before = cpu_seconds(server)
    words = list(map(str, [*command, server.address] if server else command))
    wall, cpu, *times = map(float, subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout.split())
    cpu += cpu_seconds(server) - before
    median, tail = np.percentile(times, [50, 99])
    return Round(len(times) / wall, median, tail, 1000 * cpu / len(times), np.load(folder / "out.npy"))


def compare(model: Path, folder: Path, runners: int, arguments: argparse.Namespace) -> list[list[str]]:
    with Server(model, "--workers", runners) as server:
        ways = [(runners, None), (runners, server), (2 * runners, server)]
        rounds = [
            [measure(model, folder, callers, arguments.seconds, where) for callers, where in ways]
            for _ in range(arguments.rounds)
        ]
    best = [max(turns, key=lambda turn: turn.rate) for turns in zip(*rounds, strict=True)]
    if not all(np.array_equal(turn.output, best[0].output) for turn in best):
        sys.exit("The server's result is not the local one.")
    return [
        [
            str(runners),
            "Server" if where else "Local",
            str(callers),
            report.figure(turn.rate),
            f"{turn.rate / best[0].rate:.0%}",
            *map(report.figure, (turn.median, turn.tail, turn.cpu_ms)),
        ]
        for (callers, where), turn in zip(ways, best, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run remote", description=__doc__)
    parser.add_argument("--model", default="ppocr_v2_rec_en", help="one of the corpus that has one input")
    parser.add_argument("--runners", type=int, nargs="+", default=sorted({1, len(os.sched_getaffinity(0))}))
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=1, help="of each round")
    arguments = parser.parse_args()
    report.require_corpus()
    case = corpus.case(arguments.model)
    [image] = case.feeds(picture="word_10.png").values()
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder, "in.npy"), image.array)
        rows = [
            row
            for count in arguments.runners
            for row in compare(case.model.program, Path(folder), count, arguments)
        ]
    size = "x".join(map(str, image.array.shape))
    report.print_table(
        f"`{arguments.model}` {size}, one thread for each runner ({report.machine()})", HEADING, rows
    )


if __name__ == "__main__":
    main()
