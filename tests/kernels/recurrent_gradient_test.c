/* The gradient of the rnn op against its own forward pass, for what rows of answers cannot show. */
#include <stdio.h>

#include "generated/ops.h"
#include "ops/rules.h"
#include "tests/kernels/row_check.h"

static op_call *run(const pir_op_case *row) {
    return run_call(op_call_create(row), usable_isa(), 1);
}

#define STACK "mode:\"RNN_RELU\",hidden_size:1,num_layers:3,dropout_prob:0.25,seed:7"
#define LAYER "1x1xf32 [1], 1x1xf32 [0], "
#define BIASES "1xf32 [0], 1xf32 [0]"
#define ONES "1x12x1xf32 [1 1 1 1 1 1 1 1 1 1 1 1]"
#define STATES "3x12x1xf32 [0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0]"
#define OPERANDS ONES "; " STATES "; " LAYER LAYER LAYER BIASES ", " BIASES ", " BIASES "; -; "

/* These layers pass their input on. So the output for ones, and the gradient of ones, are both the two masks.
 */
START_TEST(a_recurrent_gradient_drops_what_the_forward_pass_did) {
    op_call *forward = run(&(pir_op_case){"forward", &pir_op_rnn, STACK, OPERANDS "1xu8 [0]", "-; -; -"});
    const pir_rnn_args *a = forward->args;
    const uint8_t *notes = a->reserve->data;
    char operands[1024];
    (void)snprintf(operands, sizeof operands,
                   OPERANDS ONES "; 1xu8 [0]; 8xu8 [%d %d %d %d %d %d %d %d]; " ONES "; " STATES, notes[0],
                   notes[1], notes[2], notes[3], notes[4], notes[5], notes[6], notes[7]);
    op_call *back =
        run(&(pir_op_case){"back", &pir_op_rnn_grad, STACK, operands, "-; -; -,-,-,-,-,-,-,-,-,-,-,-"});
    size_t dropped = 0;
    for (size_t i = 0; i < pir_count(a->out); i++) {
        ck_assert_double_eq(pir_real_at(back->results[0].tensor, i), pir_real_at(a->out, i));
        dropped += pir_real_at(a->out, i) == 0;
    }
    ck_assert(dropped > 0 && dropped < pir_count(a->out));
    op_call_free(forward);
    op_call_free(back);
}

static double dot(const pir_tensor *a, const pir_tensor *b) {
    double sum = 0;
    for (size_t i = 0; i < pir_count(a); i++) sum += pir_real_at(a, i) * pir_real_at(b, i);
    return sum;
}

/* The loss whose gradients `back` was given, with the first element of one operand moved. */
static double moved_loss(const pir_op_case *row, const op_call *back, size_t operand, double by) {
    op_call *call = op_call_create(row);
    for (size_t i = 0; i < back->result_count; i++) {
        const op_slot *slot = &call->operands[i];
        memcpy(slot->tensor->data, back->operands[i].tensor->data, pir_bytes(slot->tensor));
        if (i == operand) *(double *)slot->tensor->data += by;
        memcpy(slot->text->data, slot->tensor->data, pir_bytes(slot->tensor));
    }
    const pir_rnn_args *a = run_call(call, usable_isa(), 1)->args;
    const pir_rnn_grad_args *given = back->args;
    double loss = dot(a->out, given->out_grad);
    for (size_t i = 0; i < a->state.count; i++) loss += dot(a->state.at[i], given->state_grad.at[i]);
    op_call_free(call);
    return loss;
}

#define FOUR(text) text ", " text ", " text ", " text
#define STATE "4x3x1xf64 random"

/* Paddle's own gradient is wrong for sequences of several lengths that are read backwards too. */
START_TEST(a_recurrent_gradient_is_the_slope_of_the_forward_pass) {
    static const struct {
        const char *mode, *states, *any, *weights, *biases;
    } cells[] = {
        {"LSTM", STATE ", " STATE, "-,-", FOUR("4x2xf64 random, 4x1xf64 random"),
         FOUR("4xf64 random, 4xf64 random")},
        {"GRU", STATE, "-", FOUR("3x2xf64 random, 3x1xf64 random"), FOUR("3xf64 random, 3xf64 random")},
        {"RNN_TANH", STATE, "-", FOUR("1x2xf64 random, 1x1xf64 random"), FOUR("1xf64 random, 1xf64 random")},
    };
    char attrs[128], shared[512], in[2][1024], want[2][128];
    (void)snprintf(attrs, sizeof attrs, "mode:\"%s\",hidden_size:1,num_layers:2,is_bidirec:true",
                   cells[_i].mode);
    (void)snprintf(shared, sizeof shared, "4x3x2xf64 random; %s; %s, %s; 3xi32 [2 4 1]", cells[_i].states,
                   cells[_i].weights, cells[_i].biases);
    (void)snprintf(in[0], sizeof in[0], "%s; 1xu8 [0]", shared);
    (void)snprintf(in[1], sizeof in[1], "%s; 4x3x2xf64 random; 1xu8 [0]; 0xu8 []; 4x3x2xf64 random; %s",
                   shared, cells[_i].states);
    (void)snprintf(want[0], sizeof want[0], "-; -; %s", cells[_i].any);
    (void)snprintf(want[1], sizeof want[1], "-; %s; " FOUR("-,-,-,-"), cells[_i].any);
    pir_op_case forward = {"forward", &pir_op_rnn, attrs, in[0], want[0]};
    op_call *back = run(&(pir_op_case){"back", &pir_op_rnn_grad, attrs, in[1], want[1]});
    for (size_t i = 0; i < back->result_count; i++) {
        double slope = (moved_loss(&forward, back, i, 1e-6) - moved_loss(&forward, back, i, -1e-6)) / 2e-6;
        ck_assert_double_eq_tol(pir_real_at(back->results[i].tensor, 0), slope, 1e-7);
    }
    op_call_free(back);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_recurrent_gradient_is_the_slope_of_the_forward_pass, 0, 3);
    tcase_add_test(tests, a_recurrent_gradient_drops_what_the_forward_pass_did);
}
