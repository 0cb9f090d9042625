# ---- Recurrent layers. ----

- op: rnn
  args: (Tensor x, Tensor[] pre_state, Tensor[] weight_list, Tensor sequence_length, Tensor dropout_state_in,
         float dropout_prob = 0, bool is_bidirec = false, int input_size = 10, int hidden_size = 100,
         int num_layers = 1, str mode = "RNN_TANH", int seed = 0, bool is_test = false)
  output: Tensor(out), Tensor(dropout_state_out), Tensor[](state){pre_state.size()}, Tensor(reserve)
  optional: sequence_length
  intermediate: reserve
  view: (dropout_state_in -> dropout_state_out)
  infer_meta: {func: rnn}
  kernel: {func: rnn, cpu: [f32, f64], simd: {types: [f32], supports: true, prepare: [weight_list]}}
  storage: {updates: (dropout_state_in -> dropout_state_out)}

- op: lstm
  args: (Tensor input, Tensor h0, Tensor c0, Tensor weight, Tensor bias, bool use_peepholes = true,
         bool is_reverse = false, bool is_test = false, str gate_activation = "sigmoid",
         str cell_activation = "tanh", str candidate_activation = "tanh")
  output: Tensor(hidden), Tensor(cell), Tensor(batch_gate), Tensor(batch_cell_pre_act)
  optional: h0, c0
  intermediate: batch_gate, batch_cell_pre_act
  infer_meta: {func: lstm}
  kernel: {func: lstm, cpu: [f32, f64]}
  lod: (input -> hidden), (input -> cell)

- op: gru
  args: (Tensor input, Tensor h0, Tensor weight, Tensor bias, str activation = "tanh",
         str gate_activation = "sigmoid", bool is_reverse = false, bool origin_mode = false, bool is_test = false)
  output: Tensor(batch_gate), Tensor(batch_reset_hidden_prev), Tensor(batch_hidden), Tensor(hidden)
  optional: h0, bias
  intermediate: batch_gate, batch_reset_hidden_prev, batch_hidden
  infer_meta: {func: gru}
  kernel: {func: gru, cpu: [f32, f64]}
  lod: (input -> hidden)

# ---- Decoding tags and labels. ----

- op: crf_decoding
  args: (Tensor emission, Tensor transition, Tensor label, Tensor length)
  output: Tensor(viterbi_path)
  optional: label, length
  infer_meta: {func: crf_decoding}
  kernel: {func: crf_decoding, cpu: [f32, f64]}
  lod: (emission -> viterbi_path)

# ---- Sequences, which a LoD cuts out of a tensor's rows. ----

- op: sequence_pool
  args: (Tensor x, bool is_test = false, str pooltype = "AVERAGE", float pad_value = 0)
  output: Tensor(out), Tensor(max_index)
  intermediate: max_index
  infer_meta: {func: sequence_pool}
  kernel: {func: sequence_pool, cpu: [f32, f64]}
