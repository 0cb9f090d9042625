"""Paddle's own op tables: the generator reads them all, and our ops agree with them."""

import json
import os
import re
import subprocess

import pytest

from harness.op_tables import LEGACY_FILES, PIR_FILES, signatures
from harness.paths import BUILD, ROOT
from harness.pirogue import command

# Paddle writes these in C++, so its tables lack them.
DEFINED_BY_HAND = {
    *("fetch", "if", "while", "select_input", "select_output", "assert", "pylayer"),
    *("create_array", "create_array_like", "array_length", "array_read", "array_write_", "array_pop"),
    *("array_to_tensor", "tensor_to_array", "slice_array", "slice_array_dense", "assign_array"),
    *("add_n_array", "shape_broadcast"),
}
# Paddle defaults each of these to "bilinear", and then always overrides it.
OWN_DEFAULTS = {
    f"{method}_interp": {"interp_method": method} for method in ("nearest", "linear", "bicubic", "trilinear")
}
OWN_DEFAULTS["unique_consecutive"] = {"dtype": "DataType::INT64"}  # of indices; Paddle's is FLOAT32
OURS = signatures([ROOT / "ops.yaml"], [ROOT / "op_compat.yaml"])


@pytest.fixture(scope="module")
def tables(shared):
    return shared / "paddle-yaml"


@pytest.fixture(scope="module")
def paddles(tables):
    return signatures([tables / name for name in PIR_FILES], [tables / "op_compat.yaml"])


@pytest.mark.parametrize("op", sorted(OURS.keys() - DEFINED_BY_HAND))
def test_our_signature_is_paddles(op, paddles):
    assert op in paddles, "an op that Paddle lacks belongs in the pirogue dialect"
    ours, theirs = OURS[op], paddles[op]
    assert ours.operands == theirs.operands
    # Paddle reads a Scalar of any type, even where it writes only one, so ours may stay untyped.
    untyped = {name for kind, name in ours.attributes if kind == "Scalar"} & theirs.scalars
    assert ours.attributes == [
        ("Scalar" if name in untyped else kind, name) for kind, name in theirs.attributes
    ]
    assert ours.results == theirs.results
    assert ours.optional == theirs.optional
    assert ours.in_place == theirs.in_place
    defaults = theirs.defaults | OWN_DEFAULTS.get(op, {})
    assert {name: ours.defaults.get(name) for name in defaults} == defaults


def test_the_ops_excused_are_not_in_paddles_tables(paddles):
    assert not DEFINED_BY_HAND & paddles.keys()


def test_the_built_registry_has_the_signatures_that_were_compared():
    built = {op["name"]: op for op in json.loads(command("ops", "--json"))["ops"]}
    assert {name for name in built if name.startswith("pd_op.")} == {f"pd_op.{op}" for op in OURS}
    for op, ours in OURS.items():
        parts = re.findall(r"(?:^\(|, |-> )(\S+) (\w+)", built[f"pd_op.{op}"]["signature"])
        assert [name for _, name in parts] == [
            name for _, name in ours.operands + ours.attributes + ours.results
        ]
        assert {name for kind, name in parts if kind.endswith("?")} == ours.optional, op
        assert parts[len(ours.operands) :][: len(ours.attributes)] == ours.attributes, op


def declare(tables, files, folder):
    arguments = ["--library", "paddle", "--declare-only", "-o", folder, "--compat", tables / "op_compat.yaml"]
    arguments += ["--ops", *(tables / name for name in files)]
    return subprocess.run([BUILD / "pirogue-gen", *arguments], capture_output=True, text=True)


LISTER = """
#include <stdio.h>
#include "kernels.h"
int main(void) {
    for (size_t i = 0; i < pir_paddle_ops.op_count; i++) {
        const pir_op_def *def = pir_paddle_ops.ops[i];
        printf("%s %zu %zu\\n", def->name, def->operand_count + def->attr_count, def->result_count);
    }
    return (int)pir_paddle_kernels.count;
}
"""


@pytest.mark.parametrize("files", [PIR_FILES, LEGACY_FILES], ids=["pir", "legacy"])
def test_paddles_tables_become_c_that_compiles(files, tables, tmp_path):
    done = declare(tables, files, tmp_path)
    assert done.returncode == 0, done.stderr
    (tmp_path / "list.c").write_text(LISTER)
    flags = ["-std=c11", "-Wall", "-Wextra", "-Werror", "-Wno-missing-field-initializers"]
    flags += [f"-I{ROOT}", f"-I{ROOT / 'include'}", "-o", tmp_path / "list"]
    subprocess.run([os.environ.get("CC", "cc"), *flags, *tmp_path.glob("*.c")], check=True)
    listed = subprocess.run([tmp_path / "list"], capture_output=True, text=True, check=True).stdout
    expected = signatures([tables / name for name in files], [tables / "op_compat.yaml"])
    assert listed.splitlines() == [
        f"pd_op.{op} {len(s.operands + s.attributes)} {len(s.results)}" for op, s in sorted(expected.items())
    ]


def test_no_file_of_paddles_is_left_out(tables, tmp_path):
    present = {str(path.relative_to(tables)) for path in tables.rglob("*.yaml")}
    assert present == {*PIR_FILES, *LEGACY_FILES, "op_compat.yaml", "op_version.yaml"}
    done = declare(tables, ["op_version.yaml"], tmp_path)
    assert done.returncode == 1
    assert re.search(r"op_version\.yaml:\d+:3: error: .* declares no ops", done.stderr)
