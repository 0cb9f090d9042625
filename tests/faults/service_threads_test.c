/* A server and the C client in one process. Their threads meet the faults in turn, so the other side stays
 * sound and shows what a peer would see. */
#include <stdatomic.h>
#include <unistd.h>

#include "base/options.h"
#include "service/client.h"
#include "tests/faults/injector/sweep.h"
#include "tests/faults/small_model.h"
#include "tests/programs.h"
#include "tests/service/serving.h"
#include "tests/support.h"

/* Doubles "x", which travels widened and with a LoD, and counts the calls. It hands "ballast" back. */
static const char counter_text[] =
    "(%n) = 'builtin.parameter' () {parameter_name:'calls'} : () -> tensor<1xf32>\n"
    "(%x) = 'pd_op.feed' () {name:'x',col:0} : () -> tensor<-1xu8>\n"
    "(%y) = 'pd_op.add' (%x, %x) {}\n"
    "(%next) = 'pd_op.increment' (%n) {}\n"
    "() = 'builtin.set_parameter' (%next) {parameter_name:'calls'}\n"
    "(%0) = 'pd_op.fetch' (%y) {name:'y',col:0}\n"
    "(%b) = 'pd_op.feed' () {name:'ballast',col:1} : () -> tensor<-1xf32>\n"
    "(%1) = 'pd_op.fetch' (%b) {name:'same',col:1}";

static pir_host_settings save_counter(size_t runners) {
    static const char *const stats[] = {"calls", "y"};
    pir_host_settings settings = {scratch_path("counter.pir"), .stats = {stats, PIR_COUNT(stats)},
                                  .runners = runners};
    pir_program *program;
    ASSERT_OK(parse_test_program(counter_text, &program, ERR));
    *(float *)program->body.first->weight->data = 0;
    ASSERT_OK(pir_program_save(program, settings.path, ERR));
    pir_program_free(program);
    return settings;
}

/* ---- A bystander, on a plain socket: the C client would hide a lost connection by making another. ---- */

static int connect_to(const serving *s) {
    int peer = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert(peer >= 0 && connect(peer, &s->address.any, sizeof s->address.v4) == 0);
    resources_held++; /* as closing it counts */
    return peer;
}

/* An empty frame is refused, and the connection stays. */
static bool is_answered(int peer) {
    static const char frame[12] = "PRPC";
    unsigned char header[sizeof frame], rest[256];
    return send(peer, frame, sizeof frame, MSG_NOSIGNAL) == sizeof frame &&
           recv(peer, header, sizeof header, MSG_WAITALL) == sizeof header &&
           recv(peer, rest, header[7], MSG_WAITALL) == header[7];
}

/* ---- A conversation. ---- */

/* In the order in which they start. */
enum { CALLER = 1, RUNNER, SERVER_LOOP, CLIENT_LOOP };
static const char *const thread_names[] = {
    [CALLER] = "the client's caller", "the server's runner", "the server's loop", "the client's loop"};

enum { IN_FLIGHT = 3, ROWS = 4, X = 21 };
enum { BALLAST = 5000 }; /* floats, by which a message outgrows the first buffer that it is read into */
enum { END_PASS = IN_FLIGHT, PUT, GET, CALLS };

typedef struct {
    pir_host_settings settings;
    pir_tensor *x, *ballast;
    size_t thread;
    serving server;
    int bystander;
    pir_client *client;
    pir_call *calls[CALLS];
    atomic_int callbacks;
} conversation;

/* A server that lacks memory says so, or closes the connection. Either becomes what the sweep expects. */
static pir_status wait_for(const conversation *c, pir_call *call, pir_error *err) {
    pir_status status = pir_call_wait(call, err);
    int code = pir_call_error_code(call);
    PIR_REQUIRE(err, status == PIR_OK || !pir_call_output_count(call), "a failed call has outputs");
    if (c->thread != RUNNER && c->thread != SERVER_LOOP) return status;
    if (code == PIR_RPC_ENDED || code == PIR_RPC_BROKEN)
        return pir_within(err, PIR_NO_MEMORY, "closed for lack of memory");
    return code == PIR_RPC_FAILED ? PIR_NO_MEMORY : status;
}

static pir_status run_call(const conversation *c, size_t index, pir_error *err) {
    PIR_CHECK(pir_call_start(c->calls[index], NULL, NULL, err));
    return wait_for(c, c->calls[index], err);
}

static pir_status expect(pir_call *call, const char *name, double last, pir_error *err) {
    const pir_tensor *got = pir_call_find_output(call, name);
    PIR_REQUIRE(err, got && pir_load_real(got->data, got->type.dtype, pir_count(got) - 1) == last,
                "\"%s\" does not end with %g", name, last);
    return PIR_OK;
}

/* It keeps what an earlier attempt made. */
static pir_status set_up(conversation *c, pir_error *err) {
    static float five = 5;
    static const pir_tensor state = {{PIR_F32, 1, {1}}, &five};
    if (!c->client) PIR_CHECK(pir_client_create(c->server.name.text, NULL, &c->client, err));
    for (size_t i = 0; i < CALLS; i++)
        if (!c->calls[i])
            PIR_CHECK(pir_call_create(c->client, i == END_PASS ? PIR_REMOTE_END_PASS : PIR_REMOTE_RUN,
                                      &c->calls[i], err));
    for (size_t i = 0; i < IN_FLIGHT; i++) {
        PIR_CHECK(pir_call_set_input(c->calls[i], "x", c->x, err));
        PIR_CHECK(pir_call_set_input(c->calls[i], "ballast", c->ballast, err));
    }
    pir_call_set_state_method(c->calls[PUT], PIR_PUT_METHOD);
    pir_call_set_state_method(c->calls[GET], PIR_GET_METHOD);
    PIR_CHECK(pir_call_set_input(c->calls[PUT], "calls", &state, err));
    return pir_call_set_input(c->calls[GET], "calls", NULL, err);
}

static void count_callback(pir_call *call, void *count) {
    ++*(atomic_int *)count;
}

/* Each call that starts must end, with one callback. The worst outcome counts. */
static pir_status run_together(conversation *c, pir_error *err) {
    int started = 0;
    c->callbacks = 0;
    pir_status status = PIR_OK;
    while (started < IN_FLIGHT &&
           (status = pir_call_start(c->calls[started], count_callback, &c->callbacks, err)) == PIR_OK)
        started++;
    for (int i = 0; i < started; i++) {
        pir_error why;
        pir_status own = wait_for(c, c->calls[i], &why);
        if (own == PIR_OK) own = expect(c->calls[i], "y", 2 * X, &why);
        if (own != PIR_OK && (status == PIR_OK || status == PIR_NO_MEMORY))
            status = pir_fail(err, own, "%s", why.text);
    }
    PIR_REQUIRE(err, c->callbacks == started, "%d calls had %d callbacks", started, c->callbacks);
    return status;
}

static void hang_up(conversation *c) {
    for (size_t i = 0; i < CALLS; i++) {
        pir_call_free(c->calls[i]);
        c->calls[i] = NULL;
    }
    pir_client_free(c->client);
    c->client = NULL;
}

static pir_status converse(void *job, pir_error *err) {
    conversation *c = job;
    PIR_CHECK(set_up(c, err));
    PIR_CHECK(run_call(c, 0, err));
    PIR_CHECK(expect(c->calls[0], "y", 2 * X, err));
    PIR_REQUIRE(err, pir_tensor_lod_levels(pir_call_output(c->calls[0], 0)) == 1, "the LoD is lost");
    PIR_CHECK(run_together(c, err));
    PIR_CHECK(run_call(c, END_PASS, err));
    PIR_CHECK(expect(c->calls[END_PASS], "calls", 1 + IN_FLIGHT, err));
    PIR_CHECK(expect(c->calls[END_PASS], "y", (1 + IN_FLIGHT) * 2 * X, err));
    PIR_CHECK(run_call(c, PUT, err));
    PIR_CHECK(run_call(c, GET, err));
    PIR_CHECK(expect(c->calls[GET], "calls", 5, err));
    PIR_CHECK(pir_call_start(c->calls[0], NULL, NULL, err)); /* to be given up */
    hang_up(c);
    return PIR_OK;
}

static void open_server(void *job) {
    conversation *c = job;
    start_serving(&c->server, &c->settings, false);
    c->bystander = connect_to(&c->server);
    ck_assert(is_answered(c->bystander));
}

/* The pass that had the fault may have no sum, but the next must. */
static pir_status converse_again(conversation *c, pir_error *err) {
    PIR_CHECK(set_up(c, err));
    (void)run_call(c, END_PASS, err);
    return converse(c, err);
}

static pir_status go_on_and_stop(void *job, const outcome *result, pir_error *err) {
    conversation *c = job;
    if (result->status != PIR_OK) PIR_TRY(err, converse_again(c, err), "going on after the fault");
    PIR_REQUIRE(err, is_answered(c->bystander), "another connection was closed");
    close(c->bystander);
    stop_serving(&c->server);
    return PIR_OK;
}

START_TEST(a_call_fails_alone_and_both_sides_go_on) {
    conversation c = {save_counter(1), .thread = (size_t)_i};
    ASSERT_OK(pir_tensor_create(PIR_U8, 1, (int64_t[]){ROWS}, &c.x, ERR));
    ASSERT_OK(pir_tensor_add_lod(c.x, (int64_t[]){0, 1, ROWS}, 3, ERR));
    ASSERT_OK(pir_tensor_create(PIR_F32, 1, (int64_t[]){BALLAST}, &c.ballast, ERR));
    memset(c.x->data, X, ROWS);
    trial t = {thread_names[_i], &c, open_server, converse, go_on_and_stop, .thread = c.thread};
    fail_every_call(&t, ALLOCATIONS);
    report_faults(t.name);
    pir_tensor_free(c.x);
    pir_tensor_free(c.ballast);
}
END_TEST

/* Some arrive while the one before is still being closed. */
START_TEST(a_server_without_memory_sheds_a_crowd_and_listens_on) {
    conversation c = {save_counter(1)};
    int crowd[100];
    renumber_threads();
    open_server(&c);
    arm_fault((fault){ALLOCATIONS, FAIL_FOR_GOOD, 1, SERVER_LOOP});
    for (size_t i = 0; i < PIR_COUNT(crowd); i++) crowd[i] = connect_to(&c.server);
    for (size_t i = 0; i < PIR_COUNT(crowd); i++) {
        ck_assert_int_eq(recv(crowd[i], &(char){0}, 1, 0), 0);
        close(crowd[i]);
    }
    disarm_fault();
    int latecomer = connect_to(&c.server);
    ck_assert(is_answered(latecomer));
    close(latecomer);
    ASSERT_OK(go_on_and_stop(&c, &(outcome){0}, ERR));
}
END_TEST

/* ---- Starting a server. ---- */

typedef struct {
    pir_host_settings settings;
    size_t inputs, outputs; /* that must cross */
    serving server;
} starting;

static pir_status start(void *job, pir_error *err) {
    starting *s = job;
    pir_server_settings listening = {s->server.address, .limits = pir_default_server_limits};
    s->server.server = NULL;
    PIR_CHECK(pir_host_create(&s->settings, &(pir_options){.threads = 1}, &s->server.host, err));
    return pir_server_start(&listening, s->server.host, &s->server.server, err);
}

static pir_status check_cut(void *job, const outcome *result, pir_error *err) {
    starting *s = job;
    PIR_REQUIRE(err, (result->status == PIR_OK) == (s->server.server != NULL),
                "the server belies the status");
    const pir_cut *cut = s->server.host ? pir_host_cut(s->server.host) : NULL;
    PIR_REQUIRE(err, !cut || (cut->in.count == s->inputs && cut->out.count == s->outputs),
                "%zu variables go in, and %zu out", cut->in.count, cut->out.count);
    stop_serving(&s->server);
    return PIR_OK;
}

#define JOB "tests/formats/0.1.0/job/"

START_TEST(a_server_starts_whole_or_not_at_all) {
    starting jobs[] = {
        {save_counter(2), 2, 2},
        {{scratch_path("m.pdmodel"), .cut.range = {true, 1, 1}, .runners = 1}, 1, 1}, /* x, and x * w */
        {{source_path(JOB "main.pir"), source_path(JOB "startup.pir")},
         2,
         1}, /* x and the rate, and the loss */
    };
    save_small_model(FIRST_VERSION, jobs[1].settings.path);
    for (starting *s = jobs; s < jobs + PIR_COUNT(jobs); s++) {
        s->server.address = loopback_port(0);
        fail_enough_calls(
            &(trial){s->settings.path, s, .attempt = start, .check = check_cut, .thread = CALLER},
            ALLOCATIONS);
    }
    report_faults("starting a server");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_call_fails_alone_and_both_sides_go_on, CALLER, CLIENT_LOOP + 1);
    tcase_add_test(tests, a_server_without_memory_sheds_a_crowd_and_listens_on);
    tcase_add_test(tests, a_server_starts_whole_or_not_at_all);
}
