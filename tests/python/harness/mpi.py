"""Running a command on several ranks."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence

import pytest

from harness import pirogue
from harness.paths import BUILD, PYTHON_PATH
from harness.selection import need

# Shared memory on one machine, with more ranks than cores.
SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
}


def require() -> None:
    has_plugin = (BUILD / "pirogue-plugins" / "libpirogue-mpi.so").exists()
    need(shutil.which("mpirun") and has_plugin, "Open MPI's mpirun, and the MPI plug-in built against it")


def start(
    ranks: int, command: Sequence[object], env: Mapping[str, str] | None = None
) -> subprocess.Popen[str]:
    """Starts `mpirun -n RANKS COMMAND`. The command may go on with `: -n N OTHER`. End it with `finish`."""
    require()
    return subprocess.Popen(
        ["mpirun", "-n", str(ranks), *map(str, command)],
        env={**os.environ, **SETTINGS, **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def kill(job: subprocess.Popen[str]) -> None:
    """Kills mpirun and its ranks, which are the processes of the session that `start` gave it."""
    for pid in [int(name) for name in os.listdir("/proc") if name.isdigit()]:
        try:
            if os.getsid(pid) == job.pid:
                os.kill(pid, signal.SIGKILL)
        except ProcessLookupError:
            continue


def finish(job: subprocess.Popen[str], timeout: float = 300) -> subprocess.CompletedProcess[str]:
    try:
        out, err = job.communicate(timeout=timeout)
    except subprocess.TimeoutExpired:
        kill(job)
        out, err = job.communicate()
        pytest.fail(f"the job hung for {timeout} seconds: {job.args!r}\n{out}{err}")
    finally:
        if job.poll() is None:
            kill(job)
    return subprocess.CompletedProcess(job.args, job.returncode, out, err)


def run(
    ranks: int, command: Sequence[object], *, timeout: float = 300, env: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    """Gives the outcome, whatever the exit status."""
    return finish(start(ranks, command, env), timeout)


def command(ranks: int, *arguments: object, timeout: float = 300) -> str:
    """Runs `pirogue ARGUMENTS` on each rank and gives the standard output."""
    return pirogue.output(run(ranks, [BUILD / "pirogue", *arguments], timeout=timeout))


def run_module(ranks: int, module: str, *arguments: object, env: Mapping[str, str] | None = None) -> str:
    """Runs `python -m MODULE ARGUMENTS` on each rank and gives the standard output."""
    command = [sys.executable, "-m", module, *arguments]
    return pirogue.output(run(ranks, command, env={**PYTHON_PATH, **(env or {})}))
