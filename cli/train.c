#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli/command.h"
#include "cli/job.h"
#include "cli/print.h"
#include "cli/progress.h"
#include "cli/remote.h"
#include "cli/signals.h"
#include "pirogue/comm.h"

/* So that the rows of all steps can be counted in 64 bits. */
#define MAX_STEPS INT64_C(4000000000)
enum { MAX_BATCH_SIZE = 1000000000, USUAL_SAVE_SECONDS = 600 };

typedef struct {
    pir_training training;
    const char **fetches;
    bool has_defaults, has_steps, tunes_dgc, shows_traffic;
} own_arguments;

static own_arguments *own(arguments *args) {
    own_arguments *o = args->own;
    if (!o->has_defaults)
        o->training = (pir_training){.batching.same_rows = 1, .distribution = pir_distribution_defaults};
    o->has_defaults = true;
    return o;
}

static pir_training *training(arguments *args) {
    return &own(args)->training;
}

/* ---- Values. ---- */

/* Numbers from 0 up, with commas between. */
static pir_status parse_reals(arguments *args, const char *text, pir_reals *reals, pir_error *err) {
    double *numbers = PIR_NEW(&args->arena, double, strlen(text) + 1);
    if (!numbers) return pir_out_of_memory(err);
    *reals = (pir_reals){numbers, 0};
    const char *rest = text;
    do {
        const char *start = rest;
        double number = numbers[reals->count++] = pir_parse_real(start, &rest);
        PIR_REQUIRE(err, rest > start && (!*rest || *rest == ',') && isfinite(number) && number >= 0,
                    "expected numbers from 0 up, with commas between, not '%s'", text);
    } while (*rest++);
    return PIR_OK;
}

/* ---- Options. ---- */

static pir_status set_startup(arguments *args, const char *text, pir_error *err) {
    training(args)->startup = text;
    return PIR_OK;
}

static pir_status set_batch_size(arguments *args, const char *text, pir_error *err) {
    return parse_size(text, 1, MAX_BATCH_SIZE, &training(args)->batching.size, err);
}

static pir_status set_steps(arguments *args, const char *text, pir_error *err) {
    own(args)->has_steps = true;
    return parse_number(text, 0, MAX_STEPS, &training(args)->steps, err);
}

static pir_status add_fetch(arguments *args, const char *text, pir_error *err) {
    own_arguments *o = own(args);
    pir_strings *fetches = &o->training.fetches;
    o->fetches = pir_arena_grow(&args->arena, (void *)o->fetches, fetches->count, sizeof text);
    if (!o->fetches) return pir_out_of_memory(err);
    o->fetches[fetches->count++] = text;
    fetches->at = o->fetches;
    return PIR_OK;
}

static pir_status set_shuffle(arguments *args, const char *text, pir_error *err) {
    training(args)->batching.shuffled = true;
    return parse_seed(text, &training(args)->batching.shuffle_seed, err);
}

static pir_status set_seed(arguments *args, const char *text, pir_error *err) {
    return parse_seed(text, &training(args)->seed, err);
}

static pir_status set_rate(arguments *args, const char *text, pir_error *err) {
    pir_reals rate;
    PIR_CHECK(parse_reals(args, text, &rate, err));
    PIR_REQUIRE(err, rate.count == 1, "expected one number, not '%s'", text);
    training(args)->rate.has_base = true;
    training(args)->rate.base = rate.at[0];
    return PIR_OK;
}

static pir_status set_schedule(arguments *args, const char *text, pir_error *err) {
    size_t length = strcspn(text, ":");
    const char *name = pir_arena_substring(&args->arena, text, length);
    if (!name) return pir_out_of_memory(err);
    pir_reals numbers = {0};
    if (text[length]) PIR_CHECK(parse_reals(args, text + length + 1, &numbers, err));
    return pir_rate_schedule_set_decay(&training(args)->rate, name, numbers.at, numbers.count, err);
}

static pir_status set_warmup(arguments *args, const char *text, pir_error *err) {
    pir_reals numbers;
    PIR_CHECK(parse_reals(args, text, &numbers, err));
    PIR_REQUIRE(err, numbers.count <= 2 && numbers.at[0] == floor(numbers.at[0]),
                "expected STEPS[,FIRST], not '%s'", text);
    training(args)->rate.warmup_steps = numbers.at[0];
    training(args)->rate.warmup_from = numbers.count > 1 ? numbers.at[1] : 0;
    return PIR_OK;
}

static pir_status set_data_parallel(arguments *args, const char *text, pir_error *err) {
    training(args)->distribution.data_parallel = true;
    return PIR_OK;
}

static pir_status set_bucket_size(arguments *args, const char *text, pir_error *err) {
    return parse_size(text, 0, PIR_MAX_ELEMENTS, &training(args)->distribution.bucket_bytes, err);
}

static pir_status set_same_rows(arguments *args, const char *text, pir_error *err) {
    return parse_size(text, 1, INT32_MAX, &training(args)->batching.same_rows, err);
}

static pir_status set_dgc(arguments *args, const char *text, pir_error *err) {
    pir_reals numbers;
    PIR_CHECK(parse_reals(args, text, &numbers, err));
    float *sparsity = PIR_NEW(&args->arena, float, numbers.count);
    if (!sparsity) return pir_out_of_memory(err);
    for (size_t i = 0; i < numbers.count; i++) {
        PIR_REQUIRE(err, numbers.at[i] > 0 && numbers.at[i] <= 1,
                    "a sparsity is above 0 and at most 1, such as 0.999, not %g", numbers.at[i]);
        sparsity[i] = (float)numbers.at[i];
    }
    pir_distribution *distribution = &training(args)->distribution;
    distribution->sparsity = sparsity;
    distribution->sparsity_count = numbers.count;
    distribution->data_parallel = true;
    return PIR_OK;
}

static pir_distribution *tuned_dgc(arguments *args) {
    own(args)->tunes_dgc = true;
    return &training(args)->distribution;
}

static pir_status set_dgc_begin(arguments *args, const char *text, pir_error *err) {
    return parse_number(text, 0, MAX_STEPS, &tuned_dgc(args)->dgc_begin_step, err);
}

static pir_status set_dgc_rampup(arguments *args, const char *text, pir_error *err) {
    return parse_number(text, 0, MAX_STEPS, &tuned_dgc(args)->dgc_rampup_steps, err);
}

static pir_status set_dgc_threshold(arguments *args, const char *text, pir_error *err) {
    return parse_size(text, 0, PIR_MAX_ELEMENTS, &tuned_dgc(args)->dgc_threshold, err);
}

static pir_status set_traffic(arguments *args, const char *text, pir_error *err) {
    own(args)->shows_traffic = true;
    return PIR_OK;
}

static pir_status set_save_every(arguments *args, const char *text, pir_error *err) {
    pir_training *t = training(args);
    size_t length = strlen(text);
    bool in_seconds = text[length - 1] == 's';
    const char *number = pir_arena_substring(&args->arena, text, length - in_seconds);
    if (!number) return pir_out_of_memory(err);
    return parse_number(number, 1, MAX_STEPS, in_seconds ? &t->save_every_seconds : &t->save_every, err);
}

static pir_status set_force_resume(arguments *args, const char *text, pir_error *err) {
    training(args)->force_resume = true;
    return PIR_OK;
}

static const command_option options[] = {
    {"--startup", NULL, "STARTUP", set_startup,
     "the program that makes the first values that --params lacks"},
    {"--batch-size", NULL, "B", set_batch_size, "the rows that the whole job takes in a step"},
    {"--steps", NULL, "N", set_steps, "how many steps to take, counting those of a checkpoint"},
    {"--fetch", NULL, "NAME", add_fetch, "a variable to show; repeat it for more (default: loss)"},
    {"--shuffle", NULL, "SEED", set_shuffle, "takes the rows in a new order in each pass over the data"},
    {"--seed", NULL, "N", set_seed, "of the initialisers and dropout (default: 0)"},
    {"--learning-rate", NULL, "RATE", set_rate, "replaces the program's"},
    {"--schedule", NULL, "NAME:N,...", set_schedule,
     "lowers the rate, as in cosine:2000; '--schedule list' has all"},
    {"--warmup", NULL, "STEPS[,FIRST]", set_warmup, "first raises the rate in a line, from 0 or FIRST"},
    {"--data-parallel", NULL, NULL, set_data_parallel,
     "averages a single-process program's gradients over the ranks"},
    {"--bucket-size", NULL, "BYTES", set_bucket_size, "how much of the gradients one all-reduce takes"},
    {"--same-rows", NULL, "N", set_same_rows, "gives each N ranks the same rows, for tensor parallelism"},
    {"--dgc", NULL, "SPARSITY,...", set_dgc, "--data-parallel with Deep Gradient Compression"},
    {"--dgc-begin-step", NULL, "STEP", set_dgc_begin, "the first step that is compressed (default: 0)"},
    {"--dgc-rampup-steps", NULL, "N", set_dgc_rampup,
     "how long the sparsity takes to go through its list (default: 1)"},
    {"--dgc-threshold", NULL, "N", set_dgc_threshold,
     "the fewest elements of a compressed gradient (default: 16384)"},
    {"--traffic", NULL, NULL, set_traffic, "adds the bytes that rank 0 sent to each line of --json"},
    {"--save-every", NULL, "N[s]", set_save_every, "saves every N steps, or N seconds (default: 600s)"},
    {"--force-resume", NULL, NULL, set_force_resume, "resumes although the data or the options have changed"},
};

static pir_status check(arguments *args, pir_error *err) {
    const own_arguments *o = own(args);
    const pir_training *t = &o->training;
    PIR_REQUIRE(err, t->batching.size, "train needs --batch-size");
    PIR_REQUIRE(err, o->has_steps, "train needs --steps");
    PIR_REQUIRE(err, !o->tunes_dgc || t->distribution.sparsity_count, "the --dgc-* options need --dgc");
    PIR_REQUIRE(err, args->output || !(t->save_every || t->save_every_seconds || t->force_resume),
                "--save-every and --force-resume need -o, for the checkpoint");
    return check_remote_options(args, err);
}

/* ---- Running. ---- */

static pir_status add_shared_options(arguments *args, pir_training *t, pir_error *err) {
    pir_data_file *data = PIR_NEW(&args->arena, pir_data_file, args->input_count);
    if (!data) return pir_out_of_memory(err);
    for (size_t i = 0; i < args->input_count; i++)
        data[i] = (pir_data_file){args->inputs[i].name, args->inputs[i].path};
    t->data = data;
    t->data_count = args->input_count;
    t->main = args->operand;
    t->folder = args->output;
    if (!t->save_every && !t->save_every_seconds) t->save_every_seconds = USUAL_SAVE_SECONDS;
    return expand_rank(args, &t->startup, err);
}

static pir_status train(arguments *args, pir_trainer *trainer, pir_error *err) {
    const pir_training *t = training(args);
    const pir_progress *progress = pir_trainer_progress(trainer);
    narrator n = {t, .silent = pir_comm_rank(args->comm) != 0, .json = GIVEN(args, JSON),
                  .traffic = own(args)->shows_traffic};
    if (t->folder) listen_for_requests();
    if (!n.silent) warn_of_fallbacks(pir_trainer_model(trainer));
    narrate_start(&n, progress);
    pir_status status = pir_trainer_run(trainer, &(pir_observer){take_requests, narrate_step, &n}, err);
    PIR_CHECK(narrate_end(&n, progress, status, err));
    PIR_REQUIRE(err, progress->steps_taken >= t->steps,
                "stopped after %" PRId64 " steps and saved them in %s; the same command resumes",
                progress->steps_taken, t->folder);
    return PIR_OK;
}

static pir_status run(arguments *args, pir_text *out, pir_error *err) {
    pir_options *library_options = NULL;
    pir_worker *worker = NULL;
    pir_trainer *trainer = NULL;
    pir_status status = add_shared_options(args, training(args), err);
    if (status == PIR_OK) status = make_options(args, &library_options, err);
    if (status == PIR_OK) status = make_worker(args, library_options, &worker, err);
    if (worker) training(args)->delegate = pir_worker_delegate(worker);
    if (status == PIR_OK) status = pir_trainer_create(training(args), library_options, &trainer, err);
    if (status == PIR_OK) status = train(args, trainer, err);
    pir_trainer_free(trainer);
    pir_worker_free(worker);
    pir_options_free(library_options);
    return status;
}

const command train_command = {
    .name = "train",
    .summary = "trains a model on .npy data, in one process or under mpirun",
    .synopsis = "MODEL (--startup STARTUP | --params PATH) --input NAME=FILE.npy... --batch-size B --steps N "
                "[options]",
    .description = "Runs a training program step after step, on batches of the inputs' rows.\n"
                   "If the folder of -o holds a checkpoint, it resumes from there. Ctrl-C saves one.",
    .example = "main.pdmodel --startup startup.pdmodel --input image=x.npy label=y.npy \\\n"
               "    --batch-size 128 --steps 2000 --fetch loss -o ckpt",
    .options = (TAKES_RUN_OPTIONS & ~TAKES(LOD)) | TAKES(OUTPUT) | TAKES(TIMEOUT),
    .own_options = options,
    .own_option_count = PIR_COUNT(options),
    .own_size = sizeof(own_arguments),
    .remote_options = remote_options,
    .remote_option_count = PIR_COUNT(remote_options),
    .check = check,
    .joins_job = true,
    .output_value = "DIR",
    .output_help = "the checkpoint's folder, which 'pirogue run --params' reads too",
    .run = run,
};
