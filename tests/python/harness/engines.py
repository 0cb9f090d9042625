"""Paddle Inference and OpenVINO behind the interface of pirogue.Runner. Each needs its own environment."""

from typing import Protocol

import numpy as np

from harness.tensor import Feeds, Model, Tensor


class Engine(Protocol):
    def feed(self, feeds: Feeds) -> None: ...

    def execute(self) -> None: ...

    def outputs(self) -> list[Tensor]: ...


class PaddleInference:
    """With `optimize`, oneDNN and every graph pass are on; without, they are off."""

    def __init__(self, model: Model, *, optimize: bool, threads: int = 1) -> None:
        from paddle import inference

        config = inference.Config(str(model.program), str(model.params or ""))
        config.disable_gpu()
        config.disable_glog_info()
        config.set_cpu_math_library_num_threads(threads)
        config.switch_ir_optim(optimize)
        if optimize:
            config.enable_mkldnn()
            config.enable_memory_optim()
        else:
            config.disable_mkldnn()
        self.predictor = inference.create_predictor(config)

    def feed(self, feeds: Feeds) -> None:
        for name, tensor in feeds.items():
            handle = self.predictor.get_input_handle(name)
            handle.copy_from_cpu(tensor.array)
            if tensor.lod:
                handle.set_lod(tensor.lod)

    def execute(self) -> None:
        self.predictor.run()

    def outputs(self) -> list[Tensor]:
        handles = map(self.predictor.get_output_handle, self.predictor.get_output_names())
        return [Tensor(handle.copy_to_cpu(), handle.lod()) for handle in handles]


class OpenVino:
    """In float32, tuned for latency. It is compiled for the shapes of the first feeds, its fastest way."""

    def __init__(self, model: Model, *, threads: int = 1) -> None:
        import openvino

        self.core = openvino.Core()
        self.model = self.core.read_model(model.program)
        self.settings = {
            "PERFORMANCE_HINT": "LATENCY",
            "INFERENCE_PRECISION_HINT": "f32",
            "INFERENCE_NUM_THREADS": threads,
            "ENABLE_HYPER_THREADING": True,  # or two hardware threads of one core would count as one
        }

    def feed(self, feeds: Feeds) -> None:
        self.model.reshape({name: list(tensor.array.shape) for name, tensor in feeds.items()})
        self.request = self.core.compile_model(self.model, "CPU", self.settings).create_infer_request()
        for name, tensor in feeds.items():
            self.request.get_tensor(name).data[...] = tensor.array

    def execute(self) -> None:
        self.request.infer(share_outputs=True)

    def outputs(self) -> list[Tensor]:
        return [Tensor(np.array(tensor.data)) for tensor in self.request.output_tensors]
