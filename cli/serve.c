#define _XOPEN_SOURCE 700 /* NOLINT(*-reserved-identifier,cert-*): for SA_RESETHAND */
#include <signal.h>

#include "base/limits.h"
#include "cli/print.h"
#include "cli/remote.h"
#include "service/server.h"

enum { MOST_OF_ANYTHING = 1000000 };

typedef struct {
    pir_host_settings host;
    pir_endpoint endpoint;
    pir_server_limits limits; /* 0 where the default holds */
    bool is_insecure, has_queue_limit;
} own_arguments;

static own_arguments *own(arguments *args) {
    return args->own;
}

/* ---- Options. ---- */

static pir_status set_listen(arguments *args, const char *text, pir_error *err) {
    return pir_endpoint_parse(text, strlen(text), &own(args)->endpoint, err);
}

static pir_status set_workers(arguments *args, const char *text, pir_error *err) {
    return parse_size(text, 1, PIR_MAX_THREADS, &own(args)->host.runners, err);
}

static pir_status set_startup(arguments *args, const char *text, pir_error *err) {
    own(args)->host.startup = text;
    return PIR_OK;
}

static pir_status set_seed(arguments *args, const char *text, pir_error *err) {
    return parse_seed(text, &own(args)->host.seed, err);
}

static pir_status add_fetch(arguments *args, const char *text, pir_error *err) {
    return add_names(args, text, &own(args)->host.fetches, err);
}

static pir_status add_stat(arguments *args, const char *text, pir_error *err) {
    return add_names(args, text, &own(args)->host.stats, err);
}

static pir_status set_insecure(arguments *args, const char *text, pir_error *err) {
    own(args)->is_insecure = true;
    return PIR_OK;
}

static pir_status set_max_connections(arguments *args, const char *text, pir_error *err) {
    return parse_size(text, 1, MOST_OF_ANYTHING, &own(args)->limits.connections, err);
}

static pir_status set_max_queue(arguments *args, const char *text, pir_error *err) {
    own(args)->has_queue_limit = true;
    return parse_size(text, 0, MOST_OF_ANYTHING, &own(args)->limits.queued, err);
}

static pir_status set_idle_timeout(arguments *args, const char *text, pir_error *err) {
    return parse_seconds(text, &own(args)->limits.idle_seconds, err);
}

static const command_option options[] = {
    {"--listen", NULL, "HOST:PORT", set_listen, "port 0 picks a free one (default: 127.0.0.1:8010)"},
    {"--workers", NULL, "N", set_workers,
     "how many calls run at once (default: the cores / --threads, or 1 thread each)"},
    {"--startup", NULL, "STARTUP", set_startup,
     "the program that makes the first values that --params lacks"},
    {"--seed", NULL, "N", set_seed, "of the initialisers and dropout (default: 0)"},
    {"--fetch", NULL, "NAME,...", add_fetch, "variables to return besides, for a worker's --fetch"},
    {"--stat", NULL, "NAME,...", add_stat, "the variables whose sums EndPass returns"},
    {"--insecure", NULL, NULL, set_insecure, "listens beyond loopback without --token-file"},
    {"--max-connections", NULL, "N", set_max_connections, "how many may be open (default: 900)"},
    {"--max-queue", NULL, "N", set_max_queue, "how many requests may wait for a worker (default: 4096)"},
    {"--idle-timeout", NULL, "SECONDS", set_idle_timeout,
     "closes a connection that does nothing for this long (default: 300)"},
};

static pir_status settle(arguments *args, pir_server_settings *settings, pir_error *err) {
    own_arguments *o = own(args);
    pir_worker_settings shared = args->remote ? args->remote->settings : (pir_worker_settings){0};
    o->host.path = args->operand;
    o->host.cut = shared.cut;

    *settings = (pir_server_settings){.is_insecure = o->is_insecure, .limits = pir_default_server_limits};
    if (shared.message_bytes) settings->limits.message_bytes = shared.message_bytes;
    if (o->limits.connections) settings->limits.connections = o->limits.connections;
    if (o->has_queue_limit) settings->limits.queued = o->limits.queued;
    if (o->limits.idle_seconds > 0) settings->limits.idle_seconds = o->limits.idle_seconds;
    if (shared.token_file) PIR_CHECK(pir_token_load(shared.token_file, &settings->token, err));

    pir_addresses addresses;
    PIR_CHECK(pir_endpoint_resolve(*o->endpoint.host ? &o->endpoint : &(pir_endpoint){"127.0.0.1", 8010},
                                   &addresses, err));
    settings->address = addresses.at[0];
    return pir_server_check_exposure(settings, err);
}

/* ---- Running. ---- */

static pir_server *_Atomic running; /* a handler has nowhere else to find it */

static void ask_to_stop(int number) {
    pir_server *server = running;
    if (server) pir_server_stop(server); /* NOLINT(bugprone-signal-handler,cert-sig30-c): libuv allows it */
}

/* A second SIGINT kills. */
static void stop_on_signals(pir_server *server) {
    running = server;
    struct sigaction action = {.sa_handler = ask_to_stop, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGTERM, &action, NULL);
    action.sa_flags |= (int)SA_RESETHAND;
    sigaction(SIGINT, &action, NULL);
}

static void list_crossings(pir_text *text, const char *verb, pir_crossings crossings) {
    enum { MOST_SHOWN = 20 };
    for (size_t i = 0; i < crossings.count && i < MOST_SHOWN; i++) {
        pir_text_printf(text, "%s ", verb);
        put_name(text, crossings.at[i].name);
        pir_text_printf(text, ": %s\n", PIR_DESCRIBE(&crossings.at[i].type));
    }
    if (crossings.count > MOST_SHOWN)
        pir_text_printf(text, "%s %zu more\n", verb, crossings.count - MOST_SHOWN);
}

/* The ready line comes first, for a script that reads both streams as one. */
static void announce(const pir_server *server, const pir_host *host, size_t wanted_workers) {
    printf("listening on %s\n", pir_endpoint_describe(pir_server_endpoint(server)).text);
    (void)fflush(stdout);
    pir_text text = {0};
    list_crossings(&text, "receives", pir_host_cut(host)->in);
    list_crossings(&text, "returns", pir_host_cut(host)->out);
    if (pir_host_runner_count(host) < wanted_workers)
        pir_text_put(&text, "pirogue: warning: the ops keep state, so calls run one at a time\n");
    fputs(pir_text_string(&text), stderr);
    pir_text_release(&text);
    warn_of_fallbacks(pir_host_model(host));
}

static pir_status serve(const pir_server_settings *settings, pir_host *host, size_t wanted_workers,
                        pir_error *err) {
    pir_server *server;
    PIR_CHECK(pir_server_start(settings, host, &server, err));
    stop_on_signals(server);
    signal(SIGPIPE, SIG_IGN); /* whoever started the server may stop reading once it is ready */
    announce(server, host, wanted_workers);
    pir_server_wait(server);
    running = NULL;
    pir_server_free(server);
    return PIR_OK;
}

static pir_status run(arguments *args, pir_text *out, pir_error *err) {
    pir_server_settings settings;
    pir_options *library_options = NULL;
    pir_host *host = NULL;
    pir_status status = settle(args, &settings, err);
    if (status == PIR_OK) status = make_options(args, &library_options, err);
    if (status == PIR_OK) status = pir_host_create(&own(args)->host, library_options, &host, err);
    if (status == PIR_OK) status = serve(&settings, host, own(args)->host.runners, err);
    pir_host_free(host);
    pir_options_free(library_options);
    return status;
}

const command serve_command = {
    .name = "serve",
    .summary = "serves a model, or a range of its ops, to other processes and machines",
    .synopsis = "MODEL [--listen HOST:PORT] [--ops FIRST:LAST] [options]",
    .description =
        "Answers calls of Paddle's HeterService over brpc, such as those of 'pirogue run --remote'.\n"
        "Prints 'listening on HOST:PORT' when it is ready. Traffic is not encrypted.\n"
        "StopService, SIGTERM and Ctrl-C make it finish the calls in flight and exit.",
    .example = "models/detector --ops 10:200 --device cuda --listen 127.0.0.1:8010",
    .options = TAKES_RUN_OPTIONS & ~(TAKES(INPUT) | TAKES(LOD) | TAKES(JSON)),
    .own_options = options,
    .own_option_count = PIR_COUNT(options),
    .own_size = sizeof(own_arguments),
    .remote_options = remote_options + 1,
    .remote_option_count = PIR_COUNT(remote_options) - 1,
    .run = run,
};
