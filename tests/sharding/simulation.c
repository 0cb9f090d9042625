#include "tests/sharding/simulation.h"

#include <pthread.h>
#include <semaphore.h>
#include <string.h>

#include "devices/box.h"
#include "kernels/collective/reshard.h"

enum { MOST_MESSAGES = 8 * MOST_RANKS, STACK_BYTES = 512 << 10 };

typedef struct job job;

typedef struct {
    job *job;
    int process;
    pir_reshard_call call;
    pir_arena *scratch;
    pthread_t thread;
    sem_t wake;
    pir_status status;
    pir_error error;

    bool is_waiting;
    const int *group;
    size_t group_size;
    const pir_collective *collective; /* or else it waits for messages */
    pir_message messages[MOST_MESSAGES];
    size_t message_count;
} rank;

struct job {
    rank ranks[MOST_RANKS];
    pthread_mutex_t lock;
    int running;
    const char *fault;
    simulation *run;
};

static void deliver(rank *from, rank *to, void *target, const void *source, size_t bytes) {
    memcpy(target, source, bytes);
    if (from != to) to->job->run->results[to->process].received += (int64_t)bytes;
}

static void remove_message(rank *r, size_t index) {
    memmove(&r->messages[index], &r->messages[index + 1], (--r->message_count - index) * sizeof *r->messages);
}

/* Gives each of a rank's sends to the first open receive from it. */
static void match_messages(rank *r) {
    for (size_t i = 0; i < r->message_count; i++) {
        pir_message send = r->messages[i];
        rank *peer = &r->job->ranks[send.peer];
        size_t j = 0;
        while (j < peer->message_count &&
               !(peer->messages[j].is_receive && peer->messages[j].peer == r->process))
            j++;
        if (send.is_receive || j == peer->message_count) continue;
        if (peer->messages[j].bytes != send.bytes) {
            r->job->fault = "a send does not fit its receive";
            return;
        }
        deliver(r, peer, peer->messages[j].data, send.data, send.bytes);
        if (peer != r) r->job->run->sent[r->process] += (int64_t)send.bytes;
        remove_message(peer, j); /* a rank lists a send to itself before the receive */
        remove_message(r, i--);
    }
}

static bool has_joined(const rank *r, const rank *first) {
    const pir_collective *a = r->collective, *b = first->collective;
    return a && r->group_size == first->group_size &&
           memcmp(r->group, first->group, r->group_size * sizeof(int)) == 0 && a->kind == b->kind &&
           a->count == b->count && a->root == b->root;
}

static void work_on(const pir_collective *c, pir_box_action action, const void *from, size_t factor) {
    pir_box_work work = {action, c->dtype,  c->reduction, (int64_t)factor, 1, {(int64_t)c->count}, {1},
                         {1},    c->output, from};
    pir_work_on_box(NULL, &work, NULL);
}

/* Fills the output of one member of a group. */
static void collect(rank *r, size_t index) {
    const pir_collective *c = r->collective;
    size_t size = r->group_size, element = pir_dtype_size(c->dtype), bytes = c->count * element;
    bool reduces = c->kind == PIR_ALL_REDUCE || c->kind == PIR_REDUCE || c->kind == PIR_REDUCE_SCATTER;
    bool from_root = c->kind == PIR_BROADCAST || c->kind == PIR_SCATTER;
    bool picks = c->kind == PIR_SCATTER || c->kind == PIR_REDUCE_SCATTER || c->kind == PIR_ALL_TO_ALL;
    if ((c->kind == PIR_REDUCE || c->kind == PIR_GATHER) && (int)index != c->root) return;
    for (size_t i = 0; i < size; i++) {
        if (from_root && (int)i != c->root) continue;
        rank *other = &r->job->ranks[r->group[i]];
        const char *block = (const char *)other->collective->input + (picks ? index * bytes : 0);
        if (reduces)
            work_on(c, i ? PIR_BOX_COMBINE : PIR_BOX_COPY, block, 0);
        else
            deliver(other, r, (char *)c->output + (from_root ? 0 : i * bytes), block, bytes);
    }
    if (!reduces) return;
    if (c->reduction == PIR_AVERAGE) work_on(c, PIR_BOX_DIVIDE, c->output, size);
    size_t share = (c->count / size + (index < c->count % size)) * element; /* what it reduces in a ring */
    r->job->run->results[r->process].received +=
        (int64_t)(c->kind == PIR_ALL_REDUCE ? (size - 1) * share + bytes - share : (size - 1) * bytes);
}

static void match_collective(rank *r) {
    for (size_t i = 0; i < r->group_size; i++)
        if (!has_joined(&r->job->ranks[r->group[i]], r)) return;
    r->job->run->collectives |= 1U << r->collective->kind;
    for (size_t i = 0; i < r->group_size; i++) collect(&r->job->ranks[r->group[i]], i);
    for (size_t i = 0; i < r->group_size; i++) r->job->ranks[r->group[i]].collective = NULL;
}

static void wake_ranks(job *j) {
    for (rank *r = j->ranks; r < j->ranks + MOST_RANKS; r++) {
        if (!r->is_waiting || (!j->fault && (r->collective || r->message_count))) continue;
        r->is_waiting = false;
        j->running++;
        sem_post(&r->wake);
    }
}

/* The last rank to stop does the communication of all. */
static void stop_running(job *j) {
    pthread_mutex_lock(&j->lock);
    if (--j->running == 0) {
        bool has_waiters = false;
        for (rank *r = j->ranks; r < j->ranks + MOST_RANKS && !j->fault; r++) {
            has_waiters |= r->is_waiting;
            (r->collective ? match_collective : match_messages)(r);
        }
        wake_ranks(j);
        if (has_waiters && !j->running) j->fault = "deadlock";
        wake_ranks(j);
    }
    pthread_mutex_unlock(&j->lock);
}

static pir_status wait_for_others(rank *r, pir_error *err) {
    r->is_waiting = true;
    stop_running(r->job);
    sem_wait(&r->wake);
    PIR_REQUIRE(err, !r->job->fault, "%s", r->job->fault);
    return PIR_OK;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
__typeof__(pir_comm_rank) __wrap_pir_comm_rank, __wrap_pir_comm_size;
__typeof__(pir_comm_group) __wrap_pir_comm_group;
__typeof__(pir_comm_run) __wrap_pir_comm_run;
__typeof__(pir_comm_exchange) __wrap_pir_comm_exchange;

int __wrap_pir_comm_rank(const pir_comm *comm) {
    return ((const rank *)comm)->process;
}

int __wrap_pir_comm_size(const pir_comm *comm) {
    return MOST_RANKS;
}

pir_status __wrap_pir_comm_group(pir_comm *parent, const int *ranks, size_t count, pir_comm **group,
                                 pir_error *err) {
    ((rank *)parent)->group = ranks;
    ((rank *)parent)->group_size = count;
    *group = parent;
    return PIR_OK;
}

pir_status __wrap_pir_comm_run(pir_comm *comm, pir_stream *stream, pir_comm_label label,
                               const pir_collective *collective, pir_error *err) {
    ((rank *)comm)->collective = collective;
    return wait_for_others((rank *)comm, err);
}

pir_status __wrap_pir_comm_exchange(pir_comm *comm, pir_stream *stream, pir_comm_label label,
                                    const pir_message *messages, size_t count, pir_error *err) {
    rank *r = (rank *)comm;
    PIR_REQUIRE(err, count <= MOST_MESSAGES, "%zu messages at once", count);
    memcpy(r->messages, messages, count * sizeof *messages);
    r->message_count = count;
    return wait_for_others(r, err);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void *run_rank(void *closure) {
    rank *r = closure;
    r->status = pir_run_reshard((pir_comm *)r, NULL, r->scratch, &r->call, &r->error);
    pir_arena_reset(r->scratch);
    stop_running(r->job);
    return NULL;
}

pir_status simulate(const trial *t, pir_arena *arena, pir_arena *scratch, simulation *run, pir_error *err) {
    job *j = PIR_NEW(arena, job, 1);
    *run = (simulation){0};
    j->run = run;
    j->running = MOST_RANKS;
    pthread_mutex_init(&j->lock, NULL);
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    pthread_attr_setstacksize(&small_stack, STACK_BYTES);
    for (int i = 0; i < MOST_RANKS; i++) {
        size_t bytes = piece_bytes(t, &t->to, i);
        void *target = memset(pir_arena_alloc_data(arena, bytes, 1), 0x5a, bytes);
        run->results[i].target = target;
        j->ranks[i] = (rank){
            j, i, {&t->global, &t->from, &t->to, make_source(t, i, arena), target, t->limits}, &scratch[i]};
        sem_init(&j->ranks[i].wake, 0, 0);
    }
    for (rank *r = j->ranks; r < j->ranks + MOST_RANKS; r++)
        pthread_create(&r->thread, &small_stack, run_rank, r);
    for (rank *r = j->ranks; r < j->ranks + MOST_RANKS; r++) pthread_join(r->thread, NULL);
    pthread_attr_destroy(&small_stack);
    for (rank *r = j->ranks; r < j->ranks + MOST_RANKS; r++) {
        PIR_REQUIRE(err, r->status == PIR_OK, "rank %d: %s", r->process, r->error.text);
        run->exchanged |= run->sent[r->process] > 0;
    }
    return PIR_OK;
}
