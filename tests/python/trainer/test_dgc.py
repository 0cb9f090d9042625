"""Training with Deep Gradient Compression, under MPI."""

import json
import pickle
import re
from ctypes import c_float, c_size_t, c_void_p
from dataclasses import dataclass

import numpy as np
import pytest

from harness import dgc, legacy, mpi, paddle2, pirogue, training
from harness.pirogue import PirogueError

f32 = np.float32


def prepare(network_name, optimizer, folder, rows):
    [network] = training.build([(network_name, optimizer)], "harness.distributable")
    data = {name: array - 0.5 if array.dtype == f32 else array for name, array in network.data(rows).items()}
    return network, network.save(folder, data)


def train(job, ranks, *options, out=None):
    """Gives the outcome, and each rank's variables."""
    out = out or job.folder / f"out-{job.runs}"
    outcome = job.train(*options, ranks=ranks, out=out)
    return outcome, [training.read_checkpoint(out, rank)[1] for rank in range(ranks)]


def assert_identical(names, *variables):
    for name in names:
        assert len({arrays[name].tobytes() for arrays in variables}) == 1, name


# ---- Known answers, worked by hand from Paddle's formulas. Every number is exact in float32. ----

GRADIENTS = [
    [1, -3, 0.5, 2, 0, -1, 0.25, 1.5],
    [-2, 0.5, 1, 0, 3, -0.5, 1, 0.25],
    [0.5, 1, -2, 0, 1, 1, -1, 0],
    [1, 1, 0, -1, 0.5, -2, 0, 2],
]
FINAL = {
    "known": [0.34375, -0.1875, 1.3125, -2.375, -0.75, 0.6875, 3.0625, -4],
    "known_nesterov": [0.171875, 0.21875, 1.15625, -2.5625, -1.125, 0.96875, 2.7734375, -4],
}


@pytest.mark.parametrize("optimizer", FINAL)
def test_two_ranks_give_the_known_answers(optimizer, tmp_path):
    [network] = training.build([("eight", optimizer)], "harness.distributable")
    network.weights["w"] = f32([1, -1, 2, -2, 0, 0, 4, -4])
    job = network.save(tmp_path, {"x": 2 * f32(GRADIENTS)})  # the table has each rank's half of the mean
    _, ranks = train(job, 2, "--batch-size", 2, "--steps", 2, "--dgc", 0.75, "--dgc-threshold", 8)
    assert [variables["w"].tolist() for variables in ranks] == [FINAL[optimizer]] * 2
    if optimizer == "known":
        assert ranks[0]["w_velocity_0"].tolist() == [0, 1.90625, -2, -1.1875, 1.625, 1, 0, -1.5]
        assert ranks[0]["w__dgc_v__"].tolist() == [0, 1.90625, 0, -1.1875, 1.625, -1, 0, -0.5]


# ---- --dgc against NumPy. ----

SPARSITY, BEGIN, RAMPUP, STEPS, RATE, MOMENTUM = [0.5, 0.9375, 0.999], 2, 3, 7, f32(0.125), f32(0.9)
SCHEDULE = ["--dgc", ",".join(map(str, SPARSITY)), "--dgc-begin-step", BEGIN, "--dgc-rampup-steps", RAMPUP]


@dataclass
class Recipe:
    ranks: int
    nesterov: bool = False
    decay: int = dgc.NO_DECAY
    clip_norm: float = np.inf
    rescale: float = 1


def restate(recipe, w, rows):
    """Gives the parameter, and each rank's u and v. Each rank takes one row, which is its gradient."""
    ranks = recipe.ranks
    us, vs = np.zeros((2, ranks, *w.shape), f32)
    for step, gradients in enumerate(rows.reshape(STEPS, ranks, *w.shape)):
        shares = gradients * f32(recipe.rescale / ranks)
        if step >= BEGIN:
            limit = recipe.clip_norm / np.sqrt(ranks)
            shares = [share * f32(min(1, limit / np.linalg.norm(share.astype(float)))) for share in shares]
        wholes = [dgc.decayed(ranks * share, w, recipe.decay, 0.01) for share in shares]
        if step < BEGIN:
            mean = sum(wholes) / ranks
            us[:] = MOMENTUM * us + mean
            w = w - RATE * (mean + MOMENTUM * us[0] if recipe.nesterov else us[0])
            continue
        k = dgc.pairs(w.size, SPARSITY, step - BEGIN, RAMPUP)
        sent = [
            dgc.compress(*state, MOMENTUM, recipe.nesterov, k) for state in zip(wholes, us, vs, strict=True)
        ]
        w = w - RATE * dgc.total(sent, w.size).reshape(w.shape) / ranks
    return w, us, vs


RECIPES = {
    "plain": Recipe(3),
    "nesterov_l2": Recipe(4, nesterov=True, decay=dgc.L2),
    "clipped_l1": Recipe(2, decay=dgc.L1, clip_norm=4),
    "rescaled": Recipe(2, decay=dgc.L2, rescale=0.5),
}


@pytest.mark.parametrize("optimizer", RECIPES)
def test_the_pass_matches_numpy(optimizer, tmp_path):
    recipe = RECIPES[optimizer]
    network, job = prepare("linear", optimizer, tmp_path, STEPS * recipe.ranks)
    outcome, ranks = train(job, recipe.ranks, "--batch-size", recipe.ranks, "--steps", STEPS, *SCHEDULE)
    w, us, vs = restate(recipe, network.weights["w"], job.data["x"])
    for variables, u, v in zip(ranks, us, vs, strict=True):
        for name, expected in ("w", w), ("w_velocity_0", u), ("w__dgc_v__", v):
            np.testing.assert_allclose(variables[name], expected, rtol=0, atol=1e-5 * np.abs(expected).max())
    assert_identical(["w", "b"], *ranks)
    assert "Compressed 1 of 2 gradients" in outcome.messages
    assert "warning" not in outcome.messages


def test_a_resumed_job_gives_the_same_bits(tmp_path):
    _, job = prepare("mlp", "nesterov_l2", tmp_path, 20)
    options = "--batch-size", 4, *SCHEDULE
    _, straight = train(job, 2, "--steps", STEPS, *options)
    for steps in BEGIN + 1, STEPS:
        _, resumed = train(job, 2, "--steps", steps, *options, out=tmp_path / "resumed")
    for theirs, ours in zip(straight, resumed, strict=True):
        assert_identical(theirs, theirs, ours)
    assert not np.array_equal(*(variables["linear_0.w_0__dgc_v__"] for variables in resumed))


def test_compression_begins_on_time_past_the_last_float32_integer(tmp_path):
    _, job = prepare("linear", "plain", tmp_path, 2)
    late = 2**24 + 1
    options = "--batch-size", 2, "--dgc", 0.999, "--dgc-begin-step", late + 2
    train(job, 2, *options, "--steps", 1, out=tmp_path / "out")
    for path in (tmp_path / "out").glob("rank-?.pdparams"):
        path.write_bytes(pickle.dumps(pickle.loads(path.read_bytes()) | {"__dgc_steps__": np.array([late])}))
    done = job.run(
        *options, "--steps", 5, "--fetch", job.loss, "--json", "--traffic", "-o", tmp_path / "out", ranks=2
    )
    compressed = [json.loads(line)["sent_bytes"] < 1000 for line in done.stdout.splitlines()]
    assert compressed == [False, False, True, True], done.stderr


def test_the_bytes_sent_follow_the_schedule(tmp_path):
    ranks, large, small = 4, 16 * 1024, 5 * 10
    _, job = prepare("linear", "plain", tmp_path, ranks)
    options = "--batch-size", ranks, "--steps", STEPS, "--fetch", job.loss, "--json", "--traffic", *SCHEDULE
    sent = [json.loads(line)["sent_bytes"] for line in job.run(*options, ranks=ranks).stdout.splitlines()]
    # An all-reduce sends 2 (N - 1) / N times its floats; so does the exchange while k > n / N.
    dense = 6 * large
    # Rank 0 sums 13 of the 50 small ones: it sends the other 37 once, and its sums to three ranks.
    assert [count - 4 * (small - 13 + 3 * 13) for count in sent] == [dense] * 3 + [24 * 1024] + [24 * 16] * 3


def test_nan_and_infinity_reach_every_rank_alike(tmp_path):
    [network] = training.build([("linear", "plain")], "harness.distributable")
    data = network.data(rows=4)
    data["x"][1, 3, :40], data["x"][0, 9, :2] = np.nan, [np.inf, -np.inf]
    _, ranks = train(network.save(tmp_path, data), 2, "--batch-size", 2, "--steps", 3, "--dgc", 0.999)
    assert_identical(["w", "b"], *ranks)
    assert np.isnan(ranks[0]["w"][3, :16]).all()
    assert np.isfinite(np.delete(ranks[0]["w"], [3, 9], 0)).all()


# ---- The programs that Paddle's DGC optimizer emits. ----

AS_PADDLES = "--dgc", "0.75,0.99", "--dgc-begin-step", 2, "--dgc-rampup-steps", 4
RUN = "--batch-size", 4, "--steps", 8


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """The single-process program, and what --dgc makes of its weights."""
    network, job = prepare("mlp", "tightly_clipped", tmp_path_factory.mktemp("plain"), 32)
    return network, job.data, train(job, 2, *RUN, *AS_PADDLES)[0]


def with_fleet(plain, folder, **strategy):
    def emit(rank):
        from harness import distributable

        return distributable.emit_with_fleet(folder, rank, strategy)

    network, data, _ = plain
    job = network.save(folder, data)
    for rank in range(2):
        [job.loss] = paddle2.isolated(emit, [rank])
    job.main, job.start = (
        folder / "main{rank}.pdmodel",
        [*job.start, "--startup", folder / "startup{rank}.pdmodel"],
    )
    return job


def check_against_the_pass(plain, job, *options):
    network, _, expected = plain
    outcome, ranks = train(job, 2, *RUN, *options)
    assert_identical(network.trainable(), *ranks)
    for name in network.trainable():
        moved = np.abs(expected.weights[name] - network.weights[name]).max()
        np.testing.assert_allclose(ranks[0][name], expected.weights[name], rtol=0, atol=1e-4 * moved)
    assert "Compressed 1 of 4 gradients" in outcome.messages
    assert len({re.findall(r"sent \d+ bytes", run.messages)[0] for run in (outcome, expected)}) == 1


@pytest.mark.parametrize("fused", [False, True])
def test_fleets_dgc_program_trains_as_the_pass_does(plain, fused, tmp_path):
    job = with_fleet(plain, tmp_path, dgc=True, fuse_all_reduce_ops=fused)
    types = {op.type for op in legacy.read(tmp_path / "main0.pdmodel").blocks[0].ops}
    assert {"dgc", "dgc_momentum", "dgc_clip_by_norm", "c_allreduce_sum"} <= types
    assert ("coalesce_tensor" in types) == fused
    check_against_the_pass(plain, job)
    text = pirogue.command("translate", tmp_path / "main0.pdmodel")
    assert "pd_op.c_allreduce_sum" in text
    assert "sparse_all_reduce" not in text


def test_the_dgc_optimizer_alone_is_completed_by_data_parallel(plain, tmp_path):
    [network] = training.build([("mlp", "own_dgc")], "harness.distributable")
    network.weights |= {name: plain[0].weights[name] for name in network.trainable()}
    job = network.save(tmp_path, plain[1])
    check_against_the_pass(plain, job, "--data-parallel")
    with pytest.raises(PirogueError, match="nothing exchanges"):
        job.train(*RUN)
    with pytest.raises(PirogueError, match="for 2 ranks, but runs on 4"):
        job.train(*RUN, "--data-parallel", ranks=4)


def test_the_pass_gives_the_same_bits_on_pir_json(plain, tmp_path):
    network, data, expected = plain
    job = network.save(tmp_path, data)
    legacy.save(tmp_path / "main", legacy.with_ends(legacy.parse(network.main), data, [job.loss]))
    pirogue.command("translate", job.main, "-o", tmp_path / "pir.json")
    job.main = tmp_path / "pir.json"
    assert_identical(network.trainable(), train(job, 2, *RUN, *AS_PADDLES)[0].weights, expected.weights)


# ---- The public API. ----


def test_indices_past_the_last_float32_integer_are_exact():
    count, k = 2**24 + 1001, 3000
    gradient, (u, v) = np.random.default_rng(0).random(count, f32), np.zeros((2, count), f32)
    gradient[-999::2] = -2
    message, context = np.empty(2 * k, f32), pirogue.create("dgc_create", None)
    buffers = [c_void_p(array.ctypes.data) for array in (gradient, u, v, message)]
    pirogue.check(
        "dgc_compress", context, *buffers[:3], c_size_t(count), c_float(0), False, c_size_t(k), buffers[3]
    )
    pirogue.library().pir_dgc_free(context)
    near = np.flatnonzero(np.abs(gradient) > 0.999)
    expected = np.sort(near[np.argsort(-np.abs(gradient[near]), kind="stable")[:k]])
    assert np.array_equal(message[:k].view(np.int32), expected)
    assert np.array_equal(message[k:], gradient[expected])


def test_the_c_api_matches_numpy_on_three_ranks():
    assert mpi.run_module(3, "ranks.dgc_calls").count("agrees") == 3
