#include "base/options.h"

#include <string.h>

#include "base/error.h"
#include "base/memory.h"

const pir_options *pir_options_or_defaults(const pir_options *options) {
    static const pir_options defaults;
    return options ? options : &defaults;
}

pir_status pir_options_create(pir_options **options, pir_error *err) {
    *options = pir_alloc(1, sizeof **options);
    return *options ? PIR_OK : pir_out_of_memory(err);
}

void pir_options_free(pir_options *options) {
    if (options) pir_free(options->params);
    pir_free(options);
}

pir_status pir_options_set_params(pir_options *options, const char *path, pir_error *err) {
    char *copy = NULL;
    if (path) {
        size_t size = strlen(path) + 1;
        copy = pir_alloc(size, 1);
        if (!copy) return pir_out_of_memory(err);
        memcpy(copy, path, size);
    }
    pir_free(options->params);
    options->params = copy;
    return PIR_OK;
}

void pir_options_set_threads(pir_options *options, size_t count) {
    options->threads = count;
}

void pir_options_set_optimize(pir_options *options, bool optimize) {
    options->as_written = !optimize;
}

void pir_options_set_keep_unknown(pir_options *options, bool keep) {
    options->keep_unknown = keep;
}
