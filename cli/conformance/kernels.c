/* A device's kernels, each in a program of one op that the CPU runs too. Operands are made up from the op's
 * signature alone, so a kernel that needs related shapes or particular attributes is reported as not checked.
 */
#include "base/options.h"
#include "cli/conformance/suite.h"
#include "dialect/builder.h"
#include "generated/ops.h"
#include "runtime/agreement.h"
#include "runtime/runner.h"
#include "runtime/seeded_input.h"

static const pir_op_def *op_of(const pir_device_kernel *kernel) {
    bool in_place = false;
    const pir_op_def *def = pir_registry_find(pir_builtin_registry(), kernel->op, &in_place);
    return in_place ? NULL : def;
}

pir_status check_signatures(trial *t, pir_error *err) {
    const pir_device_table *table = t->device->table;
    for (const pir_device_kernel *k = table->kernels; k < table->kernels + table->kernel_count; k++) {
        PIR_REQUIRE(err, k->name && k->op && k->run && !k->pack == !k->packed_bytes,
                    "kernel %td is not whole", k - table->kernels);
        PIR_REQUIRE(err, op_of(k), "%s is for %s, which is no op", k->name, k->op);
        PIR_REQUIRE(err, op_of(k)->signature == k->signature, "%s was built for another signature of %s",
                    k->name, k->op);
    }
    return PIR_OK;
}

static pir_value *emit_input(pir_builder *b, const pir_type *type) {
    const char *name = pir_arena_format(&b->program->arena, "%zu", b->program->value_count);
    if (!name) pir_builder_fail(b, PIR_NO_MEMORY, "out of memory");
    pir_op *feed = pir_op_create(b, &pir_op_feed, &(pir_feed_args){.name = name});
    if (!feed) return NULL;
    pir_result(feed, 0)->tensor.type = *type;
    pir_op_insert(b, feed);
    return pir_result(feed, 0);
}

static void set_operand(pir_builder *b, pir_op *op, size_t index, const pir_type *type) {
    const pir_operand_def *def = &op->def->operands[index];
    pir_attr initial = def->default_value;
    if (def->kind == PIR_PORT_SCALAR) {
        pir_dtype dtype =
            def->constant_kind == PIR_ATTR_I32 || def->constant_kind == PIR_ATTR_I64 ? PIR_I64 : PIR_F32;
        pir_op_set_operand(b, op, index,
                           pir_emit_scalar(b, dtype, dtype == PIR_F32 ? 0.75 : pir_attr_real(initial)));
    } else if (def->kind == PIR_PORT_INT_ARRAY) {
        pir_op_set_operand(b, op, index,
                           pir_emit_ints(b, initial.kind == PIR_ATTR_NONE ? PIR_INTS(1) : initial.ints));
    } else if (def->kind == PIR_PORT_TENSORS && !def->optional) {
        pir_op_set_operand_list(b, op, index, (pir_value *[]){emit_input(b, type), emit_input(b, type)}, 2);
    } else if (!def->optional) {
        pir_op_set_operand(b, op, index, emit_input(b, type));
    }
}

static pir_status build(pir_program *program, const pir_op_def *def, const pir_type *type, pir_error *err) {
    pir_builder b = pir_builder_at_end(program, &program->body, err);
    pir_op *op = pir_op_create(&b, def, NULL);
    for (size_t i = 0; op && i < def->operand_count; i++) set_operand(&b, op, i, type);
    pir_op_insert(&b, op);
    for (size_t i = 0; b.status == PIR_OK && op && i < def->result_count; i++)
        if (pir_result(op, i) && !pir_is_null(pir_result(op, i)) && (!i || !def->results[i].optional))
            PIR_EMIT(&b, fetch, (&(pir_fetch_args){.name = def->results[i].name, .col = (int64_t)i}),
                     pir_result(op, i));
    return b.status;
}

typedef struct {
    pir_model *model;
    pir_runner *runner;
    pir_tensor **inputs;
} instance;

static pir_status load(instance *in, const char *device, const pir_op_def *def, const pir_type *type,
                       pir_error *err) {
    pir_options options = {.device = (char *)device, .threads = 1, .as_written = true};
    pir_program *program;
    PIR_CHECK(pir_program_create(pir_builtin_registry(), &program, err));
    pir_status status = build(program, def, type, err);
    if (status != PIR_OK) pir_program_free(program);
    PIR_CHECK(status);
    PIR_CHECK(pir_model_create(program, &options, &in->model, err));
    return pir_runner_create(in->model, &options, &in->runner, err);
}

/* Three times, so that a device that captures also replays. */
static pir_status run(trial *t, instance *in, pir_error *err) {
    size_t count = pir_model_input_count(in->model);
    if (!(in->inputs = PIR_NEW(&t->arena, pir_tensor *, count))) return pir_out_of_memory(err);
    for (size_t i = 0; i < count; i++) {
        PIR_CHECK(pir_seeded_input(&in->model->inputs[i], 1, i, &in->inputs[i], err));
        pir_tensor *x = in->inputs[i];
        for (size_t k = 0; k < pir_count(x) && pir_dtype_is_real(x->type.dtype); k += 3)
            pir_store_real(x->data, x->type.dtype, k, -pir_load_real(x->data, x->type.dtype, k));
        PIR_CHECK(pir_runner_set_input(in->runner, in->model->inputs[i].name, x, err));
    }
    for (int i = 0; i < 3; i++) PIR_CHECK(pir_runner_run(in->runner, err));
    return PIR_OK;
}

static void close_instance(instance *in) {
    for (size_t i = 0; in->inputs && i < pir_model_input_count(in->model); i++)
        pir_tensor_free(in->inputs[i]);
    pir_runner_free(in->runner);
    pir_model_free(in->model);
}

static bool uses(const pir_model *model, const pir_device_kernel *kernel) {
    const pir_schedule *s = &model->schedule;
    for (const pir_step *step = s->steps; step < s->steps + s->step_count; step++)
        if (step->kernel && step->kernel->name == kernel->name) return true;
    return false;
}

/* PIR_UNSUPPORTED if the type does not suit the op or the kernel. */
static pir_status compare(trial *t, const pir_device_kernel *kernel, const pir_type *type, instance sides[2],
                          pir_error *err) {
    double tolerance = type->dtype == PIR_F16 || type->dtype == PIR_BF16 ? 1e-2 : 1e-4;
    if (load(&sides[0], NULL, op_of(kernel), type, err) != PIR_OK || run(t, &sides[0], err) != PIR_OK)
        return PIR_UNSUPPORTED;
    PIR_CHECK(load(&sides[1], t->device->name, op_of(kernel), type, err));
    if (!uses(sides[1].model, kernel)) return PIR_UNSUPPORTED;
    if (run(t, &sides[1], err) != PIR_OK) return PIR_DEVICE;
    for (size_t i = 0; i < pir_model_output_count(sides[0].model); i++) {
        double error =
            pir_relative_error(pir_runner_output(sides[0].runner, i), pir_runner_output(sides[1].runner, i));
        PIR_REQUIRE(err, error <= tolerance,
                    "for operands of %s, %s differs from the CPU's by %g of its largest value",
                    PIR_DESCRIBE(type), pir_model_output_name(sides[0].model, i), error);
    }
    return PIR_OK;
}

pir_status check_kernel(trial *t, const pir_device_kernel *kernel, pir_error *err) {
    pir_dtype dtype = kernel->dtype ? kernel->dtype : PIR_F32;
    const pir_type types[] = {PIR_TYPE(dtype, 3, 1031), PIR_TYPE(dtype, 67, 67), PIR_TYPE(dtype, 5, 5, 5, 5),
                              PIR_TYPE(dtype, 259)};
    const pir_op_def *def = op_of(kernel);
    bool checked = false;
    for (size_t i = 0; def && !def->effects && i < PIR_COUNT(types); i++) {
        instance sides[2] = {0};
        pir_status status = compare(t, kernel, &types[i], sides, err);
        close_instance(&sides[0]);
        close_instance(&sides[1]);
        if (status != PIR_UNSUPPORTED) PIR_CHECK(status);
        checked |= status == PIR_OK;
    }
    return checked ? PIR_OK : pir_fail(err, PIR_UNSUPPORTED, "no made-up operands suit it");
}
