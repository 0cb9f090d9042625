# ---- Reshaping. ----

- {op: assign, inputs: {x: X}, outputs: {out: Out}}
- {op: assign_out_, legacy: false}
- {op: share_data_ (share_data), inputs: {x: X}, outputs: {out: Out}}
- {op: memcpy, inputs: {x: X}, outputs: {out: Out}}
- {op: memcpy_d2h, inputs: {x: X}, outputs: {out: Out}}
- {op: memcpy_h2d, inputs: {x: X}, outputs: {out: Out}}

- op: reshape (reshape2)
  backward: reshape_grad (reshape2_grad)
  also: [reshape]
  inputs: {x: X}
  outputs: {out: Out}
  int_array:
    shape: {data_type: int, tensor_name: Shape, tensors_name: ShapeTensor}
  extra: {outputs: [XShape]}

- op: squeeze (squeeze2)
  also: [squeeze]
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: axes}
  int_array:
    axis: {data_type: int, support_tensor: true}
  extra: {outputs: [XShape]}

- op: unsqueeze (unsqueeze2)
  also: [unsqueeze]
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: axes}
  int_array:
    axis: {data_type: int, tensor_name: AxesTensor, tensors_name: AxesTensorList}
  extra: {outputs: [XShape]}

- op: flatten (flatten_contiguous_range)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {outputs: [XShape]}

- op: transpose (transpose2)
  also: [transpose]
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {perm: axis}
  extra: {outputs: [XShape]}

- {op: shape, inputs: {input: Input}, outputs: {out: Out}}
- {op: shape64, legacy: false}
- {op: numel (size), inputs: {x: Input}, outputs: {size: Out}}
- {op: is_empty, inputs: {x: X}, outputs: {out: Out}}

# ---- Slicing. ----

- op: slice
  backward: slice_grad
  inputs: {input: Input}
  outputs: {out: Out}
  int_array:
    starts: {data_type: int, tensor_name: StartsTensor, tensors_name: StartsTensorList}
    ends: {data_type: int, tensor_name: EndsTensor, tensors_name: EndsTensorList}

- op: strided_slice
  inputs: {x: Input}
  outputs: {out: Out}
  int_array:
    starts: {data_type: int, tensor_name: StartsTensor, tensors_name: StartsTensorList}
    ends: {data_type: int, tensor_name: EndsTensor, tensors_name: EndsTensorList}
    strides: {data_type: int, tensor_name: StridesTensor, tensors_name: StridesTensorList}

- op: set_value
  inputs: {x: Input}
  outputs: {out: Out}
  int_array:
    starts: {data_type: int64_t, tensors_name: StartsTensorList}
    ends: {data_type: int64_t, tensors_name: EndsTensorList}
    steps: {data_type: int64_t, tensors_name: StepsTensorList}

- op: set_value_with_tensor (set_value)
  variant: true
  inputs: {x: Input, values: ValueTensor}
  outputs: {out: Out}
  int_array:
    starts: {data_type: int64_t, tensors_name: StartsTensorList}
    ends: {data_type: int64_t, tensors_name: EndsTensorList}
    steps: {data_type: int64_t, tensors_name: StepsTensorList}

# ---- Joining and splitting. ----

- op: concat
  backward: concat_grad
  inputs: {x: X}
  outputs: {out: Out}
  scalar:
    axis: {data_type: int, tensor_name: AxisTensor}

- {op: partial_concat, inputs: {x: X}, outputs: {out: Out}}
- {op: unbind, inputs: {input: X}, outputs: {out: Out}}
- {op: unstack, inputs: {x: X}, outputs: {out: Y}}
- {op: stack, inputs: {x: X}, outputs: {out: Y}}

- op: split
  inputs: {x: X}
  outputs: {out: Out}
  int_array:
    sections: {data_type: int, tensors_name: SectionsTensorList}
  scalar:
    axis: {data_type: int, tensor_name: AxisTensor}

- op: split_with_num (split)
  variant: true
  inputs: {x: X}
  outputs: {out: Out}
  scalar:
    axis: {data_type: int, tensor_name: AxisTensor}

# ---- Repeating. ----

- op: expand (expand_v2)
  inputs: {x: X}
  outputs: {out: Out}
  int_array:
    shape: {data_type: int, tensor_name: Shape, tensors_name: expand_shapes_tensor}

- op: tile
  inputs: {x: X}
  outputs: {out: Out}
  int_array:
    repeat_times: {data_type: int, tensor_name: RepeatTimes, tensors_name: repeat_times_tensor}

- {op: expand_as (expand_as_v2), inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: meshgrid, inputs: {inputs: X}, outputs: {out: Out}}
- {op: broadcast_tensors, inputs: {input: X}, outputs: {out: Out}}
- {op: repeat_interleave, inputs: {x: X}, outputs: {out: Out}, attrs: {repeats: Repeats, axis: dim}}

- op: repeat_interleave_with_tensor_index (repeat_interleave)
  inputs: {x: X, repeats: RepeatsTensor}
  outputs: {out: Out}
  attrs: {axis: dim}
  variant: true

# ---- Rearranging. ----

- op: reverse
  inputs: {x: X}
  outputs: {out: Out}
  int_array:
    axis: {data_type: int, support_tensor: true}

- op: roll
  inputs: {x: X}
  outputs: {out: Out}
  int_array:
    shifts: {data_type: int64_t, tensor_name: ShiftsTensor}

- {op: flip, inputs: {x: X}, outputs: {out: Out}}
- {op: pixel_shuffle, inputs: {x: X}, outputs: {out: Out}}
- {op: pixel_unshuffle, inputs: {x: X}, outputs: {out: Out}}
- {op: channel_shuffle, inputs: {x: X}, outputs: {out: Out}}
- {op: temporal_shift, inputs: {x: X}, outputs: {out: Out}}
- {op: diag (diag_v2), inputs: {x: X}, outputs: {out: Out}}
- {op: diagonal, inputs: {x: Input}, outputs: {out: Out}}
- {op: diag_embed, inputs: {input: Input}, outputs: {out: Out}}
- {op: tril (tril_triu), inputs: {x: X}, outputs: {out: Out}, variant: true}
- {op: triu (tril_triu), inputs: {x: X}, outputs: {out: Out}}

# ---- Padding and cropping. ----

- op: pad
  inputs: {x: X}
  outputs: {out: Out}
  scalar:
    pad_value: {data_type: float, support_tensor: true}

- op: pad3d
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {pad_value: value}
  int_array:
    paddings: {data_type: int, tensor_name: Paddings}

- op: crop (crop_tensor)
  inputs: {x: X}
  outputs: {out: Out}
  int_array:
    shape: {data_type: int, tensor_name: Shape, tensors_name: ShapeTensor}
    offsets: {data_type: int, tensor_name: Offsets, tensors_name: OffsetsTensor}
