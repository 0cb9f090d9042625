from docs import samples
from docs.page import Page


def prepare(page: Page) -> None:
    samples.write_training_job(page.folder)
    page.replace("--steps 2000", "--steps 3")
    page.replace("fashion_mnist/run.py", "fashion_mnist/run.py --epochs 1 --images 512")
