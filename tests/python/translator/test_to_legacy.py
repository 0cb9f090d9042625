"""What `translate -o OUT.pdmodel` writes must give the same answers in real Paddle 2.6.2, and in OpenVINO."""

import collections
import importlib
from pathlib import Path

import pytest

from differential import check, reference
from harness import (
    agreement,
    corpus,
    engines,
    legacy,
    models,
    paddle2,
    peers,
    pirogue,
    probes,
    weightless,
    written,
)
from harness.isolation import Crash
from harness.paths import CORPUS
from harness.selection import case_count, slow_if
from harness.tensor import Model

CASES_OF_EACH_OP = 8


def written_back(model, feeds, other_feeds, folder):
    """Gives the probed model in the legacy form, and Paddle's outputs for the original."""
    probed = probes.probe(model, folder / "probed").model
    theirs, other = models.paddle_outputs(probed, feeds, other_feeds)
    models.assert_telling(theirs, other)
    ours = written.to_legacy(probed, folder / "written")
    assert not written.all_departures(ours)
    return ours, theirs


@pytest.mark.parametrize("name", slow_if(lambda name: name == corpus.HEAVY, corpus.runnable()))
def test_runnable_models(name, tmp_path, shared):
    case = corpus.case(name)
    feeds = case.feeds(0, "face.jpg" if name.startswith("blazeface") else "table.jpg")
    ours, theirs = written_back(case.model, feeds, case.feeds(1, "kite.jpg"), tmp_path)
    models.assert_agree(paddle2.run(ours, feeds), theirs)
    before, after = legacy.read(case.model.program), legacy.read(ours.program)
    assert legacy.feed_names(after) == legacy.feed_names(before)
    assert legacy.fetch_names(after)[: len(legacy.fetch_names(before))] == legacy.fetch_names(before)


@pytest.mark.slow
@pytest.mark.parametrize("path", weightless.LEGACY)
def test_other_legacy_programs(path, tmp_path, shared):
    model, feeds, other_feeds = weightless.load(path)
    ours, theirs = written_back(model, feeds, other_feeds, tmp_path)
    models.assert_agree(paddle2.run(ours, feeds), theirs)


def run_optimised(model, feeds):
    engine = engines.PaddleInference(model, optimize=True)
    engine.feed(feeds)
    engine.execute()
    return engine.outputs()


@pytest.mark.parametrize("path", slow_if(weightless.is_heavy, weightless.PIR))
def test_pir_programs_in_paddle_2(path, tmp_path, shared):
    model, feeds, other_feeds = weightless.load(path)
    ours, theirs = written_back(model, feeds, other_feeds, tmp_path)
    models.assert_agree(paddle2.run(ours, feeds), theirs)
    [optimised] = paddle2.isolated(lambda item: run_optimised(*item), [(ours, feeds)])
    assert not isinstance(optimised, Crash), optimised.reason
    models.assert_agree(optimised, theirs)


@pytest.mark.parametrize("name", ["ppocr_mobile_det", "ppocr_v4_rec"])
def test_pir_programs_in_openvino(name, tmp_path, shared):
    model, feeds, other_feeds = weightless.load(f"{name}/inference.json")
    ours, theirs = written_back(model, feeds, other_feeds, tmp_path)
    models.assert_agree(peers.run("openvino", ours, feeds), theirs)


def unknown_ops(path):
    """Each op that Paddle 2.6.2 has no declaration of, with the names of its variables."""
    ops = (op for block in legacy.read(path).blocks for op in block.ops)
    return collections.Counter(
        (op.type, str(legacy.arguments(op.inputs)), str(legacy.arguments(op.outputs)))
        for op in ops
        if op.type in ("gap", "nms_gpu", "send", "recv", "fl_listen_and_serv", "read", "create_py_reader")
    )


@pytest.mark.parametrize(
    "path",
    [
        "crnn_train/best_accuracy.pdmodel",
        "custom_gap/custom_gap.pdmodel",
        "fl_server/server.main.program",
        "fl_trainer/trainer.recv.program",
        "fl_trainer/trainer.send.program",
        "pointpillars/pointpillars.pdmodel",
    ],
)
def test_opaque_ops_come_back(path, tmp_path, shared):
    original = CORPUS / "programs" / path
    ours = written.to_legacy(Model(original), tmp_path / "written", "--keep-unknown")
    assert unknown_ops(ours.program) == unknown_ops(original) != {}
    assert "pirogue.opaque" in pirogue.command("translate", ours.program, "--keep-unknown")


def generators():
    for path in sorted(Path(check.__file__).parent.glob("test_*.py")):
        for test in vars(importlib.import_module(f"differential.{path.stem}")).values():
            for op_type in test.op_types if hasattr(test, "generator") else ():  # gradients have none
                yield pytest.param(test, op_type, id=f"{test.generator.__name__}-{op_type}")


def runs_in_paddle(op, model):
    """Paddle 2.6.2 is no reference for an op that NumPy restates, unless that was written as others."""
    types = {item.type for item in legacy.read(model.program).blocks[0].ops}
    return not op.expected or (op.type not in types and not written.all_departures(model))


def fault(op, answer, way, tolerance, prefix):
    model, feeds = check.write(answer, way, prefix)
    try:
        ours = written.to_legacy(model, prefix.with_name(f"{prefix.name}-written"))
    except pirogue.PirogueError as error:
        return None if op.expected and "no legacy form" in str(error) else str(error)
    if not runs_in_paddle(op, ours):
        return check.fault(ours, feeds, way, answer.outputs, tolerance)
    if departures := written.all_departures(ours):
        return "; ".join(departures)
    try:
        return "; ".join(agreement.differences(paddle2.run_uncached(ours, feeds), answer.outputs, tolerance))
    except Exception as error:  # Paddle raises a dozen kinds
        return reference.first_line(error)


@pytest.mark.slow
@pytest.mark.parametrize(("test", "op_type"), list(generators()))
def test_one_op_programs(test, op_type, tmp_path):
    """The cases of the differential tests. Paddle cannot run the ops that some become on empty tensors."""
    ops = check.draw(test.generator, op_type, max(test.count, CASES_OF_EACH_OP))
    cases = [
        (op, answer, check.WAYS[index % len(check.WAYS)], test.tolerance, tmp_path / str(index))
        for index, (op, answer) in enumerate(zip(ops, reference.answers(ops), strict=True))
        if isinstance(answer, reference.Answer) and all(t.array.size for t in answer.inputs.values())
    ][: case_count(CASES_OF_EACH_OP)]
    assert cases, "Paddle runs none of the cases that have elements"
    faults = paddle2.isolated(lambda case: fault(*case), cases, reference.SECONDS)
    found = [
        f"{case[0]}\n  {text.reason if isinstance(text, Crash) else text}"
        for case, text in zip(cases, faults, strict=True)
        if text
    ]
    assert not found, "\n".join(found[:3])
