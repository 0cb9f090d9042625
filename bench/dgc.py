"""Times the dgc kernel at sparsity 0.999, beside a bare update of u and v and beside torch.topk.

The kernel reads the gradient, u, v and, with weight decay, the parameter. It writes u and v, zeroes the gradient,
selects, writes the message and clears u and v where it sent. The bare update reads the same and writes only u and
v; it is compiled for this processor. torch.topk only selects, unsorted, from magnitudes that are already there.
The first two take turns, each on a fresh normal gradient at every step. A figure is the median of the steps.
"""

import argparse
import functools
import statistics
import subprocess

import report
from harness import environments
from harness.paths import BUILD
from timing import elapsed_ms

TORCH_RUNS = 5


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run dgc", description=__doc__)
    parser.add_argument("--elements", type=int, default=25_000_000)
    parser.add_argument("--threads", nargs="*", type=int, default=[1, 2])
    parser.add_argument("--warm-up", type=int, default=300, help="steps that bring u and v to a steady state")
    parser.add_argument("--steps", type=int, default=100, help="that are timed")
    return parser.parse_args()


def topk_ms(elements: int, threads: int) -> float:
    """Runs in PyTorch's environment."""
    import torch

    torch.set_num_threads(threads)
    torch.manual_seed(0)
    times = []
    for _ in range(TORCH_RUNS):
        magnitudes = torch.randn(elements).abs()
        times.append(elapsed_ms(functools.partial(torch.topk, magnitudes, elements // 1000, sorted=False)))
    return statistics.median(times)


def time_steps(options: argparse.Namespace, threads: int, decay: str) -> tuple[list[float], list[float]]:
    words = [BUILD / "bench" / "dgc_steps", options.elements, threads, options.warm_up, options.steps, decay]
    printed = subprocess.run(list(map(str, words)), check=True, stdout=subprocess.PIPE, text=True).stdout
    times = [float(word) for word in printed.split()]
    return times[::2], times[1::2]


def main() -> None:
    options = parse_arguments()
    rows = []
    for threads in options.threads:
        report.progress(f"torch.topk on {threads} threads")
        topk = environments.call("torch", "dgc:topk_ms", options.elements, threads)
        for decay in "none", "l2":
            report.progress(f"dgc on {threads} threads, decay {decay}")
            kernel, bare = time_steps(options, threads, decay)
            ours, floor = statistics.median(kernel), statistics.median(bare)
            figures = [ours, max(kernel), floor, ours / floor, topk, topk / ours]
            rows.append([str(threads), decay, *map(report.figure, figures)])
    heading = [
        "Threads",
        "Decay",
        "dgc",
        "Slowest step",
        "Bare update",
        "dgc / bare",
        "torch.topk",
        "topk / dgc",
    ]
    report.print_table(f"{options.elements:,} floats, in milliseconds, on {report.machine()}", heading, rows)


if __name__ == "__main__":
    main()
