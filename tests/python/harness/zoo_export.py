"""Builds and exports the architectures of zoo.py. It runs in either of Paddle's environments."""

from pathlib import Path

import paddle
from paddle import nn

from harness import zoo
from harness.tensor import Tensor


class Recurrent(nn.Layer):
    """Gives the steps' outputs and the last hidden state."""

    def __init__(self, kind: type[nn.Layer]) -> None:
        super().__init__()
        self.rnn = kind(zoo.WIDTH, 24, num_layers=2, direction="bidirectional")

    def forward(self, x: paddle.Tensor, lengths: paddle.Tensor) -> tuple[paddle.Tensor, paddle.Tensor]:
        outputs, states = self.rnn(x, sequence_length=lengths)
        return outputs, states[0] if isinstance(self.rnn, nn.LSTM) else states


def build(name: str) -> nn.Layer:
    if name in zoo.VISION:
        return getattr(paddle.vision.models, name)(num_classes=10)
    if name == "transformer_encoder":
        return nn.TransformerEncoder(nn.TransformerEncoderLayer(zoo.WIDTH, 4, 64, activation="gelu"), 2)
    if name == "transformer_decoder":
        return nn.TransformerDecoder(nn.TransformerDecoderLayer(zoo.WIDTH, 4, 64, normalize_before=True), 2)
    return Recurrent({"lstm": nn.LSTM, "gru": nn.GRU}[name])


def to_unit_scale(layer: nn.Layer, _: object, output: paddle.Tensor) -> paddle.Tensor:
    reading = float(output.square().mean().sqrt()) or 1
    for parameter in layer.parameters():
        parameter.set_value(parameter / reading)
    return output / reading


def calibrate(network: nn.Layer, inputs: list[paddle.Tensor]) -> None:
    """As initialised, norms do nothing, biases are zero, and a deep network's values fade away."""
    for parameter in network.parameters():
        if parameter.ndim == 1:
            parameter.set_value(parameter + paddle.uniform(parameter.shape, min=-0.1, max=0.1))
    products = [layer for layer in network.sublayers() if isinstance(layer, nn.Conv2D | nn.Linear)]
    hooks = [layer.register_forward_post_hook(to_unit_scale) for layer in products]
    network(*inputs)
    for hook in hooks:
        hook.remove()


def input_spec(name: str, first: Tensor, second: Tensor) -> paddle.static.InputSpec:
    """The batch is free, as is any dimension in which two feeds differ."""
    dims = [a if a == b else None for a, b in zip(first.array.shape, second.array.shape, strict=True)]
    return paddle.static.InputSpec([None, *dims[1:]], str(first.array.dtype), name)


def export(name: str, folder: Path) -> None:
    paddle.seed(0)
    network = build(name)
    network.eval()
    feeds, other = zoo.feeds(name, 0), zoo.feeds(name, 0, larger=True)
    with paddle.no_grad():
        calibrate(network, [paddle.to_tensor(tensor.array) for tensor in feeds.values()])
    paddle.jit.save(
        network, str(folder / "model"), [input_spec(key, feeds[key], other[key]) for key in feeds]
    )
