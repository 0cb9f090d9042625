/* How many threads, and which instructions, a process uses by default. */
#define _GNU_SOURCE /* NOLINT: the C library's switch for sched_setaffinity */
#include "base/cpu.h"

#include <sched.h>

#include "base/cgroup.h"
#include "base/cores.h"
#include "base/limits.h"
#include "base/threads.h"
#include "tests/support.h"

/* ---- Ranks and affinity. ---- */

START_TEST(ranks_share_the_cores) {
    ck_assert_uint_eq(pir_cores_each((pir_cores){.allowed = 64, .shared = 64, .processes = 4}), 16);
    ck_assert_uint_eq(pir_cores_each((pir_cores){.allowed = 2, .shared = 64, .processes = 4}), 2);
    ck_assert_uint_eq(pir_cores_each((pir_cores){.allowed = 64, .shared = 8, .processes = 3}), 2);
    ck_assert_uint_eq(pir_cores_each((pir_cores){.allowed = 2, .shared = 2, .processes = 8}), 1);
    ck_assert_uint_eq(pir_cores_each((pir_cores){.allowed = 4096, .shared = 4096, .processes = 1}),
                      PIR_MAX_THREADS);
}

static void forget_launchers(void) {
    unsetenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    unsetenv("MPI_LOCALNRANKS");
    unsetenv("SLURM_STEP_TASKS_PER_NODE");
}

static size_t launched_with(const char *variable, const char *value) {
    setenv(variable, value, 1);
    return pir_launched_on_this_machine();
}

START_TEST(launchers_tell_the_ranks_on_a_machine) {
    forget_launchers();
    ck_assert_uint_eq(launched_with("SLURM_NODEID", "1"), 1);
    ck_assert_uint_eq(launched_with("SLURM_STEP_TASKS_PER_NODE", "4(x2),3,7(x3)"), 4);
    ck_assert_uint_eq(launched_with("SLURM_NODEID", "2"), 3);
    ck_assert_uint_eq(launched_with("SLURM_NODEID", "5"), 7);
    ck_assert_uint_eq(launched_with("SLURM_NODEID", "6"), 1);
    ck_assert_uint_eq(launched_with("SLURM_STEP_TASKS_PER_NODE", "4(x"), 1);
    ck_assert_uint_eq(launched_with("MPI_LOCALNRANKS", "-3"), 1);
    ck_assert_uint_eq(launched_with("MPI_LOCALNRANKS", "5"), 5);
    ck_assert_uint_eq(launched_with("OMPI_COMM_WORLD_LOCAL_SIZE", "6"), 6);
    forget_launchers();
}

static size_t default_threads(void) {
    pir_threads *pool;
    ASSERT_OK(pir_threads_create(0, &pool, ERR));
    size_t count = pir_threads_count(pool);
    pir_threads_free(pool);
    return count;
}

START_TEST(the_default_follows_the_launcher_and_the_affinity) {
    cpu_set_t all, one;
    ck_assert_int_eq(sched_getaffinity(0, sizeof all, &all), 0);
    size_t allowed = (size_t)CPU_COUNT(&all), contained = pir_cgroup_cores("");
    forget_launchers();
    ck_assert_uint_eq(default_threads(), allowed < contained ? allowed : contained);

    setenv("OMPI_COMM_WORLD_LOCAL_SIZE", "9000", 1);
    ck_assert_uint_eq(default_threads(), 1);
    forget_launchers();

    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    ck_assert_uint_eq(default_threads(), 1);
    ck_assert_int_eq(sched_setaffinity(0, sizeof all, &all), 0);
}

/* ---- Instruction sets. tools/test-cpus checks the choice on other processors. ---- */

static pir_isa isa_under(const char *cap) {
    pir_isa isa;
    setenv("PIROGUE_ISA", cap, 1);
    ASSERT_OK(pir_cpu_isa(&isa, ERR));
    return isa;
}

START_TEST(the_environment_caps_the_instruction_set) {
    pir_isa best = isa_under("");
    ck_assert_int_ge(best, PIR_ISA_BASELINE);
    ck_assert_int_eq(isa_under("portable"), PIR_ISA_PORTABLE);
    ck_assert_int_eq(isa_under("baseline"), PIR_ISA_BASELINE);
    ck_assert_int_eq(isa_under("avx2"), best < PIR_ISA_AVX2 ? best : PIR_ISA_AVX2);
    ck_assert_int_eq(isa_under("avx512"), best);
    setenv("PIROGUE_ISA", "sse9", 1);
    ASSERT_FAILS(pir_cpu_isa(&best, ERR), "PIROGUE_ISA is \"sse9\"; use portable");
    unsetenv("PIROGUE_ISA");
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, ranks_share_the_cores);
    tcase_add_test(tests, launchers_tell_the_ranks_on_a_machine);
    tcase_add_test(tests, the_default_follows_the_launcher_and_the_affinity);
    tcase_add_test(tests, the_environment_caps_the_instruction_set);
}
