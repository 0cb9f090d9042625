/* A connection's life: it takes frames while it has room for them, answers those that it took, shuts its
 * sending side, and closes when the peer has too. To close sooner would reset it, and the peer could lose the
 * last replies unread. */
#include <math.h>

#include "service/server_parts.h"

/* Past these, a connection is not read, so its peer has to wait and the others do not. */
enum { MOST_IN_FLIGHT = 64, MOST_BYTES_IN_FLIGHT = 64 << 20, MOST_UNSENT_BYTES = 16 << 20 };
/* Connections past the limit that may be hearing why. */
enum { MOST_TURNED_AWAY = 64 };
/* To show the token; to go on reading, for a peer that is dismissed; and then to close. */
enum { STRANGER_SECONDS = 10, DISMISSED_SECONDS = 5, LINGER_SECONDS = 1 };

static uv_stream_t *stream_of(pir_connection *c) {
    return (uv_stream_t *)&c->socket;
}

/* ---- Closing. ---- */

static void handle_closed(uv_handle_t *handle) {
    pir_connection *c = handle->data;
    if (--c->open_handles) return;
    *(c->previous ? &c->previous->next : &c->server->connections) = c->next;
    if (c->next) c->next->previous = c->previous;
    pir_inbox_clear(&c->inbox);
    pir_free(c);
}

/* The timer stays open while requests point here. */
static void release_if_unused(pir_connection *c) {
    if (!c->load.count && !uv_is_closing((uv_handle_t *)&c->timer))
        uv_close((uv_handle_t *)&c->timer, handle_closed);
}

static void hang_up(pir_connection *c) {
    if (c->is_closed) return;
    c->is_closed = c->is_ending = true;
    --*(c->is_admitted ? &c->server->admitted : &c->server->turned_away);
    uv_timer_stop(&c->timer);
    uv_close((uv_handle_t *)&c->socket, handle_closed);
    release_if_unused(c);
}

/* ---- Waiting for the peer. ---- */

static double patience(const pir_connection *c) {
    double idle = c->server->settings.limits.idle_seconds;
    if (c->is_flushed) return LINGER_SECONDS;
    if (c->is_dismissed || c->server->is_stopping) return DISMISSED_SECONDS;
    return c->is_trusted ? idle : fmin(idle, STRANGER_SECONDS);
}

static void lose_patience(uv_timer_t *timer);

/* Only a whole frame counts as a sign of life, so a trickle of bytes does not hold a place for ever. */
static void wait_afresh(pir_connection *c) {
    c->unsent_at_last_look = uv_stream_get_write_queue_size(stream_of(c));
    if (!c->is_closed) uv_timer_start(&c->timer, lose_patience, (uint64_t)ceil(1000 * patience(c)), 0);
}

static void lose_patience(uv_timer_t *timer) {
    pir_connection *c = timer->data;
    bool is_reading_replies = uv_stream_get_write_queue_size(stream_of(c)) < c->unsent_at_last_look;
    if (c->load.count || (is_reading_replies && !c->is_dismissed)) {
        wait_afresh(c);
    } else if (c->is_ending || c->server->is_stopping) {
        hang_up(c);
    } else {
        pir_error reason;
        if (c->is_trusted)
            pir_error_set(&reason,
                          "the connection was idle for the limit of %g seconds, which --idle-timeout sets",
                          patience(c));
        else
            pir_error_set(&reason, "no token came within the limit of %g seconds", patience(c));
        pir_connection_dismiss(c, NULL, c->is_trusted ? PIR_RPC_AT_LIMIT : PIR_RPC_BAD_TOKEN, &reason);
        pir_connection_advance(c);
    }
}

/* ---- Sending. ---- */

static size_t weight_of(const pir_packet *packet) {
    return sizeof *packet + packet->size;
}

static void written(uv_write_t *write, int failure) {
    pir_connection *c = write->handle->data;
    c->unsent_bytes -= weight_of((pir_packet *)write);
    pir_free(write);
    if (failure) hang_up(c);
    wait_afresh(c);
    pir_connection_advance(c);
}

void pir_connection_send(pir_connection *c, pir_packet *packet) {
    if (packet && !c->is_closed && pir_packet_send(packet, &c->socket, written) == 0) {
        c->unsent_bytes += weight_of(packet);
        wait_afresh(c);
    } else {
        pir_free(packet);
        hang_up(c);
    }
}

void pir_connection_dismiss(pir_connection *c, const int64_t *id, pir_rpc_code code,
                            const pir_error *reason) {
    c->is_ending = c->is_dismissed = true;
    pir_connection_send(c, pir_packet_refusal(id, code, reason));
}

static void flushed(uv_shutdown_t *shutdown, int failure) {
    pir_connection *c = shutdown->handle->data;
    c->is_flushed = true;
    if (failure) hang_up(c);
    wait_afresh(c);
    pir_connection_advance(c);
}

/* ---- Receiving. ---- */

static void offer_room(uv_handle_t *socket, size_t suggested, uv_buf_t *room) {
    *room = pir_inbox_room(&((pir_connection *)socket->data)->inbox);
}

static void received(uv_stream_t *socket, ssize_t count, const uv_buf_t *room) {
    pir_connection *c = socket->data;
    if (count == UV_EOF)
        c->has_read_all = true; /* the peer may still be waiting for replies */
    else if (count < 0)
        hang_up(c);
    else if (!c->is_ending)
        c->inbox.end += (size_t)count;
    pir_connection_advance(c);
}

static bool has_room(const pir_connection *c) {
    return c->load.count < MOST_IN_FLIGHT && c->load.bytes < MOST_BYTES_IN_FLIGHT &&
           c->unsent_bytes < MOST_UNSENT_BYTES;
}

/* Whether there was a whole one. */
static bool take_frame(pir_connection *c) {
    pir_frame frame;
    pir_error reason;
    pir_server *server = c->server;
    pir_status status =
        pir_inbox_take(&c->inbox, server->settings.limits.message_bytes, &server->arena, &frame, &reason);
    if (frame.meta) pir_request_authenticate(c, frame.meta);
    if (c->is_ending) return false;
    if (status != PIR_OK)
        pir_connection_dismiss(c, frame.meta ? &frame.meta->correlation_id : NULL, pir_refusal_code(status),
                               &reason);
    if (!frame.payload) return false;
    wait_afresh(c);
    pir_request_take(c, &frame);
    return true;
}

/* No whole frame is left. */
static void consider_ending(pir_connection *c) {
    static const pir_error stopping = {"the server is stopping"};
    bool must_stop = c->server->is_stopping && !c->load.count;
    if (must_stop && c->inbox.end > c->inbox.start)
        pir_connection_dismiss(c, NULL, PIR_RPC_STOPPING, &stopping);
    else
        c->is_ending = must_stop || c->has_read_all;
}

static int set_reading(pir_connection *c, bool is_wanted) {
    if (is_wanted == c->is_reading) return 0;
    c->is_reading = is_wanted;
    return is_wanted ? uv_read_start(stream_of(c), offer_room, received) : uv_read_stop(stream_of(c));
}

void pir_connection_advance(pir_connection *c) {
    while (!c->is_ending && has_room(c) && take_frame(c)) continue;
    if (!c->is_ending && has_room(c)) consider_ending(c);
    if (c->is_closed) {
        release_if_unused(c);
        return;
    }
    if (c->server->is_stopping && uv_timer_get_due_in(&c->timer) > (uint64_t)1000 * DISMISSED_SECONDS)
        wait_afresh(c);
    int failure = set_reading(c, !c->has_read_all && (c->is_ending || has_room(c)));
    if (!failure && c->is_ending && !c->load.count && !c->is_shut) {
        c->is_shut = true;
        pir_inbox_clear(&c->inbox);
        failure = uv_shutdown(&c->shutdown, stream_of(c), flushed);
    }
    if (failure || (c->is_flushed && c->has_read_all)) hang_up(c);
}

/* ---- Opening. ---- */

static void turn_away(pir_connection *c) {
    pir_error reason;
    pir_error_set(&reason, "the server is at its limit of %zu connections, which --max-connections sets",
                  c->server->settings.limits.connections);
    pir_connection_dismiss(c, NULL, PIR_RPC_AT_LIMIT, &reason);
    if (c->server->turned_away > MOST_TURNED_AWAY) hang_up(c);
}

static void spare_socket_closed(uv_handle_t *socket) {
    pir_server *server = socket->loop->data;
    bool is_awaited = server->spare_socket_is_awaited;
    server->spare_socket_is_busy = server->spare_socket_is_awaited = false;
    if (is_awaited) pir_connection_accept(server);
}

/* Closes a connection that there is no memory for. Until it is accepted, libuv offers no other. */
static void shed(pir_server *server) {
    if (server->spare_socket_is_busy) {
        server->spare_socket_is_awaited = true;
        return;
    }
    server->spare_socket_is_busy = true;
    uv_tcp_init(&server->loop, &server->spare_socket);
    (void)uv_accept((uv_stream_t *)&server->listener, (uv_stream_t *)&server->spare_socket);
    uv_close((uv_handle_t *)&server->spare_socket, spare_socket_closed);
}

void pir_connection_accept(pir_server *server) {
    pir_connection *c = pir_alloc(1, sizeof *c);
    if (!c) {
        shed(server);
        return;
    }
    *c = (pir_connection){.open_handles = 2,
                          .server = server,
                          .next = server->connections,
                          .is_admitted = server->admitted < server->settings.limits.connections,
                          .is_trusted = !server->settings.token.size};
    if (c->next) c->next->previous = c;
    server->connections = c;
    ++*(c->is_admitted ? &server->admitted : &server->turned_away);
    uv_tcp_init(&server->loop, &c->socket);
    uv_timer_init(&server->loop, &c->timer);
    c->socket.data = c->timer.data = c;
    if (uv_accept((uv_stream_t *)&server->listener, stream_of(c)) != 0) {
        hang_up(c);
        return;
    }
    uv_tcp_nodelay(&c->socket, true);
    wait_afresh(c);
    if (!c->is_admitted) turn_away(c);
    pir_connection_advance(c);
}
