"""One round of one engine on one model. It runs in a process of its own, in that engine's environment."""

import functools
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

from harness import engines, pirogue
from harness.tensor import Feeds, Model, Tensor
from report import peak_megabytes


@dataclass
class Round:
    steady_ms: float
    start_ms: float
    peak_mb: float
    outputs: list[Tensor]


def imported(engine: str) -> Callable[..., engines.Engine]:
    """Brings the engine's library in, so that the clock does not count it."""
    if engine == "pirogue":
        pirogue.library()
        return pirogue.Runner
    if engine == "openvino":
        import openvino  # noqa: F401

        return engines.OpenVino
    import paddle.inference  # noqa: F401

    return functools.partial(engines.PaddleInference, optimize=True)


def median_ms(run: Callable[[], object], seconds: float, fewest_runs: int = 5) -> float:
    times: list[float] = []
    end = time.perf_counter() + seconds
    while (start := time.perf_counter()) < end or len(times) < fewest_runs:
        run()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times)


def measure(name: str, model: Model, feeds: Feeds, threads: int, seconds: float) -> Round:
    load = imported(name)
    start = time.perf_counter()
    engine = load(model, threads=threads)
    engine.feed(feeds)
    engine.execute()
    start_ms = 1e3 * (time.perf_counter() - start)
    steady_ms = median_ms(engine.execute, seconds)
    return Round(steady_ms, start_ms, peak_megabytes(), engine.outputs())
