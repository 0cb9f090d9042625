#include "cli/reshard_report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/print.h"
#include "devices/comm.h"
#include "sharding/collective.h"
#include "sharding/traffic.h"

enum { MOST_ROWS = 16, MOST_PEERS = 6, MOST_STEPS = 4, MOST_JSON_RANKS = 1 << 20 };

/* A rank of either mesh. */
typedef struct {
    int64_t process, received;
    int64_t from_seat, to_seat; /* or -1 */
} row;

typedef struct {
    pir_arena *arena;
    pir_routes routes;
    row *rows; /* by process */
    size_t row_count, busiest;
    int64_t total, bound;
    const char *steps[MOST_STEPS];
    size_t step_count;
} report;

static int compare_rows(const void *a, const void *b) {
    int64_t first = ((const row *)a)->process, second = ((const row *)b)->process;
    return (first > second) - (first < second);
}

static pir_status list_rows(report *r, const int64_t *measured, pir_error *err) {
    const pir_tiling *from = &r->routes.from, *to = &r->routes.to;
    int64_t *planned = NULL;
    if (!measured) PIR_CHECK(pir_reshard_traffic(&r->routes, r->arena, &planned, err));
    r->rows = PIR_NEW(r->arena, row, (size_t)(from->seat_count + to->seat_count));
    if (!r->rows) return pir_out_of_memory(err);
    for (int64_t seat = 0; seat < from->seat_count; seat++)
        r->rows[r->row_count++] = (row){from->processes[seat], 0, seat, -1};
    for (int64_t seat = 0; seat < to->seat_count; seat++) {
        int64_t from_seat = r->routes.source_seats[seat];
        row *filled = from_seat >= 0 ? &r->rows[from_seat] : &r->rows[r->row_count++];
        *filled = (row){to->processes[seat], planned ? planned[seat] : 0, from_seat, seat};
    }
    qsort(r->rows, r->row_count, sizeof *r->rows, compare_rows);
    for (size_t i = 0; i < r->row_count; i++) {
        if (measured) r->rows[i].received = measured[r->rows[i].process];
        r->total += r->rows[i].received;
        if (r->rows[i].received > r->rows[r->busiest].received) r->busiest = i;
    }
    return PIR_OK;
}

static const char *plural(int64_t count) {
    return count == 1 ? "" : "s";
}

static const char *first_step(const report *r) {
    const pir_routes *routes = &r->routes;
    pir_native_collective native;
    if (!r->total) return "local: each rank makes its piece from what it holds";
    if (pir_find_collective(routes, &native)) {
        int64_t groups = (int64_t)pir_mesh_size(native.mesh) / native.group_size;
        return pir_arena_format(r->arena, "%s: in %" PRId64 " group%s of %" PRId64 " ranks",
                                pir_collective_name(native.kind), groups, plural(groups), native.group_size);
    }
    if (routes->from.parts == 1)
        return "send_recv: each rank receives the boxes that it lacks from ranks that hold them";
    return pir_arena_format(r->arena,
                            "send_recv: the %" PRId64
                            " parts of each element meet on a rank that needs it, which takes their %s",
                            routes->from.parts, pir_reduction_name(routes->from.reduction));
}

static pir_status list_steps(report *r, pir_error *err) {
    const pir_routes *routes = &r->routes;
    pir_native_collective native;
    r->steps[r->step_count++] = first_step(r);
    if (r->total && routes->from.parts > 1 && routes->to.copies > 1 && !pir_find_collective(routes, &native))
        r->steps[r->step_count++] = "send_recv: that rank forwards the result to the others that need it";
    if (routes->to.parts > 1)
        r->steps[r->step_count++] = pir_arena_format(
            r->arena, "local: the parts that were not given an element hold what leaves its %s unchanged",
            pir_reduction_name(routes->to.reduction));
    for (size_t i = 0; i < r->step_count; i++)
        if (!r->steps[i]) return pir_out_of_memory(err);
    return PIR_OK;
}

/* Among the slices and parts, which users need not tell apart. */
static int64_t part_at(const pir_tiling *tiling, int64_t number, pir_box *box) {
    pir_seat seat = pir_seat_of(tiling, number);
    pir_tiling_box(tiling, seat.tile, box);
    return seat.slice * tiling->parts + seat.part;
}

/* ---- For people ---- */

static void put_piece(pir_text *out, const pir_tiling *tiling, int64_t seat) {
    if (seat < 0) {
        pir_text_put(out, "-");
        return;
    }
    pir_box box;
    int64_t part = part_at(tiling, seat, &box);
    pir_text_put(out, "[");
    for (int i = 0; i < tiling->rank; i++)
        pir_text_printf(out, "%s%" PRId64 ":%" PRId64, i ? ", " : "", box.start[i],
                        box.start[i] + box.size[i]);
    pir_text_put(out, "]");
    if (tiling->slices * tiling->parts > 1) pir_text_printf(out, " part %" PRId64, part);
}

static void pad(pir_text *out, size_t start, int width) {
    int room = width - (int)(out->length - start);
    pir_text_printf(out, "%*s", room > 2 ? room : 2, "");
}

/* Room for the longest piece, and a gap. */
static int piece_width(const report *r) {
    const pir_type *global = r->routes.reshard.global;
    int width = 2;
    for (int i = 0; i < global->rank; i++) width += 2 * snprintf(NULL, 0, "%" PRId64, global->dims[i]) + 3;
    int64_t parts =
        pir_most(r->routes.from.slices * r->routes.from.parts, r->routes.to.slices * r->routes.to.parts);
    if (parts > 1) width += snprintf(NULL, 0, " part %" PRId64, parts);
    return (int)pir_most(width, 8);
}

static void put_peer(pir_text *out, int peer, int *named, size_t *count) {
    for (size_t i = 0; i < *count && i < MOST_PEERS; i++)
        if (named[i] == peer) return;
    if (*count < MOST_PEERS) pir_text_printf(out, "%s%d", *count ? ", " : "  ", named[*count] = peer);
    if ((*count)++ == MOST_PEERS) pir_text_put(out, ", ...");
}

static pir_status put_peers(pir_text *out, const report *r, int64_t process, pir_error *err) {
    pir_reshard_plan plan;
    PIR_CHECK(pir_plan_reshard(&r->routes.reshard, process, r->arena, &plan, err));
    int named[MOST_PEERS] = {0};
    size_t count = 0;
    for (const pir_step *step = plan.steps; step < plan.steps + plan.step_count; step++) {
        bool is_from_root = r->routes.from.seat_count == 1;
        for (size_t i = 0; i < step->group_size; i++)
            if (step->group[i] != process && (!is_from_root || (int)i == step->root))
                put_peer(out, step->group[i], named, &count);
        for (size_t i = 0; !step->group && i < step->move_count; i++)
            if (pir_move_receives(&step->moves[i]) && step->moves[i].peer != process)
                put_peer(out, step->moves[i].peer, named, &count);
    }
    return PIR_OK;
}

static pir_status put_row(pir_text *out, const report *r, const row *rank, pir_error *err) {
    pir_text_printf(out, "%6" PRId64 "  ", rank->process);
    size_t start = out->length;
    put_piece(out, &r->routes.from, rank->from_seat);
    pad(out, start, piece_width(r));
    start = out->length;
    put_piece(out, &r->routes.to, rank->to_seat);
    pad(out, start, piece_width(r));
    pir_text_printf(out, "%14" PRId64, rank->received);
    if (rank->received) PIR_CHECK(put_peers(out, r, rank->process, err));
    pir_text_put(out, "\n");
    return PIR_OK;
}

/* Of a large job: the first ranks, the busiest and the last. */
static pir_status put_rows(pir_text *out, const report *r, pir_error *err) {
    pir_text_printf(out, "\n%6s  %-*s%-*s%14s  from\n", "rank", piece_width(r), "before", piece_width(r),
                    "after", "bytes received");
    for (size_t i = 0, skipped = 0; i < r->row_count; i++) {
        if (r->row_count > MOST_ROWS && i >= MOST_ROWS / 2 && i != r->busiest && i != r->row_count - 1) {
            skipped++;
            continue;
        }
        if (skipped) pir_text_printf(out, "%6s  (%zu more; --json lists them)\n", "...", skipped);
        skipped = 0;
        PIR_CHECK(put_row(out, r, &r->rows[i], err));
    }
    return PIR_OK;
}

static pir_status put_report(pir_text *out, const report *r, pir_error *err) {
    const pir_reshard *reshard = &r->routes.reshard;
    pir_text_printf(out, "%s\n  from ", PIR_DESCRIBE(reshard->global));
    pir_sharding_describe(out, reshard->from);
    pir_text_put(out, "\n  to   ");
    pir_sharding_describe(out, reshard->to);
    pir_text_put(out, "\n\n");
    for (size_t i = 0; i < r->step_count; i++) pir_text_printf(out, "step %zu  %s\n", i + 1, r->steps[i]);
    PIR_CHECK(put_rows(out, r, err));
    pir_text_printf(out, "\nreceived     %" PRId64 " bytes\nlower bound  %" PRId64 " bytes%s\n", r->total,
                    r->bound,
                    r->routes.to.parts > 1 ? " (no other is known for a partial target)"
                    : r->routes.kept_axes  ? " (within the slices of the partial axes that are kept)"
                                           : "");
    return PIR_OK;
}

/* ---- For programs ---- */

static json_t *json_piece(const pir_tiling *tiling, int64_t seat) {
    if (seat < 0) return json_null();
    pir_box box;
    int64_t part = part_at(tiling, seat, &box);
    json_t *start = json_array(), *size = json_array();
    for (int i = 0; i < tiling->rank; i++) {
        start = pir_json_append(start, json_integer(box.start[i]));
        size = pir_json_append(size, json_integer(box.size[i]));
    }
    return json_pack("{so so sI}", "start", start, "shape", size, "part", (json_int_t)part);
}

static json_t *json_sharding(const pir_sharding *sharding) {
    pir_text mesh = {0}, placements = {0};
    pir_mesh_print(&mesh, &sharding->mesh);
    pir_placements_print(&placements, sharding);
    json_t *value = mesh.failed || placements.failed ? NULL
                                                     : json_pack("{ss ss}", "mesh", pir_text_string(&mesh),
                                                                 "placements", pir_text_string(&placements));
    pir_text_release(&mesh);
    pir_text_release(&placements);
    return value;
}

static pir_status put_json(pir_text *out, const report *r, int job_size, pir_error *err) {
    const pir_reshard *reshard = &r->routes.reshard;
    int64_t rank_count = pir_most(job_size, r->rows[r->row_count - 1].process + 1);
    PIR_REQUIRE(err, rank_count <= MOST_JSON_RANKS,
                "--json lists every rank from 0, and so takes ranks below %d", MOST_JSON_RANKS);
    json_t *steps = json_array(), *received = json_array(), *pieces = json_array();
    for (size_t i = 0; i < r->step_count; i++) steps = pir_json_append(steps, json_string(r->steps[i]));
    for (int64_t process = 0, next = 0; process < rank_count; process++) {
        const row *rank =
            next < (int64_t)r->row_count && r->rows[next].process == process ? &r->rows[next++] : NULL;
        received = pir_json_append(received, json_integer(rank ? rank->received : 0));
        if (rank)
            pieces = pir_json_append(pieces, json_pack("{sI so so}", "rank", (json_int_t)process, "before",
                                                       json_piece(&r->routes.from, rank->from_seat), "after",
                                                       json_piece(&r->routes.to, rank->to_seat)));
    }
    return print_json(out,
                      json_pack("{si ss so so so so so sI sI so}", "version", 1, "dtype",
                                pir_dtype_name(reshard->global->dtype), "shape", json_shape(reshard->global),
                                "from", json_sharding(reshard->from), "to", json_sharding(reshard->to),
                                "steps", steps, "received_bytes", received, "total_bytes",
                                (json_int_t)r->total, "bound_bytes", (json_int_t)r->bound, "pieces", pieces),
                      err);
}

pir_status report_reshard(arguments *args, const pir_reshard *reshard, const int64_t *measured, pir_text *out,
                          pir_error *err) {
    if (pir_comm_rank(args->comm) != 0) return PIR_OK;
    report r = {&args->arena};
    PIR_CHECK(pir_routes_make(reshard, r.arena, &r.routes, err));
    r.bound = pir_reshard_bound(&r.routes);
    PIR_CHECK(list_rows(&r, measured, err));
    PIR_CHECK(list_steps(&r, err));
    return GIVEN(args, JSON) ? put_json(out, &r, pir_comm_size(args->comm), err) : put_report(out, &r, err);
}
