#include "base/clock.h"
#include "base/cpu.h"
#include "base/process.h"
#include "cli/print.h"
#include "cli/profile_report.h"
#include "cli/session.h"

enum { DEFAULT_RUNS = 20, MAX_PROFILED_RUNS = 1000, PLACES = 4 };

typedef struct {
    bool profiles;
    const char *trace;
} bench_arguments;

typedef struct {
    size_t threads, runs;
    double load_ms, first_ms, median_ms, min_ms, peak_rss_mb;
} timing;

static pir_status set_profile(arguments *args, const char *text, pir_error *err) {
    ((bench_arguments *)args->own)->profiles = true;
    return PIR_OK;
}

static pir_status set_trace(arguments *args, const char *text, pir_error *err) {
    ((bench_arguments *)args->own)->trace = text;
    return PIR_OK;
}

static const command_option bench_options[] = {
    {"--profile", NULL, NULL, set_profile, "lists the time, GFLOP/s and kernel of each op"},
    {"--trace", NULL, "FILE", set_trace, "writes a trace of the ops, for ui.perfetto.dev"},
};

static pir_status time_runs(session *s, arguments *args, timing *t, pir_error *err) {
    *t = (timing){args->threads ? args->threads : pir_cpu_count(), args->runs ? args->runs : DEFAULT_RUNS,
                  s->load_ms};
    double *times = PIR_NEW(&args->arena, double, t->runs);
    if (!times) return pir_out_of_memory(err);
    PIR_CHECK(session_run_first(s, args, err));
    t->first_ms = s->first_ms;
    for (size_t i = 0; i < t->runs; i++) {
        double start = pir_clock_ms();
        PIR_CHECK(pir_runner_run(s->runner, err));
        times[i] = pir_clock_ms() - start;
    }
    t->median_ms = median_of(times, t->runs);
    t->min_ms = times[0];
    t->peak_rss_mb = (double)pir_peak_resident_bytes() / 0x1p20;
    return PIR_OK;
}

static json_t *json_timing(const session *s, const timing *t, double flops) {
    json_t *inputs = json_array();
    for (const model_input *input = s->inputs.at; input < s->inputs.at + s->inputs.count; input++)
        inputs = pir_json_append(inputs, json_pack("{s:o s:o s:b}", "name", json_text(input->wanted.name),
                                                   "shape", json_shape(&input->tensor->type), "made_up",
                                                   input->source == INPUT_MADE_UP));
    return json_pack("{s:f s:f s:f s:f s:I s:I s:f s:I s:o}", "load_ms", to_places(t->load_ms, PLACES),
                     "first_ms", to_places(t->first_ms, PLACES), "median_ms", to_places(t->median_ms, PLACES),
                     "min_ms", to_places(t->min_ms, PLACES), "threads", (json_int_t)t->threads, "runs",
                     (json_int_t)t->runs, "peak_rss_mb", to_places(t->peak_rss_mb, PLACES), "flops",
                     (json_int_t)flops, "inputs", inputs);
}

static void print_timing(pir_text *out, const timing *t, double flops) {
    pir_text_printf(out, "\nload %.3f ms, first run %.3f ms, peak memory %.1f MiB\n", t->load_ms, t->first_ms,
                    t->peak_rss_mb);
    pir_text_printf(out,
                    "median %.3f ms, min %.3f ms, of %zu runs on %zu thread%s; %.4g GFLOP, %.1f GFLOP/s\n",
                    t->median_ms, t->min_ms, t->runs, t->threads, t->threads == 1 ? "" : "s", flops / 1e9,
                    flops / t->median_ms / 1e6);
}

/* The runs that are observed come after those that are timed. One is enough to count the FLOPs. */
static pir_status measure(session *s, arguments *args, pir_text *out, pir_error *err) {
    const bench_arguments *own = args->own;
    timing t;
    profile p;
    PIR_CHECK(session_open(s, args, err));
    PIR_CHECK(time_runs(s, args, &t, err));
    size_t runs = !own->profiles && !own->trace ? 1 : t.runs < MAX_PROFILED_RUNS ? t.runs : MAX_PROFILED_RUNS;
    PIR_CHECK((own->trace ? trace_runs : profile_runs)(s->runner, runs, &args->arena, &p, err));
    if (own->trace) PIR_CHECK(save_trace(&p, own->trace, err));
    if (!own->profiles) return print_json(out, json_timing(s, &t, p.flops), err);
    if (GIVEN(args, JSON))
        return print_json(out, json_merged(json_timing(s, &t, p.flops), json_profile(&p, &args->arena)), err);
    print_made_up_inputs(out, &s->inputs);
    PIR_CHECK(print_profile(out, &p, &args->arena, err));
    print_timing(out, &t, p.flops);
    return PIR_OK;
}

static pir_status bench(arguments *args, pir_text *out, pir_error *err) {
    session s;
    pir_status status = measure(&s, args, out, err);
    session_close(&s);
    return status;
}

const command bench_command = {
    .name = "bench",
    .summary = "times a model, and each of its ops",
    .synopsis = "MODEL [options]",
    .description =
        "Times loading, the first run and later runs, and prints the times and peak memory as JSON.\n"
        "Inputs that are not given are made up.",
    .example = "models/detector --shape x=1x3x640x640 --threads 2 --profile",
    .options = TAKES_RUN_OPTIONS | TAKES_PICTURE_OPTIONS | TAKES(RUNS) | TAKES(SHAPE) | TAKES(SEED),
    .own_options = bench_options,
    .own_option_count = PIR_COUNT(bench_options),
    .own_size = sizeof(bench_arguments),
    .run = bench,
};
