"""Resharding under real MPI: the executor on any device, the public API, and `pirogue reshard`."""

import json
import os
import shlex
from pathlib import Path

import numpy as np
import pytest

from harness import mpi, pirogue
from harness.paths import BUILD
from ranks import reshards

pytestmark = pytest.mark.usefixtures("in_a_fresh_folder")

# PIROGUE_TEST_DEVICE reruns the checks on a plug-in.
DEVICE = os.environ.get("PIROGUE_TEST_DEVICE", "cpu")


@pytest.mark.parametrize(("ranks", "random_count"), [(2, 100), (3, 100), (4, 150), (8, 100)])
def test_values_and_bytes_on_a_real_job(ranks, random_count):
    reshards.check(ranks, random_count, DEVICE)


def test_the_public_api_agrees_with_numpy():
    assert mpi.run_module(3, "ranks.tensors").count("passed") == 3


# ---- The command ----

WHOLE = np.arange(35, dtype="f4").reshape(5, 7)
FILES = "--input old/{rank}.npy -o new/{rank}.npy"


def save(pieces):
    Path("old").mkdir(exist_ok=True)
    for rank, piece in enumerate(pieces):
        np.save(f"old/{rank}.npy", piece)


def assert_pieces(folder, pieces):
    assert sorted(os.listdir(folder)) == [f"{rank}.npy" for rank in pieces]
    for rank, piece in pieces.items():
        np.testing.assert_array_equal(np.load(f"{folder}/{rank}.npy"), piece, strict=True)


def convert(ranks, line):
    return json.loads(mpi.command(ranks, "reshard", *shlex.split(line), "--json", "--device", DEVICE))


def refusal(ranks, command):
    """Each rank leaves its exit status in a file, and the shell's is 0, so that mpirun kills none."""
    done = mpi.run(ranks, ["sh", "-c", f"{command}; echo $? > status$OMPI_COMM_WORLD_RANK"])
    assert [Path(f"status{rank}").read_text() for rank in range(ranks)] == ["1\n"] * ranks, done.stderr
    assert not list(Path().glob("new/*"))
    return done.stderr


def line_of(line):
    return f"{shlex.quote(str(BUILD / 'pirogue'))} reshard {line}"


def plan(line):
    return json.loads(pirogue.command("reshard", "--plan", "--json", *shlex.split(line)))


def test_a_checkpoint_moves_to_other_ranks():
    save([WHOLE[:3] - 1, np.ones((3, 7), "f4"), WHOLE[3:] * 2, -WHOLE[3:]])
    layouts = "--mesh 2x2 --from S0,P --to-mesh 3:4,1,2 --to S1"
    report = convert(6, f"{layouts} {FILES}")
    assert_pieces("new", {1: WHOLE[:, 3:6], 2: WHOLE[:, 6:], 4: WHOLE[:, :3]})
    assert report["shape"] == [5, 7]
    assert report["received_bytes"] == [0, 4 * (9 + 2 * 6), 4 * (2 * 3 + 2), 0, 4 * 2 * 15, 0]
    assert report["received_bytes"][:5] == plan(f"--shape 5,7 {layouts}")["received_bytes"]
    assert report["total_bytes"] == report["bound_bytes"]


def test_pieces_larger_than_the_staging_buffer_replace_their_files():
    parts = np.random.default_rng(0).integers(-99, 99, (2, 1201, 1001))
    save(parts)
    convert(2, "--shape 1201,1001 --mesh 2 --from Pmin --to S1 -i old/{rank}.npy -o old/{rank}.npy")
    assert_pieces("old", dict(enumerate(np.array_split(parts.min(0), 2, axis=1))))


@pytest.mark.parametrize(("dtype", "parts"), [("i1", [100, 101, 127]), ("f2", [60000, 49152, 65504])])
def test_an_average_does_not_overflow_on_the_way(dtype, parts):
    save([np.full(4, part, dtype) for part in parts])
    convert(3, f"--mesh 3 --from Pavg --to S0 {FILES}")
    assert_pieces(
        "new", {rank: np.full(size, np.mean(parts)).astype(dtype) for rank, size in enumerate([2, 2, 0])}
    )


def test_bfloat16_is_read_from_uint16_and_replicas_may_share_a_file():
    save([np.array([0x3F80], "u2"), np.array([0x4000], "u2")])
    convert(2, "--dtype bfloat16 --mesh 2 --from P --to R -i old/{rank}.npy -o new/0.npy")
    assert_pieces("new", {0: np.array([0x4040], "u2")})


def test_the_first_rank_gets_the_value_of_a_new_sum():
    np.save("whole.npy", WHOLE)
    report = convert(2, "--mesh 2:1,0 --from R --to P -i whole.npy -o new/{rank}.npy")
    assert_pieces("new", {0: 0 * WHOLE, 1: WHOLE})
    assert report["received_bytes"] == [0, 0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--mesh 2x1 --from P,Pmax --to R,R", "--from: partial ops cannot be mixed"),
        ("--mesh 2 --from S0 --to-mesh 3 --to R", "--to-mesh: the mesh is larger than the job"),
        (
            "--shape 4,7 --mesh 2 --from S0 --to R",
            "old/0.npy is int8 [3, 7], but this rank's piece of int8 [4, 7] must be int8 [2, 7]",
        ),
        ("--mesh 2 --from S0 --to S$OMPI_COMM_WORLD_RANK", "the ranks disagree"),
        ("--mesh 2 --from S0 --to Pavg", "old/1.npy: one part of Pavg would have to hold 2 times 66"),
        ("--mesh 2 --from S0 --to S1 -o new/all.npy", "put {rank} in the path"),
        ("--mesh 2 --from S0 --to S1 -i old/{rank}{rank}.npy", "old/00.npy"),
    ],
)
def test_every_rank_refuses(line, message):
    save(np.array_split(3 * WHOLE.astype("i1"), 2))
    assert message in refusal(2, line_of(f"{FILES} {line}"))


def test_no_piece_is_replaced_unless_all_can_be_written():
    save(np.array_split(WHOLE, 2))
    Path("old0").symlink_to("old")
    Path("old1").write_text("not a folder")
    assert "old1" in refusal(
        2, line_of("--mesh 2 --from S0 --to S1 -i old/{rank}.npy -o old{rank}/{rank}.npy")
    )
    assert_pieces("old", dict(enumerate(np.array_split(WHOLE, 2))))


def test_the_plan_is_explained():
    line = "--shape 5,6 --dtype int8 --mesh 4 --from S0 --to S1 --plan"
    assert pirogue.command("reshard", *line.split()).splitlines() == [
        "int8 [5, 6]",
        "  from S0 on mesh 4",
        "  to   S1 on mesh 4",
        "",
        "step 1  send_recv: each rank receives the boxes that it lacks from ranks that hold them",
        "",
        "  rank  before      after       bytes received  from",
        "     0  [0:2, 0:6]  [0:5, 0:2]               6  1, 2",
        "     1  [2:4, 0:6]  [0:5, 2:4]               6  0, 2",
        "     2  [4:5, 0:6]  [0:5, 4:6]               8  0, 1",
        "     3  [5:5, 0:6]  [0:5, 6:6]               0",
        "",
        "received     20 bytes",
        "lower bound  20 bytes",
    ]


def test_the_plan_of_a_large_mesh_is_short_and_its_json_whole():
    line = "--shape 8192,8192 --mesh 64x64 --from S0,P --to S0,S1"
    text = pirogue.command("reshard", "--plan", *line.split())
    assert "reduce_scatter: in 64 groups of 64 ranks" in text
    assert len(text.splitlines()) < 25
    report = plan(line)
    assert report["received_bytes"] == [4 * 63 * 128 * 128] * 4096
    assert report["pieces"][65]["after"] == {"start": [128, 128], "shape": [128, 128], "part": 0}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--shape 8 --mesh 2 --from R --plan", "needs --mesh, --from and --to"),
        ("--shape 8 --mesh 2 --from R --to R", "give either --plan, or --input and -o"),
        ("--mesh 2 --from R --to R --plan", "--plan needs --shape"),
        ("--shape 8,,8 --mesh 2 --from R --to R --plan", "--shape: expected a number"),
        ("--shape 8 --mesh 2x2 --from R,R --to R --plan", "--to: expected one placement for each axis"),
        ("--shape 8 --dtype real --mesh 2 --from R --to R --plan", "--dtype: expected a dtype"),
    ],
)
def test_wrong_usage(line, message):
    done = pirogue.attempt("reshard", *line.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
