#include "tests/fuzz/targets/ranks/annotate.h"

#include <stdio.h>
#include <stdlib.h>

#include "dialect/distributed.h"
#include "dialect/verify.h"
#include "generated/ops.h"

static pir_value *value_numbered(const pir_program *program, size_t number) {
    for (const pir_op *op = program->body.first; op; op = pir_op_walk(op)) {
        for (const pir_port *port = op->results; port < op->results + op->def->result_count; port++) {
            if (number < port->count) return port->at[number];
            number -= port->count;
        }
    }
    return NULL;
}

static void reshard(pir_builder *b, pir_value *value, const pir_sharding *to) {
    b->block = value->producer->block;
    b->before = value->producer->next;
    pir_value *moved = pir_emit(b, value->sharding ? &pir_op_reshard : &pir_op_shard_tensor, NULL, &value, 1);
    if (!moved) return;
    moved->sharding = to;
    for (const pir_op *op = pir_op_walk(moved->producer); op; op = pir_op_walk(op))
        for (const pir_port *port = op->operands; port < op->operands + op->def->operand_count; port++)
            for (size_t i = 0; i < port->count; i++)
                if (port->at[i] == value) port->at[i] = moved;
}

static bool follow(const char *line, pir_builder *b) {
    char number[8], mesh_text[64], placements[64];
    pir_mesh mesh;
    pir_sharding sharding;
    if (sscanf(line + 2, " %7[0-9] %63[^ \n] %63[^ \n]", number, mesh_text, placements) != 3 ||
        pir_mesh_parse(mesh_text, &b->program->arena, &mesh, NULL) != PIR_OK ||
        pir_placements_parse(placements, &mesh, &sharding, NULL) != PIR_OK)
        return false;
    pir_value *value = value_numbered(b->program, strtoul(number, NULL, 10));
    if (!value || pir_is_null(value) || value->tensor.type.rank < 0 || value->tensor.type.is_array)
        return false;
    if (line[1] == '=')
        value->sharding = pir_keep_sharding(b, &sharding);
    else
        reshard(b, value, pir_keep_sharding(b, &sharding));
    return b->status == PIR_OK;
}

bool annotate(const script *s, pir_program *program) {
    pir_builder b = pir_builder_at_end(program, &program->body, NULL);
    for (const char *line = s->header; line < s->program; line = next_line(line))
        if ((line[1] == '=' || line[1] == '>') && !follow(line, &b)) return false;
    return pir_verify(program, NULL) == PIR_OK;
}
