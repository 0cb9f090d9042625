/* The inside of a server. server.c starts and stops it, connection.c moves the bytes, and requests.c decides
 * what each frame means. Unless it says otherwise, all of this belongs to the loop's thread. */
#ifndef PIR_SERVICE_SERVER_PARTS_H
#define PIR_SERVICE_SERVER_PARTS_H

#include <stdatomic.h>

#include "service/pool.h"
#include "service/server.h"

/* Requests that are queued or running. */
typedef struct {
    size_t count, bytes;
} pir_load;

typedef struct pir_connection {
    uv_tcp_t socket;
    uv_timer_t timer;
    uv_shutdown_t shutdown;
    int open_handles;
    pir_server *server;
    struct pir_connection *previous, *next;

    pir_inbox inbox;
    pir_load load;
    size_t unsent_bytes;
    size_t unsent_at_last_look; /* by libuv's count, which falls as the peer reads */
    bool is_admitted;           /* it counts against the limit on connections */
    bool is_trusted;            /* it has shown the token, or needs none */
    bool is_reading, has_read_all;
    bool is_ending;    /* no more frames are taken */
    bool is_dismissed; /* and the peer gets little time to read the rest */
    bool is_shut, is_flushed;
    atomic_bool is_closed; /* the runners read this, to skip what nobody waits for */
} pir_connection;

struct pir_server {
    pir_server_settings settings;
    pir_endpoint endpoint;
    pir_host *host;
    pir_pool *pool;
    pir_arena *arenas; /* one for each of the pool's threads */
    pthread_t thread;
    bool has_thread; /* for the owner's thread */

    uv_loop_t loop;
    uv_tcp_t listener;
    uv_tcp_t spare_socket; /* for closing a connection when memory has run out */
    bool spare_socket_is_busy, spare_socket_is_awaited;
    uv_async_t has_replies, must_stop;
    pir_connection *connections;
    size_t admitted, turned_away;
    pir_load load;
    pir_arena arena; /* for the meta of one frame */
    bool is_stopping;
};

/* ---- connection.c ---- */

void pir_connection_accept(pir_server *server);
/* Takes over the packet. NULL, for one that memory did not suffice for, closes the connection. */
void pir_connection_send(pir_connection *c, pir_packet *packet);
/* Sends a last word, and takes no more frames. */
void pir_connection_dismiss(pir_connection *c, const int64_t *id, pir_rpc_code code, const pir_error *reason);
/* Does whatever the connection's state now allows, which may be to free it. */
void pir_connection_advance(pir_connection *c);

/* ---- requests.c ---- */

/* Looks at a meta, which may have come ahead of its message. */
void pir_request_authenticate(pir_connection *c, const pir_meta *meta);
/* Answers a whole frame, or queues it. */
void pir_request_take(pir_connection *c, const pir_frame *frame);
/* The pool's work, on its threads. */
void pir_request_perform(void *server, pir_job *job, size_t runner);
/* Sends the replies that the pool has ready. */
void pir_request_deliver(pir_server *server);

#endif
