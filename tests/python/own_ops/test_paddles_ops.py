"""An op library made of Paddle's own YAML files makes all of Paddle's ops translatable."""

import json
import os

import numpy as np
import pytest

from harness import legacy, paddle2, pirogue
from harness.op_tables import LEGACY_FILES, PIR_FILES, entries, name_of, names, signatures
from harness.paths import CORPUS
from harness.tensor import Tensor

PROJECT = """
cmake_minimum_required(VERSION 3.21)
project(PaddleOps LANGUAGES C)
find_package(Pirogue REQUIRED)
pirogue_add_op_library(paddle_ops DECLARE_ONLY OPS {ops} COMPAT "{compat}")
"""
TENSOR = "tensor<2x3xf32>"
VALUES = {"bool": True, "int": 1, "int64_t": 1, "float": 0.5, "double": 0.5, "Scalar": 1, "str": "a"}


@pytest.fixture(scope="module")
def tables(shared):
    return shared / "paddle-yaml"


@pytest.fixture(scope="module")
def library(shell, tables, tmp_path_factory):
    folder = tmp_path_factory.mktemp("paddle_ops")
    ops = " ".join(f'"{tables / name}"' for name in PIR_FILES + LEGACY_FILES)
    (folder / "CMakeLists.txt").write_text(PROJECT.format(ops=ops, compat=tables / "op_compat.yaml"))
    shell(folder, "cmake -S . -B build && cmake --build build")
    return folder / "build/libpaddle_ops.so"


@pytest.fixture(scope="module")
def paddles(tables):
    return signatures([tables / name for name in PIR_FILES], [tables / "op_compat.yaml"])


def listing(*options):
    """The ops by name, and every legacy type that translates."""
    found = json.loads(pirogue.command("ops", "--json", *options))
    types = {name for op in found["ops"] for name in op["legacy_names"]} | {*found["rewritten"]}
    return {op["name"]: op for op in found["ops"]}, types


def legacy_types(tables):
    """Of each PIR op in Paddle's files, read apart from the generator."""
    renamed = {}
    for entry in entries([tables / "op_compat.yaml"]):
        for item in f"{entry['op']},{entry.get('backward', '')}".split(","):
            if len(names(item)) == 2:
                renamed[names(item)[0]] = names(item)[1]
    ops = (name_of(entry) for entry in entries([tables / name for name in PIR_FILES]))
    return {op: renamed.get(op) or renamed.get(op.removesuffix("_"), op.removesuffix("_")) for op in ops}


def convert(source, library, *targets):
    options = pirogue.create("options_create")
    pirogue.check("options_add_op_library", options, os.fsencode(library))
    try:
        program = pirogue.create("program_load", os.fsencode(source), options)
    finally:
        pirogue.library().pir_options_free(options)
    for target in targets:
        pirogue.check("program_save", program, os.fsencode(target))
    pirogue.library().pir_program_free(program)


def test_every_op_is_known_and_the_built_in_ones_are_unchanged(library, paddles, tables):
    (before, _), (after, types) = listing(), listing("--ops-library", library)
    assert {f"pd_op.{op}" for op in paddles} <= after.keys()
    for name, op in before.items():
        assert after[name] == op | {"legacy_names": op["legacy_names"] or after[name]["legacy_names"]}
    assert not any(after[name]["runs"] for name in after.keys() - before.keys())
    in_paddle_2 = {*legacy_types(tables).values()} & {*paddle2.core().get_all_op_names()}
    assert in_paddle_2 - types == {"feed"}  # which is a program's input, and no op to translate


def one_op_in_pir(op, signature):
    def spelt(kind):
        if kind == "DataType":
            return "float32"
        if kind == "Place":
            return "Place(cpu)"
        item = {"IntArray": "int"}.get(kind, kind.removesuffix("[]"))
        return json.dumps(VALUES[item] if item == kind else [VALUES[item]])

    operands = {"Tensor": "%x", "Tensor[]": "%list", "scalar": "%one", "int_array": "%one"}
    given = ", ".join(operands[kind] for kind, _ in signature.operands)
    attributes = ",".join(f"{name}:{spelt(kind)}" for kind, name in signature.attributes)
    results = ", ".join(f"%r{i}" for i in range(len(signature.results)))
    types = ", ".join(TENSOR if kind == "Tensor" else f"vec[{TENSOR}]" for kind, _ in signature.results)
    return f"""
        (%x) = "pd_op.feed" () {{name:"x",col:0}} : () -> {TENSOR}
        (%list) = "builtin.combine" (%x, %x) {{}}
        (%one) = "pd_op.full_int_array" () {{value:[1],dtype:int64}}
        ({results}) = "pd_op.{op}" ({given}) {{{attributes}}} : () -> {types}
    """


def test_every_added_op_goes_from_text_to_json_and_back(library, paddles, tmp_path):
    built_in, _ = listing()
    added = {op: s for op, s in paddles.items() if f"pd_op.{op}" not in built_in}
    assert len(added) > 400
    failures = {}
    for op, signature in added.items():
        (tmp_path / "in.pir").write_text(one_op_in_pir(op, signature))
        try:
            convert(tmp_path / "in.pir", library, tmp_path / "out.json")
            convert(tmp_path / "out.json", library, tmp_path / "back.pir")
            assert f'"pd_op.{op}"' in (tmp_path / "back.pir").read_text()
        except pirogue.PirogueError as error:
            failures[op] = str(error)
    assert not failures, "\n".join(f"{name}: {why}" for name, why in failures.items())


def one_legacy_op(proto):
    """With every slot and attribute that Paddle 2.6.2 declares for the type."""
    samples = {"INT": 5, "LONG": 5, "FLOAT": 0.5, "FLOAT64": 0.5, "STRING": "a", "BOOLEAN": True, "SCALAR": 1}
    program = legacy.new_program()
    block = program.blocks[0]
    op = block.ops.add(type=proto.type)
    for slots, declared, side in (op.inputs, proto.inputs, "in"), (op.outputs, proto.outputs, "out"):
        for slot in declared:
            legacy.declare(block, f"{side}_{slot.name}", Tensor(np.zeros(1, "i8")))
            slots.add(parameter=slot.name, arguments=[f"{side}_{slot.name}"])
    for attribute in proto.attrs:
        kind = legacy.schema.AttrType.Name(attribute.type)
        value = samples[kind] if kind in samples else [samples[kind.removesuffix("S")]]
        legacy.add_attribute(op, attribute.name, kind, value)
    return legacy.with_ends(program, [slot.arguments[0] for slot in op.inputs], [])


def test_every_added_legacy_op_of_paddle_2_translates(library, tables, tmp_path):
    _, built_in = listing()
    protos = paddle2.op_protos()
    added = {kind: op for op, kind in legacy_types(tables).items() if kind in protos and kind not in built_in}
    del added["feed"]
    del added["multi_encoder_xpu"]  # the files require an input that it gained after Paddle 2.6
    assert len(added) > 150
    failures = {}
    for kind, op in added.items():
        model = legacy.save(tmp_path / "in", one_legacy_op(protos[kind]))
        try:
            convert(model.program, library, tmp_path / "out.pir")
            assert f'"pd_op.{op}"' in (tmp_path / "out.pir").read_text()
        except pirogue.PirogueError as error:
            failures[kind] = str(error).split(": ", 2)[-1]
    assert not failures, "\n".join(f"{name}: {why}" for name, why in failures.items())


@pytest.mark.parametrize(
    "program", ["dqn_breakout", "lac_2018", "picodet_s_320", "slanet", "ssd_mobilenet_v1"]
)
def test_programs_that_translated_before_give_the_same_text(program, library):
    [folder] = (path for kind in ("programs", "runnable") for path in (CORPUS / kind).glob(program))
    assert pirogue.command("translate", folder, "--ops-library", library) == pirogue.command(
        "translate", folder
    )
