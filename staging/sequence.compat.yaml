# ---- Recurrent layers. ----

- op: rnn
  inputs: {x: Input, pre_state: PreState, weight_list: WeightList, sequence_length: SequenceLength}
  outputs: {out: Out, dropout_state_out: DropoutState, state: State, reserve: Reserve}

- op: lstm
  inputs: {input: Input, h0: H0, c0: C0, weight: Weight, bias: Bias}
  outputs: {hidden: Hidden, cell: Cell, batch_gate: BatchGate, batch_cell_pre_act: BatchCellPreAct}

- op: lstmp
  inputs: {input: Input, h0: H0, c0: C0, weight: Weight, proj_weight: ProjWeight, bias: Bias}
  outputs: {projection: Projection, cell: Cell, batch_gate: BatchGate, batch_cell_pre_act: BatchCellPreAct,
            batch_hidden: BatchHidden}

- op: gru
  inputs: {input: Input, h0: H0, weight: Weight, bias: Bias}
  outputs: {batch_gate: BatchGate, batch_reset_hidden_prev: BatchResetHiddenPrev, batch_hidden: BatchHidden,
            hidden: Hidden}

- op: gru_unit
  inputs: {input: Input, hidden_prev: HiddenPrev, weight: Weight, bias: Bias}
  outputs: {gate: Gate, reset_hidden_prev: ResetHiddenPrev, hidden: Hidden}

# ---- Decoding tags and labels. ----

- op: crf_decoding
  inputs: {emission: Emission, transition: Transition, label: Label, length: Length}
  outputs: {viterbi_path: ViterbiPath}

- op: viterbi_decode
  inputs: {potentials: Input, transition_params: Transition, lengths: Length}
  outputs: {scores: Scores, path: Path}

- op: ctc_align
  inputs: {input: Input, input_length: InputLength}
  outputs: {output: Output, output_length: OutputLength}

- {op: gather_tree, inputs: {ids: Ids, parents: Parents}, outputs: {out: Out}}

# ---- Sequences, which a LoD cuts out of a tensor's rows. ----

- {op: sequence_pool, inputs: {x: X}, outputs: {out: Out, max_index: MaxIndex}}
- {op: sequence_softmax, inputs: {x: X}, outputs: {out: Out}}
- {op: row_conv, inputs: {x: X, filter: Filter}, outputs: {out: Out}}
- {op: im2sequence, inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: lod_reset, inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: sequence_expand, inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: sequence_expand_as, inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: sequence_concat, inputs: {x: X}, outputs: {out: Out}}
- {op: sequence_pad, inputs: {x: X, pad_value: PadValue}, outputs: {out: Out, length: Length}}
- {op: sequence_unpad, inputs: {x: X, length: Length}, outputs: {out: Out}}
- {op: sequence_reverse, inputs: {x: X}, outputs: {out: Y}}
- {op: sequence_reshape, inputs: {x: X}, outputs: {out: Out}}
- {op: sequence_slice, inputs: {x: X, offset: Offset, length: Length}, outputs: {out: Out}}
- {op: sequence_erase, inputs: {x: X}, outputs: {out: Out}}
- {op: sequence_enumerate, inputs: {x: X}, outputs: {out: Out}}

- op: sequence_conv
  inputs: {x: X, padding_data: PaddingData, filter: Filter}
  attrs: {context_length: contextLength, padding_trainable: paddingTrainable, context_start: contextStart,
          context_stride: contextStride}
  outputs: {out: Out}

- op: sequence_mask
  inputs: {x: X}
  attrs: {max_len: maxlen}
  outputs: {y: Y}
  scalar: {max_len: {data_type: int, tensor_name: MaxLenTensor}}
  defaults: {max_len: -1}
