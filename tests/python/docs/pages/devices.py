import sys

from docs import samples
from docs.page import Page
from harness import device


def prepare(page: Page) -> None:
    """The pack takes the build that there is. test_gpu_pack.py runs its other stages."""
    device.require()
    samples.write_training_job(page.folder)
    page.replace("mpirun -n 8", "mpirun -n 2")
    page.replace("--steps 2000 --device cuda", f"--steps 3 --device {device.NAME}")
    page.replace("tools/gpu-pack", "PIROGUE_BUILD=$PWD/build tools/gpu-pack")
    page.replace(
        "python3 pirogue-gpu/run cuda", f"{sys.executable} pirogue-gpu/run {device.NAME} --only models"
    )
