#include "tests/programs.h"

#include <math.h>
#include <string.h>

#include "base/options.h"
#include "dialect/parse.h"
#include "dialect/verify.h"
#include "generated/ops.h"
#include "runtime/model.h"

void fill_seeded(pir_tensor *tensor, uint64_t seed) {
    for (size_t i = 0; i < pir_count(tensor); i++)
        pir_store_real(tensor->data, tensor->type.dtype, i, next_random(&seed) / 0x1p30 - 1);
}

static pir_status seed_weights(pir_program *program, pir_error *err) {
    for (pir_op *op = program->body.first; op; op = pir_op_walk(op)) {
        if (op->def != &pir_op_parameter) continue;
        const pir_parameter_args *a = op->args;
        PIR_CHECK(pir_tensor_allocate(&a->out->type, &op->weight, err));
        fill_seeded(op->weight, pir_result(op, 0)->id);
        bool positive = strncmp(a->parameter_name, "positive", strlen("positive")) == 0;
        for (size_t i = 0; i < pir_count(op->weight); i++) {
            double value = pir_load_real(op->weight->data, a->out->type.dtype, i);
            pir_store_real(op->weight->data, a->out->type.dtype, i,
                           copysign(fabs(value) + 0.25, positive ? 1 : value));
        }
    }
    return PIR_OK;
}

const char *with_double_quotes(pir_arena *arena, const char *text) {
    char *copy = pir_arena_string(arena, text);
    for (char *c = copy; c && (c = strchr(c, '\''));) *c = '"';
    return copy;
}

pir_status parse_test_program(const char *text, pir_program **program, pir_error *err) {
    PIR_CHECK(pir_program_create(pir_builtin_registry(), program, err));
    const char *quoted = with_double_quotes(&(*program)->arena, text);
    if (!quoted) return pir_out_of_memory(err);
    PIR_CHECK(pir_parse_program(quoted, *program, err));
    PIR_CHECK(seed_weights(*program, err));
    return pir_verify(*program, err);
}

pir_status make_test_model_with(const char *text, const pir_options *options, pir_model **model,
                                pir_error *err) {
    *model = NULL;
    pir_program *program;
    pir_status status = parse_test_program(text, &program, err);
    if (status == PIR_OK) return pir_model_create(program, options, model, err);
    pir_program_free(program);
    return status;
}

pir_status make_test_model(const char *text, bool optimize, pir_model **model, pir_error *err) {
    return make_test_model_with(text, &(pir_options){.as_written = !optimize}, model, err);
}

pir_status set_all_inputs(const pir_model *model, pir_runner *runner, const pir_tensors *in, pir_error *err) {
    for (size_t i = 0; i < pir_model_input_count(model); i++)
        PIR_CHECK(pir_runner_set_input(runner, pir_model_input_name(model, i), in[i].at[0], err));
    return PIR_OK;
}
