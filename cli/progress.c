#include "cli/progress.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/print.h"
#include "cli/results.h"

/* On a terminal one line is rewritten; a log gets a new one now and then. */
enum { TERMINAL_PAUSE_MS = 100, LOG_PAUSE_MS = 10000 };

static double mean_of(const pir_tensor *tensor) {
    double sum = 0;
    for (size_t i = 0; i < pir_count(tensor); i++) sum += ((const double *)tensor->data)[i];
    return sum / (double)pir_count(tensor);
}

static void put_fetched(pir_text *text, const pir_progress *p) {
    for (const pir_fetched *f = p->fetched; f < p->fetched + p->fetched_count; f++) {
        pir_text_put(text, "  ");
        put_name(text, f->name);
        pir_text_printf(text, " %.6g", mean_of(&f->mean));
    }
}

static void put_duration(pir_text *text, double seconds) {
    double whole = round(seconds);
    pir_text_printf(text, "%.0f:%02.0f:%02.0f", floor(whole / 3600), floor(fmod(whole, 3600) / 60),
                    fmod(whole, 60));
}

static void put_size(pir_text *text, double bytes) {
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB"};
    size_t unit = 0;
    for (; bytes >= 1000 && unit + 1 < PIR_COUNT(units); unit++) bytes /= 1000;
    pir_text_printf(text, "%.*f %s", unit ? 1 : 0, bytes, units[unit]);
}

static void end_line(narrator *n) {
    if (n->line_is_open) fputc('\n', stderr);
    n->line_is_open = false;
}

/* Releases the text. */
static void tell(narrator *n, pir_text *text) {
    end_line(n);
    fputs(pir_text_string(text), stderr);
    pir_text_release(text);
}

static void put_warnings(pir_text *text, const pir_distribution_report *report) {
    for (size_t i = 0; i < report->warning_count; i++) {
        pir_text_put(text, "warning: ");
        put_message(text, report->warnings[i], "  ");
        pir_text_put(text, "\n");
    }
}

void narrate_start(narrator *n, const pir_progress *p) {
    n->on_terminal = isatty(STDERR_FILENO) || isatty(STDOUT_FILENO); /* mpirun gives a rank only the second */
    n->start_ms = n->shown_ms = pir_clock_ms();
    if (n->silent) return;
    pir_text text = {0};
    put_warnings(&text, &p->distribution);
    if (p->first_step)
        pir_text_printf(&text, "The checkpoint has taken %" PRId64 " steps; %s.\n", p->first_step,
                        p->first_step < n->training->steps ? "resuming" : "raise --steps to go on");
    else if (p->loaded && p->loaded < p->variables && n->training->startup)
        pir_text_printf(&text, "%zu of the %zu variables come from --params, and the rest from --startup.\n",
                        p->loaded, p->variables);
    tell(n, &text);
}

/* ---- Each step. ---- */

/* Lists within lists, from `axis` on. */
static json_t *json_elements(const pir_type *type, int axis, const double **next) {
    if (axis == type->rank) return json_number(*(*next)++);
    json_t *list = json_array();
    for (int64_t i = 0; i < type->dims[axis]; i++)
        list = pir_json_append(list, json_elements(type, axis + 1, next));
    return list;
}

static pir_status print_json_line(const narrator *n, const pir_progress *p, pir_error *err) {
    json_t *fetch = json_object();
    int failures = 0;
    for (const pir_fetched *f = p->fetched; f < p->fetched + p->fetched_count; f++) {
        const double *next = f->mean.data;
        json_t *value =
            pir_count(&f->mean) == 1 ? json_number(*next) : json_elements(&f->mean.type, 0, &next);
        failures |= json_object_set_new(fetch, f->name, value);
    }
    json_t *step = json_pack("{sIso}", "step", (json_int_t)p->steps_taken - 1, "fetch", fetch);
    if (n->traffic)
        failures |= json_object_set_new(step, "sent_bytes", json_integer((json_int_t)p->step_bytes));
    pir_text line = {.failed = failures != 0};
    (void)print_json(&line, step, err); /* a failure stays in the text */
    return write_results(&line, err);
}

/* The first step also plans the run, so it counts only while it is the only one. */
static double seconds_a_step(const narrator *n, const pir_progress *p, double now) {
    int64_t later_steps = p->steps_taken - p->first_step - 1;
    return (later_steps ? (now - n->first_step_ms) / (double)later_steps : now - n->start_ms) / 1000;
}

/* A line that wraps cannot be rewritten. */
static int line_width(void) {
    enum { USUAL = 80 };
    struct winsize size;
    return (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL) - 1;
}

static void show_progress(narrator *n, const pir_progress *p, double now) {
    const pir_training *training = n->training;
    double seconds = seconds_a_step(n, p, now);
    pir_text line = {0};
    pir_text_printf(&line, "step %" PRId64 "/%" PRId64 "  %.0f samples/s  ", p->steps_taken, training->steps,
                    (double)training->batching.size / seconds);
    put_duration(&line, seconds * (double)(training->steps - p->steps_taken));
    pir_text_put(&line, " left");
    put_fetched(&line, p);
    if (n->on_terminal)
        fprintf(stderr, "\r%-*.*s", line_width(), line_width(), pir_text_string(&line));
    else
        fprintf(stderr, "%s\n", pir_text_string(&line));
    pir_text_release(&line);
    n->line_is_open = n->on_terminal;
    n->shown_ms = now;
}

static void watch_for_divergence(narrator *n, const pir_progress *p) {
    for (const pir_fetched *f = p->fetched; f < p->fetched + p->fetched_count && !n->has_diverged; f++) {
        if (!pir_count(&f->mean) || isfinite(mean_of(&f->mean))) continue;
        n->has_diverged = true;
        pir_text text = {0};
        pir_text_put(&text, "warning: ");
        put_name(&text, f->name);
        pir_text_printf(&text,
                        " is not finite in step %" PRId64 "; check the data, or lower the learning rate\n",
                        p->steps_taken - 1);
        tell(n, &text);
    }
}

pir_status narrate_step(void *closure, const pir_progress *p, pir_error *err) {
    narrator *n = closure;
    if (n->silent) return PIR_OK;
    watch_for_divergence(n, p);
    if (n->json) PIR_CHECK(print_json_line(n, p, err));
    if (n->json && isatty(STDOUT_FILENO)) return PIR_OK; /* those lines show the progress */
    double now = pir_clock_ms();
    bool first = p->steps_taken == p->first_step + 1, last = p->steps_taken == n->training->steps;
    if (first) n->first_step_ms = now;
    if (now - n->shown_ms >= (n->on_terminal ? TERMINAL_PAUSE_MS : LOG_PAUSE_MS) ||
        (n->on_terminal && (first || last)))
        show_progress(n, p, now);
    return PIR_OK;
}

/* ---- The end. ---- */

static void put_compression(pir_text *text, const pir_distribution_report *report) {
    if (!report->gradient_count) return;
    size_t count = 0, elements = 0, all_elements = 0;
    const pir_gradient_info *end = report->gradients + report->gradient_count;
    for (const pir_gradient_info *g = report->gradients; g < end; g++) {
        count += g->compressed;
        elements += g->compressed ? g->elements : 0;
        all_elements += g->elements;
    }
    if (!count) return;
    pir_text_printf(text, "Compressed %zu of %zu gradients, with %.1f%% of the elements:\n", count,
                    report->gradient_count, 100.0 * (double)elements / (double)all_elements);
    for (const pir_gradient_info *g = report->gradients; g < end; g++) {
        if (!g->compressed) continue;
        pir_text_put(text, "  ");
        put_name(text, g->parameter);
        pir_text_printf(text, " (%zu)\n", g->elements);
    }
}

pir_status narrate_end(narrator *n, const pir_progress *p, pir_status outcome, pir_error *err) {
    end_line(n);
    int64_t steps = p->steps_taken - p->first_step;
    if (n->silent || outcome != PIR_OK || !steps) return outcome;
    pir_text text = {0};
    pir_text_printf(&text, "Took %" PRId64 " steps in ", steps);
    put_duration(&text, (pir_clock_ms() - n->start_ms) / 1000);
    pir_text_put(&text, ".\n");
    put_compression(&text, &p->distribution);
    if (p->sent_bytes) {
        pir_text_printf(&text, "Rank 0 sent %" PRIu64 " bytes: ", p->sent_bytes);
        put_size(&text, (double)p->sent_bytes / (double)steps);
        pir_text_put(&text, " a step.\n");
    }
    tell(n, &text);
    if (n->json) return PIR_OK;
    pir_text_printf(&text, "step %" PRId64, p->steps_taken);
    put_fetched(&text, p);
    pir_text_put(&text, "\n");
    return write_results(&text, err);
}
