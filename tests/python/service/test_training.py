"""A training program that is cut between a worker and a server trains as it does whole."""

import random
import subprocess

import numpy as np
import pytest

from harness import legacy, training
from harness.pirogue import PirogueError
from harness.selection import case_count
from harness.tensor import Tensor
from harness.training import Lesson, assert_same_training
from service.servers import Server

BATCH, STEPS = 8, 6
LESSON = ["--batch-size", BATCH, "--steps", STEPS]


class Cuttable:
    """A saved network, and where its backward pass and its optimizer begin."""

    def __init__(self, network, optimizer, folder):
        [self.network] = training.build([(network, optimizer)])
        self.job = self.network.save(folder, self.network.data(rows=20))
        roles = [legacy.attribute(op, "op_role") for op in legacy.parse(self.network.main).blocks[0].ops]
        self.backward, self.optimizer = (
            next(i for i, role in enumerate(roles) if role & bit) for bit in (1, 2)
        )
        self.last = len(roles) - 1

    def start_from_startup(self):
        self.job.start = ["--startup", self.job.folder / "startup.pdmodel", "--seed", 5]

    def serve(self, ops, *options):
        return Server(self.job.main, *self.job.start, *(["--ops", ops] if ops else []), *options)

    def train(self, ops, *options, **more):
        with self.serve(ops) as server:
            return self.job.train(
                *options, "--remote", server.address, *(["--ops", ops] if ops else []), **more
            )


@pytest.fixture
def mlp(tmp_path):
    return Cuttable("mlp", "plain_momentum", tmp_path)


@pytest.fixture
def noisy(tmp_path):
    cuttable = Cuttable("noisy", "plain_momentum", tmp_path)
    cuttable.start_from_startup()
    return cuttable


def assert_alike(ours, local, what=""):
    """The two differ only by rounding, where the cut keeps ops from being fused."""
    [loss] = local.fetched[0]
    np.testing.assert_allclose(
        ours.series(loss), local.series(loss)[-len(ours.fetched) :], 1e-5, err_msg=what
    )
    assert ours.weights.keys() == local.weights.keys(), what
    for name, expected in local.weights.items():
        np.testing.assert_allclose(
            ours.weights[name], expected, 0, 1e-5 * np.abs(expected).max() + 1e-7, err_msg=f"{what} {name}"
        )


def test_each_kind_of_range_follows_paddle(mlp):
    [theirs] = training.in_paddle([Lesson(mlp.network, mlp.job.data, BATCH, STEPS)])
    kinds = {
        "part of the forward pass": f"1:{mlp.backward - 2}",
        "the middle, with the optimizer on the worker": f"2:{mlp.optimizer - 2}",
        "all but the first layer's forward ops": f"2:{mlp.last}",
        "half of the optimizer": f"{mlp.backward}:{mlp.last - 2}",
        "the optimizer alone": f"{mlp.optimizer}:{mlp.last}",
        "everything": None,
    }
    for ops in kinds.values():
        assert_same_training(mlp.network, mlp.train(ops, *LESSON), theirs)


@pytest.mark.parametrize(
    "recipe",
    [
        ("noisy", "plain_momentum"),
        ("resnet", "plain_momentum"),
        ("embedding", "plain_momentum"),
        ("transformer", "plain_momentum"),
        ("mlp", "adam"),
        ("mlp", "piecewise_decay"),
    ],
    ids="-".join,
)
def test_drawn_ranges_match_a_local_run_with_its_random_numbers(recipe, tmp_path):
    cuttable, draw = Cuttable(*recipe, tmp_path), random.Random(str(recipe))
    cuttable.start_from_startup()
    local = cuttable.job.train(*LESSON)
    for _ in range(case_count(6)):
        ops = "{}:{}".format(*sorted(draw.choices(range(cuttable.last + 1), k=2)))
        assert_alike(cuttable.train(ops, *LESSON), local, ops)


def test_the_server_keeps_its_state_between_calls_and_clients(mlp):
    [theirs] = training.in_paddle([Lesson(mlp.network, mlp.job.data, BATCH, STEPS)])
    with mlp.serve(None) as server:
        for step, expected in enumerate(theirs.series(mlp.job.loss)):
            rows = np.arange(step * BATCH, (step + 1) * BATCH)
            feeds = {name: Tensor(array.take(rows, 0, mode="wrap")) for name, array in mlp.job.data.items()}
            assert server.connect().run(feeds)[mlp.job.loss].array == pytest.approx(expected, 1e-5)


def test_a_later_worker_starts_from_the_servers_weights(mlp):
    lesson = ["--batch-size", 20]  # all the rows, so that each step has the same
    with mlp.serve(f"2:{mlp.last}") as server:
        remote = [*lesson, "--steps", 3, "--remote", server.address, "--ops", f"2:{mlp.last}"]
        mlp.job.train(*remote)
        assert_alike(mlp.job.train(*remote), mlp.job.train(*lesson, "--steps", 6))


def test_a_checkpoint_resumes_on_a_new_server_or_none(noisy, tmp_path):
    local, ops = noisy.job.train(*LESSON), f"3:{noisy.last - 2}"
    noisy.train(ops, "--batch-size", BATCH, "--steps", 2, out=tmp_path / "job")
    noisy.train(ops, "--batch-size", BATCH, "--steps", 4, out=tmp_path / "job")
    resumed = noisy.job.train(*LESSON, out=tmp_path / "job")
    assert len(resumed.fetched) == 2
    assert_alike(resumed, local)


def test_the_workers_schedule_drives_the_servers_optimizer(mlp):
    options = [*LESSON, "--learning-rate", 0.3, "--schedule", "exponential:0.5"]
    assert_alike(mlp.train(f"2:{mlp.last - 1}", *options), mlp.job.train(*options))


def test_fetching_a_variable_of_the_server(mlp):
    name, ops = mlp.network.trainable()[0], f"0:{mlp.last}"
    options = [*LESSON, "--fetch", name]
    with mlp.serve(ops) as server:
        assert (
            f"start it with --fetch {name}"
            in mlp.job.run(*options, "--remote", server.address, "--ops", ops).stderr
        )
    with mlp.serve(ops, "--fetch", name) as server:
        remote = mlp.job.train(*options, "--remote", server.address, "--ops", ops)
    np.testing.assert_allclose(remote.series(name), mlp.job.train(*options).series(name), 1e-5)


def test_two_data_parallel_ranks_share_a_server(mlp):
    local = mlp.job.train(*LESSON)
    assert_alike(mlp.train(f"2:{mlp.optimizer - 2}", *LESSON, "--data-parallel", ranks=2), local)
    with pytest.raises(PirogueError, match="the remote ops include the optimizer"):
        mlp.train(f"2:{mlp.last}", *LESSON, "--data-parallel")


def test_the_job_fails_when_its_server_dies(mlp, tmp_path):
    with mlp.serve("2:5") as server:
        command = mlp.job.command(
            "--batch-size", BATCH, "--steps", 10**9, "--json", "--remote", server.address, "--ops", "2:5"
        )
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as worker:
            assert '"step": 0' in worker.stdout.readline()
            server.kill()
            messages = worker.communicate(timeout=60)[1]
    assert worker.returncode == 1 and f"the remote ops (2:5): {server.address}" in messages
