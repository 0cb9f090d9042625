"""Libraries that keep only the ops of some models: much smaller, and with the same results."""

import json
import os
import platform
import subprocess

import numpy as np
import pytest

from harness import corpus, digits, pirogue
from harness.paths import BUILD, CORPUS, ROOT
from harness.selection import slow_if
from harness.tensor import Model, Tensor

FOR_DIGITS = BUILD / "tests/libpirogue_for_digits.so"  # of tests/custom/tests.cmake
MOST = 2 / 3  # of the whole library; the rest is the core, and tuned kernels for each instruction set
ISAS = "baseline,avx2,avx512" if platform.machine() == "x86_64" else "baseline"
DEPENDENCIES = ("libprotobuf-c", "jansson", "libuv")


def call(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def loaded_bytes(library):
    return sum(map(int, call("size", library).split()[6:8]))


@pytest.fixture
def use(monkeypatch):
    """Makes the harness call another build of libpirogue."""

    def switch(library, folder):
        (folder / "libpirogue.so").symlink_to(library)
        monkeypatch.setattr(pirogue, "BUILD", folder)
        pirogue.library.cache_clear()

    yield switch
    pirogue.library.cache_clear()


def results(model, feeds):
    with pirogue.Runner(model, optimize=False):  # loading binds every kernel; running them would be slow
        return [tensor.array.tobytes() for tensor in pirogue.run(model, feeds)]


def one_op(folder, op, dtype):
    (folder / "one.pir").write_text(f"""
        (%x) = "pd_op.feed" () {{name:"x",col:0}} : () -> tensor<1x{dtype}>
        (%y) = "pd_op.{op}" (%x) {{}}
        (%f) = "pd_op.fetch" (%y) {{name:"y",col:0}}""")
    return pirogue.run(Model(folder / "one.pir"), {"x": Tensor(np.ones(1, f"float{dtype[1:]}"))})[0].array


def check_for_digits(library, use, folder, whole):
    assert loaded_bytes(library) < MOST * whole
    assert "pir_multiclass_nms3_f32" not in call("nm", library)
    expected = results(digits.MODEL, digits.FEEDS)
    use(library, folder)
    assert results(digits.MODEL, digits.FEEDS) == expected
    assert pirogue.run(digits.MODEL, digits.FEEDS)[0].array.argmax() == 3
    assert one_op(folder, "erf", "f64") == pytest.approx(0.8427007929)  # named in PIROGUE_ONLY_OPS
    for op, dtype in ("sin", "f32"), ("relu", "f64"):
        with pytest.raises(pirogue.PirogueError, match=f"pd_op.{op}.*this build keeps only"):
            one_op(folder, op, dtype)


def test_the_library_for_one_model_is_small_and_runs_it(use, tmp_path):
    check_for_digits(FOR_DIGITS, use, tmp_path, loaded_bytes(BUILD / "libpirogue.so"))


def test_it_reads_back_what_it_saves(use, tmp_path):
    use(FOR_DIGITS, tmp_path)
    program = pirogue.create("program_load", os.fsencode(digits.FOLDER), None)
    for name in "saved.json", "saved.pir", "saved.pdmodel":
        pirogue.check("program_save", program, os.fsencode(tmp_path / name))
        assert results(Model(tmp_path / name), digits.FEEDS) == results(digits.MODEL, digits.FEEDS)
    pirogue.library().pir_program_free(program)


def test_a_legacy_op_that_was_left_out_is_refused(use, tmp_path, shared):
    use(FOR_DIGITS, tmp_path)
    with pytest.raises(pirogue.PirogueError, match=r"unsupported ops: .*hard_swish.*this build keeps only"):
        pirogue.Runner(corpus.case("ppocr_v2_cls").model)


@pytest.mark.slow
def test_the_options_in_a_build_of_their_own(use, tmp_path):
    options = ["-DPIROGUE_ONLY_MODELS=examples/digits", "-DPIROGUE_ONLY_OPS=erf"]
    call("cmake", "-S", ROOT, "-B", tmp_path / "build", "-DPIROGUE_CUDA=OFF", *options)
    call("cmake", "--build", tmp_path / "build", "--target", "pirogue", "--parallel", str(os.cpu_count()))
    check_for_digits(
        tmp_path / "build/libpirogue.so", use, tmp_path, loaded_bytes(tmp_path / "build/pirogue")
    )


def link_for(model, folder):
    """What CMake does, from this build's archive, whose own tables then stay unlinked."""
    (folder / "needs.yaml").write_text(
        pirogue.command("needs", model.program, *(["--params", model.params] if model.params else []))
    )
    tables = [
        "--ops",
        ROOT / "ops.yaml",
        "--compat",
        ROOT / "op_compat.yaml",
        "--only",
        folder / "needs.yaml",
    ]
    call(BUILD / "pirogue-gen", "--library", "builtin", "--isa", ISAS, "-o", folder, *tables)
    exported = call("nm", "-D", "--defined-only", "-j", BUILD / "libpirogue.so").split()
    call(
        *(os.environ.get("CC", "cc"), "-shared", "-fPIC", "-fvisibility=hidden", "-o", folder / "partial.so"),
        *("-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections", "-Wl,--no-undefined"),
        *(f"-I{ROOT}", f"-I{ROOT}/include", folder / "ops.c", folder / "kernels.c"),
        *(f"-Wl,-u,{name.split('@')[0]}" for name in exported if name.startswith("pir_")),
        *(BUILD / "libpirogue_internal.a", "-lm", *call("pkg-config", "--libs", *DEPENDENCIES).split()),
    )
    return folder / "partial.so"


QUICK = ("ppocr_v2_rec_en", "lac_seg", "deeppot_sea_v3")


def runnable():
    listed = CORPUS / "cases.json"
    return [case["name"] for case in json.loads(listed.read_text())] if listed.exists() else QUICK


@pytest.mark.parametrize("name", slow_if(lambda name: name not in QUICK, runnable()))
def test_a_real_model_gives_the_same_bytes_with_only_what_it_needs(name, use, tmp_path, shared):
    case = corpus.case(name)
    library = link_for(case.model, tmp_path)
    assert loaded_bytes(library) < MOST * loaded_bytes(BUILD / "libpirogue.so")
    expected = results(case.model, case.feeds())
    use(library, tmp_path)
    assert results(case.model, case.feeds()) == expected
