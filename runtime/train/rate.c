#include "runtime/train/rate.h"

#include "dialect/builder.h"
#include "generated/ops.h"
#include "ops/rules.h"

/* Real programs have one or two. Each optimizer follows them anew, so the bound keeps the time linear. */
enum { MOST_SCALINGS = 64 };

static bool is_stored(const pir_program *program, const char *name) {
    for (const pir_op *op = program->body.first; op; op = pir_op_walk(op))
        if (op->def == &pir_op_set_parameter && pir_is(pir_variable_named_by(op), name)) return true;
    return false;
}

/* The parameter or input op behind an optimizer's rate, which one parameter may have scaled; else NULL. */
static pir_op *source_of_rate(const pir_op *op) {
    int port = pir_def_operand(op->def, "learning_rate");
    const pir_value *rate = port < 0 ? NULL : pir_operand(op, (size_t)port);
    for (int i = 0;
         i < MOST_SCALINGS && (pir_made_by(rate, &pir_op_scale) || pir_made_by(rate, &pir_op_cast)); i++)
        rate = pir_operand(rate->producer, 0);
    pir_op *source = rate ? rate->producer : NULL;
    return source && (source->def == &pir_op_parameter || pir_op_is_input(source)) ? source : NULL;
}

/* NULL unless the optimizers share one variable, which the program never changes. */
static const pir_op *find_source(const pir_program *program) {
    const pir_op *found = NULL;
    for (const pir_op *op = program->body.first; op; op = pir_op_walk(op)) {
        const pir_op *source = source_of_rate(op);
        if (source && found && source != found) return NULL;
        if (source) found = source;
    }
    return found && !is_stored(program, pir_variable_named_by(found)) ? found : NULL;
}

const char *pir_rate_variable(const pir_program *program) {
    const pir_op *source = find_source(program);
    return source ? pir_variable_named_by(source) : NULL;
}

static pir_status set_base(const pir_rate *rate, pir_variables *variables, pir_error *err) {
    pir_tensor *base;
    PIR_CHECK(pir_tensor_allocate(&rate->input.type, &base, err));
    pir_store_real(base->data, base->type.dtype, 0, rate->schedule.base);
    return pir_variables_set(variables, rate->name, base, err);
}

pir_status pir_rate_find(pir_rate *rate, const pir_program *program, pir_variables *variables,
                         pir_error *err) {
    const pir_op *source = find_source(program);
    bool given = pir_rate_schedule_is_given(&rate->schedule);
    PIR_REQUIRE(err, source || !given,
                "the program does not take its learning rate from one variable that it leaves alone; "
                "leave out --learning-rate, --schedule and --warmup");
    if (!source) return PIR_OK;
    const char *name = pir_variable_named_by(source);
    const pir_weight *variable = pir_map_get(&variables->by_name, name);
    bool is_fed = pir_op_is_input(source);
    PIR_REQUIRE(err, rate->schedule.has_base || (is_fed ? !given : variable && variable->tensor),
                "the learning rate \"%s\" has no value; give one with --learning-rate, or give --startup too",
                name);
    if (!given) return PIR_OK;
    const pir_type *type = &pir_result(source, 0)->tensor.type;
    PIR_REQUIRE(err, pir_type_count(type) == 1 && pir_dtype_is_real(type->dtype),
                "the learning rate \"%s\" is %s, not one real number", name, PIR_DESCRIBE(type));
    rate->name = name;
    rate->input = (pir_tensor){.type = *type, .data = &rate->value};
    return rate->schedule.has_base ? set_base(rate, variables, err) : PIR_OK;
}

static pir_status replace_with_input(pir_rate *rate, pir_program *program, pir_op *parameter,
                                     pir_error *err) {
    const pir_type *type = &rate->input.type;
    if (!rate->schedule.has_base) {
        PIR_CHECK(pir_check_count(parameter->weight, rate->name, 1, err));
        rate->schedule.base = pir_real_at(parameter->weight, 0);
    }
    pir_builder b = pir_builder_before(program, parameter, err);
    pir_data_args args = {
        .name = rate->name, .shape = {type->dims, (size_t)type->rank}, .dtype = type->dtype};
    pir_op_replace_source(&b, parameter, pir_op_create(&b, &pir_op_data, &args));
    return b.status;
}

pir_status pir_rate_make_input(pir_rate *rate, pir_program *program, pir_error *err) {
    for (pir_op *op = program->body.first; op && rate->name; op = op->next)
        if (pir_variable_read_by(op) && pir_is(pir_variable_read_by(op), rate->name))
            return replace_with_input(rate, program, op, err);
    return PIR_OK;
}

void pir_rate_set_step(pir_rate *rate, int64_t step) {
    if (rate->name)
        pir_store_real(&rate->value, rate->input.type.dtype, 0, pir_rate_at(&rate->schedule, step));
}
