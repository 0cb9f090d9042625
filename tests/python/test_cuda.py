"""The CUDA plug-in as nvcc built it, on a machine that need have no GPU."""

import struct
import subprocess

import numpy as np
import pytest

from harness import pirogue
from harness.paths import BUILD, ROOT
from harness.selection import need

PLUGIN = BUILD / "pirogue-plugins" / "libpirogue-cuda.so"
PROGRAM = """
(%x) = "pd_op.feed" () {name:"x",col:0} : () -> tensor<-1xf32>
(%y) = "pd_op.relu" (%x) {}
(%out) = "pd_op.fetch" (%y) {name:"y",col:0}
"""


@pytest.fixture(autouse=True)
def _plugin():
    need(PLUGIN.exists(), "the CUDA plug-in, which is built where nvcc, cuBLAS, cuDNN and NCCL are")


@pytest.fixture
def run(tmp_path):
    (tmp_path / "model.pir").write_text(PROGRAM)
    np.save(tmp_path / "x.npy", np.ones(3, np.float32))
    return ["run", tmp_path / "model.pir", "--input", tmp_path / "x.npy"]


def without_a_gpu(*arguments, **env):
    return pirogue.attempt(*arguments, env=env | {"CUDA_VISIBLE_DEVICES": ""})


def images(section):
    """For each file of device code, what `cuobjdump -lelf -lptx` lists. Not every toolkit has that tool."""
    start = 0
    while start < len(section):
        magic, _, header, size = struct.unpack_from("<IHHQ", section, start)
        assert magic == 0xBA55ED50
        at, start, found = start + header, start + header + size, set()
        while at < start:
            kind, header, size, architecture = struct.unpack_from("<H2xIQ12xI", section, at)
            found.add(f"{('compute', 'sm')[kind - 1]}_{architecture}")
            at += header + size
        yield found


def test_it_carries_code_for_sm_75_to_sm_90_and_ptx(tmp_path):
    subprocess.run(["objcopy", "-O", "binary", "-j", ".nv_fatbin", PLUGIN, tmp_path / "code"], check=True)
    files = len(list((ROOT / "kernels/gpu/device").glob("*.c")))
    assert (
        list(images((tmp_path / "code").read_bytes())) == [{"sm_75", "sm_80", "sm_90", "compute_75"}] * files
    )


def test_without_a_gpu_the_message_says_so(run):
    advice = "CUDA finds no GPU with a working driver; install one, or use --device cpu"
    assert f"cuda       not available: {advice}" in without_a_gpu("devices").stdout
    done = without_a_gpu(*run, "--device", "cuda")
    assert (done.returncode, done.stdout) == (1, "")
    assert f"the device 'cuda' is not available: {advice}" in done.stderr


def test_the_cpu_loads_none_of_cudas_libraries(run):
    for device, loads in ("cpu", False), ("cuda", True):
        log = without_a_gpu(*run, "--device", device, LD_DEBUG="files").stderr
        assert [f"file={name}" in log for name in ("libcudart", "libcublas", "libcudnn", "libnccl")] == [
            loads
        ] * 4
