# ---- Reductions and running totals. ----

- op: sum
  args: (Tensor x, IntArray axis = {}, DataType dtype = DataType::UNDEFINED, bool keepdim = false)
  output: Tensor(out)
  infer_meta: {func: sum}
  kernel: {func: sum, data_type: out, cpu: [f32, f64, i32, i64]}

# Its axis is an operand, as Paddle 3.3 reads and writes it. Earlier tables make it an attribute.
- op: mean
  args: (Tensor x, IntArray axis = {}, bool keepdim = false)
  output: Tensor(out)
  infer_meta: {func: reduce_mutable, param: [x, axis, keepdim]}
  kernel: {func: mean, cpu: [f32, f64, i32, i64]}

- op: mean_all
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: reduce_whole, param: [x]}
  kernel: {func: mean_all, cpu: [f32, f64, i32, i64]}

- op: max
  args: (Tensor x, IntArray axis = {}, bool keepdim = false)
  output: Tensor(out)
  infer_meta: {func: reduce_mutable, param: [x, axis, keepdim]}
  kernel: {func: max, cpu: [f32, f64, i32, i64]}

- op: min
  args: (Tensor x, IntArray axis = {}, bool keepdim = false)
  output: Tensor(out)
  infer_meta: {func: reduce_mutable, param: [x, axis, keepdim]}
  kernel: {func: min, cpu: [f32, f64, i32, i64]}

- op: amax
  args: (Tensor x, int64_t[] axis = {}, bool keepdim = false)
  output: Tensor(out)
  infer_meta: {func: reduce, param: [x, axis, keepdim]}
  kernel: {func: amax, cpu: [f32, f64, i32, i64]}

- op: amin
  args: (Tensor x, int64_t[] axis = {}, bool keepdim = false)
  output: Tensor(out)
  infer_meta: {func: reduce, param: [x, axis, keepdim]}
  kernel: {func: amin, cpu: [f32, f64, i32, i64]}

- op: prod
  args: (Tensor x, IntArray axis, bool keepdim, bool reduce_all)
  output: Tensor(out)
  infer_meta: {func: prod}
  kernel: {func: prod, cpu: [f32, f64, i32, i64]}

- op: all
  args: (Tensor x, int64_t[] axis = {}, bool keepdim = false)
  output: Tensor(out)
  infer_meta: {func: reduce_truth, param: [x, axis, keepdim]}
  kernel: {func: all, cpu: any}

- op: any
  args: (Tensor x, int64_t[] axis = {}, bool keepdim = false)
  output: Tensor(out)
  infer_meta: {func: reduce_truth, param: [x, axis, keepdim]}
  kernel: {func: any, cpu: any}

- op: reduce_as
  args: (Tensor x, Tensor target)
  output: Tensor(out)
  no_need_buffer: target
  infer_meta: {func: reduce_as}
  kernel: {func: reduce_as, data_type: out, cpu: [f32, f64, i32, i64]}

- op: logsumexp
  args: (Tensor x, int[] axis = {0}, bool keepdim = false, bool reduce_all = false)
  output: Tensor(out)
  infer_meta: {func: logsumexp}
  kernel: {func: logsumexp, cpu: [f32, f64]}

- op: p_norm
  args: (Tensor x, float porder = 2, int axis = -1, float epsilon = 1.0e-12f, bool keepdim = false,
    bool asvector = false)
  output: Tensor(out)
  infer_meta: {func: p_norm}
  kernel: {func: p_norm, cpu: [f32, f64]}

- op: frobenius_norm
  args: (Tensor x, IntArray axis, bool keep_dim, bool reduce_all)
  output: Tensor(out)
  infer_meta: {func: frobenius_norm}
  kernel: {func: frobenius_norm, cpu: [f32, f64]}

- op: l1_norm
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: reduce_whole, param: [x]}
  kernel: {func: l1_norm, cpu: [f32, f64]}

- op: squared_l2_norm
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: squared_l2_norm}
  kernel: {func: squared_l2_norm, cpu: [f32, f64]}

- op: dist
  args: (Tensor x, Tensor y, float p = 2.0)
  output: Tensor(out)
  infer_meta: {func: dist}
  kernel: {func: dist, cpu: [f32, f64]}

- op: norm
  args: (Tensor x, int axis, float epsilon, bool is_test)
  output: Tensor(out), Tensor(norm)
  infer_meta: {func: norm}
  kernel: {func: norm, cpu: [f32, f64]}

- op: clip_by_norm
  args: (Tensor x, float max_norm)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: clip_by_norm, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)

- op: argmax
  args: (Tensor x, Scalar(int64_t) axis, bool keepdims = false, bool flatten = false,
    DataType dtype = DataType::INT64)
  output: Tensor(out)
  infer_meta: {func: arg_extreme, param: [x, axis, keepdims, flatten, dtype]}
  kernel: {func: argmax, cpu: [f32, f64, i32, i64, i8, u8, b]}

- op: argmin
  args: (Tensor x, Scalar(int64_t) axis, bool keepdims = false, bool flatten = false,
    DataType dtype = DataType::INT64)
  output: Tensor(out)
  infer_meta: {func: arg_extreme, param: [x, axis, keepdims, flatten, dtype]}
  kernel: {func: argmin, cpu: [f32, f64, i32, i64, i8, u8, b]}

- op: cumsum
  args: (Tensor x, Scalar axis = -1, bool flatten = false, bool exclusive = false, bool reverse = false)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: cumsum}
  kernel: {func: cumsum, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)

- op: cumprod
  args: (Tensor x, int dim, bool exclusive = false, bool reverse = false)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: cumprod}
  kernel: {func: cumprod, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)

- op: logcumsumexp
  args: (Tensor x, int axis = -1, bool flatten = false, bool exclusive = false, bool reverse = false)
  output: Tensor(out)
  infer_meta: {func: logcumsumexp}
  kernel: {func: logcumsumexp, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)

- op: cummax
  args: (Tensor x, int axis = -1, DataType dtype = DataType::INT64)
  output: Tensor(out), Tensor(indices)
  infer_meta: {func: running_extreme, param: [x, axis, dtype]}
  kernel: {func: cummax, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)

- op: cummin
  args: (Tensor x, int axis = -1, DataType dtype = DataType::INT64)
  output: Tensor(out), Tensor(indices)
  infer_meta: {func: running_extreme, param: [x, axis, dtype]}
  kernel: {func: cummin, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
