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
  effects: random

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

- op: lstmp
  dialect: pirogue
  args: (Tensor input, Tensor h0, Tensor c0, Tensor weight, Tensor proj_weight, Tensor bias,
         bool use_peepholes = true, bool is_reverse = false, float cell_clip = 0, float proj_clip = 0,
         str gate_activation = "sigmoid", str cell_activation = "tanh", str candidate_activation = "tanh",
         str proj_activation = "tanh")
  output: Tensor(projection), Tensor(cell), Tensor(batch_gate), Tensor(batch_cell_pre_act), Tensor(batch_hidden)
  optional: h0, c0
  intermediate: batch_gate, batch_cell_pre_act, batch_hidden
  infer_meta: {func: lstmp}
  kernel: {func: lstmp, cpu: [f32, f64]}
  lod: (input -> projection), (input -> cell)

- op: gru
  args: (Tensor input, Tensor h0, Tensor weight, Tensor bias, str activation = "tanh",
         str gate_activation = "sigmoid", bool is_reverse = false, bool origin_mode = false, bool is_test = false)
  output: Tensor(batch_gate), Tensor(batch_reset_hidden_prev), Tensor(batch_hidden), Tensor(hidden)
  optional: h0, bias
  intermediate: batch_gate, batch_reset_hidden_prev, batch_hidden
  infer_meta: {func: gru}
  kernel: {func: gru, cpu: [f32, f64]}
  lod: (input -> hidden)

- op: gru_unit
  args: (Tensor input, Tensor hidden_prev, Tensor weight, Tensor bias, int activation = 2, int gate_activation = 1,
         bool origin_mode = false)
  output: Tensor(gate), Tensor(reset_hidden_prev), Tensor(hidden)
  optional: bias
  intermediate: gate, reset_hidden_prev
  infer_meta: {func: gru_unit}
  kernel: {func: gru_unit, cpu: [f32, f64]}

# ---- Decoding tags and labels. ----

- op: crf_decoding
  args: (Tensor emission, Tensor transition, Tensor label, Tensor length)
  output: Tensor(viterbi_path)
  optional: label, length
  infer_meta: {func: crf_decoding}
  kernel: {func: crf_decoding, cpu: [f32, f64]}
  lod: (emission -> viterbi_path)

- op: viterbi_decode
  args: (Tensor potentials, Tensor transition_params, Tensor lengths, bool include_bos_eos_tag = true)
  output: Tensor(scores), Tensor(path)
  infer_meta: {func: viterbi_decode}
  kernel: {func: viterbi_decode, cpu: [f32, f64]}

- op: ctc_align
  args: (Tensor input, Tensor input_length, int blank = 0, bool merge_repeated = true, int padding_value = 0)
  output: Tensor(output), Tensor(output_length)
  optional: input_length, output_length
  infer_meta: {func: ctc_align}
  kernel: {func: ctc_align, cpu: any}

- op: gather_tree
  args: (Tensor ids, Tensor parents)
  output: Tensor(out)
  infer_meta: {func: gather_tree}
  kernel: {func: gather_tree, cpu: any}

# ---- Sequences, which a LoD cuts out of a tensor's rows. ----

- op: sequence_pool
  args: (Tensor x, bool is_test = false, str pooltype = "AVERAGE", float pad_value = 0)
  output: Tensor(out), Tensor(max_index)
  intermediate: max_index
  infer_meta: {func: sequence_pool}
  kernel: {func: sequence_pool, cpu: [f32, f64]}

- op: sequence_softmax
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: sequence_softmax}
  kernel: {func: sequence_softmax, cpu: [f32, f64]}
  lod: (x -> out)
  storage: {reuses: (x -> out)}

- op: sequence_conv
  args: (Tensor x, Tensor padding_data, Tensor filter, int context_length, bool padding_trainable = false,
         int context_start = 0, int context_stride = 1)
  output: Tensor(out)
  optional: padding_data
  infer_meta: {func: sequence_conv}
  kernel: {func: sequence_conv, cpu: [f32, f64]}
  lod: (x -> out)

- op: row_conv
  args: (Tensor x, Tensor filter)
  output: Tensor(out)
  infer_meta: {func: row_conv}
  kernel: {func: row_conv, cpu: [f32, f64]}
  lod: (x -> out)

- op: im2sequence
  args: (Tensor x, Tensor y, int[] kernels, int[] strides = {1, 1}, int[] paddings = {0, 0, 0, 0},
         int[] out_stride = {1, 1})
  output: Tensor(out)
  optional: y
  infer_meta: {func: im2sequence}
  kernel: {func: im2sequence, cpu: [f32, f64]}

- op: lod_reset
  args: (Tensor x, Tensor y, int[] target_lod = {}, bool append = false)
  output: Tensor(out)
  optional: y
  inplace: (x -> out)
  infer_meta: {func: lod_reset}
  kernel: {func: lod_reset, cpu: any}
  storage: {updates: (x -> out)}

- op: sequence_mask
  args: (Tensor x, Scalar(int) max_len, DataType out_dtype)
  output: Tensor(y)
  infer_meta: {func: sequence_mask}
  kernel: {func: sequence_mask, cpu: any}

- op: sequence_expand
  args: (Tensor x, Tensor y, int ref_level = -1)
  output: Tensor(out)
  infer_meta: {func: sequence_expand}
  kernel: {func: sequence_expand, cpu: any}

- op: sequence_expand_as
  dialect: pirogue
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: sequence_expand_as}
  kernel: {func: sequence_expand_as, cpu: any}
  lod: (y -> out)

- op: sequence_concat
  dialect: pirogue
  args: (Tensor[] x)
  output: Tensor(out)
  infer_meta: {func: sequence_concat}
  kernel: {func: sequence_concat, cpu: any}

- op: sequence_pad
  dialect: pirogue
  args: (Tensor x, Tensor pad_value, int padded_length = -1)
  output: Tensor(out), Tensor(length)
  infer_meta: {func: sequence_pad}
  kernel: {func: sequence_pad, cpu: any}

- op: sequence_unpad
  dialect: pirogue
  args: (Tensor x, Tensor length)
  output: Tensor(out)
  infer_meta: {func: sequence_unpad}
  kernel: {func: sequence_unpad, cpu: any}

- op: sequence_reverse
  dialect: pirogue
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: sequence_reverse}
  kernel: {func: sequence_reverse, cpu: any}
  lod: (x -> out)

- op: sequence_reshape
  dialect: pirogue
  args: (Tensor x, int new_dim)
  output: Tensor(out)
  infer_meta: {func: sequence_reshape}
  kernel: {func: sequence_reshape, cpu: any}

- op: sequence_slice
  dialect: pirogue
  args: (Tensor x, Tensor offset, Tensor length)
  output: Tensor(out)
  infer_meta: {func: sequence_slice}
  kernel: {func: sequence_slice, cpu: any}

- op: sequence_erase
  dialect: pirogue
  args: (Tensor x, int[] tokens = {})
  output: Tensor(out)
  infer_meta: {func: sequence_erase}
  kernel: {func: sequence_erase, cpu: any}

- op: sequence_enumerate
  dialect: pirogue
  args: (Tensor x, int win_size, int pad_value = 0)
  output: Tensor(out)
  infer_meta: {func: sequence_enumerate}
  kernel: {func: sequence_enumerate, cpu: any}
  lod: (x -> out)
