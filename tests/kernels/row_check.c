#include "tests/kernels/row_check.h"

#include "generated/kernels.h"
#include "tests/tensor_text.h"

static double tolerance_of(const op_call *call) {
    const pir_op_def *op = call->op;
    if (call->tolerance > 0) return call->tolerance;
    return strstr(op->name, "conv") || strstr(op->name, "matmul") ? 1e-4 : 1e-5;
}

/* Against the row, or against the results of `reference` if there is one. */
static pir_status check_results(const op_call *call, const op_call *reference, pir_error *err) {
    PIR_CHECK(op_call_check_memory(call, err));
    for (size_t i = 0; i < call->result_count; i++) {
        const op_slot *slot = &call->results[i];
        const pir_result_def *def = &call->op->results[slot->port];
        const pir_tensor *want = slot->text;
        if (reference && (slot->tensor->data || !def->skippable)) want = reference->results[i].tensor;
        if (want)
            PIR_TRY(err, compare_tensors(slot->tensor, want, tolerance_of(call), err), "result %s",
                    def->name);
    }
    return PIR_OK;
}

pir_status check_refusal(pir_status status, const char *part, pir_error *err) {
    PIR_REQUIRE(err, status != PIR_OK, "it did not fail with \"%s\"", part);
    if (strstr(err->text, part)) return PIR_OK;
    return pir_within(err, PIR_INVALID, "the message lacks \"%s\"", part);
}

pir_status check_run(const pir_op_case *row, op_call *call, const pir_kernel *kernel, const op_manner *manner,
                     const op_call *reference, pir_error *err) {
    pir_status status = op_call_run(call, kernel, manner, err);
    PIR_CHECK(row->error ? check_refusal(status, row->error, err) : status);
    return row->error ? op_call_check_memory(call, err) : check_results(call, reference, err);
}

pir_status check_in_every_manner(const pir_op_case *row, const pir_kernel *kernel, const op_call *reference,
                                 bool *ran, pir_error *err) {
    static const op_manner manners[] = {
        {"alone", .threads = 1},
        {"against a fence", .threads = 1, .fence = FENCE_AFTER},
        {"on two threads, with no constants", .threads = 2, .no_constants = true, .fence = FENCE_AFTER},
        {"on two threads, sharing memory", .threads = 2, .frugal = true, .fence = FENCE_BEFORE},
    };
    for (const op_manner *manner = manners; manner < manners + PIR_COUNT(manners); manner++) {
        op_call *call = op_call_create(row);
        pir_status status = pir_apply_shape_rule(row->op, call->args, err);
        if (status == PIR_OK && op_call_accepts(call, kernel, manner)) {
            blame_faults_on(kernel->name, manner->name);
            status = check_run(row, call, kernel, manner, reference, err);
            blame_faults_on(NULL, NULL);
            *ran = true;
        }
        op_call_free(call);
        PIR_TRY(err, status, "%s, %s", kernel->name, manner->name);
    }
    return PIR_OK;
}

static bool only_aliases(const pir_op_def *op) {
    return op->result_count && op->results[0].storage == PIR_STORAGE_ALIASES &&
           !pir_kernels_of(&pir_builtin_kernels, op).count;
}

pir_status plan_call(const op_call *call, const pir_kernel **kernel, pir_error *err) {
    *kernel = NULL;
    PIR_CHECK(pir_apply_shape_rule(call->op, call->args, err));
    if (only_aliases(call->op)) return PIR_OK;
    return pir_choose_kernel(&pir_builtin_kernels, call->op, call->args, PIR_ISA_PORTABLE, kernel, err);
}

op_call *run_call(op_call *call, pir_isa isa, size_t threads) {
    const pir_kernel *kernel;
    ASSERT_OK(pir_apply_shape_rule(call->op, call->args, ERR));
    ASSERT_OK(pir_choose_kernel(&pir_builtin_kernels, call->op, call->args, isa, &kernel, ERR));
    ASSERT_OK(op_call_run(call, kernel, &(op_manner){.threads = threads}, ERR));
    ASSERT_OK(op_call_check_memory(call, ERR));
    return call;
}
