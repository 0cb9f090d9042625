"""Real Paddle 3 runs the JSON written from each legacy inference program, and gives Paddle 2.6.2's answer."""

import numpy as np
import pytest

from harness import corpus, models, peers, pirogue, probes, weightless, written
from harness.selection import slow_if
from harness.tensor import Model, Tensor


def is_heavy(name):
    return name == corpus.HEAVY or weightless.is_heavy(name)


def load(name):
    if name in weightless.LEGACY:
        return weightless.load(name)
    case = corpus.case(name)
    return case.model, case.feeds(0, "face.jpg"), case.feeds(1, "kite.jpg")


@pytest.mark.usefixtures("shared")
@pytest.mark.parametrize("name", slow_if(is_heavy, [*corpus.runnable(), *weightless.LEGACY]))
def test_paddle_3_runs_it(name, tmp_path):
    model, feeds, other_feeds = load(name)
    probed = probes.probe(model, tmp_path / "probed")
    theirs, other = models.paddle_outputs(probed.model, feeds, other_feeds)
    models.assert_telling(theirs, other)
    given, given_feeds = probed.given(feeds, theirs, tmp_path / "given")
    converted = written.to_json(given, tmp_path / "converted.json")
    models.assert_agree(peers.run("paddle3", converted, given_feeds), theirs, probed.detections)
    models.assert_agree(pirogue.run(converted, given_feeds), theirs, probed.detections)


def test_outputs_may_share_a_name_or_a_value(tmp_path):
    (tmp_path / "m.pir").write_text("""
        (%x) = "pd_op.feed" () {name:"x",col:0} : () -> tensor<2xf32>
        (%y) = "pd_op.relu" (%x) {}
        (%z) = "pd_op.abs" (%x) {}
        (%1) = "pd_op.fetch" (%z) {name:"x",col:1}
        (%0) = "pd_op.fetch" (%y) {name:"x",col:0}
        (%same) = "pd_op.relu" (%x) {}
        (%2) = "pd_op.fetch" (%same) {name:"same",col:2}
        (%3) = "pd_op.fetch" (%y) {name:"again",col:3}
    """)
    converted = written.to_json(Model(tmp_path / "m.pir"), tmp_path / "m.json")
    outputs = peers.run("paddle3", converted, {"x": Tensor(np.array([-1, 2], "f4"))})
    assert [output.array.tolist() for output in outputs] == [[0, 2], [1, 2], [0, 2], [0, 2]]
