/* Pirogue's side of reshard.py. It prints a line of figures for each group of arguments.
 *   reshard-bench plan RUNS [SIDE MESH FROM TO_MESH TO]...
 *       the milliseconds of each plan of three ranks
 *   mpirun -n 4 reshard-bench run RUNS [SIDE MESH FROM TO_MESH TO]...
 *       a checksum, then each run's milliseconds */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/tensor.h"
#include "devices/comm.h"
#include "pirogue/distributed.h"
#include "sharding/plan.h"

enum { WORDS_PER_CHANGE = 5, CHECKSUM_STRIDE = 1009 };

typedef struct {
    pir_comm *comm;
    long runs;
    pir_type global;
    pir_sharding from, to;
} change;

/* With a fresh arena each time, as a first call has. */
static pir_status time_plans(const change *c, pir_error *err) {
    for (long run = 0; run < 3 * c->runs; run++) {
        int64_t process =
            c->to.mesh.processes[(pir_mesh_size(&c->to.mesh) - 1) * (size_t)(run / c->runs) / 2];
        pir_arena arena = {0};
        pir_reshard_plan plan;
        double start = pir_clock_ms();
        pir_status status =
            pir_plan_reshard(&(pir_reshard){&c->global, &c->from, &c->to}, process, &arena, &plan, err);
        pir_arena_free(&arena);
        PIR_CHECK(status);
        printf("%g ", pir_clock_ms() - start);
    }
    return PIR_OK;
}

/* reshard_peer.py makes the same values. */
static pir_status make_piece(const change *c, pir_tensor **piece, pir_error *err) {
    int64_t process = pir_comm_rank(c->comm), coordinates[PIR_MAX_MESH_RANK], part = 0;
    pir_box box;
    pir_sharding_piece(&c->from, &c->global, process, &box);
    pir_mesh_coordinates(&c->from.mesh, process, coordinates);
    for (int i = 0; i < c->from.mesh.rank; i++)
        part += c->from.placements[i].kind == PIR_PARTIAL ? coordinates[i] : 0;
    PIR_CHECK(pir_tensor_allocate(&PIR_TYPE(PIR_F32, box.size[0], box.size[1]), piece, err));
    float *value = (*piece)->data;
    for (int64_t row = box.start[0]; row < box.start[0] + box.size[0]; row++)
        for (int64_t column = box.start[1]; column < box.start[1] + box.size[1]; column++)
            *value++ = (float)(3 * row + column + part);
    return PIR_OK;
}

static pir_status print_over_ranks(const change *c, pir_reduction reduction, double value, pir_error *err) {
    pir_collective reduce = {PIR_ALL_REDUCE, PIR_F64,         reduction,
                             .count = 1,     .input = &value, .output = &value};
    PIR_CHECK(pir_comm_run(c->comm, NULL, (pir_comm_label){"figure"}, &reduce, err));
    if (pir_comm_rank(c->comm) == 0) printf("%.17g ", value);
    return PIR_OK;
}

static double checksum(const pir_tensor *piece, int process) {
    double sum = 0;
    for (size_t i = 0; i < pir_count(piece); i += CHECKSUM_STRIDE) sum += ((const float *)piece->data)[i];
    return sum * (process + 1);
}

/* The first run is not timed. Like DTensor's, each allocates its result. */
static pir_status time_reshards(const change *c, const pir_dist_tensor *source, pir_error *err) {
    for (long run = 0; run <= c->runs; run++) {
        pir_dist_tensor *result;
        PIR_CHECK(pir_comm_agree(c->comm, PIR_OK, err));
        double start = pir_clock_ms();
        PIR_CHECK(pir_dist_tensor_reshard(source, &c->to, &result, err));
        double figure =
            run ? pir_clock_ms() - start : checksum(pir_dist_tensor_to_local(result), pir_comm_rank(c->comm));
        pir_status status = print_over_ranks(c, run ? PIR_MAX : PIR_SUM, figure, err);
        pir_dist_tensor_free(result);
        PIR_CHECK(status);
    }
    return PIR_OK;
}

static pir_status time_change(const change *c, pir_error *err) {
    pir_tensor *piece;
    pir_dist_tensor *source;
    PIR_CHECK(make_piece(c, &piece, err));
    pir_status status = pir_dist_tensor_from_local(c->comm, &c->from, piece, &source, err);
    if (status == PIR_OK) status = time_reshards(c, source, err);
    pir_dist_tensor_free(source);
    pir_tensor_free(piece);
    return status;
}

static pir_status measure(pir_comm *comm, int count, char **words, pir_arena *arena, pir_error *err) {
    PIR_REQUIRE(err, count >= 2 && (count - 2) % WORDS_PER_CHANGE == 0,
                "wrong usage; start this with bench/run reshard");
    for (char **word = words + 2; word < words + count; word += WORDS_PER_CHANGE) {
        int64_t side = strtoll(word[0], NULL, 10);
        change c = {comm, strtol(words[1], NULL, 10), PIR_TYPE(PIR_F32, side, side)};
        PIR_CHECK(pir_mesh_parse(word[1], arena, &c.from.mesh, err));
        PIR_CHECK(pir_placements_parse(word[2], &c.from.mesh, &c.from, err));
        PIR_CHECK(pir_mesh_parse(word[3], arena, &c.to.mesh, err));
        PIR_CHECK(pir_placements_parse(word[4], &c.to.mesh, &c.to, err));
        PIR_CHECK(strcmp(words[0], "plan") == 0 ? time_plans(&c, err) : time_change(&c, err));
        if (pir_comm_rank(comm) == 0) puts("");
        pir_arena_reset(arena);
    }
    return PIR_OK;
}

int main(int argc, char **argv) {
    pir_comm *comm;
    pir_arena arena = {0};
    pir_error err;
    pir_status status = pir_comm_create(NULL, &comm, &err);
    if (status == PIR_OK) status = measure(comm, argc - 1, argv + 1, &arena, &err);
    if (status != PIR_OK) fprintf(stderr, "%s\n", err.text);
    pir_comm_free(comm);
    pir_arena_free(&arena);
    return status != PIR_OK;
}
