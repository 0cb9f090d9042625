#include "tests/fuzz/programs/script.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "dialect/builder.h"
#include "generated/ops.h"
#include "kernels/cpu/random.h"

enum { MOST_ELEMENTS = 1 << 16, MOST_OFFSETS = 64, MOST_SIZE = 40 };

const char *next_line(const char *line) {
    const char *end = line + strcspn(line, "\n");
    return end + (*end != '\0');
}

/* What follows the name on its line of the header, or NULL. */
static const char *line_about(const script *s, const char *name) {
    size_t length = strlen(name);
    for (const char *line = s->header; line < s->program; line = next_line(line))
        if (strncmp(line + 1, name, length) == 0 && line[1 + length] == ' ') return line + 1 + length;
    return NULL;
}

/* Integers keep all their 64 bits. */
static bool take_number(const char **at, pir_dtype dtype, void *to, size_t index) {
    const char *start = *at + strspn(*at, " ");
    if (*start == '\n') return false;
    double real = pir_parse_real(start, at);
    char *end;
    int64_t whole = strtoll(start, &end, 10);
    if (*at == start) return false;
    if (end == *at)
        pir_store_int(to, dtype, index, whole);
    else
        pir_store_real(to, dtype, index, real);
    return true;
}

void read_numbers(const script *s, const char *name, uint64_t *numbers, size_t count) {
    const char *at = line_about(s, name);
    for (size_t i = 0; at && i < count && take_number(&at, PIR_U64, numbers, i);) i++;
}

char *text_of_input(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    if (!text) abort();
    return size ? memcpy(text, data, size) : text;
}

script read_script(const char *text) {
    script s = {text, text};
    while (*s.program == '#') s.program = next_line(s.program);
    uint64_t numbers[] = {0, 1, 0, 2, 3};
    read_numbers(&s, ":", numbers, PIR_COUNT(numbers));
    s.settings = (settings){numbers[0], numbers[1], numbers[2], {numbers[3], numbers[4]}};
    return s;
}

static void fill(pir_tensor *tensor, const char *line) {
    pir_dtype dtype = tensor->type.dtype;
    size_t count = pir_count(tensor), given = 0, size = pir_dtype_size(dtype);
    while (line && given < count && take_number(&line, dtype, tensor->data, given)) given++;
    uint64_t seed = count;
    for (size_t i = given; i < count; i++) {
        char *element = (char *)tensor->data + i * size;
        if (given)
            memcpy(element, element - given * size, size);
        else if (pir_dtype_is_real(dtype))
            pir_store_real(element, dtype, 0, pir_random_unit(&seed));
        else
            pir_store_int(element, dtype, 0, (int64_t)(pir_random_bits(&seed) % 2));
    }
}

/* The last offset is made to fit, so that a LoD survives a change of the rows. */
static bool add_lod(pir_tensor *tensor, const char *line, bool has_lod) {
    int64_t rows = tensor->type.rank ? tensor->type.dims[0] : 1, offsets[MOST_OFFSETS];
    if (line) line += strcspn(line, "|\n");
    if (has_lod && (!line || *line != '|'))
        return pir_tensor_add_lod(tensor, (int64_t[]){0, rows / 2, rows}, 3, NULL) == PIR_OK;
    while (line && *line == '|') {
        size_t count = 0;
        for (line++; count < MOST_OFFSETS && take_number(&line, PIR_I64, offsets, count);) count++;
        line += strcspn(line, "|\n");
        if (count && *line != '|') offsets[count - 1] = rows;
        if (pir_tensor_add_lod(tensor, offsets, count, NULL) != PIR_OK) return false;
    }
    return pir_lod_check(tensor->lod, rows, NULL) == PIR_OK;
}

pir_tensor *make_tensor(const script *s, const char *name, pir_type type, uint64_t size, bool has_lod) {
    if (type.rank < 0) type = pir_type_of_rank(type.dtype, (int)(size % 5));
    for (int i = 0; i < type.rank; i++)
        if (type.dims[i] < 0) type.dims[i] = (int64_t)(size % MOST_SIZE);
    pir_tensor *tensor;
    if (type.is_array || pir_type_check(&type, NULL) != PIR_OK || pir_type_count(&type) > MOST_ELEMENTS ||
        pir_tensor_allocate(&type, &tensor, NULL) != PIR_OK)
        return NULL;
    fill(tensor, line_about(s, name));
    if (add_lod(tensor, line_about(s, name), has_lod)) return tensor;
    pir_tensor_free(tensor);
    return NULL;
}

static bool give_weights(const script *s, pir_program *program) {
    for (pir_op *op = program->body.first; op; op = pir_op_walk(op)) {
        if (op->def != &pir_op_parameter || op->weight) continue;
        op->weight = make_tensor(s, pir_op_source_name(op), pir_result(op, 0)->tensor.type,
                                 s->settings.sizes[0], false);
        if (!op->weight) return false;
    }
    return true;
}

static bool fetch_the_unread(pir_program *program, uint64_t unfetched) {
    pir_builder b = pir_builder_at_end(program, &program->body, NULL);
    bool *is_read = pir_builder_alloc(&b, program->value_count, sizeof *is_read);
    if (!is_read) return false;
    for (const pir_op *op = program->body.first; op; op = pir_op_walk(op))
        for (const pir_port *port = op->operands; port < op->operands + op->def->operand_count; port++)
            for (size_t i = 0; i < port->count; i++) is_read[port->at[i]->id] = true;
    pir_fetch_args column = {.name = "unread", .col = 1000};
    for (const pir_op *op = program->body.first; op; op = op->next) {
        if (op->def == &pir_op_fetch || pir_op_source_name(op)) continue;
        for (const pir_port *port = op->results; port < op->results + op->def->result_count; port++)
            for (size_t i = 0; i < port->count; i++) {
                pir_value *value = port->at[i];
                if (is_read[value->id] || pir_is_null(value) || value->tensor.type.is_array) continue;
                if (!(unfetched >> column.col++ % 8 & 1)) PIR_EMIT(&b, fetch, &column, value);
            }
    }
    return b.status == PIR_OK;
}

pir_program *load_script(const script *s) {
    pir_program *program;
    if (pir_program_load_memory(s->program, strlen(s->program), NULL, 0, NULL, &program, NULL) != PIR_OK)
        return NULL;
    if (give_weights(s, program) && fetch_the_unread(program, s->settings.unfetched)) return program;
    pir_program_free(program);
    return NULL;
}
