"""The input and the weight of the tiny models."""

import numpy as np

X = np.array([[1, -2, 3], [4, 5, -6]], "f4")
W = np.array([10, 20, 30], "f4")
