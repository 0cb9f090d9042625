#include "tests/kernels/inference_check.h"

#include "ops/rules.h"
#include "tests/tensor_text.h"

typedef enum { NOTHING, ELEMENT, CONTENT, DIMENSION, DIMENSIONS, RANK } secret_kind;
static const char *const secret_names[] = {"nothing",   "an element",      "the content",
                                           "dimension", "every dimension", "the rank"};

typedef struct {
    secret_kind kind;
    size_t index; /* of the element or dimension */
} secret;

#define EVERY_OPERAND SIZE_MAX

static void hide(pir_tensor *tensor, secret what) {
    if (what.kind == ELEMENT) tensor->unknown_elements = UINT64_C(1) << what.index;
    if (what.kind >= CONTENT) *tensor = (pir_tensor){.type = tensor->type};
    if (what.kind == DIMENSION) tensor->type.dims[what.index] = PIR_UNKNOWN;
    if (what.kind >= DIMENSIONS)
        tensor->type =
            pir_type_of_rank(tensor->type.dtype, what.kind == RANK ? PIR_UNKNOWN : tensor->type.rank);
}

static pir_status check_values(op_call *call, const pir_tensor *truth, pir_error *err) {
    pir_tensor *out = call->results[0].tensor;
    int64_t count = pir_type_count(&out->type);
    if (count < 0 || count > PIR_MAX_TRACKED || out->type.is_array) return PIR_OK;
    out->data = test_alloc(&call->arena, pir_bytes(out), 1);
    out->unknown_elements = UINT64_MAX;
    call->op->values(call->args);
    PIR_TRY(err, compare_elements(out, truth, 0, err), "the value rule differs from the kernel");
    return PIR_OK;
}

static pir_status check_rules(op_call *call, const op_call *finished, pir_error *err) {
    PIR_CHECK(pir_apply_shape_rule(call->op, call->args, err));
    for (size_t i = 0; i < call->result_count; i++) {
        const pir_type *said = &call->results[i].tensor->type, *truth = &finished->results[i].tensor->type;
        PIR_REQUIRE(err, pir_type_compatible(said, truth), "the shape rule gives %s for %s",
                    PIR_DESCRIBE(said), PIR_DESCRIBE(truth));
    }
    return call->op->values ? check_values(call, finished->results[0].tensor, err) : PIR_OK;
}

static pir_status check_hiding(const pir_op_case *row, const op_call *finished, size_t operand, secret what,
                               pir_error *err) {
    op_call *call = op_call_create(row);
    for (size_t i = 0; i < call->operand_count; i++)
        if (operand == i || operand == EVERY_OPERAND) hide(call->operands[i].tensor, what);
    pir_status status = check_rules(call, finished, err);
    op_call_free(call);
    PIR_TRY(err, status, "with %s of %s unknown", secret_names[what.kind],
            operand == EVERY_OPERAND ? "any operand"
                                     : row->op->operands[finished->operands[operand].port].name);
    return PIR_OK;
}

static pir_status check_operand(const pir_op_case *row, const op_call *finished, size_t operand,
                                pir_error *err) {
    enum { ELEMENTS_TRIED = 6 };
    const pir_tensor *tensor = finished->operands[operand].text;
    size_t count = pir_count(tensor) <= PIR_MAX_TRACKED ? pir_count(tensor) : 0;
    for (size_t i = 0; i < count && i < ELEMENTS_TRIED; i++)
        PIR_CHECK(check_hiding(row, finished, operand, (secret){ELEMENT, i}, err));
    for (int i = 0; i < tensor->type.rank; i++)
        PIR_CHECK(check_hiding(row, finished, operand, (secret){DIMENSION, (size_t)i}, err));
    PIR_CHECK(check_hiding(row, finished, operand, (secret){CONTENT}, err));
    return check_hiding(row, finished, operand, (secret){RANK}, err);
}

pir_status check_inference(const pir_op_case *row, const op_call *finished, pir_error *err) {
    static const secret_kind of_all[] = {NOTHING, CONTENT, DIMENSIONS, RANK};
    for (size_t i = 0; i < PIR_COUNT(of_all); i++)
        PIR_CHECK(check_hiding(row, finished, EVERY_OPERAND, (secret){of_all[i]}, err));
    for (size_t i = 0; i < finished->operand_count; i++) PIR_CHECK(check_operand(row, finished, i, err));
    return PIR_OK;
}
