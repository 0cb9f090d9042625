"""Runs a module of cases as one job, and reads what job.report wrote on each rank."""

import json
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType

from harness import mpi


def gather(
    module: ModuleType, ranks: int, folder: Path, env: Mapping[str, str] | None = None
) -> list[dict[str, str]]:
    """For each rank, how each case went."""
    mpi.run_module(ranks, module.__name__, folder, env=env)
    return [json.loads((folder / f"{rank}.json").read_text()) for rank in range(ranks)]


def check(module: ModuleType, ranks: int, folder: Path, env: Mapping[str, str] | None = None) -> None:
    found = gather(module, ranks, folder, env)
    failures = [
        f"{case.__name__} on rank {rank}: {of_rank[case.__name__]}"
        for case in module.CASES
        for rank, of_rank in enumerate(found)
        if of_rank[case.__name__] != "ok"
    ]
    assert not failures, "\n".join(failures)
