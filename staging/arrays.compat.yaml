# ---- Tensor arrays, and the ends of branches. ----

- {op: create_array, legacy: false}
- {op: assign_array (assign), variant: true, inputs: {x: X}, outputs: {out: Out}}
- {op: array_write_ (write_to_array), inputs: {x: X, i: I}, outputs: {out: Out}}
- {op: array_read (read_from_array), inputs: {array: X, i: I}, outputs: {out: Out}}
- {op: array_length (lod_array_length), inputs: {x: X}, outputs: {out: Out}}
- {op: array_to_tensor (tensor_array_to_tensor), inputs: {x: X}, outputs: {out: Out, out_index: OutIndex}}

- op: slice_array (slice)
  variant: true
  inputs: {input: Input}
  outputs: {out: Out}
  int_array:
    starts: {data_type: int, tensor_name: StartsTensor, tensors_name: StartsTensorList}
    ends: {data_type: int, tensor_name: EndsTensor, tensors_name: EndsTensorList}

- op: slice_array_dense (slice)
  variant: true
  inputs: {input: Input}
  outputs: {out: Out}
  int_array:
    starts: {data_type: int, tensor_name: StartsTensor, tensors_name: StartsTensorList}

- {op: select_input, inputs: {cond: Mask, inputs: X}, outputs: {out: Out}}
- {op: select_output, inputs: {cond: Mask, x: X}, outputs: {out: Out}}

- {op: array_pop, legacy: false}
