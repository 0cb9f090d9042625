"""The model of examples/digits, and its sample."""

import numpy as np

from harness.paths import ROOT
from harness.tensor import Model, Tensor

FOLDER = ROOT / "examples/digits"
MODEL = Model(FOLDER / "model.pdmodel", FOLDER / "model.pdiparams")
SAMPLE = FOLDER / "sample.npy"
FEEDS = {"image": Tensor(np.load(SAMPLE))}
