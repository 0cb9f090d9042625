#include "tests/fuzz/targets/ranks/train.h"

#include <stdio.h>

#include "base/file.h"
#include "dialect/distributed.h"
#include "ops/rules.h"
#include "pirogue/comm.h"
#include "tests/fuzz/programs/guard.h"
#include "tests/fuzz/programs/running.h"
#include "tests/fuzz/support/checks.h"

enum { MOST_FILES = 8, STEPS = 3 };

typedef char file_name[32];

static bool write_column(const script *s, const pir_op *input, const char *path) {
    pir_tensor *rows = make_tensor(s, pir_op_source_name(input), pir_result(input, 0)->tensor.type,
                                   s->settings.sizes[0], false);
    bool written = rows && pir_tensor_save_npy(rows, path, NULL) == PIR_OK;
    pir_tensor_free(rows);
    return written;
}

/* A saved program has lost the legacy names, by which the trainer finds its loss. */
static bool write_program(const script *s, const pir_program *program, const char *path) {
    bool is_legacy = strstr(s->program, "blocks") && !pir_program_is_distributed(program);
    return pir_program_save(program, path, NULL) == PIR_OK &&
           (!is_legacy || pir_file_write(path, s->program, strlen(s->program), NULL) == PIR_OK);
}

static pir_requests no_requests(void *closure) {
    return (pir_requests){0};
}

static pir_status read_fetched(void *closure, const pir_progress *progress, pir_error *err) {
    for (size_t i = 0; i < progress->fetched_count; i++) check_tensor(&progress->fetched[i].mean);
    return PIR_OK;
}

static void train(const pir_training *training, const pir_options *options) {
    pir_trainer *trainer;
    pir_error err = {""};
    if (!succeeded(pir_trainer_create(training, options, &trainer, &err), &err)) return;
    guard_kernels(pir_trainer_model(trainer));
    succeeded(pir_trainer_run(trainer, &(pir_observer){no_requests, read_fetched}, &err), &err);
    pir_trainer_free(trainer);
}

void train_program(const script *s, pir_program *program, pir_training training, const pir_options *options) {
    int rank = pir_comm_rank(options->comm);
    file_name main, columns[MOST_FILES];
    pir_data_file files[MOST_FILES];
    size_t count = 0, rows = 1;
    snprintf(main, sizeof main, "rank%d.pir", rank);
    for (const pir_op *op = program->body.first; op && count < MOST_FILES; op = op->next) {
        snprintf(columns[count], sizeof columns[count], "rank%d-%zu.npy", rank, count);
        if (!pir_op_is_input(op) || !write_column(s, op, columns[count])) continue;
        const pir_tensor *declared = &pir_result(op, 0)->tensor;
        if (declared->type.rank > 0 && pir_dim(declared, 0) > 0) rows = (size_t)pir_dim(declared, 0);
        files[count] = (pir_data_file){pir_op_source_name(op), columns[count]};
        count++;
    }
    training.main = main;
    training.data = files;
    training.data_count = count;
    training.steps = STEPS;
    training.batching = (pir_batching){rows * (size_t)pir_comm_size(options->comm), 1, s->settings.isa % 2};
    if (write_program(s, program, main)) train(&training, options);
    pir_program_free(program);
}
