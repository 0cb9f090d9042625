"""Lines of the `pirogue` command that must succeed or fail, and tiny models for them."""

import shlex
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from harness import legacy, pirogue
from harness.tensor import Tensor

# Its type, its inputs by slot, its output, and perhaps its real attributes.
Op = tuple[str, Mapping[str, str], str] | tuple[str, Mapping[str, str], str, Mapping[str, float]]


def launch(line: str) -> subprocess.CompletedProcess[str]:
    return pirogue.attempt(*shlex.split(line))


def succeeds(line: str) -> str:
    done = launch(line)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def fails(line: str, status: int = 1) -> str:
    done = launch(line)
    assert (done.returncode, done.stdout) == (status, ""), done.stderr
    assert done.stderr.startswith("pirogue: ")
    return done.stderr


def save_model(
    prefix: Path,
    inputs: Mapping[str, np.ndarray | Tensor],
    ops: Sequence[Op],
    outputs: Sequence[str],
    weights: Mapping[str, np.ndarray] | None = None,
) -> Path:
    """A legacy program, whose feed ops come first."""
    program = legacy.new_program()
    block = program.blocks[0]
    for name, value in {**inputs, **(weights or {})}.items():
        legacy.declare(block, name, value if isinstance(value, Tensor) else Tensor(value))
        block.vars[-1].persistable = name not in inputs
    for described in ops:
        kind, slots, output = described[:3]
        if all(var.name != output for var in block.vars):
            legacy.declare(block, output)
        arguments = legacy.slots({slot: [name] for slot, name in slots.items()})
        op = block.ops.add(type=kind, inputs=arguments, outputs=legacy.slots({"Out": [output]}))
        for name, number in described[3].items() if len(described) > 3 else ():
            legacy.add_attribute(op, name, "FLOAT", number)
    return legacy.save(prefix, legacy.with_ends(program, inputs, outputs), weights).program


def write_program(path: str, inputs: Mapping[str, str], *ops: str) -> str:
    """PIR text. Each input has a type such as "-1x3xf32", and the value %out is fetched."""
    feeds = [
        f'(%{name}) = "pd_op.feed" () {{col:{column},name:"{name}"}} : () -> tensor<{kind}>'
        for column, (name, kind) in enumerate(inputs.items())
    ]
    Path(path).write_text("\n".join([*feeds, *ops, '(%fetched) = "pd_op.fetch" (%out) {col:0,name:"out"}']))
    return path


def write_echo(kind: str) -> str:
    """A program that gives its input, x, back."""
    return write_program("echo.pir", {"x": kind}, '(%out) = "pd_op.assign" (%x) {}')


def output_of(line: str) -> np.ndarray:
    succeeds(f"{line} -o outputs")
    return np.load("outputs/0.npy")
