"""Runs each case in Pirogue, and makes tests of generators."""

import collections
from dataclasses import dataclass

import numpy as np
import pytest

from differential.draw import Draw
from differential.reference import Answer, answers
from harness import agreement, legacy, pirogue
from harness.isolation import Crash, isolated_map
from harness.paths import BUILD
from harness.selection import case_count

FAILURES_SHOWN = 4


@dataclass
class Way:
    """The first `fed` inputs are fed, as is any with LoD; the rest are weights."""

    name: str
    optimize: bool
    fed: int | None
    terse: bool  # with no default attributes, and with every dimension unknown
    threads: int = 1


WAYS = [
    Way("as-written", optimize=False, fed=None, terse=True),
    Way("optimised", optimize=True, fed=None, terse=True, threads=2),
    Way("with-weights", optimize=True, fed=1, terse=False),
    Way("constant", optimize=True, fed=0, terse=False),
]


def write(answer, way, folder):
    """Gives the model and its feeds."""
    fed = list(answer.inputs)[: way.fed]
    feeds = {name: tensor for name, tensor in answer.inputs.items() if name in fed or tensor.lod}
    weights = {name: tensor.array for name, tensor in answer.inputs.items() if name not in feeds}
    program = legacy.parse(answer.terse if way.terse else answer.full)
    for var in program.blocks[0].vars:
        var.persistable = var.name in weights
        if way.terse:
            dims = var.type.lod_tensor.tensor.dims
            dims[:] = [-1] * len(dims)
    return legacy.save(folder, legacy.with_ends(program, feeds, answer.fetches), weights), feeds


def repeating_command(model, feeds, way):
    words = [BUILD / "pirogue", "run", model.program, "--threads", way.threads]
    for name, tensor in feeds.items():
        path = model.program.with_suffix(f".{name}.npy")
        np.save(path, tensor.array)
        words += ["--input", f"{name}={path}"]
        words += [f"--lod {name}={','.join(map(str, level))}" for level in tensor.lod]
    return " ".join(map(str, words)) + ("" if way.optimize else " --no-optimize")


def fault(model, feeds, way, expected, tolerance):
    """Runs twice, since the second run takes another path and shows whether the first spoilt anything."""
    try:
        with pirogue.Runner(model, optimize=way.optimize, threads=way.threads) as runner:
            for prefix in "", "on the second run, ":
                if found := agreement.differences(runner.run(feeds), expected, tolerance):
                    return prefix + "; ".join(found)
    except pirogue.PirogueError as error:
        return str(error)
    return None


def check_case(index, op, answer, tolerance, folder):
    """Describes the first way in which Pirogue gets the case wrong, if there is one."""
    for way in WAYS:
        model, feeds = write(answer, way, folder / f"{index}-{way.name}")
        if found := fault(model, feeds, way, answer.outputs, tolerance):
            return f"case {index}, {way.name}: {op}\n  {found}\n  {repeating_command(model, feeds, way)}"
        for path in model.files():
            path.unlink()
    return None


def check_enough(results):
    counted = [result for result in results if isinstance(result, Answer)]
    if 2 * len(counted) < len(results):
        reasons = collections.Counter(result.reason for result in results if not isinstance(result, Answer))
        lines = "".join(f"\n  {count} x {reason}" for reason, count in reasons.most_common(FAILURES_SHOWN))
        pytest.fail(f"Paddle runs only {len(counted)} of {len(results)} cases:{lines}", pytrace=False)
    if not any(np.isfinite(output.array).any() for result in counted for output in result.outputs):
        pytest.fail("no result has a finite value, so the comparison cannot fail", pytrace=False)


def check(ops, results, tolerance, folder):
    check_enough(results)
    counted = [(i, ops[i], result) for i, result in enumerate(results) if isinstance(result, Answer)]
    pirogue.library()
    found = isolated_map(lambda case: check_case(*case, tolerance, folder), counted)
    failures = [
        f"case {index}: {op}\n  {text.reason}; its files are in {folder}" if isinstance(text, Crash) else text
        for (index, op, _), text in zip(counted, found, strict=True)
        if text
    ]
    if failures:
        heading = f"{len(failures)} of {len(counted)} cases differ"
        pytest.fail("\n".join([heading, *failures[:FAILURES_SHOWN]]), pytrace=False)


def draw(generator, op_type, count):
    ops = [generator(Draw(generator.__name__, op_type, index)) for index in range(case_count(count))]
    for op in ops:
        op.type = op.type or op_type
    return ops


def cases(*op_types, count=24, tolerance=agreement.OP):
    """Makes a generator, a function from a Draw to an Op, into a test of `count` cases for each op type."""

    def decorate(generator):
        @pytest.mark.parametrize("op_type", op_types)
        def test(op_type, tmp_path):
            ops = draw(generator, op_type, count)
            check(ops, answers(ops), tolerance, tmp_path)

        test.op_types, test.generator, test.count, test.tolerance = op_types, generator, count, tolerance
        return test

    return decorate
