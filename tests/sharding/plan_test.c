/* The planner and the executor, on a simulated job. */
#include "sharding/plan.h"

#include "sharding/traffic.h"
#include "tests/heap_watch.h"
#include "tests/sharding/simulation.h"
#include "tests/support.h"

enum { BATCHES = 8, TRIALS_PER_BATCH = 500, SENDS = -1, NO_TRAFFIC = -2 };

static pir_arena arena, scratch[MOST_RANKS];

static void release_arenas(void) {
    pir_arena_free(&arena);
    for (int i = 0; i < MOST_RANKS; i++) pir_arena_free(&scratch[i]);
}

static pir_reshard reshard_of(const trial *t) {
    return (pir_reshard){&t->global, &t->from, &t->to, t->limits};
}

static trial parsed(pir_type global, const char *mesh, const char *from, const char *to_mesh,
                    const char *to) {
    trial t;
    ASSERT_OK(parse_trial(global, mesh, from, to_mesh, to, &arena, &t, ERR));
    return t;
}

static simulation checked_run(const trial *t) {
    simulation run;
    pir_status status = simulate(t, &arena, scratch, &run, ERR);
    if (status == PIR_OK) status = check_trial(t, run.results, MOST_RANKS, ERR);
    if (status != PIR_OK) ck_abort_msg("%s: %s", describe_trial(t, &arena), test_error.text);
    return run;
}

static int64_t total_received(const simulation *run) {
    int64_t total = 0;
    for (int i = 0; i < MOST_RANKS; i++) total += run->results[i].received;
    return total;
}

/* What `--plan` prints is what happens. */
static pir_status check_forecast(const trial *t, const pir_routes *routes, const simulation *run) {
    int64_t *forecast, by_rank[MOST_RANKS], bound;
    bool each;
    PIR_CHECK(pir_reshard_traffic(routes, &arena, &forecast, ERR));
    for (int64_t seat = 0; seat < routes->to.seat_count; seat++)
        PIR_REQUIRE(ERR, forecast[seat] == run->results[routes->to.processes[seat]].received,
                    "the forecast is wrong");
    PIR_REQUIRE(ERR, pir_reshard_bound(routes) == (brute_force_bound(t, by_rank, &bound, &each) ? bound : 0),
                "the bound is wrong");
    return PIR_OK;
}

static pir_status check_staging(const pir_routes *routes) {
    for (int process = 0; process < MOST_RANKS; process++) {
        pir_reshard_plan plan;
        PIR_CHECK(pir_plan_reshard(&routes->reshard, process, &arena, &plan, ERR));
        size_t slack = (plan.steps[0].move_count + plan.steps[1].move_count) *
                       pir_dtype_size(routes->reshard.global->dtype);
        PIR_REQUIRE(ERR, plan.staging_bytes <= 2 * (size_t)routes->reshard.limits.round_bytes + slack,
                    "rank %d stages %zu bytes", process, plan.staging_bytes);
    }
    return PIR_OK;
}

/* With no least size of a message, replicas differ by at most an element for each rank that they serve. */
static pir_status check_evenness(const pir_routes *routes, const simulation *run) {
    const pir_tiling *from = &routes->from;
    if (from->parts > 1 || routes->reshard.limits.message_bytes) return PIR_OK;
    int64_t slack = routes->to.seat_count * (int64_t)pir_dtype_size(routes->reshard.global->dtype);
    for (int64_t seat = 0; seat < from->seat_count; seat++)
        for (int64_t other = seat - seat % from->copies; other < seat; other++)
            PIR_REQUIRE(ERR,
                        llabs(run->sent[from->processes[seat]] - run->sent[from->processes[other]]) <= slack,
                        "replicas send unevenly");
    return PIR_OK;
}

START_TEST(random_reshards_are_right_and_meet_the_bound) {
    unsigned collectives = 0;
    for (int i = 0; i < TRIALS_PER_BATCH; i++, pir_arena_reset(&arena)) {
        trial t = random_trial((uint64_t)_i * TRIALS_PER_BATCH + (uint64_t)i,
                               i % 2 ? MOST_RANKS : 2 + i / 2 % 15, &arena);
        simulation run = checked_run(&t);
        pir_reshard reshard = reshard_of(&t);
        pir_routes routes;
        if (pir_routes_make(&reshard, &arena, &routes, ERR) != PIR_OK ||
            check_forecast(&t, &routes, &run) != PIR_OK || check_staging(&routes) != PIR_OK ||
            check_evenness(&routes, &run) != PIR_OK)
            ck_abort_msg("%s: %s", describe_trial(&t, &arena), test_error.text);
        collectives |= run.collectives;
    }
    ck_assert_int_ge(__builtin_popcount(collectives), 5);
}

/* The totals are in elements. */
static const struct {
    const char *mesh, *from, *to_mesh, *to;
    int64_t rows, columns, total;
    int method;
} known[] = {
    {"4", "S0", "4", "S1", 5, 6, 20, SENDS},
    {"4", "S0", "4", "R", 5, 6, 90, SENDS},
    {"4", "P", "4", "S0", 5, 6, 90, SENDS},
    {"4", "P", "4", "R", 5, 6, 180, PIR_ALL_REDUCE},
    {"2x2", "S0,R", "2x2", "S0,S1", 8, 8, 0, NO_TRAFFIC},
    {"2x2", "S0,S1", "2x2", "S0,R", 8, 8, 64, PIR_ALL_GATHER},
    {"2x2", "S0,S1", "2x2", "S1,S0", 8, 8, 32, SENDS},
    {"2x2", "S0,R", "2x2", "R,S0", 8, 8, 64, SENDS},
    {"2x2", "P,R", "2x2", "R,S1", 8, 8, 128, SENDS},
    {"2x2", "S0,P", "2x2", "S0,S1", 8, 8, 64, PIR_REDUCE_SCATTER},
    {"2x2", "P,P", "2x2", "R,R", 8, 8, 384, PIR_ALL_REDUCE},
    {"2x2", "R,P", "2x2", "R,R", 8, 8, 256, PIR_ALL_REDUCE},
    {"2x4", "R,P", "2x4", "R,R", 8, 8, 640, SENDS},
    {"2x2", "P,P", "2x2", "P,R", 8, 8, 256, PIR_ALL_REDUCE},
    {"4", "S0", "4", "S1", 8, 8, 48, PIR_ALL_TO_ALL},
    {"4", "Pmax", "4", "S1", 8, 8, 192, PIR_REDUCE_SCATTER},
    {"1:2", "R", "4", "R", 8, 8, 192, PIR_BROADCAST},
    {"1:2", "R", "2x2", "S1,S0", 8, 8, 48, PIR_SCATTER},
    {"4", "S1", "1:3", "R", 8, 8, 48, PIR_GATHER},
    {"4", "Pavg", "1:3", "R", 8, 8, 192, PIR_REDUCE},
    {"3", "R", "3", "Pprod", 5, 7, 0, NO_TRAFFIC},
    {"3", "S1", "3", "Pavg", 5, 7, 0, NO_TRAFFIC},
    {"2x3", "S0,R", "2x3", "Pmin,Pmin", 5, 7, 0, NO_TRAFFIC},
    {"2x3x2", "S0,S1,R", "2x3x2", "P,P,R", 5, 7, 0, NO_TRAFFIC},
    {"2x2", "R,S0", "2:2,3", "S0", 5, 7, 0, NO_TRAFFIC},
};

START_TEST(known_reshards_cost_what_they_should) {
    trial t = parsed(PIR_TYPE(PIR_F32, known[_i].rows, known[_i].columns), known[_i].mesh, known[_i].from,
                     known[_i].to_mesh, known[_i].to);
    for (int64_t round_bytes = 0; round_bytes <= 48; round_bytes += 48) {
        t.limits.round_bytes = round_bytes;
        simulation run = checked_run(&t);
        ck_assert_int_eq(total_received(&run), 4 * known[_i].total);
        ck_assert_uint_eq(run.collectives, known[_i].method >= 0 ? 1U << known[_i].method : 0);
        ck_assert_int_eq(run.exchanged, known[_i].method == SENDS);
    }
}

START_TEST(the_check_notices_a_wrong_value_or_count) {
    trial t = parsed(PIR_TYPE(PIR_F32, 5, 6), "4", "S0", "4", "S1");
    simulation run = checked_run(&t);
    run.results[1].received += 4;
    ASSERT_FAILS(check_trial(&t, run.results, MOST_RANKS, ERR), "rank 1 received 28 bytes, not 24");
    ((float *)run.results[2].target)[3] += 1;
    ASSERT_FAILS(check_trial(&t, run.results, MOST_RANKS, ERR), "element 11 is");
}

/* Small cells go whole, so the replicas take turns. The parts of a partial source are spread too. */
START_TEST(replicas_share_the_sending) {
    static const struct {
        const char *mesh, *from, *to_mesh, *to;
        int64_t columns;
    } spread[] = {
        {"4", "R", "4:4,5,6,7", "S0", 2}, {"4", "R", "8:4,5,6,7,8,9,10,11", "R", 2},
        {"4", "R", "1:9", "R", 8192},     {"2x2", "P,R", "1:9", "R", 8192},
        {"2x2", "P,R", "2:4,5", "S0", 2}, {"4", "R", "3:4,5,6", "R", 8192},
    };
    for (size_t i = 0; i < PIR_COUNT(spread); i++) {
        trial t = parsed(PIR_TYPE(PIR_F32, 4, spread[i].columns), spread[i].mesh, spread[i].from,
                         spread[i].to_mesh, spread[i].to);
        simulation run = checked_run(&t);
        for (int process = 0; process < 4; process++)
            ck_assert_int_eq(4 * run.sent[process], total_received(&run));
    }
}

static pir_reshard_plan plan_of(const trial *t, int64_t process) {
    pir_reshard reshard = reshard_of(t);
    pir_reshard_plan plan;
    ASSERT_OK(pir_plan_reshard(&reshard, process, &arena, &plan, ERR));
    return plan;
}

START_TEST(staging_is_bounded_and_only_for_scattered_boxes) {
    trial rows = parsed(PIR_TYPE(PIR_F32, 100001, 100000), "4", "S0", "3", "S0");
    trial gathered = parsed(PIR_TYPE(PIR_F32, 100000, 100000), "4", "S0", "4", "R");
    trial columns = parsed(PIR_TYPE(PIR_F32, 100001, 100000), "2x2", "P,S0", "3", "S1");
    ck_assert_uint_eq(plan_of(&rows, 1).staging_bytes, 0);
    ck_assert_uint_eq(plan_of(&gathered, 1).staging_bytes, 0);
    ck_assert_uint_gt(plan_of(&columns, 1).staging_bytes, 0);
    ck_assert_uint_le(plan_of(&columns, 1).staging_bytes, (8 << 20) + 64);
}

/* The time of a plan follows its length. */
START_TEST(a_plan_is_no_longer_than_a_few_times_the_mesh) {
    static const char *const placements[] = {"R,R", "S0,R", "S0,S1", "S1,S0", "S0,S0", "P,R", "P,S0", "P,P"};
    pir_type global = PIR_TYPE(PIR_F32, 50001, 40001);
    for (size_t i = 0; i < PIR_COUNT(placements) * PIR_COUNT(placements); i++, pir_arena_reset(&arena)) {
        trial t = parsed(global, _i ? "2x2048" : "64x64", placements[i / PIR_COUNT(placements)], "64x64",
                         placements[i % PIR_COUNT(placements)]);
        for (int64_t j = 0; _i && j < 4096; j++) ((int64_t *)t.to.mesh.processes)[j] += 4000;
        pir_reshard_plan plan = plan_of(&t, 4001);
        ck_assert_uint_le(plan.steps[0].move_count + plan.steps[1].move_count, (size_t)5 * 4096);
    }
}

START_TEST(a_repeated_reshard_leaves_the_heap_alone) {
    trial t = parsed(PIR_TYPE(PIR_F32, 150, 301), "2x2", "P,S0", "3", "S1");
    pir_arena data = {0};
    for (int i = 0; i < 3; i++) {
        simulation run;
        size_t before = allocations;
        pir_status status = simulate(&t, &data, scratch, &run, ERR);
        pir_arena_reset(&data);
        size_t made = allocations - before; /* before Check, which allocates */
        ASSERT_OK(status);
        ck_assert_int_eq(made > 0, i == 0);
    }
    pir_arena_free(&data);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, release_arenas);
    tcase_add_loop_test(tests, random_reshards_are_right_and_meet_the_bound, 0, BATCHES);
    tcase_add_loop_test(tests, known_reshards_cost_what_they_should, 0, PIR_COUNT(known));
    tcase_add_test(tests, the_check_notices_a_wrong_value_or_count);
    tcase_add_test(tests, replicas_share_the_sending);
    tcase_add_test(tests, staging_is_bounded_and_only_for_scattered_boxes);
    tcase_add_loop_test(tests, a_plan_is_no_longer_than_a_few_times_the_mesh, 0, 2);
    tcase_add_test(tests, a_repeated_reshard_leaves_the_heap_alone);
}
