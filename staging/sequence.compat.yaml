# ---- Recurrent layers. ----

- op: rnn
  inputs: {x: Input, pre_state: PreState, weight_list: WeightList, sequence_length: SequenceLength}
  outputs: {out: Out, dropout_state_out: DropoutState, state: State, reserve: Reserve}

- op: lstm
  inputs: {input: Input, h0: H0, c0: C0, weight: Weight, bias: Bias}
  outputs: {hidden: Hidden, cell: Cell, batch_gate: BatchGate, batch_cell_pre_act: BatchCellPreAct}

- op: gru
  inputs: {input: Input, h0: H0, weight: Weight, bias: Bias}
  outputs: {batch_gate: BatchGate, batch_reset_hidden_prev: BatchResetHiddenPrev, batch_hidden: BatchHidden,
            hidden: Hidden}

# ---- Decoding tags and labels. ----

- op: crf_decoding
  inputs: {emission: Emission, transition: Transition, label: Label, length: Length}
  outputs: {viterbi_path: ViterbiPath}

# ---- Sequences, which a LoD cuts out of a tensor's rows. ----

- {op: sequence_pool, inputs: {x: X}, outputs: {out: Out, max_index: MaxIndex}}
