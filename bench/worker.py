"""An object that lives in a process of its own, in one of the environments that tools/venv.sh makes."""

import importlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from typing import Any

from harness.paths import PYTHON_PATH, python_of


class WorkerError(Exception):
    """The call failed; this is the last thing that the process printed."""


class Worker:
    """Between calls the process is stopped, so that threads that spin take no time from the others."""

    def __init__(self, environment: str, kind: str) -> None:
        """`kind` names the class, as "module:name"."""
        self.log = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the process)
        self.process = subprocess.Popen(
            [python_of(environment), __file__, kind],
            env=os.environ | PYTHON_PATH | {"OPENBLAS_NUM_THREADS": "1"},  # NumPy's threads spin too
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
        )

    def call(self, method: str, *arguments: object) -> Any:  # noqa: ANN401
        assert self.process.stdin and self.process.stdout
        self.process.send_signal(signal.SIGCONT)
        try:
            pickle.dump((method, arguments), self.process.stdin)
            self.process.stdin.flush()
            result = pickle.load(self.process.stdout)
        except (BrokenPipeError, EOFError):
            self.log.seek(0)
            printed = [line.strip() for line in self.log.read().decode(errors="replace").splitlines()]
            last = next((line for line in reversed(printed) if line), "it printed nothing")
            raise WorkerError(f"status {self.process.wait()}: {last[:200]}") from None
        self.process.send_signal(signal.SIGSTOP)
        return result

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self.log.close()


def serve(kind: str) -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # libraries print
    module, name = kind.split(":")
    served = getattr(importlib.import_module(module), name)()
    calls = os.fdopen(0, "rb")
    while calls.peek(1):
        method, arguments = pickle.load(calls)
        pickle.dump(getattr(served, method)(*arguments), answers)
        answers.flush()


if __name__ == "__main__":
    serve(sys.argv[1])
