#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void *pir_alloc(size_t count, size_t size) {
    return calloc(count ? count : 1, size ? size : 1);
}

void *pir_alloc_aligned(size_t bytes) {
    void *memory = NULL;
    return posix_memalign(&memory, PIR_ALIGNMENT, bytes ? bytes : 1) == 0 ? memory : NULL;
}

void pir_free(void *memory) {
    free(memory);
}

bool pir_buffer_reserve(pir_buffer *buffer, size_t bytes, size_t kept) {
    if (buffer->data && bytes <= buffer->capacity) return true;
    /* Contents that are kept are being appended to, which doubling makes linear. */
    if (kept && buffer->capacity < SIZE_MAX / 2 && bytes < 2 * buffer->capacity) bytes = 2 * buffer->capacity;
    if (!kept) pir_buffer_free(buffer); /* first, to keep the peak low */
    void *data = pir_alloc_aligned(bytes);
    if (!data) return false;
    if (buffer->data) memcpy(data, buffer->data, kept);
    pir_free(buffer->data);
    *buffer = (pir_buffer){data, bytes};
    return true;
}

void pir_buffer_free(pir_buffer *buffer) {
    pir_free(buffer->data);
    *buffer = (pir_buffer){0};
}
