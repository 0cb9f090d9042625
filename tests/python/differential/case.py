"""One case: a legacy op with its inputs and attributes."""

from dataclasses import dataclass

import numpy as np

from harness.tensor import Tensor


@dataclass
class Typed:
    """An attribute written with the given AttrType, even if Paddle 2.6 declares another or no longer has it.

    Typed("INT", 1) is how old files spell `is_test`. Typed("VAR", array) and Typed("VARS", [arrays]) are
    attributes whose values come from variables.
    """

    kind: str
    value: object


def is_input(value):
    if isinstance(value, list | tuple):
        return bool(value) and all(is_input(item) for item in value)
    return isinstance(value, np.ndarray | Tensor | Op)


def operands(value):
    items = value if isinstance(value, list | tuple) else [value]
    return [item if isinstance(item, Tensor | Op) else Tensor(item) for item in items]


def plain(value):
    if isinstance(value, Typed):
        return Typed(
            value.kind, operands(value.value) if value.kind.startswith("VAR") else plain(value.value)
        )
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


class Op:
    """Op(*outputs, **arguments)

    The outputs to compare are slot names, or {slot: count} for a list; by default "Out". Other outputs that
    Paddle requires, such as XShape, are added and ignored.

    An argument is an input if it is an array, a Tensor (an array with LoD), another op (see `of`) or a list of
    those. None is left out, and anything else is an attribute. Beware that arithmetic on a 0-D array gives a
    NumPy scalar: wrap that in np.asarray.
    """

    def __init__(self, /, *outputs, **arguments):
        self.type = None
        self.outputs = {}
        for output in outputs or ["Out"]:
            self.outputs |= output if isinstance(output, dict) else {output: 1}
        given = {name: value for name, value in arguments.items() if value is not None}
        self.inputs = {name: operands(value) for name, value in given.items() if is_input(value)}
        self.attributes = {name: plain(value) for name, value in given.items() if name not in self.inputs}
        self.overwritten = {}
        self.ignored = {}
        self.expected = None

    @classmethod
    def of(cls, op_type, /, *outputs, **arguments):
        """An op of a given type. As another op's input it stands for its first output, which makes chains."""
        op = cls(*outputs, **arguments)
        op.type = op_type
        return op

    def in_place(self, **pairs):
        """Gives outputs the variables of inputs: in_place(MeanOut="Mean")."""
        self.overwritten = pairs
        return self

    def ignoring(self, **counts):
        """Counts the variables of outputs that Paddle needs and that are not compared: ignoring(XShape=2)."""
        self.ignored = counts
        return self

    def expect(self, *results):
        """Compares with these arrays or Tensors, a NumPy restatement, where Paddle 2.6.2 lacks the op."""
        self.expected = operands(results)
        return self

    def __repr__(self):
        arguments = ", ".join(f"{name}={value}" for name, value in (self.inputs | self.attributes).items())
        return f"{self.type}({arguments})"
