# ---- Indexing. ----

- op: gather
  args: (Tensor x, Tensor index, Scalar axis = 0)
  output: Tensor(out)
  infer_meta: {func: gather, values: gather}
  kernel: {func: gather, cpu: any}
  lod: (x -> out)

- op: gather_nd
  args: (Tensor x, Tensor index)
  output: Tensor(out)
  infer_meta: {func: gather_nd}
  kernel: {func: gather_nd, cpu: any}

- op: index_select
  args: (Tensor x, Tensor index, int axis = 0)
  output: Tensor(out)
  infer_meta: {func: index_select}
  kernel: {func: index_select, cpu: any}
  lod: (x -> out)

- op: index_sample
  args: (Tensor x, Tensor index)
  output: Tensor(out)
  infer_meta: {func: index_sample}
  kernel: {func: index_sample, cpu: any}

- op: take_along_axis
  args: (Tensor arr, Tensor indices, int axis)
  output: Tensor(out)
  infer_meta: {func: take_along_axis}
  kernel: {func: take_along_axis, cpu: any}

- op: take_along_axis_grad
  args: (Tensor arr, Tensor indices, Tensor out_grad, int axis)
  output: Tensor(arr_grad)
  no_need_buffer: arr
  infer_meta: {func: take_along_axis_grad}
  kernel: {func: take_along_axis_grad, cpu: any}

- op: masked_select
  args: (Tensor x, Tensor mask)
  output: Tensor(out)
  infer_meta: {func: masked_select}
  kernel: {func: masked_select, cpu: any}

- op: nonzero
  args: (Tensor condition)
  output: Tensor(out)
  infer_meta: {func: nonzero}
  kernel: {func: nonzero, cpu: any}

- op: one_hot
  args: (Tensor x, Scalar(int) num_classes)
  output: Tensor(out)
  infer_meta: {func: one_hot}
  kernel: {func: one_hot, cpu: any}
  lod: (x -> out)

- op: scatter
  args: (Tensor x, Tensor index, Tensor updates, bool overwrite = true)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: scatter}
  kernel: {func: scatter, cpu: any}
  storage: {updates: (x -> out)}
  lod: (x -> out)

- op: scatter_nd_add
  args: (Tensor x, Tensor index, Tensor updates)
  output: Tensor(out)
  infer_meta: {func: scatter_nd_add}
  kernel: {func: scatter_nd_add, cpu: any}
  storage: {updates: (x -> out)}
  lod: (x -> out)

- op: index_add
  args: (Tensor x, Tensor index, Tensor add_value, int axis = 0)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: index_add}
  kernel: {func: index_add, cpu: any}
  storage: {updates: (x -> out)}
  lod: (x -> out)

- op: index_put
  args: (Tensor x, Tensor[] indices, Tensor value, bool accumulate = false)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: index_put}
  kernel: {func: index_put, cpu: any}
  storage: {updates: (x -> out)}
  lod: (x -> out)

- op: put_along_axis
  args: (Tensor arr, Tensor indices, Tensor values, int axis, str reduce = "assign",
         bool include_self = true)
  output: Tensor(out)
  inplace: (arr -> out)
  infer_meta: {func: put_along_axis}
  kernel: {func: put_along_axis, cpu: any}
  storage: {updates: (arr -> out)}
  lod: (arr -> out)

# ---- Sorting. ----

- op: topk
  args: (Tensor x, Scalar(int) k = 1, int axis = -1, bool largest = true, bool sorted = true)
  output: Tensor(out), Tensor(indices)
  infer_meta: {func: topk}
  kernel: {func: topk, cpu: any}
  lod: (x -> out), (x -> indices)

- op: argsort
  args: (Tensor x, int axis = -1, bool descending = false, bool stable = false)
  output: Tensor(out), Tensor(indices)
  infer_meta: {func: argsort}
  kernel: {func: argsort, cpu: any}
  lod: (x -> out), (x -> indices)

- op: kthvalue
  args: (Tensor x, int k = 1, int axis = -1, bool keepdim = false)
  output: Tensor(out), Tensor(indices)
  infer_meta: {func: kthvalue}
  kernel: {func: kthvalue, cpu: any}

- op: searchsorted
  args: (Tensor sorted_sequence, Tensor values, bool out_int32 = false, bool right = false)
  output: Tensor(out)
  infer_meta: {func: searchsorted}
  kernel: {func: searchsorted, cpu: any}

- op: unique
  args: (Tensor x, bool return_index = false, bool return_inverse = false, bool return_counts = false,
         int[] axis = {}, DataType dtype = DataType::INT64, bool is_sorted = false)
  output: Tensor(out), Tensor(indices), Tensor(inverse), Tensor(counts)
  optional: indices, counts
  infer_meta: {func: unique}
  kernel: {func: unique, cpu: any}

- op: unique_consecutive
  args: (Tensor x, bool return_inverse = false, bool return_counts = false, int[] axis = {},
         DataType dtype = DataType::INT64)
  output: Tensor(out), Tensor(index), Tensor(counts)
  optional: index, counts
  infer_meta: {func: unique_consecutive}
  kernel: {func: unique_consecutive, cpu: any}
