"""Exports and runs the calls of api_calls.txt. It runs in Paddle 3's environment."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle.jit.dy2static import Call

from harness import api, api_functions, engines
from harness.isolation import attempt_all
from harness.tensor import Feeds, Model


@paddle.jit.not_to_static
def evaluate(call: str, names: list[str], values: Sequence[paddle.Tensor]) -> list[paddle.Tensor]:
    scope: dict[str, Any] = {"P": paddle, "F": paddle.nn.functional, "S": np.s_}
    code = api.compiled(call)
    scope |= {name: Call(function) for name, function in vars(api_functions).items() if name in code.co_names}
    outputs = paddle.utils.flatten(eval(code, scope | dict(zip(names, values, strict=True))))
    return [paddle.assign(output) for output in outputs]  # Paddle 3 cannot fetch some values as they are


class Network(paddle.nn.Layer):
    def __init__(self, call: str) -> None:
        super().__init__()
        self.call, self.names = call, [name for name in api.compiled(call).co_names if name in api.INPUTS]

    def forward(self, values: list[paddle.Tensor]) -> list[paddle.Tensor]:
        return evaluate(self.call, self.names, values)


def input_spec(name: str) -> paddle.static.InputSpec:
    array = api.INPUTS[name].array
    dims = [None, *array.shape[1:]] if name in api.BATCHED else array.shape
    return paddle.static.InputSpec(dims, str(array.dtype), name)


def run(model: Model, feeds: Feeds) -> api.Export:
    engine = engines.PaddleInference(model, optimize=False)
    used = {name: feeds[name] for name in engine.predictor.get_input_names()}
    engine.feed(used)
    engine.execute()
    return api.Export(model.program.read_bytes(), used, engine.outputs())


def export(call: str) -> api.Export:
    network = Network(call)
    network.eval()
    with tempfile.TemporaryDirectory() as folder:
        paddle.jit.save(network, f"{folder}/model", [[input_spec(name) for name in network.names]])
        return run(Model(Path(folder) / "model.json"), api.INPUTS)


def export_all(calls: list[str]) -> list[api.Export | str]:
    return attempt_all(export, calls)


def run_all(requests: list[tuple[Model, Feeds]]) -> list[api.Outcome]:
    return attempt_all(lambda request: run(*request).outputs, requests)
