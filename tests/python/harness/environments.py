"""Calls a function in another of the environments that tools/venv.sh makes."""

import importlib
import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from harness.paths import PYTHON_PATH, python_of

ERROR_TAIL = 3000


class PeerError(Exception):
    """The call failed; this is the end of what it printed."""


def call(environment: str, function: str, *arguments: object) -> Any:  # noqa: ANN401
    """Gives the result of `function`, named as "module:name", from a new process. Values travel as pickles."""
    with tempfile.NamedTemporaryFile() as exchange:
        Path(exchange.name).write_bytes(pickle.dumps(arguments))
        command = [str(python_of(environment)), "-m", __name__, function, exchange.name]
        done = subprocess.run(command, env=os.environ | PYTHON_PATH, capture_output=True)
        if done.returncode:
            printed = done.stderr.decode(errors="replace")[-ERROR_TAIL:]
            raise PeerError(f"{function} in {environment} ended with status {done.returncode}:\n{printed}")
        return pickle.loads(Path(exchange.name).read_bytes())


def answer(function: str, exchange: Path) -> None:
    module, name = function.split(":")
    result = getattr(importlib.import_module(module), name)(*pickle.loads(exchange.read_bytes()))
    exchange.write_bytes(pickle.dumps(result))


if __name__ == "__main__":
    answer(sys.argv[1], Path(sys.argv[2]))
