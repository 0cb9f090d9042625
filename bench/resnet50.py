"""Writes ResNet-50 (v1.5, as torchvision has it) as PIR text, with seeded weights."""

import json
import math
import struct
from pathlib import Path

import numpy as np

STAGES = (64, 3), (128, 4), (256, 6), (512, 3)  # the width and the number of blocks
CLASSES = 1000


def description(shape: tuple[int, ...]) -> bytes:
    """A protobuf TensorDesc of float32, whose dimensions are below 2^14."""
    return b"\x08\x05" + b"".join(
        bytes([0x10, dim] if dim < 128 else [0x10, dim & 127 | 128, dim >> 7]) for dim in shape
    )


class Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.weights: list[bytes] = []
        self.rng = np.random.default_rng(0)

    def op(self, kind: str, *operands: str, suffix: str = "", **attributes: object) -> str:
        result = f"%{len(self.lines)}"
        written = ",".join(f"{key}:{json.dumps(value)}" for key, value in attributes.items())
        self.lines.append(f'({result}) = "{kind}" ({", ".join(operands)}) {{{written}}}{suffix}')
        return result

    def weight(self, array: np.ndarray) -> str:
        described = description(array.shape)
        self.weights.append(struct.pack("<16xi", len(described)) + described + array.astype("<f4").tobytes())
        declared = f" : () -> tensor<{'x'.join(map(str, array.shape))}xf32>"
        return self.op("builtin.parameter", parameter_name=f"w{len(self.weights):03}", suffix=declared)

    def normal(self, *shape: int, terms: int) -> str:
        return self.weight(self.rng.standard_normal(shape, np.float32) / math.sqrt(terms))

    def convolution(self, x: str, ins: int, outs: int, size: int, stride: int = 1) -> str:
        """With its batch norm."""
        filters = self.normal(outs, ins, size, size, terms=ins * size * size)
        x = self.op(
            "pd_op.conv2d",
            x,
            filters,
            strides=[stride] * 2,
            paddings=[size // 2] * 2,
            dilations=[1, 1],
            groups=1,
        )
        mean, bias = (self.normal(outs, terms=100) for _ in range(2))
        variance, scale = (self.weight(self.rng.uniform(0.5, 1.5, outs)) for _ in range(2))
        x = self.op("pd_op.batch_norm", x, mean, variance, scale, bias, epsilon=1e-5, is_test=True)
        unused_results = "".join(f", {x}_{i}" for i in range(5))
        self.lines[-1] = self.lines[-1].replace(x, x + unused_results, 1)
        return x

    def bottleneck(self, x: str, ins: int, width: int, stride: int) -> str:
        y = self.op("pd_op.relu", self.convolution(x, ins, width, 1))
        y = self.op("pd_op.relu", self.convolution(y, width, width, 3, stride))
        y = self.convolution(y, width, 4 * width, 1)
        shortcut = x if ins == 4 * width else self.convolution(x, ins, 4 * width, 1, stride)
        return self.op("pd_op.relu", self.op("pd_op.add", y, shortcut))

    def pool(self, x: str, size: int, **attributes: object) -> str:
        self.lines.append(f'({x}_size) = "pd_op.full_int_array" () {{dtype:int64,value:[{size},{size}]}}')
        return self.op("pd_op.pool2d", x, f"{x}_size", suffix="", **attributes)


def write(program: Path) -> None:
    w = Writer()
    x = w.op("pd_op.feed", name="x", col=0, suffix=" : () -> tensor<-1x3x-1x-1xf32>")
    x = w.op("pd_op.relu", w.convolution(x, 3, 64, 7, 2))
    x, channels = w.pool(x, 3, strides=[2, 2], paddings=[1, 1], adaptive=False), 64
    for width, blocks in STAGES:
        for block in range(blocks):
            x, channels = w.bottleneck(x, channels, width, 2 if block == 0 and width > 64 else 1), 4 * width
    x = w.op("pd_op.flatten", w.pool(x, 1, pooling_type="avg", adaptive=True), start_axis=1, stop_axis=3)
    x = w.op("pd_op.matmul", x, w.normal(channels, CLASSES, terms=channels))
    w.op("pd_op.fetch", w.op("pd_op.add", x, w.normal(CLASSES, terms=100)), name="logits", col=0)
    program.write_text("\n".join(w.lines) + "\n")
    program.with_suffix(".pdiparams").write_bytes(b"".join(w.weights))
