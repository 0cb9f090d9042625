#include "tests/kernels/eager_check.h"

#include "base/options.h"
#include "pirogue/eager.h"
#include "tests/kernels/op_call.h"
#include "tests/tensor_text.h"

#define TOLERANCE 1e-4 /* this checks how values are passed; the harness holds each kernel to its own */

static bool has_arrays(const op_slot *slots, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (slots[i].tensor->type.is_array) return true;
    return false;
}

/* `made` receives a tensor for each of the call's result slots. */
static pir_status call_eagerly(op_call *call, pir_tensor **made, pir_error *err) {
    const pir_op_def *op = call->op;
    pir_eager_operand *operands = test_alloc(&call->arena, op->operand_count + 1, sizeof *operands);
    pir_eager_attr *attrs = test_alloc(&call->arena, op->attr_count + 1, sizeof *attrs);
    pir_eager_result *results = test_alloc(&call->arena, op->result_count + 1, sizeof *results);
    for (size_t i = 0; i < op->operand_count; i++) {
        pir_tensors given = pir_args_operand(op, call->args, i);
        operands[i] =
            (pir_eager_operand){op->operands[i].name, (const pir_tensor *const *)given.at, given.count};
    }
    for (size_t i = 0; i < op->attr_count; i++)
        attrs[i] =
            (pir_eager_attr){op->attrs[i].name, op->attrs[i].kind, (char *)call->args + op->attrs[i].offset};
    for (size_t i = 0; i < op->result_count; made += results[i++].count)
        results[i] = (pir_eager_result){op->results[i].name, made, pir_args_result(op, call->args, i).count};
    pir_eager *eager;
    PIR_CHECK(pir_eager_create(&(pir_options){.threads = 1}, &eager, err));
    pir_status status = pir_eager_call(eager, op->name, operands, attrs, results, err);
    pir_eager_free(eager);
    return status;
}

pir_status check_eagerly(const pir_op_case *row, pir_error *err) {
    op_call *call = op_call_create(row);
    pir_tensor **made = test_alloc(&call->arena, call->result_count, sizeof(pir_tensor *));
    pir_status status = pir_apply_shape_rule(row->op, call->args, err);
    bool applies =
        !has_arrays(call->operands, call->operand_count) && !has_arrays(call->results, call->result_count);
    if (status == PIR_OK && applies) status = call_eagerly(call, made, err);
    for (size_t i = 0; applies && i < call->result_count; i++) {
        const pir_tensor *want = call->results[i].text;
        if (status == PIR_OK && want)
            status = made[i] ? compare_tensors(made[i], want, TOLERANCE, err)
                             : pir_fail(err, PIR_INVALID, "result %zu is NULL", i);
        pir_tensor_free(made[i]);
    }
    op_call_free(call);
    return status == PIR_OK ? PIR_OK : pir_within(err, status, "called eagerly");
}
