"""Runs a program of the build under the system's caps, which end it if it takes too much."""

import resource
import subprocess

from harness.paths import BUILD


def run(
    memory_bytes: int, cpu_seconds: int, program: str, *arguments: str
) -> subprocess.CompletedProcess[str]:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes))
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))

    return subprocess.run([BUILD / program, *arguments], capture_output=True, text=True, preexec_fn=cap)
