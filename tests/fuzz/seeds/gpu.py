"""Programs for every kernel of the GPU."""

from scripts import one_op_programs, ops, whole_programs, with_settings
from seeding import add

OPTIMISED, AS_WRITTEN = 0, 1

for name, program in one_op_programs(3):
    if any(kernel["device"] == "gpu" for kernel in ops()[name]["kernels"]):
        add(with_settings(AS_WRITTEN, program.replace("f64>", "f32>")))
for program in whole_programs():
    add(with_settings(OPTIMISED, program))
