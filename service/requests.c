/* From a frame to its reply. */
#include <math.h>

#include "base/clock.h"
#include "pirogue/client.h"
#include "service/server_parts.h"

/* The queue holds at most this many times the largest message. */
enum { MOST_QUEUED_MESSAGES = 16 };
/* A runner keeps the memory for decoding a message up to this size. */
enum { MOST_KEPT_BYTES = 16 << 20 };

typedef struct {
    pir_job job; /* first, so that it leads back to its request */
    pir_connection *connection;
    int64_t id;
    int32_t timeout_ms; /* the client's, or 0 */
    double arrival_ms;
    pir_host_action *action; /* NULL for StopService */
    pir_packet *reply;
    size_t bytes;
    uint8_t message[]; /* as it came, so that a deep queue takes little memory */
} request;

/* As in brpc, a connection need show the token only once. */
void pir_request_authenticate(pir_connection *c, const pir_meta *meta) {
    static const pir_error missing = {"the server needs a token; give its --token-file"},
                           wrong = {"the token is wrong"};
    const pir_token *token = &c->server->settings.token;
    ProtobufCBinaryData shown = meta->authentication_data;
    if (!token->size || (c->is_trusted && !meta->has_authentication_data)) return;
    c->is_trusted = pir_token_matches(token, shown.data, shown.len);
    if (!c->is_trusted)
        pir_connection_dismiss(c, &meta->correlation_id, PIR_RPC_BAD_TOKEN, shown.len ? &wrong : &missing);
}

/* ---- Understanding a frame. ---- */

/* A NULL action is the HeterService's method, where the command decides. */
static pir_rpc_code route(const Pirogue__RpcRequestMeta *target, pir_host_action **action, pir_error *err) {
    static const struct {
        const char *service, *method;
        pir_host_action *action;
    } routes[] = {
        {PIR_HETER_SERVICE, PIR_HETER_METHOD, NULL},
        {"HeterService", PIR_HETER_METHOD, NULL},
        {PIR_STATE_SERVICE, PIR_GET_METHOD, pir_host_get_state},
        {PIR_STATE_SERVICE, PIR_PUT_METHOD, pir_host_put_state},
    };
    if (!target) return pir_fail(err, PIR_RPC_BAD_REQUEST, "the meta names no service and method");
    ProtobufCBinaryData service = target->service_name, method = target->method_name;
    bool is_known = false;
    for (size_t i = 0; i < PIR_COUNT(routes); i++) {
        if (!pir_bytes_spell(service, routes[i].service)) continue;
        is_known = true;
        *action = routes[i].action;
        if (pir_bytes_spell(method, routes[i].method)) return PIR_RPC_OK;
    }
    if (is_known)
        return pir_fail(err, PIR_RPC_NO_METHOD, "%.*s has no method \"%.*s\"", PIR_SHOWN(service),
                        PIR_SHOWN(method));
    bool has_dot = service.len && memchr(service.data, '.', service.len);
    return pir_fail(err, has_dot ? PIR_RPC_NO_METHOD : PIR_RPC_NO_SERVICE,
                    "there is no service \"%.*s\"; this is %s", PIR_SHOWN(service), PIR_HETER_SERVICE);
}

static pir_rpc_code decode(const uint8_t *bytes, size_t size, pir_arena *arena, pir_heter_request **message,
                           pir_error *err) {
    return pir_refusal_code(
        pir_message_decode(&pirogue__heter_request__descriptor, bytes, size, arena, (void **)message, err));
}

/* Encoders put the command first, which spares the loop from decoding the large messages. */
static pir_rpc_code read_command(const uint8_t *bytes, size_t size, int32_t *command, pir_error *err) {
    static const uint8_t run_task[] = {0x08, PIR_REMOTE_RUN};
    *command = PIR_REMOTE_RUN;
    if (size >= sizeof run_task && memcmp(bytes, run_task, sizeof run_task) == 0) return PIR_RPC_OK;
    pir_arena arena = {0};
    pir_heter_request *message;
    pir_rpc_code code = decode(bytes, size, &arena, &message, err);
    if (!code) *command = message->cmd;
    pir_arena_free(&arena);
    return code;
}

static pir_rpc_code understand(request *r, const pir_frame *frame, pir_error *err) {
    pir_rpc_code code = route(frame->meta->request, &r->action, err);
    if (code) return code;
    r->timeout_ms = frame->meta->request->timeout_ms;
    if (pir_frame_message_size(frame, &r->bytes, err) != PIR_OK) return PIR_RPC_BAD_REQUEST;
    if (r->action) return PIR_RPC_OK;
    int32_t command;
    code = read_command(frame->payload, r->bytes, &command, err);
    if (code) return code;
    switch (command) {
    case PIR_REMOTE_RUN: r->action = pir_host_run_task; return PIR_RPC_OK;
    case PIR_REMOTE_END_PASS: r->action = pir_host_end_pass; return PIR_RPC_OK;
    case PIR_REMOTE_STOP: return PIR_RPC_OK;
    default:
        return pir_fail(err, PIR_RPC_BAD_REQUEST,
                        "there is no command %d; 0 is RunTask, 1 EndPass and 2 StopService", (int)command);
    }
}

/* ---- The queue. ---- */

static pir_rpc_code check_room(const pir_server *server, pir_error *err) {
    const pir_server_limits *limits = &server->settings.limits;
    if (server->is_stopping) return pir_fail(err, PIR_RPC_STOPPING, "the server is stopping");
    if (server->load.count >= pir_host_runner_count(server->host) + limits->queued)
        return pir_fail(err, PIR_RPC_AT_LIMIT,
                        "the server is at its limit of %zu queued requests, which --max-queue sets",
                        limits->queued);
    size_t each =
        limits->message_bytes > PIR_DEFAULT_MESSAGE_BYTES ? limits->message_bytes : PIR_DEFAULT_MESSAGE_BYTES;
    if (server->load.bytes / MOST_QUEUED_MESSAGES >= each)
        return pir_fail(
            err, PIR_RPC_AT_LIMIT,
            "the queued requests are at their limit of %d x %zu bytes, which --max-message raises",
            MOST_QUEUED_MESSAGES, each);
    return PIR_RPC_OK;
}

static void add_load(pir_load *load, const request *r) {
    load->count++;
    load->bytes += r->bytes;
}

static void drop_load(pir_load *load, const request *r) {
    load->count--;
    load->bytes -= r->bytes;
}

static pir_rpc_code enqueue(const request *draft, const uint8_t *message, pir_error *err) {
    pir_server *server = draft->connection->server;
    pir_rpc_code code = check_room(server, err);
    if (code) return code;
    request *r = pir_alloc_aligned(sizeof *r + draft->bytes);
    if (!r) return pir_fail(err, PIR_RPC_FAILED, "out of memory");
    *r = *draft;
    memcpy(r->message, message, r->bytes);
    r->job.runs_alone = r->action != pir_host_run_task;
    add_load(&server->load, r);
    add_load(&r->connection->load, r);
    uv_ref((uv_handle_t *)&server->has_replies); /* the loop waits for it even if its connection goes */
    pir_pool_submit(server->pool, &r->job);
    return PIR_RPC_OK;
}

static pir_packet *stop_service(pir_server *server, const int64_t *id) {
    pir_packet *reply;
    server->is_stopping = true;
    pir_server_stop(server);
    return pir_packet_reply(id, NULL, PIR_MAX_META_BYTES, &reply, NULL) == PIR_OK ? reply : NULL;
}

void pir_request_take(pir_connection *c, const pir_frame *frame) {
    request r = {.connection = c, .id = frame->meta->correlation_id, .arrival_ms = pir_clock_ms()};
    pir_error reason;
    pir_rpc_code code = understand(&r, frame, &reason);
    if (!code && r.action) {
        code = enqueue(&r, frame->payload, &reason);
        if (!code) return;
    }
    pir_connection_send(c, code ? pir_packet_refusal(&r.id, code, &reason) : stop_service(c->server, &r.id));
}

/* ---- On a runner's thread. ---- */

static pir_rpc_code perform(const pir_server *server, request *r, size_t runner, pir_error *err) {
    if (r->timeout_ms > 0 && pir_clock_ms() - r->arrival_ms > r->timeout_ms)
        return pir_fail(err, PIR_RPC_TIMED_OUT, "timed out: no runner was free within %d ms",
                        (int)r->timeout_ms);
    pir_errand errand = {NULL, PIROGUE__HETER_RESPONSE__INIT, &server->arenas[runner], runner};
    pir_rpc_code code = decode(r->message, r->bytes, errand.arena, &errand.request, err);
    if (code) return code;
    if (r->action == pir_host_run_task && errand.request->cmd != PIR_REMOTE_RUN)
        return pir_fail(err, PIR_RPC_BAD_REQUEST, "the message has two commands");
    code = r->action(server->host, &errand, err);
    if (code) return code;
    pir_status status =
        pir_packet_reply(&r->id, &errand.response, server->settings.limits.message_bytes, &r->reply, err);
    if (status == PIR_OK) return PIR_RPC_OK;
    return pir_within(err, status == PIR_NO_MEMORY ? PIR_RPC_FAILED : PIR_RPC_BAD_REPLY, "the reply");
}

void pir_request_perform(void *server, pir_job *job, size_t runner) {
    request *r = (request *)job;
    pir_error reason;
    pir_rpc_code code = r->connection->is_closed ? PIR_RPC_OK : perform(server, r, runner, &reason);
    if (code) r->reply = pir_packet_refusal(&r->id, code, &reason);
    (code || r->bytes > MOST_KEPT_BYTES ? pir_arena_free
                                        : pir_arena_reset)(&((pir_server *)server)->arenas[runner]);
}

/* ---- Back on the loop's. ---- */

void pir_request_deliver(pir_server *server) {
    for (pir_job *job = pir_pool_collect(server->pool); job;) {
        request *r = (request *)job;
        job = job->next;
        drop_load(&server->load, r);
        drop_load(&r->connection->load, r);
        pir_connection_send(r->connection, r->reply);
        pir_connection_advance(r->connection);
        pir_free(r);
    }
    if (!server->load.count) uv_unref((uv_handle_t *)&server->has_replies);
}
