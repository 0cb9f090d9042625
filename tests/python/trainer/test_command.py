"""What `pirogue train` takes and says."""

import importlib
import inspect
import json
import math
import os
import pickle
import pty
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from harness import agreement, environments, legacy, paddle2, pirogue, training
from harness.cache import cached_map
from harness.tensor import Tensor
from harness.training import Lesson, assert_same_training

BRIEF = ["--batch-size", 4, "--steps", 2]

# ---- Rows. ----


def rows_taken(job, *options, ranks=1):
    """Numbers the rows, and gives those of each step's share: their mean, if there are several ranks."""
    np.save(job.folder / "x.npy", np.arange(20, dtype="float32").repeat(6).reshape(20, 2, 3))
    fetched = job.train("--fetch", "x", "--learning-rate", 0, *options, ranks=ranks).series("x")
    return fetched[:, :, 0, 0].tolist()


def test_rows_come_in_order_and_wrap_round(mlp):
    assert rows_taken(mlp, "--batch-size", 8, "--steps", 3)[1:] == [
        [*range(8, 16)],
        [16, 17, 18, 19, 0, 1, 2, 3],
    ]
    assert rows_taken(mlp, "--batch-size", 22, "--steps", 1) == [[*range(20), 0, 1]]


def test_each_rank_takes_its_contiguous_share(mlp):
    options = ["--batch-size", 6, "--steps", 2, "--data-parallel"]
    assert rows_taken(mlp, *options, ranks=2) == [[1.5, 2.5, 3.5], [7.5, 8.5, 9.5]]
    assert rows_taken(mlp, *options, "--same-rows", 2, ranks=2) == [[*range(6)], [*range(6, 12)]]


def test_shuffling_gives_each_pass_its_own_order_of_whole_samples(mlp):
    options = ["--batch-size", 8, "--steps", 5, "--shuffle"]
    first, second = np.reshape(rows_taken(mlp, *options, 1), [2, 20]).tolist()
    assert sorted(first) == sorted(second) == [*range(20)]
    assert [*range(20)] != first != second
    assert np.ravel(rows_taken(mlp, *options, 2)).tolist() != first + second
    labels = mlp.train("--fetch", "label", *options, 1).series("label")
    assert labels.ravel().tolist() == mlp.data["label"][np.int64(first + second)].ravel().tolist()


# ---- First values and random numbers. ----


def test_every_initialiser_gives_what_paddles_does(tmp_path):
    [network] = training.build([("initializers", "sgd")])
    job = network.save(tmp_path, network.data(1))
    job.start = ["--startup", tmp_path / "startup.pdmodel"]
    ours = job.train("--batch-size", 1, "--steps", 0).weights
    assert len(network.trainable()) == 12
    for name in network.trainable():
        got, expected = ours[name], network.weights[name]
        if name in ("constant", "assign", "bilinear", "dirac"):
            agreement.assert_agree([Tensor(got)], [Tensor(expected)], agreement.OP)
        # Kolmogorov and Smirnov's test, which equal distributions fail once in a million times.
        points = np.sort(expected, None)
        below = [np.searchsorted(np.sort(array, None), points) / points.size for array in (got, expected)]
        assert np.abs(below[0] - below[1]).max() < math.sqrt(math.log(2e6) / points.size), name
    matrix = ours["orthogonal"].reshape(32, -1)
    np.testing.assert_allclose(matrix @ matrix.T, 4 * np.eye(32), atol=4 * agreement.OP)


def test_the_seed_decides_the_first_weights(mlp):
    first, again, other = (mlp.train(*BRIEF, "--seed", seed).fetched for seed in (1, 1, 2))
    assert first == again != other


def test_params_comes_before_startup_which_gives_the_rest(mlp):
    given = {"fc_0.w_0": np.full([6, 8], 0.5, "float32")}
    (mlp.folder / "part.pdparams").write_bytes(pickle.dumps(given))
    alone = mlp.train("--batch-size", 4, "--steps", 0).weights
    both = mlp.train("--batch-size", 4, "--steps", 0, "--params", mlp.folder / "part.pdparams")
    np.testing.assert_equal(both.weights, alone | given)
    assert "1 of the 9 variables come from --params" in both.messages


def test_all_ranks_start_from_rank_0s_weights(mlp):
    weights = pickle.loads((mlp.folder / "first.pdparams").read_bytes())
    (mlp.folder / "0.pdparams").write_bytes(pickle.dumps(weights))
    (mlp.folder / "1.pdparams").write_bytes(pickle.dumps({n: np.ones_like(w) for n, w in weights.items()}))
    mlp.start = ["--params", mlp.folder / "{rank}.pdparams"]
    mlp.train("--batch-size", 4, "--steps", 0, "--data-parallel", ranks=2)
    np.testing.assert_equal(training.read_checkpoint(mlp.folder / "checkpoint-1", 1)[1], weights)


def test_each_step_and_each_rank_has_its_own_dropout_mask(noisy):
    [dropout] = [op for op in legacy.read(noisy.main).blocks[0].ops if op.type == "dropout"]
    [mask] = legacy.arguments(dropout.outputs)["Mask"]
    means = noisy.train("--batch-size", 40, "--steps", 2, "--data-parallel", "--fetch", mask, ranks=2).series(
        mask
    )
    differ = 2 * 0.25 * 0.75  # how often two independent masks do
    assert abs(means.mean() - 0.75) < 0.03 and abs((means == 0.5).mean() - differ) < 0.05
    assert (means[0] != means[1]).mean() > differ


# ---- The learning rate. ----

SCHEDULES = {
    "constant": "lr.LambdaDecay(0.1, lambda step: 1)",
    "piecewise:2,0.05,5,0.3": "lr.PiecewiseDecay([2, 5], [0.1, 0.05, 0.3])",
    "step:3": "lr.StepDecay(0.1, 3)",
    "step:2,0.5": "lr.StepDecay(0.1, 2, 0.5)",
    "exponential:0.8": "lr.ExponentialDecay(0.1, 0.8)",
    "inverse-time:0.5": "lr.InverseTimeDecay(0.1, 0.5)",
    "cosine:6,0.01": "lr.CosineAnnealingDecay(0.1, 6, 0.01)",
    "polynomial:5": "lr.PolynomialDecay(0.1, 5)",
    "polynomial:5,0.02,2": "lr.PolynomialDecay(0.1, 5, 0.02, 2)",
    "noam:3,16": "lr.NoamDecay(16, 3, 0.1)",
    "cosine:4 --warmup 3,0.02": "lr.LinearWarmup(lr.CosineAnnealingDecay(0.1, 4), 3, 0.02, 0.1)",
    "constant --warmup 3": "lr.LinearWarmup(0.1, 3, 0, 0.1)",
}


def paddles_rates(source):
    scheduler, rates = eval(source, {"lr": importlib.import_module("paddle.optimizer.lr")}), []
    for _ in range(9):
        rates.append(scheduler())
        scheduler.step()
    return rates


@pytest.fixture(scope="module")
def scheduled():
    [network] = training.build([("mlp", "scheduled")])
    rates = cached_map(
        lambda missing: paddle2.isolated(paddles_rates, missing),
        [*SCHEDULES.values()],
        inspect.getsource(paddles_rates),
    )
    lessons = [Lesson(network, network.data(20), 4, len(each), each) for each in rates]
    return dict(zip(SCHEDULES, zip(lessons, training.in_paddle(lessons), strict=True), strict=True))


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_schedules_follow_paddles(schedule, scheduled, tmp_path):
    lesson, theirs = scheduled[schedule]
    options = ["--batch-size", 4, "--steps", lesson.steps, "--fetch", "learning_rate_0"]
    ours = lesson.network.save(tmp_path, lesson.data).train(*options, "--schedule", *schedule.split())
    np.testing.assert_allclose(ours.series("learning_rate_0"), lesson.rates, agreement.OP)
    theirs.weights["learning_rate_0"] = lesson.network.weights["learning_rate_0"]  # a checkpoint has the base
    assert_same_training(lesson.network, ours, theirs)


def test_a_rate_without_a_value_is_asked_for(mlp):
    weights = pickle.loads((mlp.folder / "first.pdparams").read_bytes())
    mlp.start = ["--params", mlp.folder / "first.pdparams"]
    expected = mlp.train(*BRIEF).fetched
    del weights["learning_rate_0"]
    (mlp.folder / "first.pdparams").write_bytes(pickle.dumps(weights))
    assert '"learning_rate_0" has no value; give one with --learning-rate' in mlp.run(*BRIEF).stderr
    assert mlp.train(*BRIEF, "--learning-rate", 0.02).fetched == expected


def test_a_program_that_computes_its_rate_takes_no_schedule(tmp_path):
    [network] = training.build([("mlp", "piecewise_decay")])
    done = network.save(tmp_path, network.data(4)).run(*BRIEF, "--schedule", "cosine:5")
    assert done.returncode == 1 and "leave out --learning-rate, --schedule and --warmup" in done.stderr


# ---- Formats. ----


@pytest.mark.parametrize("extension", [".pir", ".json"])
def test_translated_programs_train_alike(extension, mlp):
    expected = mlp.train(*BRIEF)
    for name in "main", "startup":
        pirogue.command("translate", mlp.folder / f"{name}.pdmodel", "-o", mlp.folder / f"{name}{extension}")
    mlp.main, mlp.start = mlp.folder / f"main{extension}", ["--startup", mlp.folder / f"startup{extension}"]
    name, mlp.loss = mlp.loss, "loss"
    ours = mlp.train(*BRIEF)
    assert ours.series("loss").tolist() == expected.series(name).tolist()
    np.testing.assert_equal(ours.weights, expected.weights)


def test_paddle_3s_own_programs_train_as_in_paddle_3(tmp_path):
    def compute(_):
        return [environments.call("paddle3", "harness.trainable3:train")]

    source = Path(training.__file__).with_name("trainable3.py")
    [(main, startup, data, losses)] = cached_map(compute, [None], source)
    job = training.Network(main, startup, "loss", {}).save(tmp_path, data)
    job.start = ["--startup", tmp_path / "startup.pdmodel"]  # the content tells the format
    ours = job.train("--batch-size", len(data["x"]), "--steps", len(losses)).series("loss")
    np.testing.assert_allclose(ours, losses, agreement.MODEL)
    assert losses[-1] < 0.9 * losses[0]


# ---- What it says. ----


def test_json_has_a_line_for_each_step(mlp):
    done = mlp.run(*BRIEF, "--json", "--fetch", "loss", "--fetch", mlp.loss, "--fetch", "linear_0.b_0@GRAD")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(list(line), line["step"]) for line in lines] == [(["step", "fetch"], 0), (["step", "fetch"], 1)]
    fetched = lines[0]["fetch"]
    assert fetched["loss"] == fetched[mlp.loss] > 0
    assert len(fetched["linear_0.b_0@GRAD"]) == 3 and "\r" not in done.stderr


def test_a_terminal_gets_progress(mlp):
    screen, terminal = pty.openpty()
    done = subprocess.run(mlp.command(*BRIEF), stdout=subprocess.PIPE, stderr=terminal, text=True)
    shown = os.read(screen, 10000).decode()
    os.close(screen)
    os.close(terminal)
    assert re.search(r"\rstep 1/2  \d+ samples/s  0:\d\d:\d\d left  loss [\d.]+ *\rstep 2/2 ", shown)
    assert re.fullmatch(r"step 2  loss [\d.]+\n", done.stdout)


def test_the_report_has_the_compressed_gradients_and_the_bytes(noisy):
    done = noisy.run(*BRIEF, "--dgc", 0.75, "--dgc-threshold", 500, "--json", "--traffic", ranks=2)
    step = 8 * 512 // 4 + 4 * (8 + 3 * 64 + 64 * 3 + 3)  # a quarter as pairs, and the others whole
    assert [json.loads(line)["sent_bytes"] for line in done.stdout.splitlines()] == [step, step]
    assert "Compressed 1 of 7 gradients, with 56.4% of the elements:\n  linear_1.w_0 (512)\n" in done.stderr
    assert f"Rank 0 sent {2 * step} bytes" in done.stderr


def test_warnings(mlp):
    assert "warning: " in mlp.run(*BRIEF, "--dgc", 0.999).stderr
    np.save(mlp.folder / "x.npy", mlp.data["x"] * np.float32("inf"))
    done = mlp.run(*BRIEF, "--json")
    assert done.stderr.count("warning: loss is not finite") == 1 and '{"loss": null}' in done.stdout


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("x", lambda x: x.astype("float64"), 'x.npy: it holds float64, but .* array.astype\\("float32"\\)'),
        ("x", lambda x: x[:7], "x.npy has 7 rows, but .*label.npy has 20; every file needs one row for each"),
        ("x", lambda x: x[:0], "x.npy has no rows"),
        (
            "x",
            lambda x: x[:, :1],
            r'the inputs are "x": float32 \[4, 1, 3\].*expects "x": float32 \[\?, 2, 3\]',
        ),
        (
            "label",
            np.ravel,
            r'label.npy: it is int64 \[20\], but the input "label" is .* reshape it to 2 dim',
        ),
        (
            "label",
            lambda label: label + 3 * (np.arange(20) == 5)[:, None],
            "step 1: .*softmax_with_cross_entropy",
        ),
    ],
)
def test_bad_data_is_explained(name, spoil, message, mlp):
    np.save(mlp.folder / f"{name}.npy", spoil(mlp.data[name]))
    done = mlp.run(*BRIEF)
    assert done.returncode == 1 and re.search(message, done.stderr), done.stderr


def test_bad_jobs_are_explained(mlp):
    def complaint(*options, ranks=1):
        done = mlp.run(*BRIEF, *options, ranks=ranks)
        assert done.returncode == 1
        return done.stderr

    assert f'no variable "los"; its loss is "{mlp.loss}"' in complaint("--fetch", "los")
    assert "is not a startup program" in complaint("--startup", mlp.main)
    assert 'there is no input "y"' in complaint("--input", f"y={mlp.folder}/x.npy")
    assert complaint("--data-parallel", ranks=3).count("use a multiple, such as --batch-size 6") == 1
    (mlp.folder / "other.pdparams").write_bytes(pickle.dumps({"w": np.ones(2)}))
    assert "holds none of the variables" in complaint("--params", mlp.folder / "other.pdparams")
    mlp.data = {"x": None}
    assert "needs --input label=FILE.npy" in complaint()
    mlp.start = []
    assert "has no weights beside it; give its --startup, or --params" in complaint()
    (mlp.folder / "part.pdparams").write_bytes(pickle.dumps({"learning_rate_0": np.ones([], "float32")}))
    assert "and 5 more; give this program's --startup" in complaint("--params", mlp.folder / "part.pdparams")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--steps 1", "needs --batch-size"),
        ("--batch-size 1", "needs --steps"),
        ("--batch-size 0", "from 1 to"),
        ("--dgc 99.9", "at most 1, such as 0.999"),
        ("--dgc 0.5,", "with commas between"),
        ("--learning-rate nan", "numbers from 0 up"),
        ("--schedule list", "  cosine:STEPS[,LAST]\n"),
        ("--schedule cosine:0", "expected cosine:STEPS[,LAST]"),
        ("--schedule piecewise:5,1,3,1", "expected piecewise:STEP,RATE"),
        ("--batch-size 1 --steps 1 --dgc-threshold 5", "need --dgc"),
        ("--batch-size 1 --steps 1 --save-every 5", "need -o"),
    ],
)
def test_wrong_usage(options, message, mlp):
    done = mlp.run(*options.split())
    assert done.returncode == 2 and message in done.stderr
