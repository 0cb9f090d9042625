/* Recurrent layers. Whole numbers are worked by hand; the other answers are Paddle 2.6.2's. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

static const pir_op_case cases[] = {
    {"rnn: a state stands still past its length", &pir_op_rnn,
     .attrs = "mode:\"RNN_RELU\",hidden_size:1,input_size:1,is_bidirec:true",
     .in = "3x2x1xf32 [1 10 2 20 3 30]; 2x2x1xf32 [0 5 0 7]; 1x1xf32 [1], 1x1xf32 [1], 1x1xf32 [2], 1x1xf32 "
           "[1], 1xf32 [0], 1xf32 [0], 1xf32 [1], 1xf32 [-1]; 2xi64 [3 1]; 1xu8 [0]",
     .want = "3x2x2xf32 [1 12 15 27 3 10 0 0 6 6 0 0]; -; 2x2x1xf32 [6 15 12 27]"},
    {"rnn: two layers of tanh", &pir_op_rnn,
     .attrs = "hidden_size:1,input_size:2,num_layers:2,is_test:true,dropout_prob:0.5",
     .in = "2x1x2xf64 [.1 .2 .3 -.4]; 2x1x1xf64 [.5 -.5]; 1x2xf64 [1 2], 1x1xf64 [.3], 1x1xf64 [-1], 1x1xf64 "
           "[.7], 1xf64 [.1], 1xf64 [.2], 1xf64 [.3], 1xf64 [.4]; -; 1xu8 [0]",
     .want = "2x1x1xf64 [-.371173 .395453]; -; 2x1x1xf64 [.0219314 .395453]"},
    {"rnn: LSTM", &pir_op_rnn, .attrs = "mode:\"LSTM\",hidden_size:1,input_size:1,is_test:true",
     .in = "2x1x1xf32 [1 -2]; 1x1x1xf32 [.5], 1x1x1xf32 [-1]; 4x1xf32 [.1 .2 .3 .4], 4x1xf32 [.8 -.7 .6 "
           "-.5], 4xf32 [0 1 0 1], 4xf32 [.5 0 .2 0]; -; 1xu8 [0]",
     .want = "2x1x1xf32 [-.16091 -.213344]; -; 1x1x1xf32 [-.213344], 1x1x1xf32 [-.393661]"},
    {"rnn: GRU", &pir_op_rnn, .attrs = "mode:\"GRU\",hidden_size:1,input_size:1,is_test:true",
     .in = "2x1x1xf32 [1 -2]; 1x1x1xf32 [.5]; 3x1xf32 [.1 .2 .3], 3x1xf32 [.8 -.7 .6], 3xf32 [0 1 0], 3xf32 "
           "[.5 0 2]; -; 1xu8 [0]",
     .want = "2x1x1xf32 [.638545 .704672]; -; 1x1x1xf32 [.704672]"},
    {"rnn: no steps", &pir_op_rnn, .attrs = "hidden_size:1",
     .in = "0x1x1xf32 []; 1x1x1xf32 [4]; 1x1xf32 [1], 1x1xf32 [1], 1xf32 [0], 1xf32 [0]; -; 1xu8 [0]",
     .want = "0x1x1xf32 []; -; 1x1x1xf32 [4]"},
    {"rnn: a length past the steps", &pir_op_rnn, .attrs = "hidden_size:1",
     .in =
         "1x1x1xf32 [1]; 1x1x1xf32 [4]; 1x1xf32 [1], 1x1xf32 [1], 1xf32 [0], 1xf32 [0]; 1xi32 [2]; 1xu8 [0]",
     .error = "is 2, which is outside [0, 1]"},
    {"rnn: too few weights", &pir_op_rnn, .attrs = "hidden_size:1,num_layers:2",
     .in = "1x1x1xf32 [1]; 2x1x1xf32 [4 4]; 1x1xf32 [1], 1x1xf32 [1], 1xf32 [0], 1xf32 [0]; -; 1xu8 [0]",
     .error = "has 4 tensors, but the layers need 8"},
    {"rnn: a weight for another input", &pir_op_rnn, .attrs = "hidden_size:1",
     .in = "1x1x2xf32 [1 2]; 1x1x1xf32 [4]; 1x1xf32 [1], 1x1xf32 [1], 1xf32 [0], 1xf32 [0]; -; 1xu8 [0]",
     .error = "layer 0: the input's weight"},
    {"rnn: an unknown mode", &pir_op_rnn, .attrs = "mode:\"SRU\"",
     .in = "1x1x1xf32 [1]; 1x1x1xf32 [4]; 1x1xf32 [1]; -; 1xu8 [0]", .error = "not LSTM, GRU"},
    {"lstm: the order of the gates", &pir_op_lstm,
     .attrs = "use_peepholes:false,gate_activation:\"identity\",cell_activation:\"identity\",candidate_"
              "activation:\"identity\"",
     .in = "2x4xf32 [2 3 5 7 1 1 2 1] lod[0 2]; -; -; 1x4xf32 [0 0 0 0]; 1x4xf32 [0 0 0 0]",
     .want = "2x1xf32 [42 13] lod[0 2]; 2x1xf32 [6 13] lod[0 2]"},
    {"lstm: peepholes, reversed, from given states", &pir_op_lstm, .attrs = "is_reverse:true",
     .in = "3x4xf32 [.1 .2 .3 .4 -.5 .6 -.7 .8 .9 1 1.1 -1.2] lod[0 2 3]; 2x1xf32 [.5 -.5]; 2x1xf32 [1 2]; "
           "1x4xf32 [.3 -.2 .1 .6]; 1x7xf32 [.1 0 .2 0 .7 -.8 .9]",
     .want = "3x1xf32 [.084601 .0260531 .408765] lod[0 2 3]; 3x1xf32 [.134862 .0344741 1.46541] lod[0 2 3]"},
    {"lstm: no LoD", &pir_op_lstm, .attrs = "use_peepholes:false",
     .in = "1x4xf32 [1 2 3 4]; -; -; 1x4xf32 [0 0 0 0]; 1x4xf32 [0 0 0 0]", .error = "--lod"},
    {"lstm: no room for peepholes", &pir_op_lstm,
     .in = "1x4xf32 [1 2 3 4] lod[0 1]; -; -; 1x4xf32 [0 0 0 0]; 1x4xf32 [0 0 0 0]",
     .error = "bias must have 7 elements"},
    {"lstm: states for fewer sequences", &pir_op_lstm, .attrs = "use_peepholes:false",
     .in = "1x4xf32 [1 2 3 4] lod[0 0 1]; 1x1xf32 [0]; 1x1xf32 [0]; 1x4xf32 [0 0 0 0]; 1x4xf32 [0 0 0 0]",
     .error = "the LoD has 2 sequences, but h0 is for 1"},
    {"gru: an empty sequence between two", &pir_op_gru,
     .attrs = "activation:\"identity\",gate_activation:\"relu\"",
     .in = "2x3xf32 [2 1 3 1 2 1] lod[0 1 1 2]; 3x1xf32 [1 9 4]; 1x3xf32 [0 0 1]",
     .want = "-; -; -; 2x1xf32 [7 9] lod[0 1 1 2]"},
    {"gru: the weight is two matrices", &pir_op_gru, .attrs = "origin_mode:true,is_reverse:true",
     .in = "2x6xf32 [.1 .2 .3 .4 .5 .6 -.1 .7 -.3 .9 -.5 1] lod[0 2]; -; 2x6xf32 [.1 .2 .3 .4 .5 .6 .7 .8 .9 "
           "-1 -.9 .8]; 1x6xf32 [0 .1 0 .2 0 .3]",
     .want = "-; -; -; 2x2xf32 [-.042549 .491632 -.242602 .267156] lod[0 2]"},
    {"gru: an unknown activation", &pir_op_gru, .attrs = "activation:\"gelu\"",
     .in = "1x3xf32 [1 2 3] lod[0 1]; -; 1x3xf32 [0 0 0]", .error = "\"gelu\" is not sigmoid"},
    {"gru_unit: one step", &pir_op_gru_unit, .attrs = "activation:0,gate_activation:3",
     .in = "1x3xf32 [2 1 3]; 1x1xf32 [1]; 1x3xf32 [0 0 1]",
     .want = "1x3xf32 [2 1 4]; 1x1xf32 [1]; 1x1xf32 [7]"},
    {"gru_unit: an unknown activation", &pir_op_gru_unit, .attrs = "activation:4",
     .in = "1x3xf32 [2 1 3]; 1x1xf32 [1]; 1x3xf32 [0 0 1]", .error = "outside [0, 3]"},
    {"rnn: training drops out between layers", &pir_op_rnn,
     .attrs = "mode:\"RNN_RELU\",hidden_size:1,num_layers:2,dropout_prob:1.0",
     .in = "1x1x1xf32 [5]; 2x1x1xf32 [0 0]; 1x1xf32 [1], 1x1xf32 [1], 1x1xf32 [1], 1x1xf32 [1], 1xf32 [0], "
           "1xf32 [0], 1xf32 [2], 1xf32 [0]; -; 1xu8 [0]",
     .want = "1x1x1xf32 [2]; -; 2x1x1xf32 [5 2]"},
    {"lstmp: the clipped projection is the state", &pir_op_lstmp,
     .attrs = "use_peepholes:false,cell_clip:5.0,proj_clip:9.0,gate_activation:\"identity\",cell_activation:"
              "\"identity\",candidate_activation:\"identity\"",
     .in = "2x4xf32 [2 3 0 1 -8 1 0 1] lod[0 2]; -; -; 2x4xf32 [1 0 0 0 0 0 0 0]; 1x2xf32 [2 -1]; 1x4xf32 [0 "
           "0 0 0]",
     .want = "2x2xf32 [9 -5 2 -1] lod[0 2]; 2x1xf32 [5 1] lod[0 2]"},
    {"gru: states for fewer sequences", &pir_op_gru,
     .in = "1x3xf32 [1 2 3] lod[0 0 1]; 1x1xf32 [0]; 1x3xf32 [0 0 0]",
     .error = "2 sequences, but h0 is for 1"},
};

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
}
