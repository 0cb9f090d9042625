"""What the server says on the wire."""

import socket
import time

import numpy as np
import pytest

from harness import agreement
from harness.command import save_model
from harness.tensor import Tensor
from service import wire
from service.servers import DOUBLER, FOR_EVER, Server, X, add, assert_doubles, doubling, scale

# The examples in the protocol's description.
STOP = (
    bytes.fromhex("50525043 00000030 0000002e 0a28 0a1d")
    + b"paddle.framework.HeterService\x12\x07service"
    + bytes.fromhex("1800 2001 0802")
)
STOP_REPLY = bytes.fromhex("50525043 00000008 00000008 1202 0800 1800 2001")
VARIABLE = "1000 1805 2002 2001 2801 3206 0800 0801 0802 4208"
TASK = bytes.fromhex(f"0800 1002 1a1f 0a0178 {VARIABLE} 0000803f 00000040")
# Its answer from a program that gives y = 2x, worked out from those.
TASK_REPLY = bytes.fromhex(
    f"50525043 00000029 00000008 1202 0800 1800 2001 0a1f 0a0179 {VARIABLE} 00000040 00008040"
)


@pytest.fixture(scope="module")
def twice(tmp_path_factory):
    return save_model(tmp_path_factory.mktemp("twice") / "model", {"x": X}, [scale("x", "y", 2.0)], ["y"])


@pytest.fixture(scope="module")
def server():
    with Server(DOUBLER, "--workers", 2) as started:
        yield started


def send_in_two(connection, data, at):
    connection.send(data[:at])
    time.sleep(0.002)  # so that they arrive apart
    connection.send(data[at:])


def test_this_client_writes_the_examples():
    assert wire.frame(wire.Request(cmd=wire.STOP_SERVICE)) == STOP
    assert wire.Request(cmd=0, cur_batch=2, vars=[wire.variable("x", X)]).SerializeToString() == TASK


def test_the_stop_example_split_at_every_byte(twice):
    for at in range(len(STOP)):
        with Server(twice) as server, server.connect() as connection:
            send_in_two(connection, STOP, at)
            assert connection.reader.read() == STOP_REPLY
            connection.close()
            assert server.process.wait(60) == 0


def test_the_task_example_split_at_every_byte_and_byte_by_byte(twice):
    request = wire.frame(TASK)
    with Server(twice) as server, server.connect() as connection:
        for at in range(len(request)):
            send_in_two(connection, request, at)
            assert connection.reader.read(len(TASK_REPLY)) == TASK_REPLY
        for byte in request:
            send_in_two(connection, bytes([byte]), 1)
        assert connection.reader.read(len(TASK_REPLY)) == TASK_REPLY


def test_the_examples_back_to_back(twice):
    with Server(twice) as server, server.connect() as connection:
        connection.send(wire.frame(TASK) * 500)
        assert connection.reader.read(500 * len(TASK_REPLY)) == TASK_REPLY * 500
        connection.send(wire.frame(TASK) + STOP + STOP)
        rest = connection.reader.read()
        assert rest.count(TASK_REPLY) == 1 and rest.replace(TASK_REPLY, b"") == STOP_REPLY * 2


def test_packed_numbers_unknown_fields_attachments_and_blank_variables(twice):
    packed = bytes.fromhex(
        "0800 1a1e 0a0178 1805 22020201 2801 3205 0a03000102 3807 4208 0000803f 00000040 1a00 f80107"
    )
    options = {"service": "HeterService", "attachment_size": 3, "user_fields": [b"\n\x01k\x12\x01v"]}
    with Server(twice) as server, server.connect() as connection:
        connection.send(wire.frame(packed + b"abc", **options))
        assert connection.reader.read(len(TASK_REPLY)) == TASK_REPLY


@pytest.mark.parametrize("number", [0, -1, 2**63 - 1, -(2**63)])
def test_any_correlation_id_is_echoed(server, number):
    connection = server.connect()
    connection.send(wire.frame(doubling(), number))
    meta = connection.receive().meta
    assert meta.HasField("correlation_id") and meta.correlation_id == number


def test_all_seven_dtypes_travel_with_their_lod(tmp_path):
    values = np.array([[0, 1, -300], [7, 0, 2049], [1, 1, 0]])
    feeds = {
        f"x{i}": Tensor(values.astype(dtype), [[0, 2], [0, 1, 3]]) for i, dtype in enumerate(wire.DTYPES)
    }
    ops = [("assign", {"X": name}, name.replace("x", "y")) for name in feeds]
    with Server(save_model(tmp_path / "model", feeds, ops, [op[2] for op in ops])) as server:
        for given in feeds, {name: Tensor(tensor.array[:0]) for name, tensor in feeds.items()}:
            outputs = server.connect().run(given)
            assert list(outputs) == [op[2] for op in ops]
            agreement.assert_agree(list(outputs.values()), list(given.values()), 0)


def test_a_dtype_that_the_protocol_lacks_travels_as_a_wider_one(tmp_path):
    feeds = {"x": Tensor(np.uint8([0, 200, 255]))}
    with Server(save_model(tmp_path / "model", feeds, [("assign", {"X": "x"}, "y")], ["y"])) as server:
        y = server.connect().run({"x": Tensor(np.int16([0, 200, 255]))})["y"].array
        assert (y.dtype, y.tolist()) == (np.int16, [0, 200, 255])


def test_calls_on_one_connection_finish_out_of_order():
    with Server(DOUBLER, "--workers", 2) as server, server.connect() as connection:
        connection.send(wire.frame(doubling(n=FOR_EVER), 1) + wire.frame(doubling(n=3), 2))
        reply = connection.receive()
        assert (reply.number, reply.outputs()["count"].array.item()) == (2, 3)
        server.kill()


def test_a_client_that_has_shut_its_sending_side_gets_its_replies(server):
    connection = server.connect()
    connection.send(b"".join(wire.frame(doubling(n=n), n) for n in range(200)))
    connection.socket.shutdown(socket.SHUT_WR)
    counts = {r.number: r.outputs()["count"].array.item() for r in (connection.receive() for _ in range(200))}
    assert counts == {n: n for n in range(200)} and connection.has_ended()


@pytest.mark.parametrize(
    ("message", "options", "code", "reason"),
    [
        (doubling(), {"service": "Echo"}, wire.NO_SERVICE, 'no service "Echo"'),
        (doubling(), {"service": "example.Echo"}, wire.NO_METHOD, 'no service "example.Echo"'),
        (doubling(), {"service": wire.SERVICE + "\0"}, wire.NO_METHOD, "no service"),
        (doubling(), {"method": "run"}, wire.NO_METHOD, 'no method "run"'),
        (doubling(), {"request": None}, wire.BAD_REQUEST, "no service and method"),
        (doubling(), {"compress_type": 2}, wire.BAD_REQUEST, "compress_type 2"),
        (doubling(), {"content_type": 1}, wire.BAD_REQUEST, "content_type 1"),
        (doubling(), {"checksum_type": 1}, wire.BAD_REQUEST, "checksum_type 1"),
        (doubling(), {"chunk_info": b"\x08\x01"}, wire.BAD_REQUEST, "chunks"),
        (doubling(), {"attachment_size": 9999}, wire.BAD_REQUEST, "attachment of 9999"),
        (doubling(), {"attachment_size": -1}, wire.BAD_REQUEST, "attachment of -1"),
        (wire.Request(cmd=3), {}, wire.BAD_REQUEST, "no command 3"),
        (doubling().SerializeToString() + b"\x08\x02", {}, wire.BAD_REQUEST, "two commands"),
        (b"", {}, wire.BAD_REQUEST, "lacks a required field"),
        (TASK[:-1], {}, wire.BAD_REQUEST, "does not parse"),
        (b"\x08\x00" + b"\x1a\x00" * 1_000_000, {}, wire.BAD_REQUEST, "too many fields"),
        (wire.task({"x": X}), {}, wire.BAD_REQUEST, '"n" is missing'),
        (wire.task({"x": X, "n": Tensor(np.array([1, 2]))}), {}, wire.FAILED, "condition"),
        (doubling(), {"service": "pirogue.StateService", "method": "get"}, wire.BAD_REQUEST, "one variable"),
        (
            wire.task({"x": X}),
            {"service": "pirogue.StateService", "method": "put"},
            wire.BAD_REQUEST,
            "keeps no",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_call_gets_its_code_and_the_connection_goes_on(server, message, options, code, reason):
    connection = server.connect()
    assert_doubles(connection)
    connection.call(message, **options).assert_refused(code, reason)
    assert_doubles(connection)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"varname": "z"}, 'no input "z"; the server receives "x", "n"'),
        ({"varname": "y"}, 'no input "y"'),
        ({"varname": "n"}, '"n" is given twice'),
        ({"varname": ""}, "no name"),
        ({"varname": "x\0z"}, "zero byte"),
        ({"type": 1}, "its type is 1"),
        ({"data_type": 7}, "data_type 7"),
        ({"data_type": -1}, "data_type -1"),
        ({"data_type": 2}, "wrong dtype"),
        ({"dims": [2]}, "wrong rank"),
        ({"dims": [-2, -1]}, "negative"),
        ({"dims": [2] + [1] * 9}, "limit of 9"),
        ({"dims": [2**32 + 2, 1]}, "its data has 8 bytes"),
        ({"dims": [2**62, 4]}, "limit"),
        ({"data": bytes(7)}, "its data has 7 bytes, but float32 [2, 1] takes 8"),
        ({"data": bytes(12)}, "its data has 12 bytes"),
        ({"lod_level": 2}, "lod_level is 2"),
        ({"lod_level": None}, "lod_level is 0"),
        ({"lod": [{"lod_data": []}]}, "no offsets"),
        ({"lod": [{"lod_data": [1, 2]}]}, "start at 0"),
        ({"lod": [{"lod_data": [0, 3, 2]}]}, "must not fall"),
        ({"lod": [{"lod_data": [0, 1, 3]}]}, "end at 3"),
        ({"lod_level": 2, "lod": [{"lod_data": [0, 3]}, {"lod_data": [0, 1, 2]}]}, "next level"),
        ({"lod_level": 5, "lod": [{"lod_data": [0, 1, 2]}] * 5}, "limit of 4"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_variable_is_checked_before_use(server, changes, reason):
    request = doubling()
    for field in changes:
        request.vars[0].ClearField(field)
    request.vars[0].MergeFrom(wire.Variable(**changes))
    connection = server.connect()
    connection.call(request).assert_refused(wire.BAD_REQUEST, reason)
    assert_doubles(connection)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"GET / HTTP/1.1\r\n\r\n", "must start with PRPC"),
        (b"X", "must start with PRPC"),
        (b"PRPC\0\0\0\x04\0\0\0\x05", "cannot hold a meta of 5"),
        (wire.raw_frame(b"\xff\xff", b""), "RpcMeta does not parse"),
        (wire.raw_frame(bytes(20000), b""), "limit of 16384"),
        (b"PRPC\x04\0\0\x01\0\0\0\x20", "limit of 67108864"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_frame_ends_the_connection_after_the_calls_before_it(server, data, reason):
    connection = server.connect()
    connection.send(wire.frame(doubling(n=1000), 7) + data)
    refusal, reply = sorted([connection.receive(), connection.receive()], key=lambda r: r.number)
    refusal.assert_refused(wire.BAD_REQUEST, reason)
    assert reply.outputs()["count"].array == 1000 and connection.has_ended()


# ---- EndPass ----


def end_pass(connection):
    return {
        name: t.array.tolist()
        for name, t in connection.call(wire.Request(cmd=wire.END_PASS)).outputs().items()
    }


def test_end_pass_sums_over_the_runners_and_zeroes(tmp_path):
    ops = [scale("x", "y", 2.0), add("total", "x", "total")]
    model = save_model(tmp_path / "model", {"x": X}, ops, ["y"], {"total": np.float32([[100], [200]])})
    with Server(model, "--workers", 3, "--stat", "total,y") as server, server.connect() as connection:
        for calls, first in (300, 100), (0, 0), (5, 0):
            # EndPass waits for the calls before it, and those after it wait in turn.
            connection.send(wire.frame(TASK, 0) * calls + wire.frame(wire.Request(cmd=wire.END_PASS), 9))
            replies = [connection.receive() for _ in range(calls + 1)]
            assert all(list(reply.outputs()) == ["y"] for reply in replies[:-1])
            sums = {name: tensor.array.ravel().tolist() for name, tensor in replies[-1].outputs().items()}
            assert sums == {
                "total": [first + calls, 2 * (first + calls)],
                "y": [2 * calls, 4 * calls] if calls else [],
            }


def test_end_pass_without_statistics_is_empty(server):
    assert server.connect().call(wire.Request(cmd=wire.END_PASS)).payload == b""


def test_a_statistic_that_changes_its_shape_fails_that_pass_alone():
    with Server(DOUBLER, "--stat", "count", "--stat", "y") as server, server.connect() as connection:
        connection.call(doubling(n=4)).outputs()
        connection.call(doubling(Tensor(np.float32([[1]])))).outputs()
        connection.call(wire.Request(cmd=wire.END_PASS)).assert_refused(wire.FAILED, '"y" changed its shape')
        connection.call(doubling(n=3)).outputs()
        assert end_pass(connection) == {"count": [3], "y": [[2], [4]]}


def test_state_is_one_for_all_connections(tmp_path):
    ops = [add("total", "x", "total"), scale("total", "y", 2.0)]
    model = save_model(tmp_path / "model", {"x": X}, ops, ["y"], {"total": np.zeros((2, 1), "f4")})
    with Server(model, "--workers", 4) as server:
        connections = [server.connect() for _ in range(4)]
        for connection in connections:
            connection.send(wire.frame(TASK) * 50)
        seen = [c.receive().outputs()["y"].array[0, 0] for c in connections for _ in range(50)]
        assert sorted(seen) == list(range(2, 402, 2))
        assert "calls run one at a time" in server.kill()
