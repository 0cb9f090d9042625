/* An op with no translation, carried as pirogue.opaque. Its attribute `legacy` is a program in protobuf text:
 * block 0 has the op and the outer variables that it mentions, and the op's own blocks follow as they were.
 */
#include "translator/pbtxt.h"
#include "translator/translation.h"

typedef struct {
    pir_variable *variable;
    bool is_read, is_written;
} mention;

typedef struct {
    pir_access_visitor visitor;
    pir_translation *t;
    const pir_scope *scope;
    pir_map seen;
    mention **mentions;
    size_t mention_count;
    pir_block_desc **blocks; /* the first is left for block 0 */
    size_t block_count;
} survey;

static pir_status note_mention(pir_access_visitor *visitor, pir_scope *scope, const char *name, bool writes) {
    survey *s = (survey *)visitor;
    pir_arena *arena = visitor->legacy->arena;
    pir_variable *variable = pir_scope_find(scope, name);
    if (variable->scope->depth > s->scope->depth) return PIR_OK;
    mention *m = pir_map_get(&s->seen, name);
    if (!m) {
        m = PIR_NEW(arena, mention, 1);
        s->mentions = pir_arena_grow(arena, (void *)s->mentions, s->mention_count, sizeof(mention *));
        if (!m || !s->mentions || !pir_map_put(&s->seen, arena, name, m))
            return pir_out_of_memory(visitor->err);
        m->variable = variable;
        s->mentions[s->mention_count++] = m;
    }
    m->is_written |= writes;
    /* A block may not run, which leaves the earlier value. */
    m->is_read |= !writes || (scope != s->scope && pir_variable_has_value(variable));
    return PIR_OK;
}

static pir_status add_block(survey *s, const pir_block_desc *block) {
    s->blocks =
        pir_arena_grow(s->visitor.legacy->arena, (void *)s->blocks, s->block_count, sizeof(pir_block_desc *));
    if (!s->blocks) return pir_out_of_memory(s->visitor.err);
    s->blocks[s->block_count++] = (pir_block_desc *)block;
    return PIR_OK;
}

static pir_status note_block(pir_access_visitor *visitor, pir_scope *scope, int32_t index) {
    pir_block_desc *block = visitor->legacy->desc->blocks[index];
    block->idx = index;
    return add_block((survey *)visitor, block);
}

static const char *describe(survey *s, const pir_op_desc *op) {
    pir_block_desc first = PIROGUE__BLOCK_DESC__INIT;
    first.parent_idx = -1;
    first.n_ops = 1;
    first.ops = (pir_op_desc **)&op;
    first.vars = pir_translation_alloc(s->t, s->mention_count, sizeof(pir_var_desc *));
    if (!first.vars) return NULL;
    for (size_t i = 0; i < s->mention_count; i++)
        if (s->mentions[i]->variable->desc)
            first.vars[first.n_vars++] = (pir_var_desc *)s->mentions[i]->variable->desc;
    s->blocks[0] = &first;
    for (size_t block = 0; block < s->block_count; block++)
        for (size_t i = 0; i < s->blocks[block]->n_ops; i++)
            pir_desc_drop_attr(s->blocks[block]->ops[i], "op_callstack");

    pir_program_desc program = PIROGUE__PROGRAM_DESC__INIT;
    program.blocks = s->blocks;
    program.n_blocks = s->block_count;
    pir_text text = {0};
    pir_pbtxt_print(&text, &program.base);
    s->blocks[0] = NULL;
    const char *kept = text.failed ? NULL : pir_arena_string(s->t->legacy->arena, pir_text_string(&text));
    pir_text_release(&text);
    if (!kept) pir_builder_fail(&s->t->b, PIR_NO_MEMORY, "out of memory");
    return kept;
}

/* Readers, scopes and the like have no values: they link ops by name alone. */
static bool is_operand(const mention *m) {
    const pir_variable *variable = m->variable;
    if (!m->is_read || !pir_variable_holds_tensors(variable)) return false;
    return variable->value ||
           (pir_variable_has_value(variable) && pir_desc_var_type(variable->desc).dtype != PIR_UNDEFINED);
}

static bool is_result(const mention *m) {
    return m->is_written && pir_variable_holds_tensors(m->variable);
}

static pir_strings names_of(survey *s, bool (*chosen)(const mention *)) {
    const char **names = pir_translation_alloc(s->t, s->mention_count, sizeof *names);
    size_t count = 0;
    for (size_t i = 0; names && i < s->mention_count; i++)
        if (chosen(s->mentions[i])) names[count++] = s->mentions[i]->variable->name;
    return (pir_strings){names, count};
}

void pir_translate_opaque(pir_translation *t, pir_scope *scope, const pir_op_desc *op) {
    survey s = {{note_mention, note_block, t->legacy, t->b.err}, t, scope};
    t->b.status = add_block(&s, NULL);
    if (t->b.status == PIR_OK) t->b.status = pir_visit_op_accesses(&s.visitor, scope, op);
    pir_opaque_args args = {.type = op->type,
                            .reads = names_of(&s, is_operand),
                            .writes = names_of(&s, is_result),
                            .legacy = describe(&s, op)};
    pir_value **operands = pir_translation_alloc(t, args.reads.count, sizeof(pir_value *));
    for (size_t i = 0; operands && i < args.reads.count; i++)
        operands[i] = pir_variable_read(t, pir_scope_find(scope, args.reads.at[i]));

    pir_op *made = pir_op_create(&t->b, &pir_op_opaque, &args);
    pir_op_set_operand_list(&t->b, made, 0, operands, args.reads.count);
    pir_op_set_result_count(&t->b, made, 0, args.writes.count);
    for (size_t i = 0; t->b.status == PIR_OK && i < args.writes.count; i++) {
        pir_variable *variable = pir_scope_find(scope, args.writes.at[i]);
        pir_value *result = made->results[0].at[i];
        result->tensor.type = pir_desc_var_type(variable->desc);
        if (result->tensor.type.dtype == PIR_UNDEFINED) result->tensor.type.dtype = PIR_F32;
        pir_variable_write(t, variable, result);
    }
    pir_op_insert(&t->b, made);
}
