"""Programs that Paddle's fleet writes for each rank train as Paddle trains the whole network alone."""

import dataclasses

import numpy as np
import pytest

from harness import fleet, legacy, paddle2, training

WORDS, WIDTH, HIDDEN, CLASSES, BATCH, STEPS = 4, 6, 8, 4, 8, 5
SHAPES = {"table": (WORDS, WIDTH), "up": (WIDTH, HIDDEN), "down": (HIDDEN, WIDTH), "head": (WIDTH, CLASSES)}
SPLIT_AXES = {"table": 0, "up": 1, "down": 0, "head": 1}
RANDOM = np.random.default_rng(0)
FIRST = {name: RANDOM.normal(0, 0.5, shape).astype("f4") for name, shape in SHAPES.items()}
DATA = {"word": RANDOM.integers(0, WORDS, (24, 1)), "label": RANDOM.integers(0, CLASSES, (24, 1))}


def share(name, array, place, degree):
    return np.split(array, degree, SPLIT_AXES[name])[place]


def network(place=0, degree=1, regathers=True):
    """With a degree over 1, every weight is split, and so are the classes of the loss."""
    import paddle
    from paddle.distributed.fleet.layers.mpu import mp_ops

    def weight(name):
        first = paddle.nn.initializer.Assign(share(name, FIRST[name], place, degree))
        return paddle.ParamAttr(name, initializer=first)

    def linear(x, name, **how):
        if degree == 1:
            return paddle.static.nn.fc(x, SHAPES[name][1], weight_attr=weight(name), bias_attr=False)
        axis, parts = SPLIT_AXES[name], {"num_partitions": degree, "weight_attr": weight(name)}
        return paddle.distributed.split(x, SHAPES[name], "linear", axis, bias_attr=False, **parts, **how)

    word, label = (paddle.static.data(name, [BATCH, 1], "int64") for name in DATA)
    if degree == 1:
        x = paddle.nn.Embedding(WORDS, WIDTH, weight_attr=weight("table"))(word)
    else:
        x = paddle.distributed.split(
            word, SHAPES["table"], "embedding", 0, degree, weight_attr=weight("table")
        )
    x = paddle.tanh(linear(x.reshape([-1, WIDTH]), "up", gather_out=regathers))
    logits = linear(paddle.tanh(linear(x, "down", gather_out=True)), "head", gather_out=False)
    if degree == 1:
        losses = paddle.nn.functional.softmax_with_cross_entropy(logits, label)
    else:
        model_ring = paddle.distributed.fleet.get_hybrid_communicate_group().get_model_parallel_group()
        losses = mp_ops._c_softmax_with_cross_entropy(logits, label, model_ring)
    return paddle.mean(losses), paddle.optimizer.Momentum(0.3, 0.9)


def whole_network(_):
    import paddle

    paddle.enable_static()
    loss, optimizer = network()
    optimizer.minimize(loss)
    programs = paddle.static.default_main_program(), paddle.static.default_startup_program()
    return training.initialise(*(program.desc.serialize_to_string() for program in programs), loss.name)


@pytest.fixture(scope="module")
def alone():
    [whole] = paddle2.isolated(whole_network, [None])
    return whole, training.in_paddle([training.Lesson(whole, DATA, BATCH, STEPS)])[0]


def emit_all(folder, ranks, degree):
    """Gives the name of the loss."""
    tensor_parallel = {"tensor_parallel": True, "tensor_parallel_configs": {"tensor_parallel_degree": degree}}
    strategy = tensor_parallel if degree > 1 else {"without_graph_optimization": True}

    regathers = ranks == degree  # Paddle's c_split takes its size from the job, not from its ring

    def emit(rank):
        return fleet.emit(folder, rank, ranks, lambda: network(rank % degree, degree, regathers), strategy)

    return {paddle2.isolated(emit, [rank])[0] for rank in range(ranks)}.pop()


TENSOR_PARALLEL = {"c_embedding", "c_identity", "c_softmax_with_cross_entropy_grad"}


@pytest.mark.parametrize(
    ("ranks", "degree", "ops"),
    [
        (2, 1, {"c_allreduce_sum"}),
        (2, 2, {*TENSOR_PARALLEL, "c_concat", "c_split"}),
        (4, 2, {*TENSOR_PARALLEL, "c_sync_comm_stream"}),
    ],
    ids=["data-parallel", "tensor-parallel", "both"],
)
def test_fleet_programs_train_as_one_process_does(ranks, degree, ops, alone, tmp_path):
    whole, theirs = alone
    loss = emit_all(tmp_path, ranks, degree)
    assert ops <= {op.type for op in legacy.read(tmp_path / "main1.pdmodel").blocks[0].ops}

    start = ["--startup", tmp_path / "startup{rank}.pdmodel"]
    job = dataclasses.replace(
        whole.save(tmp_path, DATA), loss=loss, main=tmp_path / "main{rank}.pdmodel", start=start
    )
    options = ["--batch-size", BATCH, "--steps", STEPS, "--same-rows", degree]
    run = job.train(*options, ranks=ranks, out=tmp_path / "out")

    by_rank = [training.read_checkpoint(tmp_path / "out", rank)[1] for rank in range(ranks)]
    axes = {variable: axis for name, axis in SPLIT_AXES.items() for variable in (name, f"{name}_velocity_0")}
    joined = {name: np.concatenate([w[name] for w in by_rank[:degree]], axis) for name, axis in axes.items()}
    ours = training.Outcome([{whole.loss: step[loss]} for step in run.fetched], {**by_rank[0], **joined})
    training.assert_same_training(whole, ours, theirs)
    for rank, weights in enumerate(by_rank):
        assert all((weights[name] == by_rank[rank % degree][name]).all() for name in FIRST)
