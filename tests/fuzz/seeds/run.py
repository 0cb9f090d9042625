"""Programs for every kernel of the CPU."""

import itertools

from scripts import one_op_programs, whole_programs, with_settings
from seeding import add, sections

programs = itertools.chain(
    (program for _, program in one_op_programs(5)),
    whole_programs(),
    sections("input", "tests/passes/cpu_cases/*.txt"),
    sections("legacy"),
)
for number, program in enumerate(programs):
    add(with_settings(number, program))
