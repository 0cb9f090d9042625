#include "passes/distribute.h"

#include "dialect/infer.h"
#include "ops/dgc.h"
#include "passes/distribute/distributor.h"
#include "passes/distribute/exchange.h"

const pir_distribution pir_distribution_defaults = {
    .ranks = 1, .bucket_bytes = 1 << 20, .dgc_rampup_steps = 1, .dgc_threshold = 16384};

void *pir_distributor_keep(pir_distributor *d, void *memory) {
    if (!memory) pir_builder_fail(&d->b, PIR_NO_MEMORY, "out of memory");
    return memory;
}

void pir_add_warning(pir_distributor *d, const char *text) {
    pir_distribution_report *report = d->report;
    const char **warnings =
        pir_arena_grow(&d->b.program->arena, report->warnings, report->warning_count, sizeof *warnings);
    if (!pir_distributor_keep(d, text ? warnings : NULL)) return;
    report->warnings = warnings;
    report->warnings[report->warning_count++] = text;
}

/* ---- What the program updates. ---- */

static const pir_port *port_named(const pir_op *op, const char *name) {
    return &op->operands[pir_def_operand(op->def, name)];
}

static pir_value *given_gradient(const pir_update *update) {
    return port_named(update->optimizer, "grad")->at[update->item];
}

static const char *name_of(const pir_value *parameter, const pir_ancestry *ancestry) {
    const pir_op *op = pir_made_by(ancestry[parameter->id].start, &pir_op_parameter);
    if (op) return ((const pir_parameter_args *)op->args)->parameter_name;
    return parameter->name ? parameter->name : "a parameter";
}

static void add_update(pir_distributor *d, pir_op *optimizer, size_t item, const pir_ancestry *ancestry) {
    size_t count = d->update_count;
    pir_update *updates =
        pir_distributor_keep(d, pir_arena_grow(&d->scratch, d->updates, count, sizeof *updates));
    pir_gradient_info *infos = pir_distributor_keep(
        d, pir_arena_grow(&d->b.program->arena, d->report->gradients, count, sizeof *infos));
    if (!updates || !infos) return;
    pir_value *parameter = port_named(optimizer, "param")->at[item];
    int64_t elements = pir_type_count(&parameter->tensor.type);
    updates[count] = (pir_update){optimizer, item, name_of(parameter, ancestry), parameter};
    pir_value *given = given_gradient(&updates[count]), *raw = ancestry[given->id].raw_gradient;
    updates[count].gradient = raw ? raw : given;
    infos[count] = (pir_gradient_info){updates[count].name, elements < 0 ? 0 : (size_t)elements,
                                       optimizer->def == &pir_op_dgc_momentum};
    d->updates = updates;
    d->report->gradients = infos;
    d->update_count = d->report->gradient_count = count + 1;
}

static void list_updates(pir_distributor *d) {
    const pir_ancestry *ancestry =
        pir_distributor_keep(d, pir_trace_ancestry(d->b.program, d->flow, &d->scratch));
    for (pir_op *op = d->b.block->first; op && ancestry; op = pir_op_walk(op)) {
        if (!pir_is_optimizer(op)) continue;
        for (size_t i = 0; i < port_named(op, "param")->count && i < port_named(op, "grad")->count; i++)
            add_update(d, op, i, ancestry);
    }
}

/* ---- Making it collective. ---- */

static bool trace(pir_distributor *d) {
    if (d->b.status == PIR_OK) d->b.status = pir_trace_flow(d->b.program, &d->scratch, &d->flow, d->b.err);
    return d->b.status == PIR_OK;
}

static bool runs_alike(const pir_distributor *d, const pir_op *op) {
    for (const pir_op *owner = op->block->owner; owner; owner = owner->block->owner)
        if (pir_varies(d->flow, pir_operand(owner, 0))) return false;
    return true;
}

/* Whatever the program does with its gradients, the ranks' parameters must not drift apart. */
static void check_ranks_agree(pir_distributor *d) {
    for (size_t i = 0; i < d->update_count; i++) {
        const pir_update *update = &d->updates[i];
        if (pir_varies(d->flow, given_gradient(update)) || !runs_alike(d, update->optimizer))
            pir_builder_fail(
                &d->b, PIR_UNSUPPORTED,
                "%s: even with averaged gradients, the update of %s depends on the rank's own data, so "
                "the ranks' weights would drift apart",
                pir_op_label(update->optimizer), update->name);
    }
}

static void make_collective(pir_distributor *d, bool has_dgc) {
    if (has_dgc)
        pir_connect_dgc_ops(d);
    else if (d->settings->sparsity_count)
        pir_compress_gradients(d);
    d->b.origin = "the exchange of gradients";
    if (trace(d)) pir_average_gradients(d);
    if (trace(d)) check_ranks_agree(d);
    if (d->b.status == PIR_OK) d->b.status = pir_infer_program(d->b.program, d->b.err);
    d->report->made_collective = true;
}

/* Unless its messages are exchanged, a dgc op's parameter silently stops learning. */
static void check_exchanges(pir_distributor *d) {
    if (d->b.status == PIR_OK) d->b.status = pir_exchange_messages(d->b.program, d->b.err);
    size_t compressed = 0, exchanged = 0;
    for (const pir_op *op = d->b.block->first; op; op = pir_op_walk(op)) {
        compressed += op->def == &pir_op_dgc;
        exchanged += op->def == &pir_op_sparse_all_reduce;
    }
    if (exchanged < compressed)
        pir_builder_fail(
            &d->b, PIR_UNSUPPORTED,
            "%zu of the program's %zu dgc ops are not followed by an all-reduce of their gradient",
            compressed - exchanged, compressed);
}

static void distribute(pir_distributor *d) {
    bool has_collectives = false, has_dgc = false;
    for (const pir_op *op = d->b.block->first; op; op = pir_op_walk(op)) {
        has_collectives |= pir_is_collective(op);
        has_dgc |= op->def == &pir_op_dgc;
    }
    const pir_distribution *s = d->settings;
    if (s->sparsity_count && has_dgc)
        pir_add_warning(d, "the program has its own DGC settings, which are the ones used");
    if (has_collectives) {
        if (s->sparsity_count && !has_dgc)
            pir_builder_fail(
                &d->b, PIR_UNSUPPORTED,
                "DGC cannot be added to a program that has its own collectives; export it without "
                "fleet, or with fleet's strategy.dgc");
        if (s->data_parallel) pir_add_warning(d, "the program already has collectives, so it runs as it is");
        if (has_dgc) check_exchanges(d);
    } else if (s->ranks > 1 && (s->data_parallel || s->sparsity_count)) {
        make_collective(d, has_dgc);
    } else if (has_dgc) {
        pir_builder_fail(
            &d->b, PIR_INVALID,
            "nothing exchanges what the program's dgc ops compress; run it with --data-parallel, on "
            "the number of ranks that it was built for");
    } else if (s->sparsity_count) {
        pir_add_warning(d, "DGC does not apply: there is only one rank");
    } else if (s->ranks > 1) {
        pir_add_warning(d, "nothing joins the ranks, so each trains its own weights; add --data-parallel");
    }
}

static pir_status check_settings(const pir_distribution *s, pir_error *err) {
    PIR_REQUIRE(err, s->dgc_begin_step >= 0 && s->dgc_rampup_steps >= 0, "DGC's steps cannot be negative");
    for (size_t i = 0; i < s->sparsity_count; i++) PIR_CHECK(pir_dgc_check_sparsity(s->sparsity[i], err));
    return PIR_OK;
}

pir_status pir_distribute(pir_program *program, const pir_distribution *settings,
                          pir_distribution_report *report, pir_error *err) {
    *report = (pir_distribution_report){0};
    PIR_CHECK(check_settings(settings, err));
    pir_distributor d = {pir_builder_at_end(program, &program->body, err), settings, report};
    if (trace(&d)) list_updates(&d);
    if (d.b.status == PIR_OK) distribute(&d);
    if (d.b.status == PIR_OK) pir_review_dgc_ops(&d);
    pir_arena_free(&d.scratch);
    return d.b.status;
}
