"""`pirogue serve` on a free port of loopback, and small programs for it."""

import re
import socket
import subprocess
from pathlib import Path
from typing import Self

import numpy as np

from harness.command import Op
from harness.paths import BUILD, ROOT
from harness.tensor import Tensor
from service import wire

DOUBLER = ROOT / "tests/service/doubler.pir"
A_WHILE, FOR_EVER = 1_000_000, 2**62  # for the doubler to count to
X = Tensor(np.array([[1], [2]], "f4"), [[0, 1, 2]])


def doubling(x: Tensor = X, n: int = 0) -> wire.Message:
    return wire.task({"x": x, "n": Tensor(np.array([n]))})


def assert_doubles(connection: wire.Connection, **options: object) -> None:
    assert connection.call(doubling(), **options).outputs()["y"].array.tolist() == [[2], [4]]


class Server:
    """Use it in a `with` statement, which checks that it ends well unless it was killed."""

    def __init__(self, model: object, *options: object) -> None:
        command = [BUILD / "pirogue", "serve", model, "--listen", "127.0.0.1:0", "--threads", 1, *options]
        pipes = subprocess.PIPE
        self.process = subprocess.Popen(list(map(str, command)), stdout=pipes, stderr=pipes, text=True)
        assert self.process.stdout
        ready = re.fullmatch(r"listening on (127\.0\.0\.1:(\d+))\n", self.process.stdout.readline())
        assert ready, self.kill()
        self.address, self.port = ready[1], int(ready[2])
        self.connections: list[wire.Connection] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *exception: object) -> None:
        try:
            for connection in self.connections:
                connection.close()
            if self.process.poll() is None and not kind:
                self.process.terminate()
            if not kind and self.process.returncode != -9:
                assert self.process.wait(60) == 0, self.kill()
        finally:
            self.kill()

    def kill(self) -> str:
        """Gives its messages."""
        self.process.kill()
        return self.process.communicate()[1]

    def connect(self) -> wire.Connection:
        self.connections.append(wire.Connection(socket.create_connection(("127.0.0.1", self.port))))
        return self.connections[-1]

    def resident_kilobytes(self) -> int:
        return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0])


def scale(source: str, target: str, factor: float) -> Op:
    return "scale", {"X": source}, target, {"scale": factor}


def add(first: str, second: str, target: str) -> Op:
    return "elementwise_add", {"X": first, "Y": second}, target
