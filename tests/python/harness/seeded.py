"""Seeded weights, in a real weight file, for a legacy or PIR program that has none.

No one gain keeps the values of every network finite and alive. So Paddle runs the program once with a gauge after
each convolution and matrix product, which divides the result by its root mean square and reports that. Dividing
each weight by its reading then gives the original program the same values.
"""

import math
import shutil
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from harness import legacy, paddle2, peers, pir_json
from harness.cache import cached_folder, digest
from harness.tensor import Feeds, Model, Tensor

SEEDS = 8

# Uses of a weight: a legacy op type and slot, or a PIR op and the operand's position.
Use = tuple[str, str]
FACTORS: set[Use] = {
    *[("batch_norm", "Scale"), ("batch_norm", "Variance"), ("1.batch_norm_", "2"), ("1.batch_norm_", "3")],
    *[("layer_norm", "Scale"), ("1.layer_norm", "1"), ("affine_channel", "Scale")],
    *[("elementwise_mul", "X"), ("elementwise_mul", "Y"), ("1.multiply", "0"), ("1.multiply", "1")],
    *[("data_norm", "BatchSize"), ("data_norm", "BatchSquareSum")],
}
TABLES: set[Use] = {("lookup_table", "W"), ("lookup_table_v2", "W"), ("1.embedding", "1")}
FILTERS: set[Use] = {
    use
    for op in ("conv2d", "depthwise_conv2d", "conv2d_transpose", "conv3d")
    for use in [(op, "Filter"), (f"1.{op}", "1")]
}
MATRICES: set[Use] = {("mul", "Y"), ("matmul", "Y"), ("matmul_v2", "Y"), ("1.matmul", "1")}
RECURRENT: set[Use] = {("gru", "Weight"), ("lstm", "Weight"), ("rnn", "WeightList")}


@dataclass
class Weight:
    dims: list[int]
    dtype: np.dtype
    uses: list[Use] = field(default_factory=list)

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        uses = set(self.uses)
        if any(slot == "InScale" for _, slot in uses):  # the range of a quantised value
            return rng.uniform(3, 5, self.dims).astype(self.dtype)
        if uses & FACTORS:
            return rng.uniform(0.5, 1.5, self.dims).astype(self.dtype)
        spread = 0.1
        if uses & TABLES:
            spread = 1
        elif uses & FILTERS:
            spread = math.prod(self.dims[1:]) ** -0.5
        elif uses & (MATRICES | RECURRENT):
            spread = self.dims[0] ** -0.5
        return (spread * rng.standard_normal(self.dims, np.float32)).astype(self.dtype)

    def is_gauged(self) -> bool:
        return len(self.uses) == 1 and self.uses[0] in FILTERS | MATRICES


@dataclass
class Gauged:
    """A program's weights in file order, and those whose gauges it fetches after its own outputs."""

    weights: dict[str, Weight]
    gauged: list[str]
    run: Callable[[Model, Feeds], list[Tensor]]


def add_legacy_gauge(block: legacy.Message, value: str) -> str:
    steps = [
        ("square", {"X": [value]}, f"{value}@square"),
        ("mean", {"X": [f"{value}@square"]}, f"{value}@mean"),
        ("sqrt", {"X": [f"{value}@mean"]}, f"{value}@reading"),
        ("elementwise_div", {"X": [value], "Y": [f"{value}@reading"]}, value),
    ]
    for op_type, inputs, output in steps:
        block.ops.add(type=op_type, inputs=legacy.slots(inputs), outputs=legacy.slots({"Out": [output]}))
        if output != value:
            legacy.declare(block, output)
    return f"{value}@reading"


def gauge_legacy(source: Path, target: Path) -> Gauged:
    program = legacy.read(source)
    weights = {
        name: Weight(list(t.dims), legacy.DTYPES[t.data_type])
        for name, t in legacy.parameters(program).items()
    }
    for op in (op for block in program.blocks for op in block.ops):
        for slot in op.inputs:
            for name in weights.keys() & slot.arguments:
                weights[name].uses.append((op.type, slot.parameter))

    ops = list(legacy.read(source).blocks[0].ops)
    block = program.blocks[0]
    del block.ops[:]
    readings, waiting = {}, []
    for op, following in zip(ops, [*ops[1:], ops[0]], strict=True):
        block.ops.append(op)
        waiting += [
            n for slot in op.inputs for n in slot.arguments if n in weights and weights[n].is_gauged()
        ]
        if waiting and not following.type.startswith("fake_dequantize"):  # which is part of the product
            outputs = legacy.arguments(op.outputs)
            readings[waiting.pop()] = add_legacy_gauge(block, (outputs.get("Output") or outputs["Out"])[0])
    fetches = [*legacy.fetch_names(program), *readings.values()]
    target.write_bytes(legacy.with_ends(program, legacy.feed_names(program), fetches).SerializeToString())
    return Gauged(weights, list(readings), paddle2.run)


def add_pir_gauge(program: pir_json.Program, op: pir_json.Node) -> None:
    [value] = op["O"]
    element, _, *rest = value["TT"]["D"]
    scalar = value["TT"] | {"D": [element, [], *rest]}
    square = program.new_op("1.square", [value], value["TT"])
    mean = program.new_op("1.mean_all", square["O"], scalar)
    reading = program.new_op("1.sqrt", mean["O"], scalar)
    divided = program.new_op("1.divide", [value, *reading["O"]], value["TT"])
    for operand in (operand for user in pir_json.walk(program.ops) for operand in user.get("I", [])):
        if operand["%"] == value["%"]:
            operand["%"] = divided["O"][0]["%"]
    after = program.ops.index(op) + 1
    program.ops[after:after] = [square, mean, reading, divided]
    program.fetch(reading["O"][0])


def gauge_pir(source: Path, target: Path) -> Gauged:
    program = pir_json.Program(source)
    users = defaultdict(list)
    for op in pir_json.walk(program.ops):
        for index, value in enumerate(pir_json.operands(op)):
            users[value].append((op, index))
    weights, gauged = {}, []
    for name, result in program.parameters().items():
        element, dims, *_ = result["TT"]["D"]
        uses = users[result["%"]]
        weights[name] = Weight(
            dims, np.dtype(pir_json.DTYPES[element["#"]]), [(op["#"], str(i)) for op, i in uses]
        )
        if weights[name].is_gauged() and uses[0][0] in program.ops:
            add_pir_gauge(program, uses[0][0])
            gauged.append(name)
    program.save(target)
    return Gauged(weights, gauged, lambda model, feeds: peers.run("paddle3", model, feeds))


def calibrated(program: Gauged, model: Model, params: Path, feeds: Feeds) -> dict[str, np.ndarray]:
    """Tries seed after seed, since a ReLU of two or three units is often dead."""
    for seed in range(SEEDS):
        rng = np.random.default_rng(seed)
        arrays = {name: weight.draw(rng) for name, weight in program.weights.items()}
        params.write_bytes(legacy.weight_bytes(arrays.values()))
        outputs = program.run(model, feeds)
        readings = [tensor.array.item() for tensor in outputs[len(outputs) - len(program.gauged) :]]
        if all(0 < reading < math.inf for reading in readings):
            return arrays | {
                name: arrays[name] / by for name, by in zip(program.gauged, readings, strict=True)
            }
    raise ValueError(f"with each of {SEEDS} seeds, some layer is all zeros or not finite")


def write(source: Path, feeds: Feeds, model: Model) -> None:
    assert model.params
    program = (gauge_pir if source.suffix == ".json" else gauge_legacy)(source, model.program)
    model.params.write_bytes(legacy.weight_bytes(calibrated(program, model, model.params, feeds).values()))
    shutil.copyfile(source, model.program)


def with_weights(program: Path, feeds: Feeds) -> Model:
    """A cached copy of the program, model.pdmodel or model.json, with weights calibrated on `feeds` beside it."""

    def model_in(folder: Path) -> Model:
        return Model(
            folder / ("model.json" if program.suffix == ".json" else "model.pdmodel"),
            folder / "model.pdiparams",
        )

    key = digest(Path(__file__), program, feeds)
    return model_in(cached_folder("weights", key, lambda folder: write(program, feeds, model_in(folder))))
