"""`pirogue devices`, the conformance suite, and the example plug-in built outside the tree."""

import json

import numpy as np
import pytest

from harness import mpi
from harness.paths import BUILD
from harness.pirogue import attempt

PROGRAM = """
(%x) = "pd_op.feed" () {name:"x",col:0} : () -> tensor<-1xf32>
(%half) = "pd_op.full" () {shape:[1],dtype:float32,value:0.5}
(%a) = "pd_op.scale" (%x, %half) {bias:1}
(%b) = "pd_op.relu" (%a) {}
(%c) = "pd_op.sqrt" (%b) {}
(%out) = "pd_op.fetch" (%c) {name:"y",col:0}
"""


def test_devices_are_listed_with_the_reason_for_any_that_is_missing(toy, tmp_path):
    (tmp_path / "libpirogue-broken.so").write_text("not a library")
    env = {"PIROGUE_PLUGIN_PATH": f"{toy['PIROGUE_PLUGIN_PATH']}:{tmp_path}"}
    listed = {d["name"]: d for d in json.loads(attempt("devices", "--json", env=env).stdout)["devices"]}
    assert listed["cpu"]["available"]
    assert listed["toy:0"] == {"name": "toy:0", "available": True, "description": "an example in host memory"}
    assert not listed["broken"]["available"]
    assert "cannot load" in listed["broken"]["reason"]
    assert "cuda" in listed or "cuda:0" in listed
    assert "mpi" not in listed
    assert "toy:0      an example in host memory\n" in attempt("devices", env=env).stdout


def test_a_model_runs_on_the_example_and_reports_what_does_not(toy, tmp_path):
    (tmp_path / "model.pir").write_text(PROGRAM)
    np.save(tmp_path / "x.npy", np.array([6, -4, 16], np.float32))
    arguments = [
        "run",
        tmp_path / "model.pir",
        "--input",
        tmp_path / "x.npy",
        "--device",
        "toy",
        "-o",
        tmp_path,
    ]
    done = attempt(*arguments, env=toy)
    assert done.returncode == 0, done.stderr
    assert np.load(tmp_path / "0.npy").tolist() == [2, 0, 3]
    assert "1 x pd_op.sqrt (float32)" in done.stderr
    assert "relu" not in done.stderr

    done = attempt(*arguments, "--strict", env=toy)
    assert done.returncode == 1
    assert "toy:0 has no kernel" in done.stderr
    assert "pd_op.sqrt (float32)" in done.stderr


def test_the_example_conforms_alone(toy):
    done = attempt("devices", "--check", "toy", env=toy)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "ok       toy_relu\nok       toy_scale\n" in done.stdout
    assert "skipped  collectives: it takes several ranks" in done.stdout


@pytest.mark.parametrize("ranks", [2, 3])
def test_the_example_conforms_on_several_ranks(toy, ranks):
    done = mpi.run(ranks, [BUILD / "pirogue", "devices", "--check", "toy"], env=toy)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "ok       collectives\nok       messages\n" in done.stdout


def test_the_suite_fails_a_device_that_computes_wrongly():
    env = {"PIROGUE_PLUGIN_PATH": str(BUILD / "tests/plugins")}
    done = attempt("devices", "--check", "mirror", env=env)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "ok       capture\n" in done.stdout

    done = attempt("devices", "--check", "mirror", env={**env, "MIRROR_SPOILS_RESULTS": "1"})
    assert done.returncode == 1
    assert "FAILED   pd_op.relu: for operands of float32" in done.stdout
