"""The records of conformance/translator_cases.json: one legacy op each, and the PIR op that it becomes.

We differ from Paddle's translator on purpose in three ways.
- Our programs are pure, so an op never takes its in-place form: `NAME_` is expected as `NAME`.
- Paddle gives a reshaping gradient a `data` op that nothing can feed. Ours gets the forward operand or, with
  no forward op as here, an `empty` tensor of the shape that XShape describes.
- Result types are inferred. The records' declared types are often wrong, so only absence is compared.
"""

import json
import re
from dataclasses import dataclass

import numpy as np
import pytest

from harness import legacy, pirogue
from harness.paths import SHARED

FILE = SHARED / "conformance" / "translator_cases.json"
RECORDS = json.loads(FILE.read_text())["cases"] if FILE.exists() else []
LINE = re.compile(r'\s*\((.*?)\) = "([\w.]+)" \((.*?)\) \{(.*)\} : \(.*\) -> (.*)')
ATTRIBUTE = re.compile(r'(\w+):("[^"]*"|\[[^\]]*\]|[^,]*)')


@dataclass
class Op:
    results: list[str]
    name: str
    operands: list[str]
    attributes: dict[str, object]
    types: list[str]


def items(text):
    """A list's items. Those of a vec stay together."""
    return re.findall(r"vec\[[^\]]*\]|[^,\s][^,]*", text)


def attribute_value(text):
    try:
        return json.loads(text)
    except ValueError:
        return text


def parse(text):
    return [
        Op(
            items(results),
            name,
            items(operands),
            {k: attribute_value(v) for k, v in ATTRIBUTE.findall(attributes)},
            items(types),
        )
        for results, name, operands, attributes, types in LINE.findall(text)
    ]


def variables(record, side):
    return {variable["name"]: variable for slot in record[side].values() for variable in slot}


def build(record, attributes):
    program = legacy.new_program()
    block = program.blocks[0]
    for name, variable in (variables(record, "outputs") | variables(record, "inputs")).items():
        legacy.declare(block, name)
        tensor = block.vars[-1].type.lod_tensor.tensor
        tensor.data_type = legacy.dtype_code(variable["dtype"])
        tensor.dims.extend(variable["shape"])
        block.vars[-1].persistable = variable.get("persistable", False)
    slots = {
        side: legacy.slots({slot: [item["name"] for item in held] for slot, held in record[side].items()})
        for side in ("inputs", "outputs")
    }
    op = block.ops.add(type=record["legacy_op"], **slots)
    for item in attributes:
        legacy.add_attribute(op, item["name"], item["type"], item["value"])
    return legacy.with_ends(program, [], variables(record, "outputs"))


def translate(record, attributes, folder):
    return pirogue.command("translate", legacy.save(folder / "case", build(record, attributes)).program)


class Graph:
    """Describes values in the records' terms."""

    def __init__(self, text):
        self.ops = parse(text)
        self.producers = {value: op for op in self.ops for value in op.results}

    def operand(self, value):
        op = self.producers.get(value)
        if op is None:
            assert value == "<<NULL VALUE>>"
            return None
        if op.name == "builtin.combine":
            return {"combine": [self.operand(item) for item in op.operands]}
        if op.name == "pd_op.full_int_array":
            return {"full_int_array": op.attributes["value"]}
        if op.name == "pd_op.empty":
            while op.operands:
                op = self.producers[op.operands[0]]
            return {"data": op.attributes["name"]}
        assert op.name == "pd_op.data"
        return op.attributes["name"]

    def result(self, value):
        op = self.producers[value]
        kind = op.types[op.results.index(value)]
        if kind == "<<NULL TYPE>>":
            return None
        users = [op for op in self.ops if value in op.operands]
        if kind.startswith("vec"):
            return {"vec": [self.result(item) for user in users for item in user.results]}
        [name] = (user.attributes["name"] for user in users if user.name == "pd_op.fetch")
        return name


def single(value):
    return np.float32(value) if isinstance(value, float) else value


def test_every_record_is_read(shared):
    assert len(RECORDS) == 37


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["id"])
def test_the_op_is_as_recorded(record, tmp_path):
    text = translate(record, record["attrs"], tmp_path)
    assert translate(record, record["attrs"] + record.get("dropped_attrs", []), tmp_path) == text
    graph = Graph(text)
    [op] = (op for op in graph.ops if op.name == record["expected_pir_op"].removesuffix("_"))
    if "expected_operands" not in record:  # Paddle's own result is known to be wrong
        return
    assert [graph.operand(value) for value in op.operands] == record["expected_operands"]
    assert [graph.result(value) for value in op.results] == record["expected_results"]
    assert {name: single(value) for name, value in op.attributes.items()} == {
        name: single(value) for name, value in record["expected_attrs"].items()
    }


@pytest.mark.parametrize("record", [r for r in RECORDS if "XShape" in r["inputs"]], ids=lambda r: r["id"])
def test_a_reshaping_gradient_has_the_shape_in_xshape(record, tmp_path):
    [fetch] = (op for op in parse(translate(record, record["attrs"], tmp_path)) if op.name == "pd_op.fetch")
    dims = record["inputs"]["XShape"][0]["shape"][1:]
    assert fetch.types == [f"tensor<{'x'.join(map(str, dims))}xf32>"]
