"""Makes a case into a legacy program, and gets Paddle's answer to it."""

import faulthandler
import re
from dataclasses import dataclass, field
from pathlib import Path

from differential.case import Op, Typed
from harness import legacy, paddle2
from harness.cache import cached_map
from harness.isolation import Crash
from harness.tensor import Tensor

SECONDS = 20  # Paddle loops for ever on some empty tensors


@dataclass
class Answer:
    """`terse` has only the attributes that the case gives; in `full`, Paddle has filled in the rest."""

    terse: bytes
    full: bytes
    inputs: dict[str, Tensor]
    fetches: list[str]
    outputs: list[Tensor] = field(repr=False)


@dataclass
class Refusal:
    reason: str


def kind_of(value):
    if isinstance(value, list):
        return (kind_of(value[0]) if value else "INT") + "S"
    return {bool: "BOOLEAN", int: "INT", float: "FLOAT", str: "STRING"}[type(value)]


def attribute_kind(op, name):
    """The AttrType that Paddle declares. A misspelt name would silently test the default, so it is an error."""
    proto = paddle2.op_protos().get(op.type)
    declared = {item.name: item.type for item in proto.attrs} if proto else {}
    if name in declared:
        return legacy.schema.AttrType.Name(declared[name])
    if op.expected is None and name not in paddle2.core().get_op_extra_attrs(op.type):
        raise KeyError(f"{op.type} has no attribute {name} (see Typed), only {', '.join(declared)}")
    return kind_of(op.attributes[name])


def output_counts(op):
    proto = paddle2.op_protos().get(op.type)
    required = [slot.name for slot in proto.outputs if not slot.dispensable] if proto else []
    return dict.fromkeys([*required, *op.overwritten], 1) | op.ignored | op.outputs


class Builder:
    """Appends ops to a new program, each after those that it reads."""

    def __init__(self):
        self.program = legacy.new_program()
        self.block = self.program.blocks[0]
        self.inputs = {}
        self.results = {}  # by op

    def variable(self, slot, tensor=None):
        name = f"{slot.lower()}_{len(self.block.vars)}"
        legacy.declare(self.block, name, tensor)
        return name

    def operand(self, slot, value):
        if isinstance(value, Op):
            return (self.results.get(value) or self.add(value))[0]
        name = self.variable(slot, value)
        self.inputs[name] = value
        return name

    def attribute(self, op, name):
        value = op.attributes[name]
        if not isinstance(value, Typed):
            return attribute_kind(op, name), value
        if not value.kind.startswith("VAR"):
            return value.kind, value.value
        names = [self.operand(name, item) for item in value.value]
        return value.kind, names if value.kind == "VARS" else names[0]

    def add(self, op):
        """Gives the variables of the outputs to compare."""
        inputs = {slot: [self.operand(slot, item) for item in items] for slot, items in op.inputs.items()}
        attributes = {name: self.attribute(op, name) for name in op.attributes}
        outputs = {slot: inputs[source] for slot, source in op.overwritten.items()}
        expected = iter(op.expected or [])
        for slot, count in (op.outputs | output_counts(op)).items():
            if slot not in outputs:
                outputs[slot] = [self.variable(slot, next(expected, None)) for _ in range(count)]
        added = self.block.ops.add(type=op.type, inputs=legacy.slots(inputs), outputs=legacy.slots(outputs))
        for name, (kind, value) in attributes.items():
            legacy.add_attribute(added, name, kind, value)
        self.results[op] = [name for slot in op.outputs for name in outputs[slot]]
        return self.results[op]


def completed(program):
    """The program as Paddle would save it: with default attributes, inferred types and op versions."""
    desc = paddle2.core().ProgramDesc(program.SerializeToString())
    block = desc.block(0)
    for index in range(block.op_size()):
        block.op(index).check_attrs()
        block.op(index).infer_var_type(block)
        block.op(index).infer_shape(block)
    paddle2.core().save_op_version_info(desc)
    return legacy.parse(desc.serialize_to_string())


def first_line(error):
    found = re.search(r"\w+Error: .*|\(\w+\) .*", str(error))
    return (found.group() if found else repr(error))[:300]


def answer(op):
    faulthandler.disable()
    builder = Builder()
    fetches = builder.add(op)
    terse = full = builder.program
    outputs = op.expected
    if outputs is None:
        try:
            full = completed(terse)
            outputs = paddle2.Session().run(full, builder.inputs, fetches)
        except Exception as error:  # Paddle raises a dozen kinds
            return Refusal(first_line(error))
        terse.op_version_map.CopyFrom(full.op_version_map)
        del terse.blocks[0].vars[:]
        terse.blocks[0].vars.extend(full.blocks[0].vars)
    return Answer(terse.SerializeToString(), full.SerializeToString(), builder.inputs, fetches, outputs)


def answers(ops):
    """An Answer or a Refusal for each case."""

    def compute(missing):
        paddle2.op_protos()
        results = paddle2.isolated(answer, missing, SECONDS)
        return [Refusal(result.reason) if isinstance(result, Crash) else result for result in results]

    return cached_map(compute, ops, salt=[Path(__file__), Path(paddle2.__file__)])
