# ---- Reshaping. ----

- op: assign
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  storage: {aliases: (x -> out)}
  lod: (x -> out)
  layout: elementwise
  arrays: x

- op: reshape
  args: (Tensor x, IntArray shape)
  output: Tensor(out)
  inplace: (x -> out)
  view: (x -> out)
  infer_meta: {func: reshape}
  storage: {aliases: (x -> out)}
  lod: (x -> out)

- op: squeeze
  args: (Tensor x, IntArray axis = {})
  output: Tensor(out)
  inplace: (x -> out)
  view: (x -> out)
  infer_meta: {func: squeeze}
  storage: {aliases: (x -> out)}
  lod: (x -> out)

- op: unsqueeze
  args: (Tensor x, IntArray axis = {})
  output: Tensor(out)
  inplace: (x -> out)
  view: (x -> out)
  infer_meta: {func: unsqueeze}
  storage: {aliases: (x -> out)}
  lod: (x -> out)

- op: flatten
  args: (Tensor x, int start_axis = 1, int stop_axis = 1)
  output: Tensor(out)
  inplace: (x -> out)
  view: (x -> out)
  infer_meta: {func: flatten}
  storage: {aliases: (x -> out)}
  lod: (x -> out)

- op: transpose
  args: (Tensor x, int[] perm)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: transpose}
  kernel: {func: transpose, cpu: any}

- op: shape
  args: (Tensor input)
  output: Tensor(out)
  no_need_buffer: input
  infer_meta: {func: shape, values: shape}
  kernel: {func: shape, param: [input], cpu: any}

- op: shape64
  args: (Tensor input)
  output: Tensor(out)
  no_need_buffer: input
  infer_meta: {func: shape64, values: shape64}
  kernel: {func: shape, param: [input], cpu: any}

- op: numel
  args: (Tensor x)
  output: Tensor(size)
  no_need_buffer: x
  infer_meta: {func: numel, values: numel}
  kernel: {func: numel, cpu: any}

- op: is_empty
  args: (Tensor x)
  output: Tensor(out)
  no_need_buffer: x
  infer_meta: {func: is_empty}
  kernel: {func: is_empty, cpu: any}

# ---- Slicing. ----

- op: slice
  args: (Tensor input, int64_t[] axes, IntArray starts, IntArray ends, int64_t[] infer_flags = {},
         int64_t[] decrease_axis = {})
  output: Tensor(out)
  infer_meta: {func: slice, values: slice}
  kernel: {func: slice, cpu: any}
  lod: (input -> out)

- op: set_value
  args: (Tensor x, IntArray starts = {}, IntArray ends = {}, IntArray steps = {}, int64_t[] axes = {},
         int64_t[] decrease_axes = {}, int64_t[] none_axes = {}, int64_t[] shape = {}, Scalar[] values = {})
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: set_value}
  kernel: {func: set_value, cpu: any}
  storage: {updates: (x -> out)}
  lod: (x -> out)

- op: set_value_with_tensor
  args: (Tensor x, Tensor values, IntArray starts = {}, IntArray ends = {}, IntArray steps = {},
         int64_t[] axes = {}, int64_t[] decrease_axes = {}, int64_t[] none_axes = {})
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: set_value_with_tensor}
  kernel: {func: set_value_with_tensor, cpu: any}
  storage: {updates: (x -> out)}
  lod: (x -> out)

# ---- Joining and splitting. ----

- op: concat
  args: (Tensor[] x, Scalar axis = 0)
  output: Tensor(out)
  infer_meta: {func: concat, values: concat}
  kernel: {func: concat, cpu: any}
  lod: (x -> out)
  layout: axis

- op: stack
  args: (Tensor[] x, int axis = 0)
  output: Tensor(out)
  infer_meta: {func: stack, values: stack}
  kernel: {func: stack, cpu: any}
  lod: (x -> out)

- op: split
  args: (Tensor x, IntArray sections = {}, Scalar(int) axis = 0)
  output: Tensor[](out)
  infer_meta: {func: split}
  kernel: {func: split, param: [x, axis], cpu: any}
  lod: (x -> out)
  layout: axis

- op: split_with_num
  args: (Tensor x, int num, Scalar(int) axis = 0)
  output: Tensor[](out)
  infer_meta: {func: split_with_num}
  kernel: {func: split, param: [x, axis], cpu: any}
  lod: (x -> out)
  layout: axis
