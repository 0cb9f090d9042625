"""Calls that must fail on each of 3 ranks, with what the message must hold."""

import contextlib
from collections.abc import Callable

import numpy as np

from harness.pirogue import PirogueError
from ranks.job import AVERAGE, MAX, SUM, Comm, report

Case = Callable[[Comm], object]
Call = tuple[object, ...]
CASES: dict[Case, list[str]] = {}
X = np.zeros((2, 3), "f4")


def differ(name: str, usual: Call | None, odd: Call | None, *message: str, first: Call | None = None) -> None:
    """Rank 2 makes the odd call, and rank 0 may have its own. Then all meet in a barrier."""

    def case(comm: Comm) -> None:
        if chosen := [first or usual, usual, odd][comm.rank]:
            comm.run(str(chosen[0]), *chosen[1:])
        comm.run("barrier")

    case.__name__ = name
    CASES[case] = list(message)


def expect(*message: str) -> Callable[[Case], Case]:
    def register(case: Case) -> Case:
        CASES[case] = list(message)
        return case

    return register


def summing(x: np.ndarray) -> Call:
    return "all_reduce", x, x, SUM


SUMMING = "calls all_reduce of float32 [2, 3] with sum"
differ("op", summing(X), ("broadcast", X, 0), "on the op", SUMMING, "rank 2 calls broadcast")
differ(
    "dtype", summing(X), summing(X.view("i4")), "on the dtype", SUMMING, "rank 2 calls all_reduce of int32"
)
differ("shape", summing(X), summing(X.reshape(3, 2)), "on the shape", SUMMING, "float32 [3, 2]")
differ("empty_shape", summing(X), summing(X[:0]), "on the shape", SUMMING, "float32 [0, 3]")
differ("reduction", summing(X), ("all_reduce", X, X, MAX), "on the reduction", SUMMING, "with max")
differ("root", ("broadcast", X, 0), ("broadcast", X, 2), "on the root", "broadcast", "root 0", "root 2")
differ("send_and_collective", summing(X), ("send", X, 0), "on the op", SUMMING, "rank 2 calls send")
differ("both_send", None, ("send", X, 0), "0 calls send", "2 calls send", first=("send", X, 2))
differ("both_receive", None, ("receive", X, 0), "0 calls receive", "2 calls receive", first=("receive", X, 2))
differ("sent_shape", None, ("send", X.ravel(), 0), "on the shape", "[2, 3]", "[6]", first=("receive", X, 2))
differ("sent_dtype", None, ("send", X.view("u4"), 0), "on the dtype", "uint32", first=("receive", X, 2))
differ("own_peer", None, ("send", X, 2), "rank 2: send: peer 2 is this rank itself")
differ("far_peer", None, ("receive", X, 3), "rank 2: receive: peer 3 is outside [0, 2]")
differ("far_root", ("broadcast", X, 0), ("broadcast", X, 3), "rank 2: broadcast: root 3 is outside [0, 2]")
differ(
    "uneven_scatter",
    ("scatter", None, X, 2),
    ("scatter", np.zeros((7, 3), "f4"), X, 2),
    "rank 2: scatter: float32 [7, 3] does not divide into 3 blocks",
)
differ(
    "missing_tensor",
    summing(X),
    ("all_reduce", X, None, SUM),
    "rank 2: all_reduce: a tensor that this rank needs",
)
differ("overlap", None, ("all_reduce", X.ravel()[:4], X.ravel()[1:5], SUM), "overlap")
differ("meaningless", None, ("all_reduce", X > 0, X > 0, AVERAGE), "bool has no average")


@expect("on the members")
def members(comm: Comm) -> None:
    with comm.subgroup([1, 0, 2] if comm.rank == 2 else [0, 1, 2]):
        pass


@expect("on the group", "barrier")
def group(comm: Comm) -> None:
    with comm.subgroup([0, 1, 2]) as twin:
        (twin if comm.rank == 2 else comm).run("barrier")


@expect("rank 2 has left the job", SUMMING)
def leaving(comm: Comm) -> None:
    if comm.rank == 2:  # which gets no error, and so makes up one that passes
        raise PirogueError(f"rank 2 has left the job before anyone {SUMMING}")
    comm.run("all_reduce", X, X, SUM)


@expect("on the shape")
def failure_lasts(comm: Comm) -> None:
    with contextlib.suppress(PirogueError):
        comm.run("broadcast", np.zeros(comm.rank), 0)
    comm.run("barrier")


if __name__ == "__main__":
    report(CASES)
