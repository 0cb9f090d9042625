"""A program that is cut between a worker and a server gives what it gives whole."""

import random
import socket
import subprocess

import numpy as np
import pytest

from harness import agreement, corpus, device, legacy, mpi, paddle2, weightless
from harness.command import save_model
from harness.paths import BUILD
from harness.pirogue import attempt, input_options
from harness.selection import case_count
from harness.tensor import Tensor
from service import wire
from service.servers import DOUBLER, Server, X, add, scale


def run(model, feeds, folder, *options):
    done = attempt(
        "run", model, *input_options(feeds, folder), "--threads", 1, "-o", folder / "out", *options
    )
    assert done.returncode == 0, done.stderr
    paths = sorted((folder / "out").iterdir())
    outputs = [Tensor(np.load(path)) for path in paths]
    for path in paths:
        path.unlink()
    return outputs


def run_cut(model, feeds, folder, *options):
    with Server(model, "--workers", 1, *options) as server:
        return run(model, feeds, folder, "--remote", server.address, *options)


def op_count(model):
    return len(legacy.read(model).blocks[0].ops)


def test_the_text_detector_at_three_places_and_whole(shared, tmp_path):
    case = corpus.case("ppocr_v3_det")
    model, feeds = case.model.program, case.feeds(picture="table.jpg")
    local, count = run(model, feeds, tmp_path), op_count(model)
    assert local[0].array.max() > 0.9 and local[0].array.mean() < 0.5, (
        "it must find text, for the check to count"
    )
    agreement.assert_agree(local, paddle2.run(case.model, feeds))
    # Inside the first blocks; across the pyramid's several branches; up to the last op.
    for ops in "3:40", f"{count // 3}:{count - 60}", f"{count - 80}:{count - 1}":
        agreement.assert_agree(run_cut(model, feeds, tmp_path, "--ops", ops), local)
    agreement.assert_agree(run_cut(model, feeds, tmp_path), local, 0)


def test_the_segmenter_with_its_lod_at_every_place(shared, tmp_path):
    case = corpus.case("lac_seg")
    model, feeds = case.model.program, case.feeds()
    [theirs], count = paddle2.run(case.model, feeds), op_count(model)
    local = run(model, feeds, tmp_path)
    as_one_sentence = run(model, {"words": Tensor(feeds["words"].array, [[0, 12]])}, tmp_path)
    assert agreement.differences(as_one_sentence, local, 0), "the LoD must matter"
    agreement.assert_agree(local, [Tensor(theirs.array)], 0)
    for first in range(count):
        ops = f"{first}:{min(first + 4, count - 1)}"
        agreement.assert_agree(run_cut(model, feeds, tmp_path, "--ops", ops), local, 0)
    with Server(model) as server:
        agreement.assert_agree(list(server.connect().run(feeds).values()), [theirs], 0)


@pytest.mark.parametrize(
    "name", ["ppocr_v2_rec_en", "blazeface_nms3", "goal_lstm", "mtcnn_rnet_fluid", "fl_mlp"]
)
def test_other_models_at_drawn_places(name, shared, tmp_path):
    case, draw = corpus.case(name), random.Random(name)
    model, feeds = case.model.program, case.feeds(picture="face.jpg")
    local = run(model, feeds, tmp_path)
    for _ in range(case_count(3)):
        ops = "{}:{}".format(*sorted(draw.choices(range(op_count(model)), k=2)))
        assert not agreement.differences(
            run_cut(model, feeds, tmp_path, "--ops", ops), local, agreement.MODEL
        ), ops


@pytest.mark.slow
def test_ranges_around_branches_and_loops(shared, tmp_path):
    model, feeds, _ = weightless.load("slanet/inference.pdmodel")
    kinds = [op.type for op in legacy.read(model.program).blocks[0].ops]
    places = [i for i, kind in enumerate(kinds) if kind in ("while", "conditional_block")][-3:]
    local = run(model.program, feeds, tmp_path)
    for first, last in [*((at, at) for at in places), (5, places[0] - 1), (places[-1] + 1, len(kinds) - 1)]:
        agreement.assert_agree(run_cut(model.program, feeds, tmp_path, "--ops", f"{first}:{last}"), local)


@pytest.mark.parametrize("name", ["ifelse", "deeppot_sea_v3"])
def test_a_whole_model_in_paddle_3s_format(name, shared, tmp_path):
    case = corpus.case(name)
    model, feeds = case.model.program, case.feeds()
    agreement.assert_agree(run_cut(model, feeds, tmp_path), run(model, feeds, tmp_path), 0)


def test_a_server_with_a_device(shared, tmp_path):
    device.require()
    case = corpus.case("mtcnn_rnet_fluid")
    model, feeds = case.model.program, case.feeds(picture="face.jpg")
    with Server(model, "--ops", "2:12", "--device", device.NAME) as server:
        remote = run(model, feeds, tmp_path, "--ops", "2:12", "--remote", server.address)
    agreement.assert_agree(remote, run(model, feeds, tmp_path))


# ---- What crosses ----


@pytest.fixture
def chain(tmp_path):
    """Ops 1 to 5 give 2x, 6x, 6x + w, 2x + 6x + w and then 10 times that."""
    ops = [
        scale("x", "a", 2.0),
        scale("a", "b", 3.0),
        add("b", "w", "c"),
        add("a", "c", "c"),
        scale("c", "y", 10.0),
    ]
    return save_model(tmp_path / "chain", {"x": X}, ops, ["y", "b"], {"w": np.float32([100])})


def numbers(outputs):
    return {name: tensor.array.item() for name, tensor in outputs.items()}


def tensors(**values):
    return {name: Tensor(np.float32([value] if name == "w" else [[value]])) for name, value in values.items()}


@pytest.mark.parametrize(
    ("options", "given", "expected"),
    [
        ("--ops 2:3", {"a": 1}, {"b": 3, "c": 103}),
        ("--ops 3:4", {"a": 1, "b": 5}, {"c": 106}),
        ("--ops 4:4", {"a": 1, "c": 5}, {"c": 6}),
        ("--ops 0:1", {"x": 1}, {"a": 2}),
        ("--ops 2:7", {"a": 1}, {"y": 1040, "b": 3}),
        ("--ops 2:5 --send c,b", {"a": 1}, {"c": 104, "b": 3}),
        ("--ops 2:5 --fetch c", {"a": 1}, {"y": 1040, "b": 3, "c": 104}),
        ("--ops 3:3 --recv w,b", {"b": 1, "w": 7}, {"c": 8}),
        ("--send a", {"x": 4}, {"a": 8}),
    ],
)
def test_what_crosses(chain, options, given, expected):
    with Server(chain, *options.split()) as server:
        assert list(numbers(server.connect().run(tensors(**given))).items()) == list(expected.items())


def test_a_weight_is_not_ignored_in_silence(chain):
    with Server(chain, "--ops", "3:3") as server:
        server.connect().call(wire.task(tensors(b=1, w=7))).assert_refused(wire.BAD_REQUEST, 'no input "w"')


def test_the_worker_sends_what_recv_names_and_needs_no_other_weights(chain, tmp_path):
    other = save_model(tmp_path / "other", {}, [], [], {"w": np.float32([1])}).with_suffix(".pdiparams")
    with Server(chain, "--ops", "3:3", "--recv", "b,w") as server:
        options = ["--remote", server.address, "--ops", "3:3", "--recv", "b, w", "--params", other]
        assert run(chain, tensors(x=1), tmp_path, *options)[0].array == 90
    with Server(chain, "--ops", "3:3") as server:
        chain.with_suffix(".pdiparams").unlink()
        assert run(chain, tensors(x=1), tmp_path, "--remote", server.address, "--ops", "3:3")[0].array == 1080


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--ops 2:8", 1, "there are 8 ops"),
        ("--ops 9:20", 1, "there are 8 ops"),
        ("--ops 3:2", 2, "expected FIRST:LAST"),
        ("--ops 3", 2, "expected FIRST:LAST"),
        ("--ops 3:4 --recv b", 1, '--recv lacks "a"'),
        ("--ops 3:4 --recv a,b,y", 1, 'no variable "y" has a value at the start'),
        ("--ops 3:4 --send y", 1, 'no variable "y" has a value at the end'),
        ("--stat nothing", 1, '--stat: no variable "nothing"'),
        ("--send a,,b", 2, "one is empty"),
        ("--max-message 2G", 2, "below 2G"),
        ("--listen 8010", 2, "expected HOST:PORT"),
        ("--remote", 2, "no option '--remote'"),
    ],
)
def test_a_server_with_wrong_options_does_not_start(chain, options, status, message):
    done = attempt("serve", chain, "--listen", "127.0.0.1:0", *options.split())
    assert (done.returncode, done.stdout) == (status, "") and message in done.stderr, done.stderr


def test_ops_needs_a_legacy_program_and_a_server(chain):
    assert "legacy program" in attempt("serve", DOUBLER, "--listen", "127.0.0.1:0", "--ops", "0:1").stderr
    done = attempt("run", chain, "--ops", "1:2")
    assert done.returncode == 2 and "need --remote" in done.stderr


def test_a_tensor_array_cannot_cross(tmp_path):
    ops = [
        ("write_to_array", {"X": "x", "I": "i"}, "list"),
        ("read_from_array", {"X": "list", "I": "i"}, "y"),
    ]
    feeds = {"x": Tensor(np.float32([3])), "i": Tensor(np.int64([0]))}
    model = save_model(tmp_path / "model", feeds, ops, ["y"])
    program = legacy.read(model)
    declared = next(var for var in program.blocks[0].vars if var.name == "list").type
    declared.type, declared.tensor_array.tensor.data_type = (
        legacy.VarType.LOD_TENSOR_ARRAY,
        legacy.VarType.FP32,
    )
    model.write_bytes(program.SerializeToString())
    assert (
        '"list" is a tensor array'
        in attempt("serve", model, "--listen", "127.0.0.1:0", "--ops", "2:2").stderr
    )
    assert run_cut(model, feeds, tmp_path, "--ops", "2:3")[0].array == 3


# ---- A failed call is an error ----


def assert_fails(model, folder, message, *options):
    done = attempt("run", model, *input_options(tensors(x=1), folder), "-o", folder / "out", *options)
    assert (done.returncode, done.stdout) == (1, "") and message in done.stderr, done.stderr
    assert not (folder / "out").exists()


def test_a_server_with_other_ops_or_replies_is_an_error(chain, tmp_path):
    with Server(chain, "--ops", "2:3", "--send", "c") as server:
        assert_fails(chain, tmp_path, "the server's ops are 2:3", "--remote", server.address, "--ops", "2:4")
        assert_fails(chain, tmp_path, 'did not return "b"', "--remote", server.address, "--ops", "2:3")


@pytest.fixture
def listener():
    """A server that the test plays itself."""
    with socket.create_server(("127.0.0.1", 0)) as listening:
        listening.settimeout(120)
        yield listening


def start_worker(chain, folder, listener, *options):
    address = f"127.0.0.1:{listener.getsockname()[1]}"
    words = [
        BUILD / "pirogue",
        "run",
        chain,
        *input_options({"x": X}, folder),
        "--remote",
        address,
        "--ops",
        "5:5",
        *options,
    ]
    return subprocess.Popen(list(map(str, words)), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def answer(request, *variables):
    meta = wire.Meta(response={"error_code": 0}, correlation_id=request.number)
    return wire.raw_frame(meta.SerializeToString(), wire.Response(vars=variables).SerializeToString())


def test_the_worker_speaks_to_another_server(chain, listener, tmp_path):
    worker = start_worker(chain, tmp_path, listener, "-o", tmp_path / "out")
    with wire.Connection(listener.accept()[0]) as connection:
        request = connection.receive()
        target, message = request.meta.request, wire.Request.FromString(request.payload)
        assert (target.service_name, target.method_name, target.timeout_ms) == (
            wire.SERVICE,
            "service",
            600_000,
        )
        assert (message.cmd, message.cur_batch) == (wire.RUN_TASK, 2)
        assert list(message.vars) == [wire.variable("c", Tensor(np.float32([[108], [116]]), X.lod))]
        stray = answer(wire.Frame(wire.Meta(correlation_id=request.number + 1), b""), wire.variable("y", X))
        connection.send(
            stray + answer(request, wire.Variable(), wire.variable("y", Tensor(np.float32([[5], [6]]))))
        )
        assert worker.communicate()[1] == "" and np.load(tmp_path / "out/0.npy").tolist() == [[5], [6]]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (lambda request: b"", "closed the connection before it replied (error 1014)"),
        (lambda request: answer(request, wire.variable("y", X))[:-1], "(error 1014)"),
        (lambda request: b"HTTP/1.1 400 Bad Request\r\n", "does not speak brpc"),
        (
            lambda request: answer(request, wire.Variable(varname="y", data_type=5, dims=[9])),
            "its data has 0 bytes",
        ),
        (lambda request: answer(request, wire.variable("y", Tensor(np.array([[1]])))), '"y" as int64 [1, 1]'),
        (None, "no reply within 0.3 seconds (error 1008)"),
    ],
)
def test_a_bad_or_missing_reply_is_an_error_and_the_call_is_not_repeated(
    chain, listener, tmp_path, reply, message
):
    worker = start_worker(chain, tmp_path, listener, *([] if reply else ["--timeout", 0.3]))
    with wire.Connection(listener.accept()[0]) as connection:
        request = connection.receive()
        if reply:
            connection.send(reply(request))
            connection.socket.shutdown(socket.SHUT_WR)
        out, messages = worker.communicate()
        assert (worker.returncode, out) == (1, "") and message in messages, messages
        assert connection.has_ended()
    listener.setblocking(False)
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_each_rank_takes_its_server(chain, tmp_path):
    other = save_model(tmp_path / "other", {}, [], [], {"w": np.float32([1])}).with_suffix(".pdiparams")
    with Server(chain) as first, Server(chain, "--params", other) as second:
        options = [*input_options(tensors(x=1), tmp_path), "-o", tmp_path / "{rank}", "--threads", 1]
        mpi.command(3, "run", chain, "--remote", f"{first.address},{second.address}", *options)
    assert [np.load(tmp_path / f"{rank}/0.npy").item() for rank in range(3)] == [1080, 90, 1080]
