/* Runs a program on the GPU kernels, whose device code is compiled for the host, and on the CPU's. */
#include <stdlib.h>
#include <string.h>

#include "generated/ops.h"
#include "tests/fuzz/programs/mutate.h"
#include "tests/fuzz/programs/running.h"
#include "tests/fuzz/stand_ins/gpu.h"
#include "tests/fuzz/support/checks.h"

/* In the words that the CPU's kernels and pir_gpu_report_fault share. */
static bool is_about_an_index(const pir_error *error) {
    static const char *const phrases[] = {"is outside an axis", "is outside the ", "is not one of",
                                          "has the index", "is negative"};
    for (size_t i = 0; i < PIR_COUNT(phrases); i++)
        if (strstr(error->text, phrases[i])) return true;
    return false;
}

static bool has_empty_output(const outcome *o) {
    for (size_t i = 0; i < MOST_OUTPUTS; i++)
        if (o->outputs[i] && pir_count(o->outputs[i]) == 0) return true;
    return false;
}

/* Of several, a device may skip one whose content nothing needs, though the CPU runs it. */
static bool has_one_op(const pir_program *program) {
    size_t count = 0;
    for (const pir_op *op = program->body.first; op; op = pir_op_walk(op))
        count += op->def->operand_count && op->def != &pir_op_fetch;
    return count == 1;
}

/* A device reads no index for a result that is empty. */
static void check_indices_are_refused(const outcomes *on_cpu, const outcomes *on_gpu) {
    for (size_t i = 0; i < PIR_COUNT(on_cpu->at); i++) {
        const outcome *cpu = &on_cpu->at[i], *gpu = &on_gpu->at[i];
        if (is_about_an_index(&cpu->error)) REQUIRE(!gpu->has_run || has_empty_output(gpu), cpu->error.text);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    return mutate_script(data, size, room, seed, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = text_of_input(data, size);
    script s = read_script(text);
    pir_options options = {.device = STAND_IN_GPU,
                           .as_written = s.settings.isa % 2,
                           .threads = 1,
                           .max_memory = MOST_MEMORY,
                           .deadline = 0.01};
    size_t launches = gpu_launch_count();
    pir_program *program = load_script(&s);
    bool is_one_op = program && has_one_op(program);
    outcomes on_gpu = program ? run_program(&s, program, &options) : (outcomes){0};
    bool has_launched = gpu_launch_count() > launches;
    if (has_launched && options.as_written) { /* else the passes for the two differ in what they drop */
        options.device = NULL;
        outcomes on_cpu = run_program(&s, load_script(&s), &options);
        check_same_types(&on_cpu, &on_gpu);
        if (is_one_op) check_indices_are_refused(&on_cpu, &on_gpu);
        release_outcomes(&on_cpu);
    }
    release_outcomes(&on_gpu);
    free(text);
    return program ? 0 : NOT_FOR_THE_CORPUS;
}
