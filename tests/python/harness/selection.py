"""Which tests run, and on how many cases."""

import os
from collections.abc import Callable, Iterable
from typing import TypeVar

import pytest

T = TypeVar("T")

both_ways = pytest.mark.parametrize("optimize", [True, False], ids=["optimised", "as-written"])


def need(is_there: object, what: str) -> None:
    """Skips the test without it. CI has everything, so there the test fails."""
    if not is_there:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def slow_if(is_slow: Callable[[T], bool], values: Iterable[T]) -> list[object]:
    """Parameters, of which some run only with --slow."""
    return [pytest.param(value, marks=[pytest.mark.slow] * is_slow(value)) for value in values]


def case_count(usual: int) -> int:
    return usual * int(os.environ.get("PIROGUE_CASES", "1"))
