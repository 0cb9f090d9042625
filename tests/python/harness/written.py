"""Programs that Pirogue writes, and whether the legacy ones are what Paddle 2.6.2 declares."""

import json
from collections.abc import Iterator
from pathlib import Path

from harness import legacy, paddle2, pirogue
from harness.legacy import Message
from harness.tensor import Model


def translate(model: Model, program: Path, *options: str) -> Model:
    given = ["--params", model.params] if model.params else []
    pirogue.command("translate", model.program, *given, *options, "-o", program)
    params = program.with_suffix(".pdiparams")
    return Model(program, params if params.exists() else None)


def to_legacy(model: Model, prefix: Path, *options: str) -> Model:
    return translate(model, prefix.with_suffix(".pdmodel"), *options)


def to_json(model: Model, prefix: Path) -> Model:
    converted = translate(model, prefix.with_suffix(".json"))
    assert json.loads(converted.program.read_text())["base_code"]["version"] == 1
    return converted


def departures(op: Message) -> Iterator[str]:
    """Paddle's executor forgives some of these, but its graph passes and OpenVINO do not."""
    proto = paddle2.op_protos().get(op.type)
    if proto is None:
        if "_grad" not in op.type:  # gradient ops have no declarations
            yield "Paddle has no such op"
        return
    for given, declared in (op.inputs, proto.inputs), (op.outputs, proto.outputs):
        names = {slot.parameter for slot in given}
        yield from (f"unknown slot {name}" for name in names - {slot.name for slot in declared})
        needed = {slot.name for slot in declared if not slot.dispensable and not slot.duplicable}
        yield from (f"slot {name} is missing" for name in needed - names)
    attributes = {item.name: item for item in proto.attrs}
    for item in op.attrs:
        declared = attributes.get(item.name)
        if declared is None:
            if item.name not in paddle2.core().get_op_extra_attrs(op.type):
                yield f"unknown attribute {item.name}"
        elif item.type in (legacy.schema.VAR, legacy.schema.VARS):
            if not declared.support_tensor:
                yield f"attribute {item.name} may not be a variable"
        elif item.type != declared.type:
            yield f"attribute {item.name} is not a {legacy.schema.AttrType.Name(declared.type)}"


def all_departures(model: Model) -> list[str]:
    ops = (op for block in legacy.read(model.program).blocks for op in block.ops)
    return sorted({f"{op.type}: {text}" for op in ops for text in departures(op)})
