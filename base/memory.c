#define _DEFAULT_SOURCE /* NOLINT: the C library's switch for madvise */
#include "base/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void *pir_alloc(size_t count, size_t size) {
    return calloc(count ? count : 1, size ? size : 1);
}

void *pir_alloc_aligned(size_t bytes) {
    void *memory = NULL;
    bool huge = bytes >= PIR_HUGE_PAGE;
    if (posix_memalign(&memory, huge ? PIR_HUGE_PAGE : PIR_ALIGNMENT, bytes ? bytes : 1) != 0) return NULL;
    /* Huge pages spare a first run most of its page faults, and every run its misses in the page tables. It
     * is only advice, so a refusal does not matter. */
    if (huge) (void)madvise(memory, bytes - bytes % PIR_HUGE_PAGE, MADV_HUGEPAGE);
    return memory;
}

void pir_discard_pages(void *start, size_t bytes) {
    size_t before = -(uintptr_t)start % PIR_HUGE_PAGE;
    if (bytes >= before + PIR_HUGE_PAGE)
        (void)madvise((char *)start + before, (bytes - before) / PIR_HUGE_PAGE * PIR_HUGE_PAGE,
                      MADV_DONTNEED);
}

void pir_free(void *memory) {
    /* The C library would keep huge pages in its heap, where it cannot align another block to them. */
    if (memory && (uintptr_t)memory % PIR_HUGE_PAGE == 0)
        pir_discard_pages(memory, malloc_usable_size(memory));
    free(memory);
}

void pir_return_free_pages(void) {
#ifdef __GLIBC__ /* which otherwise keeps freed blocks of up to 32 MB */
    (void)malloc_trim(0);
#endif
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

pir_status pir_buffer_append(pir_buffer *buffer, size_t *count, const void *item, size_t size,
                             pir_error *err) {
    size_t used = *count * size;
    if (!pir_buffer_reserve(buffer, used + size, used)) return pir_out_of_memory(err);
    memcpy((char *)buffer->data + used, item, size);
    ++*count;
    return PIR_OK;
}

void pir_buffer_free(pir_buffer *buffer) {
    pir_free(buffer->data);
    *buffer = (pir_buffer){0};
}
