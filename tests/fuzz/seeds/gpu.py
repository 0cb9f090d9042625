"""Programs for every kernel of the GPU."""

import itertools

from scripts import one_op_programs, ops, whole_programs, with_settings
from seeding import add

on_gpu = {name for name, op in ops().items() if any(kernel["device"] == "gpu" for kernel in op["kernels"])}
programs = itertools.chain(
    (program for name, program in one_op_programs(3) if name in on_gpu), whole_programs()
)
for number, program in enumerate(programs):
    add(with_settings(number, program))
