#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/cpu.h"
#include "cli/print.h"
#include "cli/session.h"

enum { DEFAULT_RUNS = 20 };

static pir_status time_run(pir_runner *runner, double *ms, pir_error *err) {
    double start = pir_clock_ms();
    PIR_CHECK(pir_runner_run(runner, err));
    *ms = pir_clock_ms() - start;
    return PIR_OK;
}

static int compare_times(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static double rounded(double value) {
    return round(value * 1e4) / 1e4;
}

static pir_status measure(session *s, arguments *args, pir_text *out, pir_error *err) {
    PIR_CHECK(session_open(s, args, err));
    size_t runs = args->runs ? args->runs : DEFAULT_RUNS;
    double first, *times = PIR_NEW(&args->arena, double, runs);
    if (!times) return pir_out_of_memory(err);
    PIR_CHECK(time_run(s->runner, &first, err));
    for (size_t i = 0; i < runs; i++) PIR_CHECK(time_run(s->runner, &times[i], err));
    qsort(times, runs, sizeof *times, compare_times);
    double median = (times[(runs - 1) / 2] + times[runs / 2]) / 2;
    json_t *report =
        json_pack("{s:f s:f s:f s:f s:I s:I s:f}", "load_ms", rounded(s->load_ms), "first_ms", rounded(first),
                  "median_ms", rounded(median), "min_ms", rounded(times[0]), "threads",
                  (json_int_t)(args->threads ? args->threads : pir_cpu_count()), "runs", (json_int_t)runs,
                  "peak_rss_mb", rounded((double)pir_peak_resident_bytes() / 0x1p20));
    return print_json(out, report, err);
}

static pir_status bench(arguments *args, pir_text *out, pir_error *err) {
    session s;
    pir_status status = measure(&s, args, out, err);
    session_close(&s);
    return status;
}

const command bench_command = {
    .name = "bench",
    .summary = "times a model",
    .synopsis = "MODEL --input NAME=FILE.npy... [options]",
    .description =
        "Times loading, the first run and later runs, and prints the times and peak memory as JSON.",
    .example = "models/detector --input x=page.npy --threads 2 --runs 50",
    .options = TAKES_RUN_OPTIONS | TAKES(RUNS),
    .run = bench,
};
