/* Collectives and messages on the device, beside the same calls on the host. */
#include "base/clock.h"
#include "cli/conformance/suite.h"
#include "devices/box.h"
#include "devices/collective_kind.h"

static const pir_comm_label label = {"the conformance check"};

static pir_status poll_until_done(const pir_comm_table *table, void *transport, void *request,
                                  pir_error *err) {
    bool done = false;
    for (double start = pir_clock_ms(); !done && pir_clock_ms() - start < TRIAL_PATIENCE_MS;)
        PIR_CHECK(table->poll(transport, request, &done, err));
    PIR_REQUIRE(err, done, "a request is never done");
    return PIR_OK;
}

/* With one rank, every collective is a copy. */
static pir_status check_alone(trial *t, void *transport, pir_collective c, pir_error *err) {
    const pir_comm_table *table = t->device->table->comm;
    if (!table->supports(transport, &c)) return PIR_OK;
    size_t size = c.count * pir_dtype_size(c.dtype);
    const void *input = seeded_elements(t, c.dtype, c.count, 1 + c.kind);
    void *request = NULL;
    PIR_CHECK(upload(t, t->buffers[0].data, input, size, err));
    PIR_CHECK(table->start(transport, &c, t->stream->handle, &request, err));
    if (request) PIR_CHECK(poll_until_done(table, transport, request, err));
    return expect_on_device(t, c.output, input, size, "it", err);
}

static pir_status check_all_alone(trial *t, void *transport, pir_error *err) {
    PIR_CHECK(poll_until_done(t->device->table->comm, transport, NULL, err));
    for (pir_dtype dtype = PIR_BOOL; dtype < PIR_DTYPE_COUNT; dtype++)
        for (pir_collective_kind kind = PIR_ALL_REDUCE; kind <= PIR_BARRIER; kind++) {
            pir_collective c = {kind, dtype, .count = kind == PIR_BARRIER ? 0 : 1001, t->buffers[0].data,
                                t->buffers[1].data};
            PIR_TRY(err, check_alone(t, transport, c, err), "%s of %s", pir_collective_name(kind),
                    pir_dtype_name(dtype));
        }
    return PIR_OK;
}

pir_status check_lone_communicator(trial *t, pir_error *err) {
    const pir_device_table *table = t->device->table;
    if (!table->comm) return pir_fail(err, PIR_UNSUPPORTED, "the device has none");
    char id[PIR_COMM_ID_BYTES] = "";
    void *transport;
    PIR_CHECK(table->make_comm_id(t->device->handle, id, err));
    PIR_CHECK(table->connect(t->device->handle, id, 0, 1, &transport, err));
    pir_status status = check_all_alone(t, transport, err);
    table->comm->close(transport, status != PIR_OK);
    return status;
}

static pir_status require_ranks(const trial *t, pir_error *err) {
    if (pir_comm_size(t->comm) > 1) return PIR_OK;
    return pir_fail(err, PIR_UNSUPPORTED, "it takes several ranks; run it under mpirun");
}

static pir_status check_collective(trial *t, pir_collective c, bool in_place, pir_error *err) {
    size_t count = c.count * (size_t)pir_comm_size(t->comm), size = count * pir_dtype_size(c.dtype);
    void *input = seeded_elements(t, c.dtype, count, (uint64_t)pir_comm_rank(t->comm) + 1);
    void *output = in_place ? input : seeded_elements(t, c.dtype, count, 0);
    void *target = t->buffers[!in_place].data;
    PIR_CHECK(upload(t, t->buffers[0].data, input, size, err));
    PIR_CHECK(upload(t, target, output, size, err));
    c.input = input;
    c.output = output;
    PIR_CHECK(pir_comm_run(t->comm, NULL, label, &c, err));
    c.input = t->buffers[0].data;
    c.output = target;
    PIR_CHECK(pir_comm_run(t->comm, t->stream, label, &c, err));
    bool unspecified = (c.kind == PIR_REDUCE || c.kind == PIR_GATHER) && pir_comm_rank(t->comm) != c.root;
    return pir_comm_agree(t->comm, expect_on_device(t, target, output, unspecified ? 0 : size, "it", err),
                          err);
}

static pir_status check_kind(trial *t, pir_collective c, pir_error *err) {
    bool reduces = pir_collective_reduces(c.kind);
    /* Averages and products of many ranks round, and a device may round them in another order. */
    bool few_ranks = pir_comm_size(t->comm) <= 4;
    for (c.reduction = PIR_SUM; c.reduction <= (reduces ? PIR_ALL : PIR_SUM); c.reduction++) {
        if (reduces && pir_check_reduction(c.dtype, c.reduction, NULL) != PIR_OK) continue;
        if (c.reduction == PIR_PRODUCT && !few_ranks) continue;
        if (c.reduction == PIR_AVERAGE && (!few_ranks || pir_comm_size(t->comm) == 3)) continue;
        for (int in_place = 0; in_place <= (c.kind == PIR_ALL_REDUCE || c.kind == PIR_BROADCAST); in_place++)
            PIR_TRY(err, check_collective(t, c, in_place, err), "%s of %s, for %s",
                    pir_collective_name(c.kind), pir_dtype_name(c.dtype), pir_reduction_name(c.reduction));
    }
    return PIR_OK;
}

pir_status check_collectives(trial *t, pir_error *err) {
    enum { FEW = 37, MANY = 50000 };
    PIR_CHECK(require_ranks(t, err));
    int ranks = pir_comm_size(t->comm);
    for (pir_collective_kind kind = PIR_ALL_REDUCE; kind <= PIR_BARRIER; kind++) {
        for (pir_dtype dtype = PIR_BOOL; dtype < PIR_DTYPE_COUNT; dtype++) {
            size_t count = kind == PIR_BARRIER ? 0 : dtype == PIR_F32 ? MANY : FEW;
            size_t most = TRIAL_BYTES / pir_dtype_size(dtype) / (size_t)ranks;
            pir_collective c = {kind, dtype, .root = ranks - 1, .count = count < most ? count : most};
            PIR_CHECK(check_kind(t, c, err));
            pir_arena_reset(&t->arena);
        }
    }
    return PIR_OK;
}

pir_status check_messages(trial *t, pir_error *err) {
    enum { SIZE = 100003 };
    PIR_CHECK(require_ranks(t, err));
    int rank = pir_comm_rank(t->comm), ranks = pir_comm_size(t->comm), before = (rank + ranks - 1) % ranks;
    pir_message ring[] = {{(rank + 1) % ranks, false, t->buffers[0].data, SIZE},
                          {before, true, t->buffers[1].data, SIZE}};
    PIR_CHECK(upload(t, t->buffers[0].data, seeded_elements(t, PIR_U8, SIZE, (uint64_t)rank), SIZE, err));
    PIR_CHECK(pir_comm_exchange(t->comm, t->stream, label, ring, PIR_COUNT(ring), err));
    return expect_on_device(t, t->buffers[1].data, seeded_elements(t, PIR_U8, SIZE, (uint64_t)before), SIZE,
                            "a message to the next rank", err);
}
