#include <inttypes.h>

#include "base/map.h"
#include "cli/command.h"
#include "cli/dot.h"
#include "cli/print.h"
#include "runtime/model.h"
#include "translator/summary.h"

/* One reason why the model cannot run. */
typedef struct obstacle {
    const char *reason;
    const char *first_op; /* NULL if the reason is no single op's */
    size_t count;
    struct obstacle *next;
} obstacle;

typedef struct {
    pir_summary summary; /* whose arena holds the obstacles too */
    obstacle *obstacles, **end;
    pir_map by_reason;
} report;

/* ---- Finding out ---- */

static pir_status note(report *r, const char *reason, const char *op, pir_error *err) {
    pir_arena *arena = &r->summary.arena;
    obstacle *o = pir_map_get(&r->by_reason, reason);
    if (!o) {
        o = PIR_NEW(arena, obstacle, 1);
        if (!o) return pir_out_of_memory(err);
        *o = (obstacle){pir_arena_string(arena, reason), op ? pir_arena_string(arena, op) : NULL};
        if (!o->reason || (op && !o->first_op) || !pir_map_put(&r->by_reason, arena, o->reason, o))
            return pir_out_of_memory(err);
        *r->end = o;
        r->end = &o->next;
    }
    o->count++;
    return PIR_OK;
}

static pir_status check_ops(report *r, const pir_program *program, pir_error *err) {
    pir_error why;
    for (const pir_op *op = program->body.first; op; op = pir_op_walk(op))
        if (pir_op_check_runnable(op, &why) != PIR_OK) PIR_CHECK(note(r, why.text, pir_op_label(op), err));
    return PIR_OK;
}

static pir_status find_obstacles(report *r, const char *path, const pir_options *options, pir_error *err) {
    pir_program *program = NULL;
    pir_error why;
    const pir_summary_weights *weights = &r->summary.weights;
    pir_status status = pir_program_load(path, options, &program, &why);
    if (status == PIR_NO_MEMORY)
        return pir_fail(err, status, "%s", why.text); /* no finding about the model */
    status = status == PIR_OK ? check_ops(r, program, err) : note(r, why.text, NULL, err);
    pir_program_free(program);
    if (status != PIR_OK || !weights->count || weights->path) return status;
    return note(r, "its weights were not found; put them beside it, or give --params", NULL, err);
}

/* ---- For people ---- */

static const char indent[] = "          ";

static void print_ports(pir_text *out, const char *label, const pir_summary_port *ports, size_t count) {
    pir_text_printf(out, "%-10s%s", label, count ? "" : "none\n");
    for (size_t i = 0; i < count; i++) {
        if (i) pir_text_put(out, indent);
        put_name(out, ports[i].name);
        if (ports[i].type.dtype) pir_text_printf(out, ": %s", PIR_DESCRIBE(&ports[i].type));
        if (ports[i].lod_level) pir_text_printf(out, ", LoD level %d", ports[i].lod_level);
        pir_text_put(out, "\n");
    }
}

static void print_size(pir_text *out, uint64_t bytes) {
    if (bytes < 1000)
        pir_text_printf(out, "%" PRIu64 " bytes", bytes);
    else if (bytes < 1000000)
        pir_text_printf(out, "%.1f kB", (double)bytes / 1e3);
    else
        pir_text_printf(out, "%.1f MB", (double)bytes / 1e6);
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void print_weights(pir_text *out, const pir_summary_weights *weights) {
    if (!weights->count) {
        pir_text_put(out, "weights   none\n");
        return;
    }
    pir_text_printf(out, "weights   %zu tensor%s, ", weights->count, plural(weights->count));
    print_size(out, weights->bytes);
    pir_text_put(out, weights->path ? ", in " : ", not found");
    if (weights->path) put_name(out, weights->path);
    pir_text_put(out, weights->problem ? " (they do not load)\n" : "\n");
}

static void print_ops(pir_text *out, const pir_summary *s) {
    pir_text_printf(out, "ops       %zu of %zu kind%s, in %zu block%s\n", s->op_count, s->op_kind_count,
                    plural(s->op_kind_count), s->block_count, plural(s->block_count));
    for (size_t i = 0; i < s->op_kind_count; i++) {
        pir_text_printf(out, "%s%5zu ", indent, s->ops[i].count);
        put_name(out, s->ops[i].name);
        pir_text_put(out, s->ops[i].supported ? "\n" : " (not supported)\n");
    }
}

static void print_obstacles(pir_text *out, const obstacle *obstacles) {
    pir_text_printf(out, "runs      %s\n", obstacles ? "no" : "yes");
    for (const obstacle *o = obstacles; o; o = o->next) {
        pir_text_put(out, indent);
        if (o->first_op) put_name(out, o->first_op);
        if (o->count > 1) pir_text_printf(out, " and %zu more", o->count - 1);
        if (o->first_op) pir_text_put(out, ": ");
        put_message(out, o->reason, indent);
        pir_text_put(out, "\n");
    }
}

static void print_report(pir_text *out, const report *r) {
    const pir_summary *s = &r->summary;
    pir_text_put(out, "program   ");
    put_name(out, s->path);
    pir_text_printf(out, "\nformat    %s\nversion   ", s->format);
    put_name(out, s->version ? s->version : "not stated");
    pir_text_put(out, "\n");
    print_ports(out, "inputs", s->inputs, s->input_count);
    print_ports(out, "outputs", s->outputs, s->output_count);
    print_weights(out, &s->weights);
    print_ops(out, s);
    print_obstacles(out, r->obstacles);
}

/* ---- For programs ---- */

static json_t *json_ports(const pir_summary_port *ports, size_t count) {
    json_t *list = json_array();
    for (const pir_summary_port *port = ports; count--; port++)
        list =
            pir_json_append(list, json_pack("{s:o s:s? s:o s:i}", "name", json_text(port->name), "dtype",
                                            port->type.dtype ? pir_dtype_name(port->type.dtype) : NULL,
                                            "shape", port->type.dtype ? json_shape(&port->type) : json_null(),
                                            "lod_level", port->lod_level));
    return list;
}

static json_t *json_ops(const pir_summary *s) {
    json_t *list = json_array();
    for (size_t i = 0; i < s->op_kind_count; i++)
        list =
            pir_json_append(list, json_pack("{s:o s:I s:b}", "name", json_text(s->ops[i].name), "count",
                                            (json_int_t)s->ops[i].count, "supported", s->ops[i].supported));
    return list;
}

static json_t *json_obstacles(const obstacle *obstacles) {
    json_t *list = json_array();
    for (const obstacle *o = obstacles; o; o = o->next)
        list = pir_json_append(list, json_pack("{s:o s:o s:I}", "reason", json_text(o->reason), "first_op",
                                               json_text(o->first_op), "count", (json_int_t)o->count));
    return list;
}

static json_t *json_report(const report *r) {
    const pir_summary *s = &r->summary;
    json_t *weights = json_pack("{s:I s:I s:o}", "count", (json_int_t)s->weights.count, "bytes",
                                (json_int_t)s->weights.bytes, "path", json_text(s->weights.path));
    return json_pack("{s:o s:s s:o s:o s:o s:o s:I s:I s:o s:b s:o}", "program", json_text(s->path), "format",
                     s->format, "version", json_text(s->version), "inputs",
                     json_ports(s->inputs, s->input_count), "outputs",
                     json_ports(s->outputs, s->output_count), "weights", weights, "block_count",
                     (json_int_t)s->block_count, "op_count", (json_int_t)s->op_count, "ops", json_ops(s),
                     "runs", !r->obstacles, "obstacles", json_obstacles(r->obstacles));
}

static pir_status examine(report *r, const arguments *args, const pir_options *options, pir_text *out,
                          pir_error *err) {
    PIR_CHECK(pir_summary_read(args->operand, options, &r->summary, err));
    PIR_CHECK(find_obstacles(r, args->operand, options, err));
    if (GIVEN(args, JSON)) return print_json(out, json_report(r), err);
    print_report(out, r);
    return PIR_OK;
}

static pir_status draw(const char *path, pir_options *options, pir_text *out, pir_error *err) {
    pir_program *program;
    pir_options_set_keep_unknown(options, true);
    PIR_CHECK(pir_program_load(path, options, &program, err));
    print_dot(out, program);
    pir_program_free(program);
    return PIR_OK;
}

static pir_status inspect(arguments *args, pir_text *out, pir_error *err) {
    report r = {.end = &r.obstacles};
    pir_options *options = NULL;
    pir_status status = make_options(args, &options, err);
    if (status == PIR_OK)
        status =
            GIVEN(args, DOT) ? draw(args->operand, options, out, err) : examine(&r, args, options, out, err);
    pir_summary_release(&r.summary);
    pir_options_free(options);
    return status;
}

const command inspect_command = {
    .name = "inspect",
    .summary = "describes a model, and says whether it can run",
    .synopsis = "MODEL [options]",
    .description =
        "Shows the model's format, version, inputs, outputs, weights and ops, and what cannot run and why.",
    .example = "models/detector",
    .options = TAKES(PARAMS) | TAKES(OPS_LIBRARY) | TAKES(MAX_MEMORY) | TAKES(JSON) | TAKES(DOT),
    .run = inspect,
};
