/* Starting, saving and resuming a job. tests/python/trainer/ also runs this under mpirun, where the gradient
 * is compressed and each rank in turn meets the faults. */
#include "base/file.h"
#include "base/options.h"
#include "base/process.h"
#include "devices/comm.h"
#include "runtime/train/trainer.h"
#include "tests/faults/folders.h"
#include "tests/faults/injector/sweep.h"
#include "tests/programs.h"
#include "tests/support.h"

enum { SAVED_STEPS = 1, ALL_STEPS = 2 };

typedef struct {
    pir_training training;
    pir_options options;
    const char *file;   /* this rank's */
    int64_t first_step; /* of the last attempt that got as far, or -1 */
    bool resumes;
    bool is_untouched; /* the folder is still as it was prepared */
    struct {
        char *bytes;
        size_t size;
    } after[ALL_STEPS + 1]; /* the file of an unbroken job, by its steps */
} job;

static pir_requests ask_nothing(void *closure) {
    return (pir_requests){0};
}

static pir_status ignore_step(void *closure, const pir_progress *progress, pir_error *err) {
    return PIR_OK;
}

static pir_status train_to(job *j, int64_t steps, pir_error *err) {
    pir_trainer *trainer;
    j->training.steps = steps;
    j->first_step = -1;
    PIR_CHECK(pir_trainer_create(&j->training, &j->options, &trainer, err));
    j->first_step = pir_trainer_progress(trainer)->first_step;
    pir_status status = pir_trainer_run(trainer, &(pir_observer){ask_nothing, ignore_step}, err);
    pir_trainer_free(trainer);
    return status;
}

static void meet(const job *j) {
    ASSERT_OK(pir_comm_agree(j->options.comm, PIR_OK, ERR));
}

/* Rank 1 is left as by a kill just after rank 0 has committed, with its file still to be renamed. */
static void prepare(void *closure) {
    job *j = closure;
    int rank = pir_comm_rank(j->options.comm);
    if (j->is_untouched) return;
    meet(j);
    if (rank == 0) empty_folder(j->training.folder);
    meet(j);
    char path[4096];
    snprintf(path, sizeof path, "%s%s", j->file, rank == 1 ? ".next" : "");
    if (j->resumes)
        ASSERT_OK(pir_file_write(path, j->after[SAVED_STEPS].bytes, j->after[SAVED_STEPS].size, ERR));
    meet(j);
}

static pir_status attempt(void *closure, pir_error *err) {
    return train_to(closure, ALL_STEPS, err);
}

static pir_status check_file(const job *j, int64_t steps, pir_error *err) {
    char *bytes;
    size_t size;
    PIR_CHECK(pir_file_read(j->file, SIZE_MAX / 2, &bytes, &size, err));
    bool is_same = size == j->after[steps].size && memcmp(bytes, j->after[steps].bytes, size) == 0;
    pir_free(bytes);
    PIR_REQUIRE(err, is_same, "%s is not that of an unbroken job of %d steps", j->file, (int)steps);
    return PIR_OK;
}

static pir_status resume(void *closure, const outcome *result, pir_error *err) {
    job *j = closure;
    PIR_REQUIRE(err, !j->resumes || j->first_step != 0, "it passed over the checkpoint");
    j->is_untouched = j->resumes && j->first_step < 0 && result->fault.kind == ALLOCATIONS;
    if (j->is_untouched) return check_file(j, SAVED_STEPS, err);
    if (result->status != PIR_OK) {
        PIR_TRY(err, train_to(j, ALL_STEPS, err), "resuming");
        PIR_REQUIRE(err, !j->resumes || j->first_step >= SAVED_STEPS, "the checkpoint was lost");
    }
    PIR_CHECK(check_file(j, ALL_STEPS, err));
    meet(j);
    size_t files = count_files(j->training.folder), ranks = (size_t)pir_comm_size(j->options.comm);
    PIR_REQUIRE(err, files <= 2 * ranks || (result->status == PIR_OK && result->failed_call),
                "%zu files are in the folder", files);
    return PIR_OK;
}

#define JOB "tests/formats/0.1.0/job/"

static void set_up(job *j, pir_comm *comm) {
    static const float sparsity[] = {0.5F};
    static pir_data_file data;
    char name[40];
    snprintf(name, sizeof name, "checkpoint/rank-%d.pdparams", pir_comm_rank(comm));
    data.path = source_path(JOB "x.npy");
    *j = (job){{source_path(JOB "main.pir"), source_path(JOB "startup.pir"), &data, 1,
                .batching = {2, .same_rows = 1, .shuffled = true}, .distribution = pir_distribution_defaults,
                .rate = {.has_base = true, .base = 0.125, .warmup_steps = 2},
                .folder = scratch_path("checkpoint"), .save_every = 1},
               {.comm = comm, .threads = 1},
               scratch_path(name)};
    pir_distribution *distribution = &j->training.distribution;
    distribution->data_parallel = true;
    distribution->sparsity = sparsity;
    distribution->sparsity_count = 1;
    distribution->dgc_threshold = 1;
    static const int64_t lengths[] = {SAVED_STEPS, ALL_STEPS};
    for (const int64_t *steps = lengths; steps < lengths + PIR_COUNT(lengths); steps++) {
        prepare(j);
        ASSERT_OK(train_to(j, *steps, ERR));
        ASSERT_OK(pir_file_read(j->file, SIZE_MAX / 2, &j->after[*steps].bytes, &j->after[*steps].size, ERR));
    }
}

START_TEST(a_job_that_fails_resumes_to_the_same_bits) {
    pir_comm *comm;
    ASSERT_OK(pir_comm_create(NULL, &comm, ERR));
    bool is_alone = pir_comm_size(comm) == 1;
    job j;
    set_up(&j, comm);
    for (int resumes = 1; resumes >= !is_alone; resumes--) { /* ranks wait for each other, which is slow */
        j.resumes = resumes;
        trial t = {resumes ? "resuming" : "starting", &j, prepare, attempt, resume, is_alone ? NULL : comm,
                   .leaks_are_uncounted = !is_alone};
        (resumes ? fail_every_call : fail_enough_calls)(&t, FILE_OPERATIONS);
        if (is_alone) kill_at_every_call(&t);
        if (is_alone) (resumes ? fail_every_call : fail_enough_calls)(&t, ALLOCATIONS);
        if (pir_comm_rank(comm) == 0) report_faults(t.name);
    }
    for (size_t i = 0; i < PIR_COUNT(j.after); i++) pir_free(j.after[i].bytes);
    pir_comm_free(comm);
}
END_TEST

/* ---- The pass that makes a program collective, which a lone rank skips. ---- */

typedef struct {
    char *text;
    pir_distribution settings;
    pir_program *program;
    char *usual;
} distributing;

static void parse(void *closure) {
    distributing *d = closure;
    ASSERT_OK(parse_test_program(d->text, &d->program, ERR));
}

static pir_status distribute(void *closure, pir_error *err) {
    distributing *d = closure;
    return pir_distribute(d->program, &d->settings, &(pir_distribution_report){0}, err);
}

static pir_status compare(void *closure, const outcome *result, pir_error *err) {
    distributing *d = closure;
    char *text = NULL;
    if (result->status == PIR_OK) PIR_CHECK(pir_program_to_text(d->program, &text, err));
    PIR_REQUIRE(err, !text || strcmp(text, d->usual) == 0, "it made another program");
    pir_text_free(text);
    pir_program_free(d->program);
    return PIR_OK;
}

START_TEST(a_program_is_distributed_whole_or_not_at_all) {
    distributing d = {.settings = {2, true, 1024, (const float[]){0.75F}, .sparsity_count = (size_t)_i,
                                   .dgc_threshold = 1}};
    size_t size;
    ASSERT_OK(pir_file_read(source_path(JOB "main.pir"), SIZE_MAX / 2, &d.text, &size, ERR));
    parse(&d);
    ASSERT_OK(distribute(&d, ERR));
    ASSERT_OK(pir_program_to_text(d.program, &d.usual, ERR));
    pir_program_free(d.program);
    trial t = {_i ? "adding DGC" : "adding data parallelism", &d, parse, distribute, compare};
    fail_every_call(&t, ALLOCATIONS);
    report_faults(t.name);
    pir_text_free(d.usual);
    pir_free(d.text);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_job_that_fails_resumes_to_the_same_bits);
    if (pir_launched_processes() == 1)
        tcase_add_loop_test(tests, a_program_is_distributed_whole_or_not_at_all, 0, 2);
}
