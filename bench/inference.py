"""Times Pirogue beside OpenVINO, ONNX Runtime and Paddle Inference, and checks that all give Paddle's answer.

Every engine is driven from Python, in a process of its own, and the engines take turns. A figure is the best of
the rounds. Python's start-up and the imports are not timed, and the memory of Python and NumPy is not counted.
"""

import argparse
import contextlib
import itertools
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import inference_report
import report
from harness import agreement, paddle2
from harness.environments import PeerError
from harness.paths import BUILD
from harness.tensor import Feeds, Model
from inference_engines import Settings
from inference_models import MODELS, Subject, chain
from inference_report import ENGINES, Results
from worker import Worker, WorkerError

MEASURES = "steady", "start", "memory", "shapes", "flat", "dispatch", "size"
CHAIN_LENGTH = 1000
RANDOM_SHAPES = 5000
# The heights and widths that "flat" draws from.
FLAT = {"ppocr_v3_det": (range(32, 193, 32), range(32, 257, 32)), "ppocr_v2_rec_en": ([32], range(16, 641))}


@dataclass(frozen=True)
class Way:
    """A way to run a model in one of ENGINES. Where several work, each figure is the best of them."""

    engine: str
    environment: str
    driver: str  # for inference_engines.imported
    files: str = "original"  # or "declared", with the input's size written in; or "onnx", converted from that
    remark: str = ""
    last_resort: bool = False


WAYS = [
    Way("pirogue", "onnxruntime", "pirogue"),  # its binding needs only NumPy
    Way("openvino", "openvino", "openvino", "declared"),
    Way("openvino", "openvino", "openvino", "onnx", " through ONNX"),
    Way("onnxruntime", "onnxruntime", "onnxruntime", "onnx"),
    Way("paddle2", "paddle2", "paddle_onednn"),
    Way("paddle2", "paddle2", "paddle", remark=" without oneDNN", last_resort=True),
    Way("paddle3", "paddle3", "paddle_onednn"),
    Way("paddle3", "paddle3", "paddle", remark=" without oneDNN", last_resort=True),
]
DISPATCH_WAYS = [
    WAYS[0],
    Way("paddle2", "paddle2", "paddle_executor"),
    Way("paddle2", "paddle2", "paddle"),
    Way("paddle3", "paddle3", "paddle"),
]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run inference", description=__doc__)
    peers = list(ENGINES)[1:]
    parser.add_argument("--models", nargs="+", choices=list(MODELS), default=list(MODELS))
    parser.add_argument("--peers", nargs="*", choices=peers, default=peers)
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--measures", nargs="*", choices=MEASURES, default=MEASURES)
    parser.add_argument("--starts", type=int, default=3, help="processes in which an engine loads a model")
    parser.add_argument("--rounds", type=int, default=4, help="of steady state")
    parser.add_argument("--seconds", type=float, default=0.15, help="of steady state in each round")
    parser.add_argument("--chart", type=Path, default=BUILD / "inference.svg", metavar="FILE.svg")
    parser.add_argument("--save-models", type=Path, metavar="DIR", help="with inputs, for `pirogue bench`")
    return parser.parse_args()


class WrongAnswerError(Exception):
    pass


class Benchmark:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.results = Results(["pirogue", *arguments.peers], arguments.models, arguments.threads)
        self.workers = contextlib.ExitStack()

    def start(self, way: Way, model: Model, settings: Settings, feeds: Feeds) -> tuple[Worker, float]:
        """The worker lasts until `workers` is left."""
        worker = Worker(way.environment, "inference_engines:Trial")
        self.workers.callback(worker.close)
        return worker, worker.call("start", way.driver, model, settings, feeds)

    @contextlib.contextmanager
    def excusing(self, way: Way, name: str) -> Iterator[None]:
        """A peer's failure is a remark under the tables. Pirogue's ends the benchmark."""
        title = ENGINES[way.engine] + way.remark
        report.progress(f"{name}: {title}")
        try:
            yield
        except (WorkerError, PeerError, WrongAnswerError) as error:
            what = "is wrong on" if isinstance(error, WrongAnswerError) else "cannot run"
            remark = f"{title} {what} {name}: {str(error).strip().splitlines()[-1]}"
            if way.engine == "pirogue":
                sys.exit(remark)
            self.results.remarks[remark] = None

    def ways_for(self, ways: Sequence[Way], working: dict[Way, Worker]) -> Iterator[Way]:
        for way in ways:
            is_spare = way.last_resort and any(other.engine == way.engine for other in working)
            if way.engine in self.results.engines and not is_spare:
                yield way

    def start_all(self, ways: Sequence[Way], subject: Subject, threads: int) -> dict[Way, Worker]:
        working: dict[Way, Worker] = {}
        for way in self.ways_for(ways, working):
            with self.excusing(way, f"`{subject.name}`"):
                model = subject.files(way.files, subject.spec.shape)
                worker, start_ms = self.start(way, model, Settings(threads), subject.feeds)
                worker.call("run_again")
                peak_mb = worker.call("peak_mb")
                if wrong := subject.difference(worker.call("outputs"), subject.answer, way.files):
                    raise WrongAnswerError(wrong)
                self.results.add("start", subject.name, threads, way.engine, start_ms)
                self.results.add("memory", subject.name, threads, way.engine, peak_mb)
                working[way] = worker
        return working

    def fixed_shape(self, subject: Subject, threads: int) -> None:
        measures = self.arguments.measures
        with self.workers:
            working = self.start_all(WAYS, subject, threads)
            for _, way in itertools.product(range(self.arguments.rounds * ("steady" in measures)), working):
                steady_ms = working[way].call("steady_ms", self.arguments.seconds)
                self.results.add("steady", subject.name, threads, way.engine, steady_ms)
        for _ in range(1, self.arguments.starts * ("start" in measures)):
            with self.workers:
                self.start_all(list(working), subject, threads)

    def changing_shapes(self, subject: Subject, threads: int) -> None:
        feed_sets = [subject.feeds_at(shape) for shape in subject.spec.other_shapes]
        answer, ways = paddle2.run(subject.model, feed_sets[-1]), WAYS
        for _ in range(self.arguments.starts):
            working: dict[Way, Worker] = {}
            for way in self.ways_for(ways, working):
                with self.workers, self.excusing(way, f"`{subject.name}` with changing shapes"):
                    model = subject.files(way.files, subject.free_shape())
                    worker, _ = self.start(way, model, Settings(threads, changing=True), subject.feeds)
                    new_ms, repeated_ms = worker.call("new_and_repeated_ms", feed_sets)
                    if wrong := subject.difference(worker.call("outputs"), answer, way.files):
                        raise WrongAnswerError(wrong)
                    self.results.add("shapes", subject.name, threads, way.engine, new_ms)
                    self.results.add("repeated", subject.name, threads, way.engine, repeated_ms)
                    working[way] = worker
            ways = list(working)

    def flat_memory(self, subject: Subject) -> None:
        heights, widths = FLAT[subject.name]
        largest = subject.feeds_at([1, 3, max(heights), max(widths)])
        with self.workers, self.excusing(WAYS[0], f"`{subject.name}` with random shapes"):
            worker, _ = self.start(WAYS[0], subject.model, Settings(max(self.results.threads)), largest)
            self.results.flat[subject.name] = worker.call("peaks_mb", heights, widths, RANDOM_SHAPES)

    def dispatch(self) -> None:
        model, feeds, answer = chain(CHAIN_LENGTH)
        working: dict[Way, Worker] = {}
        with self.workers:
            for way in self.ways_for(DISPATCH_WAYS, working):
                with self.excusing(way, "the chain of ops"):
                    worker, _ = self.start(way, model, Settings(1, optimize=False), feeds)
                    if wrong := agreement.differences(worker.call("outputs"), [answer], 0):
                        raise WrongAnswerError(wrong[0])
                    working[way] = worker
            for _, way in itertools.product(range(self.arguments.rounds), working):
                total_ms = working[way].call("steady_ms", self.arguments.seconds)
                self.results.add("dispatch", "chain", 1, way.engine, total_ms * 1e6 / CHAIN_LENGTH)

    def model(self, name: str) -> None:
        report.progress(f"preparing {name}")
        subject, measures = Subject(name), set(self.arguments.measures)
        self.results.flops[name] = subject.flops()
        if self.arguments.save_models:
            subject.save(self.arguments.save_models.resolve() / name)
        for threads in self.results.threads:
            if measures & {"steady", "start", "memory"}:
                self.fixed_shape(subject, threads)
            if "shapes" in measures and subject.spec.other_shapes:
                self.changing_shapes(subject, threads)
        if "flat" in measures and name in FLAT:
            self.flat_memory(subject)


def peak_gigaflops(threads: int) -> float:
    cores = [
        subprocess.Popen([BUILD / "bench" / "peak_flops"], stdout=subprocess.PIPE) for _ in range(threads)
    ]
    return sum(float(core.communicate()[0]) for core in cores)


def stripped_bytes(library: Path) -> int:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["strip", "-o", Path(folder) / "copy", library], check=True)
        return (Path(folder) / "copy").stat().st_size


def main() -> None:
    arguments = parse_arguments()
    report.require_corpus()
    benchmark = Benchmark(arguments)
    results, measures = benchmark.results, arguments.measures
    if "steady" in measures:
        if not (BUILD / "bench" / "peak_flops").exists():
            sys.exit(f"{BUILD} lacks bench/peak_flops: build it with -DPIROGUE_BENCHMARKS=ON.")
        results.peak_gigaflops = {threads: peak_gigaflops(threads) for threads in results.threads}
    for name in arguments.models:
        benchmark.model(name)
    if "dispatch" in measures:
        benchmark.dispatch()
    if "size" in measures:
        results.library_bytes = stripped_bytes(BUILD / "libpirogue.so")
    inference_report.print_all(results, measures)
    if "steady" in measures and arguments.peers:
        arguments.chart.write_text(inference_report.chart(results))
        print(f"\nThe chart is in {arguments.chart}.")


if __name__ == "__main__":
    main()
