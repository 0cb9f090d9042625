"""Reads, edits and writes legacy programs and weight files, with Paddle's schema but none of Pirogue's code."""

import importlib.util
import struct
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from harness.tensor import Model, Tensor

Message: TypeAlias = Any  # the classes of protobuf messages are made at run time


def load_schema() -> Message:
    """Paddle's generated module alone, since importing all of Paddle takes seconds."""
    paddle = importlib.util.find_spec("paddle")
    assert paddle and paddle.origin, "use the Python of the paddle2 environment (tools/venv.sh paddle2)"
    path = Path(paddle.origin).parent / "base" / "proto" / "framework_pb2.py"
    spec = importlib.util.spec_from_file_location("framework_pb2", path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


schema = load_schema()
VarType = schema.VarType

DTYPE_NAMES = {"BOOL": "?", "INT8": "i1", "UINT8": "u1", "INT16": "i2", "INT32": "i4", "INT64": "i8"}
DTYPE_NAMES |= {"FP16": "f2", "FP32": "f4", "FP64": "f8", "COMPLEX64": "c8", "COMPLEX128": "c16"}
DTYPES = {getattr(VarType, name): np.dtype(dtype) for name, dtype in DTYPE_NAMES.items()}

ATTRIBUTE_FIELDS = {
    "INT": "i",
    "LONG": "l",
    "FLOAT": "f",
    "FLOAT64": "float64",
    "STRING": "s",
    "BOOLEAN": "b",
}
ATTRIBUTE_FIELDS |= {"INTS": "ints", "LONGS": "longs", "FLOATS": "floats", "FLOAT64S": "float64s"}
ATTRIBUTE_FIELDS |= {"STRINGS": "strings", "BOOLEANS": "bools", "VAR": "var_name", "VARS": "vars_name"}
ATTRIBUTE_FIELDS |= {"SCALAR": "scalar", "SCALARS": "scalars", "BLOCK": "block_idx"}


def dtype_code(dtype: DTypeLike) -> int:
    """The number that stands for a dtype in attributes such as `dtype` and `out_dtype`."""
    return next(code for code, known in DTYPES.items() if known == np.dtype(dtype))


def parse(content: bytes) -> Message:
    return schema.ProgramDesc.FromString(content)


def read(path: Path) -> Message:
    return parse(path.read_bytes())


def new_program() -> Message:
    return schema.ProgramDesc(blocks=[{"idx": 0, "parent_idx": -1}], version={"version": 2006002})


def declare(block: Message, name: str, tensor: Tensor | None = None) -> None:
    """Adds a variable of the tensor's type; without one, of a type for Paddle to infer."""
    described = block.vars.add(name=name, type={"type": VarType.LOD_TENSOR}).type.lod_tensor
    described.tensor.data_type = dtype_code(tensor.array.dtype if tensor else "float32")
    if tensor:
        described.tensor.dims.extend(tensor.array.shape)
        described.lod_level = len(tensor.lod)


def scalar(value: float) -> dict[str, object]:
    if isinstance(value, bool):
        return {"type": "BOOLEAN", "b": value}
    return {"type": "LONG", "i": value} if isinstance(value, int) else {"type": "FLOAT64", "r": value}


def add_attribute(op: Message, name: str, kind: str, value: Message) -> None:
    if kind == "SCALAR":
        value = scalar(value)
    elif kind == "SCALARS":
        value = [scalar(item) for item in value]
    op.attrs.add(name=name, type=kind, **{ATTRIBUTE_FIELDS[kind]: value})


def attribute(op: Message, name: str) -> Message:
    found = next(item for item in op.attrs if item.name == name)
    return getattr(found, ATTRIBUTE_FIELDS[schema.AttrType.Name(found.type)])


def slots(arguments: Mapping[str, Sequence[str]]) -> list[dict[str, object]]:
    return [{"parameter": slot, "arguments": names} for slot, names in arguments.items()]


def arguments(slot_list: Iterable[Message]) -> dict[str, list[str]]:
    """The variable names of op.inputs or op.outputs, by slot."""
    return {slot.parameter: list(slot.arguments) for slot in slot_list}


def columns(program: Message, kind: str) -> list[Message]:
    return sorted(
        (op for op in program.blocks[0].ops if op.type == kind), key=lambda op: attribute(op, "col")
    )


def feed_names(program: Message) -> list[str]:
    return [op.outputs[0].arguments[0] for op in columns(program, "feed")]


def fetch_names(program: Message) -> list[str]:
    return [op.inputs[0].arguments[0] for op in columns(program, "fetch")]


def with_ends(program: Message, feeds: Iterable[str], fetches: Iterable[str]) -> Message:
    """A copy of the program with these feed and fetch ops in place of its own."""
    copy = parse(program.SerializeToString())
    block = copy.blocks[0]
    del block.ops[:]

    def add_end(kind: str, column: int, source: str, target: str) -> None:
        op = block.ops.add(type=kind, inputs=slots({"X": [source]}), outputs=slots({"Out": [target]}))
        add_attribute(op, "col", "INT", column)

    for column, name in enumerate(feeds):
        add_end("feed", column, "feed", name)
    block.ops.extend(op for op in program.blocks[0].ops if op.type not in ("feed", "fetch"))
    for column, name in enumerate(fetches):
        add_end("fetch", column, name, "fetch")
    for holder, kind in ("feed", VarType.FEED_MINIBATCH), ("fetch", VarType.FETCH_LIST):
        if all(var.name != holder for var in block.vars):
            block.vars.add(name=holder, type={"type": kind}, persistable=True)
    return copy


def parameters(program: Message) -> dict[str, Message]:
    """The TensorDesc of each weight, in the order of a combined file."""
    variables = (var for block in program.blocks for var in block.vars)
    weights = {v.name: v for v in variables if v.persistable and v.type.type == VarType.LOD_TENSOR}
    return {name: weights[name].type.lod_tensor.tensor for name in sorted(weights, key=str.encode)}


def weight_bytes(arrays: Iterable[np.ndarray]) -> bytes:
    """The content of a weight file that holds these arrays, in this order."""
    parts = []
    for array in arrays:
        header = VarType.TensorDesc(data_type=dtype_code(array.dtype), dims=array.shape).SerializeToString()
        parts += [struct.pack("<IQIi", 0, 0, 0, len(header)), header, array.tobytes()]
    return b"".join(parts)


def save(prefix: Path, program: Message, weights: Mapping[str, np.ndarray] | None = None) -> Model:
    """Writes PREFIX.pdmodel and, if there are weights, PREFIX.pdiparams."""
    model = Model(prefix.with_suffix(".pdmodel"), prefix.with_suffix(".pdiparams") if weights else None)
    model.program.write_bytes(program.SerializeToString())
    if model.params and weights:
        model.params.write_bytes(weight_bytes(weights[name] for name in parameters(program)))
    return model
