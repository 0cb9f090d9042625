"""`pirogue bench`: its made-up inputs, its count of FLOPs, the profile and the trace."""

import json
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from harness.command import fails, succeeds, write_program

pytestmark = pytest.mark.usefixtures("in_a_fresh_folder")


CONV = '(%out) = "pd_op.conv2d" (%x, %w) {strides:[2,2],paddings:[1,1],groups:2}'
LOOP = """
(%zero) = "pd_op.full" () {dtype:int64,shape:[1],value:0}
(%limit) = "pd_op.full" () {dtype:int64,shape:[1],value:7}
(%go) = "pd_op.less_than" (%zero, %limit) {}
(%n, %out) = "pd_op.while" (%go, %zero, %x) {} {
^%i: tensor<1xi64>, %power: tensor<4x4xf32>
    (%next) = "pd_op.increment" (%i) {}
    (%more) = "pd_op.matmul" (%power, %x) {}
    (%again) = "pd_op.less_than" (%next, %limit) {}
    () = "cf.yield" (%again, %next, %more) {}
}
"""


def bench(line):
    return json.loads(succeeds(f"bench --runs 3 --threads 1 --json {line}"))


@pytest.fixture
def layer():
    """The softmax of x times w."""
    ops = '(%y) = "pd_op.matmul" (%x, %w) {}', '(%out) = "pd_op.softmax" (%y) {}'
    return write_program("layer.pir", {"x": "-1x-1x8xf32", "w": "8x5xf32"}, *ops)


def test_times_and_memory(layer):
    np.save("x.npy", np.ones((2, 3, 8), "f4"))
    report = json.loads(succeeds(f"bench {layer} -i x=x.npy --runs 3 --threads 2"))
    assert (report.pop("runs"), report.pop("threads"), report.pop("flops")) == (3, 2, 2 * 6 * 8 * 5)
    assert report.pop("inputs") == [
        {"name": "x", "shape": [2, 3, 8], "made_up": False},
        {"name": "w", "shape": [8, 5], "made_up": True},
    ]
    assert report.keys() == {"load_ms", "first_ms", "median_ms", "min_ms", "peak_rss_mb"}
    assert min(report.values()) > 0
    assert report["min_ms"] <= report["median_ms"]


@pytest.mark.parametrize(
    ("option", "shape"),
    [("", [1, 64, 8]), ("--shape x=2x7x8", [2, 7, 8]), ("--shape w=8,5 x=3,1,8", [3, 1, 8])],
)
def test_inputs_are_made_up(layer, option, shape):
    assert bench(f"{layer} {option}")["inputs"][0]["shape"] == shape


@pytest.mark.parametrize(
    ("option", "message", "status"),
    [
        ("2x7x8", "write --shape NAME=SHAPE, where NAME is one of: x, w", 1),
        ("y=2x7x8", 'there is no input "y"; the model expects "x": float32 [?, ?, 8]', 1),
        ("x=2x8", "--shape gives 'x' 2 dimensions, but it is float32 [?, ?, 8]", 1),
        ("x=2x7x9", "These inputs were made up", 1),
        ("x=1x2x8 -i x=x.npy", "[1, 2, 8], but --input gives float32 [1, 1, 8]", 1),
        ("x=9999999x9999999x8", "elements", 1),
        ("x=2x7x", "expected a shape such as", 2),
        ("x=-1x7x8", "expected a shape such as", 2),
        ("x=1x1x1x1x1x1x1x1x1x1", "more than 9 dimensions", 2),
    ],
)
def test_a_wrong_shape_is_refused(layer, option, message, status):
    np.save("x.npy", np.ones((1, 1, 8), "f4"))
    assert message in fails(f"bench {layer} --shape {option}", status)


@pytest.mark.parametrize(
    ("inputs", "op", "multiply_adds"),
    [
        ({"x": "2x4x8x8", "w": "6x2x3x3"}, CONV, 2 * 6 * 4 * 4 * 2 * 9),
        (
            {"x": "1x4x5x5", "w": "4x3x2x2"},
            '"pd_op.conv2d_transpose" (%x, %w, %no) {strides:[2,2]}',
            4 * 25 * 3 * 4,
        ),
        ({"x": "2x7x3", "w": "7x5"}, '"pd_op.matmul" (%x, %w) {transpose_x:true}', 2 * 3 * 5 * 7),
        ({"x": "7", "w": "7x5"}, '"pd_op.matmul" (%x, %w) {}', 35),
        ({"x": "2x3x7", "w": "2x7x5"}, '"pd_op.bmm" (%x, %w) {}', 2 * 3 * 7 * 5),
        ({"x": "3x7", "w": "7x5"}, '"pirogue.fused_linear" (%x, %w, <<NULL VALUE>>) {}', 3 * 7 * 5),
        ({"x": "3x7", "w": "3x7"}, '"pd_op.lerp" (%x, %x, %w) {}', 0),
        ({"x": "3x7", "w": "3x7"}, '"pd_op.add" (%x, %w) {}', 0),
    ],
)
def test_flops_follow_the_definitions(inputs, op, multiply_adds):
    nothing = '(%no) = "pd_op.full_int_array" () {dtype:int64,value:[]}'
    types = {name: f"{shape}xf32" for name, shape in inputs.items()}
    program = write_program("op.pir", types, nothing, op if op.startswith("(") else f"(%out) = {op}")
    assert bench(program)["flops"] == 2 * multiply_adds


@pytest.mark.parametrize("name", ["ppocr_v2_cls", "ppocr_v2_rec_en", "ppocr_v3_det", "lac_seg"])
def test_fusing_ops_leaves_the_flops_as_they_were(shared, name):
    model = shared / "corpus/runnable" / name
    flops = bench(f"{model} --runs 1 --no-optimize")["flops"]
    assert flops > 1e6
    assert bench(f"{model} --runs 1")["flops"] == flops


def test_attention_counts_both_its_products():
    ops = [
        '(%scores) = "pd_op.matmul" (%q, %k) {transpose_y:true}',
        '(%shares) = "pd_op.softmax" (%scores) {}',
        '(%out) = "pd_op.matmul" (%shares, %v) {}',
    ]
    types = {"q": "2x3x5x8xf32", "k": "2x3x7x8xf32", "v": "2x3x7x4xf32"}
    report = bench(write_program("attention.pir", types, *ops) + " --profile")
    assert [op["flops"] for op in report["ops"] if op["op"] == "fused_attention"] == [2 * 6 * 5 * 7 * (8 + 4)]


def test_the_profile_has_each_step_and_totals(layer):
    report = bench(f"{layer} --shape x=2x3x8 --profile --no-optimize")
    product, softmax = (step for step in report["steps"] if step["kernel"])
    assert (product["op"], product["kernel"], product["flops"]) == ("matmul", "matmul_f32_portable", 480)
    assert (product["operands"], product["results"]) == ([[2, 3, 8], [8, 5]], [[2, 3, 5]])
    assert product["gflops_per_s"] == pytest.approx(480 / product["median_ms"] / 1e6, rel=0.02)
    assert (softmax["op"], softmax["flops"], softmax["bytes"]) == ("softmax", 0, 2 * 30 * 4)
    times = [op["median_ms"] for op in report["ops"]]
    assert times == sorted(times, reverse=True)
    assert sum(times) == pytest.approx(sum(step["median_ms"] for step in report["steps"]), abs=1e-5)
    table = succeeds(f"bench {layer} --shape x=2x3x8 --profile --no-optimize")
    assert re.search(r"%( +[\d.]+){2}  matmul \(matmul_f32_portable\) 2x3x8 8x5 -> 2x3x5\n", table)


def test_a_convolution_names_its_method_and_no_other_op_does(shared):
    report = bench(f"{shared}/corpus/runnable/ppocr_v2_cls --shape 1x3x48x192 --profile")
    assert all(step["method"] for step in report["steps"] if step["op"] == "fused_conv2d")
    assert not any(step["method"] for step in report["steps"] if step["op"] in ("feed", "softmax", "fetch"))
    assert len({op["method"] for op in report["ops"] if "conv" in op["op"]}) > 1


def test_a_step_in_a_loop_counts_each_time():
    report = bench(write_program("loop.pir", {"x": "4x4xf32"}, LOOP) + " --profile")
    (product,) = (op for op in report["ops"] if op["op"] == "matmul")
    assert (product["calls"], product["flops"], report["flops"]) == (7, 7 * 128, 7 * 128)


def test_the_trace_has_spans_that_nest():
    bench(write_program("loop.pir", {"x": "4x4xf32"}, LOOP) + " --trace 'a trace.json'")
    events = json.loads(Path("a trace.json").read_text())["traceEvents"]
    assert {event["ph"] for event in events} == {"X"}
    runs, ops = (
        [(e["ts"], round(e["ts"] + e["dur"], 3)) for e in events if e["cat"] == c] for c in ("run", "op")
    )
    assert len(runs) == 3
    assert all(any(first <= start and end <= last for first, last in runs) for start, end in ops)
    assert all(earlier[1] <= later[0] for earlier, later in pairwise(ops))
    assert [event["args"]["operands"] for event in events if event["name"] == "matmul"] == [
        [[4, 4], [4, 4]]
    ] * 21


def test_a_trace_that_cannot_be_written_is_a_failure(layer):
    assert "no/trace.json" in fails(f"bench {layer} --trace no/trace.json")
