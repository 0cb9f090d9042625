"""Inputs that are typed on the command line."""

import json

import numpy as np
import pytest

from harness.command import fails, output_of, succeeds, write_echo

pytestmark = pytest.mark.usefixtures("in_a_fresh_folder")


DTYPES = {"b": "?", "u8": "u1", "i32": "i4", "i64": "i8", "u64": "u8", "f16": "f2", "f32": "f4", "f64": "f8"}


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("f32", "x=-1.5", -1.5),
        ("1xi64", "7", [7]),
        ("-1x2xf32", "x=720,1280", [[720, 1280]]),
        ("-1x2xi32", "1,2,3,4.0", [[1, 2], [3, 4]]),
        ("-1x-1xi64", "[5,6,7]", [[5, 6, 7]]),
        ("-1x-1xi64", "1,2,3,4 --shape 2x2", [[1, 2], [3, 4]]),
        ("-1x-1xf32", "'x=[[1, .5], [-2e3, +4],]'", [[1, 0.5], [-2000, 4]]),
        ("-1x-1xf64", "'[[0.1 2. ]\n [nan -inf]]'", [[0.1, 2], [np.nan, -np.inf]]),
        ("*xf16", "[[[1],[2]]]", [[[1], [2]]]),
        ("-1xb", "true,False,1,0", [True, False, True, False]),
        ("-1xi64", "9223372036854775807,-9007199254740993", [2**63 - 1, -(2**53) - 1]),
        ("-1xu64", "18446744073709551615", [2**64 - 1]),
        ("-1x3xf32", "[]", np.zeros((0, 3))),
    ],
)
def test_values_take_the_models_dtype_and_shape(kind, text, expected):
    got = output_of(f"run {write_echo(kind)} -i {text}")
    np.testing.assert_array_equal(got, np.array(expected, DTYPES[kind.split("x")[-1]]), strict=True)


def test_sequences_can_be_typed():
    report = json.loads(succeeds(f"run {write_echo('-1x1xi64')} -i 4,5,6 --lod 0,1,3 --json"))
    assert (report["outputs"][0]["shape"], report["outputs"][0]["lod"]) == ([3, 1], [[0, 1, 3]])


def test_a_file_of_that_name_comes_first():
    with open("5", "wb") as file:
        np.save(file, np.float32([9]))
    assert output_of(f"run {write_echo('1xf32')} -i 5") == [9]


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("-1x2xf32", "1,2,3", 'input "x": 3 values cannot fill float32 [?, 2]'),
        ("f32", "1,5", "2 values cannot fill float32 []"),
        ("-1xf32", "[[1,2]]", "wrong rank"),
        ("-1x-1xf32", "[[1,2],[3]]", "one length and depth"),
        ("-1x-1xf32", "[1,[2]]", "one length and depth"),
        ("-1x-1xf32", "[[1,2]", "a ']' is missing"),
        ("-1x-1xf32", "[[1,2", "a ']' is missing"),
        ("-1xf32", "[1]]", "unexpected ']'"),
        ("-1xf32", "1,,2", "expected a number, not ','"),
        ("-1xf32", "1,two", "expected a number, not 'two'"),
        ("-1xf32", "[" * 5000, "more than 9 dimensions"),
        ("-1xf32", "1e39", "1e39 does not fit float32"),
        ("-1xi32", "1.5", "1.5 does not fit int32"),
        ("-1xi32", "nan", "nan does not fit int32"),
        ("-1xu8", "256", "256 does not fit uint8"),
        ("-1xu64", "x=-1", "-1 does not fit uint64"),
        ("-1xi64", "9223372036854775808", "does not fit int64"),
        ("-1xb", "2", "2 does not fit bool"),
    ],
    ids=lambda value: value[:20],
)
def test_wrong_values_are_refused(kind, text, message):
    assert message in fails(f"run {write_echo(kind)} -i {text}")
