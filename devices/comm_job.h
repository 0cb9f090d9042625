/* Inside the communicator.
 *
 * Before any data moves, a rank announces its call to each rank that takes part, and compares theirs with
 * it. The nth collective of a group meets the nth of the others, and the nth send to a rank meets its nth
 * receive. Any failure is told to every rank, and ends the job: all later calls fail in the same way. */
#ifndef PIR_DEVICES_COMM_JOB_H
#define PIR_DEVICES_COMM_JOB_H

#include "base/memory.h"
#include "devices/collective_kind.h"
#include "devices/comm.h"
#include "devices/job_table.h"

typedef enum { PIR_CALL_COLLECTIVE, PIR_CALL_SEND, PIR_CALL_RECEIVE } pir_call_role;

#define PIR_ANY_SIZE UINT64_MAX

/* What a rank announces. */
typedef struct {
    uint64_t group, serial; /* the serial counts the rank's calls, from 1 */
    pir_call_role role;
    pir_collective_kind kind;
    pir_reduction reduction;
    int root;       /* of a send or a receive, the peer */
    uint64_t count; /* of a send or a receive, the bytes or PIR_ANY_SIZE */
    pir_type type;
    char op[48];        /* empty for pir_comm_agree */
    pir_status outcome; /* what the rank brings to pir_comm_agree, */
    uint64_t digest;    /* and a hash of its message */
} pir_call;

/* What is kept of another rank's call. The serial is 0 until it has come. */
typedef struct {
    uint64_t serial, digest;
    pir_status outcome;
} pir_answer;

struct pir_request {
    pir_comm *comm; /* NULL while the request is free */
    pir_request *next_made, *next_pending;
    pir_call call;
    pir_collective work; /* of a send or a receive, `count` bytes at `input` or `output` */
    pir_comm_sink sink;
    bool is_posted; /* a send of `scratch` that nobody waits for */
    bool is_done;

    pir_buffer answers; /* by rank; a send or a receive has one */
    int unanswered;

    size_t round;
    void *transfer; /* the table's request for this round */
    pir_buffer messages, scratch;
    size_t message_count;
    double idle_since; /* 0 if it has just made progress */
};

/* A call of another rank that none of ours has met yet. */
typedef struct {
    int process;
    bool is_awaited; /* its rank will do nothing more until one does */
    pir_call call;
} pir_early_call;

typedef struct {
    bool has_left, has_failed;
} pir_process;

/* A process's word that it is rank `place` of the ring that has this key. */
typedef struct {
    uint64_t key;
    int process, size, place;
} pir_claim;

typedef struct {
    int64_t id;
    uint64_t key;
    pir_comm *members;
} pir_ring;

/* What a communicator shares with its sub-groups. A "process" is a rank of the whole job. */
typedef struct {
    const pir_job_table *table; /* NULL in a lone process */
    void *transport;
    pir_job_place place;
    pir_process *processes;
    size_t users;
    double timeout;
    size_t piece_bytes; /* the most that one message carries */

    uint64_t serial;
    pir_request *made, *pending; /* oldest first */
    pir_buffer early_calls, claims;
    size_t early_count, claim_count;
    pir_buffer staging; /* the host's copy of a device's buffers */

    pir_status status; /* how the job has failed */
    pir_error error;
    const pir_error *excuse; /* why this rank is not in the call that others expect */
    pir_status excuse_status;
} pir_job;

struct pir_comm {
    pir_job *job;
    uint64_t id; /* the same on all its ranks */
    int rank, size;
    int *process_of, *rank_of; /* rank_of is -1 for a process outside */
    uint64_t sent_bytes, received_bytes, calls[PIR_BARRIER + 1], exchanges;

    pir_comm *parent, *children, *sibling;
    bool is_kept; /* by its parent, which frees it */
    pir_buffer rings;
    size_t ring_count;
};

/* ---- comm_notes.c: what ranks tell one another ---- */

/* Announces the call, and meets the calls that have come for it. */
pir_status pir_job_announce(pir_request *request, pir_error *err);
/* Takes one note, if any has come. */
pir_status pir_job_listen(pir_job *job, bool *heard, pir_error *err);
/* Tells the ranks that have not answered that this one is stuck until they do. */
pir_status pir_job_urge(const pir_request *request, pir_error *err);
pir_status pir_job_claim(pir_job *job, pir_claim claim, pir_error *err);
/* Ends the job on every rank, unless it has ended. Gives the failure that it ended with. */
pir_status pir_job_fail(pir_job *job, pir_status status, pir_error *err);
/* Says goodbye, and waits a while for the others to. False if some have not. */
bool pir_job_leave(pir_job *job);

/* ---- comm_match.c: comparing calls ---- */

/* Where the answer of a process belongs, if the request still lacks it. */
pir_answer *pir_request_lacks(const pir_request *request, int process);
/* Sets `met` if the call is the counterpart of the request, and fails if they then disagree. */
pir_status pir_request_meet(pir_request *request, int process, const pir_call *call, bool *met,
                            pir_error *err);
/* Fails if a rank that has not answered never will: it has left, or waits for this one in another call. */
pir_status pir_request_check_hope(const pir_request *request, bool is_blocked, pir_error *err);
pir_status pir_request_time_out(const pir_request *request, pir_error *err);

/* ---- comm_request.c: calls under way, on the host ---- */

pir_call pir_call_of_collective(pir_comm_label label, const pir_collective *collective);
pir_call pir_call_of_message(pir_comm_label label, const pir_message *message);
/* The request is not yet started, so that the caller can complete it. */
pir_status pir_request_make(pir_comm *comm, const pir_call *call, const pir_collective *work,
                            pir_request **request, pir_error *err);
/* Frees the request if it fails. */
pir_status pir_request_start(pir_request *request, pir_error *err);
/* Finishes every request made after that serial. Gives `status`, or else the first failure. */
pir_status pir_job_finish_since(pir_job *job, uint64_t serial, pir_status status, pir_error *err);
/* Waits until at most `most` posted sends are under way. */
pir_status pir_job_flush(pir_job *job, size_t most, pir_error *err);
/* One turn of a wait for something other than a request. */
pir_status pir_job_idle(pir_job *job, double idle_ms, pir_error *err);

/* ---- comm_rounds.c: collectives as rounds of messages ---- */

/* Sizes the request's buffers. */
pir_status pir_rounds_prepare(pir_request *request, pir_error *err);
size_t pir_rounds_count(const pir_request *request);
/* Lists the messages of the request's round. */
void pir_round_begin(pir_request *request);
/* Does the work that follows them. */
pir_status pir_round_end(pir_request *request, pir_error *err);
/* Adds the ideal cost of a call to the counters. */
void pir_comm_count(pir_comm *comm, const pir_call *call);
/* The bytes of a collective's input and output on this rank. */
void pir_collective_sizes(const pir_comm *comm, const pir_collective *collective, size_t *input,
                          size_t *output);

/* ---- comm_calls.c: checked calls on host memory ---- */

pir_status pir_comm_check_collective(const pir_comm *comm, const pir_collective *collective, pir_error *err);
pir_status pir_comm_start_collective(pir_comm *comm, pir_comm_label label, const pir_collective *collective,
                                     pir_request **request, pir_error *err);
/* A receive takes any size if it has a sink. */
pir_status pir_comm_start_message(pir_comm *comm, pir_comm_label label, const pir_message *message,
                                  pir_comm_sink sink, pir_request **request, pir_error *err);
pir_status pir_comm_run_on_host(pir_comm *comm, pir_comm_label label, const pir_collective *collective,
                                pir_error *err);
/* Skips the messages of a rank to itself. */
pir_status pir_comm_exchange_on_host(pir_comm *comm, pir_comm_label label, const pir_message *messages,
                                     size_t count, pir_error *err);
/* A barrier that also compares the calls, whose `answers` last until the next call. */
pir_status pir_comm_compare(pir_comm *comm, const pir_call *call, const pir_answer **answers, pir_error *err);

static inline bool pir_comm_is_alone(const pir_comm *comm) {
    return !comm || comm->size == 1;
}

/* A call that this rank refuses is one that the others would wait for, so it ends the job. */
static inline pir_status pir_comm_refuse(pir_comm *comm, const char *op, pir_status status, pir_error *err) {
    if (pir_comm_is_alone(comm)) return status;
    pir_error_prepend(err, "rank %d: %s", comm->job->place.rank, op);
    pir_status of_job = pir_job_fail(comm->job, status, err);
    return of_job == PIR_OK ? status : of_job;
}

#endif
