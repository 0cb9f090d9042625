"""A client that knows only the signatures of Paddle's C API, as the C# and Rust bindings do."""

import ctypes
import functools
from ctypes import POINTER, c_char_p, c_float, c_int8, c_int32, c_int64, c_size_t, c_uint64, c_void_p
from typing import Any

import numpy as np

from harness.paths import BUILD
from harness.tensor import Feeds, Tensor


def array_of(item: type) -> Any:  # noqa: ANN401
    return type("Array", (ctypes.Structure,), {"_fields_": [("size", c_size_t), ("data", POINTER(item))]})


Int32s, Int64s, Sizes, Strings, Text = map(array_of, (c_int32, c_int64, c_size_t, c_char_p, ctypes.c_char))
SizeLists = array_of(POINTER(Sizes))


class Info(ctypes.Structure):
    _fields_ = [("name", POINTER(Text)), ("shape", POINTER(Int64s)), ("dtype", c_int32)]


Infos = array_of(POINTER(Info))
BOOL, INT, SIZE, TEXT, POINTS = c_int8, c_int32, c_size_t, c_char_p, c_void_p
# In the order of PD_DataType.
DTYPES = {"Float": "float32", "Int32": "int32", "Int64": "int64", "Uint8": "uint8", "Int8": "int8"}

# Functions, their result, and their parameters after the object. Those of Paddle 3.0 come first.
CONFIG: list[tuple[Any, ...]] = [
    (
        "Destroy DisableFCPadding DisableGpu EnableONNXRuntime DisableONNXRuntime EnableORTOptimization EnableCudnn "
        "EnableVarseqlen EnableMKLDNN EnableMkldnnBfloat16 EnableMkldnnInt8 EnableProfile DisableGlogInfo SetInvalid "
        "EnableGpuMultiStream",
        None,
    ),
    (
        "UseFcPadding UseGpu ONNXRuntimeEnabled UseXpu UseCustomDevice CudnnEnabled IrOptim TensorRtEngineEnabled "
        "TensorRtDynamicShapeEnabled TunedTensorRtDynamicShape TrtAllowBuildAtRuntime ShapeRangeInfoCollected "
        "TensorRtOssEnabled TensorRtDlaEnabled MkldnnEnabled MkldnnBfloat16Enabled MkldnnInt8Enabled "
        "ThreadLocalStreamEnabled ModelFromMemory MemoryOptimEnabled ProfileEnabled GlogInfoDisabled IsValid",
        BOOL,
    ),
    ("GpuDeviceId XpuDeviceId CustomDeviceId MemoryPoolInitSizeMb GetCpuMathLibraryNumThreads", INT),
    ("GetModelDir GetProgFile GetParamsFile", TEXT),
    ("CustomDeviceType ShapeRangeInfoPath", POINTS),
    ("FractionOfGpuMemoryForPool", c_float),
    ("AllPasses", POINTER(Strings)),
    ("Summary", POINTER(Text)),
    (
        "SetProgFile SetParamsFile SetOptimCacheDir SetModelDir CollectShapeRangeInfo DeletePass AppendPass",
        None,
        TEXT,
    ),
    ("SwitchIrOptim SwitchIrDebug EnableMemoryOptim", None, BOOL),
    ("EnableTensorRtDla SetMkldnnCacheCapacity SetCpuMathLibraryNumThreads", None, INT),
    ("DisableTensorRtOPs SetMkldnnOp SetBfloat16Op", None, SIZE, POINTS),
    ("SetModel", None, TEXT, TEXT),
    ("SetModelBuffer", None, TEXT, SIZE, TEXT, SIZE),
    ("EnableUseGpu", None, c_uint64, INT, INT),
    ("EnableXpu", None, INT, BOOL, BOOL, TEXT, TEXT, BOOL, BOOL),
    ("EnableCustomDevice", None, TEXT, INT, INT),
    ("EnableTensorRtEngine", None, c_int64, INT, INT, INT, BOOL, BOOL),
    ("SetTrtDynamicShapeInfo", None, SIZE, POINTS, POINTS, POINTS, POINTS, POINTS, BOOL),
    ("EnableTunedTensorRtDynamicShape", None, TEXT, BOOL),
    ("SetExecStream", None, POINTS),
    ("InsertPass", None, SIZE, TEXT),
]
CONFIG_OF_OTHER_RELEASES: list[tuple[Any, ...]] = [
    ("EnableNewExecutor EnableNewIR UseOptimizedModel", None, BOOL),
    ("NewExecutorEnabled NewIREnabled UseNpu LiteEngineEnabled MkldnnQuantizerEnabled", BOOL),
    ("EnableMkldnnQuantizer EnableTensorRtOSS PartiallyRelease", None),
    ("EnableNpu", None, INT),
    ("NpuDeviceId", INT),
    ("EnableLiteEngine", None, INT, BOOL, SIZE, POINTS, SIZE, POINTS),
]
PREDICTOR: list[tuple[Any, ...]] = [
    ("Create Clone", POINTS),
    ("Destroy ClearIntermediateTensor", None),
    ("GetInputNames GetOutputNames", POINTER(Strings)),
    ("GetInputInfos GetOutputInfos", POINTER(Infos)),
    ("GetInputNum GetOutputNum", SIZE),
    ("GetInputHandle GetOutputHandle", POINTS, TEXT),
    ("Run", BOOL),
    ("TryShrinkMemory", c_uint64),
]
TENSOR: list[tuple[Any, ...]] = [
    ("Destroy", None),
    ("Reshape", None, SIZE, POINTS),
    ("GetShape", POINTER(Int32s)),
    ("SetLod", None, POINTS),
    ("GetLod", POINTER(SizeLists)),
    ("GetName", TEXT),
    ("GetDataType", INT),
    *((f"CopyFromCpu{name} CopyToCpu{name}", None, POINTS) for name in DTYPES),
    *((f"MutableData{name}", POINTS, INT) for name in DTYPES),
    *((f"Data{name}", POINTS, POINTS, POINTS) for name in DTYPES),
]
ARRAYS = (
    "OneDimArrayInt32 OneDimArrayInt64 OneDimArrayCstr OneDimArraySize TwoDimArraySize Cstr IOInfo IOInfos"
)


def methods(prefix: str, rows: list[tuple[Any, ...]]) -> dict[str, tuple[Any, ...]]:
    return {prefix + name: (result, POINTS, *rest) for names, result, *rest in rows for name in names.split()}


PADDLE_3 = (
    {"PD_ConfigCreate": (POINTS,), "PD_GetVersion": (TEXT,)}
    | methods("PD_Config", CONFIG)
    | methods("PD_Predictor", PREDICTOR)
    | methods("PD_Tensor", TENSOR)
    | {f"PD_{name}Destroy": (None, POINTS) for name in ARRAYS.split()}
)
SIGNATURES = PADDLE_3 | methods("PD_Config", CONFIG_OF_OTHER_RELEASES)


@functools.cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(BUILD / "libpaddle_inference_c.so"))
    for name, (result, *parameters) in SIGNATURES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, parameters
    return loaded


def items(array: Any) -> list[Any]:  # noqa: ANN401
    return array.contents.data[: array.contents.size]


def take(array: Any, kind: str) -> list[Any]:  # noqa: ANN401
    copied = items(array)
    getattr(library(), f"PD_{kind}Destroy")(array)
    return copied


def names(predictor: int, side: str) -> list[str]:
    given = getattr(library(), f"PD_PredictorGet{side}Names")(predictor)
    return [name.decode() for name in take(given, "OneDimArrayCstr")]


def infos(predictor: int, side: str) -> list[tuple[str, list[int], int]]:
    given = getattr(library(), f"PD_PredictorGet{side}Infos")(predictor)
    each = [info.contents for info in items(given)]
    found = [(bytes(items(info.name))[:-1].decode(), items(info.shape), info.dtype) for info in each]
    library().PD_IOInfosDestroy(given)
    return found


def feed(predictor: int, name: str, tensor: Tensor) -> None:
    pd, array = library(), tensor.array
    handle = pd.PD_PredictorGetInputHandle(predictor, name.encode())
    pd.PD_TensorReshape(handle, array.ndim, (c_int32 * array.ndim)(*array.shape))
    suffix = next(suffix for suffix, dtype in DTYPES.items() if dtype == array.dtype)
    getattr(pd, f"PD_TensorCopyFromCpu{suffix}")(handle, array.ctypes.data)
    levels = [ctypes.pointer(Sizes(len(level), (c_size_t * len(level))(*level))) for level in tensor.lod]
    pd.PD_TensorSetLod(handle, ctypes.byref(SizeLists(len(levels), (POINTER(Sizes) * len(levels))(*levels))))
    pd.PD_TensorDestroy(handle)


def fetch(predictor: int, name: str) -> Tensor:
    pd = library()
    handle = pd.PD_PredictorGetOutputHandle(predictor, name.encode())
    suffix, dtype = list(DTYPES.items())[pd.PD_TensorGetDataType(handle)]
    array = np.zeros(take(pd.PD_TensorGetShape(handle), "OneDimArrayInt32"), dtype)
    getattr(pd, f"PD_TensorCopyToCpu{suffix}")(handle, array.ctypes.data)
    lod = pd.PD_TensorGetLod(handle)
    tensor = Tensor(array, map(items, items(lod)))
    pd.PD_TwoDimArraySizeDestroy(lod)
    pd.PD_TensorDestroy(handle)
    return tensor


def run(predictor: int, feeds: Feeds) -> list[Tensor]:
    for name, tensor in feeds.items():
        feed(predictor, name, tensor)
    assert library().PD_PredictorRun(predictor) == 1
    return [fetch(predictor, name) for name in names(predictor, "Output")]
