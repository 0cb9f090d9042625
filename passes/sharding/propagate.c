/* One walk from first op to last: each op's operands are final by the time it is reached. */
#include "dialect/infer.h"
#include "passes/sharding/choice.h"
#include "passes/sharding/passes.h"

/* An older version of a value is made again, which keeps the pass linear in time. */
enum { MOST_COMPARED = 64 };

typedef struct version {
    pir_value *value;
    struct version *next;
} version;

typedef struct {
    pir_value *successor; /* what later readers get instead */
    version *versions;    /* the same value, resharded */
} value_facts;

typedef struct {
    pir_builder b; /* emits before the op of the body that the walk is at, or in */
    pir_arena scratch;
    pir_read_counts reads;
    value_facts *facts; /* by id, for the same values as `reads` */
} propagator;

/* It shares its mesh with the sharding that it was made from. */
static const pir_sharding *keep(propagator *p, pir_sharding sharding) {
    pir_sharding *kept = pir_builder_alloc(&p->b, 1, sizeof *kept);
    if (kept) *kept = sharding;
    return kept;
}

static const pir_op_def *reshard_for(const pir_value *operand) {
    return pir_sharding_of(operand) ? &pir_op_reshard : &pir_op_shard_tensor;
}

static pir_value *emit_reshard(propagator *p, pir_value *value, const pir_sharding *to) {
    pir_value *moved = pir_emit(&p->b, reshard_for(value), NULL, &value, 1);
    if (moved) moved->sharding = to;
    return moved ? moved : value;
}

static bool lies_as(const pir_value *value, const pir_sharding *wanted) {
    const pir_sharding *own = pir_sharding_of(value);
    return pir_sharding_is_whole(own) ? pir_sharding_is_whole(wanted) : pir_sharding_equal(own, wanted);
}

static pir_value *current(const propagator *p, pir_value *value) {
    return p->facts[value->id].successor ? p->facts[value->id].successor : value;
}

static pir_sharding reduced(const pir_sharding *sharding) {
    pir_sharding result = *sharding;
    for (int m = 0; m < result.mesh.rank; m++)
        if (result.placements[m].kind == PIR_PARTIAL) result.placements[m] = (pir_placement){PIR_REPLICATED};
    return result;
}

/* `original` is the operand as the program had it. */
static pir_value *provide(propagator *p, pir_value *original, pir_sharding wanted) {
    pir_value *value = current(p, original);
    value_facts *facts = &p->facts[original->id];
    if (pir_sharding_is_partial(pir_sharding_of(value)) && pir_sharding_is_whole(&wanted)) {
        /* An all-reduce and then an all-gather move no more bytes than one exchange would. */
        pir_sharding first = reduced(value->sharding);
        if (!pir_sharding_is_whole(&first)) value = provide(p, original, first);
    }
    if (lies_as(value, &wanted)) return value;
    int compared = 0;
    for (const version *v = facts->versions; v && compared++ < MOST_COMPARED; v = v->next)
        if (lies_as(v->value, &wanted)) return v->value;
    version *made = PIR_NEW(&p->scratch, version, 1);
    if (!made) {
        pir_builder_fail(&p->b, PIR_NO_MEMORY, "out of memory");
        return value;
    }
    *made = (version){emit_reshard(p, value, keep(p, wanted)), facts->versions};
    facts->versions = made;
    if (pir_sharding_is_partial(pir_sharding_of(value)) && !pir_sharding_is_partial(&wanted))
        facts->successor = made->value; /* so that it is reduced only once */
    return made->value;
}

static void make_whole(propagator *p, pir_value *value) {
    if (!pir_sharding_is_whole(value->sharding))
        value->sharding = keep(p, (pir_sharding){value->sharding->mesh});
}

/* Inside a region, everything is whole. */
static void visit_inner(propagator *p, pir_op *op) {
    PIR_EACH_USE (use, op) {
        pir_value *value = current(p, *use.at);
        *use.at = pir_is_whole(value) ? value : provide(p, *use.at, (pir_sharding){value->sharding->mesh});
    }
    for (const pir_port *port = op->results; port < op->results + op->def->result_count; port++)
        for (size_t i = 0; i < port->count; i++) make_whole(p, port->at[i]);
}

static void visit_reshard(propagator *p, pir_op *op) {
    pir_value *operand = op->operands[0].at[0] = current(p, pir_operand(op, 0)), *result = pir_result(op, 0);
    op->def = reshard_for(operand);
    if (!pir_sharding_of(result)) make_whole(p, result);
}

/* An op with no distributed operand computes a whole value, which is then put where its type says. */
static void shard_declared_results(propagator *p, const pir_op *op) {
    p->b.before = op->next;
    for (const pir_port *port = op->results; port < op->results + op->def->result_count; port++) {
        for (size_t i = 0; i < port->count; i++) {
            pir_value *result = port->at[i];
            const pir_sharding *declared = pir_sharding_of(result);
            if (declared && pir_sharding_is_whole(declared)) continue;
            result->sharding = NULL;
            if (declared) p->facts[result->id].successor = emit_reshard(p, result, declared);
        }
    }
}

static void spread(propagator *p, pir_op *op, const pir_choice *choice, pir_value *const *originals) {
    PIR_EACH_USE (use, op) {
        pir_value *original = *originals++;
        if (pir_reads_content(op, use)) *use.at = provide(p, original, pir_operand_sharding(choice, use));
    }
    for (size_t port = 0; port < op->def->result_count; port++) {
        for (size_t i = 0; i < op->results[port].count; i++) {
            pir_value *result = op->results[port].at[i];
            result->sharding = keep(p, pir_result_sharding(choice, port, result));
        }
    }
}

static pir_status visit(propagator *p, pir_op *op) {
    pir_port originals = {0};
    PIR_EACH_USE (use, op) {
        originals.at = pir_arena_grow(&p->scratch, originals.at, originals.count, sizeof(pir_value *));
        if (!originals.at) return pir_out_of_memory(p->b.err);
        originals.at[originals.count++] = *use.at;
        *use.at = current(p, *use.at);
    }
    pir_choice choice = pir_choose_spread(op, p->reads);
    if (choice.mesh) spread(p, op, &choice, originals.at);
    for (pir_op *inner = pir_op_walk(op); inner != op->next; inner = pir_op_walk(inner))
        visit_inner(p, inner);
    if (!choice.mesh) shard_declared_results(p, op);
    return p->b.status;
}

static pir_status propagate(propagator *p, pir_program *program, pir_error *err) {
    p->reads = (pir_read_counts){PIR_NEW(&p->scratch, size_t, program->value_count), program->value_count};
    p->facts = PIR_NEW(&p->scratch, value_facts, program->value_count);
    if (!p->reads.at || !p->facts) return pir_out_of_memory(err);
    for (const pir_op *op = program->body.first; op; op = pir_op_walk(op))
        PIR_EACH_USE (use, op) p->reads.at[(*use.at)->id] += pir_reads_content(op, use);
    PIR_EACH_OP (op, &program->body) {
        p->b = pir_builder_before(program, op, err);
        if (pir_op_is_reshard(op))
            visit_reshard(p, op);
        else
            PIR_TRY(err, visit(p, op), "%s", pir_op_label(op));
        PIR_CHECK(p->b.status);
    }
    return PIR_OK;
}

static pir_status propagate_for_any_size(propagator *p, pir_program *program, pir_error *err) {
    pir_type *declared = NULL;
    size_t count = 0;
    for (const pir_op *op = program->body.first; op; op = op->next) {
        if (!pir_op_is_input(op)) continue;
        declared = pir_arena_grow(&p->scratch, declared, count, sizeof *declared);
        if (!declared) return pir_out_of_memory(err);
        declared[count++] = pir_result(op, 0)->tensor.type;
    }
    PIR_CHECK(pir_free_input_sizes(program, err));
    PIR_CHECK(propagate(p, program, err));
    for (const pir_op *op = program->body.first; declared && op; op = op->next)
        if (pir_op_is_input(op)) pir_result(op, 0)->tensor.type = *declared++;
    return pir_infer_program(program, err);
}

pir_status pir_propagate_shardings(pir_program *program, pir_error *err) {
    propagator p = {0};
    pir_status status = propagate_for_any_size(&p, program, err);
    pir_arena_free(&p.scratch);
    return status;
}
