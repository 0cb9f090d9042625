"""Pirogue as its users call it: the public API through ctypes, and the command."""

import ctypes
import functools
import os
import subprocess
from collections.abc import Mapping, Sequence
from ctypes import POINTER, byref, c_bool, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Self

import numpy as np

from harness.paths import BUILD
from harness.tensor import Feeds, Model, Tensor

# By pir_dtype. NumPy has no bfloat16.
DTYPES = [None, "?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", None, "f4", "f8", "c8", "c16"]
DTYPE_CODES = {np.dtype(name): code for code, name in enumerate(DTYPES) if name}
ERROR_BYTES = 2048
HUNG_SECONDS = 1800

# The result and the parameters. A function that gives STATUS takes a pir_error after those.
STATUS = c_int
SIGNATURES = {
    "options_create": (STATUS, c_void_p),
    "options_free": (None, c_void_p),
    "options_set_params": (STATUS, c_void_p, c_char_p),
    "options_set_threads": (None, c_void_p, c_size_t),
    "options_set_optimize": (None, c_void_p, c_bool),
    "options_set_strict": (None, c_void_p, c_bool),
    "options_set_device": (STATUS, c_void_p, c_char_p),
    "options_set_comm": (None, c_void_p, c_void_p),
    "options_set_timeout": (None, c_void_p, c_double),
    "comm_free": (None, c_void_p),
    "comm_sent_bytes": (c_size_t, c_void_p),
    "comm_received_bytes": (c_size_t, c_void_p),
    "program_load": (STATUS, c_char_p, c_void_p, c_void_p),
    "program_free": (None, c_void_p),
    "program_save": (STATUS, c_void_p, c_char_p),
    "options_add_op_library": (STATUS, c_void_p, c_char_p),
    "model_load": (STATUS, c_char_p, c_void_p, c_void_p),
    "model_free": (None, c_void_p),
    "model_output_count": (c_size_t, c_void_p),
    "runner_create": (STATUS, c_void_p, c_void_p, c_void_p),
    "runner_free": (None, c_void_p),
    "runner_set_input": (STATUS, c_void_p, c_char_p, c_void_p),
    "runner_run": (STATUS, c_void_p),
    "runner_output": (c_void_p, c_void_p, c_size_t),
    "tensor_wrap": (STATUS, c_int, c_int, c_void_p, c_void_p, c_void_p),
    "tensor_free": (None, c_void_p),
    "tensor_add_lod": (STATUS, c_void_p, c_void_p, c_size_t),
    "tensor_dtype": (ctypes.c_uint, c_void_p),
    "tensor_rank": (ctypes.c_uint, c_void_p),
    "tensor_dims": (POINTER(c_int64), c_void_p),
    "tensor_data": (c_void_p, c_void_p),
    "tensor_lod_levels": (c_size_t, c_void_p),
    "tensor_lod": (POINTER(c_int64), c_void_p, c_size_t, c_void_p),
}


class PirogueError(Exception):
    """A call failed, with this message."""


@functools.cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(BUILD / "libpirogue.so"))
    for name, (result, *parameters) in SIGNATURES.items():
        function = getattr(loaded, f"pir_{name}")
        function.restype = result
        function.argtypes = [*parameters, c_char_p] if result is STATUS else parameters
    return loaded


def check(name: str, *arguments: object) -> None:
    error = ctypes.create_string_buffer(ERROR_BYTES)
    if getattr(library(), f"pir_{name}")(*arguments, error):
        raise PirogueError(error.value.decode(errors="replace"))


def create(name: str, *arguments: object) -> c_void_p:
    handle = c_void_p()
    check(name, *arguments, byref(handle))
    return handle


def int64s(values: Sequence[int]) -> ctypes.Array:
    return (c_int64 * len(values))(*values)


def wrap(tensor: Tensor) -> c_void_p:
    array = tensor.array
    handle = create(
        "tensor_wrap", DTYPE_CODES[array.dtype], array.ndim, int64s(array.shape), array.ctypes.data
    )
    for level in tensor.lod:
        check("tensor_add_lod", handle, int64s(level), len(level))
    return handle


def copy_out(handle: int) -> Tensor:
    api = library()
    dims = api.pir_tensor_dims(handle)[: api.pir_tensor_rank(handle)]
    array = np.empty(dims, DTYPES[api.pir_tensor_dtype(handle)])
    if array.size:
        ctypes.memmove(array.ctypes.data, api.pir_tensor_data(handle), array.nbytes)
    lod = []
    for level in range(api.pir_tensor_lod_levels(handle)):
        count = c_size_t()
        offsets = api.pir_tensor_lod(handle, level, byref(count))
        lod.append(offsets[: count.value])
    return Tensor(array, lod)


class Runner:
    """A loaded model with one runner. Use it in a `with` statement."""

    def __init__(
        self,
        model: Model,
        *,
        optimize: bool = True,
        threads: int = 1,
        comm: c_void_p | None = None,
        device: str = "cpu",
        strict: bool = False,
    ) -> None:
        api = library()
        self.inputs: dict[str, tuple[c_void_p, Tensor]] = {}  # the runner borrows these
        options = create("options_create")
        try:
            api.pir_options_set_optimize(options, optimize)
            api.pir_options_set_threads(options, threads)
            api.pir_options_set_comm(options, comm)
            api.pir_options_set_strict(options, strict)
            check("options_set_device", options, device.encode())
            if model.params:
                check("options_set_params", options, os.fsencode(model.params))
            self.model = create("model_load", os.fsencode(model.program), options)
            self.runner = create("runner_create", self.model, options)
        finally:
            api.pir_options_free(options)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        api = library()
        api.pir_runner_free(self.runner)
        api.pir_model_free(self.model)
        for handle, _ in self.inputs.values():
            api.pir_tensor_free(handle)

    def feed(self, feeds: Feeds) -> None:
        for name, tensor in feeds.items():
            handle = wrap(tensor)
            check("runner_set_input", self.runner, name.encode(), handle)
            if name in self.inputs:
                library().pir_tensor_free(self.inputs[name][0])
            self.inputs[name] = handle, tensor

    def execute(self) -> None:
        check("runner_run", self.runner)

    def outputs(self) -> list[Tensor]:
        api = library()
        return [
            copy_out(api.pir_runner_output(self.runner, i))
            for i in range(api.pir_model_output_count(self.model))
        ]

    def run(self, feeds: Feeds) -> list[Tensor]:
        self.feed(feeds)
        self.execute()
        return self.outputs()


def run(model: Model, feeds: Feeds, *, optimize: bool = True, threads: int = 1) -> list[Tensor]:
    with Runner(model, optimize=optimize, threads=threads) as runner:
        return runner.run(feeds)


def attempt(*arguments: object, env: Mapping[str, str] | None = None) -> subprocess.CompletedProcess[str]:
    """Runs `pirogue ARGUMENTS` and gives the outcome, whatever the exit status."""
    words = [str(word) for word in (BUILD / "pirogue", *arguments)]
    environment = {**os.environ, **(env or {})}
    return subprocess.run(words, env=environment, capture_output=True, encoding="utf-8", timeout=HUNG_SECONDS)


def output(done: subprocess.CompletedProcess[str]) -> str:
    """The standard output of a command that must have succeeded."""
    if done.returncode:
        raise PirogueError(done.stderr or f"exit status {done.returncode}")
    return done.stdout


def command(*arguments: object) -> str:
    """Runs `pirogue ARGUMENTS` and gives its standard output."""
    return output(attempt(*arguments))


def input_options(feeds: Feeds, folder: Path) -> list[str]:
    """Saves the feeds in the folder, and gives the options that hand them to the command."""
    options = []
    for index, (name, tensor) in enumerate(feeds.items()):
        np.save(path := folder / f"input{index}.npy", tensor.array)
        options += ["--input", f"{name}={path}"]
        for level in tensor.lod:
            options += ["--lod", f"{name}={','.join(map(str, level))}"]
    return options
