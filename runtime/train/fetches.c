#include "runtime/train/fetches.h"

#include "dialect/builder.h"
#include "generated/ops.h"
#include "ops/rules.h"
#include "runtime/train/variables.h"

#define LOSS "loss"

static pir_value *result_named(const pir_op *op, const char *name) {
    for (const pir_port *port = op->results; port < op->results + op->def->result_count; port++)
        for (size_t i = 0; i < port->count; i++)
            if (port->at[i]->name && pir_is(port->at[i]->name, name) && !pir_is_null(port->at[i]))
                return port->at[i];
    return NULL;
}

static pir_value *last_value_of(const pir_program *program, const char *name) {
    for (const pir_op *op = program->body.last; op; op = op->previous) {
        const char *variable = pir_variable_named_by(op);
        if (variable && pir_is(variable, name))
            return op->def->operand_count ? pir_operand(op, 0) : pir_result(op, 0);
        pir_value *result = result_named(op, name);
        if (result) return result;
    }
    return NULL;
}

/* ---- The loss. ---- */

/* A search goes back over all earlier ops. In a real program the first succeeds. */
enum { MOST_SEARCHES = 64 };

static bool is_gradient_of(const char *gradient, const char *name, const char *suffix) {
    size_t length = strlen(name);
    return strncmp(gradient, name, length) == 0 && pir_is(gradient + length, suffix);
}

/* In a legacy program, the first gradient is a constant that is named after the loss. */
static pir_value *loss_by_name(const pir_op *constant, int *searches) {
    ++*searches;
    const char *gradient = pir_result(constant, 0)->name;
    for (const pir_op *op = constant->previous; op && gradient; op = op->previous)
        for (const pir_port *port = op->results; port < op->results + op->def->result_count; port++)
            if (port->count && port->at[0]->name && is_gradient_of(gradient, port->at[0]->name, "@GRAD"))
                return port->at[0];
    return NULL;
}

/* Without names, it is the result of the op whose gradient starts from a constant. */
static pir_value *loss_by_structure(const pir_op *gradient, int *searches) {
    int port = pir_def_operand(gradient->def, "out_grad");
    const pir_value *first = port < 0 ? NULL : pir_operand(gradient, (size_t)port);
    if (pir_made_by(first, &pir_op_full_like)) return pir_operand(first->producer, 0);
    if (!pir_made_by(first, &pir_op_full)) return NULL;
    ++*searches;
    for (const pir_op *op = gradient->previous; op; op = op->previous)
        if (is_gradient_of(gradient->def->name, op->def->name, "_grad") &&
            pir_operand(op, 0) == pir_operand(gradient, 0))
            return pir_result(op, 0);
    return NULL;
}

pir_value *pir_find_loss(const pir_program *program) {
    pir_value *loss = NULL;
    int searches = 0;
    for (const pir_op *op = program->body.first; op && !loss && searches < MOST_SEARCHES; op = op->next) {
        const char *name = op->def == &pir_op_full ? pir_result(op, 0)->name : NULL;
        loss = name && strstr(name, "@GRAD") ? loss_by_name(op, &searches) : loss_by_structure(op, &searches);
    }
    return loss;
}

/* ---- The outputs. ---- */

static pir_value *find_fetched(const pir_program *program, const char *name) {
    pir_value *value = last_value_of(program, name);
    return value || !pir_is(name, LOSS) ? value : pir_find_loss(program);
}

static pir_status refuse_name(const pir_program *program, const char *name, pir_error *err) {
    const pir_value *loss = pir_find_loss(program);
    pir_error_set(err, "--fetch: the program has no variable \"%s\"", name);
    if (loss) pir_error_append(err, "; its loss is \"%s\"", loss->name ? loss->name : LOSS);
    return PIR_INVALID;
}

pir_status pir_set_fetches(pir_program *program, pir_strings names, pir_error *err) {
    static const char *const only_loss[] = {LOSS};
    if (!names.count && find_fetched(program, LOSS)) names = (pir_strings){only_loss, 1};
    pir_builder b = pir_builder_at_end(program, &program->body, err);
    pir_value **values = pir_builder_alloc(&b, names.count, sizeof(pir_value *));
    if (!values) return b.status;
    for (size_t i = 0; i < names.count; i++) {
        values[i] = find_fetched(program, names.at[i]);
        if (!values[i]) return refuse_name(program, names.at[i], err);
        PIR_REQUIRE(err, !values[i]->tensor.type.is_array, "--fetch: \"%s\" is a tensor array", names.at[i]);
    }
    PIR_EACH_OP (op, &program->body) {
        if (op->def == &pir_op_fetch) pir_op_remove(op);
    }
    for (size_t i = 0; i < names.count; i++)
        PIR_EMIT(&b, fetch, (&(pir_fetch_args){.name = names.at[i], .col = (int64_t)i}), values[i]);
    return b.status;
}
