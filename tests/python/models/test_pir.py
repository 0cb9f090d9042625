"""The programs of corpus/pir against Paddle 3."""

import numpy as np
import pytest

from harness import agreement, corpus, models, pir_json, pirogue, weightless
from harness.paths import CORPUS
from harness.selection import both_ways
from harness.tensor import Model, Tensor

pytestmark = pytest.mark.usefixtures("shared")

POTENTIALS = ["deeppot_sea_v0", "deeppot_sea_v3"]
# Feeds that take each branch.
SCALARS = {
    "ifelse": [
        {"0": Tensor(np.int64(a)), "1": Tensor(np.int64(b))} for a, b in [(1, 1), (1, 0), (0, 1), (2, 3)]
    ],
    "thresholded_relu": [{"0": Tensor(np.float32(x))} for x in (-1.5, 0.25, 2.5, 100)],
}
PUBLISHED_ENERGY = -929.737170050396  # in DeePMD-kit's source/api_cc/tests/test_deeppot_pd.cc
FLOAT64 = 1e-7  # Paddle's own energy is 1.1e-8 from the published one


def test_every_program_is_listed():
    listed = [*POTENTIALS, *SCALARS, *(path.split("/")[0] for path in weightless.PIR)]
    assert sorted(listed) == sorted(folder.name for folder in (CORPUS / "pir").iterdir())


@pytest.mark.parametrize("path", weightless.PIR)
def test_with_seeded_weights(path, tmp_path):
    models.check_probed(*weightless.load(path), tmp_path)


@both_ways
@pytest.mark.parametrize("name", SCALARS)
def test_scalar_programs(name, optimize):
    model = corpus.case(name).model
    expected = models.paddle_outputs(model, *SCALARS[name])
    assert len({outputs[0].array.item() for outputs in expected}) > 1
    with pirogue.Runner(model, optimize=optimize) as runner:
        for feeds, theirs in zip(SCALARS[name], expected, strict=True):
            agreement.assert_agree(runner.run(feeds), theirs, agreement.OP)


def readable_by_paddle(model, folder):
    """Paddle 3.3 refuses version 0, the mark of a development build, but runs the same file as version 1."""
    program = pir_json.Program(model.program)
    program.document["base_code"]["version"] = program.document["base_code"]["version"] or 1
    return Model(program.save(folder / "model.json"), model.params)


@both_ways
@pytest.mark.parametrize("name", POTENTIALS)
def test_potentials(name, optimize, tmp_path):
    case = corpus.case(name)
    feeds = case.feeds()
    moved = feeds | {"coord": Tensor(feeds["coord"].array * 0.95)}
    theirs, theirs_moved = models.paddle_outputs(readable_by_paddle(case.model, tmp_path), feeds, moved)
    models.assert_telling(theirs, theirs_moved)
    with pirogue.Runner(case.model, optimize=optimize) as runner:
        agreement.assert_agree(runner.run(feeds), theirs, FLOAT64)
        agreement.assert_agree(runner.run(moved), theirs_moved, FLOAT64)


def test_the_published_energy():
    case = corpus.case("deeppot_sea_v3")
    atomic_energies = pirogue.run(case.model, case.feeds())[0].array
    assert atomic_energies.sum() == pytest.approx(PUBLISHED_ENERGY, abs=FLOAT64)
