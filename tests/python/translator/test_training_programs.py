"""Training programs that Paddle 2.6.2 builds translate, and Paddle 3 takes the same step with the result."""

import importlib

import numpy as np
import pytest

from harness import agreement, environments, legacy, paddle2, pir_json, pirogue, training
from harness.tensor import Model, Tensor

NETWORKS = [
    "mlp",
    "resnet",
    "mobilenet",
    "encoder_decoder",
    "embedding",
    "transformer",
    "recurrent",
    "dropout",
]
FAMILIES = [
    "activations",
    "functions",
    "arithmetic",
    "reductions",
    "reshaping",
    "indexing",
    "products",
    "losses",
    "retired",
]
OPTIMIZERS = ["sgd", "momentum", "merged_momentum", "adam", "merged_adam", "adamw", "adagrad", "adadelta"]
OPTIMIZERS += ["adamax", "rmsprop", "lamb", "lars_momentum", "update_loss_scaling"]
PAIRS = [(network, "sgd") for network in NETWORKS + FAMILIES] + [("mlp", name) for name in OPTIMIZERS[1:]]
PAIRS += [("transformer", "adam"), ("resnet", "update_loss_scaling")]
# Paddle 3's predictor gives no results for the merged ops, which update lists in place.
PREDICTED = [pair for pair in PAIRS if not pair[1].startswith("merged_")]
BATCH = 4

# Paddle 3.3 widens these attributes of the forward ops when it reads a version 1 file, but forgets the gradients.
WIDENED = {
    "pool2d_grad": ["strides", "paddings"],
    "leaky_relu_grad": ["negative_slope"],
    "logit_grad": ["eps"],
}
WIDENED |= {
    "softplus_grad": ["beta", "threshold"],
    "group_norm_grad": ["epsilon"],
    "pad3d_grad": ["pad_value"],
}
WIDENED |= {f"{method}_interp_grad": ["scale"] for method in ("nearest", "bilinear", "bicubic")}


@pytest.fixture(scope="module")
def programs():
    built = paddle2.isolated(
        lambda pair: importlib.import_module("harness.trainable").programs(*pair, seed=1)[:2], PAIRS
    )
    return {
        pair: [legacy.parse(content) for content in both] for pair, both in zip(PAIRS, built, strict=True)
    }


def written_weights(program):
    names = {name for op in program.blocks[0].ops for slot in op.outputs for name in slot.arguments}
    return sorted(names & legacy.parameters(program).keys())


@pytest.mark.parametrize("pair", PAIRS, ids="-".join)
def test_both_programs_translate_and_store_what_they_change(pair, programs, tmp_path):
    for program in programs[pair]:
        text = pirogue.command("translate", legacy.save(tmp_path / "program", program).program)
        stores = [line for line in text.splitlines() if "builtin.set_parameter" in line]
        assert sorted(line.split('"')[3] for line in stores) == written_weights(program) != []
        (tmp_path / "program.pir").write_text(text)
        assert pirogue.command("translate", tmp_path / "program.pir") == text
    assert any(op.type == pair[1] for op in programs[pair][0].blocks[0].ops)


def step(main, startup, feeds, fetches):
    """Gives the first weights, and the fetched values after one step."""
    session, names = paddle2.Session(), list(legacy.parameters(main))
    session.execute(startup, names)
    for name in names:
        if name.startswith("learning_rate"):
            session.set(name, Tensor(np.float32(0.1)))
    weights = {name: session.get(name).array for name in names}
    return weights, session.run(main, feeds, fetches)


def ends(main, feeds):
    """The new weights, and the gradients of the inputs."""
    declared = {var.name for var in main.blocks[0].vars}
    return written_weights(main) + sorted({f"{name}@GRAD" for name in feeds} & declared)


def widen(attribute):
    for item in attribute["D"] if attribute["#"] == "0.a_array" else [attribute]:
        item["#"] = item["#"].replace("32", "64")


def for_the_predictor(path):
    """Paddle 3 cannot both load and store a parameter, so what would be stored is fetched, under a new name."""
    program = pir_json.Program(path)
    program.ops[:] = [op for op in program.ops if op["#"] != "0.set_parameter"]
    for op in program.ops:
        if op["#"] == "1.instance_norm_grad":
            op["I"].insert(
                2, op["I"][1]
            )  # it has gained an operand, the bias, of which only the shape counts
        for attribute in op["A"] if op["#"] != "p" else []:
            if op["#"] == "1.fetch" and attribute["N"] == "name":
                attribute["AT"]["D"] += ".new"
            if attribute["N"] in WIDENED.get(op["#"].removeprefix("1."), ()):
                widen(attribute["AT"])
    return program.save(path)


@pytest.fixture(scope="module")
def steps(programs, tmp_path_factory):
    """For each pair, what Paddle 3 computes from our translation and Paddle 2.6.2 from the original."""
    jobs = []
    for main, startup in map(programs.get, PREDICTED):
        feeds = {name: Tensor(array) for name, array in training.draw_data(main, BATCH).items()}
        jobs.append((main, startup, feeds, ends(main, feeds)))
    taken = paddle2.isolated(lambda job: step(*job), jobs)
    requests = []
    for (main, _, feeds, fetches), (weights, _) in zip(jobs, taken, strict=True):
        folder = tmp_path_factory.mktemp("step")
        model = legacy.save(folder / "legacy", legacy.with_ends(main, feeds, fetches), weights)
        pirogue.command("translate", model.program, "-o", folder / "step.json")
        requests.append((Model(for_the_predictor(folder / "step.json"), folder / "step.pdiparams"), feeds))
    ours = environments.call("paddle3", "harness.peers:try_each", "paddle3", requests)
    return {pair: (got, theirs) for pair, got, (_, theirs) in zip(PREDICTED, ours, taken, strict=True)}


@pytest.mark.parametrize("pair", PREDICTED, ids="-".join)
def test_paddle_3_takes_the_same_step(pair, steps):
    ours, theirs = steps[pair]
    assert isinstance(ours, list), ours
    agreement.assert_agree(ours, theirs, agreement.CONVOLUTION)
