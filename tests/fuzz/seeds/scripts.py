"""Valid programs for the targets that run them, in the form that programs/script.h describes.

They are the rows of the op harness, the programs of the other tests, and a plain use of each op that has no row.
"""

import ast
import functools
import itertools
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from seeding import ROOT, sections

Op = dict[str, Any]

STRING = r'"(?:[^"\\]|\\.)*"'
STRINGS = rf"(?:{STRING}\s*)+"
ROW = re.compile(
    rf"\{{{STRINGS},\s*&pir_op_(\w+)((?:\s*,\s*(?:\.\w+\s*=\s*)?(?:{STRINGS}|NULL))+)\s*,?\s*\}}"
)
TENSOR = re.compile(r"\s*([\w]+)\s*(?:\[([^\]]*)\]|random)?\s*(?:lod(.*))?", re.S)

# Shapes that take the tuned kernels' other algorithms, and ops that are tested in other ways than by rows.
WINDOW = "strides:[{0},{0}],paddings:[1,1]"
MESH = "mesh:[1],processes:[0]"
FURTHER_ROWS = [
    ("fused_conv2d", WINDOW.format(1), "1x9x12x17xf32; 24x17x3x3xf32; 24xf32; 1x9x12x24xf32"),
    ("fused_conv2d", WINDOW.format(2) + ",groups:19", "1x9x20x19xf32; 19x1x3x3xf32; 19xf32"),
    ("fused_conv2d", WINDOW.format(2), "2x11x13x3xf32; 17x3x5x5xf32; 17xf32"),
    ("fused_conv2d", WINDOW.format(1) + ",groups:19", "1x9x20x19xf32; 19x1x3x3xf32; 19xf32"),
    ("fused_conv2d", "", "1x3x5x300xf32; 33x300x1x1xf32; 33xf32"),
    ("fused_conv2d_transpose", "strides:[2,2]", "1x5x7x9xf32; 9x17x2x2xf32; 17xf32"),
    ("fused_linear", "", "7x300xf32; 300x33xf32; 33xf32"),
    ("matmul", "transpose_y:true", "2x17x33xf32; 2x19x33xf32"),
    ("conv2d_grad", WINDOW.format(1) + ',data_format:"NHWC"', "2x6x7x17xf32; 19x17x3x3xf32; 2x6x7x19xf32"),
    (
        "conv2d_grad",
        WINDOW.format(2) + ',data_format:"NHWC",groups:9',
        "2x7x7x9xf32; 9x1x3x3xf32; 2x4x4x9xf32",
    ),
    ("pool2d", WINDOW.format(2) + ',data_format:"NHWC",pooling_type:"max"', "1x9x7x19xf32; 2xi64 [3 3]"),
    (
        "fused_conv_chain",
        "strides:[1,1,1,1,1,1],paddings:[0,0,0,0,1,1,1,1,0,0,0,0],groups:[1,17,1],"
        'activations:["relu","relu","none"],alphas:[0,0,0],betas:[0,0,0]',
        "1x64x65x2xf32; -; 17x2x1x1xf32, 17x1x3x3xf32, 2x17x1x1xf32; 17xf32, 17xf32, 2xf32",
    ),
    ("lstm", "use_peepholes:false", "5x12xf32 lod[0 2 5]; -; -; 3x12xf32; 1x12xf32"),
    ("gru", "", "5x9xf32 lod[0 2 5]; -; 3x9xf32; 1x9xf32"),
    ("set_value_with_tensor_grad", "axes:[0]", "1x3xf32; 4x3xf32; 1xi64 [1]; 1xi64 [4]; 1xi64 [2]"),
    ("merged_momentum_", "mu:0.5", "3xf32; 3xf32; 3xf32; 1xf32"),
    ("diag_grad", "", "3xf32; 3x3xf32"),
    ("index_put_grad", "", "2x3xf32; 2xi64; 3xf32; 2x3xf32"),
    ("max_pool3d_with_index_grad", "kernel_size:[2,2,2]", "1x1x2x2x3xf32; 1x1x1x1x2xi32; 1x1x1x1x2xf32"),
    ("nll_loss_grad", "", "2x3xf32; 2xi64; 3xf32; f32; f32"),
    ("partial_concat_grad", "length:2", "2x3xf32; 2x2xf32"),
    ("partial_sum_grad", "length:2", "2x3xf32; 2x2xf32"),
    ("scatter_nd_add_grad", "", "2x1xi64; 2x3xf32; 2x3xf32"),
    ("temporal_shift_grad", 'seg_num:2,shift_ratio:0.25,data_format:"NCHW"', "2x4x1x2xf32"),
    ("warpctc_grad", "", "3x2x4xf32; 2xi64 [3 2]; 3x2x4xf32; 2x1xf32"),
    ("all_gather", "nranks:1", "2x3xf32"),
    ("c_scatter", "nranks:1", "2x3xf32"),
    ("partial_allgather", "nranks:1", "2x3xf32"),
    ("c_embedding", "", "4x3xf32; 2xi64"),
    ("c_softmax_with_cross_entropy", "nranks:1", "2x3xf32; 2x1xi64"),
    ("c_softmax_with_cross_entropy_grad", "nranks:1", "2x3xf32; 2x1xi64; 2x1xf32"),
    ("global_gather", "", "3x2xf32; 2xi64 [1 2]; 2xi64 [1 2]"),
    ("global_scatter", "", "3x2xf32; 2xi64 [1 2]; 2xi64 [1 2]"),
    ("c_comm_init", "nranks:1", "128xu8"),
    ("c_comm_init_multitrainer", "ntrainers:1", "128xu8"),
    ("embedding_piece", "padding_idx:-1,first_row:1,rows:5", "3xi64 [0 1 4]; 2x3xf32"),
    ("take_piece", MESH + ',to:"S0"', "2x3xf32"),
    ("reshape_piece", MESH + ',from:"S0",to:"S1"', "2x3xf32; 2x3xf32; 3x2xf32"),
    ("reshard_piece", MESH + ',from:"S0",to_mesh:[1],to_processes:[0],to:"R"', "2x3xf32; 2x3xf32"),
]
OUTLINE = """(%x) = "pd_op.feed" () {col:0,name:"x"} : () -> tensor<2x3xf32>
(%like) = "builtin.combine" (%x) {}
(%outline) = "pirogue.outline" (%like) {shape:[1,3],from_axes:[0],to_axes:[0],dtype:float32}
(%count) = "pd_op.numel" (%outline) {}
"""
ARRAYS = """#i 1
(%x) = "pd_op.feed" () {col:0,name:"x"} : () -> tensor<2x3xf32>
(%i) = "pd_op.feed" () {col:0,name:"i"} : () -> tensor<1xi64>
(%zero) = "pd_op.full_int_array" () {dtype:int64,value:[0]}
(%empty) = "pd_op.create_array" () {dtype:float32}
(%one) = "pd_op.array_write_" (%empty, %x, %zero) {}
(%two) = "pd_op.array_write_" (%one, %x, %i) {}
(%read) = "pd_op.array_read" (%two, %i) {}
(%dense) = "pd_op.slice_array_dense" (%two, %i) {}
(%part) = "pd_op.slice_array" (%two, %zero, %i) {}
(%rest, %popped) = "pd_op.array_pop" (%part) {index:-1}
(%sum) = "pd_op.add" (%read, %popped) {}
(%left, %right) = "pd_op.select_output" (%i, %sum) {}
"""


def preprocessed(path: Path) -> str:
    source = re.sub(
        r"^#include.*", "", (ROOT / "tests/program_lines.h").read_text() + path.read_text(), flags=re.M
    )
    return subprocess.run(
        ["clang", "-E", "-P", "-"], input=source, capture_output=True, text=True, check=True
    ).stdout


def joined(strings: str) -> str:
    return "".join(ast.literal_eval(string) for string in re.findall(STRING, strings))


def harness_rows() -> Iterator[tuple[str, dict[str, str]]]:
    for path in sorted(ROOT.glob("tests/kernels/*_test.c")):
        if "add_op_cases" not in path.read_text():
            continue
        for name, rest in ROW.findall(preprocessed(path)):
            fields = re.findall(rf",\s*(?:\.(\w+)\s*=\s*)?({STRINGS}|NULL)", rest)
            in_order = zip(fields, ("attrs", "in", "want", "error"), strict=False)
            yield name, {key or usual: joined(text) for (key, text), usual in in_order}


def attributes(op: Op, given: str) -> str:
    """Those given, and the others as they default, since only what is spelt out is mutated."""
    defaults = re.findall(r"(\w+) = (\[[^\]]*\]|Place\(.*?\)|[^,()]+)[,)]", op["signature"].split(" -> ")[0])
    named = re.findall(r"(?:^|,)\s*(\w+):", given)
    rest = [f"{name}:{value}" for name, value in defaults if name not in named]
    blanks = {"bool": "false", "str": '""', "DataType": "float32", "Place": "Place(cpu)"}
    for attribute in op["attributes"]:
        if attribute["name"] not in {*named, *dict(defaults)}:
            is_list = attribute["type"].endswith("[]") or attribute["type"] == "IntArray"
            rest.append(f"{attribute['name']}:{'[]' if is_list else blanks.get(attribute['type'], '0')}")
    return ",".join(filter(None, [given, *rest]))


def one_op(op: Op, row: dict[str, str], fed: int) -> str:
    """The first `fed` tensors are inputs, and the others weights."""
    header: list[str] = []
    operands: list[str] = []
    lines = []
    ports = row.get("in", "").split(";")
    for port, text in zip(op["operands"], itertools.chain(ports, itertools.repeat("")), strict=False):
        names = []
        for tensor in filter(None, map(TENSOR.fullmatch, text.split(","))):
            name = f"v{len(header)}"
            levels = "".join(f" | {level}" for level in re.findall(r"\[([^\]]*)\]", tensor[3] or ""))
            source = (
                '"pd_op.feed" () {col:0,name:'
                if len(header) < fed
                else '"builtin.parameter" () {parameter_name:'
            )
            header.append(f"#{name} {' '.join((tensor[2] or '').split()[:24])}{levels}")
            lines.append(f'(%{name}) = {source}"{name}"}} : () -> tensor<{tensor[1]}>')
            names.append(f"%{name}")
        is_list = port["type"] == "Tensor[]" or (port["type"] == "Tensor|Tensor[]" and len(names) != 1)
        if is_list and (names or not port["optional"]):
            lines.append(f'(%list{len(operands)}) = "builtin.combine" ({", ".join(names)}) {{}}')
            names = [f"%list{len(operands)}"]
        operands.append(names[0] if names else "<<NULL VALUE>>")
    wanted = itertools.chain(row.get("want", "").split(";"), itertools.repeat(""))
    types = [
        f"vec[{','.join(['tensor<f32>'] * len(text.split(',')))}]"
        if port["type"] == "Tensor[]"
        else "tensor<f32>"
        for port, text in zip(op["results"], wanted, strict=False)
    ]
    results = ", ".join(f"%r{i}" for i in range(len(types)))
    typed = f" : () -> {', '.join(types)}" if "vec" in "".join(types) else ""
    lines.append(
        f'({results}) = "{op["name"]}" ({", ".join(operands)}) {{{attributes(op, row.get("attrs", ""))}}}{typed}'
    )
    return "\n".join([*header, *lines, ""])


@functools.cache
def ops() -> dict[str, Op]:
    listing = subprocess.run([Path(sys.argv[2], "pirogue"), "ops", "--json"], capture_output=True, check=True)
    return {op["name"].split(".")[1]: op for op in json.loads(listing.stdout)["ops"]}


def one_op_programs(rows_of_an_op: int) -> Iterator[tuple[str, str]]:
    """Each with its op's name."""
    rows: Counter[str] = Counter()
    for name, row in harness_rows():
        if name in ops() and "error" not in row and rows[name] < rows_of_an_op:
            rows[name] += 1
            yield name, one_op(ops()[name], row, fed=1 if rows[name] % 2 else 99)
    for name, attrs, tensors in FURTHER_ROWS:
        yield name, one_op(ops()[name], {"attrs": attrs, "in": tensors}, fed=1)
    for name, op in ops().items():
        if op["kernels"] and not rows[name]:
            tensors = ";".join("-" if port["optional"] else "2x3xf32" for port in op["operands"])
            yield name, one_op(op, {"in": tensors}, fed=1)


def programs_in(source: str) -> Iterator[str]:
    """Those that a C file spells with single quotes."""
    for strings in re.findall(STRINGS, preprocessed(ROOT / source)):
        if "= 'pd_op." in strings:
            yield joined(strings).replace("'", '"')


def whole_programs() -> Iterator[str]:
    yield from (OUTLINE, ARRAYS)
    yield from sections("input", "tests/passes/cases/*.txt")
    yield from programs_in("tests/runtime/samples.c")


def with_settings(number: int, program: str) -> str:
    return f"#: {number % 3} 1 0 2 3\n{program}"
