"""Edits a program so that a comparison sees more than its outputs.

A softmax or a sigmoid hides errors, so a probe fetches what goes into the last one. A discontinuous step (NMS,
arg max, rounding) magnifies them, so a probe fetches its inputs, and Pirogue runs the step on Paddle's.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness import legacy, pir_json
from harness.legacy import Message
from harness.tensor import Feeds, Model, Tensor

NMS = {"multiclass_nms", "multiclass_nms3", "matrix_nms"}
# The continuous inputs of each.
DISCONTINUOUS = {op: ["BBoxes", "Scores"] for op in NMS} | {
    "arg_max": ["X"],
    "top_k": ["X"],
    "crf_decoding": ["Emission"],
    "viterbi_decode": ["Input"],
    "yolo_box": ["X"],
    "fake_quantize_moving_average_abs_max": ["X"],
    "fake_quantize_dequantize_moving_average_abs_max": ["X"],
}
ACTIVATIONS = {"softmax", "sigmoid", "tanh", "relu", "hard_swish"}
TRANSPARENT = {"scale", "assign", "transpose2", "reshape2", "concat"}
PIR_ACTIVATIONS = {"1.softmax", "1.sigmoid"}
PIR_TRANSPARENT = {"1.fetch", "1.scale", "1.add"}

Place = tuple[int, str]  # an input of the first block: the op's position and the slot


@dataclass
class Probed:
    """`model` has the original's outputs, then the probes."""

    model: Model
    # The output that shows each input of a discontinuous step.
    steps: dict[Place, int] = field(default_factory=dict)
    detections: set[int] = field(default_factory=set)  # the outputs that are sets of boxes

    def given(self, feeds: Feeds, theirs: Sequence[Tensor], prefix: Path) -> tuple[Model, Feeds]:
        """A model, and feeds for it, in which each discontinuous step reads Paddle's values."""
        if not self.steps:
            return self.model, feeds
        program, more = legacy.read(self.model.program), {}
        for (position, slot_name), column in self.steps.items():
            name = f"given_{column}"
            more[name] = theirs[column]
            legacy.declare(program.blocks[0], name, more[name])
            slot = next(s for s in program.blocks[0].ops[position].inputs if s.parameter == slot_name)
            slot.arguments[:] = [name]
        edited = legacy.with_ends(program, [*legacy.feed_names(program), *more], legacy.fetch_names(program))
        return Model(legacy.save(prefix, edited).program, self.model.params), {**feeds, **more}


def origins(ops: Sequence[Message], name: str, before: int) -> Iterator[tuple[int, str]]:
    """The position and output slot of each op that computes a variable, looking through TRANSPARENT ones."""
    for position in reversed(range(before)):
        op = ops[position]
        slot = next((slot.parameter for slot in op.outputs if name in slot.arguments), None)
        if slot and op.type in TRANSPARENT:
            for source in legacy.arguments(op.inputs)["X"]:
                yield from origins(ops, source, position)
        elif slot:
            yield position, slot
        if slot:
            return


def places_to_probe(ops: Sequence[Message]) -> tuple[list[Place], list[Place]]:
    """The inputs of the discontinuous steps, and those of the activations just before them or an output."""
    steps = [(position, slot) for position, op in enumerate(ops) for slot in DISCONTINUOUS.get(op.type, [])]
    ends = [(position, "X") for position, op in enumerate(ops) if op.type == "fetch"]
    ends += [place for place in steps if "quantize" not in ops[place[0]].type]
    sources = {
        position
        for end, slot in ends
        for position, _ in origins(ops, legacy.arguments(ops[end].inputs)[slot][0], end)
    }
    return steps, [(position, "X") for position in sorted(sources) if ops[position].type in ACTIVATIONS]


def detection_outputs(program: Message) -> set[int]:
    ops = program.blocks[0].ops
    return {
        column
        for column, name in enumerate(legacy.fetch_names(program))
        if any(ops[position].type in NMS and slot == "Out" for position, slot in origins(ops, name, len(ops)))
    }


def probe_legacy(model: Model, prefix: Path) -> Probed:
    original, program = legacy.read(model.program), legacy.read(model.program)
    steps, activations = places_to_probe(original.blocks[0].ops)
    block, fetches = program.blocks[0], legacy.fetch_names(original)
    del block.ops[:]
    moved_steps: dict[Place, int] = {}
    for position, op in enumerate(original.blocks[0].ops):
        columns = {}
        for slot in (slot for at, slot in steps + activations if at == position):
            # A copy, since a later op may overwrite the variable.
            columns[slot] = len(fetches)
            fetches.append(f"probe_{len(fetches)}")
            legacy.declare(block, fetches[-1])
            source = legacy.slots({"X": legacy.arguments(op.inputs)[slot]})
            block.ops.add(type="assign", inputs=source, outputs=legacy.slots({"Out": fetches[-1:]}))
        moved_steps |= {
            (len(block.ops), slot): columns[slot] for slot in columns if (position, slot) in steps
        }
        block.ops.append(op)
    saved = legacy.save(prefix, legacy.with_ends(program, legacy.feed_names(original), fetches))
    return Probed(Model(saved.program, model.params), moved_steps, detection_outputs(original))


def probe_pir(model: Model, prefix: Path) -> Probed:
    program = pir_json.Program(model.program)
    made_by = {result["%"]: (op, result) for op in program.ops for result in pir_json.results(op)}

    def visit(op: pir_json.Node) -> None:
        sources = [made_by[value] for value in pir_json.operands(op) if value in made_by]
        if op["#"] in PIR_ACTIVATIONS:
            program.fetch(sources[0][1])
        elif op["#"] in PIR_TRANSPARENT:
            for source, _ in sources:
                visit(source)

    for fetch in program.fetches():
        visit(fetch)
    return Probed(Model(program.save(prefix.with_suffix(".json")), model.params))


def probe(model: Model, prefix: Path) -> Probed:
    """Writes the edited program at `prefix`."""
    return (probe_pir if model.program.suffix == ".json" else probe_legacy)(model, prefix)
