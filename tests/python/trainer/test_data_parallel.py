"""--data-parallel finds every gradient, and averages it before anything else happens to it."""

import numpy as np
import pytest

from harness import legacy, pirogue, training
from harness.training import Lesson

BATCH, STEPS = 6, 4


def prepare(network_name, optimizer, folder):
    [network] = training.build([(network_name, optimizer)], "harness.distributable")
    return network, network.save(folder, network.data(rows=BATCH * STEPS))


def check_against_paddle(network, job, *options, ranks=2):
    out = job.folder / f"shared-{job.runs}"
    ours = job.train(
        "--batch-size", BATCH, "--steps", STEPS, "--data-parallel", *options, ranks=ranks, out=out
    )
    [theirs] = training.in_paddle([Lesson(network, job.data, BATCH, STEPS)])
    training.assert_same_training(network, ours, theirs)
    for rank in range(1, ranks):
        others = training.read_checkpoint(out, rank)[1]
        assert all(np.array_equal(others[name], ours.weights[name]) for name in network.trainable())


# Between them: clipping by value, by norm and by global norm, both decays, lists, and a conditional update.
@pytest.mark.parametrize(
    "optimizer", ["adadelta", "tightly_clipped", "global_norm", "merged_momentum", "merging"]
)
def test_ranks_match_paddle_on_the_whole_batch(optimizer, tmp_path):
    check_against_paddle(*prepare("shared", optimizer, tmp_path))


@pytest.mark.parametrize("bucket_bytes", [0, 48])
def test_the_size_of_buckets_does_not_matter(bucket_bytes, tmp_path):
    check_against_paddle(*prepare("shared", "global_norm", tmp_path), "--bucket-size", bucket_bytes, ranks=3)


@pytest.mark.parametrize("suffix", [".pir", ".json"])
def test_a_translated_program_needs_no_names(suffix, tmp_path):
    network, job = prepare("mlp", "global_norm", tmp_path)
    source = legacy.save(tmp_path / "fed", legacy.with_ends(legacy.parse(network.main), job.data, [job.loss]))
    job.main = tmp_path / f"translated{suffix}"
    pirogue.command("translate", source.program, "-o", job.main)
    check_against_paddle(network, job)
