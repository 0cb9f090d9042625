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

- op: assign_out_
  args: (Tensor x, Tensor output)
  output: Tensor(out)
  inplace: (output -> out)
  no_need_buffer: output
  infer_meta: {func: unchanged, param: [x]}
  storage: {aliases: (x -> out)}
  lod: (x -> out)

- op: share_data_
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  storage: {aliases: (x -> out)}
  lod: (x -> out)

- op: memcpy
  args: (Tensor x, int dst_place_type = 0)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  storage: {aliases: (x -> out)}
  lod: (x -> out)

- op: memcpy_d2h
  args: (Tensor x, int dst_place_type = 0)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  storage: {aliases: (x -> out)}
  lod: (x -> out)

- op: memcpy_h2d
  args: (Tensor x, int dst_place_type = 0)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  storage: {aliases: (x -> out)}
  lod: (x -> out)

- op: reshape
  args: (Tensor x, IntArray shape)
  output: Tensor(out)
  inplace: (x -> out)
  view: (x -> out)
  infer_meta: {func: reshape}
  storage: {aliases: (x -> out)}
  lod: (x -> out)

- op: reshape_grad
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  no_need_buffer: x
  infer_meta: {func: reshape_grad}
  storage: {aliases: (out_grad -> x_grad)}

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
  kernel: {func: transpose, cpu: any, simd: {types: [f32]}}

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

- op: slice_grad
  args: (Tensor input, Tensor out_grad, int64_t[] axes, IntArray starts, IntArray ends,
         int64_t[] infer_flags = {}, int64_t[] decrease_axis = {})
  output: Tensor(input_grad)
  no_need_buffer: input
  infer_meta: {func: slice_grad}
  kernel: {func: slice_grad, cpu: any}

- op: strided_slice
  args: (Tensor x, int[] axes, IntArray starts, IntArray ends, IntArray strides)
  output: Tensor(out)
  infer_meta: {func: strided_slice, values: strided_slice}
  kernel: {func: strided_slice, cpu: any}
  lod: (x -> out)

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

- op: concat_grad
  args: (Tensor[] x, Tensor out_grad, Scalar axis = 0)
  output: Tensor[](x_grad)
  no_need_buffer: x
  infer_meta: {func: concat_grad}
  kernel: {func: concat_grad, cpu: any}

- op: partial_concat
  args: (Tensor[] x, int start_index = 0, int length = -1)
  output: Tensor(out)
  infer_meta: {func: partial_concat}
  kernel: {func: partial_concat, cpu: any}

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

- op: unbind
  args: (Tensor input, int axis = 0)
  output: Tensor[](out)
  infer_meta: {func: unstack, param: [input, axis]}
  kernel: {func: unstack, param: [input, axis], cpu: any}

- op: unstack
  args: (Tensor x, int axis = 0, int num = 0)
  output: Tensor[](out)
  infer_meta: {func: unstack, param: [x, axis]}
  kernel: {func: unstack, param: [x, axis], cpu: any}

# ---- Repeating. ----

- op: expand
  args: (Tensor x, IntArray shape = {})
  output: Tensor(out)
  infer_meta: {func: expand}
  kernel: {func: expand, param: [x], cpu: any}
  lod: (x -> out)

- op: expand_as
  args: (Tensor x, Tensor y, int[] target_shape = {})
  output: Tensor(out)
  optional: y
  no_need_buffer: y
  infer_meta: {func: expand_as}
  kernel: {func: expand, param: [x], cpu: any}
  lod: (x -> out)

- op: tile
  args: (Tensor x, IntArray repeat_times = {})
  output: Tensor(out)
  infer_meta: {func: tile}
  kernel: {func: tile, cpu: any}
  lod: (x -> out)

- op: meshgrid
  args: (Tensor[] inputs)
  output: Tensor[](out)
  infer_meta: {func: meshgrid}
  kernel: {func: meshgrid, cpu: any}

- op: broadcast_tensors
  args: (Tensor[] input)
  output: Tensor[](out)
  infer_meta: {func: broadcast_tensors}
  kernel: {func: broadcast_tensors, cpu: any}

- op: repeat_interleave
  args: (Tensor x, int repeats, int axis = 0)
  output: Tensor(out)
  infer_meta: {func: repeat_interleave}
  kernel: {func: repeat_interleave, cpu: any}

- op: repeat_interleave_with_tensor_index
  args: (Tensor x, Tensor repeats, int axis = 0)
  output: Tensor(out)
  infer_meta: {func: repeat_interleave_with_tensor_index}
  kernel: {func: repeat_interleave_with_tensor_index, cpu: any}

# ---- Rearranging. ----

- op: flip
  args: (Tensor x, int[] axis)
  output: Tensor(out)
  infer_meta: {func: flip}
  kernel: {func: flip, cpu: any}
  lod: (x -> out)

- op: reverse
  args: (Tensor x, IntArray axis)
  output: Tensor(out)
  infer_meta: {func: reverse}
  kernel: {func: reverse, cpu: any}

- op: roll
  args: (Tensor x, IntArray shifts = {}, int64_t[] axis = {})
  output: Tensor(out)
  infer_meta: {func: roll}
  kernel: {func: roll, cpu: any}
  lod: (x -> out)

- op: pixel_shuffle
  args: (Tensor x, int upscale_factor = 1, str data_format = "NCHW")
  output: Tensor(out)
  infer_meta: {func: pixel_shuffle}
  kernel: {func: pixel_shuffle, cpu: any}
  layout: data_format

- op: pixel_unshuffle
  args: (Tensor x, int downscale_factor = 1, str data_format = "NCHW")
  output: Tensor(out)
  infer_meta: {func: pixel_unshuffle}
  kernel: {func: pixel_unshuffle, cpu: any}
  layout: data_format

- op: channel_shuffle
  args: (Tensor x, int groups = 1, str data_format = "NCHW")
  output: Tensor(out)
  infer_meta: {func: channel_shuffle}
  kernel: {func: channel_shuffle, cpu: any}
  layout: data_format

- op: temporal_shift
  args: (Tensor x, int seg_num, float shift_ratio = 0.25, str data_format = "NCHW")
  output: Tensor(out)
  infer_meta: {func: temporal_shift}
  kernel: {func: temporal_shift, cpu: any}
  layout: data_format
  lod: (x -> out)

- op: diag
  args: (Tensor x, int offset = 0, float padding_value = 0)
  output: Tensor(out)
  infer_meta: {func: diag}
  kernel: {func: diag, cpu: any}

- op: diagonal
  args: (Tensor x, int offset = 0, int axis1 = 0, int axis2 = 1)
  output: Tensor(out)
  infer_meta: {func: diagonal}
  kernel: {func: diagonal, cpu: any}

- op: diag_embed
  args: (Tensor input, int offset = 0, int dim1 = -2, int dim2 = -1)
  output: Tensor(out)
  infer_meta: {func: diag_embed}
  kernel: {func: diag_embed, cpu: any}

- op: tril
  args: (Tensor x, int diagonal = 0)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: triangle, param: [x]}
  kernel: {func: tril, cpu: any}
  storage: {updates: (x -> out)}
  lod: (x -> out)

- op: triu
  args: (Tensor x, int diagonal = 0)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: triangle, param: [x]}
  kernel: {func: triu, cpu: any}
  storage: {updates: (x -> out)}
  lod: (x -> out)

# ---- Padding and cropping. ----

- op: pad
  args: (Tensor x, int[] paddings, Scalar pad_value = 0.0)
  output: Tensor(out)
  infer_meta: {func: pad}
  kernel: {func: pad, cpu: any}
  lod: (x -> out)

- op: pad3d
  args: (Tensor x, IntArray paddings, str mode = "constant", float pad_value = 0, str data_format = "NCDHW")
  output: Tensor(out)
  infer_meta: {func: pad3d}
  kernel: {func: pad3d, cpu: any}
  lod: (x -> out)

- op: crop
  args: (Tensor x, IntArray shape = {}, IntArray offsets = {})
  output: Tensor(out)
  infer_meta: {func: crop}
  kernel: {func: crop, cpu: any}
