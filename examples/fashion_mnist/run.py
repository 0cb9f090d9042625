"""Trains a CNN on Fashion-MNIST on four ranks, once with dense gradients and once with Deep Gradient Compression.

    tools/venv.sh paddle2 && ~/.cache/pirogue/paddle2/bin/python examples/fashion_mnist/run.py

Paddle only writes the programs: `pirogue train` trains, and `pirogue run` measures the accuracy after each epoch.
Fashion-MNIST is by Han Xiao, Kashif Rasul and Roland Vollgraf of Zalando Research, under the MIT licence.
"""

import argparse
import gzip
import json
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from chart import Panel, draw

BUILD = Path(__file__).resolve().parents[2] / "build"
RANKS, BATCH, TEST_BATCH = 4, 128, 2000
RATE, MOMENTUM, DECAY = 0.1, 0.5, 5e-4  # DGC clears the velocity of what it sends, so it suits a low momentum
MEAN, DEVIATION = 73, 90  # of the training set's pixels
SPARSITY = "0.75,0.9375,0.984375,0.996,0.999"
THRESHOLD = 2000  # all but the biases and the first filter are compressed


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--pirogue", type=Path, default=BUILD / "pirogue", help="the command")
    parser.add_argument(
        "--data", type=Path, default="/usr/share/datasets/fashion-mnist", help="the four .gz files"
    )
    parser.add_argument("--out", type=Path, default=BUILD / "fashion-mnist", help="for all that this writes")
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--images", type=int, default=60000, help="uses only so many of each set")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if not (options.data / "train-images-idx3-ubyte.gz").exists():
        parser.error(
            f"{options.data} lacks the data set; install Debian's dataset-fashion-mnist, or give --data"
        )
    if not shutil.which(options.pirogue):
        parser.error(f"there is no command {options.pirogue}; build Pirogue, or give --pirogue")
    if not shutil.which("mpirun"):
        parser.error("it needs Open MPI's mpirun, which `tools/setup.sh plugins` installs")
    if options.epochs < 1 or options.images < 2 * BATCH:
        parser.error(f"it takes at least one epoch and {2 * BATCH} images")
    return options


def export(out: Path) -> tuple[str, list[int]]:
    """Writes the programs for training and for inference. Gives the name of the loss and the parameters' sizes."""
    import paddle
    from paddle import nn, static

    paddle.enable_static()
    main, startup = static.default_main_program(), static.default_startup_program()
    network = nn.Sequential(
        *(nn.Conv2D(1, 16, 3, padding=1), nn.MaxPool2D(2), nn.ReLU()),
        *(nn.Conv2D(16, 32, 3, padding=1), nn.MaxPool2D(2), nn.ReLU()),
        *(nn.Flatten(), nn.Linear(32 * 7 * 7, 256), nn.ReLU(), nn.Linear(256, 10)),
    )
    image = static.data("image", [-1, 1, 28, 28])
    logits = network(image)
    (out / "inference.pdmodel").write_bytes(static.serialize_program([image], [logits]))
    loss = nn.functional.cross_entropy(logits, static.data("label", [-1, 1], "int64"))
    paddle.optimizer.Momentum(RATE, MOMENTUM, weight_decay=DECAY).minimize(loss)
    (out / "main.pdmodel").write_bytes(main.desc.serialize_to_string())
    (out / "startup.pdmodel").write_bytes(startup.desc.serialize_to_string())
    return loss.name, [int(np.prod(parameter.shape)) for parameter in network.parameters()]


def read_set(options: argparse.Namespace, name: str) -> tuple[np.ndarray, np.ndarray]:
    def read(file: str, header_bytes: int) -> np.ndarray:
        return np.frombuffer(
            gzip.decompress((options.data / file).read_bytes()), np.uint8, offset=header_bytes
        )

    images = read(f"{name}-images-idx3-ubyte.gz", 16).reshape(-1, 1, 28, 28)[: options.images]
    labels = read(f"{name}-labels-idx1-ubyte.gz", 8)[: options.images]
    return (images.astype(np.float32) - MEAN) / DEVIATION, labels.astype(np.int64)


def call(*words: object) -> str:
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr or f"{words[0]} ended with status {done.returncode}")
    return done.stdout


@dataclass
class Run:
    losses: list[float] = field(default_factory=list)  # the mean of each epoch
    accuracies: list[float] = field(default_factory=list)  # in percent, on the test set
    sent_bytes: int = 0  # by one rank in the last step


class Experiment:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.out = options, options.out
        self.out.mkdir(parents=True, exist_ok=True)
        self.loss, self.sizes = export(self.out)
        images, labels = read_set(options, "train")
        np.save(self.out / "images.npy", images)
        np.save(self.out / "labels.npy", labels[:, None])
        self.epoch_steps = len(labels) // BATCH
        self.steps = self.epoch_steps * options.epochs
        images, self.test_labels = read_set(options, "t10k")
        self.test_files = [self.out / f"test-{first}.npy" for first in range(0, len(images), TEST_BATCH)]
        for index, path in enumerate(self.test_files):
            np.save(path, images[index * TEST_BATCH :][:TEST_BATCH])

    def train_until(self, step: int, checkpoint: Path, exchange: list[object]) -> list[dict]:
        """Resumes from the checkpoint, if there is one."""
        printed = call(
            *("mpirun", "-n", RANKS, "--oversubscribe", "--bind-to", "none", self.options.pirogue, "train"),
            *(self.out / "main.pdmodel", "--startup", self.out / "startup.pdmodel", "--threads", 1),
            *("--input", f"image={self.out}/images.npy", "--input", f"label={self.out}/labels.npy"),
            *("--batch-size", BATCH, "--steps", step, "--schedule", f"cosine:{self.steps}"),
            *("--seed", self.options.seed, "--shuffle", self.options.seed),
            *("--fetch", self.loss, "--json", "--traffic", "-o", checkpoint, *exchange),
        )
        return [json.loads(line) for line in printed.splitlines()]

    def accuracy(self, checkpoint: Path) -> float:
        guesses, scores = [], self.out / "scores"
        model = self.out / "inference.pdmodel", "--params", checkpoint
        for path in self.test_files:
            call(self.options.pirogue, "run", *model, "--input", f"image={path}", "-o", scores)
            guesses.append(np.load(scores / "0.npy").argmax(1))
        return 100 * float(np.mean(np.concatenate(guesses) == self.test_labels))

    def run(self, name: str, *exchange: object) -> Run:
        run, checkpoint = Run(), self.out / f"{name}-checkpoint"
        shutil.rmtree(checkpoint, ignore_errors=True)
        for epoch in range(1, self.options.epochs + 1):
            steps = self.train_until(epoch * self.epoch_steps, checkpoint, list(exchange))
            run.losses.append(float(np.mean([step["fetch"][self.loss] for step in steps])))
            run.accuracies.append(self.accuracy(checkpoint))
            run.sent_bytes = steps[-1]["sent_bytes"]
            print(
                f"{name}, epoch {epoch}: loss {run.losses[-1]:.4f}, accuracy {run.accuracies[-1]:.2f}%",
                file=sys.stderr,
            )
        return run


def message_bytes(sent_bytes: int, dense_elements: int) -> float:
    """The size of all of a rank's gradient messages in a step, from what its communicator sent. An all-reduce sends
    2 (N - 1) / N times its message, and an all-gather N - 1 times."""
    dense = 4 * dense_elements
    return dense + (sent_bytes - dense * 2 * (RANKS - 1) / RANKS) / (RANKS - 1)


def main() -> None:
    experiment = Experiment(parse_arguments())
    dense = experiment.run("dense", "--data-parallel")
    warm_up = experiment.steps // 10
    dgc = experiment.run(
        "dgc", "--dgc", SPARSITY, "--dgc-rampup-steps", warm_up, "--dgc-threshold", THRESHOLD
    )

    panels = [
        Panel("Training loss", {"dense": dense.losses, "DGC 99.9%": dgc.losses}),
        Panel("Test accuracy, %", {"dense": dense.accuracies, "DGC 99.9%": dgc.accuracies}),
    ]
    (experiment.out / "curves.svg").write_text(draw(panels))
    whole = message_bytes(dense.sent_bytes, sum(experiment.sizes))
    compressed = message_bytes(dgc.sent_bytes, sum(size for size in experiment.sizes if size < THRESHOLD))
    print(
        "| | Test accuracy | Gradient messages, bytes a step | Sent by a rank, bytes a step |\n|---|---|---|---|"
    )
    print(f"| Dense | {dense.accuracies[-1]:.2f}% | {whole:,.0f} | {dense.sent_bytes:,} |")
    print(f"| DGC | {dgc.accuracies[-1]:.2f}% | {compressed:,.0f} | {dgc.sent_bytes:,} |")
    print(f"| Times smaller | | {whole / compressed:.0f} | {dense.sent_bytes / dgc.sent_bytes:.0f} |")
    print(f"The curves are in {experiment.out / 'curves.svg'}", file=sys.stderr)


if __name__ == "__main__":
    main()
