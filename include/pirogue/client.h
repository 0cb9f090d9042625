/* Calls to `pirogue serve`, or to another server of Paddle's HeterService. Threads may share a client; a call
 * belongs to one thread at a time. */
#ifndef PIROGUE_CLIENT_H
#define PIROGUE_CLIENT_H

#include "pirogue/options.h"
#include "pirogue/status.h"
#include "pirogue/tensor.h"

typedef struct pir_client pir_client;
typedef struct pir_call pir_call;

/* `options` may be NULL. `servers` is "HOST:PORT", or several with commas between, of which rank R of the
 * options' communicator uses number R mod their count. The options' timeout is the deadline of each call. A
 * call connects if there is no connection, so a server may come and go. */
PIR_API pir_status pir_client_create(const char *servers, const pir_options *options, pir_client **client,
                                     pir_error *err);
/* Accepts NULL. Free the client's calls first. Not for use in a callback. */
PIR_API void pir_client_free(pir_client *client);

/* These two are for use before the first call. The file is the one that the server's --token-file names. */
PIR_API pir_status pir_client_load_token(pir_client *client, const char *path, pir_error *err);
/* The largest request and reply. The default is 64 MiB. */
PIR_API pir_status pir_client_set_message_limit(pir_client *client, size_t bytes, pir_error *err);

/* RunTask, EndPass and StopService. New commands are only appended. */
typedef enum {
    PIR_REMOTE_RUN,      /* runs the server's ops on the inputs */
    PIR_REMOTE_END_PASS, /* gives the sums of its --stat variables, and zeroes them */
    PIR_REMOTE_STOP,     /* makes it finish what is in flight, and exit */
} pir_remote_command;

/* A call can be made again and again. */
PIR_API pir_status pir_call_create(pir_client *client, pir_remote_command command, pir_call **call,
                                   pir_error *err);
/* Accepts NULL. A call in flight is given up: the server may still run it, but its callback is not called. */
PIR_API void pir_call_free(pir_call *call);

/* Adds an input, or replaces the one of that name; none can be removed. `tensor` is borrowed, and is read
 * whenever the call starts and only then. */
PIR_API pir_status pir_call_set_input(pir_call *call, const char *name, const pir_tensor *tensor,
                                      pir_error *err);
/* The time from start to reply, connecting included. 0 stands for the client's. */
PIR_API void pir_call_set_timeout(pir_call *call, double seconds);
/* The number of samples, which Paddle's server passes on to its parameter server. */
PIR_API void pir_call_set_batch_size(pir_call *call, int32_t samples);

/* Starts the call and waits for it. No call is ever sent twice; after a failure the server may or may not
 * have run it. */
PIR_API pir_status pir_call_run(pir_call *call, pir_error *err);

/* Is called on the client's own thread when a call is over, and holds up the others until it returns. It may
 * ask pir_call_wait for the outcome, and start or free calls. */
typedef void pir_call_callback(pir_call *call, void *closure);
/* Returns at once. Unless this fails, `callback`, which may be NULL, is called once. */
PIR_API pir_status pir_call_start(pir_call *call, pir_call_callback *callback, void *closure, pir_error *err);
/* Whether pir_call_wait would return at once. */
PIR_API bool pir_call_is_over(const pir_call *call);
/* Waits for the call and its callback, and gives the outcome: PIR_INVALID if the server refused the request
 * or failed to run it, PIR_IO if it is out of reach, too busy or too late, and PIR_NO_MEMORY if the client
 * itself lacks memory. */
PIR_API pir_status pir_call_wait(pir_call *call, pir_error *err);
/* brpc's number for the failure of a call that is over, such as 1008 for a missed deadline; else 0. */
PIR_API int pir_call_error_code(const pir_call *call);

/* The reply's variables, valid until the call starts again. One that is in flight or has failed has none. An
 * index past the end gives NULL. */
PIR_API size_t pir_call_output_count(const pir_call *call);
PIR_API const char *pir_call_output_name(const pir_call *call, size_t index);
PIR_API const pir_tensor *pir_call_output(const pir_call *call, size_t index);

#endif
