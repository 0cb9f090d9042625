"""A page under test, and the scratch folder in which its reader works."""

import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from docs import machine
from docs.blocks import Block, parse
from harness import installed
from harness.paths import BUILD, CACHE, ROOT, SHARED


class Page:
    def __init__(self, path: Path, scratch: Path, prefix: Path, find_shared: Callable[[], Path]) -> None:
        self.path, self.scratch, self.prefix, self.find_shared = path, scratch, prefix, find_shared
        self.blocks, self.spans = parse(path.read_text())
        self.folder = scratch / "work"
        homes = {"HOME": str(scratch / "home"), "XDG_CACHE_HOME": str(CACHE.parent)}  # OpenCL's, above all
        self.environment = installed.environment(prefix) | homes | {"PIROGUE_SHARED": str(SHARED)}
        self.c_flags: list[str] = []  # for the snippets, beside those for the public API
        self.left_out: dict[int, str] = {}  # by a block's line, what it lacks here
        if any(block.needs for block in self.blocks) and (lack := machine.lack(scratch)):
            self.left_out = {block.line: lack for block in self.blocks if block.needs}
        (scratch / "home").mkdir()
        (scratch / "home/.cache").symlink_to(CACHE.parent)
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        (self.folder / "build").symlink_to(BUILD)

    @property
    def shared(self) -> Path:
        """The reference folder. Without it, the page is skipped."""
        return self.find_shared()

    def blocks_with(self, text: str) -> list[Block]:
        holders = [block for block in self.blocks if text in block.text]
        assert holders, f"no block of {self.path.name} has {text!r}"
        return holders

    def replace(self, old: str, new: str) -> None:
        """Changes the page's blocks, to shorten a job or to choose a port, a path or a device."""
        for block in self.blocks_with(old):
            block.text = block.text.replace(old, new)

    def leave_out(self, text: str, lack: str) -> None:
        """The blocks that have `text` are only read, and the page then counts as skipped."""
        self.left_out |= {block.line: lack for block in self.blocks_with(text)}

    def use_private_headers(self) -> None:
        """For a page about Pirogue's own code."""
        self.c_flags += [f"-I{ROOT}", f"-I{BUILD}", "-D_POSIX_C_SOURCE=200809L"]

    def run(self, *command: object) -> subprocess.CompletedProcess[str]:
        words = list(map(str, command))
        return subprocess.run(words, cwd=self.folder, env=self.environment, capture_output=True, text=True)
