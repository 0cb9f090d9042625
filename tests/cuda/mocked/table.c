/* The CUDA plug-in's table, against the mocks. This is rank 1 of 3, on device 2. */
#include <string.h>

#include "devices/stream.h"
#include "tests/cuda/mocked/calls.h"

static pir_error error;
static pir_device device;
static pir_stream *stream; /* 0x1000 */
static void *transport;    /* 0x2000 */

static pir_status finish(void *request) {
    bool done = false;
    PIR_CHECK(device.table->comm->poll(transport, request, &done, &error));
    assert_true(done);
    return PIR_OK;
}

static pir_status open_all(void) {
    const pir_device_table *table = pir_device_plugin();
    char id[PIR_COMM_ID_BYTES];
    void *made;
    PIR_CHECK(table->open(2, &(pir_device_settings){0}, &made, &error));
    device = (pir_device){table, made, "cuda:2"};
    PIR_CHECK(pir_stream_create(&device, &stream, &error));
    PIR_CHECK(table->make_comm_id(device.handle, id, &error));
    PIR_CHECK(table->connect(device.handle, id, 1, 3, &made, &error));
    transport = made;
    return finish(NULL);
}

static void close_all(bool abandon) {
    if (transport) device.table->comm->close(transport, abandon);
    pir_stream_free(stream);
    if (device.handle) device.table->close(device.handle);
    device.handle = transport = stream = NULL;
    assert_int_equal(mocks.live_objects, 0);
    assert_int_equal(mocks.open_groups, 0);
}

static int set_up(void **state) {
    mocks = (mock_state){0};
    pir_status status = open_all();
    mocks.checks_lines = true;
    return status != PIR_OK;
}

static int tear_down(void **state) {
    mocks.checks_lines = false;
    close_all(false);
    return 0;
}

static pir_status run(pir_collective c) {
    void *request;
    PIR_CHECK(device.table->comm->start(transport, &c, stream->handle, &request, &error));
    return finish(request);
}

static const struct {
    pir_collective call;
    const char *lines[8];
} collectives[] = {
    {{PIR_ALL_REDUCE, PIR_F32, PIR_SUM, 0, 5, AT(0x100), AT(0x100)},
     {"ncclAllReduce(0x100, 0x100, 5 float32, sum, 0x1000)"}},
    {{PIR_ALL_REDUCE, PIR_BF16, PIR_AVERAGE, 0, 3000000000, AT(0x100), AT(0x200)},
     {"ncclAllReduce(0x100, 0x200, 3000000000 bfloat16, avg, 0x1000)"}},
    {{PIR_REDUCE, PIR_U64, PIR_PRODUCT, 2, 5, AT(0x100), AT(0x200)},
     {"ncclReduce(0x100, 0x200, 5 uint64, prod, root 2, 0x1000)"}},
    {{PIR_REDUCE_SCATTER, PIR_F16, PIR_MIN, 0, 4, AT(0x100), AT(0x108)},
     {"ncclReduceScatter(0x100, 0x108, 4 float16, min, 0x1000)"}},
    {{PIR_ALL_REDUCE, PIR_BOOL, PIR_SUM, 0, 5, AT(0x100), AT(0x200)},
     {"ncclAllReduce(0x100, 0x200, 5 uint8, max, 0x1000)"}},
    {{PIR_ALL_REDUCE, PIR_BOOL, PIR_ALL, 0, 5, AT(0x100), AT(0x200)},
     {"ncclAllReduce(0x100, 0x200, 5 uint8, min, 0x1000)"}},
    {{PIR_ALL_REDUCE, PIR_C128, PIR_SUM, 0, 5, AT(0x100), AT(0x200)},
     {"ncclAllReduce(0x100, 0x200, 10 float64, sum, 0x1000)"}},
    {{PIR_ALL_GATHER, PIR_C64, PIR_SUM, 0, 2, AT(0x110), AT(0x100)},
     {"ncclAllGather(0x110, 0x100, 16 uint8, 0x1000)"}},
    {{PIR_BROADCAST, PIR_I16, PIR_SUM, 0, 3, NULL, AT(0x100)},
     {"ncclBroadcast(0x100, 0x100, 6 uint8, root 0, 0x1000)"}},
    {{PIR_REDUCE_SCATTER, PIR_I16, PIR_MAX, 0, 4, AT(0x100), AT(0x200)},
     {"cudaMallocAsync(48, 0x1000)", "cudaMemsetAsync(0x3000, 0, 48, 0x1000)",
      "cudaMemcpy2DAsync(0x3002, 4, 0x100, 2, 2, 12, 0x1000)",
      "ncclReduceScatter(0x3000, 0x3010, 4 int32, max, 0x1000)",
      "cudaMemcpy2DAsync(0x200, 2, 0x3012, 4, 2, 4, 0x1000)", "cudaFreeAsync(0x3000)"}},
    {{PIR_BARRIER},
     {"cudaMallocAsync(1, 0x1000)", "cudaMemsetAsync(0x4000, 0, 1, 0x1000)",
      "ncclAllReduce(0x4000, 0x4000, 1 uint8, sum, 0x1000)", "cudaFreeAsync(0x4000)"}},
    {{PIR_GATHER, PIR_I32, PIR_SUM, 1, 4, AT(0x210), AT(0x200)},
     {"ncclGroupStart()", "ncclRecv(0x200, 16 uint8, peer 0, 0x1000)",
      "ncclRecv(0x220, 16 uint8, peer 2, 0x1000)", "ncclGroupEnd()"}},
    {{PIR_GATHER, PIR_I32, PIR_SUM, 2, 4, AT(0x100)},
     {"ncclGroupStart()", "ncclSend(0x100, 16 uint8, peer 2, 0x1000)", "ncclGroupEnd()"}},
    {{PIR_SCATTER, PIR_I32, PIR_SUM, 1, 4, AT(0x100), AT(0x110)},
     {"ncclGroupStart()", "ncclSend(0x100, 16 uint8, peer 0, 0x1000)",
      "ncclSend(0x120, 16 uint8, peer 2, 0x1000)", "ncclGroupEnd()"}},
    {{PIR_SCATTER, PIR_I32, PIR_SUM, 0, 4, NULL, AT(0x200)},
     {"ncclGroupStart()", "ncclRecv(0x200, 16 uint8, peer 0, 0x1000)", "ncclGroupEnd()"}},
    {{PIR_ALL_TO_ALL, PIR_F64, PIR_SUM, 0, 2, AT(0x100), AT(0x200)},
     {"ncclGroupStart()", "ncclSend(0x100, 16 uint8, peer 0, 0x1000)",
      "ncclRecv(0x200, 16 uint8, peer 0, 0x1000)", "ncclSend(0x110, 16 uint8, peer 1, 0x1000)",
      "ncclRecv(0x210, 16 uint8, peer 1, 0x1000)", "ncclSend(0x120, 16 uint8, peer 2, 0x1000)",
      "ncclRecv(0x220, 16 uint8, peer 2, 0x1000)", "ncclGroupEnd()"}},
};

static const pir_message messages[] = {{0, false, AT(0x100), 7}, {2, true, AT(0x200), 9}};

static void collectives_have_nccls_counts_types_and_offsets(void **state) {
    for (size_t i = 0; i < PIR_COUNT(collectives); i++) {
        for (size_t k = 0; k < PIR_COUNT(collectives[i].lines) && collectives[i].lines[k]; k++)
            EXPECT(collectives[i].lines[k]);
        assert_true(device.table->comm->supports(transport, &collectives[i].call));
        assert_int_equal(run(collectives[i].call), PIR_OK);
    }
    assert_false(
        device.table->comm->supports(transport, &(pir_collective){PIR_ALL_REDUCE, PIR_I32, PIR_AVERAGE}));
    assert_false(
        device.table->comm->supports(transport, &(pir_collective){PIR_REDUCE, PIR_C64, PIR_PRODUCT}));
}

static void messages_are_one_group_on_the_side_stream_between_two_events(void **state) {
    void *side, *request;
    EXPECT("cudaStreamCreateWithFlags()");
    EXPECT("cudaEventCreateWithFlags()");
    EXPECT("cudaEventRecord(0x4000, 0x1000)");
    EXPECT("cudaStreamWaitEvent(0x3000, 0x4000)");
    EXPECT("ncclGroupStart()");
    EXPECT("ncclSend(0x100, 7 uint8, peer 0, 0x3000)");
    EXPECT("ncclRecv(0x200, 9 uint8, peer 2, 0x3000)");
    EXPECT("ncclGroupEnd()");
    EXPECT("cudaEventRecord(0x4000, 0x3000)");
    EXPECT("cudaStreamWaitEvent(0x1000, 0x4000)");
    EXPECT("cudaMemcpyAsync(0x300, 0x200, 9, kind 3, 0x1000)");
    assert_int_equal(pir_stream_fork(stream, &side, &error), PIR_OK);
    assert_int_equal(device.table->comm->start_messages(transport, messages, 2, side, &request, &error),
                     PIR_OK);
    assert_int_equal(finish(request), PIR_OK);
    assert_int_equal(pir_stream_join(stream, &error), PIR_OK);
    assert_int_equal(pir_stream_copy(stream, AT(0x300), AT(0x200), 9, PIR_DEVICE_TO_DEVICE, &error), PIR_OK);
}

static void nothing_follows_a_call_until_nccl_has_queued_it(void **state) {
    void *request;
    bool done;
    pir_collective c = {PIR_ALL_REDUCE, PIR_U16, PIR_PRODUCT, 0, 3, AT(0x100), AT(0x100)};
    EXPECT("cudaMallocAsync(12, 0x1000)");
    EXPECT("cudaMemsetAsync(0x3000, 0, 12, 0x1000)");
    EXPECT("cudaMemcpy2DAsync(0x3000, 4, 0x100, 2, 2, 3, 0x1000)");
    EXPECT("ncclAllReduce(0x3000, 0x3000, 3 uint32, prod, 0x1000)");
    assert_int_equal(device.table->comm->start(transport, &c, stream->handle, &request, &error), PIR_OK);
    mocks.state = ncclInProgress;
    assert_int_equal(device.table->comm->poll(transport, request, &done, &error), PIR_OK);
    assert_false(done);
    mocks.state = ncclSuccess;
    EXPECT("cudaMemcpy2DAsync(0x100, 2, 0x3000, 4, 2, 3, 0x1000)");
    EXPECT("cudaFreeAsync(0x3000)");
    assert_int_equal(finish(request), PIR_OK);
}

static void a_communicator_is_made_on_its_device_and_finalized_or_aborted(void **state) {
    void *other;
    mocks.device = 0;
    EXPECT("ncclCommInitRankConfig(shared, rank 0 of 2, device 2)");
    assert_int_equal(
        device.table->connect(device.handle, (char[PIR_COMM_ID_BYTES]){"shared"}, 0, 2, &other, &error),
        PIR_OK);
    EXPECT("ncclCommFinalize(0x3000)");
    EXPECT("ncclCommDestroy(0x3000)");
    device.table->comm->close(other, false);

    mocks.state = ncclRemoteError;
    assert_int_equal(finish(NULL), PIR_DEVICE);
    EXPECT("ncclCommAbort(0x2000)");
    device.table->comm->close(transport, true);
    transport = NULL;
}

static pir_status use_a_graph(void) {
    void *graph;
    PIR_CHECK(device.table->begin_capture(stream->handle, &error));
    PIR_CHECK(device.table->end_capture(stream->handle, &graph, &error));
    pir_status status = device.table->replay(stream->handle, graph, &error);
    device.table->destroy_graph(graph);
    return status;
}

static void a_graph_is_captured_instantiated_and_launched(void **state) {
    EXPECT("cudaStreamBeginCapture(0x1000)");
    EXPECT("cudaStreamEndCapture(0x1000)");
    EXPECT("cudaGraphInstantiateWithFlags(0x3000)");
    EXPECT("cudaGraphDestroy(0x3000)");
    EXPECT("cudaGraphLaunch(0x4000, 0x1000)");
    EXPECT("cudaGraphExecDestroy(0x4000)");
    assert_int_equal(use_a_graph(), PIR_OK);
}

static void a_busy_stream_is_no_error_and_full_memory_is_one(void **state) {
    bool idle;
    mocks.stream_is_busy = true;
    assert_int_equal(device.table->query(stream->handle, &idle, &error), PIR_OK);
    assert_false(idle);
    assert_int_equal(pir_device_reserve(&device, &(pir_device_buffer){0}, (size_t)1 << 40, &error),
                     PIR_NO_MEMORY);
    assert_non_null(strstr(error.text, "cuda:2: for 1099511627776 bytes: cudaMalloc"));
}

static pir_status use_everything(void) {
    const pir_device_table *table = pir_device_plugin();
    void *scratch, *side, *request;
    char text[100];
    PIR_CHECK(table->count(&(int){0}, &error));
    PIR_CHECK(table->describe(0, text, sizeof text, &error));
    PIR_CHECK(open_all());
    PIR_CHECK(pir_stream_scratch(stream, 100, &scratch, &error));
    PIR_CHECK(pir_stream_copy(stream, scratch, text, 100, PIR_HOST_TO_DEVICE, &error));
    PIR_CHECK(use_a_graph());
    for (size_t i = 0; i < PIR_COUNT(collectives); i++) PIR_CHECK(run(collectives[i].call));
    PIR_CHECK(pir_stream_fork(stream, &side, &error));
    PIR_CHECK(table->comm->start_messages(transport, messages, 2, side, &request, &error));
    PIR_CHECK(finish(request));
    PIR_CHECK(table->query(stream->handle, &(bool){false}, &error));
    PIR_CHECK(pir_stream_copy(stream, text, scratch, 100, PIR_DEVICE_TO_HOST, &error));
    return pir_stream_finish(stream, &error);
}

static void every_call_may_fail_and_nothing_leaks(void **state) {
    size_t failing = 0;
    do {
        mocks = (mock_state){.failing_call = ++failing};
        pir_status status = use_everything();
        assert_int_equal(status, mocks.calls >= failing ? PIR_DEVICE : PIR_OK);
        if (status != PIR_OK) assert_non_null(strstr(error.text, "an injected failure"));
        close_all(status != PIR_OK);
    } while (mocks.calls >= failing);
    assert_true(failing > 100);
}

int main(void) {
#define WITH_A_DEVICE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        WITH_A_DEVICE(collectives_have_nccls_counts_types_and_offsets),
        WITH_A_DEVICE(messages_are_one_group_on_the_side_stream_between_two_events),
        WITH_A_DEVICE(nothing_follows_a_call_until_nccl_has_queued_it),
        WITH_A_DEVICE(a_communicator_is_made_on_its_device_and_finalized_or_aborted),
        WITH_A_DEVICE(a_graph_is_captured_instantiated_and_launched),
        WITH_A_DEVICE(a_busy_stream_is_no_error_and_full_memory_is_one),
        cmocka_unit_test(every_call_may_fail_and_nothing_leaks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
