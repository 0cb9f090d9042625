"""Collectives and reshards on devices: the stand-ins for NCCL and RCCL, the example plug-in, and OpenCL."""

import collections

import numpy as np
import pytest

from harness import device, mpi
from harness.paths import BUILD
from harness.selection import need
from ranks import programs, reports, reshards

# The second collective runs beside the ops that follow it, which must not be given its memory.
OVERLAPPING = """
(%x) = "pd_op.feed" () {name:"x",col:0} : () -> tensor<-1xf32>
(%a) = "pd_op.all_reduce" (%x) {}
(%b) = "pd_op.all_gather" (%a) {nranks:2}
(%c) = "pd_op.add" (%x, %x) {}
(%d) = "pd_op.all_reduce" (%c) {reduce_type:1}
(%out0) = "pd_op.fetch" (%b) {name:"b",col:0}
(%out1) = "pd_op.fetch" (%d) {name:"d",col:1}
"""


class StandIn:
    def __init__(self, name, folder):
        self.name, self.folder = name, folder
        self.env = {
            "PIROGUE_PLUGIN_PATH": f"{BUILD}/pirogue-plugins:{BUILD}/tests/plugins",
            "PIROGUE_TEST_DEVICE": name,
            "STAND_IN_LOG": str(folder / "calls.txt"),
        }

    def calls(self):
        log = self.folder / "calls.txt"
        return collections.Counter(log.read_text().split() if log.exists() else [])

    def run(self, *options, index="", **env):
        """Runs OVERLAPPING on two ranks."""
        (self.folder / "model.pir").write_text(OVERLAPPING)
        for rank in range(2):
            np.save(self.folder / f"x{rank}.npy", np.arange(50000, dtype="f4") * (rank + 1))
        files = [
            self.folder / "model.pir",
            "--input",
            self.folder / "x{rank}.npy",
            "-o",
            self.folder / "out{rank}",
        ]
        command = [BUILD / "pirogue", "run", *files, "--device", self.name + index, *options]
        return mpi.run(2, command, env={**self.env, **env})

    def check_outputs(self):
        x = np.arange(50000, dtype="f4")
        for rank in range(2):
            np.testing.assert_array_equal(np.load(self.folder / f"out{rank}/0.npy"), np.tile(3 * x, 2))
            np.testing.assert_array_equal(np.load(self.folder / f"out{rank}/1.npy"), 4 * x)


@pytest.fixture
def stand_in(request, tmp_path):
    name = f"{getattr(request, 'param', 'nccl')}-stand-in"
    need((BUILD / f"tests/plugins/libpirogue-{name}.so").exists(), f"the vendor's headers, for {name}")
    return StandIn(name, tmp_path)


both_vendors = pytest.mark.parametrize("stand_in", ["nccl", "rccl"], indirect=True)


@both_vendors
def test_every_collective_dtype_and_reduction_matches_the_host(stand_in):
    done = mpi.run(3, [BUILD / "pirogue", "devices", "--check", stand_in.name], env=stand_in.env)
    assert done.returncode == 0, done.stdout + done.stderr
    assert " 0 skipped" in done.stdout
    kinds = {"ncclAllReduce", "ncclReduce", "ncclReduceScatter", "ncclBroadcast", "ncclAllGather", "ncclSend"}
    assert set(stand_in.calls()) == {*kinds, "ncclCommDestroy"}


@pytest.mark.parametrize(
    ("stand_in", "ranks"), [("nccl", 2), ("nccl", 4), ("rccl", 3)], indirect=["stand_in"]
)
def test_the_collective_ops_match_numpy(stand_in, ranks, tmp_path):
    reports.check(programs, ranks, tmp_path, stand_in.env)
    assert stand_in.calls()["ncclAllReduce"] > 0


def test_collectives_overlap_later_ops(stand_in):
    done = stand_in.run()
    assert done.returncode == 0, done.stderr
    stand_in.check_outputs()
    assert stand_in.calls() == {"ncclAllReduce": 4, "ncclAllGather": 2, "ncclCommDestroy": 2}


def test_ranks_that_share_a_gpu_go_through_the_host(stand_in):
    done = stand_in.run(index=":0")
    assert done.returncode == 0, done.stderr
    stand_in.check_outputs()
    assert stand_in.calls() == {"ncclCommAbort": 2}


@pytest.mark.parametrize(
    ("fault", "timeout", "message"), [("error", 250, "a link has failed"), ("hang", 5, "after 5 seconds")]
)
def test_every_rank_aborts_after_an_error_or_the_deadline(stand_in, fault, timeout, message):
    done = stand_in.run("--timeout", timeout, STAND_IN_FAULT=fault)
    assert done.returncode != 0
    assert message in done.stderr
    assert stand_in.calls()["ncclCommAbort"] == 2
    assert not list(stand_in.folder.glob("out*"))


def test_reshards_on_nccl(stand_in):
    reshards.check(4, 30, stand_in.name, stand_in.env)
    assert stand_in.calls()["ncclSend"] > 0


@pytest.mark.parametrize("ranks", [2, 4])
def test_every_reshard_works_on_a_communicator_that_lacks_most_things(toy, ranks):
    plugins = f"{toy['PIROGUE_PLUGIN_PATH']}:{BUILD}/pirogue-plugins"
    reshards.check(ranks, 100, "toy", {"PIROGUE_PLUGIN_PATH": plugins})


def test_reshards_on_opencl():
    device.require()
    reshards.check(2, 20, device.NAME)
