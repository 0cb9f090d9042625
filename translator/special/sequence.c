/* Special cases of recurrent, sequence, detection and quantisation ops. */
#include "translator/special.h"

/* Only cuDNN has a dropout state, and a legacy op does not list it as an input. */
static void rnn(pir_case *c) {
    pir_case_set_operand(c, "dropout_state_in", pir_emit_scalar(c->b, PIR_U8, 0));
    pir_case_apply(c, &pir_op_rnn);
}

const pir_special_case pir_sequence_special_cases[] = {
    {"rnn", rnn},
    {0},
};
