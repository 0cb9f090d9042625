#include <stdlib.h>
#include <string.h>

#include "generated/kernels.h"
#include "kernels/device_kernel.h"
#include "tests/runtime/mirror.h"

/* A kernel with its own copy of the arguments, or else a copy of bytes. */
typedef struct work {
    const pir_kernel *kernel;
    void *args, *to;
    const void *from;
    size_t bytes;
    struct work *next;
} work;

typedef struct {
    pir_arena arena;
    work *first, **tail;
} graph;

typedef struct {
    graph *capture;
} queue;

static mirror the;

static void *flip(const void *address) {
    return address ? (void *)((uintptr_t)address ^ (uintptr_t)1 << 62)
                   : NULL; /* NOLINT(performance-no-int-to-ptr) */
}

static pir_status enter(pir_error *err) {
    return ++the.calls == the.failing_call ? pir_fail(err, PIR_DEVICE, "an injected failure") : PIR_OK;
}

static pir_status make(size_t bytes, void **made, pir_error *err) {
    PIR_CHECK(enter(err));
    if (bytes > SIZE_MAX / 8 || posix_memalign(made, PIR_DEVICE_ALIGNMENT, bytes))
        return pir_out_of_memory(err);
    memset(*made, 0, bytes);
    the.live_objects++;
    return PIR_OK;
}

static void destroy(void *object) {
    the.live_objects--;
    free(object);
}

static pir_status count(int *devices, pir_error *err) {
    *devices = 2;
    return enter(err);
}

static pir_status describe(int index, char *text, size_t size, pir_error *err) {
    return pir_fail(err, PIR_DEVICE, "it is only for tests");
}

static pir_status open_device(int index, const pir_device_settings *settings, void **device, pir_error *err) {
    return make(1, device, err);
}

static pir_status allocate(void *device, size_t bytes, void **address, pir_error *err) {
    PIR_CHECK(make(bytes, address, err));
    the.allocations++;
    *address = flip(memset(*address, 0x7f, bytes));
    return PIR_OK;
}

static void release(void *device, void *address) {
    destroy(flip(address));
}

static pir_status create(void *device, void **made, pir_error *err) {
    return make(sizeof(queue), made, err);
}

static pir_status query(void *stream, bool *idle, pir_error *err) {
    *idle = true;
    return enter(err);
}

static pir_status synchronize(void *stream, pir_error *err) {
    PIR_REQUIRE(err, !((queue *)stream)->capture, "a wait cannot be captured");
    return enter(err);
}

static pir_status order(void *stream, void *event, pir_error *err) {
    return enter(err);
}

static pir_status perform(const work *w, pir_error *err) {
    if (!w->kernel) {
        if (w->to && w->from) memcpy(w->to, w->from, w->bytes);
        return PIR_OK;
    }
    pir_context ctx = {0};
    pir_status status = w->kernel->run(&ctx, w->args, err);
    pir_arena_free(&ctx.scratch);
    pir_tensor *result = pir_args_result(w->kernel->op, w->args, 0).at[0];
    if (the.spoils_results) pir_store_real(result->data, result->type.dtype, 0, 9);
    return status;
}

static pir_status submit(const queue *q, const work *w, pir_error *err) {
    if (!q->capture) return perform(w, err);
    work *kept = *q->capture->tail = pir_arena_copy(&q->capture->arena, w, 1, sizeof *w);
    q->capture->tail = &kept->next;
    return PIR_OK;
}

static pir_status copy(void *stream, void *to, const void *from, size_t bytes, pir_copy_direction direction,
                       pir_error *err) {
    PIR_CHECK(enter(err));
    PIR_REQUIRE(err, direction == PIR_DEVICE_TO_DEVICE || !((queue *)stream)->capture,
                "the host cannot be captured");
    the.uploads += direction == PIR_HOST_TO_DEVICE;
    the.downloads += direction == PIR_DEVICE_TO_HOST;
    return submit(stream,
                  &(work){.to = direction == PIR_DEVICE_TO_HOST ? to : flip(to),
                          .from = direction == PIR_HOST_TO_DEVICE ? from : flip(from),
                          .bytes = bytes},
                  err);
}

/* As a real launch does, this takes the host's values as they are now. */
static pir_tensors snapshot(pir_arena *arena, pir_tensors tensors, bool on_host) {
    pir_tensor **at = PIR_NEW(arena, pir_tensor *, tensors.count);
    for (size_t i = 0; i < tensors.count; i++) {
        pir_tensor *t = at[i] = pir_arena_copy(arena, tensors.at[i], 1, sizeof *t);
        t->data = on_host ? pir_arena_copy(arena, t->data, 1, pir_bytes(t)) : flip(t->data);
    }
    return (pir_tensors){at, tensors.count};
}

static pir_status launch(pir_context *ctx, const void *args, pir_error *err) {
    PIR_CHECK(enter(err));
    the.launches++;
    const queue *q = ctx->stream->handle;
    const pir_op_def *def = ctx->def;
    pir_arena *arena = q->capture ? &q->capture->arena : &ctx->scratch;
    work w = {.args = pir_arena_copy(arena, args, 1, def->args_size)};
    for (size_t i = 0; i < def->operand_count; i++)
        pir_args_bind(w.args, def->operands[i].kind, def->operands[i].offset,
                      snapshot(arena, pir_args_operand(def, args, i),
                               pir_port_is_marked(pir_attribute_operands(def), i)));
    for (size_t i = 0; i < def->result_count; i++)
        pir_args_bind(w.args, def->results[i].kind, def->results[i].offset,
                      snapshot(arena, pir_args_result(def, args, i), false));
    PIR_CHECK(pir_choose_kernel(&pir_builtin_kernels, def, args, PIR_ISA_PORTABLE, &w.kernel, err));
    return submit(q, &w, err);
}

static bool is_real_or_integer(const pir_context *ctx, const void *args) {
    pir_dtype dtype = pir_kernel_dtype(&pir_builtin_kernels, ctx->def, args);
    return dtype == PIR_F32 || dtype == PIR_I64;
}

static pir_status begin_capture(void *stream, pir_error *err) {
    void *made;
    PIR_CHECK(make(sizeof(graph), &made, err));
    graph *g = ((queue *)stream)->capture = made;
    g->tail = &g->first;
    the.captures++;
    return PIR_OK;
}

static void destroy_graph(void *captured) {
    pir_arena_free(&((graph *)captured)->arena);
    destroy(captured);
}

static pir_status end_capture(void *stream, void **captured, pir_error *err) {
    *captured = ((queue *)stream)->capture;
    ((queue *)stream)->capture = NULL;
    pir_status status = enter(err);
    if (status != PIR_OK) destroy_graph(*captured);
    return status;
}

static pir_status replay(void *stream, void *captured, pir_error *err) {
    PIR_CHECK(enter(err));
    the.replays++;
    for (const work *w = ((graph *)captured)->first; w; w = w->next) PIR_CHECK(perform(w, err));
    return PIR_OK;
}

mirror *pir_mirror(void) {
    static const pir_op_def *const ops[] = {
        &pir_op_add,           &pir_op_subtract,  &pir_op_multiply,
        &pir_op_relu,          &pir_op_tanh,      &pir_op_scale,
        &pir_op_slice,         &pir_op_concat,    &pir_op_matmul,
        &pir_op_fused_conv2d,  &pir_op_gather,    &pir_op_shape,
        &pir_op_increment,     &pir_op_transpose, &pir_op_set_value_with_tensor,
        &pir_op_masked_select,
    };
    if (the.table.version) return &the;
    for (size_t i = 0; i < PIR_COUNT(ops); i++)
        the.kernels[i] = (pir_device_kernel){ops[i]->name, ops[i]->name, ops[i]->signature, .run = launch,
                                             .supports = is_real_or_integer};
    the.table = (pir_device_table){PIR_DEVICE_TABLE_VERSION,
                                   PIR_VERSION,
                                   count,
                                   describe,
                                   open_device,
                                   destroy,
                                   allocate,
                                   release,
                                   create,
                                   destroy,
                                   query,
                                   synchronize,
                                   create,
                                   destroy,
                                   order,
                                   order,
                                   copy,
                                   .kernels = the.kernels,
                                   .kernel_count = PIR_COUNT(ops),
                                   begin_capture,
                                   end_capture,
                                   replay,
                                   destroy_graph};
    return &the;
}

const pir_device_table *pir_device_plugin(void) {
    pir_mirror()->spoils_results |= getenv("MIRROR_SPOILS_RESULTS") != NULL;
    return &the.table;
}
