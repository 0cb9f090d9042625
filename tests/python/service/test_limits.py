"""Tokens, limits, clients that misbehave, and stopping."""

import select
import signal
import socket

import numpy as np
import pytest

from harness.pirogue import attempt
from harness.tensor import Tensor
from service import wire
from service.servers import A_WHILE, DOUBLER, FOR_EVER, Server, assert_doubles, doubling


def rows(count):
    return Tensor(np.ones((count, 1), "f4"))


def wait_until_taken(connection):
    """An unknown command is refused at once, so its reply shows that the frames before it were read."""
    connection.call(wire.Request(cmd=99)).assert_refused(wire.BAD_REQUEST, "no command")


# ---- Who may call ----


@pytest.mark.parametrize("host", ["0.0.0.0", "[::]", "192.0.2.1", "[::ffff:192.0.2.1]"])
def test_another_address_than_loopback_needs_a_token_or_insecure(host, tmp_path):
    """The model is missing, so nothing is ever bound: getting as far as the model shows that the guard let it pass."""
    (tmp_path / "token").write_text("secret")
    command = ["serve", tmp_path / "missing.pdmodel", "--listen", f"{host}:0"]
    done = attempt(*command)
    assert done.returncode == 1 and "--token-file FILE, or --insecure" in done.stderr
    for permit in ["--insecure"], ["--token-file", tmp_path / "token"]:
        assert "missing.pdmodel" in attempt(*command, *permit).stderr


@pytest.fixture
def guarded(tmp_path):
    (tmp_path / "token").write_bytes(b"\xef\xbb\xbfopen sesame\r\n")
    with Server(DOUBLER, "--token-file", tmp_path / "token") as server:
        yield server


def test_a_wrong_token_can_do_nothing(guarded):
    for token in None, b"", b"open sesam", b"open sesamE", b"open sesame\0", b"x" * 5000:
        connection = guarded.connect()
        connection.call(wire.Request(cmd=wire.STOP_SERVICE), authentication_data=token).assert_refused(
            wire.BAD_TOKEN, "token"
        )
        assert connection.has_ended()
    connection = guarded.connect()
    assert_doubles(connection, authentication_data=b"open sesame")
    assert_doubles(connection)  # brpc shows it only once
    connection.call(doubling(), authentication_data=b"other").assert_refused(wire.BAD_TOKEN, "wrong")


def test_a_stranger_is_refused_before_its_message_is_read(guarded):
    connection = guarded.connect()
    connection.send(wire.frame(bytes(1_000_000))[:100])
    connection.receive().assert_refused(wire.BAD_TOKEN, "needs a token")


def test_the_worker_shows_its_token(guarded, tmp_path):
    np.save(tmp_path / "x.npy", np.float32([[21]]))
    np.save(tmp_path / "n.npy", np.int64([0]))
    (tmp_path / "plain").write_text("open sesame")
    command = [
        "run",
        DOUBLER,
        "--remote",
        guarded.address,
        "-i",
        f"x={tmp_path}/x.npy",
        f"n={tmp_path}/n.npy",
        "-o",
        tmp_path,
    ]
    refused = attempt(*command)
    assert refused.returncode == 1 and "--token-file (error 1004)" in refused.stderr
    assert not (tmp_path / "0.npy").exists()
    assert attempt(*command, "--token-file", tmp_path / "plain").returncode == 0
    assert np.load(tmp_path / "0.npy") == 42


def test_a_port_that_is_taken_is_reported():
    with Server(DOUBLER) as server:
        done = attempt("serve", DOUBLER, "--listen", server.address)
        assert (done.returncode, done.stdout) == (1, "")
        assert f"cannot listen on {server.address}: address already in use" in done.stderr


# ---- Limits ----


def test_the_limit_on_messages_is_exact():
    request = wire.frame(doubling(rows(1000)))
    with Server(DOUBLER, "--max-message", len(request) - 12) as server, server.connect() as connection:
        connection.send(request)
        assert connection.receive().outputs()["y"].array.sum() == 2000
        connection.send(wire.frame(doubling(rows(1000)), 128))  # one byte more
        connection.receive().assert_refused(
            wire.BAD_REQUEST, f"limit of {len(request) - 12}, which --max-message sets"
        )
        assert connection.has_ended()


def test_a_message_past_the_default_limit_is_refused_or_served_with_a_higher_one():
    request = wire.frame(doubling(rows(2**24)))
    with Server(DOUBLER) as server, server.connect() as connection:
        connection.send(request[:1_000_000])
        connection.receive().assert_refused(wire.BAD_REQUEST, "limit of 67108864")
    with Server(DOUBLER, "--max-message", "65M") as server, server.connect() as connection:
        connection.send(request)
        y = connection.receive().outputs()["y"].array
        assert y.shape == (2**24, 1) and (y == 2).all()


def test_a_reply_past_the_limit_is_an_error(shared):
    feeds = {"x": Tensor(np.zeros((1, 3, 32, 32), "f4"))}
    with Server(shared / "corpus/runnable/conv_bn_hard_swish", "--max-message", "13K") as server:
        server.connect().call(wire.task(feeds)).assert_refused(wire.BAD_REPLY, "limit of 13312")


def test_the_limit_on_connections():
    with Server(DOUBLER, "--max-connections", 2) as server:
        first, second = server.connect(), server.connect()
        for _ in range(80):
            refused = server.connect()
            refused.receive().assert_refused(
                wire.AT_LIMIT, "limit of 2 connections, which --max-connections sets"
            )
            assert refused.has_ended()
        first.close()
        assert_doubles(second)
        assert_doubles(second)  # by now the server has seen the other go
        assert_doubles(server.connect())


def test_the_limit_on_queued_requests():
    with Server(DOUBLER, "--workers", 1, "--max-queue", 2) as server, server.connect() as connection:
        connection.send(b"".join(wire.frame(doubling(n=FOR_EVER), number) for number in range(1, 5)))
        refusal = connection.receive()
        refusal.assert_refused(wire.AT_LIMIT, "limit of 2 queued requests, which --max-queue sets")
        assert refusal.number == 4
        server.kill()


def test_a_call_whose_deadline_passes_in_the_queue_is_not_run():
    with Server(DOUBLER, "--workers", 1) as server, server.connect() as connection:
        connection.send(wire.frame(doubling(n=A_WHILE)) + wire.frame(doubling(n=FOR_EVER), 2, timeout_ms=1))
        connection.receive().outputs()
        connection.receive().assert_refused(wire.TIMED_OUT, "within 1 ms")


def trickle_until_answered(connection):
    """Sends a long frame byte by byte, with far less than the timeout between two."""
    for byte in wire.frame(doubling(rows(1000)))[:1500]:
        connection.send(bytes([byte]))
        if select.select([connection.socket], [], [], 0.04)[0]:
            return
    pytest.fail("the server keeps a connection for as long as it trickles")


def test_idle_and_trickling_connections_are_closed():
    with Server(DOUBLER, "--idle-timeout", 0.3) as server:
        silent, trickling = server.connect(), server.connect()
        trickle_until_answered(trickling)
        for connection in silent, trickling:
            connection.receive().assert_refused(
                wire.AT_LIMIT, "limit of 0.3 seconds, which --idle-timeout sets"
            )
            assert connection.has_ended()


def test_a_connection_that_waits_for_a_long_call_is_not_idle():
    with Server(DOUBLER, "--idle-timeout", 0.2) as server, server.connect() as connection:
        connection.send(wire.frame(doubling(n=FOR_EVER)))
        connection.socket.settimeout(0.6)
        with pytest.raises(TimeoutError):
            connection.receive()
        server.kill()


# ---- Clients that misbehave ----


def flood_without_reading(connection):
    """Gives the bytes that the server took before it stopped reading."""
    request, sent = wire.frame(doubling(rows(2**18))), 0
    connection.socket.settimeout(0.5)
    with pytest.raises(TimeoutError):
        while sent < 2**30:
            connection.send(request)
            sent += len(request)
    return sent


def test_silent_slow_deaf_and_vanished_clients_hold_up_nobody():
    with Server(DOUBLER, "--workers", 1) as server:
        server.connect()
        server.connect().send(wire.frame(doubling())[:30])
        assert flood_without_reading(server.connect()) < 2**28
        vanishing = server.connect()
        vanishing.send(wire.frame(doubling(rows(2**22))))
        vanishing.vanish()
        assert_doubles(server.connect())


def test_the_queued_calls_of_a_client_that_vanished_are_dropped():
    with Server(DOUBLER, "--workers", 1) as server:
        busy, vanishing = server.connect(), server.connect()
        busy.send(wire.frame(doubling(n=10 * A_WHILE), 0))
        wait_until_taken(busy)
        vanishing.send(wire.frame(doubling(n=FOR_EVER), 0))
        wait_until_taken(vanishing)
        vanishing.vanish()
        assert_doubles(server.connect())


# ---- Stopping ----


@pytest.mark.parametrize("way", ["StopService", "SIGTERM", "SIGINT"])
def test_stopping_finishes_what_is_in_flight(way):
    with Server(DOUBLER, "--workers", 1) as server:
        busy, idle = server.connect(), server.connect()
        assert_doubles(idle)
        busy.send(b"".join(wire.frame(doubling(n=2 * A_WHILE), -number) for number in range(3)))
        wait_until_taken(busy)
        if way == "StopService":
            assert idle.call(wire.Request(cmd=wire.STOP_SERVICE)).outputs() == {}
        else:
            server.process.send_signal(getattr(signal, way))
        assert idle.has_ended()
        busy.send(wire.frame(doubling(), 5))
        replies = {reply.number: reply for reply in (busy.receive() for _ in range(4))}
        replies.pop(5).assert_refused(wire.STOPPING, "stopping")
        assert [reply.outputs()["count"].array.item() for reply in replies.values()] == [2 * A_WHILE] * 3
        assert server.process.wait(60) == 0  # although neither client has closed


def test_a_client_that_never_reads_cannot_keep_the_server_from_stopping():
    with Server(DOUBLER) as server:
        flood_without_reading(server.connect())
        server.process.terminate()
        assert server.process.wait(60) == 0


def test_the_port_is_free_at_once_for_the_next_server():
    with Server(DOUBLER) as first, first.connect() as connection:
        connection.call(wire.Request(cmd=wire.STOP_SERVICE))
        assert connection.has_ended()
        connection.socket.shutdown(socket.SHUT_WR)
        first.process.wait(60)
    with Server(DOUBLER, "--listen", first.address) as second:
        assert_doubles(second.connect())
