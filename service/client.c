#include "service/client.h"

#include <math.h>

#include "base/map.h"
#include "base/options.h"
#include "devices/comm.h"
#include "service/link.h"
#include "service/token.h"

struct pir_client {
    pir_endpoint_text server;
    pir_token token;
    size_t limit;
    double seconds;
    pir_link *link;
    _Atomic int64_t last_id;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    const pir_call *calling_back; /* the call whose callback is running */
};

typedef struct {
    const char *name;
    const pir_tensor *tensor;
} input;

struct pir_call {
    pir_exchange exchange; /* first, so that it leads back to its call */
    pir_client *client;
    const char *state_method;
    pir_heter_request request;
    double seconds;
    pir_arena lasting; /* holds the inputs */
    input **inputs;
    size_t input_count;
    pir_map inputs_by_name;
    pir_call_callback *callback;
    void *closure;

    bool is_in_flight; /* under the client's lock. Meanwhile the rest is the link's thread's */
    pir_status status;
    pir_rpc_code code;
    pir_error error;
    pir_arena passing; /* holds the request while it is encoded, and then the reply */
    pir_heter_response *response;
    pir_unpacked *outputs;
    size_t output_count;
    pir_map outputs_by_name;
};

/* ---- Clients. ---- */

pir_status pir_client_create(const char *servers, const pir_options *options, pir_client **client,
                             pir_error *err) {
    *client = NULL;
    options = pir_options_or_defaults(options);
    pir_endpoint server;
    pir_addresses addresses;
    PIR_CHECK(pir_endpoint_choose(servers, (size_t)pir_comm_rank(options->comm), &server, &(size_t){0}, err));
    PIR_CHECK(pir_endpoint_resolve(&server, &addresses, err));
    pir_client *made = pir_alloc(1, sizeof *made);
    if (!made) return pir_out_of_memory(err);
    *made = (pir_client){pir_endpoint_describe(server), .limit = PIR_DEFAULT_MESSAGE_BYTES,
                         .seconds = options->timeout > 0 ? options->timeout : PIR_DEFAULT_TIMEOUT,
                         .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    pir_status status = pir_link_create(&addresses, &made->limit, &made->link, err);
    if (status == PIR_OK)
        *client = made;
    else
        pir_client_free(made);
    return status;
}

void pir_client_free(pir_client *client) {
    if (!client) return;
    pir_link_free(client->link);
    pthread_cond_destroy(&client->changed);
    pthread_mutex_destroy(&client->lock);
    pir_free(client);
}

pir_status pir_client_load_token(pir_client *client, const char *path, pir_error *err) {
    PIR_REQUIRE(err, !client->last_id, "load the token before the first call");
    return pir_token_load(path, &client->token, err);
}

pir_status pir_client_set_message_limit(pir_client *client, size_t bytes, pir_error *err) {
    PIR_REQUIRE(err, !client->last_id, "set the limit on messages before the first call");
    PIR_REQUIRE(err, bytes && bytes <= PIR_MAX_MESSAGE_BYTES,
                "the limit on messages is from 1 to %zu bytes, not %zu", PIR_MAX_MESSAGE_BYTES, bytes);
    client->limit = bytes;
    return PIR_OK;
}

const char *pir_client_server(const pir_client *client) {
    return client->server.text;
}

/* ---- The end of a call. ---- */

static void release(pir_call *call) {
    pir_arena_free(&call->lasting);
    pir_arena_free(&call->passing);
    pir_free(call);
}

static pir_status read_reply(pir_call *call, const pir_frame *reply, pir_error *err) {
    pir_arena *arena = &call->passing;
    size_t size, count = 0;
    PIR_REQUIRE(err, reply->meta->response, "it has no response meta");
    PIR_CHECK(pir_frame_message_size(reply, &size, err));
    PIR_CHECK(pir_message_decode(&pirogue__heter_response__descriptor, reply->payload, size, arena,
                                 (void **)&call->response, err));
    call->outputs = PIR_NEW(arena, pir_unpacked, call->response->n_vars);
    call->outputs_by_name = (pir_map){0};
    if (!call->outputs) return pir_out_of_memory(err);
    for (size_t i = 0; i < call->response->n_vars; i++) {
        if (pir_parcel_is_blank(call->response->vars[i])) continue;
        pir_unpacked *output = &call->outputs[count++];
        PIR_CHECK(pir_parcel_unpack(call->response->vars[i], arena, output, err));
        if (!pir_map_put(&call->outputs_by_name, arena, output->name, &output->tensor))
            return pir_out_of_memory(err);
    }
    call->output_count = count;
    return PIR_OK;
}

static pir_status status_of(pir_rpc_code code) {
    if (code == PIR_RPC_NO_MEMORY) return PIR_NO_MEMORY;
    bool is_refusal = code >= PIR_RPC_NO_SERVICE && code <= PIR_RPC_BAD_TOKEN;
    return !code ? PIR_OK : is_refusal || code == PIR_RPC_FAILED ? PIR_INVALID : PIR_IO;
}

static void note_outcome(pir_call *call, const pir_frame *reply, pir_rpc_code code, const pir_error *reason) {
    pir_error fault;
    pir_status status = reply ? read_reply(call, reply, &fault) : PIR_OK;
    if (status != PIR_OK) {
        code = pir_unread_reply(status, &fault);
        reason = &fault;
    }
    call->code = code;
    call->status = status_of(code);
    if (code)
        pir_error_set(&call->error, "%s: %s (error %d)", call->client->server.text, reason->text, (int)code);
}

static void conclude(pir_exchange *exchange, const pir_frame *reply, pir_rpc_code code,
                     const pir_error *reason) {
    pir_call *call = (pir_call *)exchange;
    pir_client *client = call->client;
    note_outcome(call, reply, code, reason);

    pthread_mutex_lock(&client->lock);
    bool is_given_up = exchange->is_given_up;
    pir_call_callback *callback = is_given_up ? NULL : call->callback;
    call->is_in_flight = false;
    if (callback) {
        void *closure = call->closure;
        client->calling_back = call;
        pthread_mutex_unlock(&client->lock);
        callback(call, closure);
        pthread_mutex_lock(&client->lock);
        client->calling_back = NULL;
    }
    pthread_mutex_unlock(&client->lock);
    pthread_cond_broadcast(&client->changed);
    if (is_given_up) release(call);
}

/* With the lock held. */
static bool is_being_called_back(const pir_call *call) {
    return call->client->calling_back == call && !pir_link_is_this_thread(call->client->link);
}

static bool is_in_flight(const pir_call *call) {
    pthread_mutex_lock(&call->client->lock);
    bool is = call->is_in_flight;
    pthread_mutex_unlock(&call->client->lock);
    return is;
}

/* A callback may wake the call's owner before it returns. */
static void lock_after_callback(const pir_call *call) {
    pthread_mutex_lock(&call->client->lock);
    while (is_being_called_back(call)) pthread_cond_wait(&call->client->changed, &call->client->lock);
}

bool pir_call_is_over(const pir_call *call) {
    pthread_mutex_lock(&call->client->lock);
    bool is_over = !call->is_in_flight && !is_being_called_back(call);
    pthread_mutex_unlock(&call->client->lock);
    return is_over;
}

pir_status pir_call_wait(pir_call *call, pir_error *err) {
    pir_client *client = call->client;
    PIR_REQUIRE(err, !pir_link_is_this_thread(client->link) || pir_call_is_over(call),
                "a callback cannot wait for a call that is in flight");
    pthread_mutex_lock(&client->lock);
    while (call->is_in_flight || is_being_called_back(call))
        pthread_cond_wait(&client->changed, &client->lock);
    pthread_mutex_unlock(&client->lock);
    if (call->status != PIR_OK && err) *err = call->error;
    return call->status;
}

void pir_call_free(pir_call *call) {
    if (!call) return;
    pir_client *client = call->client;
    lock_after_callback(call);
    if (client->calling_back == call) client->calling_back = NULL;
    bool is_given_up = call->is_in_flight;
    if (is_given_up) pir_link_give_up(client->link, &call->exchange); /* which frees it when it concludes */
    pthread_mutex_unlock(&client->lock);
    if (!is_given_up) release(call);
}

/* ---- Its start. ---- */

pir_status pir_call_create(pir_client *client, pir_remote_command command, pir_call **call, pir_error *err) {
    pir_call *made = *call = pir_alloc(1, sizeof *made);
    if (!made) return pir_out_of_memory(err);
    made->exchange.conclude = conclude;
    made->client = client;
    pirogue__heter_request__init(&made->request);
    made->request.cmd = (int32_t)command;
    made->status = pir_fail(&made->error, PIR_INVALID, "the call has not been started");
    return PIR_OK;
}

pir_status pir_call_set_input(pir_call *call, const char *name, const pir_tensor *tensor, pir_error *err) {
    PIR_REQUIRE(err, name && *name, "an input needs a name");
    PIR_REQUIRE(err, tensor || call->state_method, "the tensor for input \"%s\" is NULL", name);
    input *known = pir_map_get(&call->inputs_by_name, name);
    if (!known) {
        pir_arena *arena = &call->lasting;
        input **inputs = pir_arena_grow(arena, call->inputs, call->input_count, sizeof(input *));
        known = PIR_NEW(arena, input, 1);
        if (known) known->name = pir_arena_string(arena, name);
        if (!inputs || !known || !known->name ||
            !pir_map_put(&call->inputs_by_name, arena, known->name, known))
            return pir_out_of_memory(err);
        call->inputs = inputs;
        inputs[call->input_count++] = known;
    }
    known->tensor = tensor;
    return PIR_OK;
}

void pir_call_set_timeout(pir_call *call, double seconds) {
    call->seconds = seconds;
}

void pir_call_set_batch_size(pir_call *call, int32_t samples) {
    call->request.has_cur_batch = true;
    call->request.cur_batch = samples;
}

void pir_call_set_state_method(pir_call *call, const char *method) {
    call->state_method = method;
}

pir_heter_request *pir_call_request(pir_call *call) {
    return &call->request;
}

static pir_status encode(pir_call *call, pir_error *err) {
    pir_client *client = call->client;
    pir_exchange *exchange = &call->exchange;
    exchange->id = ++client->last_id;
    exchange->seconds = call->seconds > 0 ? call->seconds : client->seconds;

    /* The arena is reset only afterwards: an input may be an output of the last time. */
    pir_parcels parcels = {0};
    for (size_t i = 0; i < call->input_count; i++)
        PIR_CHECK(
            pir_parcels_add(&parcels, call->inputs[i]->name, call->inputs[i]->tensor, &call->passing, err));
    call->request.vars = parcels.at;
    call->request.n_vars = parcels.count;

    Pirogue__RpcRequestMeta target = PIROGUE__RPC_REQUEST_META__INIT;
    target.service_name = pir_bytes_of(call->state_method ? PIR_STATE_SERVICE : PIR_HETER_SERVICE);
    target.method_name = pir_bytes_of(call->state_method ? call->state_method : PIR_HETER_METHOD);
    double milliseconds = ceil(1000 * exchange->seconds);
    target.has_timeout_ms = milliseconds <= INT32_MAX;
    target.timeout_ms = target.has_timeout_ms ? (int32_t)milliseconds : 0;
    pir_meta meta = PIROGUE__RPC_META__INIT;
    meta.request = &target;
    meta.has_compress_type = meta.has_correlation_id = true;
    meta.correlation_id = exchange->id;
    meta.has_authentication_data = client->token.size > 0;
    meta.authentication_data = (ProtobufCBinaryData){client->token.size, client->token.bytes};
    return pir_packet_create(&meta, &call->request.base, client->limit, &exchange->packet, err);
}

pir_status pir_call_start(pir_call *call, pir_call_callback *callback, void *closure, pir_error *err) {
    lock_after_callback(call);
    bool is_busy = call->is_in_flight;
    pthread_mutex_unlock(&call->client->lock);
    PIR_REQUIRE(err, !is_busy, "the call is in flight already");
    call->output_count = 0;
    call->code = PIR_RPC_OK;
    call->status = encode(call, &call->error);
    pir_arena_reset(&call->passing);
    if (call->status != PIR_OK) return pir_call_wait(call, err);
    pthread_mutex_lock(&call->client->lock);
    call->callback = callback;
    call->closure = closure;
    call->is_in_flight = true;
    pthread_mutex_unlock(&call->client->lock);
    pir_link_submit(call->client->link, &call->exchange);
    return PIR_OK;
}

pir_status pir_call_run(pir_call *call, pir_error *err) {
    PIR_REQUIRE(err, !pir_link_is_this_thread(call->client->link),
                "a callback cannot wait for a call; use pir_call_start");
    PIR_CHECK(pir_call_start(call, NULL, NULL, err));
    return pir_call_wait(call, err);
}

/* ---- Its reply. ---- */

int pir_call_error_code(const pir_call *call) {
    return is_in_flight(call) ? 0 : (int)call->code;
}

size_t pir_call_output_count(const pir_call *call) {
    return is_in_flight(call) ? 0 : call->output_count;
}

const char *pir_call_output_name(const pir_call *call, size_t index) {
    return index < pir_call_output_count(call) ? call->outputs[index].name : NULL;
}

const pir_tensor *pir_call_output(const pir_call *call, size_t index) {
    return index < pir_call_output_count(call) ? &call->outputs[index].tensor : NULL;
}

const pir_heter_response *pir_call_response(const pir_call *call) {
    return call->response;
}

pir_tensor *pir_call_find_output(pir_call *call, const char *name) {
    return pir_map_get(&call->outputs_by_name, name);
}
