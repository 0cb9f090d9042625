#include "tests/fuzz/support/checks.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/options.h"
#include "base/utf8.h"
#include "cli/dot.h"
#include "dialect/print.h"
#include "translator/summary.h"

static const pir_options options = {.keep_unknown = true, .max_memory = 256 << 20};

/* Waiting for the disk would take most of the time. */
int fsync(int fd) {
    return 0;
}

void breach(const char *condition, const char *detail) {
    fprintf(stderr, "this does not hold: %s\n%s\n", condition, detail);
    abort();
}

void check_printable(const char *text) {
    for (size_t size; *text; text += size) {
        size = *text == '\n' ? 1 : pir_printable_size(text);
        REQUIRE(size, "a byte would steer the terminal");
    }
}

bool succeeded(pir_status status, const pir_error *err) {
    if (status == PIR_OK) return true;
    REQUIRE(err->text[0], "a failure has no message");
    check_printable(err->text);
    return false;
}

void check_tensor(const pir_tensor *tensor) {
    const pir_type *type = &tensor->type;
    pir_tensor *copy;
    pir_error err;
    REQUIRE(pir_tensor_clone(tensor, &copy, &err) == PIR_OK, err.text);
    pir_tensor_free(copy);
    if (type->rank) REQUIRE(pir_lod_check(tensor->lod, type->dims[0], &err) == PIR_OK, err.text);
    for (size_t i = 0; type->dtype == PIR_BOOL && i < pir_count(tensor); i++)
        REQUIRE(((const uint8_t *)tensor->data)[i] <= 1, "a bool is neither 0 nor 1");
}

pir_program *load_from_memory(const void *bytes, size_t size, const void *weights, size_t weights_size) {
    pir_program *program;
    pir_error err = {""};
    succeeded(pir_program_load_memory(bytes, size, weights, weights_size, &options, &program, &err), &err);
    return program;
}

/* ---- Programs. ---- */

static void check_summary(const void *bytes, size_t size) {
    pir_summary summary;
    pir_error err = {""};
    REQUIRE(pir_file_write("given", bytes, size, &err) == PIR_OK, err.text);
    succeeded(pir_summary_read("given", &options, &summary, &err), &err);
    pir_summary_release(&summary);
}

static void check_drawing(const pir_program *program) {
    pir_text drawing = {0};
    print_dot(&drawing, program);
    check_printable(pir_text_string(&drawing));
    pir_text_release(&drawing);
}

static void check_same_text(const char *first, const char *second) {
    if (strcmp(first, second) == 0) return;
    fprintf(stderr, "printed:\n%s", first);
    breach("what is printed reads back the same", second);
}

static void check_text(const pir_program *program) {
    pir_text first = {0}, second = {0};
    pir_program *parsed;
    pir_error err;
    pir_print_program(&first, program);
    const char *text = pir_text_string(&first);
    check_printable(text);
    REQUIRE(pir_program_load_memory(text, first.length, NULL, 0, &options, &parsed, &err) == PIR_OK,
            err.text);
    pir_print_program(&second, parsed);
    check_same_text(text, pir_text_string(&second));
    pir_program_free(parsed);
    pir_text_release(&first);
    pir_text_release(&second);
}

/* A format may have no form for the program. NULL then, or if the file is refused. */
static pir_program *save_and_load(const pir_program *program, const char *path, bool must_load) {
    pir_program *loaded = NULL;
    pir_error err = {""};
    if (!succeeded(pir_program_save(program, path, &err), &err)) return NULL;
    REQUIRE(succeeded(pir_program_load(path, &options, &loaded, &err), &err) || !must_load, err.text);
    return loaded;
}

void check_program(const void *bytes, size_t size) {
    if (size % 8 == 0) check_summary(bytes, size); /* which repeats most of the work of loading */
    pir_program *program = load_from_memory(bytes, size, NULL, 0);
    if (!program) return;
    check_drawing(program);
    check_text(program);
    pir_program_free(save_and_load(program, size % 2 ? "saved.json" : "saved.pdmodel", false));
    pir_program_free(program);
}

/* ---- Weights. ---- */

void check_weights(const void *bytes, size_t size) {
    /* A weight that is declared with one element may be stored with any type. */
    static const char text[] =
        "(%a) = \"builtin.parameter\" () {parameter_name:\"a\"} : () -> tensor<1xbf16>\n"
        "(%b) = \"builtin.parameter\" () {parameter_name:\"b\"} : () -> tensor<1xf32>\n";
    pir_program *program = load_from_memory(text, strlen(text), bytes, size);
    if (!program) return;
    pir_program *again = save_and_load(program, "saved.pir", true);
    for (const pir_op *op = program->body.first; op; op = op->next) check_tensor(op->weight);
    for (const pir_op *op = program->body.first, *twin = again ? again->body.first : NULL; op && twin;
         op = op->next, twin = twin->next) {
        const pir_tensor *a = op->weight, *b = twin->weight;
        REQUIRE(pir_type_equal(&a->type, &b->type) && pir_lod_equal(a->lod, b->lod), "after saving");
        REQUIRE(memcmp(a->data, b->data, pir_bytes(a)) == 0, "after saving");
    }
    pir_program_free(again);
    pir_program_free(program);
}
