/* Stacks of recurrent layers over a padded batch. */
#include "ops/rnn.h"
#include "kernels/cpu/number/gemm.h"
#include "kernels/cpu/random.h"
#include "kernels/cpu/real/gates.h"

typedef struct {
    const pir_rnn_args *a;
    pir_threads *threads;
    pir_rnn_geometry g;
    size_t steps, batch;
    const size_t *lengths;
    pir_element *from_input; /* [steps, batch, gates * hidden] */
    pir_element *from_state; /* [batch, gates * hidden] */
} stack;

/* out = x times the weight's transpose, plus the bias. */
static void project(pir_threads *threads, const pir_element *x, size_t rows, const pir_tensor *weight,
                    const pir_tensor *bias, pir_element *out) {
    size_t n = (size_t)pir_dim(weight, 0), k = (size_t)pir_dim(weight, 1);
    for (size_t row = 0; row < rows; row++) memcpy(out + row * n, bias->data, n * sizeof *out);
    PIR_TYPED(gemm)
    (threads, &(pir_gemm){rows, n, k, pir_dense_matrix(x, rows, k, false),
                          pir_dense_matrix(weight->data, k, n, true), out, n, true});
}

static void lstm_cell(size_t size, const pir_element *x, const pir_element *s, pir_element *h,
                      pir_element *c) {
    for (size_t i = 0; i < size; i++, x++, s++) {
        pir_element input = pir_logistic(x[0] + s[0]), forget = pir_logistic(x[size] + s[size]);
        c[i] = forget * c[i] + input * tanh(x[2 * size] + s[2 * size]);
        h[i] = pir_logistic(x[3 * size] + s[3 * size]) * tanh(c[i]);
    }
}

static void gru_cell(size_t size, const pir_element *x, const pir_element *s, pir_element *h) {
    for (size_t i = 0; i < size; i++, x++, s++) {
        pir_element reset = pir_logistic(x[0] + s[0]), update = pir_logistic(x[size] + s[size]);
        h[i] = update * h[i] + (1 - update) * tanh(x[2 * size] + reset * s[2 * size]);
    }
}

/* Moves on the states that start at element `at` of each result. */
static void run_cell(const stack *st, const pir_element *x, const pir_element *s, size_t at) {
    size_t size = st->g.hidden;
    pir_element *h = (pir_element *)st->a->state.at[0]->data + at;
    if (st->g.cell == PIR_RNN_LSTM) {
        lstm_cell(size, x, s, h, (pir_element *)st->a->state.at[1]->data + at);
    } else if (st->g.cell == PIR_RNN_GRU) {
        gru_cell(size, x, s, h);
    } else {
        pir_gate_function function = st->g.cell == PIR_RNN_TANH ? PIR_GATE_TANH : PIR_GATE_RELU;
        for (size_t i = 0; i < size; i++) h[i] = pir_gate(function, x[i] + s[i]);
    }
}

static void run_direction(const stack *st, size_t layer, size_t direction, const pir_element *in,
                          pir_element *out) {
    pir_rnn_weights weights = pir_rnn_weights_of(st->a, layer, direction);
    size_t size = st->g.hidden, width = st->g.gates * size;
    size_t first = (layer * st->g.directions + direction) * st->batch * size;
    const pir_element *h = (pir_element *)st->a->state.at[0]->data + first;
    project(st->threads, in, st->steps * st->batch, weights.input, weights.input_bias, st->from_input);
    for (size_t turn = 0; turn < st->steps; turn++) {
        size_t step = direction ? st->steps - 1 - turn : turn;
        project(st->threads, h, st->batch, weights.state, weights.state_bias, st->from_state);
        for (size_t i = 0; i < st->batch; i++) {
            size_t row = step * st->batch + i;
            pir_element *to = out + (row * st->g.directions + direction) * size;
            if (step < st->lengths[i]) {
                run_cell(st, st->from_input + row * width, st->from_state + i * width, first + i * size);
                memcpy(to, h + i * size, size * sizeof *to);
            } else {
                memset(to, 0, size * sizeof *to);
            }
        }
    }
}

static void drop_out(pir_element *values, size_t count, pir_element chance, uint64_t *random) {
    for (size_t i = 0; i < count; i++)
        values[i] = pir_random_unit(random) < chance ? 0 : values[i] / (1 - chance);
}

pir_status PIR_KERNEL(rnn)(pir_context *ctx, const pir_rnn_args *a, pir_error *err) {
    pir_rnn_geometry g = pir_rnn_geometry_of(a);
    size_t steps = (size_t)pir_dim(a->x, 0), batch = (size_t)pir_dim(a->x, 1);
    if (batch == 0) return PIR_OK;
    PIR_SCRATCH(ctx, size_t, lengths, batch, err);
    PIR_SCRATCH(ctx, pir_element, from_input, steps * batch * g.gates * g.hidden, err);
    PIR_SCRATCH(ctx, pir_element, from_state, batch * g.gates * g.hidden, err);
    PIR_SCRATCH(ctx, pir_element, between, g.layers > 1 ? pir_count(a->out) : 0, err);
    PIR_CHECK(pir_rnn_lengths(a, lengths, err));
    for (size_t i = 0; i < a->state.count; i++)
        memcpy(a->state.at[i]->data, a->pre_state.at[i]->data, pir_bytes(a->state.at[i]));
    stack st = {a, ctx->threads, g, steps, batch, lengths, from_input, from_state};
    uint64_t random = pir_rnn_drops_out(a) ? pir_random_start(ctx, a->seed) : 0;
    const pir_element *in = a->x->data;
    for (size_t layer = 0; layer < g.layers; layer++) {
        pir_element *out = (g.layers - layer) % 2 ? a->out->data : between; /* so that the last ends in out */
        for (size_t direction = 0; direction < g.directions; direction++)
            run_direction(&st, layer, direction, in, out);
        if (pir_rnn_drops_out(a) && layer + 1 < g.layers)
            drop_out(out, pir_count(a->out), a->dropout_prob, &random);
        in = out;
    }
    return PIR_OK;
}
