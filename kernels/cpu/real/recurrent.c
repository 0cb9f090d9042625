/* Paddle 1.x's recurrent layers, whose input is already projected. Their `batch_` results are notes for the
 * gradient; here they are in the order of the input's rows. */
#include "kernels/cpu/number/gemm.h"
#include "kernels/cpu/real/gates.h"
#include "ops/sequence.h"

typedef struct {
    size_t size;
    const pir_element *input, *weight, *bias; /* the bias may be NULL */
    pir_element *gates, *hidden;
    pir_gate_function gate, candidate;
} layer;

/* The result's own memory, or if nothing reads it, scratch memory of the size of `like`. */
static pir_status room_for(pir_context *ctx, const pir_tensor *result, const pir_tensor *like,
                           pir_element **room, pir_error *err) {
    *room = result->data ? result->data : pir_arena_alloc_data(&ctx->scratch, pir_count(like), sizeof **room);
    return *room ? PIR_OK : pir_out_of_memory(err);
}

static pir_element *start_gates(const layer *l, size_t row, size_t count) {
    size_t width = count * l->size;
    pir_element *gates = l->gates + row * width;
    for (size_t i = 0; i < width; i++) gates[i] = l->input[row * width + i] + (l->bias ? l->bias[i] : 0);
    return gates;
}

/* gates += state [size] times weight [size, width]. A NULL state is zero. */
static void add_state(pir_element *gates, size_t width, const pir_element *state, size_t size,
                      const pir_element *weight) {
    if (!state) return;
    PIR_TYPED(gemm)
    (NULL, &(pir_gemm){1, width, size, pir_dense_matrix(state, 1, size, false),
                       pir_dense_matrix(weight, size, width, false), gates, width, true});
}

static const pir_element *row_or_null(const pir_tensor *matrix, size_t row) {
    return matrix ? (const pir_element *)matrix->data + row * pir_row_width(matrix) : NULL;
}

static size_t row_at_turn(pir_offsets sequences, size_t index, size_t turn, bool reversed) {
    return reversed ? pir_sequence_start(sequences, index + 1) - 1 - turn
                    : pir_sequence_start(sequences, index) + turn;
}

static void for_each_sequence(pir_context *ctx, pir_offsets sequences, const pir_tensor *weight,
                              pir_task *task, const void *job) {
    size_t count = sequences.sequences, rows = pir_sequence_start(sequences, count);
    if (count) pir_parallel_for(ctx->threads, count, rows / count * pir_count(weight), task, job);
}

typedef struct {
    layer l;
    const pir_lstm_args *a;
    pir_offsets sequences;
    pir_element *squashed_cell;
    pir_gate_function squash;
    const pir_lstmp_args *projected; /* if set, a->hidden is a projection of l.hidden */
} lstm_job;

/* A limit of 0 is no limit. */
static pir_element clipped(pir_element value, pir_element limit) {
    return limit > 0 ? fmax(fmin(value, limit), -limit) : value;
}

/* Unless proj_activation is the identity, Paddle applies the cell's activation in its place. */
static void project_hidden(const lstm_job *job, size_t row) {
    const pir_lstmp_args *a = job->projected;
    size_t width = pir_row_width(a->projection);
    pir_element *out = (pir_element *)a->projection->data + row * width;
    bool linear = pir_gate_function_named(a->proj_activation) == PIR_GATE_IDENTITY;
    memset(out, 0, width * sizeof *out);
    add_state(out, width, job->l.hidden + row * job->l.size, job->l.size, a->proj_weight->data);
    for (size_t i = 0; i < width; i++)
        out[i] = clipped(linear ? out[i] : pir_gate(job->squash, out[i]), a->proj_clip);
}

/* The gates are candidate, input, forget and output. The peepholes of the last three follow their biases. */
static void lstm_step(const lstm_job *job, size_t row, const pir_element *h, const pir_element *c) {
    const layer *l = &job->l;
    size_t size = l->size, at = row * size;
    pir_element *candidate = start_gates(l, row, 4), *input = candidate + size, *forget = input + size;
    pir_element *output = forget + size, *cell = (pir_element *)job->a->cell->data + at;
    const pir_element *peep = job->a->use_peepholes ? l->bias + 4 * size : NULL;
    pir_element limit = job->projected ? job->projected->cell_clip : 0;
    add_state(candidate, 4 * size, h, pir_row_width(job->a->hidden), l->weight);
    for (size_t i = 0; i < size; i++) {
        pir_element before = c ? c[i] : 0;
        candidate[i] = pir_gate(l->candidate, candidate[i]);
        input[i] = pir_gate(l->gate, input[i] + (peep ? before * peep[i] : 0));
        forget[i] = pir_gate(l->gate, forget[i] + (peep ? before * peep[size + i] : 0));
        cell[i] = clipped(candidate[i] * input[i] + before * forget[i], limit);
        output[i] = pir_gate(l->gate, output[i] + (peep ? cell[i] * peep[2 * size + i] : 0));
        job->squashed_cell[at + i] = pir_gate(job->squash, cell[i]);
        l->hidden[at + i] = output[i] * job->squashed_cell[at + i];
    }
}

static void lstm_sequences(const void *closure, size_t begin, size_t end, size_t worker) {
    const lstm_job *job = closure;
    for (size_t index = begin; index < end; index++) {
        const pir_element *h = row_or_null(job->a->h0, index), *c = row_or_null(job->a->c0, index);
        for (size_t turn = 0; turn < pir_sequence_length(job->sequences, index); turn++) {
            size_t row = row_at_turn(job->sequences, index, turn, job->a->is_reverse);
            lstm_step(job, row, h, c);
            if (job->projected) project_hidden(job, row);
            h = row_or_null(job->a->hidden, row);
            c = row_or_null(job->a->cell, row);
        }
    }
}

static pir_status run_lstm(pir_context *ctx, const pir_lstm_args *a, const pir_lstmp_args *projected,
                           pir_error *err) {
    lstm_job job = {.l = {.size = pir_row_width(a->cell),
                          .input = a->input->data,
                          .weight = a->weight->data,
                          .bias = a->bias->data,
                          .hidden = a->hidden->data,
                          .gate = pir_gate_function_named(a->gate_activation),
                          .candidate = pir_gate_function_named(a->candidate_activation)},
                    .a = a,
                    .squash = pir_gate_function_named(a->cell_activation),
                    .projected = projected};
    PIR_CHECK(pir_sequences_of(a->input, "input", &job.sequences, err));
    if (a->h0) PIR_CHECK(pir_check_sequence_count(job.sequences, "h0", pir_dim(a->h0, 0), err));
    PIR_CHECK(room_for(ctx, a->batch_gate, a->input, &job.l.gates, err));
    PIR_CHECK(room_for(ctx, a->batch_cell_pre_act, a->cell, &job.squashed_cell, err));
    if (projected) PIR_CHECK(room_for(ctx, projected->batch_hidden, a->cell, &job.l.hidden, err));
    for_each_sequence(ctx, job.sequences, a->weight, lstm_sequences, &job);
    return PIR_OK;
}

pir_status PIR_KERNEL(lstm)(pir_context *ctx, const pir_lstm_args *a, pir_error *err) {
    return run_lstm(ctx, a, NULL, err);
}

pir_status PIR_KERNEL(lstmp)(pir_context *ctx, const pir_lstmp_args *a, pir_error *err) {
    pir_lstm_args plain = {.input = a->input,
                           .h0 = a->h0,
                           .c0 = a->c0,
                           .weight = a->weight,
                           .bias = a->bias,
                           .use_peepholes = a->use_peepholes,
                           .is_reverse = a->is_reverse,
                           .gate_activation = a->gate_activation,
                           .cell_activation = a->cell_activation,
                           .candidate_activation = a->candidate_activation,
                           .hidden = a->projection,
                           .cell = a->cell,
                           .batch_gate = a->batch_gate,
                           .batch_cell_pre_act = a->batch_cell_pre_act};
    return run_lstm(ctx, &plain, a, err);
}

typedef struct {
    layer l;
    const pir_gru_args *a;
    pir_offsets sequences;
    pir_element *reset_state;
    bool origin_mode; /* the update gate weighs the old state, not the candidate */
} gru_job;

/* The gates are update, reset and candidate. The weight's memory is [size, 2 * size], and then [size, size].
 */
static void gru_step(const gru_job *job, size_t row, const pir_element *h) {
    const layer *l = &job->l;
    size_t size = l->size, at = row * size;
    pir_element *update = start_gates(l, row, 3), *reset = update + size, *candidate = reset + size;
    add_state(update, 2 * size, h, size, l->weight);
    for (size_t i = 0; i < 2 * size; i++) update[i] = pir_gate(l->gate, update[i]);
    for (size_t i = 0; i < size; i++) job->reset_state[at + i] = h ? reset[i] * h[i] : 0;
    add_state(candidate, size, job->reset_state + at, size, l->weight + 2 * size * size);
    for (size_t i = 0; i < size; i++) {
        pir_element before = h ? h[i] : 0, u = update[i];
        candidate[i] = pir_gate(l->candidate, candidate[i]);
        l->hidden[at + i] =
            job->origin_mode ? u * before + (1 - u) * candidate[i] : (1 - u) * before + u * candidate[i];
    }
}

static void gru_sequences(const void *closure, size_t begin, size_t end, size_t worker) {
    const gru_job *job = closure;
    for (size_t index = begin; index < end; index++) {
        const pir_element *h = row_or_null(job->a->h0, index);
        for (size_t turn = 0; turn < pir_sequence_length(job->sequences, index); turn++) {
            size_t row = row_at_turn(job->sequences, index, turn, job->a->is_reverse);
            gru_step(job, row, h);
            h = row_or_null(job->a->hidden, row);
        }
    }
}

pir_status PIR_KERNEL(gru)(pir_context *ctx, const pir_gru_args *a, pir_error *err) {
    gru_job job = {.l = {.size = pir_row_width(a->hidden),
                         .input = a->input->data,
                         .weight = a->weight->data,
                         .bias = row_or_null(a->bias, 0),
                         .hidden = a->hidden->data,
                         .gate = pir_gate_function_named(a->gate_activation),
                         .candidate = pir_gate_function_named(a->activation)},
                   .a = a,
                   .origin_mode = a->origin_mode};
    PIR_CHECK(pir_sequences_of(a->input, "input", &job.sequences, err));
    if (a->h0) PIR_CHECK(pir_check_sequence_count(job.sequences, "h0", pir_dim(a->h0, 0), err));
    PIR_CHECK(room_for(ctx, a->batch_gate, a->input, &job.l.gates, err));
    PIR_CHECK(room_for(ctx, a->batch_reset_hidden_prev, a->hidden, &job.reset_state, err));
    for_each_sequence(ctx, job.sequences, a->weight, gru_sequences, &job);
    if (a->batch_hidden->data) memcpy(a->batch_hidden->data, a->hidden->data, pir_bytes(a->hidden));
    return PIR_OK;
}

pir_status PIR_KERNEL(gru_unit)(pir_context *ctx, const pir_gru_unit_args *a, pir_error *err) {
    gru_job job = {.l = {.size = pir_row_width(a->hidden),
                         .input = a->input->data,
                         .weight = a->weight->data,
                         .bias = row_or_null(a->bias, 0),
                         .hidden = a->hidden->data,
                         .gate = (pir_gate_function)a->gate_activation,
                         .candidate = (pir_gate_function)a->activation},
                   .origin_mode = a->origin_mode};
    PIR_CHECK(room_for(ctx, a->gate, a->input, &job.l.gates, err));
    PIR_CHECK(room_for(ctx, a->reset_hidden_prev, a->hidden, &job.reset_state, err));
    for (size_t row = 0; row < (size_t)pir_dim(a->hidden, 0); row++)
        gru_step(&job, row, row_or_null(a->hidden_prev, row));
    return PIR_OK;
}
