"""A name from a file stays text wherever it is shown or written, and never leads to another file."""

import json
import re
import subprocess
import unicodedata
from pathlib import Path

import numpy as np
import pytest

from harness import legacy
from harness.command import launch, save_model, succeeds
from harness.paths import BUILD, ROOT

pytestmark = pytest.mark.usefixtures("in_a_fresh_folder")


X = np.array([[1, 2, 3]], "f4")
# It ends a string, a comment or a label, clears the screen in two ways, and reverses what follows.
HOSTILE = 'é"\'\\ */ ??/ %s%n &lt; "];\r\n\x1b[2J\x9b2J\x7f\u202e//'
INPUT, WEIGHT, OUTPUT = (HOSTILE + role for role in ("input", "weight", "output"))


def assert_harmless(text):
    assert [c for c in text if c != "\n" and unicodedata.category(c) in ("Cc", "Cf", "Cs")] == []


def printed(line, status):
    """As it comes: bytes that are not UTF-8 fail, and a carriage return stays one."""
    done = subprocess.run([BUILD / "pirogue", *line.split()], capture_output=True)
    assert done.returncode == status, done.stderr
    return (done.stdout + done.stderr).decode()


@pytest.fixture
def model(tmp_path):
    ops = [("elementwise_add", {"X": INPUT, "Y": WEIGHT}, OUTPUT)]
    save_model(tmp_path / "m", {INPUT: X}, ops, [OUTPUT], {WEIGHT: X})
    np.save("x.npy", X)
    return tmp_path / "m.pdmodel"


SUCCEEDING = [
    *("inspect m", "inspect m --json", "inspect m --dot", "translate m", "translate m -o copy.pir --check"),
    *("run m -i x.npy", "run m -i x.npy --top 2", "run m -i x.npy --json", "bench m --runs 1 --profile"),
    *("diff m m", "diff m m --json"),
]
FAILING = ["run m", "run m -i x.npy --params empty"]


@pytest.mark.parametrize("is_utf8", [True, False])
@pytest.mark.parametrize("line", SUCCEEDING + FAILING)
def test_no_command_steers_the_terminal(model, line, is_utf8):
    Path("empty").mkdir()
    if not is_utf8:
        model.write_bytes(model.read_bytes().replace("é".encode(), b"\x9b\xff"))
    text = printed(line, int(line in FAILING))
    assert "%s%n" in text
    assert_harmless(text)


def test_an_ops_type_is_as_harmless(tmp_path):
    save_model(tmp_path / "m", {"x": X}, [(HOSTILE, {"X": "x"}, "y")], ["y"])
    for line, status in (
        ("inspect m", 0),
        ("translate m", 1),
        ("translate m --keep-unknown", 0),
        ("needs m", 1),
    ):
        text = printed(line, status)
        assert "%s%n" in text
        assert_harmless(text)


@pytest.mark.parametrize("extension", ["pir", "json", "pdmodel"])
def test_a_name_comes_back_from_each_format(model, extension):
    succeeds(f"translate m -o copy.{extension}")
    report = json.loads(succeeds(f"inspect copy.{extension} --json"))
    assert [port["name"] for port in report["inputs"] + report["outputs"]] == [INPUT, OUTPUT]
    assert succeeds(f"run copy.{extension} -i x.npy") == succeeds("run m -i x.npy")


def test_json_holds_names_as_strings(model):
    succeeds("translate m -o copy.json")
    ops = json.loads(Path("copy.json").read_text())["program"]["regions"][0]["blocks"][0]["ops"]
    assert [op["A"][3] for op in ops if op["#"] == "p"] == [WEIGHT]
    succeeds("bench m --runs 1 --trace trace.json")
    assert json.loads(Path("trace.json").read_text())["traceEvents"]


def test_a_drawing_holds_names_inside_its_labels(model):
    bare = re.sub(r'"(?:[^"\\\n]|\\["\\n])*"', "LABEL", succeeds("inspect m --dot"))
    statement = r"  n\d+( -> n\d+)? \[label=LABEL(, shape=ellipse)?\];\n"
    assert re.fullmatch(rf"digraph program {{\n  node \[shape=box\];\n({statement}){{5}}}}\n", bare)


def test_generated_c_holds_names_as_strings():
    slot = json.dumps(HOSTILE)  # YAML reads JSON's strings
    Path("o.yaml").write_text("- {op: a, args: '(Tensor x, str s)', output: Tensor}")
    Path("c.yaml").write_text(f"- {{op: a, inputs: {{x: {slot}}}, defaults: {{s: {slot}}}}}")
    Path("main.c").write_text(
        '#include <stdio.h>\n#include "t_ops.c"\nint main(void) {\n'
        "    fputs(op_a.operands[0].legacy_name, stdout);\n"
        "    fputs(op_a.attrs[0].legacy_default.string, stdout);\n}\n"
    )
    generate = [BUILD / "pirogue-gen", "--library", "t", "--loadable", "-o", ".", "--ops", "o.yaml"]
    subprocess.run([*generate, "--compat", "c.yaml"], check=True)
    assert Path("t_ops.c").read_text().isascii()
    subprocess.run(["cc", "-std=c11", f"-I{ROOT}/include", "main.c", "-o", "main"], check=True)
    assert subprocess.run("./main", capture_output=True).stdout == 2 * HOSTILE.encode()

    Path("c.yaml").write_text(f"- {{op: a, {slot}: 1}}")
    message = subprocess.run([*generate, "--compat", "c.yaml"], capture_output=True).stderr.decode()
    assert "%s%n" in message
    assert_harmless(message)


# ---- Paths ----


def save_with_a_file_for_each_weight(name):
    Path("model/inner").mkdir(parents=True)
    save_model(
        Path("model/m").absolute(),
        {},
        [("elementwise_add", {"X": "w", "Y": name}, "y")],
        ["y"],
        {"w": X, name: X},
    )
    Path("model/m.pdiparams").unlink()
    for path in "model/w", "model/inner/v", "outside":
        Path(path).write_bytes(legacy.weight_bytes([X]))
    Path("model/link").symlink_to("..")


@pytest.mark.parametrize(
    "name", ["../outside", "inner/../../outside", "link/outside", "{}/outside", "./w", "inner//v"]
)
def test_a_weight_has_one_name_and_lies_inside_the_folder(tmp_path, name):
    save_with_a_file_for_each_weight(name.format(tmp_path))
    done = launch("run model")
    assert done.returncode == 1
    assert "leads outside model, or is no plain path" in done.stderr


def test_a_weight_may_lie_deeper_and_be_a_link_as_in_a_cache_of_downloads():
    save_with_a_file_for_each_weight("inner/v")
    Path("model/inner/v").unlink()
    Path("model/inner/v").symlink_to("../../outside")
    assert "values   2 4 6" in succeeds("run model")


def test_outputs_are_written_by_number(tmp_path):
    save_model(tmp_path / "m", {"x": X}, [("relu", {"X": "x"}, "../escaped")], ["../escaped"])
    succeeds("run m -i 1,2,3 -o out")
    assert [str(path) for path in Path().rglob("*.npy")] == ["out/0.npy"]
