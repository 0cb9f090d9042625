"""The models of the inference benchmark: their files, inputs, work, and Paddle 2.6.2's answers."""

import itertools
import math
import random
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness import agreement, corpus, environments, legacy, paddle2, weightless
from harness.cache import cached_folder, cached_map, digest
from harness.corpus import Case, Input
from harness.paths import ROOT
from harness.tensor import Feeds, Model, Tensor

Shape = list[int]


def some_sizes(heights: Sequence[int], widths: Sequence[int], count: int, but: Shape) -> list[Shape]:
    every = [[1, 3, height, width] for height in heights for width in widths]
    return random.Random(0).sample([shape for shape in every if shape != but], count)


@dataclass(frozen=True)
class Spec:
    shape: Shape  # of the first input of that rank
    picture: str | None
    source: str = "corpus"  # "corpus", "exported", or a key of weightless.LEGACY
    other_shapes: Sequence[Shape] = ()  # for a new shape on every call
    detects: bool = False  # its first output is a set of boxes


def text_detector(source: str) -> Spec:
    shape, sides = [1, 3, 640, 640], range(320, 641, 32)
    return Spec(shape, "img_195.jpg", source, some_sizes(sides, sides, 12, but=shape))


def text_reader(source: str, height: int) -> Spec:
    shape = [1, 3, height, 320]
    return Spec(shape, "word_10.png", source, some_sizes([height], range(96, 641, 8), 32, but=shape))


MODELS = {
    "ppocr_v3_det": text_detector("corpus"),
    "ppocr_v4_det": text_detector("ppocr_v4_det/inference.pdmodel"),
    "ppocr_v2_cls": Spec([1, 3, 48, 192], "word_10.png"),
    "ppocr_v2_rec_en": text_reader("corpus", 32),
    "ppocr_v4_rec": text_reader("ppocr_v4_rec/inference.pdmodel", 48),
    "blazeface_nms3": Spec([1, 3, 256, 256], "face.jpg", detects=True),
    "picodet_s_320": Spec([1, 3, 320, 320], "kite.jpg", "picodet_s_320/model.pdmodel", detects=True),
    "pplcnet_doc_ori": Spec([1, 3, 224, 224], "kite.jpg", "pplcnet_doc_ori/inference.pdmodel"),
    "mobilenet_v2": Spec([1, 3, 224, 224], "kite.jpg", "exported"),
    "resnet50": Spec([1, 3, 224, 224], "kite.jpg", "exported"),
    "transformer": Spec([1, 128, 512], None, "exported"),
}


def files_in(folder: Path) -> Model:
    return Model(folder / "model.pdmodel", folder / "model.pdiparams")


def with_proper_boxes(model: Model) -> Model:
    """A detector weighs its bins of distance by 0, 1, 2... With seeded numbers there, boxes come out with negative
    sides, on whose overlap the engines disagree."""

    def content(_: None) -> bytes:
        program, session = legacy.read(model.program), paddle2.Session()
        assert model.params
        session.load(program, model.params)
        arrays = {name: session.get(name).array for name in legacy.parameters(program)}
        products = (op for op in program.blocks[0].ops if op.type.startswith("matmul"))
        for name in arrays.keys() & {legacy.arguments(op.inputs)["Y"][0] for op in products}:
            arrays[name] = np.arange(arrays[name].size, dtype=np.float32).reshape(arrays[name].shape)
        return legacy.weight_bytes(arrays.values())

    def write(folder: Path) -> None:
        shutil.copyfile(model.program, folder / "model.pdmodel")
        (folder / "model.pdiparams").write_bytes(paddle2.isolated(content, [None])[0])

    return files_in(cached_folder("bench", digest("boxes", model), write))


def find_case(name: str, spec: Spec) -> Case:
    if spec.source == "corpus":
        return corpus.case(name)
    if spec.source != "exported":
        model = weightless.load(spec.source)[0]
        return Case(with_proper_boxes(model) if spec.detects else model, weightless.LEGACY[spec.source])
    inputs = [Input("x", spec.shape)]
    x = Case(Model(Path()), inputs).feeds(picture=spec.picture)["x"]
    key = digest(name, x, Path(__file__).with_name("inference_export.py"))
    export = "inference_export:export"
    folder = cached_folder("bench", key, lambda to: environments.call("paddle2", export, name, x, to))
    return Case(files_in(folder), inputs)


def product_flops(op: legacy.Message, shapes: dict[str, tuple[int, ...]]) -> int:
    """Two for each multiply-add of a convolution, a matrix product or a recurrent layer, as written."""
    slots = legacy.arguments([*op.inputs, *op.outputs])
    first = {slot: shapes[names[0]] for slot, names in slots.items() if names and names[0] in shapes}
    if "Filter" in first:
        pixels = first["Input" if op.type.endswith("transpose") else "Output"]
        return 2 * math.prod(pixels) * math.prod(first["Filter"][1:])
    if op.type == "rnn":
        matrices = (shapes[name] for name in slots["WeightList"] if len(shapes[name]) == 2)
        return 2 * math.prod(first["Input"][:2]) * sum(map(math.prod, matrices))
    flipped = any(a.name in ("transpose_Y", "trans_y") and a.b for a in op.attrs)
    return 2 * math.prod(first["Out"]) * first["Y"][-1 if flipped or len(first["Y"]) == 1 else -2]


def count_flops(request: tuple[Model, Feeds]) -> int:
    model, feeds = request
    program, session = legacy.read(model.program), paddle2.Session()
    assert model.params
    session.load(program, model.params)
    ops = [op for op in program.blocks[0].ops if "conv2d" in op.type or op.type.startswith(("matmul", "rnn"))]
    ops += [op for op in program.blocks[0].ops if op.type == "mul"]
    wanted = "Filter", "Input", "Output", "Out", "Y", "WeightList"
    slots = (slot for op in ops for slot in (*op.inputs, *op.outputs) if slot.parameter in wanted)
    names = sorted({name for slot in slots for name in slot.arguments})
    shapes = dict(zip(names, (t.array.shape for t in session.run(program, feeds, names)), strict=True))
    return sum(product_flops(op, shapes) for op in ops)


def specialised(program: legacy.Message, model: Model, feeds: Feeds) -> bytes:
    """Corrects the declared sizes that Paddle2ONNX trusts in a pooling, and makes constants of prior boxes, for
    which it has no rule."""
    block, session = program.blocks[0], paddle2.Session()
    assert model.params
    session.load(program, model.params)
    pooled = [legacy.arguments(op.inputs)["X"][0] for op in block.ops if op.type == "pool2d"]
    priors = [slot.arguments[0] for op in block.ops if op.type == "prior_box" for slot in op.outputs]
    values = dict(zip(pooled + priors, session.run(program, feeds, pooled + priors), strict=True))
    for var in (var for var in block.vars if var.name in values):
        var.type.lod_tensor.tensor.dims[:] = values[var.name].array.shape
    kept = [op for op in block.ops if op.type != "prior_box"]
    del block.ops[:]
    for name in priors:
        op = block.ops.add(type="assign_value", outputs=legacy.slots({"Out": [name]}))
        legacy.add_attribute(op, "dtype", "INT", legacy.dtype_code("float32"))
        legacy.add_attribute(op, "shape", "INTS", values[name].array.shape)
        legacy.add_attribute(op, "fp32_values", "FLOATS", values[name].array.ravel().tolist())
    block.ops.extend(kept)
    return program.SerializeToString()


def best_boxes(boxes: Tensor, count: int = 8) -> Tensor:
    return Tensor(boxes.array[np.argsort(-boxes.array[:, 1], kind="stable")[:count]])


class Subject:
    """One of MODELS, ready to be run."""

    def __init__(self, name: str) -> None:
        self.name, self.spec = name, MODELS[name]
        self.case = find_case(name, self.spec)
        self.model = self.case.model
        self.main_input = next(i.name for i in self.case.inputs if len(i.shape) == len(self.spec.shape))
        self.feeds = self.feeds_at(self.spec.shape)
        self.answer = paddle2.run(self.model, self.feeds)

    def feeds_at(self, shape: Shape) -> Feeds:
        return self.case.resized({self.main_input: shape}).feeds(picture=self.spec.picture)

    def flops(self) -> int:
        requests = [(self.model, self.feeds)]
        return cached_map(lambda items: paddle2.isolated(count_flops, items), requests, "flops")[0]

    def difference(self, outputs: Sequence[Tensor], answer: Sequence[Tensor], kind: str) -> str | None:
        """For files of this `kind`. LoD and the width of integers are left out: other formats do not keep them."""
        if self.spec.detects and kind == "onnx":
            # ONNX's NMS does not add Paddle's pixel to each side, so it keeps other weak boxes.
            outputs, answer = ([best_boxes(tensors[0])] for tensors in (outputs, answer))
        if self.spec.detects:
            answer = answer[:2]  # Paddle leaves a third output of NMS without a value
        pairs = list(zip(outputs[: len(answer)], answer, strict=True))
        ours = [Tensor(got.array.astype(wanted.array.dtype)) for got, wanted in pairs]
        theirs = [Tensor(wanted.array) for wanted in answer]
        if self.spec.detects and (found := agreement.detections_difference(ours.pop(0), theirs.pop(0))):
            return found
        return next(iter(agreement.differences(ours, theirs, agreement.MODEL)), None)

    def declared_as(self, shape: Shape) -> Model:
        """A copy that declares this size for its main input: the peers fold declared sizes into the program."""

        def write(folder: Path) -> None:
            program = legacy.read(self.model.program)
            declared = {var.name: var.type.lod_tensor.tensor for var in program.blocks[0].vars}
            for name, tensor in self.feeds.items():
                declared[name].dims[:] = shape if name == self.main_input else tensor.array.shape
            if -1 not in shape:
                [content] = paddle2.isolated(lambda _: specialised(program, self.model, self.feeds), [None])
                program = legacy.parse(content)
            legacy.save(folder / "model", program)
            shutil.copyfile(str(self.model.params), folder / "model.pdiparams")

        return files_in(cached_folder("bench", digest("specialised", self.model, shape), write))

    def as_onnx(self, shape: Shape) -> Model:
        source, convert = self.declared_as(shape), "inference_engines:convert_to_onnx"
        key = digest("onnx", source, ROOT / "tools" / "requirements" / "onnxruntime.txt")
        folder = cached_folder(
            "bench", key, lambda to: environments.call("onnxruntime", convert, source, to / "model.onnx")
        )
        return Model(folder / "model.onnx")

    def files(self, kind: str, shape: Shape) -> Model:
        if kind == "original":
            return self.model
        return self.as_onnx(shape) if kind == "onnx" else self.declared_as(shape)

    def free_shape(self) -> Shape:
        """With -1 for each dimension in which the other shapes differ."""
        dims = zip(self.spec.shape, *self.spec.other_shapes, strict=True)
        return [sizes[0] if len(set(sizes)) == 1 else -1 for sizes in dims]

    def save(self, folder: Path) -> None:
        """The model, its inputs, and in `args` the arguments for `pirogue bench`."""
        folder.mkdir(parents=True, exist_ok=True)
        for source, copy in zip(self.model.files(), files_in(folder).files(), strict=True):
            shutil.copyfile(source, copy)
        for name, tensor in self.feeds.items():
            np.save(folder / f"{name}.npy", tensor.array)
        inputs = (f"--input {name}={folder / name}.npy" for name in self.feeds)
        (folder / "args").write_text(f"{files_in(folder).program} {' '.join(inputs)}\n")


def chain(length: int) -> tuple[Model, Feeds, Tensor]:
    """Ops that each add 1 to one element; its input, and its output."""
    zero = Tensor(np.zeros(1, np.float32))

    def write(folder: Path) -> None:
        program = legacy.new_program()
        block, names = program.blocks[0], [f"x{index}" for index in range(length + 1)]
        for name in names:
            legacy.declare(block, name, zero)
        for x, out in itertools.pairwise(names):
            op = block.ops.add(
                type="scale", inputs=legacy.slots({"X": [x]}), outputs=legacy.slots({"Out": [out]})
            )
            legacy.add_attribute(op, "scale", "FLOAT", 1)
            legacy.add_attribute(op, "bias", "FLOAT", 1)
            legacy.add_attribute(op, "bias_after_scale", "BOOLEAN", True)
        legacy.save(folder / "model", legacy.with_ends(program, names[:1], names[-1:]))

    folder = cached_folder("bench", digest("chain", length), write)
    return Model(folder / "model.pdmodel"), {"x0": zero}, Tensor(zero.array + length)
