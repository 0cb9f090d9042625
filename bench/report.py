"""What the benchmarks share: the machine's description, peak memory, the corpus, and Markdown tables."""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from harness.paths import CORPUS


def require_corpus() -> None:
    if not CORPUS.is_dir():
        sys.exit(f"The models are in {CORPUS}, which is missing. PIROGUE_SHARED names the folder above it.")


def machine() -> str:
    found = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{found.group(1) if found else os.uname().machine}, {len(os.sched_getaffinity(0))} cores"


def status_megabytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def resident_megabytes() -> float:
    return status_megabytes("VmRSS")


def peak_megabytes() -> float:
    """Of this process since it began. ru_maxrss would include the process that started it."""
    return status_megabytes("VmHWM")


def figure(value: float) -> str:
    return f"{value:.3g}" if value < 100 else f"{value:.0f}"


def progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\033[K{text}", end="", file=sys.stderr, flush=True)


def print_table(title: str, heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    progress("")
    print(f"\n{title}\n")
    for row in heading, ["---"] * len(heading), *rows:
        print(f"| {' | '.join(row)} |")
