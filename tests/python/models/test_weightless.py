"""The legacy programs of the corpus that have no weights, with seeded ones, against Paddle 2.6.2."""

import pytest

from harness import legacy, models, weightless
from harness.paths import CORPUS
from harness.selection import slow_if

pytestmark = pytest.mark.usefixtures("shared")

CUSTOM_OPS = {"custom_gap/custom_gap.pdmodel", "pointpillars/pointpillars.pdmodel"}


def test_every_legacy_inference_program_is_listed():
    folder = CORPUS / "programs"
    files = (path for path in folder.glob("*/*") if path.suffix != ".pbtxt")
    with_feeds = {str(path.relative_to(folder)) for path in files if legacy.feed_names(legacy.read(path))}
    assert with_feeds == weightless.LEGACY.keys() | CUSTOM_OPS


@pytest.mark.parametrize("path", slow_if(weightless.is_heavy, weightless.LEGACY))
def test_optimised(path, tmp_path):
    models.check_probed(*weightless.load(path), tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("path", [path for path in weightless.LEGACY if not weightless.is_heavy(path)])
def test_as_written(path, tmp_path):
    models.check_probed(*weightless.load(path), tmp_path, optimize=False)
