#include "service/host.h"

#include "base/options.h"
#include "dialect/infer.h"
#include "ops/rules.h"
#include "runtime/state.h"
#include "runtime/train/rate.h"
#include "runtime/train/seeds.h"
#include "service/stats.h"
#include "translator/load.h"

struct pir_host {
    pir_cut cut;
    pir_program *program; /* until the model takes it over */
    pir_model *model;
    pir_tensor *rate; /* for a call that brings none */
    pir_runner **runners;
    pir_stat *stats;
    size_t runner_count, stat_count;
};

/* ---- Setting up. ---- */

/* The same values as rank 0 of `pirogue train` starts from. */
static pir_status start_variables(pir_program *program, const pir_host_settings *settings,
                                  const pir_options *options, pir_error *err) {
    pir_variables variables = {0};
    uint64_t seed = pir_startup_seed(settings->seed, 0);
    pir_status status = pir_variables_start(&variables, settings->startup, options, seed, seed, err);
    if (status == PIR_OK) status = pir_variables_give(&variables, program, err);
    pir_variables_release(&variables);
    return status == PIR_OK ? pir_infer_program(program, err) : status;
}

static pir_status make_model(pir_host *host, const pir_host_settings *settings, const pir_options *options,
                             pir_error *err) {
    pir_weight_demand demand = !settings->startup ? PIR_ALL_WEIGHTS
                               : options->params  ? PIR_SOME_WEIGHTS
                                                  : PIR_NO_WEIGHTS;
    host->cut = (pir_cut){settings->cut, {settings->cut.range}};
    PIR_CHECK(
        pir_program_load_marked(settings->path, options, demand, &host->cut.marks, &host->program, err));
    if (settings->startup) PIR_CHECK(start_variables(host->program, settings, options, err));
    host->cut.rate = pir_rate_variable(host->program);
    PIR_CHECK(
        pir_cut_for_server(host->program, &host->cut, settings->fetches, settings->stats, &host->rate, err));
    pir_program *program = host->program;
    host->program = NULL;
    return pir_model_create(program, options, &host->model, err);
}

/* Each runner has its own copy of a state, which is right only for those that EndPass sums. */
static bool has_shared_state(const pir_schedule *schedule, pir_strings stats) {
    for (size_t i = 0; i < schedule->state_count; i++) {
        size_t at = 0;
        while (at < stats.count && !pir_is(stats.at[at], schedule->states[i].name)) at++;
        if (at == stats.count) return true;
    }
    return false;
}

static size_t share_of_cores(size_t parts) {
    size_t cores = pir_cpu_count();
    return parts < cores ? cores / (parts ? parts : 1) : 1;
}

static pir_status make_runners(pir_host *host, const pir_host_settings *settings, pir_options options,
                               pir_error *err) {
    size_t count = settings->runners     ? settings->runners
                   : host->model->device ? 2
                                         : share_of_cores(options.threads);
    if (has_shared_state(&host->model->schedule, settings->stats)) count = 1;
    if (!options.threads) options.threads = share_of_cores(count);
    host->runners = pir_alloc(count, sizeof(pir_runner *));
    host->stats = pir_alloc(settings->stats.count, sizeof *host->stats);
    if (!host->runners || !host->stats) return pir_out_of_memory(err);
    host->runner_count = count;
    host->stat_count = settings->stats.count;
    for (size_t i = 0; i < count; i++) {
        PIR_CHECK(pir_runner_create(host->model, &options, &host->runners[i], err));
        host->runners[i]->context.random_state = pir_seed_for(settings->seed, i);
    }
    for (size_t i = 0; i < host->stat_count; i++)
        PIR_CHECK(pir_stat_open(&host->stats[i], settings->stats.at[i], host->runners, count, err));
    return PIR_OK;
}

pir_status pir_host_create(const pir_host_settings *settings, const pir_options *options, pir_host **host,
                           pir_error *err) {
    options = pir_options_or_defaults(options);
    pir_host *made = *host = pir_alloc(1, sizeof *made);
    if (!made) return pir_out_of_memory(err);
    pir_status status = make_model(made, settings, options, err);
    if (status == PIR_OK) status = make_runners(made, settings, *options, err);
    if (status != PIR_OK) {
        pir_host_free(made);
        *host = NULL;
    }
    return status;
}

void pir_host_free(pir_host *host) {
    if (!host) return;
    for (size_t i = 0; i < host->stat_count; i++) pir_stat_close(&host->stats[i], host->runner_count);
    for (size_t i = 0; i < host->runner_count; i++) pir_runner_free(host->runners[i]);
    pir_free(host->stats);
    pir_free((void *)host->runners);
    pir_tensor_free(host->rate);
    pir_model_free(host->model);
    pir_program_free(host->program);
    pir_free(host);
}

size_t pir_host_runner_count(const pir_host *host) {
    return host->runner_count;
}

const pir_model *pir_host_model(const pir_host *host) {
    return host->model;
}

const pir_cut *pir_host_cut(const pir_host *host) {
    return &host->cut;
}

/* ---- What the actions share. ---- */

/* Two ranges may have the same names at their ends, and would then give a wrong answer in silence. */
static pir_status check_range(const pir_host *host, const pir_heter_request *request, pir_error *err) {
    pir_range_text own = pir_range_describe(host->cut.settings.range);
    PIR_REQUIRE(err, !request->ops || pir_is(request->ops, own.text),
                "the server's ops are %s, but the worker leaves it %.40s; give both the same --ops", own.text,
                request->ops);
    return PIR_OK;
}

static pir_status reply_with(pir_errand *e, const char *name, const pir_tensor *tensor, pir_error *err) {
    pir_parcels parcels = {e->response.vars, e->response.n_vars};
    PIR_CHECK(pir_parcels_add(&parcels, name, tensor, e->arena, err));
    e->response.vars = parcels.at;
    e->response.n_vars = parcels.count;
    return PIR_OK;
}

/* ---- RunTask. ---- */

static pir_status list_inputs(pir_crossings inputs, pir_error *err) {
    pir_error_append(err, "; the server receives%s", inputs.count ? "" : " nothing");
    for (size_t i = 0; i < inputs.count; i++)
        pir_error_append(err, "%s \"%s\"", i ? "," : "", inputs.at[i].name);
    return PIR_INVALID;
}

/* `given` has a place for each input. */
static pir_status receive(const pir_cut *cut, pir_parcel *parcel, pir_arena *arena, pir_tensor *given,
                          pir_error *err) {
    pir_unpacked variable;
    PIR_CHECK(pir_parcel_unpack(parcel, arena, &variable, err));
    const pir_crossing *input = pir_crossing_named(cut->in, variable.name);
    if (!input && pir_crossing_named(cut->needless, variable.name)) return PIR_OK;
    if (!input) {
        pir_error_set(err, "there is no input \"%.200s\"", variable.name);
        return list_inputs(cut->in, err);
    }
    given += input - cut->in.at;
    PIR_REQUIRE(err, !given->data, "the input \"%s\" is given twice", input->name);
    *given = variable.tensor;
    pir_narrow(given, input->type.dtype);
    return PIR_OK;
}

static pir_status bind_inputs(const pir_host *host, pir_errand *e, pir_error *err) {
    const pir_cut *cut = &host->cut;
    PIR_CHECK(check_range(host, e->request, err));
    pir_tensor *given = PIR_NEW(e->arena, pir_tensor, cut->in.count);
    if (!given) return pir_out_of_memory(err);
    for (size_t i = 0; i < e->request->n_vars; i++)
        if (!pir_parcel_is_blank(e->request->vars[i]))
            PIR_CHECK(receive(cut, e->request->vars[i], e->arena, given, err));
    for (size_t i = 0; i < cut->in.count; i++) {
        const char *name = cut->in.at[i].name;
        const pir_tensor *tensor = given[i].data                          ? &given[i]
                                   : cut->rate && pir_is(name, cut->rate) ? host->rate
                                                                          : NULL;
        if (!tensor) {
            pir_error_set(err, "the input \"%s\" is missing", name);
            return list_inputs(cut->in, err);
        }
        PIR_CHECK(pir_runner_set_input(host->runners[e->runner], name, tensor, err));
    }
    return PIR_OK;
}

static pir_status run(pir_host *host, pir_errand *e, pir_error *err) {
    pir_runner *runner = host->runners[e->runner];
    if (e->request->has_random_state) runner->context.random_state = e->request->random_state;
    PIR_CHECK(pir_runner_run(runner, err));
    e->response.has_random_state = e->request->has_random_state;
    e->response.random_state = runner->context.random_state;
    for (size_t i = 0; i < host->stat_count; i++) pir_stat_note(&host->stats[i], runner, e->runner);
    for (size_t i = 0; i < host->cut.out.count; i++)
        PIR_CHECK(reply_with(e, host->cut.out.at[i].name, pir_runner_output(runner, i), err));
    return PIR_OK;
}

pir_rpc_code pir_host_run_task(pir_host *host, pir_errand *e, pir_error *err) {
    pir_status status = bind_inputs(host, e, err);
    if (status != PIR_OK) return pir_refusal_code(status);
    return run(host, e, err) == PIR_OK ? PIR_RPC_OK : PIR_RPC_FAILED;
}

/* ---- EndPass. ---- */

static pir_status end_pass_of(pir_host *host, pir_stat *stat, pir_errand *e, pir_error *err) {
    pir_tensor *sum = PIR_NEW(e->arena, pir_tensor, 1);
    if (!sum) return pir_out_of_memory(err);
    PIR_CHECK(pir_stat_end_pass(stat, host->runners, host->runner_count, e->arena, sum, err));
    return reply_with(e, stat->name, sum, err);
}

/* After a failure the others are zeroed too, so that all begin the next pass together. */
pir_rpc_code pir_host_end_pass(pir_host *host, pir_errand *e, pir_error *err) {
    pir_rpc_code code = PIR_RPC_OK;
    for (size_t i = 0; i < host->stat_count; i++)
        if (end_pass_of(host, &host->stats[i], e, code ? NULL : err) != PIR_OK) code = PIR_RPC_FAILED;
    return code;
}

/* ---- The state, which is the first runner's. ---- */

static pir_status find_state(const pir_host *host, const char *name, size_t *index, pir_error *err) {
    const pir_schedule *schedule = &host->model->schedule;
    for (*index = 0; *index < schedule->state_count; ++*index)
        if (pir_is(schedule->states[*index].name, name)) return PIR_OK;
    return pir_fail(err, PIR_INVALID, "the server keeps no variable \"%.200s\"", name);
}

static pir_status get_state(pir_host *host, pir_errand *e, pir_error *err) {
    const char *name;
    size_t index;
    const pir_tensor *value;
    PIR_CHECK(pir_parcel_name(e->request->vars[0], e->arena, &name, err));
    PIR_CHECK(find_state(host, name, &index, err));
    PIR_CHECK(pir_runner_get_state(host->runners[0], index, &value, err));
    return value ? reply_with(e, name, value, err) : PIR_OK;
}

static pir_status put_state(pir_host *host, pir_errand *e, pir_error *err) {
    pir_unpacked variable;
    size_t index;
    PIR_CHECK(pir_parcel_unpack(e->request->vars[0], e->arena, &variable, err));
    PIR_CHECK(find_state(host, variable.name, &index, err));
    const pir_crossing *kept = pir_crossing_named(host->cut.kept, variable.name);
    PIR_REQUIRE(err, kept, "\"%s\" cannot be set", variable.name);
    const pir_type *type = &variable.tensor.type;
    pir_narrow(&variable.tensor, kept->type.dtype);
    PIR_REQUIRE(err, type->dtype == kept->type.dtype && pir_type_compatible(type, &kept->type),
                "\"%s\" is %s, not %s", variable.name, PIR_DESCRIBE(&kept->type), PIR_DESCRIBE(type));
    return pir_runner_set_state(host->runners[0], index, &variable.tensor, err);
}

static pir_status check_state_call(const pir_host *host, const pir_heter_request *request, pir_error *err) {
    PIR_REQUIRE(err, request->n_vars == 1, "a call of %s takes one variable, not %zu", PIR_STATE_SERVICE,
                request->n_vars);
    return check_range(host, request, err);
}

pir_rpc_code pir_host_get_state(pir_host *host, pir_errand *e, pir_error *err) {
    pir_status status = check_state_call(host, e->request, err);
    return pir_refusal_code(status == PIR_OK ? get_state(host, e, err) : status);
}

pir_rpc_code pir_host_put_state(pir_host *host, pir_errand *e, pir_error *err) {
    pir_status status = check_state_call(host, e->request, err);
    return pir_refusal_code(status == PIR_OK ? put_state(host, e, err) : status);
}
