"""Reads op tables, Paddle's and ours, a second way: it shares nothing with the generator."""

import ast
import re
from dataclasses import dataclass

import yaml

PIR_FILES = ["ops.yaml", "fused_ops.yaml", "backward.yaml"]
PIR_FILES += [f"inconsistent/{name}.yaml" for name in ("static_ops", "update_ops", "static_backward")]
LEGACY_FILES = ["legacy/static_ops.yaml", "legacy/static_backward.yaml"]

# Where Paddle's generator overrules op_compat.yaml on whether an attribute is an operand.
OVERRULED = {("pow", "y"): None, ("pow_grad", "y"): None, ("one_hot", "num_classes"): "scalar"}
# In Paddle 3.3, which is newer than the tables.
OVERRULED |= {("mean", "axis"): "int_array", ("mean_grad", "axis"): "int_array"}
SCALAR_TYPES = {"int", "int64_t", "float", "double", "bool"}

ARGUMENT = re.compile(r"\s*([\w\[\]]+(?:\(\w+\))?)\s+(\w+)\s*(?:=\s*((?:\{.*?\}|\".*?\"|[^,])+))?\s*(?:,|$)")
RESULT = re.compile(r"(Tensor(?:\[\])?)\s*(?:\((\w+)\))?\s*(?:\{.*?\})?")


@dataclass
class Signature:
    operands: list[tuple[str, str]]  # each a type and a name
    attributes: list[tuple[str, str]]
    results: list[tuple[str, str]]
    optional: set[str]
    in_place: set[tuple[str, str]]
    defaults: dict[str, object]
    scalars: set[str]  # declared as a plain Scalar


def entries(paths):
    return [entry for path in paths for entry in yaml.load(path.read_text(), yaml.CBaseLoader) or []]


def names(value):
    return re.findall(r"\w+", str(value))


def name_of(entry):
    return entry.get("op") or entry["backward_op"]


def value_of(default):
    """Numbers and lists as Python's, so that 1.0f equals 1; anything else as its text."""
    text = re.sub(r"(?<=[\d.])[fL]\b", "", default).replace("{", "[").replace("}", "]")
    try:
        return ast.literal_eval(text.replace("true", "1").replace("false", "0").strip())
    except (ValueError, SyntaxError):
        return text.replace(" ", "")


def compat_by_op(paths):
    found = {}
    for entry in entries(paths):
        for item in f"{entry['op']},{entry.get('backward', '')}".split(","):
            if item.strip():
                found.setdefault(names(item)[0], entry)
    return found


def operand_kind(op, name, compat):
    if (op, name) in OVERRULED:
        return OVERRULED[op, name]
    for kind in "scalar", "int_array":
        about = compat.get(kind, {}).get(name, {})
        if "tensor_name" in about or "tensors_name" in about or about.get("support_tensor") == "true":
            return kind
    return None


def attribute_type(declared, name, compat):
    given = compat.get("scalar", {}).get(name, {}).get("data_type")
    if declared == "Scalar" and given in SCALAR_TYPES:
        return given
    return re.sub(r"Scalar\((\w+)\)", r"\1", declared)


def signature(entry, compats):
    op = name_of(entry)
    forward = names(entry.get("forward", op.removesuffix("_")))[0]
    compat = compats.get(op) or compats.get(forward, {})
    arguments = ARGUMENT.findall(entry["args"].strip()[1:-1])
    operands = [(kind, name) for kind, name, _ in arguments if kind.startswith("Tensor")]
    attributes = []
    for declared, name, _ in arguments:
        if declared.startswith("Tensor"):
            continue
        if kind := operand_kind(op, name, compat):
            operands.append((kind, name))
        else:
            attributes.append((attribute_type(declared, name, compat), name))
    results = [(kind, name or "out") for kind, name in RESULT.findall(entry["output"])]
    optional = set(names([entry.get("optional", ""), entry.get("intermediate", "")]))
    return Signature(
        operands,
        attributes,
        results,
        optional & {name for _, name in operands + results},
        set(re.findall(r"(\w+)\s*->\s*(\w+)", str([entry.get("inplace"), entry.get("view")]))),
        {name: value_of(default) for _, name, default in arguments if default},
        {name for declared, name, _ in arguments if declared == "Scalar"},
    )


def signatures(op_files, compat_files):
    compats = compat_by_op(compat_files)
    in_paddle = (entry for entry in entries(op_files) if entry.get("dialect", "pd_op") == "pd_op")
    return {name_of(entry): signature(entry, compats) for entry in in_paddle}
