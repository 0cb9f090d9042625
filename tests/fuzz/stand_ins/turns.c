#define _DEFAULT_SOURCE /* for MAP_ANONYMOUS */
#include "tests/fuzz/stand_ins/turns.h"

#include <sanitizer/common_interface_defs.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

typedef struct {
    ucontext_t context;
    const void *stack;
    size_t stack_bytes;
    bool is_waiting;
} fiber;

struct game {
    fiber host, *fibers, *current, *previous;
    int most_players, players, started;
    void (*part)(int player, void *closure);
    void *closure;
};

/* makecontext cannot pass a pointer. */
static game *latest;

static void arrive(game *g, void *kept) {
    __sanitizer_finish_switch_fiber(kept, &g->previous->stack, &g->previous->stack_bytes);
}

static void switch_to(game *g, fiber *next) {
    if (next == g->current) return;
    void *kept;
    latest = g;
    g->previous = g->current;
    g->current = next;
    __sanitizer_start_switch_fiber(&kept, next->stack, next->stack_bytes);
    swapcontext(&g->previous->context, &next->context);
    arrive(g, kept);
}

/* Players that have not begun come first, then those that wait, in a circle. */
static fiber *next_fiber(game *g) {
    int own = (int)(g->current - g->fibers);
    if (g->started < g->players) return &g->fibers[own + 1];
    for (int step = 1; step <= g->players; step++)
        if (g->fibers[(own + step) % g->players].is_waiting) return &g->fibers[(own + step) % g->players];
    return &g->host;
}

/* A player that never passes leaves its fiber to the next, which spares a switch. */
static void serve(void) {
    game *g = latest;
    for (arrive(g, NULL);; switch_to(g, next_fiber(g)))
        while (g->started < g->players) g->part(g->started++, g->closure);
}

static void make_fiber(fiber *f, size_t stack_bytes) {
    void *stack = mmap(NULL, stack_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stack == MAP_FAILED || getcontext(&f->context) != 0) abort();
    f->stack = f->context.uc_stack.ss_sp = stack;
    f->stack_bytes = f->context.uc_stack.ss_size = stack_bytes;
    makecontext(&f->context, serve, 0);
    f->context.uc_stack = (stack_t){0}; /* else AddressSanitizer forgets the stack's borders at each switch */
}

game *make_game(int most_players, size_t stack_bytes) {
    game *g = calloc(1, sizeof *g);
    if (!g || !(g->fibers = calloc((size_t)most_players, sizeof *g->fibers))) abort();
    g->most_players = most_players;
    for (int i = 0; i < most_players; i++) make_fiber(&g->fibers[i], stack_bytes);
    return g;
}

void play(game *g, int players, void (*part)(int player, void *closure), void *closure) {
    if (players > g->most_players) abort();
    g->players = players;
    g->started = 0;
    g->part = part;
    g->closure = closure;
    g->current = &g->host;
    switch_to(g, g->fibers);
}

void pass_turn(game *g) {
    fiber *own = g->current;
    own->is_waiting = true;
    switch_to(g, next_fiber(g));
    own->is_waiting = false;
}
