#include "tests/kernels/on_device.h"

#include <stdio.h>

#include "base/file.h"
#include "base/text.h"
#include "generated/kernels.h"
#include "kernels/device_kernel.h"
#include "tests/kernels/row_check.h"
#include "tests/kernels/test_device.h"
#include "tests/tensor_text.h"

static const op_manner manners[] = {
    {"with constants", .threads = 1},
    {"with no constants, sharing memory", .threads = 1, .no_constants = true, .frugal = true},
};

/* A row, with its tensors of one dtype put in another. */
typedef struct {
    const pir_op_case *row;
    pir_dtype from, to;
} variant;

static pir_tensor converted(pir_arena *arena, const pir_tensor *tensor, pir_dtype dtype) {
    pir_tensor copy = *tensor;
    copy.type.dtype = dtype;
    if (!tensor->data) return copy;
    copy.data = test_alloc(arena, pir_count(tensor) + 1, pir_dtype_size(dtype));
    for (size_t i = 0; i < pir_count(tensor); i++)
        if (pir_dtype_is_real(tensor->type.dtype))
            pir_store_real(copy.data, dtype, i, pir_load_real(tensor->data, tensor->type.dtype, i));
        else
            pir_store_int(copy.data, dtype, i, pir_load_int(tensor->data, tensor->type.dtype, i));
    return copy;
}

static void convert_operands(op_call *call, pir_dtype from, pir_dtype to) {
    for (op_slot *slot = call->operands; from != to && slot < call->operands + call->operand_count; slot++) {
        if (slot->tensor->type.dtype != from || slot->tensor->type.is_array ||
            pir_port_is_marked(pir_attribute_operands(call->op), slot->port))
            continue;
        pir_tensor *text = test_alloc(&call->arena, 1, sizeof *text);
        *text = converted(&call->arena, slot->tensor, to);
        *slot->tensor = converted(&call->arena, slot->tensor, to);
        slot->text = text;
    }
}

static op_call *create_variant(variant v) {
    op_call *call = op_call_create(v.row);
    convert_operands(call, v.from, v.to);
    return call;
}

static bool is_half(pir_dtype dtype) {
    return dtype == PIR_F16 || dtype == PIR_BF16;
}

/* The portable kernel's results, or NULL if it refuses the variant. */
static op_call *run_reference(variant v) {
    op_call *call = create_variant(v);
    const pir_kernel *portable;
    bool widened = is_half(v.to) && plan_call(call, &portable, NULL) == PIR_UNSUPPORTED;
    if (widened) convert_operands(call, v.to, PIR_F32);
    if (plan_call(call, &portable, NULL) != PIR_OK || op_call_run(call, portable, manners, NULL) != PIR_OK) {
        op_call_free(call);
        return NULL;
    }
    for (op_slot *slot = call->results; widened && slot < call->results + call->result_count; slot++)
        if (slot->tensor->type.dtype == PIR_F32) *slot->tensor = converted(&call->arena, slot->tensor, v.to);
    return call;
}

/* In a model, the shape rule sees no content that is on the device. */
static pir_status check_types_without_content(variant v, const pir_kernel *kernel, const op_call *seen,
                                              pir_error *err) {
    op_call *call = create_variant(v);
    for (op_slot *slot = call->operands; slot < call->operands + call->operand_count; slot++)
        if (!pir_port_is_marked(kernel->host_operands, slot->port)) slot->tensor->data = NULL;
    pir_status status = pir_apply_shape_rule(call->op, call->args, err);
    for (size_t i = 0; status == PIR_OK && i < call->result_count; i++)
        if (!pir_type_equal(&call->results[i].tensor->type, &seen->results[i].tensor->type))
            status = pir_fail(err, PIR_INVALID,
                              "a result's type needs the content of an operand that `host` lacks");
    op_call_free(call);
    return status;
}

/* Sets `ran` if the kernel takes the variant. */
static pir_status check_manner(variant v, const pir_kernel *kernel, const op_manner *manner,
                               const op_call *reference, bool *ran, pir_error *err) {
    op_call *call = create_variant(v);
    /* A float32 that is a hair off may round to the neighbour. */
    if (v.from != v.to && is_half(v.to)) call->tolerance = v.to == PIR_F16 ? 0x1p-10 : 0x1p-7;
    pir_status status = PIR_OK;
    if (pir_apply_shape_rule(call->op, call->args, NULL) == PIR_OK && op_call_accepts(call, kernel, manner)) {
        status = check_types_without_content(v, kernel, call, err);
        if (status == PIR_OK) status = check_run(v.row, call, kernel, manner, reference, err);
        *ran = true;
    }
    op_call_free(call);
    return status;
}

static pir_status check_variant(variant v, const pir_device_kernel *plugged, bool *ran, pir_error *err) {
    bool has_answer = v.from == v.to && (v.row->want || v.row->error);
    op_call *reference = has_answer || v.row->error ? NULL : run_reference(v);
    if (!has_answer && !reference) return PIR_OK;
    pir_kernel kernel = staged_kernel(plugged, v.row->op);
    pir_status status = PIR_OK;
    for (const op_manner *manner = manners; status == PIR_OK && manner < manners + PIR_COUNT(manners);
         manner++) {
        status = check_manner(v, &kernel, manner, reference, ran, err);
        if (status != PIR_OK)
            pir_error_prepend(err, "\"%s\", %s, %s", v.row->name, kernel.name, manner->name);
    }
    if (reference) op_call_free(reference);
    return status;
}

/* PIR_UNDEFINED if the shape rule refuses the row. */
static pir_dtype dtype_of_row(const pir_op_case *row) {
    op_call *call = op_call_create(row);
    bool fits = pir_apply_shape_rule(row->op, call->args, NULL) == PIR_OK;
    pir_dtype dtype = fits ? pir_kernel_dtype(&pir_builtin_kernels, row->op, call->args) : PIR_UNDEFINED;
    op_call_free(call);
    return dtype;
}

/* Gives the number of failures. `ran` has a flag for each kernel of the table. */
static size_t check_row(const pir_op_case *row, const pir_device_table *table, bool *ran) {
    pir_dtype dtype = dtype_of_row(row);
    size_t failures = 0;
    for (size_t i = 0; dtype != PIR_UNDEFINED && i < table->kernel_count; i++) {
        const pir_device_kernel *kernel = &table->kernels[i];
        if (strcmp(kernel->op, row->op->name) != 0) continue;
        variant v = {row, dtype, kernel->dtype != PIR_UNDEFINED ? kernel->dtype : dtype};
        if (v.from != v.to && v.from > PIR_F64) continue;
        if (check_variant(v, kernel, &ran[i], ERR) == PIR_OK) continue;
        fprintf(stderr, "%s\n", test_error.text);
        failures++;
    }
    return failures;
}

const char *reached_folder(void) {
    return scratch_path("../reached_kernels");
}

static void note_reached(const pir_device_table *table, const bool *ran) {
    pir_text names = {0}, path = {0};
    for (size_t i = 0; i < table->kernel_count; i++)
        if (ran[i]) pir_text_printf(&names, "<%s>\n", table->kernels[i].name);
    pir_text_printf(&path, "%s/%s", reached_folder(), test_program_name());
    ASSERT_OK(pir_folder_create(reached_folder(), ERR));
    ASSERT_OK(pir_file_write(pir_text_string(&path), pir_text_string(&names), names.length, ERR));
    pir_text_release(&names);
    pir_text_release(&path);
}

void check_rows_on_device(const pir_op_case *const *rows, size_t count) {
    const pir_device_table *table = test_stream()->device->table;
    pir_arena arena = {0};
    bool *ran = test_alloc(&arena, table->kernel_count + 1, sizeof *ran);
    size_t failures = 0;
    for (size_t i = 0; i < count; i++) failures += check_row(rows[i], table, ran);
    note_reached(table, ran);
    pir_arena_free(&arena);
    ck_assert_msg(!failures, "%zu runs failed on %s", failures, test_stream()->device->name);
}

void check_device_against_portable(const pir_op_case *row) {
    const pir_device_table *table = test_stream()->device->table;
    pir_arena arena = {0};
    bool *ran = test_alloc(&arena, table->kernel_count + 1, sizeof *ran);
    size_t failures = check_row(row, table, ran);
    bool taken = memchr(ran, true, table->kernel_count) != NULL;
    pir_arena_free(&arena);
    ck_assert_msg(taken && !failures, "%s {%.500s} on %.500s: %s", row->op->name, row->attrs, row->in,
                  taken ? "it differs from the portable kernel" : "no kernel of the device takes it");
}
