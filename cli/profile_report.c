#include "cli/profile_report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "cli/print.h"

/* ---- Steps ---- */

static const char *op_name(const step_profile *s) {
    const char *name = s->step->op->def->name, *dot = strchr(name, '.');
    return dot ? dot + 1 : name;
}

static const char *kernel_name(const step_profile *s) {
    return s->step->kind == PIR_STEP_KERNEL ? s->step->kernel->name : NULL;
}

/* In billions a second. */
static double rate(double amount, double ms) {
    return ms > 0 ? amount / ms / 1e6 : 0;
}

static const pir_type *type_at(const profile *p, pir_slot_list slots, size_t index) {
    const pir_type *type = &pir_slot_at(p->runner, slots, index)->tensor.type;
    return type->dtype == PIR_UNDEFINED ? NULL : type;
}

static void put_shapes(pir_text *out, const profile *p, pir_slot_list slots) {
    enum { MOST_SHOWN = 5 };
    for (size_t i = 0, shown = 0; i < slots.count && shown <= MOST_SHOWN; i++) {
        const pir_type *type = type_at(p, slots, i);
        if (!type) continue;
        if (shown++ == MOST_SHOWN)
            pir_text_put(out, " ...");
        else if (type->rank <= 0)
            pir_text_put(out, " []");
        else
            for (int d = 0; d < type->rank; d++)
                pir_text_printf(out, "%c%" PRId64, d ? 'x' : ' ', type->dims[d]);
    }
}

static json_t *json_shapes(const profile *p, pir_slot_list slots) {
    json_t *shapes = json_array();
    for (size_t i = 0; i < slots.count; i++)
        if (type_at(p, slots, i)) shapes = pir_json_append(shapes, json_shape(type_at(p, slots, i)));
    return shapes;
}

static json_t *json_identity(const profile *p, const step_profile *s) {
    return json_pack("{s:I s:s s:o s:s? s:s? s:o s:o}", "step", (json_int_t)(s - p->steps), "op", op_name(s),
                     "origin", json_text(pir_op_label(s->step->op)), "kernel", kernel_name(s), "method",
                     s->method, "operands", json_shapes(p, s->step->operands), "results",
                     json_shapes(p, s->step->results));
}

/* ---- Totals by kind of op ---- */

static bool are_alike(const step_profile *a, const step_profile *b) {
    return a->step->op->def == b->step->op->def &&
           (a->method && b->method ? strcmp(a->method, b->method) == 0 : a->method == b->method);
}

static int slowest_first(const void *a, const void *b) {
    double first = ((const step_profile *)a)->median_ms, second = ((const step_profile *)b)->median_ms;
    return (first < second) - (first > second);
}

/* One for each op and method. Its `step` is the first of them. */
static step_profile *total_by_op(const profile *p, pir_arena *arena, size_t *count) {
    step_profile *totals = PIR_NEW(arena, step_profile, p->step_count);
    *count = 0;
    if (!totals) return NULL;
    for (const step_profile *s = p->steps; s < p->steps + p->step_count; s++) {
        if (!s->calls) continue;
        step_profile *total = totals;
        while (total < totals + *count && !are_alike(total, s)) total++;
        if (total == totals + *count) totals[(*count)++] = (step_profile){s->step, s->method};
        total->calls += s->calls;
        total->median_ms += s->median_ms;
        total->min_ms += s->min_ms;
        total->flops += s->flops;
        total->bytes += s->bytes;
    }
    qsort(totals, *count, sizeof *totals, slowest_first);
    return totals;
}

/* ---- Tables ---- */

static void put_rate(pir_text *out, double amount, double ms) {
    if (amount > 0)
        pir_text_printf(out, " %7.1f", rate(amount, ms));
    else
        pir_text_printf(out, " %7s", "-");
}

#define FIGURES_HEADING " calls        ms    min ms  share GFLOP/s    GB/s  "

static void put_figures(pir_text *out, const profile *p, const step_profile *s) {
    pir_text_printf(out, " %5zu %9.4f %9.4f %5.1f%%", s->calls, s->median_ms, s->min_ms,
                    p->ms > 0 ? 100 * s->median_ms / p->ms : 0);
    put_rate(out, s->flops, s->median_ms);
    put_rate(out, s->bytes, s->median_ms);
    pir_text_printf(out, "  %s", op_name(s));
}

static void print_step(pir_text *out, const profile *p, const step_profile *s) {
    pir_text_printf(out, "%5td", s - p->steps);
    put_figures(out, p, s);
    if (kernel_name(s))
        pir_text_printf(out, " (%s%s%s)", kernel_name(s), s->method ? ", " : "", s->method ? s->method : "");
    put_shapes(out, p, s->step->operands);
    pir_text_put(out, " ->");
    put_shapes(out, p, s->step->results);
    pir_text_put(out, "\n");
}

pir_status print_profile(pir_text *out, const profile *p, pir_arena *arena, pir_error *err) {
    size_t count;
    const step_profile *totals = total_by_op(p, arena, &count);
    if (!totals) return pir_out_of_memory(err);
    pir_text_put(out, " step" FIGURES_HEADING "op (kernel) operands -> results\n");
    for (size_t i = 0; i < p->step_count; i++)
        if (p->steps[i].calls) print_step(out, p, &p->steps[i]);
    pir_text_put(out, "\n     " FIGURES_HEADING "op\n");
    for (size_t i = 0; i < count; i++) {
        pir_text_put(out, "     ");
        put_figures(out, p, &totals[i]);
        if (totals[i].method) pir_text_printf(out, " (%s)", totals[i].method);
        pir_text_put(out, "\n");
    }
    return PIR_OK;
}

/* ---- JSON ---- */

static json_t *with_figures(json_t *row, const step_profile *s) {
    return json_merged(row,
                       json_pack("{s:I s:f s:f s:I s:f s:I}", "calls", (json_int_t)s->calls, "median_ms",
                                 to_places(s->median_ms, 6), "min_ms", to_places(s->min_ms, 6), "flops",
                                 (json_int_t)s->flops, "gflops_per_s",
                                 to_places(rate(s->flops, s->median_ms), 4), "bytes", (json_int_t)s->bytes));
}

json_t *json_profile(const profile *p, pir_arena *arena) {
    size_t count;
    const step_profile *totals = total_by_op(p, arena, &count);
    if (!totals) return NULL;
    json_t *steps = json_array(), *ops = json_array();
    for (const step_profile *s = p->steps; s < p->steps + p->step_count; s++)
        if (s->calls) steps = pir_json_append(steps, with_figures(json_identity(p, s), s));
    for (const step_profile *s = totals; s < totals + count; s++)
        ops = pir_json_append(
            ops, with_figures(json_pack("{s:s s:s?}", "op", op_name(s), "method", s->method), s));
    return json_pack("{s:o s:o}", "steps", steps, "ops", ops);
}

/* "X" marks a span. Times are in microseconds. */
static json_t *json_event(const profile *p, const profile_event *e) {
    double start = to_places(e->start_ms * 1e3, 3), end = to_places((e->start_ms + e->ms) * 1e3, 3);
    json_t *event = json_pack("{s:s s:s s:s s:f s:f s:i s:i}", "name", e->of ? op_name(e->of) : "run", "cat",
                              e->of ? "op" : "run", "ph", "X", "ts", start, "dur", to_places(end - start, 3),
                              "pid", 1, "tid", 1);
    return e->of ? json_merged(event, json_pack("{s:o}", "args", json_identity(p, e->of))) : event;
}

/* An event at a time: as one tree, a long trace would take far more memory than its text. */
static pir_status print_trace(pir_text *out, const profile *p, pir_error *err) {
    pir_text_put(out, "{\"traceEvents\": [\n");
    for (size_t i = 0; i < p->event_count; i++) {
        if (i) pir_text_put(out, ",");
        PIR_CHECK(print_json(out, json_event(p, &p->events[i]), err));
    }
    pir_text_put(out, "]}\n");
    return pir_text_status(out, err);
}

pir_status save_trace(const profile *p, const char *path, pir_error *err) {
    pir_text text = {0};
    pir_status status = print_trace(&text, p, err);
    if (status == PIR_OK) status = pir_file_write(path, pir_text_string(&text), text.length, err);
    pir_text_release(&text);
    if (status == PIR_OK && p->lacks_events)
        fprintf(stderr, "pirogue: the trace has only the first %d events\n", MAX_PROFILE_EVENTS);
    return status;
}
