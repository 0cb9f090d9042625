/* The calls that allocate. An arena seldom goes to the heap, but any request may be the one that does, so
 * each counts. protobuf-c allocates from an arena too. */
#include <errno.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "base/arena.h"
#include "tests/faults/injector/injector.h"

static void *counted(void *block) {
    resources_held += block != NULL;
    return block;
}

INTERCEPT(void *, malloc, size_t size) {
    return STRIKES(ALLOCATIONS) ? NULL : counted(__real_malloc(size));
}

INTERCEPT(void *, calloc, size_t count, size_t size) {
    return STRIKES(ALLOCATIONS) ? NULL : counted(__real_calloc(count, size));
}

static void *reallocate(void *old, size_t size);

INTERCEPT(void *, realloc, void *old, size_t size) {
    return STRIKES(ALLOCATIONS) ? NULL : reallocate(old, size);
}

static void *reallocate(void *old, size_t size) {
    return old ? __real_realloc(old, size) : counted(__real_realloc(old, size));
}

INTERCEPT(int, posix_memalign, void **block, size_t alignment, size_t size) {
    int failure = STRIKES(ALLOCATIONS) ? ENOMEM : __real_posix_memalign(block, alignment, size);
    resources_held += !failure;
    return failure;
}

INTERCEPT(void, free, void *block) {
    resources_held -= block != NULL;
    __real_free(block);
}

/* The C library allocates for these, but their callers free. */
INTERCEPT(char *, strdup, const char *text) {
    return STRIKES(ALLOCATIONS) ? NULL : counted(__real_strdup(text));
}

INTERCEPT(ssize_t, getline, char **line, size_t *room, FILE *file) {
    bool had_none = !*line;
    ssize_t length = STRIKES(ALLOCATIONS) ? -1 : __real_getline(line, room, file);
    if (had_none) counted(*line);
    return length;
}

INTERCEPT(FILE *, fmemopen, void *bytes, size_t size, const char *mode) {
    return STRIKES(ALLOCATIONS) ? NULL : counted(__real_fmemopen(bytes, size, mode));
}

/* ---- Arenas. ---- */

INTERCEPT(void *, pir_arena_alloc, pir_arena *arena, size_t count, size_t size) {
    return STRIKES(ALLOCATIONS) ? NULL : __real_pir_arena_alloc(arena, count, size);
}

INTERCEPT(void *, pir_arena_alloc_raw, pir_arena *arena, size_t size) {
    return STRIKES(ALLOCATIONS) ? NULL : __real_pir_arena_alloc_raw(arena, size);
}

INTERCEPT(void *, pir_arena_alloc_data, pir_arena *arena, size_t count, size_t size) {
    return STRIKES(ALLOCATIONS) ? NULL : __real_pir_arena_alloc_data(arena, count, size);
}

INTERCEPT(void *, pir_arena_copy, pir_arena *arena, const void *items, size_t count, size_t size) {
    return STRIKES(ALLOCATIONS) ? NULL : __real_pir_arena_copy(arena, items, count, size);
}

INTERCEPT(char *, pir_arena_string, pir_arena *arena, const char *text) {
    return STRIKES(ALLOCATIONS) ? NULL : __real_pir_arena_string(arena, text);
}

INTERCEPT(char *, pir_arena_substring, pir_arena *arena, const char *text, size_t length) {
    return STRIKES(ALLOCATIONS) ? NULL : __real_pir_arena_substring(arena, text, length);
}

INTERCEPT(char *, pir_arena_format, pir_arena *arena, const char *format, ...) {
    if (STRIKES(ALLOCATIONS)) return NULL;
    va_list args;
    va_start(args, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    va_end(args);
    char *text = __real_pir_arena_alloc(arena, size, 1);
    va_start(args, format);
    if (text) vsnprintf(text, size, format, args);
    va_end(args);
    return text;
}

INTERCEPT(void *, pir_arena_grow, pir_arena *arena, void *items, size_t count, size_t size) {
    bool is_full = !(count & (count - 1));
    return is_full && STRIKES(ALLOCATIONS) ? NULL : __real_pir_arena_grow(arena, items, count, size);
}

/* ---- jansson. ---- */

/* Its parser ignores a failure to grow the buffer of a token, and then aborts or misreads
 * (https://github.com/akheron/jansson/issues/362). So that one call is spared. */
static const void *grows_token;

static void *allocate_for_jansson(size_t size) {
    const void *caller = __builtin_return_address(0);
    if (caller != grows_token && fault_strikes(ALLOCATIONS, "jansson's malloc", caller)) return NULL;
    return counted(__real_malloc(size));
}

static const void *first_callers[2];

static void *note_caller(size_t size) {
    if (!first_callers[1]) first_callers[first_callers[0] != NULL] = __builtin_return_address(0);
    return __real_malloc(size);
}

/* For a long token, the first call makes the buffer and the second grows it. */
__attribute__((constructor)) static void intercept_jansson(void) {
    json_set_alloc_funcs(note_caller, __real_free);
    json_decref(json_loads("\"longer than the buffer starts out\"", JSON_DECODE_ANY, NULL));
    grows_token = first_callers[1];
    if (grows_token == first_callers[0]) {
        puts("jansson's callers cannot be told apart, so none of them fails");
        if (getenv("CI")) exit(EXIT_FAILURE);
    }
    json_set_alloc_funcs(allocate_for_jansson, __wrap_free);
}

/* ---- libuv. ---- */

/* It aborts if it cannot lengthen its table of descriptors, which is all that it reallocates here. So that
 * call is spared. */
__attribute__((constructor)) static void intercept_libuv(void) {
    uv_replace_allocator(__wrap_malloc, reallocate, __wrap_calloc, __wrap_free);
}
