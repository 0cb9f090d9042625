"""`pirogue run` under mpirun: its results, and how a job ends when something is wrong."""

import os
import subprocess
import sys

import numpy as np
import pytest

from harness import mpi
from harness.paths import BUILD, PYTHON_PATH
from ranks.programs import Program

X = np.arange(6, dtype="f4").reshape(2, 3)
LONG = 250  # a timeout that ends no job before the harness does


def save(folder, rank, build, x=X):
    """Writes a rank's program, which `build` makes from the names of its input and output, and that input."""
    p = Program()
    build(p, p.feed(x), p.expect(x))
    p.save(folder / f"p{rank}")
    np.save(folder / f"x{rank}.npy", x)


def summing(p, x, out):
    p.op("c_allreduce_sum", {"X": x}, {"Out": out})


def sending(peer):
    def build(p, x, out):
        p.op("send_v2", {"X": x}, {}, peer=peer)
        p.op("assign", {"X": x}, {"Out": out})

    return build


def receiving(peer, shape=(2, 3)):
    return lambda p, x, out: p.op("recv_v2", {}, {"Out": out}, peer=peer, dtype=5, out_shape=list(shape))


def in_ring(members, rank):
    def build(p, x, out):
        p.ring(0, members, rank)
        summing(p, x, out)

    return build


def run_command(folder, timeout=LONG):
    paths = [folder / "p{rank}.pdmodel", "--input", f"v0={folder}/x{{rank}}.npy", "-o", folder / "out{rank}"]
    return [BUILD / "pirogue", "run", *paths, "--timeout", timeout, "--threads", 1]


def failure(folder, ranks):
    """The job's one message. The shell notes any rank that exits with 0."""
    note_success = ["sh", "-c", '"$@" && echo "a rank exited with 0" >&2', "sh"]
    return only_message(mpi.run(ranks, [*note_success, *run_command(folder)], timeout=LONG / 2))


def only_message(done):
    messages = [line for line in done.stderr.splitlines() if line.startswith("pirogue: ")]
    assert done.returncode == 1 and len(messages) == 1 and "exited with 0" not in done.stderr, done.stderr
    return messages[0]


def test_each_rank_has_its_own_paths(tmp_path):
    for rank in range(3):
        save(tmp_path, rank, summing, X * 10**rank)
    done = mpi.run(3, run_command(tmp_path))
    assert done.returncode == 0, done.stderr
    for rank in range(3):
        assert (np.load(tmp_path / f"out{rank}" / "0.npy") == X * 111).all()


def test_a_lone_process_loads_no_mpi(tmp_path):
    save(tmp_path, 0, summing)
    traced = {**os.environ, "LD_DEBUG": "files"}
    done = subprocess.run(list(map(str, run_command(tmp_path))), capture_output=True, text=True, env=traced)
    assert (
        done.returncode == 0
        and "libc.so" in done.stderr
        and "mpi" not in done.stderr.replace(str(tmp_path), "")
    )
    assert (np.load(tmp_path / "out0" / "0.npy") == X).all()


@pytest.mark.parametrize(
    "builds",
    [
        [summing] * 3,
        [receiving(2), receiving(0), sending(0)],
        [in_ring([0, 1, 2], rank) for rank in range(3)],
    ],
    ids=["collective", "receive", "set-up"],
)
def test_a_file_that_one_rank_lacks_ends_those_that_wait(builds, tmp_path):
    for rank, build in enumerate(builds):
        save(tmp_path, rank, build)
    (tmp_path / "x2.npy").unlink()
    message = failure(tmp_path, 3)
    assert "rank 2: " in message and "x2.npy" in message


def test_a_rank_that_fails_last_fails_them_all(tmp_path):
    for rank in range(2):
        save(tmp_path, rank, summing)
    (tmp_path / "out1").write_text("a file, where a folder is needed")
    assert "rank 1: " in failure(tmp_path, 2)


def maximum(p, x, out):
    p.op("c_allreduce_max", {"X": x}, {"Out": out})


def uneven(kind, **attributes):
    return lambda p, x, out: p.op(kind, {"X": x}, {"Out": out}, **attributes)


MISTAKES = {
    "reduction": (summing, maximum, ["rank 0 calls c_allreduce_sum", "rank 1 calls all_reduce", "with max"]),
    "extra op": (summing, uneven("assign"), ["rank 0 calls c_allreduce_sum", "rank 1 has no call to make"]),
    "both send": (sending(1), sending(0), ["rank 0 calls send_v2", "rank 1 calls send_v2"]),
    "sent shape": (
        sending(1),
        receiving(0, (3, 2)),
        ["send_v2 of float32 [2, 3]", "recv_v2 of float32 [3, 2]"],
    ),
    "one program": (in_ring([0, 1], 0), in_ring([0, 1], 0), ["both claim to be its rank 0"]),
    "too few ranks": (in_ring([0, 1, 2], 0), in_ring([0, 1, 2], 1), ["it has 3 ranks, but the job has 2"]),
    "no ring": (uneven("c_broadcast", ring_id=3),) * 2 + (["ring 3 has not been set up"],),
    "nranks": (uneven("c_allgather", nranks=4),) * 2 + (["nranks is 4, but ring 0 has 2"],),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_programs_that_do_not_fit_together(name, tmp_path):
    *builds, parts = MISTAKES[name]
    for rank, build in enumerate(builds):
        save(tmp_path, rank, build)
    message = failure(tmp_path, 2)
    assert all(part in message for part in parts), message


@pytest.mark.parametrize("kind", ["c_scatter", "c_reducescatter", "alltoall"])
def test_blocks_that_do_not_divide_are_refused(kind, tmp_path):
    for rank in range(2):
        save(tmp_path, rank, uneven(kind, nranks=2), X.reshape(3, 2))
    assert "does not divide into 2 blocks" in failure(tmp_path, 2)


def beside_a_hung_rank(command):
    """Rank 0 joins and then hangs, so another has to report."""
    hang = [sys.executable, "-c", f"import time, ranks.job; ranks.job.Comm.join(); time.sleep({LONG})"]
    return mpi.run(1, [*hang, ":", "-n", 1, *command], timeout=LONG / 2, env=PYTHON_PATH)


def test_a_rank_that_never_gets_ready_ends_the_job(tmp_path):
    save(tmp_path, 1, summing)
    message = only_message(beside_a_hung_rank(run_command(tmp_path, timeout=2)))
    assert "timed out after 2 seconds" in message and "rank 0 did not arrive" in message, message


def test_a_rank_that_never_arrives_at_a_collective_ends_the_job():
    waits = (
        "import numpy, ranks.job as j; x = numpy.ones(3, 'f4'); j.Comm.join(2).run('all_reduce', x, x, j.SUM)"
    )
    done = beside_a_hung_rank([sys.executable, "-c", waits])
    assert done.returncode != 0
    for words in ("timed out after 2 seconds", "rank 1 calls all_reduce", "rank 0 did not arrive"):
        assert words in done.stderr, done.stderr


def test_a_rank_that_never_starts_ends_the_job(tmp_path):
    save(tmp_path, 0, summing)
    done = mpi.run(1, [*run_command(tmp_path, 1), ":", "-n", 1, "sleep", LONG], timeout=LONG / 2)
    assert done.returncode == 1 and "some ranks did not start" in done.stderr


def test_wrong_usage_is_reported_once():
    done = mpi.run(3, [BUILD / "pirogue", "run", "--wrong"])
    assert done.returncode == 2 and done.stderr.count("pirogue: run has no option '--wrong'") == 1
