"""The C API as a whole: its symbols, its headers, and what it exchanges with Python."""

import ctypes
import gc
import pickle
import re
import subprocess
from ctypes import c_char_p, c_size_t, c_void_p

import numpy as np
import pytest

from api import exports
from harness import models, pirogue
from harness.paths import BUILD, ROOT
from harness.tensor import Model, Tensor

LIBRARY = BUILD / "libpirogue.so"
LIST = "tests/api/symbols.txt"
REFRESH = f"nm -D --defined-only -j build/libpirogue.so | LC_ALL=C sort > {LIST}"
HEADERS = sorted((ROOT / "include/pirogue").glob("*.h"))
FOR_PLUG_INS = re.compile(r"_table\.h|custom_op\.h")  # what they declare, a plug-in defines
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{ROOT}/include"]


def test_the_symbols_are_those_of_the_list():
    listed, exported = set((ROOT / LIST).read_text().split()), exports.symbols(LIBRARY)
    assert not listed - exported, "programs that call these would no longer start"
    assert not exported - listed, f"if these are to be public for good, run: {REFRESH}"
    assert all(name.startswith("pir_") for name in exported)


def test_the_soname_has_the_major_version():
    version = ctypes.CFUNCTYPE(c_char_p)(("pir_version", pirogue.library()))().decode()
    assert exports.dynamic_entries(LIBRARY, "SONAME") == [f"libpirogue.so.{version.split('.')[0]}"]


def test_the_headers_declare_what_is_exported():
    text = "".join(header.read_text() for header in HEADERS if not FOR_PLUG_INS.search(header.name))
    assert set(re.findall(r"^PIR_API [^;(]*?(\w+)\(", text, re.M)) == exports.symbols(LIBRARY)


@pytest.mark.parametrize(
    "compiler", [["cc", "-xc", "-std=c11"], ["c++", "-xc++", "-std=c++11"]], ids=["C", "C++"]
)
def test_each_header_stands_alone_and_needs_no_other_library(compiler, tmp_path):
    sources = [tmp_path / f"{index}.txt" for index in range(len(HEADERS) + 1)]
    for source, header in zip(sources, [*HEADERS, ROOT / "paddle_c/pd_inference_api.h"], strict=True):
        source.write_text(f'#include "{header}"\n#include "{header}"\n')
    subprocess.run([*compiler, *STRICT, "-fsyntax-only", *sources], check=True)
    included = {name for header in HEADERS for name in re.findall(r"#include <(.*)>", header.read_text())}
    assert included <= {"stdarg.h", "stdbool.h", "stddef.h", "stdint.h", "stdio.h", "string.h"}


def test_cpp_links_every_function_through_the_one_header(tmp_path):
    uses = ", ".join(f"reinterpret_cast<any>(&{name})" for name in sorted(exports.symbols(LIBRARY)))
    source = (
        f"#include <pirogue/pirogue.h>\nusing any = void (*)();\nany all[] = {{{uses}}};\nint main() {{}}\n"
    )
    (tmp_path / "all.cpp").write_text(source)
    subprocess.run(["c++", *STRICT, "all.cpp", LIBRARY], cwd=tmp_path, check=True)


def python_api(name, result, *parameters):
    return ctypes.PYFUNCTYPE(result, *parameters)((f"PyCapsule_{name}", ctypes.pythonapi))


DLTENSOR, USED = b"dltensor", b"used_dltensor"  # a capsule keeps a pointer to its name


def from_numpy(array):
    capsule = array.__dlpack__()
    managed = python_api("GetPointer", c_void_p, ctypes.py_object, c_char_p)(capsule, DLTENSOR)
    tensor = pirogue.create("tensor_from_dlpack", c_void_p(managed))
    python_api("SetName", ctypes.c_int, ctypes.py_object, c_char_p)(capsule, USED)
    return tensor


class Exported:
    def __init__(self, managed):
        self.capsule = python_api("New", ctypes.py_object, c_void_p, c_char_p, c_void_p)(
            managed, DLTENSOR, None
        )

    def __dlpack__(self, **_):
        return self.capsule

    def __dlpack_device__(self):
        return 1, 0


@pytest.mark.parametrize("dtype", [name for name in pirogue.DTYPES if name])
@pytest.mark.parametrize("shape", [(2, 1, 3), ()])
def test_dlpack_to_and_from_numpy_copies_nothing(dtype, shape):
    array = np.random.default_rng(0).integers(0, 3, shape).astype(dtype)
    address, expected = array.ctypes.data, array.copy()
    tensor = from_numpy(array)
    del array
    gc.collect(0)
    seen = pirogue.copy_out(tensor).array
    back = np.from_dlpack(Exported(pirogue.create("tensor_to_dlpack", tensor)))
    assert back.ctypes.data == address
    for got in seen, back:
        np.testing.assert_array_equal(got, expected, strict=True)


def test_dlpack_refuses_a_transposed_array():
    with pytest.raises(pirogue.PirogueError, match="make the tensor contiguous"):
        from_numpy(np.ones((2, 3), np.float32).T)


def test_pickled_weights_load_from_memory():
    program = b"""(%w) = "builtin.parameter" () {parameter_name:"w"} : () -> tensor<2xf32>
                  (%y) = "pd_op.fetch" (%w) {col:0,name:"y"}"""

    def load(weights):
        pickled = pickle.dumps(weights, protocol=2)
        return pirogue.create(
            "model_load_memory", program, c_size_t(len(program)), pickled, c_size_t(len(pickled)), None
        )

    model = load({"w": np.float32([1, 2])})
    runner = pirogue.create("runner_create", model, None)
    pirogue.check("runner_run", runner)
    assert pirogue.copy_out(pirogue.library().pir_runner_output(runner, 0)).array.tolist() == [1, 2]
    pirogue.library().pir_runner_free(runner)
    pirogue.library().pir_model_free(model)
    with pytest.raises(pirogue.PirogueError, match="weight 'w' is missing from the weights' buffer"):
        load({"v": np.float32([1, 2])})


@pytest.mark.parametrize("extension", [".pdmodel", ".json"])
@pytest.mark.parametrize(
    ("name", "x", "expected"),
    [("built", [[2, 3]], [[[5.5, -1.5, 2.5, 3.5]], [[0, 3]]]), ("loop", [-5], [[32]])],
)
def test_paddle_runs_a_built_program(built, extension, name, x, expected):
    model = Model(built / f"{name}{extension}", built / f"{name}.pdiparams")
    (outputs,) = models.paddle_outputs(model, {"x": Tensor(np.float32(x))})
    assert [tensor.array.tolist() for tensor in outputs] == expected


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The folder in which the C test of the builder has saved its programs."""
    folder = tmp_path_factory.mktemp("built")
    subprocess.run([BUILD / "tests/api_building_test"], env={"PIROGUE_SCRATCH": folder}, check=True)
    return folder
