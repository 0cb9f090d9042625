#include "tests/kernels/test_device.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "generated/kernels.h"
#include "kernels/device_kernel.h"
#include "tests/tensor_text.h"

static pir_device *device;
static pir_stream *stream;
static pir_device_buffer memory;
static const pir_device_kernel *staged;
static const pir_op_def *staged_op;

static void close_test_device(void) {
    pir_device_release(device, &memory);
    pir_stream_free(stream);
    pir_device_close(device);
}

static pir_status open_test_device(pir_error *err) {
    const char *name = getenv("PIROGUE_TEST_DEVICE");
    PIR_CHECK(
        pir_device_open(name ? name : "opencl", 0, &(pir_device_settings){&pir_services}, &device, err));
    PIR_REQUIRE(err, device, "PIROGUE_TEST_DEVICE names the CPU");
    if (atexit(close_test_device) != 0) return pir_out_of_memory(err);
    return pir_stream_create(device, &stream, err);
}

pir_stream *test_stream(void) {
    if (!stream) ASSERT_OK(open_test_device(ERR));
    return stream;
}

bool has_test_device(void) {
    enum { EXIT_ABSENT = 3 };
    (void)fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        if (open_test_device(ERR) == PIR_OK) exit(EXIT_SUCCESS);
        printf("the tests on the device are left out: %s\n", test_error.text);
        exit(getenv("CI") ? EXIT_FAILURE : EXIT_ABSENT);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child || !WIFEXITED(status)) exit(EXIT_FAILURE);
    if (WEXITSTATUS(status) == EXIT_ABSENT) return false;
    if (WEXITSTATUS(status) != EXIT_SUCCESS) exit(EXIT_FAILURE);
    return true;
}

void require_test_device(void) {
    if (!has_test_device()) skip_program("every test here needs the device");
}

/* ---- Staging ---- */

/* As a real number, the filling between tensors is a NaN, which spoils what reads it. */
enum { GAP = PIR_DEVICE_ALIGNMENT, FILLING = 0xff };

typedef struct {
    void **pointer; /* that the kernel reads */
    char *host;
    size_t bytes, offset;
} traveller;

typedef struct {
    traveller *at;
    size_t count, bytes;
} layout;

/* What shares memory on the host shares it on the device. */
static void add_traveller(layout *l, void **pointer, size_t bytes) {
    if (!*pointer) return;
    traveller added = {pointer, *pointer, bytes, l->bytes};
    for (size_t i = 0; i < l->count; i++)
        if (l->at[i].host == added.host && l->at[i].bytes == bytes) added.offset = l->at[i].offset;
    if (added.offset == l->bytes) l->bytes += pir_round_up(bytes, GAP) + GAP;
    l->at[l->count++] = added;
}

static layout lay_out(op_call *call) {
    layout l = {test_alloc(&call->arena, call->operand_count + call->result_count + 1, sizeof(traveller)), 0,
                GAP};
    uint64_t host_operands = staged->host_operands | pir_attribute_operands(call->op);
    for (op_slot *slot = call->operands; slot < call->operands + call->operand_count; slot++)
        if (!pir_port_is_marked(host_operands, slot->port) && slot->tensor->data)
            add_traveller(&l, &slot->tensor->data, pir_bytes(slot->tensor));
    for (op_slot *slot = call->results; slot < call->results + call->result_count; slot++)
        if (!pir_port_is_marked(staged->host_results, slot->port) && slot->tensor->data)
            add_traveller(&l, &slot->tensor->data, pir_bytes(slot->tensor));
    const pir_tensor *packed = call->context.prepared;
    call->context.prepared = packed ? packed->data : NULL;
    if (packed) add_traveller(&l, (void **)&call->context.prepared, pir_bytes(packed));
    return l;
}

static pir_status run_on(char *image, size_t bytes, pir_context *ctx, const void *args, pir_error *err) {
    PIR_CHECK(pir_stream_copy(stream, memory.data, image, bytes, PIR_HOST_TO_DEVICE, err));
    pir_status status = staged->run(ctx, args, err);
    pir_stream_reset_scratch(stream);
    PIR_CHECK(status);
    return pir_stream_copy(stream, image, memory.data, bytes, PIR_DEVICE_TO_HOST, err);
}

static pir_status run_staged(pir_context *ctx, const void *args, pir_error *err) {
    op_call *call = (op_call *)ctx;
    layout l = lay_out(call);
    ASSERT_OK(pir_device_reserve(device, &memory, l.bytes, ERR));
    char *image = memset(test_alloc(&call->arena, l.bytes, 1), FILLING, l.bytes);
    for (traveller *t = l.at; t < l.at + l.count; t++) {
        memcpy(image + t->offset, t->host, t->bytes);
        *t->pointer = (char *)memory.data + t->offset;
    }
    ctx->stream = stream;
    ctx->def = call->op;
    ctx->args = args;
    pir_status status = run_on(image, l.bytes, ctx, args, err);
    for (traveller *t = l.at; t < l.at + l.count; t++)
        *t->pointer = memcpy(t->host, image + t->offset, t->bytes);
    for (traveller *t = l.at; t < l.at + l.count; t++) memset(image + t->offset, FILLING, t->bytes);
    for (size_t i = 0; i < l.bytes; i++)
        PIR_REQUIRE(err, (unsigned char)image[i] == FILLING, "it wrote between the tensors");
    return status;
}

static bool staged_supports(const void *args) {
    return !staged->supports || staged->supports(&(pir_context){.def = staged_op, .args = args}, args);
}

static pir_status pack_staged(const void *args, pir_arena *keep, const void **prepared, pir_error *err) {
    const pir_context ctx = {.def = staged_op, .args = args};
    size_t bytes = staged->packed_bytes ? staged->packed_bytes(&ctx, args) : 0;
    if (!bytes) return PIR_OK;
    pir_tensor *packed = test_alloc(keep, 1, sizeof *packed);
    *packed = (pir_tensor){PIR_TYPE(PIR_U8, (int64_t)bytes), test_alloc(keep, bytes, 1)};
    staged->pack(&ctx, args, packed->data);
    *prepared = packed;
    return PIR_OK;
}

static pir_dtype staged_dtype(const void *args) {
    return pir_kernel_dtype(&pir_builtin_kernels, staged_op, args);
}

pir_kernel staged_kernel(const pir_device_kernel *kernel, const pir_op_def *op) {
    staged = kernel;
    staged_op = op;
    pir_kernel adapted = pir_adapt_device_kernel(kernel, op);
    adapted.run = run_staged;
    adapted.supports = staged_supports;
    adapted.prepare = pack_staged;
    adapted.dtype_of = staged_dtype;
    return adapted;
}
