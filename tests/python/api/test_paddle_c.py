"""libpaddle_inference_c, through nothing but Paddle's signatures, against Paddle."""

import ctypes
import os
import re
import shutil
import subprocess

import numpy as np
import pytest

from api import exports
from api import paddle_client as client
from harness import agreement, corpus, digits, engines, installed, isolation, models, pirogue, weightless
from harness.paths import BUILD
from harness.tensor import Tensor

LIBRARY = BUILD / "libpaddle_inference_c.so"


@pytest.fixture
def pd():
    return client.library()


@pytest.fixture
def config(pd):
    made = pd.PD_ConfigCreate()
    yield made
    pd.PD_ConfigDestroy(made)


@pytest.fixture
def create(pd, config):
    made = []

    def create():
        made.append(pd.PD_PredictorCreate(config))
        assert made[-1]
        return made[-1]

    yield create
    for predictor in made:
        pd.PD_PredictorDestroy(predictor)


def set_model(pd, config, model, way):
    if way == "memory":
        program, params = model.program.read_bytes(), model.params.read_bytes() if model.params else b""
        pd.PD_ConfigSetModelBuffer(config, program, len(program), params, len(params))
    elif way == "folder":
        pd.PD_ConfigSetModelDir(config, bytes(model.program.parent))
    else:
        params = model.params or model.program.with_suffix(".pdiparams")  # named even if there is none
        pd.PD_ConfigSetModel(config, bytes(model.program), bytes(params))


def legacy(name):
    case = corpus.case(name)
    return case.model, case.feeds(picture="word_10.png"), case.feeds(1, picture="kite.jpg")


def branches():
    return corpus.case("ifelse").model, *(
        {"0": Tensor(np.int64(a)), "1": Tensor(np.int64(1))} for a in (1, 2)
    )


MODELS = {
    "legacy": lambda: legacy("mtcnn_pnet"),
    "legacy with LoD": lambda: legacy("lac_seg"),
    "json": lambda: weightless.load(next(path for path in weightless.PIR if "doc_ori" in path)),
    "json with scalars": branches,
}
WAYS = [(name, way) for name in MODELS for way in ("files", "memory") if "LoD" not in name]


@pytest.mark.parametrize(
    ("name", "way"), [*WAYS, ("legacy with LoD", "folder"), ("json with scalars", "folder")]
)
def test_a_model_gives_what_paddle_does(pd, config, create, name, way, shared):
    model, *feed_sets = MODELS[name]()
    expected = models.paddle_outputs(model, *feed_sets)
    models.assert_telling(*expected)
    set_model(pd, config, model, way)
    predictor = create()
    assert sorted(client.names(predictor, "Input")) == sorted(feed_sets[0])
    for feeds, theirs in zip(feed_sets, expected, strict=True):
        agreement.assert_agree(client.run(predictor, feeds), theirs)


def paddle_names(model):
    predictor = engines.PaddleInference(model, optimize=False).predictor
    return predictor.get_input_names(), predictor.get_output_names()


def test_names_and_infos_are_paddles(pd, config, create, shared):
    model = corpus.case("blazeface_nms3").model
    set_model(pd, config, model, "files")
    predictor = create()
    ((inputs, outputs),) = isolation.isolated_map(paddle_names, [model])
    assert (client.names(predictor, "Input"), client.names(predictor, "Output")) == (inputs, outputs)
    assert (pd.PD_PredictorGetInputNum(predictor), pd.PD_PredictorGetOutputNum(predictor)) == (3, 3)
    shapes = [[-1, 2], [-1, 3, -1, -1], [-1, 2]]
    assert client.infos(predictor, "Input") == list(zip(inputs, shapes, [0, 0, 0], strict=True))
    # The last is float64, which the API has no code for.
    assert client.infos(predictor, "Output") == list(
        zip(outputs, [[-1, 6], [-1], [1]], [0, 1, -1], strict=True)
    )


@pytest.mark.parametrize("folder", ["模型 é".encode(), "模型".encode("gbk")], ids=["UTF-8", "GBK"])
@pytest.mark.parametrize("extension", [".pdmodel", ".json"])
def test_a_folder_and_a_prefix_in_any_encoding(pd, config, create, folder, extension, tmp_path):
    path = tmp_path / os.fsdecode(folder)
    path.mkdir()
    pirogue.command("translate", digits.FOLDER, "-o", tmp_path / f"inference{extension}")
    for file in tmp_path.glob("inference.*"):
        file.rename(path / file.name)
    pd.PD_ConfigSetModel(config, bytes(path), b"inference")
    assert (pd.PD_ConfigGetProgFile(config), pd.PD_ConfigGetParamsFile(config)) == (bytes(path), b"inference")
    assert client.run(create(), digits.FEEDS)[0].array.argmax() == 3


def test_it_exports_all_of_paddles_functions_and_nothing_of_pirogues():
    assert len(client.PADDLE_3) == 128
    assert exports.symbols(LIBRARY) == {*client.SIGNATURES, "PD_GetLastError"}
    assert exports.dynamic_entries(LIBRARY, "SONAME") == [LIBRARY.name]


def test_the_version_is_as_the_csharp_binding_parses_it(pd):
    assert re.fullmatch(rb"version: 3\.\d+\.\d+", pd.PD_GetVersion().split(b"\n")[0])


def test_no_function_minds_null(pd, config, capfd):
    for name, (result, *parameters) in client.SIGNATURES.items():
        zeros = [parameter() for parameter in parameters]
        if not zeros:
            continue
        given = getattr(pd, name)(*zeros)
        assert not given or (name, given) == ("PD_TensorGetDataType", -1), name
        assert name.endswith("Destroy") or re.search(r"PD_\w+: the \w+ is NULL\n", capfd.readouterr().err), (
            name
        )
        if name.startswith("PD_Config") and result is None and name != "PD_ConfigDestroy":
            getattr(pd, name)(config, *zeros[1:])
            capfd.readouterr()


# A call, and what some getters give before and after it.
HINTS = [
    ("SwitchIrOptim", [0], {"IrOptim": (1, 0)}),
    ("DisableFCPadding", [], {"UseFcPadding": (1, 0)}),
    ("EnableMemoryOptim", [7], {"MemoryOptimEnabled": (0, 1)}),
    ("EnableNewExecutor", [1], {"NewExecutorEnabled": (0, 1)}),
    ("EnableNewIR", [1], {"NewIREnabled": (0, 1)}),
    ("EnableProfile", [], {"ProfileEnabled": (0, 1)}),
    ("DisableGlogInfo", [], {"GlogInfoDisabled": (0, 1)}),
    ("EnableMKLDNN", [], {"MkldnnEnabled": (0, 1)}),
    ("EnableMkldnnQuantizer", [], {"MkldnnQuantizerEnabled": (0, 1)}),
    ("EnableMkldnnBfloat16", [], {"MkldnnBfloat16Enabled": (0, 1)}),
    ("EnableMkldnnInt8", [], {"MkldnnInt8Enabled": (0, 1)}),
    ("EnableONNXRuntime", [], {"ONNXRuntimeEnabled": (0, 1)}),
    ("DisableONNXRuntime", [], {"ONNXRuntimeEnabled": (1, 0)}),
    ("EnableLiteEngine", [0, 0, 0, None, 0, None], {"LiteEngineEnabled": (0, 1)}),
    (
        "EnableUseGpu",
        [512, 2, -77],
        {"UseGpu": (0, 1), "GpuDeviceId": (0, 2), "MemoryPoolInitSizeMb": (100, 512)},
    ),
    ("EnableCudnn", [], {"CudnnEnabled": (0, 1)}),
    ("EnableGpuMultiStream", [], {"ThreadLocalStreamEnabled": (0, 1)}),
    ("EnableTensorRtEngine", [1 << 20, 1, 3, 2, 1, 0], {"TensorRtEngineEnabled": (0, 1)}),
    # The C# binding says 10, however many there are.
    (
        "SetTrtDynamicShapeInfo",
        [10, None, None, None, None, None, 0],
        {"TensorRtDynamicShapeEnabled": (0, 1)},
    ),
    (
        "EnableTunedTensorRtDynamicShape",
        [b"shapes", 1],
        {"TunedTensorRtDynamicShape": (0, 1), "TrtAllowBuildAtRuntime": (0, 1)},
    ),
    ("CollectShapeRangeInfo", [b"shapes"], {"ShapeRangeInfoCollected": (0, 1)}),
    ("EnableVarseqlen", [], {"TensorRtOssEnabled": (0, 1)}),
    ("EnableTensorRtDla", [0], {"TensorRtDlaEnabled": (0, 1)}),
    ("DisableGpu", [], {"UseGpu": (1, 0)}),
    ("SetCpuMathLibraryNumThreads", [0], {"GetCpuMathLibraryNumThreads": (1, 0)}),
    ("SetModelBuffer", [b"x", 1, b"", 0], {"ModelFromMemory": (0, 1)}),
    (
        "SetModelDir",
        [bytes(digits.FOLDER)],
        {"GetModelDir": (b"", bytes(digits.FOLDER)), "ModelFromMemory": (1, 0)},
    ),
]


def test_hints_are_echoed_and_the_model_still_runs(pd, config, create, capfd):
    def read(getters):
        return [getattr(pd, f"PD_Config{name}")(config) for name in getters]

    for name, arguments, getters in HINTS:
        before = read(getters)
        getattr(pd, f"PD_Config{name}")(config, *arguments)
        assert list(zip(before, read(getters), strict=True)) == list(getters.values()), name

    for name in b"a", b"b", b"a":
        pd.PD_ConfigAppendPass(config, name)
    pd.PD_ConfigInsertPass(config, 1, b"c")
    pd.PD_ConfigDeletePass(config, b"a")
    assert client.take(pd.PD_ConfigAllPasses(config), "OneDimArrayCstr") == [b"c", b"b"]
    path = pd.PD_ConfigShapeRangeInfoPath(config)
    assert ctypes.string_at(path) == b"shapes"
    ctypes.CDLL(None).free(ctypes.c_void_p(path))  # as the Go binding does

    assert client.run(create(), digits.FEEDS)[0].array.argmax() == 3
    assert capfd.readouterr() == ("", "")


# Its declarations are its own, and its PD_ConfigEnableUseGpu has the three parameters of Paddle 2.4.
OLD_CLIENT = """
#include <stdint.h>
void *PD_ConfigCreate(void), *PD_PredictorCreate(void *), PD_ConfigSetModelDir(void *, const char *);
void PD_ConfigEnableUseGpu(void *, uint64_t, int32_t), PD_ConfigDisableGpu(void *);
int main(int argc, char **argv) {
    void *config = PD_ConfigCreate();
    PD_ConfigSetModelDir(config, argv[1]);
    PD_ConfigEnableUseGpu(config, 100, 0);
    if (PD_PredictorCreate(config)) return 1;
    PD_ConfigDisableGpu(config);
    return !PD_PredictorCreate(config);
}
"""


def test_the_one_file_is_enough(tmp_path):
    shutil.copy(LIBRARY, tmp_path)
    (tmp_path / "client.c").write_text(OLD_CLIENT)
    subprocess.run(["cc", "client.c", "-L.", "-lpaddle_inference_c"], cwd=tmp_path, check=True)
    assert not [name for name in exports.dynamic_entries(LIBRARY, "NEEDED") if "pirogue" in name]
    environment = installed.bare_environment() | {
        "LD_LIBRARY_PATH": str(tmp_path),
        "CUDA_VISIBLE_DEVICES": "",
    }
    done = subprocess.run(
        [tmp_path / "a.out", digits.FOLDER], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0
    assert re.match(r"paddle_inference_c: PD_PredictorCreate: .*cuda", done.stderr)
