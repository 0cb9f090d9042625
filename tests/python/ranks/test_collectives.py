"""The communicator and the collective ops on 1 to 4 ranks. One job runs all the cases of a module."""

import pytest

from harness import mpi
from harness.paths import BUILD
from ranks import calls, mistakes, programs, reports


@pytest.mark.parametrize("ranks", [1, 2, 3, 4])
@pytest.mark.parametrize("module", [calls, programs], ids=["calls", "programs"])
def test_collectives_match_numpy(module, ranks, tmp_path):
    reports.check(module, ranks, tmp_path)


def test_a_mistake_fails_on_every_rank_without_waiting_for_the_timeout(tmp_path):
    for of_rank in reports.gather(mistakes, 3, tmp_path):
        for case, parts in mistakes.CASES.items():
            message = of_rank[case.__name__]
            assert all(part in message for part in parts) and "timed out" not in message, (
                case.__name__,
                message,
            )


def run_in_c(ranks, *arguments):
    plugins = {"PIROGUE_PLUGIN_PATH": f"{BUILD}/pirogue-plugins:{BUILD}/tests/plugins"}
    done = mpi.run(ranks, [BUILD / "tests" / "devices_ranks", *arguments], env=plugins)
    assert (done.returncode, done.stdout) == (0, "ok\n" * ranks), done.stderr


def test_an_adopted_communicator_splits_stages_and_allocates_nothing():
    run_in_c(4)


@pytest.mark.slow
def test_counts_over_two_to_the_31():
    run_in_c(2, "huge")
