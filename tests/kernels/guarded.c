#define _DEFAULT_SOURCE /* NOLINT: the C library's switch for MAP_ANONYMOUS */
#include "tests/kernels/guarded.h"

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "tests/support.h"
#include "tests/tensor_text.h"

/* As a float, the guard is about 1e16, which spoils any sum that it gets into. */
enum { GUARD_BYTES = PIR_ALIGNMENT, GUARD = 0x5a };

static size_t page_bytes(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

static unsigned char *map_between_fences(size_t bytes) {
    unsigned char *start =
        mmap(NULL, bytes + 2 * page_bytes(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start + page_bytes(), bytes, PROT_READ | PROT_WRITE) != 0)
        ck_abort_msg("cannot map %zu bytes", bytes);
    return start + page_bytes();
}

guarded *guarded_alloc(guarded **list, pir_arena *arena, size_t bytes, fence side) {
    size_t room = side ? pir_round_up(bytes + GUARD_BYTES, page_bytes()) : bytes + 2 * GUARD_BYTES;
    size_t before = side == FENCE_BEFORE ? 0 : side == FENCE_AFTER ? room - bytes : GUARD_BYTES;
    unsigned char *start = side ? map_between_fences(room) : pir_arena_alloc_data(arena, room, 1);
    if (!start) ck_abort_msg("out of memory");
    guarded *block = test_alloc(arena, 1, sizeof *block);
    *block = (guarded){start + before, bytes, before, room - before - bytes, side, *list};
    memset(start, GUARD, before);
    memset(block->data + bytes, GUARD, block->after);
    return *list = block;
}

void guarded_free_all(guarded *list) {
    for (const guarded *b = list; b; b = b->next)
        if (b->fence)
            munmap(b->data - b->before - page_bytes(), b->before + b->bytes + b->after + 2 * page_bytes());
}

static bool is_all_guard(const unsigned char *bytes, size_t count) {
    return !count || (*bytes == GUARD && memcmp(bytes, bytes + 1, count - 1) == 0);
}

bool guards_are_whole(const guarded *block) {
    return is_all_guard(block->data - block->before, block->before) &&
           is_all_guard(block->data + block->bytes, block->after);
}

static char blame[256];
static struct sigaction usual_handler;

/* On return the fault happens again, and goes to the system or to AddressSanitizer. */
static void tell_blame(int signal) {
    if (write(STDERR_FILENO, blame, strlen(blame)) < 0) _exit(EXIT_FAILURE);
    sigaction(signal, &usual_handler, NULL);
}

void blame_faults_on(const char *kernel, const char *manner) {
    if (!kernel) {
        sigaction(SIGSEGV, &usual_handler, NULL);
        return;
    }
    (void)snprintf(blame, sizeof blame, "%s, %s: it touched memory outside its tensors\n", kernel, manner);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = tell_blame}, &usual_handler);
}
