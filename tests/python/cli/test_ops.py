"""`pirogue ops`."""

import json
import re

from harness.command import fails, succeeds
from harness.paths import ROOT


def ops_called(name):
    return [op["name"] for op in json.loads(succeeds(f"ops {name} --json"))["ops"]]


def test_ops_takes_either_kind_of_name():
    for name in "add", "add_", "pd_op.add", "elementwise_add":
        assert ops_called(name) == ["pd_op.add"]
    assert ops_called("sum") == ["pd_op.add_n", "pd_op.sum"]
    assert "pd_op.log_softmax" in fails("ops softma")


def test_ops_shows_signature_legacy_names_and_kernels():
    text = succeeds("ops softmax")
    assert "signature     (Tensor x, int axis = -1) -> Tensor out\n" in text
    assert "legacy names  softmax\n  legacy parts  x: X, out: Out\n" in text
    assert re.search(r"kernels       cpu: f32\*? f64", text)
    assert "softmax_f64_portable" in text


def test_ops_lists_gpu_kernels_by_dtype():
    assert "; gpu: f16 bf16 f32\n" in succeeds("ops relu")
    [op] = json.loads(succeeds("ops pd_op.softmax --json"))["ops"]
    assert [(k["name"], k["dtype"]) for k in op["kernels"] if k["device"] == "gpu"] == [
        ("softmax_f32_gpu", "f32")
    ]


def test_ops_gives_what_the_author_of_a_plug_in_needs():
    [op] = json.loads(succeeds("ops pd_op.scale --json"))["ops"]
    assert [[part["name"] for part in op[key]] for key in ("operands", "attributes", "results")] == [
        ["x", "scale"],
        ["bias", "bias_after_scale"],
        ["out"],
    ]
    assert re.fullmatch("0x[0-9a-f]{16}", op["signature_hash"])
    assert op["signature_hash"] in (ROOT / "examples/plugin/kernels.c").read_text()


def test_ops_lists_every_op_in_each_form():
    names = ops_called("")
    assert len(names) > 100
    assert re.findall(r"^(\w+\.\w+) ", succeeds("ops"), re.MULTILINE) == names
    assert re.findall(r"^\| `([\w.]+)` \|[^|]*\|[^|]*\|$", succeeds("ops --markdown"), re.MULTILINE) == names


def test_the_docs_table_of_ops_is_the_registrys():
    assert (ROOT / "docs" / "ops.md").read_text() == succeeds("ops --markdown"), (
        "pirogue ops --markdown > docs/ops.md"
    )
