# ---- Reshaping. ----

- {op: assign, inputs: {x: X}, outputs: {out: Out}}

- op: reshape (reshape2)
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
  inputs: {input: Input}
  outputs: {out: Out}
  int_array:
    starts: {data_type: int, tensor_name: StartsTensor, tensors_name: StartsTensorList}
    ends: {data_type: int, tensor_name: EndsTensor, tensors_name: EndsTensorList}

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
  inputs: {x: X}
  outputs: {out: Out}
  scalar:
    axis: {data_type: int, tensor_name: AxisTensor}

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
