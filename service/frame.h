/* brpc's baidu_std framing: "PRPC", two sizes, the meta and a message. */
#ifndef PIR_SERVICE_FRAME_H
#define PIR_SERVICE_FRAME_H

#include <string.h>
#include <uv.h>

#include "base/arena.h"
#include "base/memory.h"
#include "generated/heter.pb-c.h"

typedef Pirogue__RpcMeta pir_meta;
typedef Pirogue__HeterRequest pir_heter_request;
typedef Pirogue__HeterResponse pir_heter_response;

#define PIR_HETER_SERVICE "paddle.framework.HeterService"
#define PIR_HETER_METHOD "service"
/* Pirogue's own, with the same messages, for the variables that a training range keeps. */
#define PIR_STATE_SERVICE "pirogue.StateService"
#define PIR_GET_METHOD "get"
#define PIR_PUT_METHOD "put"

#define PIR_DEFAULT_MESSAGE_BYTES ((size_t)64 << 20)
#define PIR_MAX_MESSAGE_BYTES ((size_t)INT32_MAX) /* as in protobuf */
enum { PIR_MAX_META_BYTES = 16 << 10 };

typedef enum {
    PIR_RPC_OK,
    PIR_RPC_NO_MEMORY = 12, /* the client's. brpc's numbers below 1000 are those of errno */
    PIR_RPC_NO_SERVICE = 1001,
    PIR_RPC_NO_METHOD = 1002,
    PIR_RPC_BAD_REQUEST = 1003,
    PIR_RPC_BAD_TOKEN = 1004,
    PIR_RPC_TIMED_OUT = 1008,
    PIR_RPC_BROKEN = 1009,
    PIR_RPC_OVERCROWDED = 1011,
    PIR_RPC_ENDED = 1014,
    PIR_RPC_FAILED = 2001,
    PIR_RPC_BAD_REPLY = 2002,
    PIR_RPC_STOPPING = 2003,
    PIR_RPC_AT_LIMIT = 2004,
} pir_rpc_code;

/* How a server answers a failure to take a request in. Only PIR_INVALID is the peer's fault. */
static inline pir_rpc_code pir_refusal_code(pir_status status) {
    return status == PIR_OK ? PIR_RPC_OK : status == PIR_INVALID ? PIR_RPC_BAD_REQUEST : PIR_RPC_FAILED;
}

static inline ProtobufCBinaryData pir_bytes_of(const char *text) {
    return (ProtobufCBinaryData){strlen(text), (uint8_t *)text};
}

static inline bool pir_bytes_spell(ProtobufCBinaryData bytes, const char *text) {
    return bytes.len == strlen(text) && (!bytes.len || memcmp(bytes.data, text, bytes.len) == 0);
}

/* The arguments of "%.*s". */
#define PIR_SHOWN(bytes) \
    (int)((bytes).len < 200 ? (bytes).len : 200), (bytes).data ? (const char *)(bytes).data : ""

/* Decodes into the arena, within a bound on memory that follows the size. */
pir_status pir_message_decode(const ProtobufCMessageDescriptor *type, const uint8_t *bytes, size_t size,
                              pir_arena *arena, void **message, pir_error *err);

/* ---- Sending. ---- */

/* A frame on its way out. Release it with pir_free. */
typedef struct {
    uv_write_t write; /* first, so that a write's callback leads back to its packet */
    size_t size;
    uint8_t bytes[];
} pir_packet;

/* `message` may be NULL. `limit` is on what follows the header. */
pir_status pir_packet_create(const pir_meta *meta, const ProtobufCMessage *message, size_t limit,
                             pir_packet **packet, pir_error *err);
/* A reply to the call that `id` points to; without one, it is about the whole connection. */
pir_status pir_packet_reply(const int64_t *id, const pir_heter_response *response, size_t limit,
                            pir_packet **packet, pir_error *err);
/* NULL when memory runs out. */
pir_packet *pir_packet_refusal(const int64_t *id, pir_rpc_code code, const pir_error *reason);
/* Gives libuv's status. Unless that is a failure, `written` gets the packet. */
int pir_packet_send(pir_packet *packet, uv_tcp_t *socket, uv_write_cb written);

/* ---- Receiving. ---- */

/* What has arrived on a connection. All zeros is empty. Its memory follows the bytes that come, not the size
 * that a header claims. */
typedef struct {
    pir_buffer buffer;
    size_t start, end;
    size_t awaited; /* the bytes from `start` that there must be for another look to show more */
} pir_inbox;

typedef struct {
    const pir_meta *meta;   /* NULL until it has arrived */
    const uint8_t *payload; /* the message and any attachment; NULL until the whole frame has arrived */
    size_t payload_size;
} pir_frame;

/* Where to read to; add what was read to `end`. It is empty if memory has run out. */
uv_buf_t pir_inbox_room(pir_inbox *inbox);
/* Takes the next frame, or shows what there is of it. The frame is valid until the next call on the inbox;
 * the arena is reset for its meta. After a failure the stream is lost, though the frame may have its meta. */
pir_status pir_inbox_take(pir_inbox *inbox, size_t limit, pir_arena *arena, pir_frame *frame, pir_error *err);
/* Refuses what a frame's meta asks for and is not supported. Else gives the size without the attachment. */
pir_status pir_frame_message_size(const pir_frame *frame, size_t *size, pir_error *err);
void pir_inbox_clear(pir_inbox *inbox);

#endif
