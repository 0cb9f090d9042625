#include "base/file.h"
#include "cli/digest.h"
#include "cli/remote.h"
#include "cli/session.h"
#include "cli/top.h"
#include "devices/comm.h"
#include "runtime/model.h"

static pir_status save_outputs(const session *s, arguments *args, pir_error *err) {
    PIR_CHECK(pir_folder_create(args->output, err));
    for (size_t i = 0; i < pir_model_output_count(s->model); i++) {
        const char *path = pir_arena_format(&args->arena, "%s/%zu.npy", args->output, i);
        if (!path) return pir_out_of_memory(err);
        PIR_CHECK(pir_tensor_save_npy(pir_runner_output(s->runner, i), path, err));
    }
    return PIR_OK;
}

/* What one rank prints. */
typedef struct {
    const pir_comm *comm;
    bool names_rank;            /* as the others print too */
    const rank_report *reports; /* NULL unless it speaks for a sharded job */
    top_classes *tops;          /* for each output; NULL without --top and --labels */
} summary;

static const top_classes *top_of(summary shown, size_t output) {
    return shown.tops && shown.tops[output].rows ? &shown.tops[output] : NULL;
}

static void print_outputs(const session *s, summary shown, pir_text *out) {
    if (!pir_model_output_count(s->model)) pir_text_put(out, "The model has no outputs.\n");
    for (size_t i = 0; i < pir_model_output_count(s->model); i++) {
        if (shown.names_rank) pir_text_printf(out, "rank %d, ", pir_comm_rank(shown.comm));
        pir_text_printf(out, "output %zu, ", i);
        const top_classes *top = top_of(shown, i);
        (top ? print_heading : print_digest)(out, pir_model_output_name(s->model, i),
                                             pir_runner_output(s->runner, i));
        if (top) print_top(out, top);
    }
    if (shown.reports) print_rank_reports(out, shown.reports, pir_comm_size(shown.comm));
}

static json_t *json_outputs(const session *s, summary shown) {
    json_t *outputs = json_array();
    for (size_t i = 0; i < pir_model_output_count(s->model); i++) {
        json_t *output = json_digest(pir_model_output_name(s->model, i), pir_runner_output(s->runner, i));
        if (top_of(shown, i))
            output = json_merged(output, json_pack("{s:o}", "top", json_top(top_of(shown, i))));
        outputs = pir_json_append(outputs, output);
    }
    json_t *all = shown.names_rank
                      ? json_pack("{s:i s:o}", "rank", pir_comm_rank(shown.comm), "outputs", outputs)
                      : json_pack("{s:o}", "outputs", outputs);
    if (!shown.reports) return all;
    return json_merged(
        all, json_pack("{s:o}", "ranks", json_rank_reports(shown.reports, pir_comm_size(shown.comm))));
}

static pir_status run_once(session *s, arguments *args, pir_text *out, pir_error *err) {
    labels names = {0};
    pir_status opened = session_open_sharded(s, args, args->own, err);
    if (opened == PIR_OK && args->labels) opened = load_labels(args->labels, &args->arena, &names, err);
    PIR_CHECK(pir_comm_agree(args->comm, opened, err));
    PIR_CHECK(pir_runner_run(s->runner, err));
    summary shown = {args->comm, args->output_is_per_rank && pir_comm_size(args->comm) > 1};
    if (s->model->is_sharded) PIR_CHECK(gather_rank_reports(args, s->model, &shown.reports, err));
    if (pir_comm_rank(args->comm) != 0) {
        if (!args->output_is_per_rank) return PIR_OK;
        shown.reports = NULL;
    }
    if (args->top || args->labels)
        PIR_CHECK(rank_outputs(s->model, s->runner, &names, args, &shown.tops, err));
    if (args->output) PIR_CHECK(save_outputs(s, args, err));
    if (GIVEN(args, JSON)) return print_json(out, json_outputs(s, shown), err);
    print_outputs(s, shown, out);
    return PIR_OK;
}

static pir_status run(arguments *args, pir_text *out, pir_error *err) {
    session s;
    pir_status status = run_once(&s, args, out, err);
    session_close(&s);
    return status;
}

static pir_status check(arguments *args, pir_error *err) {
    const sharding_arguments *sharding = args->own;
    PIR_REQUIRE(err, !args->remote || !sharding->shard_count, "give --remote or --shard, not both");
    PIR_CHECK(check_remote_options(args, err));
    return check_sharding_options(args, err);
}

const command run_command = {
    .name = "run",
    .summary = "runs a model on pictures, .npy files or typed values",
    .synopsis = "MODEL --input NAME=FILE... [options]",
    .description =
        "Runs the model once and prints a summary of each output.\n"
        "Under mpirun, --mesh and --shard spread it over the ranks. Rank 0 alone writes and prints,\n"
        "unless -o has {rank} in it.",
    .example = "models/classifier --input x=photo.jpg --mean 0.5 --std 0.5 --top 3 --labels names.txt",
    .options = TAKES_RUN_OPTIONS | TAKES_PICTURE_OPTIONS | TAKES(SHAPE) | TAKES(TOP) | TAKES(LABELS) |
               TAKES(OUTPUT) | TAKES(TIMEOUT),
    .own_options = sharding_options,
    .own_option_count = PIR_COUNT(sharding_options) - 1,
    .own_size = sizeof(sharding_arguments),
    .remote_options = remote_options,
    .remote_option_count = PIR_COUNT(remote_options),
    .check = check,
    .joins_job = true,
    .output_value = "DIR",
    .output_help = "writes the outputs to DIR/0.npy, 1.npy, ...",
    .run = run,
};
