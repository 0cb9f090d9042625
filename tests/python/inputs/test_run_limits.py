"""A model that asks for too much is refused by name, under caps that would otherwise end the process."""

import numpy as np
import pytest

from harness.command import fails, succeeds, write_program
from inputs import caps
from service import wire
from service.servers import DOUBLER, FOR_EVER, Server, assert_doubles, doubling

pytestmark = pytest.mark.usefixtures("in_a_fresh_folder")


ONE = '(%one) = "pd_op.full" () {shape:[1],value:1,dtype:int64}'
EXPAND = [ONE, '(%out) = "pd_op.expand" (%one, %n) {}']
FOLDED = [
    '(%v0) = "pd_op.full" () {shape:[1],value:1}',
    '(%four) = "pd_op.full_int_array" () {value:[4],dtype:int64}',
    *(f'(%v{i + 1}) = "pd_op.tile" (%v{i}, %four) {{}}' for i in range(16)),
    '(%out) = "pd_op.exp" (%v16) {}',
]


def endless(step):
    return [
        '(%true) = "pd_op.full" () {shape:[1],value:1,dtype:bool}',
        '(%two) = "pd_op.full_int_array" () {value:[2],dtype:int64}',
        '(%out) = "pd_op.while" (%true, %n) {} { ^%value: tensor<-1xi64>',
        f'(%next) = {step} {{}} () = "cf.yield" (%true, %next) {{}} }}',
    ]


def refusal(line):
    done = caps.run(512 << 20, 5, "pirogue", *line.split(), "--threads=1")
    assert done.returncode == 1, done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("ops", "blamed"),
    [
        (['(%out) = "pd_op.full" () {shape:[1000000,1000000],value:1}'], "takes 3.638 TiB"),
        (EXPAND, "int64 [1000000000000] takes 7.276 TiB"),
    ],
)
def test_the_default_limit(ops, blamed):
    message = refusal(f"run {write_program('m.pir', {'n': '1xi64'}, *ops)} --input 1000000000000")
    assert blamed in message and "over the memory limit of" in message


@pytest.mark.parametrize("ops", [EXPAND, FOLDED, endless('"pd_op.tile" (%value, %two)')])
def test_a_given_limit(ops):
    message = refusal(
        f"run {write_program('m.pir', {'n': '1xi64'}, *ops)} --input 100000000 --max-memory 32M"
    )
    assert "over the memory limit of 32 MiB; --max-memory" in message


def test_a_made_up_input_is_within_the_limit():
    model = write_program("m.pir", {"x": "100000x100000xf32"}, '(%out) = "pd_op.exp" (%x) {}')
    assert 'input "x": float32 [100000, 100000] takes 37.25 GiB' in refusal(f"bench {model} --max-memory 1G")


@pytest.mark.parametrize("command", ["run --input 1", "bench"])
def test_the_deadline(command):
    model = write_program("m.pir", {"n": "1xi64"}, *endless('"pd_op.increment" (%value)'))
    assert "still running at the deadline of 0.05 seconds" in refusal(f"{command} {model} --deadline 0.05")


@pytest.mark.parametrize(
    ("step", "option", "reason"),
    [
        ("increment", "--deadline 0.05", "deadline of 0.05 seconds"),
        ("tile", "--max-memory 32M", "limit of 32 MiB"),
    ],
)
def test_training_has_both(step, option, reason):
    np.save("n.npy", np.arange(4))
    loop = endless(f'"pd_op.{step}" (%value{", %two" * (step == "tile")})')
    model = write_program("m.pir", {"n": "-1xi64"}, *loop)
    assert reason in refusal(f"train {model} --input n=n.npy --steps 1 --batch-size 1 --fetch out {option}")


def test_a_server_outlives_a_request_past_its_deadline():
    with Server(DOUBLER, "--deadline", 0.05) as server, server.connect() as connection:
        connection.call(doubling(n=FOR_EVER)).assert_refused(wire.FAILED, "deadline of 0.05 seconds")
        assert_doubles(connection)


@pytest.mark.parametrize("size", ["65536", "64K", "1MiB", "2G", "1T"])
def test_what_fits_runs(size):
    model = write_program("m.pir", {"n": "1xi64"}, *EXPAND)
    assert "int64 [3]" in succeeds(f"run {model} --input 3 --max-memory {size} --deadline 100")


@pytest.mark.parametrize(
    "option", ["--max-memory=0", "--max-memory=2GB", "--max-memory=9999T", "--deadline=0"]
)
def test_bad_settings(option):
    assert "expected a " in fails(f"run m.pir {option}", status=2)
