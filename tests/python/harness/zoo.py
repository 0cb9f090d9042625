"""Architectures that Paddle itself defines, as Paddle 2.6.2 and Paddle 3 export them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness import environments
from harness.cache import cached_folder, digest
from harness.paths import ROOT
from harness.tensor import Model, Tensor

PROGRAMS = {"paddle2": "model.pdmodel", "paddle3": "model.json"}
WIDTH = 32  # of a step of a sequence


@dataclass
class Vision:
    side: int = 64
    channels: int = 3
    heavy: bool = False


# One of each family of paddle.vision.models, by its function there.
VISION = {
    "LeNet": Vision(28, channels=1),
    "alexnet": Vision(224, heavy=True),
    "densenet121": Vision(),
    "googlenet": Vision(224),
    "inception_v3": Vision(107),
    "mobilenet_v1": Vision(),
    "mobilenet_v2": Vision(),
    "mobilenet_v3_small": Vision(),
    "resnet18": Vision(),
    "resnext50_32x4d": Vision(heavy=True),
    "shufflenet_v2_swish": Vision(),
    "squeezenet1_1": Vision(),
    "vgg11": Vision(heavy=True),
    "wide_resnet50_2": Vision(heavy=True),
}
SEQUENCE = ["transformer_encoder", "transformer_decoder", "lstm", "gru"]


def image(rng: np.random.Generator, spec: Vision) -> np.ndarray:
    """Coloured patches under noise. Pooling would make any two images of noise alone look alike."""
    patch = np.arange(spec.side) * 3 // spec.side
    patches = rng.normal(size=(2, spec.channels, 3, 3))[:, :, patch][:, :, :, patch]
    return (patches + rng.normal(0, 0.3, patches.shape)).astype(np.float32)


def feeds(name: str, seed: int, *, larger: bool = False) -> dict[str, Tensor]:
    """`larger` gives a sequence model another batch size and length."""
    rng = np.random.default_rng(seed)
    if name in VISION:
        return {"x": Tensor(image(rng, VISION[name]))}
    batch, steps = (3, 11) if larger else (2, 7)
    arrays: dict[str, np.ndarray] = {"x": rng.standard_normal((batch, steps, WIDTH), np.float32)}
    lengths = np.append(steps, rng.integers(1, steps, batch - 1))
    if name == "transformer_encoder":
        arrays["mask"] = (np.arange(steps) < lengths[:, None])[:, None, None, :]
    elif name == "transformer_decoder":
        arrays["memory"] = rng.standard_normal((batch, 5, WIDTH), np.float32)
        arrays["mask"] = np.triu(np.full((1, 1, steps, steps), -1e4, np.float32), 1)
    else:
        arrays["lengths"] = lengths
    return {key: Tensor(array) for key, array in arrays.items()}


def exported(name: str, environment: str) -> Model:
    """The cached files that paddle.jit.save wrote in "paddle2" or "paddle3"."""
    here = Path(__file__)
    key = digest(
        name, here, here.with_name("zoo_export.py"), ROOT / "tools" / "requirements" / f"{environment}.txt"
    )
    folder = cached_folder(
        "zoo", key, lambda folder: environments.call(environment, "harness.zoo_export:export", name, folder)
    )
    return Model(folder / PROGRAMS[environment], folder / "model.pdiparams")
