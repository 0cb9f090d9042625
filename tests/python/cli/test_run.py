"""`pirogue run`, on tiny programs whose answers NumPy gives."""

import json

import numpy as np
import pytest

from cli.operands import W, X
from harness import legacy
from harness.command import fails, save_model, succeeds

pytestmark = pytest.mark.usefixtures("in_a_fresh_folder")


@pytest.fixture
def pair(tmp_path):
    """pair.pdmodel gives x - y."""
    save_model(tmp_path / "pair", {"x": X, "y": X}, [("elementwise_sub", {"X": "x", "Y": "y"}, "z")], ["z"])
    np.save("x.npy", X)
    np.save("y.npy", 3 * X)


@pytest.fixture
def echo(tmp_path):
    """Runs a model that gives its input back."""

    def run(array, options="", name="x"):
        native = array.astype(array.dtype.newbyteorder("="))
        save_model(tmp_path / "echo", {name: native}, [], [name])
        np.save("in.npy", array)
        return succeeds(f"run echo --input in.npy {options}")

    return run


@pytest.mark.parametrize("options", ["", "--no-optimize", "--threads=2 --device cpu"])
def test_run_writes_outputs_in_fetch_order(biased, options):
    text = succeeds(f"run biased --input x=x.npy -o out/deep {options}")
    assert text.splitlines() == [
        "output 0, sum: float32 [2, 3]",
        "  values   11 18 33 14 25 24",
        "output 1, positive: float32 [2, 3]",
        "  values   1 0 3 4 5 0",
    ]
    np.testing.assert_array_equal(np.load("out/deep/0.npy"), X + W, strict=True)
    np.testing.assert_array_equal(np.load("out/deep/1.npy"), np.maximum(X, 0), strict=True)


@pytest.mark.parametrize(
    "line",
    ["pair --input y=y.npy x=x.npy", "-i x=x.npy --input=y=y.npy pair", "-i x=x.npy -i y=y.npy -- pair"],
)
def test_inputs_go_by_name(pair, line):
    assert json.loads(succeeds(f"run --json {line}"))["outputs"][0]["values"] == (-2 * X).ravel().tolist()


def test_an_unnamed_file_may_have_an_equals_sign_in_its_name(biased):
    np.save("size=2.npy", X)
    assert succeeds("run biased -i size=2.npy") == succeeds("run biased -i x=size=2.npy")


def test_params_names_the_weights(biased):
    biased.with_name("other").write_bytes(legacy.weight_bytes([-W]))
    succeeds("run biased -i x.npy --params other -o out")
    np.testing.assert_array_equal(np.load("out/0.npy"), X - W)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    "dtype", ["?", "i1", "u1", "<i2", ">i4", ">i8", ">f2", "<f4", ">f4", ">f8", ">c8", ">c16"]
)
def test_an_input_may_be_in_either_order_and_endianness(echo, dtype, order):
    array = np.arange(24).reshape(2, 3, 4) % 7 * (1 + 2j if "c" in dtype else 1)
    echo(array.astype(dtype, order=order), "-o out")
    np.testing.assert_array_equal(np.load("out/0.npy"), array.astype(dtype.strip("<>")), strict=True)


@pytest.mark.parametrize("shape", [(), (5,), (0, 3)])
def test_numpy_reads_back_any_rank(echo, shape):
    echo(np.full(shape, 2.5), "-o out")
    np.testing.assert_array_equal(np.load("out/0.npy"), np.full(shape, 2.5), strict=True)


def test_a_large_output_is_summarised(echo):
    scores = np.float32([np.arange(100) % 50])
    scores[0, [0, 77]] = np.nan, 126
    assert echo(scores).splitlines()[1:] == [
        "  values   nan 1 2 3 4 5 6 7 ...",
        "  NaN      1 of 100 values",
        f"  range    min 0, max 126, mean {np.nanmean(scores):g}",
        "  arg max  77 (126)",
    ]
    assert json.loads(echo(scores, "--json"))["outputs"] == [
        {"name": "x", "dtype": "float32", "shape": [1, 100], "lod": [], "values": [None, *range(1, 8)]}
        | {"min": 0, "max": 126, "mean": pytest.approx(np.nanmean(scores)), "argmax": 77, "nan_count": 1}
    ]


def test_values_are_shown_exactly(echo):
    assert "values   9007199254740993 -1\n" in echo(np.int64([2**53 + 1, -1]))
    assert "values   true false\n" in echo(np.array([True, False]))
    assert "values   1-2i\n" in echo(np.complex64([1 - 2j]))
    assert json.loads(echo(np.int64([2**53, 2**53 + 1]), "--json"))["outputs"][0]["max"] == 2**53 + 1


def test_lod_is_given_level_by_level(echo):
    rows = np.zeros((5, 1), "f4")
    assert "  lod      0,1,3\n  lod      0,2,2,5\n" in echo(rows, "--lod x=0,1,3 --lod 0,2,2,5")
    assert json.loads(echo(rows, "--lod=x=0,5 --json"))["outputs"][0]["lod"] == [[0, 5]]
    assert "LoD" in fails("run echo -i in.npy --lod 0,2,9")
    assert "--lod names 'x', but no --input does" in fails("run echo --lod x=0,5")
    assert 'there is no input "y"' in fails("run echo -i in.npy --lod y=0,5")


def test_names_from_a_file_cannot_steer_the_terminal(echo):
    name = "é\x1b[2J\x9b\n"
    assert echo(X, name=name).startswith("output 0, é?[2J???: ")
    assert "é?[2J???: float32" in succeeds("inspect echo")
    assert not set("\x1b\x9b") & set(fails("run echo"))
    assert json.loads(succeeds("inspect echo --json"))["inputs"][0]["name"] == name


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ("image=x.npy y=y.npy", 'no input "image"'),
        ("x=doubles.npy y=y.npy", "wrong dtype"),
        ("x=flat.npy y=y.npy", "wrong rank"),
        ("x=x.npy", '"y" is missing'),
    ],
)
def test_a_wrong_input_gets_what_the_model_expects(pair, inputs, message):
    np.save("doubles.npy", X.astype("f8"))
    np.save("flat.npy", X.ravel())
    text = fails(f"run pair --input {inputs}")
    assert message in text
    assert '"x": float32 [2, 3], "y": float32 [2, 3]' in text


def test_several_inputs_need_their_names_once_each(pair):
    assert "write --input NAME=x.npy, where NAME is one of: x, y" in fails("run pair -i x.npy")
    assert "'x' is given twice" in fails("run pair -i x=x.npy x=y.npy")


def test_a_file_that_is_no_array_is_named(biased):
    biased.with_name("cut.npy").write_bytes(biased.with_name("x.npy").read_bytes()[:-1])
    np.savez("several.npz", x=X)
    np.save("objects.npy", np.array([{}, 1], object))
    assert "cut.npy is truncated" in fails("run biased -i cut.npy")
    assert "several.npz is an .npz" in fails("run biased -i several.npz")
    assert "objects.npy: it holds pickled Python objects" in fails("run biased -i objects.npy")
    assert "biased.pdmodel is not an .npy file" in fails("run biased -i biased.pdmodel")
    assert "cannot open absent.npy" in fails("run biased -i absent.npy")


def test_what_cannot_be_done_is_a_failure(biased, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "'cuda:0' is not available" in fails("run biased -i x.npy --device cuda:0")
    assert "cannot make the folder x.npy/out" in fails("run biased -i x.npy -o x.npy/out")
