/* A communicator over shared memory, for the ranks of one machine. It has three collectives, two dtypes and
 * no send or receive: Pirogue does the rest through the host. */
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "toy.h"

enum { CHUNK = 16384 };

typedef union {
    float real;
    uint32_t integer;
} element;

typedef struct {
    atomic_ullong arrivals; /* of all ranks, at all meetings */
    element slots[][CHUNK]; /* one for each rank */
} shared;

/* One rank's state. */
typedef struct {
    shared *memory;
    char name[PIR_COMM_ID_BYTES]; /* until every rank has opened it */
    int rank, size;
    unsigned long long meetings;

    pir_collective call; /* the one that is under way */
    size_t done;
    bool has_posted;
} member;

static size_t shared_bytes(int size) {
    return sizeof(shared) + (size_t)size * sizeof(element[CHUNK]);
}

static void arrive(member *m) {
    m->meetings++;
    m->memory->arrivals++;
}

static bool all_arrived(const member *m) {
    return m->memory->arrivals >= m->meetings * (unsigned)m->size;
}

pir_status toy_make_comm_id(void *device, char id[PIR_COMM_ID_BYTES], pir_error *err) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    snprintf(id, PIR_COMM_ID_BYTES, "/toy-%ld-%lld-%ld", (long)getpid(), (long long)now.tv_sec, now.tv_nsec);
    return PIR_OK;
}

pir_status toy_connect(void *device, const char id[PIR_COMM_ID_BYTES], int rank, int size, void **transport,
                       pir_error *err) {
    member *m = malloc(sizeof *m);
    if (!m) return toy_fail(err, PIR_NO_MEMORY, "out of memory");
    *m = (member){MAP_FAILED, .rank = rank, .size = size};
    memcpy(m->name, id, sizeof m->name);
    int file = shm_open(id, O_RDWR | O_CREAT, 0600);
    if (file >= 0 && ftruncate(file, (off_t)shared_bytes(size)) == 0)
        m->memory = mmap(NULL, shared_bytes(size), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (file >= 0) close(file);
    if (m->memory == MAP_FAILED) {
        shm_unlink(id);
        free(m);
        return toy_fail(err, PIR_DEVICE, "the toy cannot share memory between ranks");
    }
    arrive(m);
    *transport = m;
    return PIR_OK;
}

static bool supports(void *transport, const pir_collective *c) {
    bool sums = c->kind == PIR_ALL_REDUCE && c->reduction == PIR_SUM;
    return (sums || c->kind == PIR_ALL_GATHER || c->kind == PIR_BROADCAST) &&
           (c->dtype == PIR_F32 || c->dtype == PIR_I32);
}

static pir_status start(void *transport, const pir_collective *c, void *stream, void **request,
                        pir_error *err) {
    member *m = *request = transport;
    m->call = *c;
    m->done = 0;
    return PIR_OK;
}

static void add(element *to, const element *from, size_t count, pir_dtype dtype) {
    for (size_t i = 0; i < count; i++)
        if (dtype == PIR_F32)
            to[i].real += from[i].real;
        else
            to[i].integer += from[i].integer;
}

static void collect(const member *m, size_t count) {
    const pir_collective *c = &m->call;
    element *out = (element *)c->output + m->done;
    memcpy(out, m->memory->slots[c->kind == PIR_BROADCAST ? c->root : 0], count * sizeof *out);
    for (int from = 1; from < m->size; from++)
        if (c->kind == PIR_ALL_GATHER)
            memcpy(out + (size_t)from * c->count, m->memory->slots[from], count * sizeof *out);
        else if (c->kind == PIR_ALL_REDUCE)
            add(out, m->memory->slots[from], count, c->dtype);
}

/* Each chunk takes two meetings: when all have posted it, and when all have read it. */
static pir_status advance(void *transport, void *request, bool *done, pir_error *err) {
    member *m = transport;
    const pir_collective *c = &m->call;
    for (*done = false; all_arrived(m); arrive(m)) {
        size_t count = c->count - m->done < CHUNK ? c->count - m->done : CHUNK;
        if (*m->name) shm_unlink(m->name);
        *m->name = '\0';
        if ((*done = !count)) break;
        if (m->has_posted) {
            collect(m, count);
            m->done += count;
        } else if (c->kind != PIR_BROADCAST || c->root == m->rank) {
            memcpy(m->memory->slots[m->rank], (const element *)c->input + m->done, count * sizeof(element));
        }
        m->has_posted = !m->has_posted;
    }
    return PIR_OK;
}

static void leave(void *transport, bool abandon) {
    member *m = transport;
    if (*m->name) shm_unlink(m->name);
    munmap(m->memory, shared_bytes(m->size));
    free(m);
}

const pir_comm_table toy_comm = {.supports = supports, .start = start, .poll = advance, .close = leave};
