"""The comparisons themselves: each must be able to fail."""

import os

import numpy as np
import pytest

from harness.agreement import MODEL, OP, detections_difference, difference, differences
from harness.cache import digest
from harness.isolation import Crash, isolated_map
from harness.models import assert_telling
from harness.tensor import Tensor


def floats(*values):
    return Tensor(np.array(values, np.float32))


def test_the_tolerance_scales_with_the_largest_expected_value():
    assert difference(floats(1000, 0.9), floats(1000, 0), MODEL) is None
    assert "at [1] got 1.1" in difference(floats(1000, 1.1), floats(1000, 0), MODEL)


def test_zeros_are_rejected_however_small_the_expected_values():
    assert difference(floats(0, 0), floats(1e-30, -1e-30), MODEL)


def test_the_output_for_another_input_is_rejected():
    first, second = (Tensor(np.tanh(np.random.default_rng(seed).normal(size=50))) for seed in (1, 2))
    assert difference(first, second, MODEL)


@pytest.mark.parametrize(
    "ours, theirs",
    [
        (floats(np.nan, 1), floats(1, 1)),
        (floats(1, 1), floats(np.nan, 1)),
        (floats(1e38, 1), floats(np.inf, 1)),
        (floats(-np.inf, 1), floats(np.inf, 1)),
        (floats(np.inf, 2), floats(np.inf, 1)),
        (Tensor(np.array([10**9 + 1])), Tensor(np.array([10**9]))),
        (Tensor(np.ones(1, np.float64)), floats(1)),
        (Tensor(np.ones((), np.float32)), floats(1)),
        (Tensor(np.ones((0, 2))), Tensor(np.ones((0, 3)))),
        (Tensor(np.ones(3), [[0, 1, 3]]), Tensor(np.ones(3), [[0, 2, 3]])),
    ],
)
def test_everything_but_finite_floats_must_be_equal(ours, theirs):
    assert difference(ours, theirs, MODEL)
    assert difference(theirs, theirs, OP) is None


def test_a_missing_output_is_rejected():
    assert differences([floats(1)], [floats(1), floats(1)], MODEL)


def test_detections_are_sets_compared_column_by_column():
    first, second = [0, 0.9, 10, 10, 900, 900], [1, 0.8, 20, 20, 800, 800]
    assert detections_difference(floats(second, first), floats(first, second)) is None
    assert detections_difference(floats(first, first), floats(first, second))
    assert detections_difference(floats([0, 0.89, *first[2:]], second), floats(first, second))


def test_the_cache_key_follows_content(tmp_path):
    path = tmp_path / "file"
    keys = []
    for content in b"one", b"two":
        path.write_bytes(content)
        keys.append(digest(path))
    ones = np.ones(2)
    keys += map(
        digest, [Tensor(ones), Tensor(ones * 2), Tensor(ones[None]), Tensor(ones, [[0, 2]]), 1, 1.0, True]
    )
    assert len(set(keys)) == len(keys)
    assert digest(Tensor(ones)) == digest(Tensor(ones.copy()))


def test_a_crash_spoils_only_its_own_item():
    first, second, third = isolated_map(lambda item: item or os._exit(3), [1, 0, 2])
    assert (first, third) == (1, 2)
    assert second == Crash("the process died with status 3")


@pytest.mark.parametrize(
    ("theirs", "other", "message"),
    [
        (floats(0, 0), floats(1, 2), "zeros would pass"),
        (floats(1, 2), floats(1, 2.004), "the outputs for another input would pass"),
        (floats(1, np.nan), floats(3, 4), "not finite"),
    ],
)
def test_outputs_that_tell_nothing_are_no_reference(theirs, other, message):
    assert_telling([floats(1, 2)], [floats(1, 2.01)])
    with pytest.raises(AssertionError, match=message):
        assert_telling([theirs], [other])
