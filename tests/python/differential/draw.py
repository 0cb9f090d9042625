"""Seeded random parts of a case."""

import itertools
import zlib

import numpy as np

from harness.tensor import Tensor

REALS = ("float32", "float64")
INTEGERS = ("int32", "int64")
NUMBERS = REALS + INTEGERS
ALL = (*NUMBERS, "bool")


class Draw:
    """`op` is the legacy op type, `index` counts its cases from 0, and `rng` is a NumPy generator.

    Every range includes both of its ends.
    """

    def __init__(self, generator_name, op, index):
        self.op = op
        self.index = index
        self.rng = np.random.default_rng([zlib.crc32(f"{generator_name} {op}".encode()), index])

    def bool(self, chance=0.5):
        return bool(self.rng.random() < chance)

    def int(self, low, high):
        return int(self.rng.integers(low, high, endpoint=True))

    def ints(self, count, low, high):
        return [self.int(low, high) for _ in range(count)]

    def float(self, low, high):
        """A value that a float32 attribute holds exactly."""
        return float(np.float32(self.rng.uniform(low, high)))

    def choice(self, *options):
        return options[self.int(0, len(options) - 1)]

    def maybe(self, value, chance=0.7):
        """The value, or None, which leaves an input out or an attribute to its default."""
        return value if self.bool(chance) else None

    def dtype(self, options=REALS):
        """Each in turn, so that none is missed; the first, usually float32, in every other case."""
        return options[self.index // 2 % len(options) if self.index % 2 else 0]

    def shape(self, min_rank=0, max_rank=4, *, largest=5, empty=True):
        """With `empty`, one shape in ten has a dimension of 0."""
        dims = self.ints(self.int(min_rank, max_rank), 1, largest)
        if empty and dims and self.bool(0.1):
            dims[self.int(0, len(dims) - 1)] = 0
        return dims

    def broadcastable(self, shape):
        """A shape that broadcasts to `shape`: perhaps shorter, with some dimensions 1."""
        start = self.int(0, len(shape)) if self.bool(0.4) else 0
        return [1 if self.bool(0.25) else size for size in shape[start:]]

    def broadcast_shapes(self, count=2, **limits):
        """Shapes that broadcast with one another. `limits` are as for `shape`."""
        shape = self.shape(**limits)
        return [self.broadcastable(shape) for _ in range(count)]

    def axis(self, rank):
        """Counted from either end. A 0-D tensor has the axes -1 and 0."""
        return self.int(-max(rank, 1), max(rank, 1) - 1)

    def axes(self, rank, count=None):
        """Distinct axes in any order, counted from either end; at least one, unless the rank or `count` is 0."""
        count = self.int(min(rank, 1), rank) if count is None else count
        return [axis - rank * self.bool() for axis in self.permutation(rank)[:count]]

    def permutation(self, count):
        return self.rng.permutation(count).tolist()

    def array(self, shape, dtype="float32", low=-4, high=4):
        if np.dtype(dtype).kind == "b":
            return np.asarray(self.rng.random(shape) < 0.5)
        if np.dtype(dtype).kind == "f":
            return np.asarray(self.rng.uniform(low, high, shape), dtype)
        return np.asarray(self.rng.integers(low, high, shape, endpoint=True)).astype(dtype)

    def distinct(self, shape, dtype="float32"):
        """An array with no ties, for sorting and arg max."""
        count = int(np.prod(shape))
        return (self.rng.permutation(count) - count // 2).astype(dtype).reshape(shape)

    def offsets(self, count=None, shortest=1, longest=5):
        """One level of LoD, for `count` sequences."""
        lengths = self.ints(self.int(1, 4) if count is None else count, shortest, longest)
        return [0, *itertools.accumulate(lengths)]

    def sequences(self, row_shape, dtype="float32", low=-4, high=4, *, offsets=None):
        """A Tensor of rows of `row_shape`, with one level of LoD."""
        offsets = offsets or self.offsets()
        return Tensor(self.array([offsets[-1], *row_shape], dtype, low, high), [offsets])
