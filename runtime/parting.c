#include "runtime/parting.h"

#include "base/options.h"
#include "dialect/builder.h"
#include "generated/ops.h"
#include "runtime/agreement.h"
#include "runtime/runner.h"

pir_status pir_model_create_exposed(pir_program *program, pir_model **model, pir_error *err) {
    *model = NULL;
    pir_builder b = pir_builder_at_end(program, &program->body, err);
    pir_fetch_args last_column = {.name = "", .col = INT32_MAX};
    for (const pir_op *op = program->body.first; op; op = op->next) {
        if (op->def == &pir_op_fetch || op->def == &pir_op_parameter) continue;
        for (const pir_port *port = op->results; port < op->results + op->def->result_count; port++)
            for (size_t i = 0; i < port->count; i++)
                if (port->at[i]->tensor.type.dtype != PIR_UNDEFINED && !port->at[i]->tensor.type.is_array &&
                    !op->def->results[port - op->results].optional)
                    PIR_EMIT(&b, fetch, &last_column, port->at[i]);
    }
    if (b.status == PIR_OK) return pir_model_create(program, &(pir_options){.as_written = true}, model, err);
    pir_program_free(program);
    return b.status;
}

/* Any value may be any other's twin, so the search grows with the square of a program's length. */
enum { MAX_PAIRS = 50000000 };

typedef struct {
    const pir_runner *other;
    double tolerance;
    size_t pairs; /* looked at so far */
} search;

static bool has_twin(search *s, const pir_tensor *tensor) {
    double allowed = s->tolerance * pir_largest_magnitude(tensor);
    size_t count = pir_count(tensor);
    for (size_t i = 0; i < s->other->schedule->output_count; i++, s->pairs++) {
        const pir_tensor *candidate = pir_runner_output(s->other, i);
        if (candidate->type.dtype == tensor->type.dtype && pir_count(candidate) == count &&
            pir_largest_difference(tensor, candidate, allowed) <= allowed)
            return true;
    }
    return false;
}

typedef struct {
    const pir_tensor *content; /* NULL if it is not exposed */
    bool from_input, suspect;
} finding;

/* Whether a step, or one in its regions, reads anything that depends on an input. */
static bool reads_input(const pir_schedule *schedule, const finding *findings, size_t index) {
    bool reads = schedule->steps[index].kind == PIR_STEP_INPUT;
    for (const pir_step *step = &schedule->steps[index]; step < schedule->steps + schedule->steps[index].end;
         step++)
        for (size_t i = 0; i < step->operands.count; i++) reads |= findings[step->operands.at[i]].from_input;
    return reads;
}

static void suspect_operands(const pir_step *step, finding *findings) {
    const pir_op *op = step->op;
    for (size_t port = 0, at = 0; port < op->def->operand_count; port++)
        for (size_t i = 0; i < op->operands[port].count; i++)
            findings[step->operands.at[at++]].suspect |= !op->def->operands[port].type_only;
}

static const pir_op *trace(const pir_runner *runner, search *s, size_t output, finding *findings) {
    const pir_schedule *schedule = runner->schedule;
    for (size_t i = 0; i < schedule->output_count; i++)
        findings[schedule->outputs[i]->operands.at[0]].content = pir_runner_output(runner, i);
    for (size_t index = 0; index < schedule->step_count; index = schedule->steps[index].end) {
        pir_slot_list results = schedule->steps[index].results;
        bool from_input = reads_input(schedule, findings, index);
        for (size_t i = 0; i < results.count; i++) findings[results.at[i]].from_input = from_input;
    }
    suspect_operands(schedule->outputs[output], findings);
    const pir_op *earliest = NULL;
    for (size_t index = schedule->step_count; index-- > 0 && s->pairs <= MAX_PAIRS;) {
        const pir_step *step = &schedule->steps[index];
        bool parted = false;
        for (size_t i = 0; i < step->results.count && !parted; i++) {
            const finding *f = &findings[step->results.at[i]];
            parted = f->suspect && f->from_input && f->content && !has_twin(s, f->content);
        }
        if (parted) earliest = step->op;
        for (size_t inner = index; parted && inner < step->end; inner++)
            suspect_operands(&schedule->steps[inner], findings);
    }
    return earliest;
}

pir_status pir_find_parting(const pir_runner *runner, const pir_runner *other, size_t output,
                            double tolerance, const pir_op **op, pir_error *err) {
    finding *findings = pir_alloc(runner->schedule->slot_count, sizeof *findings);
    if (!findings) return pir_out_of_memory(err);
    search s = {other, tolerance};
    const pir_op *earliest = trace(runner, &s, output, findings);
    pir_free(findings);
    PIR_REQUIRE(err, s.pairs <= MAX_PAIRS, "it takes more pairs of values than the limit of %d", MAX_PAIRS);
    *op = earliest;
    return PIR_OK;
}
