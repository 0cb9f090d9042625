/* Sending rows to the experts of a mixture, and back. Entry j x E + e of a list of counts is about rank j and
 * expert e, of the E that each rank has. */
#include "generated/kernels.h"
#include "kernels/collective/ring.h"
#include "ops/rules.h"

/* Each has its own messages, whose memory and time the limits of a run do not see. */
enum { MOST_EXPERTS = 1024 };

/* Rows in groups: as the counts list them, or by expert and then by rank. */
typedef struct {
    const pir_tensor *counts;
    bool is_by_expert;
} grouping;

static pir_status count_rows(const pir_tensor *counts, int64_t *rows, pir_error *err) {
    *rows = 0;
    for (size_t i = 0; i < pir_count(counts); i++) {
        int64_t count = ((const int64_t *)counts->data)[i];
        PIR_REQUIRE(err, count >= 0, "a count of rows is %" PRId64, count);
        *rows = pir_dim_add(*rows, count);
    }
    return PIR_OK;
}

static int64_t columns_of(const pir_tensor *rows) {
    return rows->type.rank == 2 ? pir_dim(rows, 1) : 1;
}

/* A message for each group, the empty ones too, so that ranks whose counts differ find out. */
static void list_groups(const pir_tensor *rows, grouping groups, size_t ranks, bool is_receive,
                        pir_message *messages) {
    size_t count = pir_count(groups.counts), experts = count / ranks;
    size_t row_bytes = (size_t)columns_of(rows) * pir_dtype_size(rows->type.dtype);
    char *at = rows->data;
    for (size_t i = 0; i < count; i++) {
        size_t entry = groups.is_by_expert ? i % ranks * experts + i / ranks : i;
        size_t bytes = (size_t)((const int64_t *)groups.counts->data)[entry] * row_bytes;
        messages[i] = (pir_message){(int)(entry / experts), is_receive, at, bytes};
        at += bytes;
    }
}

static pir_status exchange_rows(pir_context *ctx, int64_t ring_id, const pir_tensor *x, grouping sent,
                                grouping received, pir_tensor *out, pir_error *err) {
    pir_comm *ring;
    PIR_CHECK(pir_comm_ring(ctx->comm, ring_id, &ring, err));
    size_t ranks = (size_t)pir_comm_size(ring), groups = pir_count(sent.counts);
    PIR_REQUIRE(err, groups % ranks == 0, "%zu counts do not divide among %zu ranks", groups, ranks);
    PIR_REQUIRE(err, groups / ranks <= MOST_EXPERTS, "a rank has %zu experts, over the limit of %d",
                groups / ranks, MOST_EXPERTS);
    int64_t rows;
    PIR_CHECK(count_rows(sent.counts, &rows, err));
    PIR_REQUIRE(err, rows <= pir_dim(x, 0), "the counts send %" PRId64 " rows, but x has %" PRId64, rows,
                pir_dim(x, 0));
    PIR_CHECK(count_rows(received.counts, &rows, err));
    PIR_CHECK(pir_result_allocate(ctx, out, &PIR_TYPE(x->type.dtype, rows, columns_of(x)), err));

    PIR_SCRATCH(ctx, pir_message, messages, 2 * groups, err);
    list_groups(x, sent, ranks, false, messages);
    list_groups(out, received, ranks, true, messages + groups);
    pir_type any_rows = PIR_TYPE(x->type.dtype, PIR_UNKNOWN, columns_of(x));
    PIR_CHECK(pir_comm_link_devices(ring, ctx->stream, err));
    return pir_comm_exchange(ring, ctx->stream, pir_ring_label(ctx, &any_rows), messages, 2 * groups, err);
}

pir_status pir_global_scatter_any_portable(pir_context *ctx, const pir_global_scatter_args *a,
                                           pir_error *err) {
    return exchange_rows(ctx, a->ring_id, a->x, (grouping){a->local_count, false},
                         (grouping){a->global_count, true}, a->out, err);
}

pir_status pir_global_gather_any_portable(pir_context *ctx, const pir_global_gather_args *a, pir_error *err) {
    return exchange_rows(ctx, a->ring_id, a->x, (grouping){a->global_count, true},
                         (grouping){a->local_count, false}, a->out, err);
}
