#include "cli/sharding.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "cli/print.h"
#include "devices/comm.h"
#include "passes/sharding/passes.h"
#include "runtime/model.h"

static pir_status set_mesh(arguments *args, const char *text, pir_error *err) {
    sharding_arguments *own = args->own;
    return pir_mesh_parse(text, &args->arena, &own->mesh, err);
}

static pir_status add_shard(arguments *args, const char *text, pir_error *err) {
    sharding_arguments *own = args->own;
    const char *equals = strrchr(text, '=');
    PIR_REQUIRE(err, equals && equals > text, "expected a name and placements, such as x=S0,R, not '%s'",
                text);
    const char *name = pir_arena_substring(&args->arena, text, (size_t)(equals - text));
    own->shards = pir_arena_grow(&args->arena, own->shards, own->shard_count, sizeof *own->shards);
    if (!name || !own->shards) return pir_out_of_memory(err);
    for (size_t i = 0; i < own->shard_count; i++)
        PIR_REQUIRE(err, strcmp(own->shards[i].name, name) != 0, "'%s' is given twice", name);
    own->shards[own->shard_count++] = (shard_argument){name, equals + 1};
    return PIR_OK;
}

static pir_status set_rank(arguments *args, const char *text, pir_error *err) {
    sharding_arguments *own = args->own;
    int64_t rank;
    PIR_CHECK(parse_number(text, 0, INT_MAX - 1, &rank, err));
    own->rank = (int)rank;
    own->has_rank = true;
    return PIR_OK;
}

const command_option sharding_options[] = {
    {"--mesh", NULL, "2x2", set_mesh, "the shape of the mesh of ranks, and optionally ':' and its ranks"},
    {"--shard", NULL, "NAME=S0,R", add_shard, "how an input or a weight lies along each axis of the mesh"},
    {"--rank", NULL, "N", set_rank, "makes a sharded program the one that this rank runs"},
};

pir_status check_sharding_options(arguments *args, pir_error *err) {
    const sharding_arguments *own = args->own;
    PIR_REQUIRE(err, own->mesh.rank || !own->shard_count, "--shard needs a --mesh, such as --mesh 2x2");
    PIR_REQUIRE(err, own->shard_count || !own->mesh.rank, "--mesh needs a --shard, such as --shard x=S0,R");
    for (size_t i = 0; i < own->shard_count; i++) {
        shard_argument *shard = &own->shards[i];
        PIR_TRY(err, pir_placements_parse(shard->placements, &own->mesh, &shard->sharding, err), "--shard %s",
                shard->name);
    }
    return PIR_OK;
}

pir_status apply_shards(const sharding_arguments *sharding, pir_program *program, pir_error *err) {
    for (size_t i = 0; i < sharding->shard_count; i++) {
        const shard_argument *shard = &sharding->shards[i];
        PIR_TRY(err, pir_shard_source(program, shard->name, &shard->sharding, err), "--shard %s=%s",
                shard->name, shard->placements);
    }
    return PIR_OK;
}

/* ---- The report ---- */

enum { EXCHANGE = PIR_BARRIER + 1, CALL_KINDS }; /* grouped sends and receives count as one more kind */

struct rank_report {
    uint64_t weight_bytes, received_bytes, calls[CALL_KINDS];
};

static const char *call_name(int kind) {
    return kind == EXCHANGE ? "exchange" : pir_collective_name((pir_collective_kind)kind);
}

pir_status gather_rank_reports(arguments *args, const pir_model *model, const rank_report **reports,
                               pir_error *err) {
    rank_report own = {model->weight_bytes, pir_comm_received_bytes(args->comm)};
    for (int kind = 0; kind < EXCHANGE; kind++)
        own.calls[kind] = pir_comm_call_count(args->comm, (pir_collective_kind)kind);
    own.calls[EXCHANGE] = pir_comm_exchange_count(args->comm);
    rank_report *all = PIR_NEW(&args->arena, rank_report, (size_t)pir_comm_size(args->comm));
    if (!all) return pir_out_of_memory(err);
    *reports = all;
    pir_collective gather = {PIR_ALL_GATHER, PIR_U8, .count = sizeof own, .input = &own, .output = all};
    return pir_comm_run(args->comm, NULL, (pir_comm_label){"the report of the run"}, &gather, err);
}

void print_rank_reports(pir_text *out, const rank_report *reports, int count) {
    for (int rank = 0; rank < count; rank++) {
        const rank_report *r = &reports[rank];
        pir_text_printf(out, "rank %d: %" PRIu64 " bytes of weights, %" PRIu64 " bytes received", rank,
                        r->weight_bytes, r->received_bytes);
        for (int kind = 0; kind < CALL_KINDS; kind++)
            if (r->calls[kind]) pir_text_printf(out, ", %" PRIu64 " x %s", r->calls[kind], call_name(kind));
        pir_text_put(out, "\n");
    }
}

static json_t *json_calls(const rank_report *r) {
    json_t *calls = json_object();
    for (int kind = 0; kind < CALL_KINDS; kind++) {
        if (!r->calls[kind] ||
            !json_object_set_new(calls, call_name(kind), json_integer((json_int_t)r->calls[kind])))
            continue;
        json_decref(calls);
        return NULL;
    }
    return calls;
}

json_t *json_rank_reports(const rank_report *reports, int count) {
    json_t *list = json_array();
    for (const rank_report *r = reports; r < reports + count; r++)
        list = pir_json_append(list, json_pack("{sIsIso}", "weight_bytes", (json_int_t)r->weight_bytes,
                                               "received_bytes", (json_int_t)r->received_bytes, "collectives",
                                               json_calls(r)));
    return list;
}
