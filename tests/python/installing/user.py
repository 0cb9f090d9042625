"""Someone who has Pirogue but not its checkout: their commands see the source and build folders empty."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from harness import digits, installed, models, mpi, paddle2
from harness.paths import BUILD, ROOT
from harness.selection import need
from harness.tensor import Tensor

# The mounts exist only in the command's own namespace, so other tests go on using the checkout.
UNSHARE = ["unshare", "--mount", *(["--map-root-user"] if os.geteuid() else [])]
HIDE = 'mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && shift 2 && exec "$@"'


class User:
    def __init__(self, folder: Path) -> None:
        can_unshare = subprocess.run([*UNSHARE, "true"]).returncode == 0
        need(can_unshare, "a mount namespace, in which to hide the checkout")
        mpi.require()
        self.folder = folder
        self.environment = installed.bare_environment()
        shutil.copytree(Path(__file__).parent / "app", folder / "app")
        shutil.copytree(ROOT / "examples/gap", folder / "app/gap")
        shutil.copytree(digits.FOLDER, folder / "digits")
        self.scores = paddle2.run(digits.MODEL, digits.FEEDS)[0].array

    def attempt(self, *command: object) -> subprocess.CompletedProcess[str]:
        words = list(map(str, [*UNSHARE, "sh", "-c", HIDE, "sh", BUILD, ROOT, *command]))
        return subprocess.run(
            words, cwd=self.folder, env=self.environment, capture_output=True, errors="surrogateescape"
        )

    def run(self, *command: object) -> str:
        done = self.attempt(*command)
        assert done.returncode == 0, f"{command}\n{done.stdout[-4000:]}{done.stderr}"
        return done.stdout

    def clear_results(self) -> None:
        shutil.rmtree(self.folder / "result", ignore_errors=True)
        (self.folder / "result").mkdir()

    def expect(self, result: str, factor: int) -> None:
        models.assert_agree(
            [Tensor(np.load(self.folder / "result" / result))], [Tensor(self.scores * factor)]
        )

    def check_command(self, pirogue: object) -> None:
        self.clear_results()
        self.run(pirogue, "translate", "digits", "-o", "result/digits.json")
        self.run(pirogue, "run", "result/digits.json", "--input", "image=digits/sample.npy", "-o", "result")
        self.expect("0.npy", 1)
        self.run(
            "mpirun", "-n", 2, pirogue, "run", "app/sum.pir", "-i", "result/0.npy", "-o", "result/{rank}"
        )
        self.expect("0/0.npy", 2)
        self.expect("1/0.npy", 2)

    def check_program(self, *command: object) -> None:
        self.clear_results()
        self.run("mpirun", "-n", 2, *command)
        self.expect("sum0.npy", 3)
        self.expect("sum1.npy", 3)

    def check_project(self, *options: str) -> None:
        """Builds app/ with CMake, and does the main job with all that it gets from Pirogue."""
        self.run("cmake", "-S", "app", "-B", "built", "-G", "Ninja", *options)
        self.run("cmake", "--build", "built", "--parallel", len(os.sched_getaffinity(0)))
        self.check_command("built/pirogue")  # a link to it
        self.check_program("built/shared")
        self.check_program("built/static")
        assert "[libpirogue.so.0]" in self.run("readelf", "--dynamic", "built/shared")
        assert "libpirogue" not in self.run("readelf", "--dynamic", "built/static")

        gap = ["app/gap/model.pir", "--ops-library", "built/libgap.so"]
        self.run("built/pirogue", "run", *gap, "--input", "digits/sample.npy", "-o", "result")
        assert np.load(self.folder / "result/0.npy") == pytest.approx(np.load(digits.SAMPLE).mean())
