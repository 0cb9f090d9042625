"""Paddle's own architectures, as each version exports them, against that version."""

import pytest

from harness import models, zoo
from harness.selection import both_ways, slow_if


@pytest.mark.parametrize("environment", zoo.PROGRAMS)
@pytest.mark.parametrize("name", slow_if(lambda name: zoo.VISION[name].heavy, zoo.VISION))
def test_vision(name, environment, tmp_path):
    models.check_probed(zoo.exported(name, environment), zoo.feeds(name, 0), zoo.feeds(name, 1), tmp_path)


@both_ways
@pytest.mark.parametrize("environment", zoo.PROGRAMS)
@pytest.mark.parametrize("name", zoo.SEQUENCE)
def test_sequence(name, environment, optimize, tmp_path):
    for larger in False, True:
        feeds, other = (zoo.feeds(name, seed, larger=larger) for seed in (0, 1))
        models.check_probed(zoo.exported(name, environment), feeds, other, tmp_path, optimize=optimize)
