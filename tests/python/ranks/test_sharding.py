"""Small sharded programs under MPI, against NumPy and against one process."""

import re

import numpy as np
import pytest

from harness import agreement, mpi, pirogue
from harness.paths import BUILD
from harness.selection import case_count
from harness.sharded import Layout, Program, on_2x2
from harness.sharded_draw import Draw
from harness.tensor import Model, Tensor

CASES = case_count(150)


def normal(*shape, seed=0):
    return np.random.default_rng([seed, *shape]).standard_normal(shape, np.float32)


def run_folders(ranks, folders):
    """Gives how many all-reduces each took."""
    done = mpi.run(ranks, [BUILD / "sharding_driver", *folders])
    assert done.returncode == 0, done.stderr
    return [int(count) for count in done.stdout.split()]


def check_round(folder, ranks, expected, largest):
    for rank in range(ranks):
        for column, wanted in enumerate(expected):
            got = np.load(folder / f"{rank}.{column}.npy")
            where = f"{folder}, rank {rank}, output {column}"
            assert (got.dtype, got.shape) == (wanted.dtype, wanted.shape), where
            allowed = largest * (agreement.CONVOLUTION if got.dtype == np.float32 else 1e-12)
            np.testing.assert_allclose(got, wanted, rtol=0, atol=allowed, err_msg=where)


def in_one_process(program, folder):
    plain = re.sub(r"pd_dist\.(tensor<\w+),[^>]*", r"\1", "\n".join(program.lines))
    (folder / "plain.pir").write_text(plain.replace("dist_op.reshard", "pd_op.assign"))
    feeds = {name: Tensor(array) for name, array in program.feeds.items()}
    return [
        tensor.array for tensor in pirogue.run(Model(folder / "plain.pir", folder / "model.pdiparams"), feeds)
    ]


@pytest.mark.parametrize("ranks", [4, 5])
def test_random_programs_under_random_shardings(ranks, tmp_path):
    seeds = range(ranks * 10**6, ranks * 10**6 + CASES)
    programs = {tmp_path / str(seed): Draw(seed, ranks).program() for seed in seeds}
    for index, (folder, program) in enumerate(programs.items()):
        program.save(folder)
        if index % 3 == 0:
            (folder / "as-written").touch()
    assert sum(run_folders(ranks, programs)) > CASES / 20
    for folder, program in programs.items():
        for expected in program.expected, in_one_process(program, folder):
            check_round(folder / "0", ranks, expected, program.largest)


# ---- Programs by hand. Each gives how many all-reduces it may take. ----


def uneven_mean(p):
    """The ranks hold 3 rows and 2, then 2, 1, 1 and 1, and the rows' means differ widely."""
    array = normal(5, 3) + np.arange(5, dtype=np.float32)[:, None] ** 3
    for placements in "S0,R", "S0,S0":
        p.fetch(p.op("mean", array.mean(0), p.feed(array, on_2x2(placements)), p.ints([0])))
    return 2


def partial_product(p, seed=0):
    x, w = p.feed(normal(4, 6, seed=seed)), p.weight(normal(6, 4, seed=seed), on_2x2("R,S0"))
    return p.op("matmul", x.array @ w.array, x, w)


def constants_added_to_partial_sums(p):
    y, three, bias = partial_product(p), p.number(3), p.weight(normal(4))
    p.fetch(p.op("add", y.array + 3, y, three))
    y = partial_product(p)
    p.fetch(p.op("subtract", bias.array - y.array, bias, y))
    y = partial_product(p)
    p.fetch(p.op("scale", y.array * 3 + 7, y, three, bias=7))
    return 3


def partial_sums_are_added_before_they_are_reduced(p):
    a, b = partial_product(p), partial_product(p, 1)
    total = p.op("add", a.array + b.array, a, b)
    turned = p.op("transpose", total.array.T, total, perm=[1, 0])
    p.fetch(p.op("relu", np.maximum(turned.array, 0), turned))
    return 1


def a_partial_sum_with_several_readers_is_reduced_once(p):
    y = partial_product(p)
    p.fetch(p.op("scale", y.array * 2, y, p.number(2)))
    p.fetch(p.op("multiply", y.array * y.array, y, y))
    return 1


def extremes_over_empty_pieces(p):
    array = -np.abs(normal(2, 4)) - 1
    p.fetch(p.op("max", array.max(0), p.feed(array, on_2x2("S0,S0")), p.ints([0])))
    p.fetch(p.op("min", -array.max(0), p.feed(-array, on_2x2("S0,S0")), p.ints([0])))
    return 2


def truths_and_integers(p):
    flags, counts = np.eye(3, 4, dtype=bool), np.array([[1, 2, 2, 9], [4, 4, 4, 0], [-7, 0, 1, 1]])
    p.fetch(p.op("any", flags.any(0), p.feed(flags, on_2x2("S0,S0")), axis=[0]))
    p.fetch(p.op("all", (~flags).all(0), p.feed(~flags, on_2x2("S0,S0")), axis=[0]))
    x = p.feed(counts, on_2x2("S0,S1"))
    p.fetch(p.op("mean", np.trunc(counts.mean(0)).astype(np.int64), x, p.ints([0])))
    return 2


def shapes_are_global(p):
    x = p.feed(normal(5, 3), on_2x2("S0,S1"))
    p.fetch(p.op("shape", np.array([5, 3], np.int32), x))
    p.fetch(p.op("numel", np.int64(15), x))
    p.fetch(p.op("full_like", np.full((5, 3), 2, np.float32), x, p.number(2)))
    return 0


def an_empty_batch(p):
    x, w = p.feed(normal(0, 6), on_2x2("S0,R")), p.weight(normal(6, 5), on_2x2("R,S1"))
    y = p.op("matmul", x.array @ w.array, x, w)
    p.fetch(p.op("flatten", y.array.reshape(0), y, start_axis=0, stop_axis=1))
    return 0


def a_branch_on_sharded_values(p):
    y, x = partial_product(p), p.feed(normal(4, 4), on_2x2("S0,S1"))
    taken = p.emit("pd_op.if", [p.feed(np.array([True]))], "", y.array + x.array)
    p.lines[-1] += f""" {{
        (%sum) = "pd_op.add" ({y.name}, {x.name}) {{}}
        () = "cf.yield" (%sum) {{}}
    }} else {{ () = "cf.yield" ({x.name}) {{}} }}"""
    p.fetch(taken)
    return 1


def sizes_that_depend_on_data(p):
    x = p.feed(normal(7, 3), on_2x2("S0,R"))
    mask = p.op("greater_than", x.array > 0, x, p.number(0))
    chosen = p.reshard(p.op("masked_select", x.array[mask.array], x, mask), on_2x2("S0,S0"))
    p.fetch(p.op("tanh", np.tanh(chosen.array), chosen))
    return 0


def one_mesh_to_another(p):
    x, w = p.feed(normal(5, 6), Layout([2], [0, 1], ["S1"])), p.weight(normal(6, 3))
    y = p.reshard(p.op("matmul", x.array @ w.array, x, w), Layout([2], [3, 2], ["S0"]))
    p.fetch(p.op("exp", np.exp(y.array), y))
    return 0


BY_HAND = [
    uneven_mean,
    constants_added_to_partial_sums,
    partial_sums_are_added_before_they_are_reduced,
    a_partial_sum_with_several_readers_is_reduced_once,
    extremes_over_empty_pieces,
    truths_and_integers,
    shapes_are_global,
    an_empty_batch,
    a_branch_on_sharded_values,
    sizes_that_depend_on_data,
    one_mesh_to_another,
]


def test_programs_by_hand(tmp_path):
    programs = {write: Program() for write in BY_HAND}
    allowed = {write.__name__: write(program) for write, program in programs.items()}
    folders = [program.save(tmp_path / write.__name__).parent for write, program in programs.items()]
    assert dict(zip(allowed, run_folders(4, folders), strict=True)) == allowed
    for folder, program in zip(folders, programs.values(), strict=True):
        check_round(folder / "0", 4, program.expected, program.largest)


def test_one_runner_takes_any_sizes(tmp_path):
    """Either operand may turn out to be broadcast, and the rows of the reshape may not line up."""
    p = Program()
    x, y = p.feed(normal(4, 6), on_2x2("S0,S1")), p.feed(normal(4, 6), on_2x2("S0,R"))
    x = p.op("abs", abs(x.array), x)
    total = p.op("add", x.array + y.array, x, y)
    p.fetch(p.op("reshape", total.array.reshape(-1, 2), total, p.ints([-1, 2])))
    p.save(tmp_path)
    shapes = [[(4, 6), (4, 6)], [(1, 6), (5, 6)], [(5, 1), (1, 4)], [(1, 2), (1, 2)], [(0, 2), (1, 1)]]
    rounds = [[normal(*shape, seed=i) for i, shape in enumerate(pair)] for pair in shapes]
    for number, arrays in enumerate(rounds):
        (tmp_path / str(number)).mkdir(exist_ok=True)
        for i, array in enumerate(arrays):
            np.save(tmp_path / str(number) / f"x{i}.npy", array)
    run_folders(4, [tmp_path])
    for number, (a, b) in enumerate(rounds):
        check_round(tmp_path / str(number), 4, [(abs(a) + b).reshape(-1, 2)], 1)


@pytest.mark.parametrize("bad", [-2, 7])
def test_an_id_outside_a_sharded_vocabulary_is_refused(bad, tmp_path):
    p = Program()
    ids, table = p.feed(np.array([1, 6, bad])), p.weight(normal(7, 2), on_2x2("S0,S0"))
    p.fetch(p.op("embedding", normal(3, 2), ids, table))
    with pytest.raises(pirogue.PirogueError, match=f"id {bad} at element 2 is outside the table's 7 rows"):
        mpi.command(4, "run", p.save(tmp_path), "--input", tmp_path / "0" / "x0.npy")


def test_a_lone_process_refuses_a_mesh(tmp_path):
    p = Program()
    p.fetch(p.feed(normal(2), on_2x2("S0,R")))
    with pytest.raises(
        pirogue.PirogueError, match=r"model\.pir: the mesh is larger than the job.*mpirun -n 4"
    ):
        pirogue.Runner(Model(p.save(tmp_path)))
