#include "tests/fuzz/stand_ins/job.h"

#include <stdlib.h>
#include <string.h>

#include "base/options.h"
#include "tests/fuzz/stand_ins/turns.h"
#include "tests/fuzz/support/checks.h"

typedef struct note {
    struct note *next;
    int sender;
    size_t bytes;
    char content[];
} note;

/* The messages of one request. One that has arrived has no bytes left. */
typedef struct batch {
    struct batch *next;
    size_t count;
    pir_message messages[];
} batch;

/* The lists are oldest first. */
typedef struct seat {
    pir_job_place place;
    struct seat *all;
    note *notes;
    batch *batches;
} seat;

static void *allocate(size_t bytes) {
    void *memory = calloc(1, bytes);
    if (!memory) abort();
    return memory;
}

/* ---- The transport. Data goes straight from buffer to buffer, so AddressSanitizer sees both ends. ---- */

static pir_status open_seat(const void *adopted, double timeout, void **transport, pir_job_place *place,
                            pir_error *err) {
    *transport = (void *)adopted;
    *place = ((const seat *)adopted)->place;
    return PIR_OK;
}

static pir_message *counterpart(const seat *own, const pir_message *message) {
    REQUIRE(message->peer >= 0 && message->peer < own->place.size, "a message is for no rank of the job");
    for (batch *b = own->all[message->peer].batches; b; b = b->next)
        for (pir_message *m = b->messages; m < b->messages + b->count; m++)
            if (m->bytes && m->peer == own->place.rank && m->tag == message->tag &&
                m->is_receive != message->is_receive)
                return m;
    return NULL;
}

static void deliver(pir_message *send, pir_message *receive) {
    REQUIRE(send->bytes == receive->bytes, "the two ends of a message differ in size");
    memcpy(receive->data, send->data, send->bytes);
    send->bytes = receive->bytes = 0;
}

static pir_status start_messages(void *transport, const pir_message *messages, size_t count, void *stream,
                                 void **request, pir_error *err) {
    seat *own = transport;
    batch **last = &own->batches;
    while (*last) last = &(*last)->next;
    batch *b = *request = *last = allocate(sizeof *b + count * sizeof *messages);
    while (b->count < count) {
        const pir_message *given = &messages[b->count];
        pir_message *other = counterpart(own, given), *m = &b->messages[b->count++];
        *m = *given;
        if (other) deliver(m->is_receive ? other : m, m->is_receive ? m : other);
    }
    return PIR_OK;
}

static pir_status poll_batch(void *transport, void *request, bool *done, pir_error *err) {
    batch *b = request, **link = &((seat *)transport)->batches;
    *done = true;
    for (size_t i = 0; i < b->count; i++) *done &= b->messages[i].bytes == 0;
    if (!*done) return PIR_OK;
    while (*link != b) link = &(*link)->next;
    *link = b->next;
    free(b);
    return PIR_OK;
}

static void cancel(void *transport) {
    seat *own = transport;
    for (batch *b; (b = own->batches); free(b)) own->batches = b->next;
}

static void close_seat(void *transport, bool abandon) {
    cancel(transport);
}

static pir_status post_note(void *transport, int peer, const void *content, size_t bytes, pir_error *err) {
    const seat *own = transport;
    REQUIRE(peer >= 0 && peer < own->place.size && bytes <= PIR_NOTE_BYTES, "a note cannot be sent");
    note **last = &own->all[peer].notes;
    while (*last) last = &(*last)->next;
    *last = allocate(sizeof **last + bytes);
    (*last)->sender = own->place.rank;
    (*last)->bytes = bytes;
    memcpy((*last)->content, content, bytes);
    return PIR_OK;
}

static pir_status take_note(void *transport, int *peer, void *content, pir_error *err) {
    seat *own = transport;
    note *first = own->notes;
    *peer = first ? first->sender : -1;
    if (!first) return PIR_OK;
    memcpy(content, first->content, first->bytes);
    own->notes = first->next;
    free(first);
    return PIR_OK;
}

const pir_job_table *stand_in_job_table(void) {
    static const pir_job_table table = {
        .version = PIR_JOB_TABLE_VERSION,
        .open = open_seat,
        .data = {.start_messages = start_messages, .poll = poll_batch, .close = close_seat},
        .cancel = cancel,
        .post_note = post_note,
        .take_note = take_note,
    };
    return &table;
}

/* ---- The ranks. ---- */

typedef struct {
    seat seats[MOST_RANKS];
    void (*work)(pir_comm *world, void *closure);
    void *closure;
} job;

static game *ranks_game;

void let_other_ranks_run(void) {
    pass_turn(ranks_game);
}

static void be_rank(int rank, void *closure) {
    job *j = closure;
    pir_comm *world;
    pir_error err;
    REQUIRE(pir_comm_adopt(&j->seats[rank], &(pir_options){.timeout = 1}, &world, &err) == PIR_OK, err.text);
    j->work(world, j->closure);
    pir_comm_free(world);
}

void run_job(int ranks, void (*work)(pir_comm *world, void *closure), void *closure) {
    enum { STACK_BYTES = 8 << 20 };
    if (!ranks_game) ranks_game = make_game(MOST_RANKS, STACK_BYTES);
    job j = {.work = work, .closure = closure};
    for (int rank = 0; rank < ranks; rank++) j.seats[rank] = (seat){{rank, ranks, rank, ranks}, j.seats};
    play(ranks_game, ranks, be_rank, &j);
    for (seat *s = j.seats; s < j.seats + ranks; s++)
        for (note *unread; (unread = s->notes); free(unread)) s->notes = unread->next;
}
