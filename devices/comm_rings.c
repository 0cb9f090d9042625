/* The rings that programs name by number. A rank knows its place in a ring, but not which processes the
 * others are, so each tells the whole job which place it claims. */
#include <inttypes.h>

#include "base/clock.h"
#include "devices/comm_job.h"

static pir_ring *find_ring(const pir_comm *world, int64_t id) {
    for (size_t i = 0; world && i < world->ring_count; i++)
        if (((pir_ring *)world->rings.data)[i].id == id) return (pir_ring *)world->rings.data + i;
    return NULL;
}

/* In a lone process every ring is that process. */
pir_status pir_comm_ring(pir_comm *world, int64_t ring_id, pir_comm **ring, pir_error *err) {
    const pir_ring *found = find_ring(world, ring_id);
    *ring = found ? found->members : world;
    PIR_REQUIRE(err, found || ring_id == 0 || pir_comm_size(world) == 1,
                "ring %" PRId64 " has not been set up; run the startup program, with its c_comm_init, first",
                ring_id);
    return PIR_OK;
}

/* Puts the world's rank at each place that is claimed, and -1 at the others. */
static pir_status read_claims(const pir_comm *world, uint64_t key, int *members, int size, int *missing,
                              pir_error *err) {
    const pir_job *job = world->job;
    const pir_claim *claims = job->claims.data;
    for (int place = 0; place < size; place++) members[place] = -1;
    *missing = size;
    for (const pir_claim *claim = claims; claim < claims + job->claim_count; claim++) {
        if (claim->key != key) continue;
        int rank = world->rank_of[claim->process];
        PIR_REQUIRE(err, claim->size == size, "rank %d gives it %d ranks, but rank %d gives it %d",
                    world->rank, size, rank, claim->size);
        int *member = &members[claim->place];
        PIR_REQUIRE(err, *member < 0 || *member == rank,
                    "ranks %d and %d both claim to be its rank %d; give each its own program, with {rank} in "
                    "the path",
                    *member, rank, claim->place);
        *missing -= *member < 0;
        *member = rank;
    }
    return PIR_OK;
}

/* A rank that has failed waits for all the others to hear why, which any collective lets it tell. */
static pir_status heed_failures(pir_comm *world, pir_error *err) {
    const pir_early_call *early = world->job->early_calls.data;
    for (size_t i = 0; i < world->job->early_count; i++)
        if (early[i].call.outcome != PIR_OK)
            return pir_comm_run_on_host(world, (pir_comm_label){"c_comm_init"},
                                        &(pir_collective){PIR_BARRIER}, err);
    return PIR_OK;
}

static pir_status await_members(pir_comm *world, uint64_t key, int *members, int size, pir_error *err) {
    for (double start = pir_clock_ms();;) {
        int missing;
        PIR_CHECK(read_claims(world, key, members, size, &missing, err));
        if (!missing) return PIR_OK;
        double waited = pir_clock_ms() - start;
        if (waited > world->job->timeout * 1e3)
            return pir_fail(err, PIR_DEVICE, "timed out after %g seconds: %d of its %d ranks did not arrive",
                            world->job->timeout, missing, size);
        PIR_CHECK(heed_failures(world, err));
        PIR_CHECK(pir_job_idle(world->job, waited, err));
    }
}

/* Each ring is a group of its own, so that two rings of the same ranks keep their messages apart. */
static pir_status form_ring(pir_comm *world, pir_claim claim, pir_comm **group, pir_error *err) {
    int *members = pir_alloc((size_t)claim.size, sizeof *members);
    pir_status status = members ? pir_job_claim(world->job, claim, err) : pir_out_of_memory(err);
    if (status == PIR_OK) status = await_members(world, claim.key, members, claim.size, err);
    if (status == PIR_OK) status = pir_comm_subgroup(world, members, (size_t)claim.size, group, err);
    pir_free(members);
    return status;
}

static pir_status set_up(pir_comm *world, int64_t ring_id, uint64_t name, int64_t size, int64_t place,
                         pir_error *err) {
    int ranks = pir_comm_size(world);
    PIR_REQUIRE(err, size >= 1 && size <= ranks,
                "it has %" PRId64 " ranks, but the job has %d; start them with mpirun -n", size, ranks);
    PIR_REQUIRE(err, place >= 0 && place < size, "rank %" PRId64 " is outside [0, %" PRId64 "]", place,
                size - 1);
    if (ranks == 1) return PIR_OK;

    if (size == ranks) name = 0; /* there is no doubt about the members */
    if (size == 1) name = (uint64_t)world->rank + 1;
    uint64_t identity[] = {world->id, (uint64_t)ring_id, name};
    pir_claim claim = {pir_comm_hash(identity, sizeof identity), world->job->place.rank, (int)size,
                       (int)place};
    pir_ring *ring = find_ring(world, ring_id), made = {ring_id, claim.key};
    if (ring && ring->key == claim.key && ring->members->size == size && ring->members->rank == place)
        return PIR_OK;
    PIR_REQUIRE(err, !ring, "it has been set up already, with other ranks");
    PIR_CHECK(form_ring(world, claim, &made.members, err));
    made.members->is_kept = true;
    return pir_buffer_append(&world->rings, &world->ring_count, &made, sizeof made, err);
}

pir_status pir_comm_set_up_ring(pir_comm *world, int64_t ring_id, uint64_t name, int64_t size, int64_t place,
                                pir_error *err) {
    PIR_TRY(err, set_up(world, ring_id, name, size, place, err), "ring %" PRId64, ring_id);
    return PIR_OK;
}
