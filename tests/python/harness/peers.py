"""Cached answers from Paddle 3, the reference for PIR programs, and from OpenVINO."""

from collections.abc import Sequence
from pathlib import Path

from harness import engines, environments
from harness.cache import cached_map
from harness.isolation import Crash, isolated_map
from harness.paths import ROOT
from harness.tensor import Feeds, Model, Tensor

Request = tuple[Model, Feeds]


def run_here(peer: str, requests: Sequence[Request]) -> list[list[Tensor]]:
    results = []
    for model, feeds in requests:
        engine = (
            engines.OpenVino(model) if peer == "openvino" else engines.PaddleInference(model, optimize=False)
        )
        engine.feed(feeds)
        engine.execute()
        results.append(engine.outputs())
    return results


def run_all(peer: str, requests: Sequence[Request]) -> list[list[Tensor]]:
    """The outputs for each request, from one process of "paddle3" (oneDNN and passes off) or "openvino"."""
    salt = [ROOT / "tools" / "requirements" / f"{peer}.txt", Path(engines.__file__)]
    return cached_map(
        lambda missing: environments.call(peer, f"{__name__}:run_here", peer, missing), requests, salt
    )


def run(peer: str, model: Model, feeds: Feeds) -> list[Tensor]:
    return run_all(peer, [(model, feeds)])[0]


def try_each(peer: str, requests: Sequence[Request]) -> list[list[Tensor] | str | Crash]:
    """As run_here, but a request that fails gives its message, and the others still run."""

    def attempt(request: Request) -> list[Tensor] | str:
        try:
            return run_here(peer, [request])[0]
        except (RuntimeError, ValueError) as error:
            return str(error)

    import paddle  # noqa: F401 (once, for all the children)

    return isolated_map(attempt, requests)
