# ---- Constant and random tensors. ----

- op: full
  args: (IntArray shape, Scalar(double) value, DataType dtype = DataType::FLOAT32, Place place = CPUPlace())
  output: Tensor(out)
  infer_meta: {func: shaped, param: [shape, dtype], values: full}
  kernel: {func: full, param: [value], cpu: any}

- op: full_
  args: (Tensor output, IntArray shape, Scalar(double) value, DataType dtype = DataType::FLOAT32,
    Place place = CPUPlace())
  output: Tensor(out)
  no_need_buffer: output
  inplace: (output -> out)
  infer_meta: {func: shaped, param: [shape, dtype]}
  kernel: {func: full, param: [value], cpu: any}

- op: full_int_array
  args: (int64_t[] value, DataType dtype = DataType::FLOAT32, Place place = CPUPlace())
  output: Tensor(out)
  infer_meta: {func: full_int_array, values: full_int_array}
  kernel: {func: full_int_array, cpu: any}

- op: full_with_tensor
  args: (Tensor value, IntArray shape, DataType dtype = DataType::FLOAT32)
  output: Tensor(out)
  infer_meta: {func: full_with_tensor, values: full_with_tensor}
  kernel: {func: full_of_element, param: [value], cpu: any}

- op: full_like
  args: (Tensor x, Scalar value, DataType dtype = DataType::UNDEFINED, Place place = {})
  output: Tensor(out)
  no_need_buffer: x
  infer_meta: {func: like, param: [x, dtype], values: full_like}
  kernel: {func: full_of_element, param: [value], cpu: any}
  lod: (x -> out)
  layout: elementwise

- op: full_batch_size_like
  args: (Tensor input, int[] shape, DataType dtype, Scalar(double) value, int input_dim_idx,
    int output_dim_idx, Place place = CPUPlace())
  output: Tensor(out)
  infer_meta: {func: full_batch_size_like}
  kernel: {func: full, param: [value], cpu: any}

# Its elements are zeros, so that runs repeat.
- op: empty
  args: (IntArray shape, DataType dtype = DataType::FLOAT32, Place place = CPUPlace())
  output: Tensor(out)
  infer_meta: {func: mutably_shaped, param: [shape, dtype]}
  kernel: {func: empty, param: [], cpu: any}

- op: empty_like
  args: (Tensor x, DataType dtype = DataType::UNDEFINED, Place place = {})
  output: Tensor(out)
  no_need_buffer: x
  infer_meta: {func: like, param: [x, dtype]}
  kernel: {func: empty, param: [], cpu: any}

- op: assign_value
  args: (int[] shape, DataType dtype, Scalar[] values, Place place = {})
  output: Tensor(out)
  infer_meta: {func: listed, param: [shape, dtype, values], values: assign_value}
  kernel: {func: assign_value, param: [values], cpu: any}

- op: assign_value_
  args: (Tensor output, int[] shape, DataType dtype, Scalar[] values, Place place = {})
  output: Tensor(out)
  no_need_buffer: output
  inplace: (output -> out)
  infer_meta: {func: listed, param: [shape, dtype, values]}
  kernel: {func: assign_value, param: [values], cpu: any}

- op: eye
  args: (Scalar num_rows, Scalar num_columns, DataType dtype = DataType::FLOAT32, Place place = {})
  output: Tensor(out)
  infer_meta: {func: eye}
  kernel: {func: eye, cpu: any}

- op: arange
  args: (Scalar start, Scalar end, Scalar step, DataType dtype = DataType::FLOAT64, Place place = CPUPlace())
  output: Tensor(out)
  infer_meta: {func: arange}
  kernel: {func: arange, data_type: out, cpu: [f32, f64, i32, i64]}

- op: linspace
  args: (Tensor start, Tensor stop, Tensor number, DataType dtype, Place place)
  output: Tensor(out)
  infer_meta: {func: linspace}
  kernel: {func: linspace, data_type: out, cpu: [f32, f64, i32, i64]}

- op: uniform
  args: (IntArray shape, DataType dtype, Scalar min, Scalar max, int seed, Place place = {})
  output: Tensor(out)
  infer_meta: {func: mutably_shaped, param: [shape, dtype]}
  kernel: {func: uniform, data_type: out, cpu: [f32, f64]}
  effects: random

- op: uniform_random_batch_size_like
  args: (Tensor input, int[] shape, int input_dim_idx = 0, int output_dim_idx = 0, float min = -1.0f,
    float max = 1.0f, int seed = 0, int diag_num = 0, int diag_step = 0, float diag_val = 1.0f,
    DataType dtype = DataType::FLOAT32)
  output: Tensor(out)
  no_need_buffer: input
  infer_meta: {func: uniform_random_batch_size_like}
  kernel: {func: uniform_random_batch_size_like, data_type: out, cpu: [f32, f64]}
  effects: random

- op: gaussian
  args: (IntArray shape, float mean, float std, int seed, DataType dtype, Place place = {})
  output: Tensor(out)
  infer_meta: {func: mutably_shaped, param: [shape, dtype]}
  kernel: {func: gaussian, data_type: out, cpu: [f32, f64]}
  effects: random

- op: truncated_gaussian_random
  args: (int[] shape, float mean, float std, int seed, float a, float b, DataType dtype = DataType::FLOAT32,
    Place place = {})
  output: Tensor(out)
  infer_meta: {func: shaped, param: [shape, dtype]}
  kernel: {func: truncated_gaussian_random, cpu: [f32, f64]}
  effects: random

- op: randint
  args: (int low, int high, IntArray shape, DataType dtype = DataType::INT64, Place place = {})
  output: Tensor(out)
  infer_meta: {func: randint}
  kernel: {func: randint, cpu: any}
  effects: random

- op: randperm
  args: (int n, DataType dtype, Place place = {})
  output: Tensor(out)
  infer_meta: {func: randperm}
  kernel: {func: randperm, cpu: any}
  effects: random

- op: bernoulli
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: bernoulli, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  effects: random

- op: dropout
  args: (Tensor x, Tensor seed_tensor, Scalar p, bool is_test, str mode, int seed, bool fix_seed)
  output: Tensor(out), Tensor(mask)
  optional: seed_tensor
  intermediate: mask
  infer_meta: {func: dropout}
  kernel: {func: dropout, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  effects: random

- op: fill
  args: (Tensor x, Scalar(double) value = 0)
  output: Tensor(out)
  no_need_buffer: x
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: full_of_element, param: [value], cpu: any}
  lod: (x -> out)
  layout: elementwise

- op: multinomial
  args: (Tensor x, Scalar(int) num_samples = 1, bool replacement = false)
  output: Tensor(out)
  infer_meta: {func: multinomial}
  kernel: {func: multinomial, cpu: [f32, f64]}
  effects: random
