/* The heap. Every allocation of the library passes through here, where tests can count or fail it. */
#ifndef PIR_BASE_MEMORY_H
#define PIR_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

/* A cache line, and the widest vector. */
#define PIR_ALIGNMENT 64
#define PIR_HUGE_PAGE (2 << 20)

/* Zeroed. NULL if memory runs out or the size overflows. */
void *pir_alloc(size_t count, size_t size);
/* Not zeroed, and aligned to PIR_ALIGNMENT. Zero bytes still give a pointer. */
void *pir_alloc_aligned(size_t bytes);
void pir_free(void *memory);
/* Gives the system back the whole huge pages in a range whose content is no longer needed. */
void pir_discard_pages(void *start, size_t bytes);
/* Has the C library hand the pages of freed memory back to the system. */
void pir_return_free_pages(void);

static inline size_t pir_round_up(size_t value, size_t step) {
    return (value + step - 1) / step * step;
}

/* What to ask for, for a block that is about to be filled. A huge page is mapped and cleared in the time of
 * some fifty small ones, so a large remainder is rounded up to one. */
static inline size_t pir_paged_size(size_t bytes) {
    return bytes % PIR_HUGE_PAGE > PIR_HUGE_PAGE / 8 && bytes < (size_t)-1 / 2
               ? pir_round_up(bytes, PIR_HUGE_PAGE)
               : bytes;
}

/* Aligned memory that only grows. All zeros is an empty buffer. */
typedef struct {
    void *data;
    size_t capacity;
} pir_buffer;

/* Makes room for `bytes`, keeping the first `kept`. False leaves the buffer empty if `kept` is 0, else as it
 * was. */
bool pir_buffer_reserve(pir_buffer *buffer, size_t bytes, size_t kept);
/* Adds an item to the `count` that it holds. */
pir_status pir_buffer_append(pir_buffer *buffer, size_t *count, const void *item, size_t size,
                             pir_error *err);
void pir_buffer_free(pir_buffer *buffer);

#endif
