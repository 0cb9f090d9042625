"""Each engine at its best settings in float32, and the clock around it. This runs in the engine's environment."""

import functools
import importlib.machinery
import importlib.util
import itertools
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness import engines, pirogue
from harness.tensor import Feeds, Model, Tensor
from report import peak_megabytes, resident_megabytes
from timing import elapsed_ms, median_ms


@dataclass(frozen=True)
class Settings:
    threads: int
    optimize: bool = True
    changing: bool = False  # the inputs will not keep their shape


class PaddleInference(engines.PaddleInference):
    def __init__(self, model: Model, settings: Settings, *, onednn: bool) -> None:
        from paddle import inference

        config = inference.Config(str(model.program), str(model.params or ""))
        config.disable_gpu()
        config.disable_glog_info()
        config.set_cpu_math_library_num_threads(settings.threads)
        config.switch_ir_optim(settings.optimize)
        if settings.optimize:
            config.enable_memory_optim()
        if onednn:  # in float32 unless enable_mkldnn_bfloat16 is called
            config.enable_mkldnn()
            config.set_mkldnn_cache_capacity(10 if settings.changing else 0)  # as PaddleOCR does
        else:
            config.disable_mkldnn()
        self.predictor = inference.create_predictor(config)


class PaddleExecutor:
    """Paddle 2.6's executor of static programs."""

    def __init__(self, model: Model, settings: Settings) -> None:
        import paddle

        paddle.enable_static()
        self.executor = paddle.static.Executor(paddle.CPUPlace())
        prefix = str(model.program.with_suffix(""))
        self.program, _, self.fetches = paddle.static.load_inference_model(prefix, self.executor)

    def feed(self, feeds: Feeds) -> None:
        self.arrays = {name: tensor.array for name, tensor in feeds.items()}

    def execute(self) -> None:
        self.results = self.executor.run(self.program, self.arrays, self.fetches, use_program_cache=True)

    def outputs(self) -> list[Tensor]:
        return [Tensor(array) for array in self.results]


class OpenVino:
    def __init__(self, core: object, model: Model, settings: Settings) -> None:
        import openvino

        assert isinstance(core, openvino.Core)
        config = {
            "PERFORMANCE_HINT": "LATENCY",
            "INFERENCE_PRECISION_HINT": "f32",  # its default is bfloat16 where the processor has that
            "INFERENCE_NUM_THREADS": settings.threads,
            "ENABLE_HYPER_THREADING": True,  # or two hardware threads of one core would count as one
        }
        compiled = core.compile_model(str(model.program), "CPU", config)
        assert compiled.get_property("INFERENCE_PRECISION_HINT") == openvino.Type.f32
        self.request = compiled.create_infer_request()
        self.borrow = functools.partial(openvino.Tensor, shared_memory=True)

    def feed(self, feeds: Feeds) -> None:
        for name, tensor in feeds.items():
            self.request.set_tensor(name, self.borrow(tensor.array))

    def execute(self) -> None:
        self.request.infer(share_outputs=True)

    def outputs(self) -> list[Tensor]:
        return [Tensor(np.array(tensor.data)) for tensor in self.request.output_tensors]


class OnnxRuntime:
    def __init__(self, model: Model, settings: Settings) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()  # every graph optimisation is on
        options.intra_op_num_threads = settings.threads
        options.enable_mem_pattern = not settings.changing  # a pattern serves one shape
        options.log_severity_level = 3
        self.session = onnxruntime.InferenceSession(model.program, options, ["CPUExecutionProvider"])

    def feed(self, feeds: Feeds) -> None:
        self.arrays = {name: tensor.array for name, tensor in feeds.items()}

    def execute(self) -> None:
        self.results = self.session.run(None, self.arrays)

    def outputs(self) -> list[Tensor]:
        return [Tensor(array) for array in self.results]


def imported(engine: str) -> Callable[[Model, Settings], engines.Engine]:
    """Brings the engine's libraries in, so that the clock does not count them."""
    if engine == "pirogue":
        pirogue.library()
        return lambda model, given: pirogue.Runner(model, threads=given.threads, optimize=given.optimize)
    if engine == "openvino":
        core = importlib.import_module("openvino").Core()
        core.get_property("CPU", "FULL_DEVICE_NAME")  # loads the plug-in
        return functools.partial(OpenVino, core)
    if engine == "onnxruntime":
        importlib.import_module("onnxruntime")
        return OnnxRuntime
    importlib.import_module("paddle.inference")
    if engine == "paddle_executor":
        return PaddleExecutor
    return functools.partial(PaddleInference, onednn=engine == "paddle_onednn")


class Trial:
    """One engine with one model, from a fresh process on."""

    def start(self, engine: str, model: Model, settings: Settings, feeds: Feeds) -> float:
        """Gives the time to the first result."""
        self.python_mb, self.feeds = resident_megabytes(), feeds
        load = imported(engine)

        def load_and_run() -> None:
            self.engine = load(model, settings)
            self.run(feeds)

        return elapsed_ms(load_and_run)

    def run(self, feeds: Feeds) -> None:
        self.engine.feed(feeds)
        self.engine.execute()

    def run_again(self) -> None:
        """Some engines lay their memory out for good in the second run."""
        self.engine.execute()

    def outputs(self) -> list[Tensor]:
        return self.engine.outputs()

    def steady_ms(self, seconds: float) -> float:
        self.engine.execute()  # the others have had the caches
        return median_ms(self.engine.execute, seconds, fewest_runs=2)

    def peak_mb(self) -> float:
        """Above what Python, NumPy and the inputs took."""
        return peak_megabytes() - self.python_mb

    def new_and_repeated_ms(self, feed_sets: Sequence[Feeds]) -> tuple[float, float]:
        """The mean time of a call with a shape that is new, and of a second call with that shape."""
        self.run(self.feeds)
        new = repeated = 0.0
        for feeds in feed_sets:
            # A fresh copy is in the cache for the first call, as it is for the second.
            copy = {name: Tensor(tensor.array.copy()) for name, tensor in feeds.items()}
            new += elapsed_ms(functools.partial(self.run, copy))
            repeated += elapsed_ms(functools.partial(self.run, copy))
        self.feeds = copy
        return new / len(feed_sets), repeated / len(feed_sets)

    def peaks_mb(self, heights: Sequence[int], widths: Sequence[int], count: int) -> tuple[float, float]:
        """After the first input, which is the largest, and after `count` more of random sizes."""
        [(name, largest)] = self.feeds.items()
        sizes = list(itertools.product(heights, widths))
        choice, before = random.Random(0).choice, self.peak_mb()
        for _ in range(count):
            height, width = choice(sizes)
            self.run({name: Tensor(largest.array.ravel()[: 3 * height * width].reshape(1, 3, height, width))})
        return before, self.peak_mb()


def convert_to_onnx(model: Model, target: Path) -> None:
    """With Paddle2ONNX's compiled module alone: its package imports Paddle, which converting does not need."""
    package = importlib.util.find_spec("paddle2onnx")
    assert package
    folders = package.submodule_search_locations
    spec = importlib.machinery.PathFinder.find_spec("paddle2onnx_cpp2py_export", folders)
    assert spec
    files, opset = (str(model.program), str(model.params)), 17
    upgrade_opset, verbose, check, experimental_ops, optimize = True, False, True, True, True
    switches = upgrade_opset, verbose, check, experimental_ops, optimize
    export = importlib.util.module_from_spec(spec).export
    target.write_bytes(export(*files, opset, *switches, {}, "onnxruntime", "", "", False))
