/* Takes a program through the passes for distribution, and runs or trains it on a few ranks.
 *
 * In the script, $N stands for the rank that comes N after each rank, so the ranks' programs may differ. The
 * line "#& 2 1 ..." gives the settings below, in their order. */
#include <ctype.h>
#include <stdlib.h>

#include "dialect/verify.h"
#include "passes/sharding/passes.h"
#include "tests/fuzz/programs/running.h"
#include "tests/fuzz/stand_ins/gpu.h"
#include "tests/fuzz/stand_ins/job.h"
#include "tests/fuzz/support/checks.h"
#include "tests/fuzz/targets/ranks/annotate.h"
#include "tests/fuzz/targets/ranks/train.h"

enum { RANKS, WAY, ON_GPU, BUCKET_BYTES, SPARSITY_PERCENT, DGC_BEGIN, DGC_THRESHOLD, HAS_RATE, SETTINGS };

typedef enum { AS_IT_IS, DATA_PARALLEL, TRAINED, WAYS } way;

typedef struct {
    const char *text;
    uint64_t settings[SETTINGS];
    bool loads;
    outcomes on_first_rank;
} trial;

static char *text_for_rank(const char *text, int rank, int ranks) {
    char *own = text_of_input((const uint8_t *)text, strlen(text)), *to = own;
    for (const char *from = text; *from; from++) {
        bool is_relative = *from == '$' && isdigit((unsigned char)from[1]);
        *to++ = (char)(is_relative ? '0' + (rank + *++from - '0') % ranks : *from);
    }
    *to = '\0';
    return own;
}

/* NULL if it is refused. */
static pir_program *load_annotated(const script *s) {
    pir_program *program = load_script(s);
    if (!program || annotate(s, program)) return program;
    pir_program_free(program);
    return NULL;
}

/* A pass may refuse a program, but must not leave a broken one. */
static bool check_pass(pir_program *program, pir_status status, pir_error *err) {
    if (!succeeded(status, err)) return false;
    REQUIRE(pir_verify(program, err) == PIR_OK, err->text);
    return true;
}

/* Both take any mesh, however small the job. */
static void check_sharding_passes(const script *s, int rank) {
    pir_program *program = load_annotated(s);
    pir_error err = {""};
    check_pass(program,
               rank == 0 ? pir_propagate_shardings(program, &err) : pir_lower_shardings(program, rank, &err),
               &err);
    pir_program_free(program);
}

static bool distribute(pir_program *program, const pir_distribution *distribution) {
    pir_distribution_report report;
    pir_error err = {""};
    return check_pass(program, pir_distribute(program, distribution, &report, &err), &err);
}

static void use_program(trial *t, const script *s, pir_program *program, pir_comm *world) {
    const uint64_t *job = t->settings;
    const float sparsity[] = {0.5F, (float)job[SPARSITY_PERCENT] / 100};
    const pir_distribution distribution = {.ranks = pir_comm_size(world),
                                           .data_parallel = true,
                                           .bucket_bytes = job[BUCKET_BYTES],
                                           .sparsity = sparsity,
                                           .sparsity_count = job[SPARSITY_PERCENT] ? 2 : 0,
                                           .dgc_begin_step = (int64_t)job[DGC_BEGIN],
                                           .dgc_rampup_steps = 1,
                                           .dgc_threshold = job[DGC_THRESHOLD]};
    const pir_options options = {.comm = world,
                                 .device = job[ON_GPU] == 1 ? STAND_IN_GPU : NULL,
                                 .as_written = s->settings.isa % 2,
                                 .threads = 1,
                                 .max_memory = MOST_MEMORY,
                                 .deadline = 0.05};
    way w = (way)(job[WAY] % WAYS);
    if (w == TRAINED) {
        pir_training training = {.distribution = distribution, .rate = {job[HAS_RATE] % 2, 0.125}};
        train_program(s, program, training, &options);
    } else if (w == AS_IT_IS || distribute(program, &distribution)) {
        outcomes all = run_program(s, program, &options);
        if (pir_comm_rank(world) == 0)
            t->on_first_rank = all;
        else
            release_outcomes(&all);
    } else {
        pir_program_free(program);
    }
}

static void work(pir_comm *world, void *closure) {
    trial *t = closure;
    int rank = pir_comm_rank(world);
    char *text = text_for_rank(t->text, rank, pir_comm_size(world));
    script s = read_script(text);
    pir_program *program = rank == 0 || t->loads ? load_annotated(&s) : NULL;
    if (rank == 0) t->loads = program != NULL;
    if (program && rank < 2 && pir_program_is_distributed(program)) check_sharding_passes(&s, rank);
    if (program) use_program(t, &s, program, world);
    free(text);
}

/* Sharding changes where a result is computed, and nothing else. */
static void compare_with_one_process(const script *s, const outcomes *sharded) {
    const pir_options options = {
        .as_written = true, .threads = 1, .max_memory = MOST_MEMORY, .deadline = 0.05};
    outcomes alone = run_program(s, load_script(s), &options);
    check_same_types(&alone, sharded);
    release_outcomes(&alone);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = text_of_input(data, size);
    script s = read_script(text);
    trial t = {text, {MOST_RANKS}};
    read_numbers(&s, "&", t.settings, SETTINGS);
    run_job((int)((t.settings[RANKS] + MOST_RANKS - 1) % MOST_RANKS) + 1, work, &t);
    bool is_annotated = strstr(text, "#=") || strstr(text, "#>");
    if (t.on_first_rank.at[0].has_run && is_annotated && !strchr(text, '$'))
        compare_with_one_process(&s, &t.on_first_rank);
    release_outcomes(&t.on_first_rank);
    free(text);
    return t.loads ? 0 : NOT_FOR_THE_CORPUS;
}
