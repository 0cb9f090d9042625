#include "cli/print.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "base/utf8.h"

/* jansson gives NULL for bytes that are not UTF-8 and when it lacks memory. Only errno tells which. */
static pir_status make_string(const char *text, json_t **string) {
    errno = 0;
    *string = json_string(text);
    return *string ? PIR_OK : errno == ENOMEM ? PIR_NO_MEMORY : PIR_INVALID;
}

pir_status check_utf8(const char *text) {
    json_t *string;
    pir_status status = make_string(text, &string);
    json_decref(string);
    return status;
}

static void put_printable(pir_text *out, const char *text, size_t length) {
    size_t start = out->length;
    pir_text_append(out, text, length);
    if (!out->failed) pir_make_printable((char *)out->buffer.data + start, false);
}

void put_name(pir_text *out, const char *name) {
    put_printable(out, name, strlen(name));
}

void put_message(pir_text *out, const char *message, const char *indent) {
    for (const char *end; (end = strchr(message, '\n')); message = end + 1) {
        put_printable(out, message, (size_t)(end - message));
        pir_text_printf(out, "\n%s", indent);
    }
    put_name(out, message);
}

json_t *json_text(const char *text) {
    if (!text) return json_null();
    json_t *string;
    if (make_string(text, &string) != PIR_INVALID) return string;
    pir_text printable = {0};
    put_name(&printable, text);
    if (!printable.failed) string = json_string(pir_text_string(&printable));
    pir_text_release(&printable);
    return string;
}

json_t *json_number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_shape(const pir_type *type) {
    json_t *shape = type->rank == PIR_UNKNOWN ? json_null() : json_array();
    for (int i = 0; i < type->rank; i++) shape = pir_json_append(shape, json_integer(type->dims[i]));
    return shape;
}

json_t *json_merged(json_t *object, json_t *more) {
    if (json_object_update_new(object, more) == 0) return object;
    json_decref(object);
    return NULL;
}

double to_places(double value, int places) {
    double scale = pow(10, places);
    return round(value * scale) / scale;
}

static int append_json(const char *bytes, size_t size, void *out) {
    for (const char *c = bytes; c < bytes + size; c++)
        if (*c == '\x7f') /* jansson leaves this one control character as it is */
            pir_text_put(out, "\\u007F");
        else
            pir_text_append(out, c, 1);
    return 0;
}

/* json_dumps would leave out a key for which its buffer failed to grow. */
pir_status print_json(pir_text *out, json_t *value, pir_error *err) {
    enum { DIGITS = 15 }; /* the most that show no binary noise, as in 0.10000000000000001 */
    out->failed |=
        json_dump_callback(value, append_json, out, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(DIGITS)) != 0;
    json_decref(value);
    pir_text_put(out, "\n");
    return pir_text_status(out, err);
}

void warn_of_fallbacks(const pir_model *model) {
    size_t count;
    const char *what;
    for (size_t i = 0; (what = pir_model_fallback(model, i, &count)); i++) {
        if (!i)
            fprintf(stderr, "pirogue: %s has no kernel for these ops, so they run on the CPU:\n",
                    pir_model_device(model));
        fprintf(stderr, "  %zu x %s\n", count, what);
    }
}
