"""When two results count as the same. docs/testing.md gives the reasons."""

from collections.abc import Sequence

import numpy as np

from harness.tensor import Tensor

MODEL = 1e-3
CONVOLUTION = 1e-4  # matmul too
OP = 1e-5


def difference(ours: Tensor, theirs: Tensor, tolerance: float) -> str | None:
    """Says how two tensors differ, or None if max |ours - theirs| <= tolerance * max |theirs|.

    Dtype, shape, LoD, integers, infinities and the places of NaNs must be equal.
    """
    a, b = ours.array, theirs.array
    if (a.dtype, a.shape, ours.lod) != (b.dtype, b.shape, theirs.lod):
        return f"got {ours}, expected {theirs}"
    wrong = a != b
    if b.dtype.kind in "fc":
        finite = np.isfinite(b)
        allowed = tolerance * float(np.abs(b[finite]).max(initial=0))
        with np.errstate(invalid="ignore", over="ignore"):
            wrong &= ~(finite & (np.abs(a - b) <= allowed)) & ~(np.isnan(a) & np.isnan(b))
    if not wrong.any():
        return None
    at = tuple(int(i) for i in np.argwhere(wrong)[0])
    return f"{wrong.sum()} of {b.size} values differ; at {list(at)} got {a[at]}, expected {b[at]}"


def differences(ours: Sequence[Tensor], theirs: Sequence[Tensor], tolerance: float) -> list[str]:
    if len(ours) != len(theirs):
        return [f"got {len(ours)} outputs, expected {len(theirs)}"]
    found = (difference(a, b, tolerance) for a, b in zip(ours, theirs, strict=True))
    return [f"output {index}: {text}" for index, text in enumerate(found) if text]


def assert_agree(ours: Sequence[Tensor], theirs: Sequence[Tensor], tolerance: float = MODEL) -> None:
    found = differences(ours, theirs, tolerance)
    assert not found, "; ".join(found)


def detections_difference(ours: Tensor, theirs: Tensor, tolerance: float = MODEL) -> str | None:
    """Compares rows of (class, score, box) as sets, each column against its own largest value."""
    a, b = ours.array, theirs.array
    if (a.dtype, a.shape, ours.lod) != (b.dtype, b.shape, theirs.lod):
        return f"got {ours}, expected {theirs}"
    allowed = tolerance * np.abs(b).max(axis=0, initial=0)
    allowed[:1] = 0  # the class
    unmatched = np.ones(len(a), bool)
    for row in b:
        matches = np.flatnonzero(unmatched & (np.abs(a - row) <= allowed).all(axis=1))
        if not matches.size:
            return f"nothing matches the detection {row.tolist()}"
        unmatched[matches[np.abs(a[matches] - row).sum(axis=1).argmin()]] = False
    return None
