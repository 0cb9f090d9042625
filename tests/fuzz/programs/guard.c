#include "tests/fuzz/programs/guard.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/sanitizer.h"
#include "generated/kernels.h"
#include "runtime/runner.h"

/* No kernel does much more than its largest operand times its largest result. */
#define MOST_WORK 0x1p28
#define MOST_WORK_ON_DEVICE 0x1p24

enum { MOST_KERNELS = 1 << 13 };
static bool reached[MOST_KERNELS];

typedef struct {
    pir_kernel stand_in;
    const pir_kernel *kernel;
    const void *prepared;
} guard;

static double expose(pir_tensors tensors) {
    double largest = 0;
    for (size_t i = 0; i < tensors.count; i++) {
        const pir_tensor *tensor = tensors.at[i];
        if (!pir_type_is_static(&tensor->type) || tensor->type.is_array) continue;
        if ((double)pir_count(tensor) > largest) largest = (double)pir_count(tensor);
        if (tensor->data) PIR_UNPOISON(tensor->data, pir_bytes(tensor));
    }
    return largest;
}

/* Gives a bound on the op's work. */
static double expose_tensors(const pir_op_def *def, const void *args) {
    double operand = 1, result = 1;
    for (size_t port = 0; port < def->operand_count; port++) {
        double count = def->operands[port].type_only ? 0 : expose(pir_args_operand(def, args, port));
        if (count > operand) operand = count;
    }
    for (size_t port = 0; port < def->result_count; port++) {
        double count = expose(pir_args_result(def, args, port));
        if (count > result) result = count;
    }
    return operand * result;
}

static pir_status run_guarded(pir_context *ctx, const void *args, pir_error *err) {
    const guard *g = ctx->prepared;
    const pir_runner *runner = (pir_runner *)ctx;
    PIR_POISON(runner->memory.data, runner->memory.capacity);
    PIR_POISON(runner->device_memory.data, runner->device_memory.capacity);
    ctx->prepared = g->prepared;
    pir_status status = expose_tensors(ctx->def, args) <= (ctx->stream ? MOST_WORK_ON_DEVICE : MOST_WORK)
                            ? g->kernel->run(ctx, args, err)
                            : pir_fail(err, PIR_UNSUPPORTED, "it would take too long");
    PIR_UNPOISON(runner->memory.data, runner->memory.capacity);
    PIR_UNPOISON(runner->device_memory.data, runner->device_memory.capacity);
    if (status == PIR_OK && !ctx->stream) reached[g->kernel - pir_builtin_kernels.kernels] = true;
    return status;
}

void guard_kernels(const pir_model *model) {
    if (pir_builtin_kernels.count > MOST_KERNELS) abort();
    const pir_schedule *schedule = &model->schedule;
    for (pir_step *step = schedule->steps; step < schedule->steps + schedule->step_count; step++) {
        guard *g = step->kernel ? PIR_NEW(&model->program->arena, guard, 1) : NULL;
        if (!g) continue;
        *g = (guard){*step->kernel, step->kernel, step->prepared};
        g->stand_in.run = run_guarded;
        step->kernel = &g->stand_in;
        step->prepared = g;
    }
}

void report_unreached_kernels(void) {
    const pir_kernel *kernels = pir_builtin_kernels.kernels;
    size_t count = pir_builtin_kernels.count, ops = 0, ops_reached = 0, kernels_reached = 0;
    for (size_t first = 0, end = 0; first < count; first = end, ops++) {
        size_t before = kernels_reached;
        for (; end < count && kernels[end].op == kernels[first].op; end++) {
            kernels_reached += reached[end];
            if (!reached[end])
                fprintf(stderr, "never ran: %s of %s\n", kernels[end].name, kernels[end].op->name);
        }
        ops_reached += kernels_reached > before;
    }
    fprintf(stderr, "ran %zu of %zu kernels, for %zu of %zu ops\n", kernels_reached, count, ops_reached, ops);
}
