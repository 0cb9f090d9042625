"""Has the C driver run reshards under MPI, and check their values and bytes: Paddle's cases, then random ones."""

import itertools
from collections.abc import Iterator, Mapping

from harness import mpi
from harness.paths import BUILD

Case = tuple[object, ...]  # the shape, the mesh, the placements, the new mesh and the new placements


def paddle_cases() -> Iterator[Case]:
    """What Paddle's own reshard tests do, all on two ranks."""
    for to_mesh, cut in itertools.product(["2", "2:1,0"], ["S0", "S1"]):
        yield from [("10,20", "2", "R", to_mesh, cut), ("5,7", "2", "R", to_mesh, cut)]
        yield from [("11,20", "2", cut, to_mesh, "R"), ("11,20", "2", "P", to_mesh, cut)]
        yield "10,10", "2", "P", to_mesh, cut
    for to_mesh in "2", "2:1,0":
        yield from [("10,20", "2", "R", to_mesh, "P"), ("10,20", "2", "P", to_mesh, "R")]
    yield from [("10,20", "2", "S0", "2", "P"), ("10,10", "2", "S0", "2:1,0", "P")]
    for shape, last in ("6,20", "S1"), ("6,20,10", "S2"):
        yield from [(shape, "2", "S0", "2", last), (shape, "2", last, "2", "S0")]
    yield "10,10", "2", "S0", "2:1,0", "S1"
    for placement in "S0", "S1", "R", "P":
        yield from [("10,20", "1", "R", "2", placement), ("10,20", "2", placement, "1", "R")]
    yield from [("6,10,20,12", "1", "S0", "1:1", "S0"), ("6,10,20,12", "2x1", "S0,P", "2x1:1,0", "S0,P")]
    for before, after in ("P,S0", "R,S0"), ("P,S0", "R,R"), ("P,R", "R,P"), ("R,S1", "S0,R"), ("P,R", "S0,R"):
        yield "12,20,8,16", "2x1", before, "2x1", after
    yield "20,20", "2x1", "P,P", "2x1:1,0", "S0,S1"


def each_collective(ranks: int) -> Iterator[Case]:
    for before, after in ("P", "R"), ("P", "S1"), ("S1", "R"), ("S0", "S1"):
        yield "24,24", ranks, before, ranks, after
    yield from [("24,24", "1:1", "R", ranks, after) for after in ("R", "S1")]
    yield from [("24,24", ranks, before, "1:1", "R") for before in ("P", "S1")]


def check(ranks: int, random_count: int, device: str, env: Mapping[str, str] | None = None) -> None:
    cases = [*paddle_cases(), *each_collective(ranks)]
    done = mpi.run(ranks, [BUILD / "reshard_driver", device, random_count, *itertools.chain(*cases)], env=env)
    assert (done.returncode, done.stdout) == (0, f"{len(cases) + random_count} passed\n"), done.stderr
