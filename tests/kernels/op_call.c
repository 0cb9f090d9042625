#include "tests/kernels/op_call.h"

#include "tests/kernels/parse_attr.h"
#include "tests/tensor_text.h"

/* As a float or a double, the filling is a NaN, which spoils any sum that starts from it. */
enum { REAL_FILLING = 0xff, FILLING = 0xa5 };

static void add_slot(op_call *call, op_slot **slots, size_t *count, op_slot slot) {
    *slots = pir_arena_grow(&call->arena, *slots, *count, sizeof slot);
    ck_assert_ptr_nonnull(*slots);
    (*slots)[(*count)++] = slot;
}

static const pir_tensor *copy_of(op_call *call, const pir_tensor *tensor) {
    pir_tensor *copy = test_alloc(&call->arena, 1, sizeof *copy);
    *copy = *tensor;
    if (tensor->data)
        copy->data = memcpy(test_alloc(&call->arena, pir_bytes(copy), 1), tensor->data, pir_bytes(copy));
    return copy;
}

static void bind_operands(op_call *call, const char *text) {
    const pir_tensors *ports = parse_ports(&call->arena, text, call->op->operand_count);
    for (size_t port = 0; port < call->op->operand_count; port++) {
        const pir_operand_def *def = &call->op->operands[port];
        ck_assert_msg(ports[port].count || def->optional || def->kind == PIR_PORT_INT_ARRAY ||
                          def->kind == PIR_PORT_TENSORS,
                      "the row lacks operand %s", def->name);
        pir_args_bind(call->args, def->kind, def->offset, ports[port]);
        for (size_t i = 0; i < ports[port].count; i++) {
            ck_assert_msg(ports[port].at[i] && (ports[port].at[i]->data || def->type_only),
                          "operand %s has no content", def->name);
            add_slot(call, &call->operands, &call->operand_count,
                     (op_slot){port, ports[port].at[i], copy_of(call, ports[port].at[i])});
        }
    }
}

static void bind_results(op_call *call, const char *text) {
    const pir_tensors *wanted = parse_ports(&call->arena, text, call->op->result_count);
    for (size_t port = 0; port < call->op->result_count; port++) {
        size_t count = wanted[port].count ? wanted[port].count : 1;
        pir_tensor **at = test_alloc(&call->arena, count, sizeof(pir_tensor *));
        for (size_t i = 0; i < count; i++) {
            at[i] = test_alloc(&call->arena, 1, sizeof(pir_tensor));
            add_slot(call, &call->results, &call->result_count,
                     (op_slot){port, at[i], wanted[port].count ? wanted[port].at[i] : NULL});
        }
        const pir_result_def *def = &call->op->results[port];
        pir_args_bind(call->args, def->kind, def->offset, (pir_tensors){at, count});
    }
}

static op_slot *result_slot(op_call *call, const pir_tensor *result) {
    op_slot *slot = call->results;
    while (slot->tensor != result) slot++;
    return slot;
}

static pir_status reserve(pir_context *ctx, pir_tensor *result, size_t bytes, size_t kept, pir_error *err) {
    op_call *call = (op_call *)ctx;
    guarded *memory =
        guarded_alloc(&call->blocks, &call->arena, bytes, result->type.is_array ? NO_FENCE : call->fence);
    memset(memory->data, pir_dtype_is_real(result->type.dtype) ? REAL_FILLING : FILLING, bytes);
    if (kept) memcpy(memory->data, result->data, kept);
    result->data = memory->data;
    result_slot(call, result)->memory = memory;
    return PIR_OK;
}

static pir_lod *own_lod(pir_context *ctx, pir_tensor *result) {
    pir_lod *lod = &result_slot((op_call *)ctx, result)->lod;
    lod->levels = 0;
    result->lod = lod;
    return lod;
}

static const pir_result_owner owner = {reserve, own_lod};

op_call *op_call_create(const pir_op_case *row) {
    op_call *call = pir_alloc(1, sizeof *call);
    ck_assert_ptr_nonnull(call);
    call->context = (pir_context){.random_state = 1, .owner = &owner};
    call->op = row->op;
    call->operands = call->results = test_alloc(&call->arena, 1, sizeof(op_slot)); /* empty, but not NULL */
    call->args = test_alloc(&call->arena, 1, row->op->args_size);
    ASSERT_OK(parse_attrs(row->attrs ? row->attrs : "", row->op, call->args, &call->arena, ERR));
    bind_operands(call, row->in);
    bind_results(call, row->want);
    return call;
}

void op_call_free(op_call *call) {
    for (size_t i = 0; i < call->result_count; i++) pir_lod_free(&call->results[i].lod);
    pir_threads_free(call->context.threads);
    pir_arena_free(&call->context.scratch);
    guarded_free_all(call->blocks);
    pir_arena_free(&call->arena);
    pir_free(call);
}

/* Takes away the data of the operands whose ports are the bits of `ports`, and gives what puts it back. */
static void **withhold(op_call *call, uint64_t ports) {
    void **data = test_alloc(&call->arena, call->operand_count, sizeof(void *));
    for (size_t i = 0; i < call->operand_count; i++) {
        data[i] = call->operands[i].tensor->data;
        if (ports >> call->operands[i].port & 1) call->operands[i].tensor->data = NULL;
    }
    return data;
}

static void put_back(op_call *call, void *const *data) {
    for (size_t i = 0; i < call->operand_count; i++) call->operands[i].tensor->data = data[i];
}

static uint64_t variable_ports(const pir_op_def *op, const op_manner *manner) {
    uint64_t ports = 0;
    for (size_t i = 0; manner->no_constants && i < op->operand_count; i++)
        if (op->operands[i].kind == PIR_PORT_TENSOR || op->operands[i].kind == PIR_PORT_TENSORS)
            ports |= UINT64_C(1) << i;
    return ports;
}

static uint64_t unread_ports(const pir_kernel *kernel, const op_manner *manner) {
    uint64_t ports = manner->no_constants ? 0 : kernel->packed_operands;
    for (size_t i = 0; i < kernel->op->operand_count; i++)
        if (kernel->op->operands[i].type_only) ports |= UINT64_C(1) << i;
    return ports;
}

pir_isa usable_isa(void) {
    static pir_isa isa; /* kept, as a virtual machine is slow to answer */
    if (!isa) ASSERT_OK(pir_cpu_isa(&isa, ERR));
    return isa;
}

bool op_call_accepts(op_call *call, const pir_kernel *kernel, const op_manner *manner) {
    void **data = withhold(call, variable_ports(call->op, manner));
    bool accepted = pir_kernel_accepts(kernel, call->args, usable_isa());
    put_back(call, data);
    return accepted;
}

/* The operand that a result's `storage` names: of two lists, the one at the same position. */
static pir_tensor *storage_source(const op_call *call, const op_slot *slot) {
    const pir_result_def *def = &call->op->results[slot->port];
    if (def->storage == PIR_STORAGE_OWN) return NULL;
    pir_tensors sources = pir_args_operand(call->op, call->args, (size_t)def->storage_operand);
    size_t index = 0;
    while (slot - index > call->results && (slot - index - 1)->port == slot->port) index++;
    return index < sources.count ? sources.at[index] : NULL;
}

static pir_status place_result(op_call *call, op_slot *slot, bool frugal, pir_error *err) {
    const pir_result_def *def = &call->op->results[slot->port];
    pir_tensor *result = slot->tensor, *source = storage_source(call, slot);
    if (result->type.dtype == PIR_UNDEFINED || result->type.is_array || !pir_type_is_static(&result->type) ||
        (frugal && def->skippable && !slot->text))
        return PIR_OK;
    PIR_CHECK(reserve(&call->context, result, pir_bytes(result), 0, err));
    if (!source) return PIR_OK;
    bool reusable = def->storage == PIR_STORAGE_REUSES;
    if (reusable && !(frugal && pir_type_equal(&source->type, &result->type))) return PIR_OK;
    PIR_REQUIRE(err, pir_bytes(source) == pir_bytes(result), "%s is %s, and cannot take the storage of %s",
                def->name, PIR_DESCRIBE(&result->type), PIR_DESCRIBE(&source->type));
    memcpy(result->data, source->data, pir_bytes(result));
    if (frugal) source->data = result->data;
    return PIR_OK;
}

static pir_status prepare(op_call *call, const pir_kernel *kernel, const op_manner *manner, pir_error *err) {
    void **data = withhold(call, variable_ports(call->op, manner));
    pir_status status = kernel->prepare(call->args, &call->arena, &call->context.prepared, err);
    put_back(call, data);
    return status;
}

static void guard_operand(op_call *call, op_slot *slot) {
    if (!slot->tensor->data || slot->tensor->type.is_array) return;
    slot->memory = guarded_alloc(&call->blocks, &call->arena, pir_bytes(slot->tensor), call->fence);
    slot->tensor->data = memcpy(slot->memory->data, slot->tensor->data, slot->memory->bytes);
}

pir_status op_call_run(op_call *call, const pir_kernel *kernel, const op_manner *manner, pir_error *err) {
    call->fence = manner->fence;
    for (size_t i = 0; i < call->operand_count; i++) guard_operand(call, &call->operands[i]);
    if (kernel && kernel->prepare) PIR_CHECK(prepare(call, kernel, manner, err));
    for (size_t i = 0; i < call->result_count; i++)
        PIR_CHECK(place_result(call, &call->results[i], manner->frugal, err));
    if (!kernel) return PIR_OK;
    PIR_CHECK(pir_threads_create(manner->threads, &call->context.threads, err));
    void **data = withhold(call, unread_ports(kernel, manner));
    pir_status status = kernel->run(&call->context, call->args, err);
    put_back(call, data);
    return status;
}

static bool is_whole(const op_slot *slot) {
    return !slot->memory || guards_are_whole(slot->memory);
}

static bool holds_result(const op_call *call, const void *data) {
    for (size_t i = 0; i < call->result_count; i++)
        if (call->results[i].tensor->data == data) return true;
    return false;
}

pir_status op_call_check_memory(const op_call *call, pir_error *err) {
    for (size_t i = 0; i < call->result_count; i++)
        PIR_REQUIRE(err, is_whole(&call->results[i]), "it wrote outside result %s",
                    call->op->results[call->results[i].port].name);
    for (size_t i = 0; i < call->operand_count; i++) {
        const op_slot *slot = &call->operands[i];
        PIR_REQUIRE(err, is_whole(slot), "it wrote outside operand %s", call->op->operands[slot->port].name);
        PIR_REQUIRE(err,
                    !slot->text->data || holds_result(call, slot->tensor->data) ||
                        memcmp(slot->tensor->data, slot->text->data, pir_bytes(slot->text)) == 0,
                    "it changed operand %s", call->op->operands[slot->port].name);
    }
    return PIR_OK;
}
