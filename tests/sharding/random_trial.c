#include "tests/random.h"
#include "tests/sharding/trial.h"

typedef struct {
    uint64_t state;
    int job_size;
    pir_arena *arena;
} dice;

static int roll(dice *d, int sides) {
    return (int)(next_random(&d->state) % (uint32_t)sides);
}

static void shuffle(dice *d, int64_t *items, int count) {
    for (int i = count - 1; i > 0; i--) {
        int j = roll(d, i + 1);
        int64_t item = items[i];
        items[i] = items[j];
        items[j] = item;
    }
}

static pir_mesh random_mesh(dice *d) {
    pir_mesh mesh = {1 + roll(d, 3)};
    int room = d->job_size;
    for (int i = 0; i < mesh.rank; room /= (int)mesh.dims[i++]) {
        int most = mesh.rank > 1 && room > 4 ? 4 : room;
        mesh.dims[i] = most > 1 && roll(d, 8) ? 2 + roll(d, most - 1) : 1;
    }
    shuffle(d, mesh.dims, mesh.rank);
    int64_t *processes = PIR_NEW(d->arena, int64_t, (size_t)d->job_size);
    for (int i = 0; i < d->job_size; i++) processes[i] = i;
    if (roll(d, 2)) shuffle(d, processes, d->job_size);
    mesh.processes = processes;
    return mesh;
}

/* The same mesh, its ranks in another order, one of its ranks, one of its slices, or any other. */
static pir_mesh related_mesh(dice *d, pir_mesh mesh) {
    int size = (int)pir_mesh_size(&mesh), choice = roll(d, 10);
    int64_t *processes = pir_arena_copy(d->arena, mesh.processes, (size_t)size, sizeof *processes);
    if (choice < 4) return mesh;
    if (choice > 6) return random_mesh(d);
    mesh.processes = processes;
    if (choice == 4) shuffle(d, processes, size);
    if (choice == 5) mesh = (pir_mesh){1, {1}, processes + roll(d, size)};
    if (choice == 6) {
        mesh.processes += roll(d, (int)mesh.dims[0]) * (size / mesh.dims[0]);
        mesh.dims[0] = 1;
    }
    return mesh;
}

static pir_reduction random_reduction(dice *d, pir_dtype dtype) {
    for (;;) {
        pir_reduction reduction = (pir_reduction)roll(d, PIR_REDUCTION_COUNT);
        if (pir_check_reduction(dtype, reduction, NULL) == PIR_OK) return reduction;
    }
}

static pir_placement random_placement(dice *d, const pir_type *global, pir_reduction reduction,
                                      int partial_in_8) {
    if (roll(d, 8) < partial_in_8) return (pir_placement){PIR_PARTIAL, .reduction = reduction};
    if (global->rank && roll(d, 3)) return (pir_placement){PIR_SHARDED, roll(d, global->rank)};
    return (pir_placement){PIR_REPLICATED};
}

/* Some lengths divide evenly, which the collectives need. */
static pir_type random_type(dice *d) {
    static const int64_t even[] = {4, 6, 8, 12, 16};
    pir_type type = {(pir_dtype)(PIR_BOOL + roll(d, PIR_C128)), roll(d, 12) ? 1 + roll(d, 3) : 0};
    bool is_even = roll(d, 2);
    for (int i = 0; i < type.rank; i++)
        type.dims[i] = is_even       ? even[roll(d, type.rank == 3 ? 3 : 5)]
                       : roll(d, 30) ? 1 + roll(d, type.rank == 1 ? 40 : 9)
                                     : 0;
    return type;
}

trial random_trial(uint64_t seed, int job_size, pir_arena *arena) {
    static const int64_t message_bytes[] = {0, 24, 1 << 20};
    dice d = {scrambled_seed(seed), job_size, arena};
    trial t = {random_type(&d)};
    pir_mesh first = random_mesh(&d), second = related_mesh(&d, first);
    bool is_swapped = roll(&d, 2);
    t.from.mesh = is_swapped ? second : first;
    t.to.mesh = is_swapped ? first : second;

    pir_reduction before = random_reduction(&d, t.global.dtype);
    pir_reduction after = roll(&d, 3) ? before : random_reduction(&d, t.global.dtype);
    for (int i = 0; i < t.from.mesh.rank; i++)
        t.from.placements[i] = random_placement(&d, &t.global, before, 3);
    for (int i = 0; i < t.to.mesh.rank; i++) {
        bool stays = i < t.from.mesh.rank && before == after && !roll(&d, 3);
        t.to.placements[i] = stays ? t.from.placements[i] : random_placement(&d, &t.global, after, 1);
    }
    if (roll(&d, 4)) t.limits.round_bytes = 64 << roll(&d, 6);
    if (t.limits.round_bytes) t.limits.message_bytes = message_bytes[roll(&d, 3)];
    return t;
}
