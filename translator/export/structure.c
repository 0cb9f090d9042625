/* Inputs, outputs, parameters and control flow in a legacy program. */
#include "translator/export/exporter.h"

/* ---- Names that users and weight files know. ---- */

static const char *name_attr(const pir_op *op) {
    return pir_op_attr(op, 0).string;
}

static pir_export_variable *declare_global(pir_exporter *e, const char *name, const pir_value *value) {
    pir_export_variable *variable = pir_export_named(e, name);
    pir_export_declare(variable, e->blocks[0], &value->tensor.type);
    return variable;
}

static void declare_parameter(pir_exporter *e, const pir_op *op, pir_export_variable *variable) {
    if (!variable) return;
    variable->persistable = variable->is_parameter = true;
    if (op->weight) variable->weight = op->weight;
    e->values[pir_result(op, 0)->id].variable = variable;
}

static void reserve_for(pir_exporter *e, const pir_op *op) {
    if (op->def == &pir_op_parameter)
        declare_parameter(e, op, declare_global(e, name_attr(op), pir_result(op, 0)));
    if (op->def != &pir_op_set_parameter && !pir_op_is_input(op)) return;
    const pir_value *value = pir_op_is_input(op) ? pir_result(op, 0) : pir_operand(op, 0);
    pir_export_variable *variable = declare_global(e, name_attr(op), value);
    if (!variable) return;
    if (!pir_op_is_input(op)) {
        variable->persistable = true;
        return;
    }
    variable->lod_level = (int)pir_attr_int(pir_op_extra(op, "lod_level"));
    e->values[value->id].variable = variable;
}

/* The op that computes an output or a stored value writes it straight under its name, where that is safe. */
static void name_operand(pir_exporter *e, const pir_op *op) {
    pir_export_variable *variable = pir_map_get(&e->names, name_attr(op));
    if (op->def == &pir_op_fetch) {
        if (variable) return;
        variable = declare_global(e, name_attr(op), pir_operand(op, 0));
        e->values[pir_result(op, 0)->id].variable = variable;
    }
    pir_export_value *operand = &e->values[pir_operand(op, 0)->id];
    if (variable && !variable->is_parameter && !operand->variable && !operand->overwritten)
        operand->variable = variable;
}

static const char *declare_special(pir_exporter *e, pir_export_variable *variable, Pirogue__Kind kind) {
    pir_var_desc *desc = pir_export_alloc(e, 1, sizeof *desc);
    Pirogue__VarType *type = pir_export_alloc(e, 1, sizeof *type);
    if (!variable || !desc || !type) return NULL;
    *type = (Pirogue__VarType)PIROGUE__VAR_TYPE__INIT;
    type->type = kind;
    desc->type = type;
    variable->given = desc;
    pir_export_declare(variable, e->block, &(pir_type){0});
    return variable->name;
}

/* The variable that feed or fetch ops go through. */
static const char *declare_holder(pir_exporter *e, const char *name, Pirogue__Kind kind) {
    pir_export_variable *holder = pir_export_named(e, name);
    if (!holder || holder->given) return name;
    if (holder->block)
        pir_export_fail(e, PIR_UNSUPPORTED, "a legacy program may not call a tensor '%s'", name);
    holder->persistable = true;
    return declare_special(e, holder, kind);
}

void pir_export_reserve_names(pir_exporter *e, const pir_program *program) {
    pir_export_named(e, "feed");
    pir_export_named(e, "fetch");
    for (const pir_op *op = program->body.first; op; op = pir_op_walk(op)) reserve_for(e, op);
    for (const pir_op *op = program->body.first; op; op = pir_op_walk(op))
        if (op->def == &pir_op_opaque) pir_export_reserve_opaque(e, op);
    for (const pir_op *op = program->body.first; op; op = op->next)
        if (op->def == &pir_op_fetch || op->def == &pir_op_set_parameter) name_operand(e, op);
}

/* ---- Feed and fetch ops. ---- */

static void write_port(pir_exporter *e, const char *type, const char *from, const char *to, int64_t column) {
    pir_op_desc *desc = pir_export_new_unary(e, type, from, to);
    pir_export_attr(e, desc, "col", PIR_ATTR_I32, PIR_INT_ATTR(column));
    pir_export_append(e, desc);
}

static void write_feed(pir_exporter *e, const pir_op *op, int64_t column) {
    pir_export_variable *variable = e->values[pir_result(op, 0)->id].variable;
    variable->is_fed = true;
    write_port(e, "feed", declare_holder(e, "feed", PIR_VAR_KIND(FEED_MINIBATCH)), variable->name, column);
}

/* A program with no outputs is one for training, whose inputs Paddle's executor feeds by name. */
void pir_export_feeds(pir_exporter *e, const pir_program *program) {
    bool has_outputs = false;
    int64_t column = 0;
    for (const pir_op *op = program->body.first; op && e->status == PIR_OK; op = op->next) {
        has_outputs |= op->def == &pir_op_fetch;
        if (op->def != &pir_op_feed) continue;
        write_feed(e, op, ((const pir_feed_args *)op->args)->col);
        column++;
    }
    for (const pir_op *op = program->body.first; op && has_outputs && e->status == PIR_OK; op = op->next)
        if (op->def == &pir_op_data) write_feed(e, op, column++);
}

/* The fetch ops themselves come last. If an output's name is taken, it gets one like it. */
static void write_fetch(pir_exporter *e, const pir_op *op) {
    const pir_value *value = pir_operand(op, 0);
    pir_export_variable *source = pir_export_named(e, pir_export_name(e, value));
    pir_export_variable **output = &e->values[pir_result(op, 0)->id].variable;
    if (!source) return;
    bool stays = !source->persistable && !e->values[value->id].overwritten;
    if (!*output)
        *output = stays && pir_is(source->name, name_attr(op))
                      ? source
                      : pir_export_fresh(e, name_attr(op), &source->type);
    if (*output) pir_export_assign(e, source->name, (*output)->name);
}

void pir_export_ending(pir_exporter *e, const pir_program *program) {
    for (size_t i = 0; i < e->store_count; i++) pir_export_append(e, e->stores[i]);
    for (const pir_op *op = program->body.first; op; op = op->next)
        if (op->def == &pir_op_fetch)
            write_port(e, "fetch", pir_export_name(e, pir_result(op, 0)),
                       declare_holder(e, "fetch", PIR_VAR_KIND(FETCH_LIST)),
                       ((const pir_fetch_args *)op->args)->col);
}

/* ---- Parameters. ---- */

static void write_nothing(pir_exporter *e, const pir_op *op) {
}

static void write_constant(pir_exporter *e, const pir_op *op) {
    pir_export_variable *variable = pir_export_fresh(e, "constant", &pir_result(op, 0)->tensor.type);
    if (variable) variable->block = e->blocks[0];
    declare_parameter(e, op, variable);
}

/* Later ops may still read the parameter's old value, so a store in the program's body waits for its end. */
static void write_store(pir_exporter *e, const pir_op *op) {
    const pir_export_variable *source = pir_export_named(e, pir_export_name(e, pir_operand(op, 0)));
    if (!source || pir_is(source->name, name_attr(op))) return;
    const char *from = source->name;
    if (source->persistable) from = pir_export_assign(e, from, pir_export_temporary(e, &source->type));
    pir_op_desc *store = pir_export_new_unary(e, "assign", from, name_attr(op));
    if (op->block->owner)
        pir_export_append(e, store);
    else
        PIR_EXPORT_PUSH(e, e->stores, e->store_count, store);
}

/* ---- Control flow. ---- */

/* Leaves the current block, and gives the op that runs it, which lists what the block touches. */
static pir_op_desc *leave_block(pir_exporter *e, const char *type, const char *inputs, const char *scopes) {
    if (e->status != PIR_OK) return NULL;
    const pir_export_block *block = e->block;
    e->block = block->parent;
    pir_op_desc *desc = pir_export_new_op(e, type);
    for (size_t i = 0; i < block->used.count; i++) pir_export_input(e, desc, inputs, block->used.at[i]);
    for (size_t i = 0; i < block->written.count; i++) pir_export_output(e, desc, "Out", block->written.at[i]);
    pir_export_output(
        e, desc, scopes,
        declare_special(e, pir_export_fresh(e, NULL, &(pir_type){0}), PIR_VAR_KIND(STEP_SCOPES)));
    pir_attr_desc *attr = pir_export_blank_attr(e, desc, "sub_block", PIR_ATTR_TYPE(BLOCK));
    if (!attr) return NULL;
    attr->has_block_idx = true;
    attr->block_idx = block->desc.idx;
    return desc;
}

/* Gives the variables that hold what the branch yields. */
static const char **write_branch(pir_exporter *e, const pir_op *op, size_t branch, const char *condition) {
    const pir_port *yielded = &op->regions[branch].last->operands[0];
    const char **names = pir_export_alloc(e, yielded->count, sizeof *names);
    for (size_t i = 0; names && i < yielded->count; i++)
        names[i] = pir_export_temporary(e, &yielded->at[i]->tensor.type);
    pir_export_enter_block(e);
    pir_export_ops(e, &op->regions[branch]);
    for (size_t i = 0; names && i < yielded->count; i++)
        pir_export_assign(e, pir_export_name(e, yielded->at[i]), names[i]);
    pir_op_desc *desc = leave_block(e, "conditional_block", "Input", "Scope");
    pir_export_input(e, desc, "Cond", condition);
    pir_export_attr(e, desc, "is_scalar_condition", PIR_ATTR_BOOL, PIR_BOOL_ATTR(true));
    pir_export_append(e, desc);
    return names;
}

static void write_if(pir_exporter *e, const pir_op *op) {
    const char *condition = pir_export_name(e, pir_operand(op, 0));
    const char *negated = pir_export_temporary(e, &pir_operand(op, 0)->tensor.type);
    pir_export_append(e, pir_export_new_unary(e, "logical_not", condition, negated));
    const char *mask = pir_export_cast(e, condition, PIR_I32, NULL);
    const char **taken = write_branch(e, op, 0, condition), **other = write_branch(e, op, 1, negated);
    for (size_t i = 0; e->status == PIR_OK && i < op->results[0].count; i++) {
        pir_op_desc *select = pir_export_new_op(e, "select_input");
        pir_export_input(e, select, "X", other[i]);
        pir_export_input(e, select, "X", taken[i]);
        pir_export_input(e, select, "Mask", mask);
        pir_export_output(e, select, "Out", pir_export_name(e, op->results[0].at[i]));
        pir_export_append(e, select);
    }
}

/* Assigns each yielded value to its variable as if all at once, since one may be the old value of another. */
static void hand_on(pir_exporter *e, const pir_port *yielded, const char *const *targets) {
    const char **sources = pir_export_alloc(e, yielded->count, sizeof *sources);
    for (size_t i = 0; e->status == PIR_OK && i < yielded->count; i++) {
        sources[i] = pir_export_name(e, yielded->at[i]);
        const pir_export_variable *source = pir_export_named(e, sources[i]);
        if (source && source->block != e->block && !pir_is(sources[i], targets[i]))
            sources[i] = pir_export_assign(e, sources[i], pir_export_temporary(e, &source->type));
    }
    for (size_t i = 0; e->status == PIR_OK && i < yielded->count; i++)
        pir_export_assign(e, sources[i], targets[i]);
}

static void write_while(pir_exporter *e, const pir_op *op) {
    const pir_port *initial = &op->operands[1];
    const char **targets = pir_export_alloc(e, initial->count + 1, sizeof *targets);
    if (!targets) return;
    const pir_value *condition = pir_operand(op, 0);
    targets[0] =
        pir_export_assign(e, pir_export_name(e, condition), pir_export_temporary(e, &condition->tensor.type));
    for (size_t i = 0; i < initial->count; i++) {
        const pir_value *result = op->results[0].at[i];
        targets[i + 1] = pir_export_assign(e, pir_export_name(e, initial->at[i]), pir_export_name(e, result));
        e->values[op->regions[0].arguments.at[i]->id].variable = e->values[result->id].variable;
    }
    pir_export_enter_block(e);
    pir_export_ops(e, op->regions);
    hand_on(e, &op->regions[0].last->operands[0], targets);
    pir_op_desc *desc = leave_block(e, "while", "X", "StepScopes");
    pir_export_input(e, desc, "Condition", targets[0]);
    pir_export_attr(e, desc, "is_test", PIR_ATTR_BOOL,
                    PIR_BOOL_ATTR(true)); /* no gradient needs its scopes */
    pir_export_append(e, desc);
}

const pir_export_case pir_export_structure_cases[] = {
    {&pir_op_feed, write_nothing},
    {&pir_op_data, write_nothing},
    {&pir_op_parameter, write_nothing},
    {&pir_op_yield, write_nothing},
    {&pir_op_constant, write_constant},
    {&pir_op_set_parameter, write_store},
    {&pir_op_fetch, write_fetch},
    {&pir_op_if, write_if},
    {&pir_op_while, write_while},
    {&pir_op_opaque, pir_export_opaque},
    {0},
};
