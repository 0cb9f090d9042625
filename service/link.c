#include "service/link.h"

#include <math.h>

#include "base/clock.h"
#include "base/signals.h"
#include "service/loop.h"

/* After this long a silence the system asks whether the server's machine is still there. */
enum { KEEPALIVE_SECONDS = 10 };

typedef struct {
    pir_exchange *first, *last;
} queue;

typedef struct {
    uv_tcp_t socket;
    uv_connect_t attempt;
    size_t address;
    bool is_open;
    pir_inbox inbox;
} connection;

struct pir_link {
    pir_addresses addresses;
    const size_t *limit;
    pthread_t thread;
    uv_async_t bell;

    pthread_mutex_t lock; /* of these three */
    queue submitted;
    bool has_given_up, is_closing;

    /* The rest is the thread's. */
    uv_loop_t loop;
    uv_timer_t timer;
    double alarm_ms;     /* when the timer goes off; no deadline is sooner */
    connection *current; /* any other is being closed */
    queue unsent, sent;
    pir_arena arena;
};

/* ---- Exchanges. ---- */

static void push(queue *q, pir_exchange *e) {
    e->next = NULL;
    *(q->first ? &q->last->next : &q->first) = e;
    q->last = e;
}

/* Removes the one after `before`, or with NULL the first. */
static pir_exchange *pull(queue *q, pir_exchange *before) {
    pir_exchange **place = before ? &before->next : &q->first, *e = *place;
    *place = e->next;
    if (!e->next) q->last = before;
    return e;
}

static void fail(pir_exchange *e, pir_rpc_code code, const pir_error *reason) {
    pir_free(e->packet);
    e->packet = NULL;
    e->conclude(e, NULL, code, reason);
}

static void fail_all(queue *q, pir_rpc_code code, const pir_error *reason) {
    while (q->first) fail(pull(q, NULL), code, reason);
}

pir_rpc_code pir_unread_reply(pir_status status, pir_error *reason) {
    if (status == PIR_NO_MEMORY) return pir_within(reason, PIR_RPC_NO_MEMORY, "the reply cannot be read");
    return pir_within(reason, PIR_RPC_BAD_REPLY, "the reply is refused");
}

/* ---- Deadlines. ---- */

static void expire(uv_timer_t *timer);

static void wake_by(pir_link *link, double deadline_ms) {
    if (deadline_ms >= link->alarm_ms) return;
    link->alarm_ms = deadline_ms;
    uv_update_time(&link->loop);
    uv_timer_start(&link->timer, expire, (uint64_t)fmin(fmax(deadline_ms - pir_clock_ms(), 0) + 1, INT32_MAX),
                   0);
}

/* Gives the first deadline of those that stay. */
static double drop_overdue(queue *q, const char *lack) {
    double now = pir_clock_ms(), next = INFINITY;
    for (pir_exchange *before = NULL, *e; (e = before ? before->next : q->first);) {
        if (e->deadline_ms > now && !e->is_given_up) {
            next = fmin(next, e->deadline_ms);
            before = e;
            continue;
        }
        pir_error reason;
        pir_error_set(&reason, "timed out: %s within %g seconds", lack, e->seconds);
        fail(pull(q, before), PIR_RPC_TIMED_OUT, &reason);
    }
    return next;
}

static void hang_up(pir_link *link);

static void expire(uv_timer_t *timer) {
    pir_link *link = timer->loop->data;
    bool is_open = link->current && link->current->is_open;
    double next = drop_overdue(&link->sent, "there was no reply");
    next = fmin(next, drop_overdue(&link->unsent, is_open ? "the server did not take the request"
                                                          : "there was no connection"));
    if (!is_open && !link->unsent.first) hang_up(link);
    link->alarm_ms = INFINITY;
    wake_by(link, next);
}

/* ---- The connection. ---- */

static void proceed(pir_link *link);

static void free_connection(uv_handle_t *socket) {
    connection *c = (connection *)socket;
    pir_inbox_clear(&c->inbox);
    pir_free(c);
}

static void hang_up(pir_link *link) {
    if (link->current) uv_close((uv_handle_t *)&link->current->socket, free_connection);
    link->current = NULL;
}

/* What was sent may have been run, so it fails. The rest goes out on a new connection. */
static void lose(pir_link *link, pir_rpc_code code, const pir_error *reason) {
    hang_up(link);
    fail_all(link->sent.first ? &link->sent : &link->unsent, code, reason);
}

static void lose_by(pir_link *link, int failure) {
    pir_error reason;
    pir_rpc_code code;
    if (failure == UV_EOF)
        code = pir_fail(&reason, PIR_RPC_ENDED, "the server closed the connection before it replied");
    else if (failure == UV_ENOBUFS) /* the inbox had no room to offer */
        code = pir_unread_reply(pir_out_of_memory(&reason), &reason);
    else
        code = pir_fail(&reason, PIR_RPC_BROKEN, "the connection broke: %s", uv_strerror(failure));
    lose(link, code, &reason);
}

static void take_reply(pir_link *link, const pir_frame *reply) {
    const pir_meta *meta = reply->meta;
    const Pirogue__RpcResponseMeta *outcome = meta->response;
    pir_rpc_code code = outcome ? (pir_rpc_code)outcome->error_code : PIR_RPC_OK;
    pir_error reason;
    if (code) pir_error_set(&reason, "%s", outcome->error_text ? outcome->error_text : "the call failed");
    if (code && !meta->correlation_id) { /* it is about the connection */
        lose(link, code, &reason);
        return;
    }
    pir_exchange *before = NULL, *e = link->sent.first;
    for (; e && e->id != meta->correlation_id; e = e->next) before = e;
    if (e)
        pull(&link->sent, before)
            ->conclude(e, code ? NULL : reply, code, &reason); /* else it came too late */
}

static void offer_room(uv_handle_t *socket, size_t suggested, uv_buf_t *room) {
    *room = pir_inbox_room(&((connection *)socket)->inbox);
}

static void receive(uv_stream_t *socket, ssize_t count, const uv_buf_t *room) {
    pir_link *link = socket->loop->data;
    connection *c = (connection *)socket;
    if (count < 0)
        lose_by(link, (int)count);
    else
        c->inbox.end += (size_t)count;
    while (link->current == c) {
        pir_frame frame;
        pir_error reason;
        pir_status status = pir_inbox_take(&c->inbox, *link->limit, &link->arena, &frame, &reason);
        if (status != PIR_OK) {
            lose(link, pir_unread_reply(status, &reason), &reason);
        } else if (frame.payload) {
            take_reply(link, &frame);
        } else {
            break;
        }
    }
    proceed(link);
}

/* Reading finds a broken connection too, and first finds the server's reason, if it gave one. */
static void written(uv_write_t *write, int failure) {
    pir_link *link = write->handle->loop->data;
    pir_free(write);
    if (!failure) proceed(link);
}

static void dial(pir_link *link, size_t address, int last_failure);

static void connected(uv_connect_t *attempt, int failure) {
    pir_link *link = attempt->handle->loop->data;
    connection *c = (connection *)attempt->handle;
    if (c != link->current) return;
    if (!failure) failure = uv_read_start(attempt->handle, offer_room, receive);
    if (failure) {
        dial(link, c->address + 1, failure);
        return;
    }
    c->is_open = true;
    uv_tcp_nodelay(&c->socket, true);
    uv_tcp_keepalive(&c->socket, true, KEEPALIVE_SECONDS);
    proceed(link);
}

static int start_connecting(pir_link *link, size_t address) {
    connection *c = link->current = pir_alloc(1, sizeof *c);
    if (!c) return UV_ENOMEM;
    c->address = address;
    uv_tcp_init(&link->loop, &c->socket);
    return uv_tcp_connect(&c->attempt, &c->socket, &link->addresses.at[address].any, connected);
}

static void dial(pir_link *link, size_t address, int last_failure) {
    for (hang_up(link); address < link->addresses.count; hang_up(link)) {
        last_failure = start_connecting(link, address++);
        if (!last_failure) return;
        if (last_failure == UV_ENOMEM) break; /* or the next address's refusal would hide it */
    }
    pir_error reason;
    pir_rpc_code code =
        last_failure == UV_ENOMEM
            ? pir_fail(&reason, PIR_RPC_NO_MEMORY, "cannot connect: out of memory")
            : pir_fail(&reason, PIR_RPC_BROKEN, "cannot connect: %s; is 'pirogue serve' listening there?",
                       uv_strerror(last_failure));
    fail_all(&link->unsent, code, &reason);
}

/* A request waits here until the socket has taken those before it, so one that times out is never sent. */
static void proceed(pir_link *link) {
    while (link->unsent.first && link->current && link->current->is_open &&
           !uv_stream_get_write_queue_size((uv_stream_t *)&link->current->socket)) {
        pir_exchange *e = pull(&link->unsent, NULL);
        push(&link->sent, e);
        int failure = pir_packet_send(e->packet, &link->current->socket, written);
        if (failure)
            lose_by(link, failure);
        else
            e->packet = NULL;
    }
    if (link->unsent.first && !link->current) dial(link, 0, 0);
}

/* ---- The thread. ---- */

static void close_handles(pir_link *link) {
    uv_close((uv_handle_t *)&link->bell, NULL);
    uv_close((uv_handle_t *)&link->timer, NULL);
}

static void answer_bell(uv_async_t *bell) {
    pir_link *link = bell->loop->data;
    pthread_mutex_lock(&link->lock);
    queue submitted = link->submitted;
    bool has_given_up = link->has_given_up, is_closing = link->is_closing;
    link->submitted = (queue){0};
    link->has_given_up = false;
    pthread_mutex_unlock(&link->lock);

    while (submitted.first) {
        wake_by(link, submitted.first->deadline_ms);
        push(&link->unsent, pull(&submitted, NULL));
    }
    if (is_closing) {
        static const pir_error reason = {"the client was freed"};
        hang_up(link);
        fail_all(&link->sent, PIR_RPC_BROKEN, &reason);
        fail_all(&link->unsent, PIR_RPC_BROKEN, &reason);
        close_handles(link);
        return;
    }
    if (has_given_up) expire(&link->timer);
    proceed(link);
}

static void *run_loop(void *link) {
    uv_run(&((pir_link *)link)->loop, UV_RUN_DEFAULT);
    return NULL;
}

static void release(pir_link *link) {
    uv_run(&link->loop, UV_RUN_DEFAULT); /* for handles that were closed before the thread could run */
    uv_loop_close(&link->loop);
    pthread_mutex_destroy(&link->lock);
    pir_arena_free(&link->arena);
    pir_free(link);
}

pir_status pir_link_create(const pir_addresses *addresses, const size_t *limit, pir_link **link,
                           pir_error *err) {
    *link = NULL;
    pir_link *made = pir_alloc(1, sizeof *made);
    if (!made) return pir_out_of_memory(err);
    *made = (pir_link){*addresses, limit, .lock = PTHREAD_MUTEX_INITIALIZER, .alarm_ms = INFINITY};
    pir_status status = pir_loop_open(&made->loop, made, err);
    if (status != PIR_OK) {
        pir_free(made);
        return status;
    }
    uv_timer_init(&made->loop, &made->timer);
    uv_async_init(&made->loop, &made->bell, answer_bell);
    status = pir_start_quiet_thread(&made->thread, run_loop, made, err);
    if (status == PIR_OK) {
        *link = made;
    } else {
        close_handles(made);
        release(made);
    }
    return status;
}

/* Ringing with the lock held keeps the thread from closing the bell meanwhile. */
static void ring_and_unlock(pir_link *link) {
    uv_async_send(&link->bell);
    pthread_mutex_unlock(&link->lock);
}

void pir_link_free(pir_link *link) {
    if (!link) return;
    pthread_mutex_lock(&link->lock);
    link->is_closing = true;
    ring_and_unlock(link);
    pthread_join(link->thread, NULL);
    release(link);
}

void pir_link_submit(pir_link *link, pir_exchange *exchange) {
    exchange->deadline_ms = pir_clock_ms() + 1000 * exchange->seconds;
    pthread_mutex_lock(&link->lock);
    push(&link->submitted, exchange);
    pthread_mutex_unlock(&link->lock);
    uv_async_send(&link->bell);
}

void pir_link_give_up(pir_link *link, pir_exchange *exchange) {
    pthread_mutex_lock(&link->lock);
    exchange->is_given_up = link->has_given_up = true;
    ring_and_unlock(link);
}

bool pir_link_is_this_thread(const pir_link *link) {
    return pthread_equal(link->thread, pthread_self());
}
