"""`diff`, `translate --check` and `inspect --dot`, on programs written as text."""

import json
import shutil
import subprocess

import numpy as np
import pytest

from harness.pirogue import attempt
from harness.selection import need

CHAIN = """
(%x) = "pd_op.feed" () {name:"x",col:0} : () -> tensor<-1x-1xf32>
(%a) = "pd_op.exp" (%x) {}
(%b) = "pd_op.hardsigmoid" (%a) {slope:0.1}
(%c) = "pd_op.add" (%b, %a) {}
(%d) = "pd_op.tanh" (%c) {}
(%y) = "pd_op.fetch" (%d) {name:"y",col:0}
"""


@pytest.fixture
def write(tmp_path):
    def written(name, text=CHAIN):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return written


def test_other_spellings_of_one_function_agree(write):
    spelt_out = CHAIN.replace('"pd_op.add" (%b, %a)', '"pd_op.add" (%a, %b)').replace('"x"', '"image"')
    done = attempt("diff", write("a.pir"), write("b.pir", spelt_out))
    assert done.returncode == 0
    assert "input x: float32 [1, 64], seeded" in done.stdout
    assert "The models agree" in done.stdout


@pytest.mark.parametrize(
    ("old", "new", "parting"),
    [
        ("slope:0.1", "slope:0.01", ["line 4 (pd_op.hardsigmoid)"] * 2),
        ("pd_op.add", "pd_op.subtract", ["line 5 (pd_op.add)", "line 5 (pd_op.subtract)"]),
        ("pd_op.exp", "pd_op.sin", ["line 3 (pd_op.exp)", "line 3 (pd_op.sin)"]),
    ],
)
def test_the_first_op_that_differs_is_named(write, old, new, parting):
    done = attempt("diff", write("a.pir"), write("b.pir", CHAIN.replace(old, new)), "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["agree"], report["parting"]) == (1, False, parting)


def test_the_error_on_given_inputs_and_the_tolerance(write, tmp_path):
    x = np.array([[0, -1]], np.float32)
    np.save(tmp_path / "x.npy", x)
    a, b = (np.tanh(np.exp(x) * (1 + slope) + 0.5) for slope in (0.1, 0.2))
    models = write("a.pir"), write("b.pir", CHAIN.replace("0.1", "0.2"))
    done = attempt("diff", *models, "--input", tmp_path / "x.npy", "--json", "--tolerance", "0.1")
    assert done.returncode == 0
    assert json.loads(done.stdout)["outputs"][0]["error"] == pytest.approx(abs(a - b).max() / a.max(), 1e-4)


def test_nan_agrees_with_no_number(write):
    """Each takes the root of x + 0.5 + x / 10, but the first from |x|. The tolerance covers any number."""
    root = CHAIN.replace("tanh", "sqrt")
    models = write("a.pir", root.replace("exp", "abs")), write("b.pir", root.replace("exp", "assign"))
    for values, agree in ("[[9,-0.25]]", True), ("[[9,-1]]", False):
        done = attempt("diff", *models, "--input", values, "--tolerance", "1", "--json")
        assert (done.returncode == 0, json.loads(done.stdout)["agree"]) == (agree, agree)


def test_usage(write):
    assert attempt("diff", write("a.pir")).returncode == 2
    assert attempt("translate", write("a.pir"), "--check").returncode == 2


@pytest.mark.parametrize("name", ["out.json", "out.pir", "out.pdmodel", "a.pir"])
def test_translate_checks_what_it_wrote(write, tmp_path, name):
    done = attempt("translate", write("a.pir"), "-o", tmp_path / name, "--check")
    assert done.returncode == 0, done.stderr
    assert "agrees exactly" in done.stdout


def test_dot_has_each_op_and_keeps_names_as_text(write):
    need(shutil.which("dot"), "Graphviz")
    name = 'a"]; n9 -> n9 [label="\\N &lt;'
    done = attempt("inspect", write("a.pir", CHAIN.replace('"x"', json.dumps(name))), "--dot")
    drawn = subprocess.run(["dot", "-Tjson"], input=done.stdout, capture_output=True, text=True, check=True)
    graph = json.loads(drawn.stdout)
    lines = [[step["text"] for step in node["_ldraw_"] if step["op"] == "T"] for node in graph["objects"]]
    assert lines[:2] == [["pd_op.feed", name], ["pd_op.exp"]]
    edges = sorted((edge["tail"], edge["head"]) for edge in graph["edges"])
    assert edges == [(0, 1), (1, 2), (1, 3), (2, 3), (3, 4), (4, 5)]
