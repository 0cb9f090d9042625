"""Runs a page's commands, and checks those that cannot run here."""

import functools
import re
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path

from docs import machine
from docs.blocks import Block
from docs.page import Page
from docs.snippets import with_mark
from harness import mpi
from harness.paths import ROOT

SECONDS = 1200
PRELUDE = "set -eo pipefail; trap 'echo \"line $LINENO: exit status $?\" >&2' ERR; "
AS_ROOT = 'sudo() { "$@"; }; '


def strictly(lines: list[str]) -> Iterator[str]:
    """The shell goes on when `a` fails in `a && b`, so the line after such a command asks for its status."""
    is_chain = is_open = False
    for line in [*lines, ""]:
        yield f"(exit $?); {line}" if is_chain and not is_open else line
        is_chain = (is_chain and is_open) or ("&&" in line and "<<" not in line)
        is_open = bool(re.search(r"(\\|&&|\||\bdo|\bthen)\s*$", line))


@functools.cache
def steps_of_ci() -> list[str]:
    return re.findall("^step (.*)", (ROOT / ".ci/run").read_text(), re.M)


def commands_of(block: Block) -> list[str]:
    """A line that is a step of CI runs there; here it would start these tests again."""
    lines = [":" if line.split("#")[0].strip() in steps_of_ci() else line for line in block.text.splitlines()]
    commands = list(strictly(lines))
    if block.needs == "the checkout":
        commands[0] = f"pushd {shlex.quote(str(ROOT))}; {commands[0]}"
        commands[-1] += "popd"
    return commands


def script_of(page: Page) -> str:
    """Its lines have the numbers that they have on the page."""
    lines = [""] * (len(page.path.read_text().splitlines()) + 1)
    for block in page.blocks:
        if block.file:
            source = page.scratch / f"block{block.line}"
            source.write_text(with_mark(block))
            lines[block.line - 1] = shlex.join(["install", "-D", str(source), str(page.folder / block.file)])
        elif block.language == "sh" and block.line not in page.left_out:
            commands = commands_of(block)
            lines[block.line : block.line + len(commands)] = commands
    return "\n".join(lines)


def run_all(page: Page) -> Iterator[str]:
    """One shell runs all the blocks, so a variable or a server lasts to the end of the page."""
    script = script_of(page)
    if "mpirun" in script:
        mpi.require()
    command = ["bash", str(page.scratch / page.path.name)]
    if any(block.needs and block.line not in page.left_out for block in page.blocks):
        command, script = [*machine.prefix_for(page.scratch), *command], AS_ROOT + script
    (page.scratch / page.path.name).write_text(PRELUDE + script)
    with (page.scratch / "output").open("w+", errors="replace") as output:
        shell = subprocess.Popen(
            command,
            cwd=page.folder,
            env=page.environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            text=True,
            start_new_session=True,
        )
        try:
            shell.wait(SECONDS)
        finally:
            mpi.kill(shell)
        output.seek(0)
        if shell.returncode:
            yield f"a command failed:\n{output.read()[-4000:]}"


@functools.cache
def build_files() -> str:
    patterns = ["CMakeLists.txt", "*/CMakeLists.txt", "cmake/**/*.cmake", "packaging/*.cmake"]
    return "".join(path.read_text() for pattern in patterns for path in ROOT.glob(pattern))


@functools.cache
def help_of(program: Path, command: str) -> str:
    return subprocess.run([program, command, "--help"], capture_output=True, text=True).stdout


def missing_names(code: str) -> Iterator[str]:
    """The scripts, examples and build options that it names must exist."""
    for path in re.findall(r"(?<![\w/.$-])(?:tools|bench|examples|\.ci)/[\w./-]*", code):
        if not (ROOT / path).exists():
            yield f"there is no {path}"
    for option in re.findall(r"-D(PIROGUE_\w+)", code):
        if not re.search(rf"\b{option}\b", build_files()):
            yield f"there is no build option {option}"


def calls_of_pirogue(text: str) -> Iterator[list[str]]:
    for line in text.replace("\\\n", " ").splitlines():
        words = shlex.shlex(line, posix=True, punctuation_chars=True)
        words.whitespace_split = True
        call: list[str] = []
        for word in [*words, ";"]:
            if word[:1] in tuple("();<>|&"):
                if len(call) > 1:
                    yield call[1:]
                call = []
            elif call or word.split("/")[-1] == "pirogue":
                call.append(word)


def check_without_running(page: Page, block: Block) -> Iterator[str]:
    yield from page.run("bash", "-n", "-c", block.text).stderr.splitlines()
    yield from missing_names(block.text)
    for arguments in calls_of_pirogue(block.text):
        done = page.run("pirogue", *arguments, "--help")  # which parses the options that come before it
        if done.returncode:
            yield done.stderr


def check_span(page: Page, span: str) -> Iterator[str]:
    """A command in the prose has placeholders, so only its names are checked."""
    yield from missing_names(span)
    if call := re.search(r"(?:^|build/|^mpirun .* )pirogue ([a-z]+)\b(.*)", span):
        text = help_of(page.prefix / "bin/pirogue", call[1])
        if not text:
            yield f"there is no command 'pirogue {call[1]}'"
        for option in re.findall(r" (--?[a-z][a-z0-9-]*)", call[2].split("| ")[0]):
            if not re.search(rf" {option}[,\s]", text):
                yield f"'pirogue {call[1]}' has no option {option}"
