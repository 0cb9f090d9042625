# ---- Tensor arrays, and the ends of branches. ----

- op: create_array
  args: (DataType dtype = DataType::FLOAT32)
  output: Tensor(out)
  infer_meta: {func: create_array}
  kernel: {func: create_array, cpu: any}

- op: assign_array
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  arrays: x
  infer_meta: {func: unchanged, param: [x]}
  storage: {aliases: (x -> out)}

- op: array_write_
  args: (Tensor array, Tensor x, Tensor i)
  output: Tensor(out)
  inplace: (array -> out)
  arrays: array
  infer_meta: {func: array_write}
  kernel: {func: array_write, cpu: any}
  storage: {updates: (array -> out)}

- op: array_read
  args: (Tensor array, Tensor i)
  output: Tensor(out)
  arrays: array
  infer_meta: {func: array_read}
  kernel: {func: array_read, cpu: any}

- op: array_pop
  args: (Tensor input, int index = -1)
  output: Tensor(array_out), Tensor(out)
  inplace: (input -> array_out)
  arrays: input
  infer_meta: {func: array_pop}
  kernel: {func: array_pop, cpu: any}
  storage: {updates: (input -> array_out)}

- op: array_length
  args: (Tensor x)
  output: Tensor(out)
  arrays: x
  infer_meta: {func: array_length}
  kernel: {func: array_length, cpu: any}

- op: array_to_tensor
  args: (Tensor x, int axis = 0, bool use_stack = false)
  output: Tensor(out), Tensor(out_index)
  arrays: x
  infer_meta: {func: array_to_tensor}
  kernel: {func: array_to_tensor, cpu: any}

- op: slice_array
  args: (Tensor input, IntArray starts, IntArray ends)
  output: Tensor(out)
  arrays: input
  infer_meta: {func: slice_array}
  kernel: {func: slice_array, cpu: any}

- op: slice_array_dense
  args: (Tensor input, IntArray starts)
  output: Tensor(out)
  arrays: input
  infer_meta: {func: slice_array_dense}
  kernel: {func: slice_array_dense, cpu: any}

- op: select_input
  args: (Tensor cond, Tensor[] inputs)
  output: Tensor(out)
  arrays: inputs
  variadic: true
  infer_meta: {func: select_input}
  kernel: {func: select_input, cpu: any}

- op: select_output
  args: (Tensor cond, Tensor x)
  output: Tensor[](out)
  arrays: x
  variadic: true
  infer_meta: {func: select_output}
  kernel: {func: select_output, cpu: any}
