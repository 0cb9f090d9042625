#include "tests/faults/injector/injector.h"

#include <errno.h>
#include <signal.h>
#include <stdint.h>

_Atomic long resources_held;

static fault plan;
static _Atomic bool is_armed;
static _Atomic size_t calls;
static const char *_Atomic first_failed;
static uintptr_t stack_base;

void arm_fault(fault planned) {
    plan = planned;
    calls = 0;
    first_failed = NULL;
    stack_base = (uintptr_t)__builtin_frame_address(0);
    is_armed = true;
}

const char *disarm_fault(void) {
    is_armed = false;
    return first_failed;
}

/* A release build cannot walk its stack, but the stack's depth tells most chains of callers apart. */
static bool is_new_place(const void *caller) {
    enum { SLOTS = 1 << 16 };
    static uint64_t seen[SLOTS];
    static size_t count;
    uint64_t place = (uintptr_t)caller ^ (uint64_t)(stack_base - (uintptr_t)__builtin_frame_address(0)) << 48;
    size_t slot = place * 0x9e3779b97f4a7c15U >> 48;
    while (seen[slot] && seen[slot] != place) slot = (slot + 1) % SLOTS;
    if (seen[slot] || count == SLOTS - 1) return false;
    seen[slot] = place;
    count++;
    return true;
}

bool fault_would_kill(void) {
    return plan.effect == KILL;
}

bool fault_strikes(fault_kind kind, const char *call, const void *caller) {
    if (!is_armed || kind != plan.kind || (plan.thread && plan.thread != number_of_this_thread()))
        return false;
    if (first_failed ? plan.effect == FAIL_ONCE : plan.nth ? ++calls != plan.nth : !is_new_place(caller))
        return false;
    if (plan.effect == KILL) raise(SIGKILL);
    if (!first_failed) first_failed = call;
    errno = kind == ALLOCATIONS ? ENOMEM : EIO;
    return true;
}
