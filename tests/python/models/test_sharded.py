"""Whole models on a mesh, through the command."""

import json
import re

import numpy as np
import pytest

from harness import agreement, corpus, environments, models, mpi, pirogue, zoo
from harness.cache import cached_folder, digest
from harness.paths import ROOT
from harness.pirogue import input_options
from harness.sharded import Program, on_2x2
from harness.tensor import Model, Tensor

FLOAT = 4
COLUMNS, ROWS = "R,S1", "R,S0"
MLP_SHARDS = {"x": "S0,R", "linear_0.w_0": COLUMNS, "linear_1.w_0": ROWS}


def made_by(environment, function):
    sources = [ROOT / "tests" / "python" / "harness" / f"{name}_export.py" for name in ("sharded", "zoo")]
    key = digest(function, *sources, ROOT / "tools" / "requirements" / f"{environment}.txt")
    return cached_folder(
        "sharded",
        key,
        lambda folder: environments.call(environment, f"harness.sharded_export:{function}", folder),
    )


def mlp(environment):
    folder = made_by(environment, "mlp")
    return Model(folder / zoo.PROGRAMS[environment], folder / "model.pdiparams")


def rows(seed, count=5, width=12):
    return Tensor(np.random.default_rng(seed).standard_normal((count, width), np.float32))


def options(shards, mesh="2x2"):
    return ["--mesh", mesh, *(f"--shard={name}={placements}" for name, placements in shards.items())]


def run_sharded(program, feeds, arguments, folder, ranks=4):
    """Gives the outputs, and what each rank reports."""
    out = folder / "out"
    printed = mpi.command(
        ranks, "run", program, *input_options(feeds, folder), *arguments, "-o", out, "--json", "--threads=1"
    )
    report = json.loads(printed)
    return [Tensor(np.load(out / f"{i}.npy")) for i in range(len(report["outputs"]))], report.get("ranks")


def check_model(model, feeds, other_feeds, arguments, folder):
    theirs, other = models.paddle_outputs(model, feeds, other_feeds)
    models.assert_telling(theirs, other)
    ours, ranks = run_sharded(model.program, feeds, arguments, folder)
    agreement.assert_agree(ours, theirs)
    agreement.assert_agree(ours, pirogue.run(model, feeds), agreement.CONVOLUTION)
    return ranks


@pytest.mark.parametrize("environment", zoo.PROGRAMS)
def test_a_column_then_a_row_sharded_layer_need_one_all_reduce(environment, tmp_path):
    feeds = [{"x": rows(seed, 6)} for seed in (0, 1)]
    ranks = check_model(mlp(environment), *feeds, options(MLP_SHARDS), tmp_path)
    for rank, hidden in zip(ranks, [11, 10, 11, 10], strict=True):
        assert rank["weight_bytes"] == FLOAT * (12 * hidden + hidden + hidden * 10 + 10)
        assert rank["collectives"] == {"all_reduce": 1, "all_gather": 1}  # the second joins the output
        assert rank["received_bytes"] == 2 * FLOAT * 3 * 10


@pytest.mark.parametrize("larger", [False, True], ids=["even", "uneven"])
@pytest.mark.parametrize("environment", zoo.PROGRAMS)
def test_transformer_encoder(environment, larger, tmp_path):
    name, layers, width, hidden = "transformer_encoder", 2, zoo.WIDTH, 64
    per_layer = [COLUMNS, COLUMNS, COLUMNS, ROWS, COLUMNS, ROWS]  # q, k, v, their output, and the two after
    shards = {f"linear_{i}.w_0": placements for i, placements in enumerate(layers * per_layer)}
    feeds = [zoo.feeds(name, seed, larger=larger) for seed in (0, 1)]
    ranks = check_model(zoo.exported(name, environment), *feeds, options({"x": "S0,R", **shards}), tmp_path)
    halved = 4 * width * width + 2 * width * hidden + 3 * width + hidden
    whole = 2 * width + 4 * width  # the biases of the row-sharded layers, and the norms
    for rank in ranks:
        assert rank["weight_bytes"] == FLOAT * layers * (halved // 2 + whole)
        assert rank["collectives"] == {"all_reduce": 2 * layers, "exchange" if larger else "all_gather": 1}


@pytest.mark.usefixtures("shared")
@pytest.mark.parametrize(
    ("name", "feed", "shape"),
    [
        pytest.param("lite_conv_bn_relu", "image", [224, 224], marks=pytest.mark.slow),
        ("ppocr_v2_cls", "x", [48, 77]),
    ],
)
def test_a_cnn_by_batch_communicates_only_its_output(name, feed, shape, tmp_path):
    """Five images give the ranks 2, 2, 1 and none."""
    case = corpus.case(name).resized({feed: [5, 3, *shape]})
    feeds = [case.feeds(seed) for seed in (0, 1)]
    ranks = check_model(case.model, *feeds, options({feed: "S0"}, "4"), tmp_path)
    per_image = np.load(tmp_path / "out" / "0.npy")[0].nbytes
    assert [rank["received_bytes"] for rank in ranks] == [per_image * others for others in (3, 3, 4, 5)]


# ---- The command ----


@pytest.mark.parametrize("suffix", [".pir", ".json"])
def test_a_stored_annotated_program_runs_the_same(suffix, tmp_path):
    model, feeds, stored = mlp("paddle3"), {"x": rows(0)}, tmp_path / f"stored{suffix}"
    arguments = options({**MLP_SHARDS, "x": "S0,S0" if suffix == ".json" else "S0,R"})
    pirogue.command("translate", model.program, *arguments, "-o", stored)
    types = [
        re.findall(r"-> (.*)", pirogue.command("translate", *how))
        for how in ([stored], [model.program, *arguments])
    ]
    assert types[0] == types[1] and any("pd_dist.tensor" in kind for kind in types[0])
    ours, ranks = run_sharded(stored, feeds, [], tmp_path)
    agreement.assert_agree(ours, pirogue.run(model, feeds), agreement.CONVOLUTION)
    assert ranks == run_sharded(model.program, feeds, arguments, tmp_path)[1]


def test_each_rank_may_store_and_run_its_own_program(tmp_path):
    model, feeds = mlp("paddle2"), {"x": rows(0)}
    for rank in range(4):
        pirogue.command(
            "translate", model.program, *options(MLP_SHARDS), "--rank", rank, "-o", tmp_path / f"{rank}.pir"
        )
    assert "tensor<12x10xf32>" in (tmp_path / "1.pir").read_text()
    printed = mpi.command(
        4, "run", tmp_path / "{rank}.pir", *input_options(feeds, tmp_path), "-o", tmp_path / "out{rank}"
    )
    assert sorted(re.findall(r"(?m)^rank (\d), output 0", printed)) == list("0123")
    for rank in range(4):
        ours = Tensor(np.load(tmp_path / f"out{rank}" / "0.npy"))
        agreement.assert_agree([ours], pirogue.run(model, feeds), agreement.CONVOLUTION)
    with pytest.raises(pirogue.PirogueError, match="this is the program of rank 1, not of rank"):
        mpi.command(4, "run", tmp_path / "1.pir", *input_options(feeds, tmp_path))


def test_rank_0_alone_prints_and_a_rank_outside_the_mesh_keeps_no_share(tmp_path):
    arguments = options({"linear_0.w_0": "S1", "linear_1.w_0": "S0"}, "2:2,1")
    printed = mpi.command(
        3, "run", mlp("paddle2").program, *input_options({"x": rows(0)}, tmp_path), *arguments
    )
    assert printed.count("output 0") == 1
    assert re.findall(r"(?m)^rank (\d): (\d+) bytes of weights", printed) == [
        ("0", "40"),
        ("1", "960"),
        ("2", "1052"),
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (
            options({"linear_1.w0": ROWS}),
            1,
            "no input or weight 'linear_1.w0'; the nearest names are linear_1.w_0, ",
        ),
        (options({"x": "S2,R"}), 1, "--shard x=S2,R: S2 cuts an axis that the tensor lacks"),
        (options({"x": "P,Pmax"}), 1, "partial ops cannot be mixed"),
        (options({"x": "S0,R"}), 1, "the mesh is larger than the job"),
        (options({"x": "S0"}), 2, "--shard x: expected one placement for each axis of the mesh"),
        (["--shard", "x=S0"], 2, "--shard needs a --mesh"),
        (["--mesh", "2"], 2, "--mesh needs a --shard"),
        (["--mesh", "1", "--shard", "x=R", "--shard", "x=S0"], 2, "'x' is given twice"),
    ],
)
def test_mistakes(arguments, status, message):
    done = pirogue.attempt("run", mlp("paddle2").program, *arguments)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr


@pytest.mark.usefixtures("shared")
def test_sequences_survive_a_sharded_vocabulary_but_are_not_cut(tmp_path):
    case = corpus.case("lac_seg")
    feeds = case.feeds(0)
    ours, ranks = run_sharded(case.model.program, feeds, options({"word_emb": "S0"}, "2"), tmp_path, 2)
    np.testing.assert_array_equal(ours[0].array, pirogue.run(case.model, feeds)[0].array)
    assert ranks[0]["collectives"] == {"all_reduce": 1}
    with pytest.raises(pirogue.PirogueError, match="the rows of a tensor with a LoD cannot be cut"):
        run_sharded(case.model.program, feeds, options({"words": "S0"}, "2"), tmp_path, 2)


# ---- Paddle 3's distributed programs ----


def distributed_parts(path):
    """The type of each result, and the op_dist_attr of each op that computes."""
    ops = json.loads(path.read_text())["program"]["regions"][0]["blocks"][0]["ops"]
    computing = [op for op in ops if not op["#"].startswith("1.full")]
    attrs = [attr for op in computing for attr in op["A"] if attr["N"] == "op_dist_attr"]
    return [(op["#"], [result["TT"] for result in op["O"]]) for op in computing], attrs


@pytest.mark.parametrize("file", ["model.json", "model.pir"])
def test_what_paddle_annotates_runs_and_is_written_back_alike(file, tmp_path):
    folder = made_by("paddle3", "distributed_program")
    pirogue.command("translate", folder / file, "-o", tmp_path / "ours.json")
    assert distributed_parts(tmp_path / "ours.json") == distributed_parts(folder / "model.json")
    texts = pirogue.command("translate", folder / file), (folder / "model.pir").read_text()
    ours, theirs = (re.findall(r'"dist_op.*?(op_dist_attr.*chunk_id:-1}).* : (.*)', text) for text in texts)
    assert len(theirs) == 4
    assert ours == theirs

    feeds = {"x": rows(0, 5, 6), "y": rows(1, 6, 5)}
    expected = np.roll(np.square(feeds["x"].array @ feeds["y"].array), 3, 1)
    agreement.assert_agree(
        run_sharded(folder / file, feeds, [], tmp_path)[0], [Tensor(expected)], agreement.CONVOLUTION
    )


def test_paddle_reads_our_distributed_types(tmp_path):
    """Paddle 3.3.1 cannot read a dist_op, even from its own file, so this program has none."""
    p = Program()
    x, w = (
        p.feed(np.ones((5, 6), np.float32), on_2x2("S0,S1")),
        p.weight(np.ones((6, 3), np.float32), on_2x2(ROWS)),
    )
    y = p.op("matmul", x.array @ w.array, x, w)
    p.lines[-1] += f" : () -> pd_dist.tensor<5x3xf32, {on_2x2('S0,P').spell(2)}>"
    p.fetch(y)
    pirogue.command("translate", p.save(tmp_path), "-o", tmp_path / "model.json")
    read = environments.call("paddle3", "harness.sharded_export:read_back", tmp_path / "model.json")
    mesh = "mesh_shape:[2,2],process_ids:[0,1,2,3]"
    assert f"-> pd_dist.tensor<6x3xf32, {mesh},dims_mappings:[1,-1]" in read
    assert f"result(0):{{{mesh},dims_mappings:[0,-1], partial(1,SUM)" in read
