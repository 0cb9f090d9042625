#include "paddle_c/failure.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "paddle_c/pd_inference_api.h"

static _Thread_local pir_error latest;

void pd_report(const char *call, const char *format, ...) {
    int length = snprintf(latest.text, sizeof latest.text, "%s: ", call);
    va_list args;
    va_start(args, format);
    vsnprintf(latest.text + length, sizeof latest.text - (size_t)length, format, args);
    va_end(args);
    pir_make_printable(latest.text, true); /* the names come from a model or a client */
    fprintf(stderr, "paddle_inference_c: %s\n", latest.text);
}

const char *PD_GetLastError(void) {
    return latest.text;
}

void *pd_alloc(const char *call, size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) pd_report(call, "out of memory");
    return memory;
}

char *pd_copy(const char *call, const char *bytes, size_t size) {
    char *copy = pd_alloc(call, size < SIZE_MAX ? size + 1 : size, 1);
    return copy ? memcpy(copy, bytes, size) : NULL;
}
