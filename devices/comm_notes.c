/* The short notes that ranks send one another beside their data. */
#include <stddef.h>
#include <string.h>

#include "base/clock.h"
#include "base/process.h"
#include "devices/comm_job.h"

/* How long a rank of a failed job waits for the others to end too. */
#define GRACE_MS 1000.0

typedef enum { CALLING, STUCK, CLAIMING, FAILED, LEAVING } note_kind;

typedef union {
    struct {
        note_kind kind;
        pir_status status; /* FAILED, LEAVING */
        union {
            pir_call call;   /* CALLING */
            uint64_t serial; /* STUCK, in this call */
            pir_claim claim; /* CLAIMING */
            pir_error error; /* FAILED */
        };
    };
    char room[PIR_NOTE_BYTES];
} note;

_Static_assert(sizeof(note) == PIR_NOTE_BYTES, "a note must fit the table's room");

static pir_status post(pir_job *job, int process, note_kind kind, const void *body, size_t bytes,
                       pir_error *err) {
    note sent;
    sent.kind = kind;
    sent.status = job->status;
    if (bytes) memcpy(&sent.call, body, bytes);
    return job->table->post_note(job->transport, process, &sent, offsetof(note, call) + bytes, err);
}

static pir_status post_to_all(pir_job *job, note_kind kind, const void *body, size_t bytes, pir_error *err) {
    for (int process = 0; process < job->place.size; process++)
        if (process != job->place.rank) PIR_CHECK(post(job, process, kind, body, bytes, err));
    return PIR_OK;
}

static pir_status post_to_unanswered(const pir_request *request, note_kind kind, const void *body,
                                     size_t bytes, pir_error *err) {
    const pir_comm *comm = request->comm;
    for (int rank = 0; rank < comm->size; rank++)
        if (pir_request_lacks(request, comm->process_of[rank]))
            PIR_CHECK(post(comm->job, comm->process_of[rank], kind, body, bytes, err));
    return PIR_OK;
}

pir_status pir_job_announce(pir_request *request, pir_error *err) {
    pir_job *job = request->comm->job;
    PIR_CHECK(post_to_unanswered(request, CALLING, &request->call, sizeof request->call, err));
    pir_early_call *early = job->early_calls.data;
    size_t kept = 0;
    for (size_t i = 0; i < job->early_count; i++) {
        bool met;
        PIR_CHECK(pir_request_meet(request, early[i].process, &early[i].call, &met, err));
        if (!met) early[kept++] = early[i];
    }
    job->early_count = kept;
    return PIR_OK;
}

pir_status pir_job_urge(const pir_request *request, pir_error *err) {
    return post_to_unanswered(request, STUCK, &request->call.serial, sizeof request->call.serial, err);
}

pir_status pir_job_claim(pir_job *job, pir_claim claim, pir_error *err) {
    PIR_CHECK(post_to_all(job, CLAIMING, &claim, sizeof claim, err));
    return pir_buffer_append(&job->claims, &job->claim_count, &claim, sizeof claim, err);
}

static pir_status hear_call(pir_job *job, int process, const pir_call *call, pir_error *err) {
    for (pir_request *request = job->pending; request; request = request->next_pending) {
        bool met;
        PIR_CHECK(pir_request_meet(request, process, call, &met, err));
        if (met) return PIR_OK;
    }
    pir_early_call early = {.process = process, .call = *call};
    return pir_buffer_append(&job->early_calls, &job->early_count, &early, sizeof early, err);
}

static void hear_stuck(pir_job *job, int process, uint64_t serial) {
    pir_early_call *early = job->early_calls.data;
    for (size_t i = 0; i < job->early_count; i++)
        if (early[i].process == process && early[i].call.serial == serial) early[i].is_awaited = true;
}

static void stop(pir_job *job, pir_status status, const pir_error *why) {
    job->status = status;
    job->error = *why;
    job->pending = NULL;
    job->table->cancel(job->transport);
}

static pir_status repeat_failure(const pir_job *job, pir_error *err) {
    if (err) *err = job->error;
    return job->status;
}

pir_status pir_job_listen(pir_job *job, bool *heard, pir_error *err) {
    note got;
    int process;
    *heard = false;
    PIR_CHECK(job->table->take_note(job->transport, &process, &got, err));
    if (process < 0) return PIR_OK;
    *heard = true;
    switch (got.kind) {
    case CALLING: return job->status == PIR_OK ? hear_call(job, process, &got.call, err) : PIR_OK;
    case STUCK: hear_stuck(job, process, got.serial); break;
    case CLAIMING:
        return pir_buffer_append(&job->claims, &job->claim_count, &got.claim, sizeof got.claim, err);
    case FAILED:
        if (job->status != PIR_OK) break;
        stop(job, got.status, &got.error);
        return repeat_failure(job, err);
    case LEAVING:
        job->processes[process].has_left = true;
        job->processes[process].has_failed = got.status != PIR_OK;
        break;
    }
    return PIR_OK;
}

pir_status pir_job_fail(pir_job *job, pir_status status, pir_error *err) {
    if (job->status != PIR_OK) return repeat_failure(job, err);
    pir_error why = job->excuse ? *job->excuse : err ? *err : (pir_error){"a call failed"};
    if (job->excuse) pir_error_prepend(&why, "rank %d", job->place.rank);
    job->status = job->excuse ? job->excuse_status : status;
    post_to_all(job, FAILED, why.text, strlen(why.text) + 1, NULL);
    stop(job, job->status, &why);
    return repeat_failure(job, err);
}

/* Listens until `wanted` other ranks have left, counting only those that failed if `failed`. */
static bool see_off(pir_job *job, int wanted, bool failed, double patience_ms) {
    double start = pir_clock_ms();
    for (bool heard = true;;) {
        int gone = 0;
        for (int i = 0; heard && i < job->place.size; i++)
            gone += failed ? job->processes[i].has_failed : job->processes[i].has_left;
        if (heard && gone >= wanted) return true;
        double waited = pir_clock_ms() - start;
        if (waited > patience_ms) return false;
        if (pir_job_listen(job, &heard, NULL) != PIR_OK && patience_ms > waited + GRACE_MS)
            patience_ms = waited + GRACE_MS;
        if (!heard) pir_give_way(waited);
    }
}

bool pir_job_leave(pir_job *job) {
    if (job->pending) stop(job, PIR_INVALID, &(pir_error){"the communicator was freed"});
    if (post_to_all(job, LEAVING, NULL, 0, NULL) != PIR_OK) return false;
    return see_off(job, job->place.size - 1, false, job->status == PIR_OK ? job->timeout * 1e3 : GRACE_MS);
}

/* Rank 0 reports. In case it is the one that is lost, each of the others has its turn a little later. */
bool pir_comm_should_report(pir_comm *world, pir_error why) {
    if (!world || world->size == 1) return true;
    pir_job *job = world->job;
    pir_job_fail(job, PIR_INVALID, &why);
    int turn = world->rank < 8 ? world->rank : 8;
    return turn == 0 || !see_off(job, 1, true, GRACE_MS * (1 + turn) / 2);
}
