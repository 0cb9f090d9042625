# Every op, declared once, in Paddle's grammar plus our own keys. docs/op-yaml.md describes both.

# ---- Program structure. The executor runs these itself. ----

- op: parameter
  dialect: builtin
  args: (str parameter_name)
  output: Tensor(out)

- op: set_parameter
  dialect: builtin
  args: (Tensor x, str parameter_name)
  output:
  effects: writes

# A value that was computed while the model loaded.
- op: constant
  dialect: pirogue
  args: ()
  output: Tensor(out)

# The copies that a model gets where a value is made on one side and read on the other.
- op: to_device
  dialect: pirogue
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: to_device, cpu: any, anywhere: true}
  lod: (x -> out)

- op: to_host
  dialect: pirogue
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: to_host, cpu: any, anywhere: true}
  lod: (x -> out)

# A legacy op with no translation. `legacy` describes it, in protobuf text; `reads` and `writes` name the
# variables of its operands and results.
- op: opaque
  dialect: pirogue
  args: (Tensor[] inputs, str type, str[] reads, str[] writes, str legacy)
  output: Tensor[](out)
  arrays: inputs
  variadic: true
  effects: writes, communicates

- op: data
  args: (str name, IntArray shape, DataType dtype, Place place = {})
  output: Tensor(out)

- op: feed
  args: (str name, int col)
  output: Tensor(out)

- op: fetch
  args: (Tensor x, str name, int col)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  effects: writes

- op: if
  args: (Tensor cond)
  output: Tensor[](out)
  regions: 2
  variadic: true

- op: while
  args: (Tensor cond, Tensor[] inputs)
  output: Tensor[](out)
  arrays: inputs
  regions: 1
  variadic: true

- op: yield
  dialect: cf
  args: (Tensor[] inputs)
  output:
  arrays: inputs
  variadic: true

# Fails the run unless the condition holds. `data` is shown in the message, up to `summarize` elements of each.
- op: assert
  args: (Tensor cond, Tensor[] data, int64_t summarize = -1)
  output:
  optional: data
  infer_meta: {func: assert}
  kernel: {func: assert, cpu: any}
  effects: writes

# ---- Constant and random tensors. ----

- op: full
  args: (IntArray shape, Scalar(double) value, DataType dtype = DataType::FLOAT32, Place place = CPUPlace())
  output: Tensor(out)
  infer_meta: {func: shaped, param: [shape, dtype], values: full}
  kernel: {func: full, param: [value], cpu: any}
  gpu: {func: full, param: [value], types: any}

- op: full_
  args: (Tensor output, IntArray shape, Scalar(double) value, DataType dtype = DataType::FLOAT32,
    Place place = CPUPlace())
  output: Tensor(out)
  no_need_buffer: output
  inplace: (output -> out)
  infer_meta: {func: shaped, param: [shape, dtype]}
  kernel: {func: full, param: [value], cpu: any}
  gpu: {func: full, param: [value], types: any}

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
  gpu: {func: full_of_element, param: [value], types: any, host: [value]}

- op: full_like
  args: (Tensor x, Scalar value, DataType dtype = DataType::UNDEFINED, Place place = {})
  output: Tensor(out)
  no_need_buffer: x
  infer_meta: {func: like, param: [x, dtype], values: full_like}
  kernel: {func: full_of_element, param: [value], cpu: any}
  gpu: {func: full_of_element, param: [value], types: any}
  lod: (x -> out)
  layout: elementwise

- op: full_batch_size_like
  args: (Tensor input, int[] shape, DataType dtype, Scalar(double) value, int input_dim_idx,
    int output_dim_idx, Place place = CPUPlace())
  output: Tensor(out)
  infer_meta: {func: full_batch_size_like}
  kernel: {func: full, param: [value], cpu: any}
  gpu: {func: full, param: [value], types: any, host: [input]}

# Its elements are zeros, so that runs repeat.
- op: empty
  args: (IntArray shape, DataType dtype = DataType::FLOAT32, Place place = CPUPlace())
  output: Tensor(out)
  infer_meta: {func: mutably_shaped, param: [shape, dtype]}
  kernel: {func: empty, param: [], cpu: any}
  gpu: {func: zeros, param: [], types: any}

- op: empty_like
  args: (Tensor x, DataType dtype = DataType::UNDEFINED, Place place = {})
  output: Tensor(out)
  no_need_buffer: x
  infer_meta: {func: like, param: [x, dtype]}
  kernel: {func: empty, param: [], cpu: any}
  gpu: {func: zeros, param: [], types: any}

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
  gpu: {func: uniform, types: [f32]}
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
  gpu: {func: gaussian, types: [f32]}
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
  infer_meta: {func: dropout, spmd_rule: dropout}
  kernel: {func: dropout, cpu: [f32, f64]}
  gpu: {func: dropout, types: [f32], host: [seed_tensor]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  effects: random

- op: fill
  args: (Tensor x, Scalar(double) value = 0)
  output: Tensor(out)
  no_need_buffer: x
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: full_of_element, param: [value], cpu: any}
  gpu: {func: full_of_element, param: [value], types: any}
  lod: (x -> out)
  layout: elementwise

- op: multinomial
  args: (Tensor x, Scalar(int) num_samples = 1, bool replacement = false)
  output: Tensor(out)
  infer_meta: {func: multinomial}
  kernel: {func: multinomial, cpu: [f32, f64]}
  effects: random

# ---- Elementwise arithmetic, functions, comparisons and logic. ----

- op: cast
  args: (Tensor x, DataType dtype)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: cast, values: cast, spmd_rule: elementwise}
  kernel: {func: cast, cpu: any}
  gpu: {func: unary, with: copy, param: [x], types: any, supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: scale
  args: (Tensor x, Scalar scale = 1.0, Scalar bias = 0.0, bool bias_after_scale = true)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x], values: scale, spmd_rule: scale}
  kernel: {func: scale, cpu: [f32, f64, i32, i64, i8, u8, b]}
  gpu: {func: scale, types: [f32, f16, bf16, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: increment
  args: (Tensor x, float value = 1.0)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: increment, cpu: [f32, f64, i32, i64]}
  gpu: {func: increment, types: [f32, f16, bf16, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: add
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: broadcast, param: [x, y], values: add, spmd_rule: additive}
  kernel: {func: add, cpu: [f32, f64, i32, i64, i8, u8, b], simd: {types: [f32]}}
  gpu: {func: binary, with: add, param: [x, y], types: [f32, f16, bf16, i32, i64, i8, u8, b]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: subtract
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: broadcast, param: [x, y], values: subtract, spmd_rule: additive}
  kernel: {func: subtract, cpu: [f32, f64, i32, i64, i8, u8, b], simd: {types: [f32]}}
  gpu: {func: binary, with: subtract, param: [x, y], types: [f32, f16, bf16, i32, i64, i8, u8, b]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: multiply
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: broadcast, param: [x, y], values: multiply, spmd_rule: multiply}
  kernel: {func: multiply, cpu: [f32, f64, i32, i64, i8, u8, b], simd: {types: [f32]}}
  gpu: {func: binary, with: multiply, param: [x, y], types: [f32, f16, bf16, i32, i64, i8, u8, b]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: divide
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: broadcast, param: [x, y], values: divide, spmd_rule: divide}
  kernel: {func: divide, cpu: [f32, f64, i32, i64], simd: {types: [f32]}}
  gpu: {func: binary, with: divide, param: [x, y], types: [f32, f16, bf16, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: floor_divide
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: broadcast, param: [x, y], values: floor_divide, spmd_rule: elementwise}
  kernel: {func: floor_divide, cpu: [f32, f64, i32, i64]}
  gpu: {func: binary, with: floor_divide, param: [x, y], types: [f32, f16, bf16, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: remainder
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: broadcast, param: [x, y], values: remainder, spmd_rule: elementwise}
  kernel: {func: remainder, cpu: [f32, f64, i32, i64]}
  gpu: {func: binary, with: remainder, param: [x, y], types: [f32, f16, bf16, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: maximum
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: broadcast, param: [x, y], values: maximum, spmd_rule: elementwise}
  kernel: {func: maximum, cpu: [f32, f64, i32, i64]}
  gpu: {func: binary, with: maximum, param: [x, y], types: [f32, f16, bf16, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: minimum
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: broadcast, param: [x, y], values: minimum, spmd_rule: elementwise}
  kernel: {func: minimum, cpu: [f32, f64, i32, i64]}
  gpu: {func: binary, with: minimum, param: [x, y], types: [f32, f16, bf16, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: fmax
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: broadcast, param: [x, y], spmd_rule: elementwise}
  kernel: {func: fmax, cpu: [f32, f64, i32, i64]}
  gpu: {func: binary, with: fmax, param: [x, y], types: [f32, f16, bf16, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: fmin
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: broadcast, param: [x, y], spmd_rule: elementwise}
  kernel: {func: fmin, cpu: [f32, f64, i32, i64]}
  gpu: {func: binary, with: fmin, param: [x, y], types: [f32, f16, bf16, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: elementwise_pow
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: broadcast, param: [x, y], spmd_rule: elementwise}
  kernel: {func: elementwise_pow, cpu: [f32, f64, i32, i64]}
  gpu: {func: binary, with: elementwise_pow, param: [x, y], types: [f32, f16, bf16, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: heaviside
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: broadcast, param: [x, y], spmd_rule: elementwise}
  kernel: {func: heaviside, cpu: [f32, f64, i32, i64]}
  gpu: {func: binary, with: heaviside, param: [x, y], types: [f32, f16, bf16, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: copysign
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: broadcast, param: [x, y], spmd_rule: elementwise}
  kernel: {func: copysign, cpu: [f32, f64]}
  gpu: {func: binary, with: copysign, param: [x, y], types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: atan2
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: atan2, spmd_rule: elementwise}
  kernel: {func: atan2, data_type: out, cpu: [f32, f64]}
  gpu: {func: binary, with: atan2, param: [x, y], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: add_n
  args: (Tensor[] inputs)
  output: Tensor(out)
  infer_meta: {func: add_n, spmd_rule: additive}
  kernel: {func: add_n, cpu: [f32, f64, i32, i64]}
  gpu: {func: add_n, types: [f32, f16, bf16, i32, i64]}
  lod: (inputs -> out)
  layout: elementwise

- op: partial_sum
  args: (Tensor[] x, int start_index = 0, int length = -1)
  output: Tensor(out)
  infer_meta: {func: partial_sum}
  kernel: {func: partial_sum, cpu: [f32, f64, i32, i64]}

- op: lerp
  args: (Tensor x, Tensor y, Tensor weight)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: lerp, spmd_rule: elementwise}
  kernel: {func: lerp, cpu: [f32, f64]}
  gpu: {func: ternary, with: lerp, param: [x, y, weight], types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: pow
  args: (Tensor x, Scalar y = 1.0f)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: pow, cpu: [f32, f64, i32, i64]}
  gpu: {func: pow, types: [f32, f16, bf16, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: clip
  args: (Tensor x, Scalar(float) min, Scalar(float) max)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: clip, spmd_rule: elementwise}
  kernel: {func: clip, cpu: [f32, f64, i32, i64]}
  gpu: {func: clip, types: [f32, f16, bf16, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: clip_grad
  args: (Tensor x, Tensor out_grad, Scalar min = 0., Scalar max = 0.)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: broadcast, param: [x, out_grad]}
  kernel: {func: clip_grad, cpu: [f32, f64, i32, i64]}
  gpu: {func: clip_grad, types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- op: abs
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: abs, cpu: [f32, f64, i32, i64]}
  gpu: {func: unary, with: abs, param: [x], types: [f32, f16, bf16, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: square
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: square, cpu: [f32, f64, i32, i64]}
  gpu: {func: unary, with: square, param: [x], types: [f32, f16, bf16, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: floor
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: floor, cpu: [f32, f64, i32, i64]}
  gpu: {func: unary, with: floor, param: [x], types: [f32, f16, bf16, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: ceil
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: ceil, cpu: [f32, f64, i32, i64]}
  gpu: {func: unary, with: ceil, param: [x], types: [f32, f16, bf16, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: sign
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: sign, cpu: [f32, f64, i32, i64]}
  gpu: {func: unary, with: sign, param: [x], types: [f32, f16, bf16, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: round
  args: (Tensor x, int decimals = 0)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: round, cpu: [f32, f64, i32, i64]}
  gpu: {func: round, types: [f32, f16, bf16, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: trunc
  args: (Tensor input)
  output: Tensor(out)
  inplace: (input -> out)
  infer_meta: {func: unchanged, param: [input], spmd_rule: elementwise}
  kernel: {func: trunc, cpu: [f32, f64, i32, i64]}
  gpu: {func: unary, with: trunc, param: [input], types: [f32, f16, bf16, i32, i64]}
  storage: {reuses: (input -> out)}
  lod: (input -> out)
  layout: elementwise

- op: reciprocal
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: reciprocal, data_type: out, cpu: [f32, f64]}
  gpu: {func: unary, with: reciprocal, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: sqrt
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: sqrt, data_type: out, cpu: [f32, f64]}
  gpu: {func: unary, with: sqrt, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: rsqrt
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: rsqrt, data_type: out, cpu: [f32, f64]}
  gpu: {func: unary, with: rsqrt, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: exp
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: exp, data_type: out, cpu: [f32, f64], simd: {types: [f32]}}
  gpu: {func: unary, with: exp, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: expm1
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: expm1, data_type: out, cpu: [f32, f64]}
  gpu: {func: unary, with: expm1, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: log
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: log, data_type: out, cpu: [f32, f64]}
  gpu: {func: unary, with: log, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: log2
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: log2, data_type: out, cpu: [f32, f64]}
  gpu: {func: unary, with: log2, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: log10
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: log10, data_type: out, cpu: [f32, f64]}
  gpu: {func: unary, with: log10, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: log1p
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: log1p, data_type: out, cpu: [f32, f64]}
  gpu: {func: unary, with: log1p, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: sin
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: sin, data_type: out, cpu: [f32, f64]}
  gpu: {func: unary, with: sin, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: cos
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: cos, data_type: out, cpu: [f32, f64]}
  gpu: {func: unary, with: cos, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: tan
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: tan, data_type: out, cpu: [f32, f64]}
  gpu: {func: unary, with: tan, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: asin
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: asin, data_type: out, cpu: [f32, f64]}
  gpu: {func: unary, with: asin, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: acos
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: acos, data_type: out, cpu: [f32, f64]}
  gpu: {func: unary, with: acos, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: atan
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: atan, data_type: out, cpu: [f32, f64]}
  gpu: {func: unary, with: atan, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: sinh
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: sinh, data_type: out, cpu: [f32, f64]}
  gpu: {func: unary, with: sinh, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: cosh
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: cosh, data_type: out, cpu: [f32, f64]}
  gpu: {func: unary, with: cosh, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: tanh
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: tanh, data_type: out, cpu: [f32, f64], simd: {types: [f32], supports: true}}
  gpu: {func: tanh, types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: asinh
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: asinh, data_type: out, cpu: [f32, f64]}
  gpu: {func: unary, with: asinh, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: acosh
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: acosh, data_type: out, cpu: [f32, f64]}
  gpu: {func: unary, with: acosh, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: atanh
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: atanh, data_type: out, cpu: [f32, f64]}
  gpu: {func: unary, with: atanh, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: erf
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: erf, data_type: out, cpu: [f32, f64], simd: {types: [f32]}}
  gpu: {func: unary, with: erf, param: [x], types: [f32, f16, bf16], supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: erfinv
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: erfinv, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: lgamma
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: lgamma, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: digamma
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x], spmd_rule: elementwise}
  kernel: {func: digamma, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: logit
  args: (Tensor x, float eps = 1e-6f)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: logit, cpu: [f32, f64]}
  gpu: {func: unary_a, with: logit, param: [x, eps], types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: isnan
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: predicate, param: [x], spmd_rule: elementwise}
  kernel: {func: isnan, cpu: [f32, f64, i32, i64]}
  gpu: {func: unary, with: isnan, param: [x], types: [f32, f16, bf16, i32, i64]}
  lod: (x -> out)
  layout: elementwise

- op: isinf
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: predicate, param: [x], spmd_rule: elementwise}
  kernel: {func: isinf, cpu: [f32, f64, i32, i64]}
  gpu: {func: unary, with: isinf, param: [x], types: [f32, f16, bf16, i32, i64]}
  lod: (x -> out)
  layout: elementwise

- op: isfinite
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: predicate, param: [x], spmd_rule: elementwise}
  kernel: {func: isfinite, cpu: [f32, f64, i32, i64]}
  gpu: {func: unary, with: isfinite, param: [x], types: [f32, f16, bf16, i32, i64]}
  lod: (x -> out)
  layout: elementwise

- op: equal
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: comparison, param: [x, y], spmd_rule: elementwise}
  kernel: {func: equal, cpu: [f32, f64, i32, i64, i8, u8, b]}
  gpu: {func: binary, with: equal, param: [x, y], types: [f32, f16, bf16, i32, i64, i8, u8, b]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: not_equal
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: comparison, param: [x, y], spmd_rule: elementwise}
  kernel: {func: not_equal, cpu: [f32, f64, i32, i64, i8, u8, b]}
  gpu: {func: binary, with: not_equal, param: [x, y], types: [f32, f16, bf16, i32, i64, i8, u8, b]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: less_than
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: comparison, param: [x, y], spmd_rule: elementwise}
  kernel: {func: less_than, cpu: [f32, f64, i32, i64, i8, u8, b]}
  gpu: {func: binary, with: less_than, param: [x, y], types: [f32, f16, bf16, i32, i64, i8, u8, b]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: less_equal
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: comparison, param: [x, y], spmd_rule: elementwise}
  kernel: {func: less_equal, cpu: [f32, f64, i32, i64, i8, u8, b]}
  gpu: {func: binary, with: less_equal, param: [x, y], types: [f32, f16, bf16, i32, i64, i8, u8, b]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: greater_than
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: comparison, param: [x, y], spmd_rule: elementwise}
  kernel: {func: greater_than, cpu: [f32, f64, i32, i64, i8, u8, b]}
  gpu: {func: binary, with: less_than, param: [y, x], types: [f32, f16, bf16, i32, i64, i8, u8, b]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: greater_equal
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: comparison, param: [x, y], spmd_rule: elementwise}
  kernel: {func: greater_equal, cpu: [f32, f64, i32, i64, i8, u8, b]}
  gpu: {func: binary, with: less_equal, param: [y, x], types: [f32, f16, bf16, i32, i64, i8, u8, b]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: isclose
  args: (Tensor x, Tensor y, Scalar(double) rtol = 1e-5, Scalar(double) atol = 1e-8, bool equal_nan = false)
  output: Tensor(out)
  infer_meta: {func: comparison, param: [x, y]}
  kernel: {func: isclose, cpu: [f32, f64]}

- op: allclose
  args: (Tensor x, Tensor y, Scalar(double) rtol = 1e-5, Scalar(double) atol = 1e-8, bool equal_nan = false)
  output: Tensor(out)
  infer_meta: {func: allclose}
  kernel: {func: allclose, cpu: [f32, f64]}

- op: equal_all
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: equal_all}
  kernel: {func: equal_all, cpu: [f32, f64, i32, i64, i8, u8, b]}

- op: logical_and
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: logical, param: [x, y], spmd_rule: elementwise}
  kernel: {func: and, param: [x, y], cpu: any}
  gpu: {func: binary, with: logical_and, param: [x, y], types: any, supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: logical_or
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: logical, param: [x, y], spmd_rule: elementwise}
  kernel: {func: or, param: [x, y], cpu: any}
  gpu: {func: binary, with: logical_or, param: [x, y], types: any, supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: logical_xor
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: logical, param: [x, y], spmd_rule: elementwise}
  kernel: {func: xor, param: [x, y], cpu: any}
  gpu: {func: binary, with: logical_xor, param: [x, y], types: any, supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: logical_not
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: predicate, param: [x], spmd_rule: elementwise}
  kernel: {func: not, param: [x], cpu: any}
  gpu: {func: unary, with: logical_not, param: [x], types: any, supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: bitwise_and
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: bitwise, param: [x, y], spmd_rule: elementwise}
  kernel: {func: and, param: [x, y], cpu: any}
  gpu: {func: binary, with: bitwise_and, param: [x, y], types: [i32, i64, i8, u8, b]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: bitwise_or
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: bitwise, param: [x, y], spmd_rule: elementwise}
  kernel: {func: or, param: [x, y], cpu: any}
  gpu: {func: binary, with: bitwise_or, param: [x, y], types: [i32, i64, i8, u8, b]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: bitwise_xor
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: bitwise, param: [x, y], spmd_rule: elementwise}
  kernel: {func: xor, param: [x, y], cpu: any}
  gpu: {func: binary, with: bitwise_xor, param: [x, y], types: [i32, i64, i8, u8, b]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: bitwise_not
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: bitwise_not, spmd_rule: elementwise}
  kernel: {func: not, param: [x], cpu: any}
  gpu: {func: unary, with: bitwise_not, param: [x], types: [i32, i64, i8, u8, b]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: where
  args: (Tensor condition, Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: where, param: [condition, x, y], spmd_rule: elementwise}
  kernel: {func: where, param: [condition, x, y], data_type: x, cpu: any}
  gpu: {func: ternary, with: where, param: [x, y, condition], types: any, supports: has_plain_numbers}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: bitwise_left_shift
  args: (Tensor x, Tensor y, bool is_arithmetic = true)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: broadcast, param: [x, y], spmd_rule: elementwise}
  kernel: {func: bitwise_left_shift, cpu: [i32, i64, i8, u8]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: bitwise_right_shift
  args: (Tensor x, Tensor y, bool is_arithmetic = true)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: broadcast, param: [x, y], spmd_rule: elementwise}
  kernel: {func: bitwise_right_shift, cpu: [i32, i64, i8, u8]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: nextafter
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: broadcast, param: [x, y], spmd_rule: elementwise}
  kernel: {func: nextafter, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: gammaln
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: gammaln, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

# ---- Activations. ----

- op: relu
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: relu, cpu: [f32, f64], simd: {types: [f32]}}
  gpu: {func: unary, with: relu, param: [x], types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: relu6
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: relu6, cpu: [f32, f64], simd: {types: [f32]}}
  gpu: {func: relu6, types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: leaky_relu
  args: (Tensor x, float negative_slope = 0.02f)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: leaky_relu, cpu: [f32, f64], simd: {types: [f32]}}
  gpu: {func: leaky_relu, types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: prelu
  args: (Tensor x, Tensor alpha, str data_format = "NCHW", str mode = "all")
  output: Tensor(out)
  infer_meta: {func: prelu, spmd_rule: batched}
  kernel: {func: prelu, cpu: [f32, f64]}
  gpu: {func: prelu, types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)

- op: thresholded_relu
  args: (Tensor x, float threshold = 1.0, float value = 0.0)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: thresholded_relu, cpu: [f32, f64]}
  gpu: {func: unary_ab, with: thresholded_relu, param: [x, threshold, value], types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: hardtanh
  args: (Tensor x, float t_min = 0, float t_max = 24)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: hardtanh, cpu: [f32, f64]}
  gpu: {func: unary_ab, with: clip, param: [x, t_min, t_max], types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: hardsigmoid
  args: (Tensor x, float slope = 0.2, float offset = 0.5)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: hardsigmoid, cpu: [f32, f64], simd: {types: [f32]}}
  gpu: {func: hardsigmoid, types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: hardswish
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: hardswish, cpu: [f32, f64], simd: {types: [f32]}}
  gpu: {func: hardswish, types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: hardshrink
  args: (Tensor x, float threshold = 0.5)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: hardshrink, cpu: [f32, f64]}
  gpu: {func: unary_a, with: hardshrink, param: [x, threshold], types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: softshrink
  args: (Tensor x, float threshold = 0.5)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: softshrink, cpu: [f32, f64]}
  gpu: {func: unary_a, with: softshrink, param: [x, threshold], types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: sigmoid
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: sigmoid, cpu: [f32, f64], simd: {types: [f32]}}
  gpu: {func: sigmoid, types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: logsigmoid
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: logsigmoid, cpu: [f32, f64]}
  gpu: {func: unary, with: logsigmoid, param: [x], types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: silu
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: silu, param: [x], cpu: [f32, f64], simd: {types: [f32]}}
  gpu: {func: silu, param: [x], types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: swish
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: silu, param: [x], cpu: [f32, f64], simd: {types: [f32]}}
  gpu: {func: silu, param: [x], types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: elu
  args: (Tensor x, float alpha = 1.0f)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: elu, cpu: [f32, f64]}
  gpu: {func: unary_a, with: elu, param: [x, alpha], types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: celu
  args: (Tensor x, float alpha = 1.0)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: celu, cpu: [f32, f64]}
  gpu: {func: unary_a, with: celu, param: [x, alpha], types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: selu
  args: (Tensor x, float scale = 1.0507009873554805, float alpha = 1.6732632423543772)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: selu, cpu: [f32, f64]}
  gpu: {func: unary_ab, with: selu, param: [x, scale, alpha], types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: gelu
  args: (Tensor x, bool approximate = false)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: gelu, cpu: [f32, f64], simd: {types: [f32]}}
  gpu: {func: gelu, types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: softplus
  args: (Tensor x, float beta = 1.0, float threshold = 20.0f)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: softplus, cpu: [f32, f64]}
  gpu: {func: unary_ab, with: softplus, param: [x, beta, threshold], types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: soft_relu
  args: (Tensor x, float threshold = 40.0f)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: soft_relu, cpu: [f32, f64]}
  gpu: {func: unary_a, with: soft_relu, param: [x, threshold], types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: mish
  args: (Tensor x, float lambda)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: mish, cpu: [f32, f64]}
  gpu: {func: unary_a, with: mish, param: [x, lambda], types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: softsign
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: softsign, cpu: [f32, f64]}
  gpu: {func: unary, with: softsign, param: [x], types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: stanh
  args: (Tensor x, float scale_a = 0.67f, float scale_b = 1.7159f)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: stanh, cpu: [f32, f64]}
  gpu: {func: unary_ab, with: stanh, param: [x, scale_a, scale_b], types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: tanh_shrink
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: elementwise}
  kernel: {func: tanh_shrink, cpu: [f32, f64]}
  gpu: {func: unary, with: tanh_shrink, param: [x], types: [f32, f16, bf16]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: swiglu
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  optional: y
  infer_meta: {func: swiglu}
  kernel: {func: swiglu, cpu: [f32, f64]}
  gpu: {func: swiglu, types: [f32, f16, bf16]}

- op: rrelu
  args: (Tensor x, float lower = 1.0f/8, float upper = 1.0f/3, bool is_test = false)
  output: Tensor(out), Tensor(noise)
  intermediate: noise
  infer_meta: {func: rrelu}
  kernel: {func: rrelu, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  effects: random

# ---- Reductions and running totals. ----

- op: sum
  args: (Tensor x, IntArray axis = {}, DataType dtype = DataType::UNDEFINED, bool keepdim = false)
  output: Tensor(out)
  infer_meta: {func: sum, spmd_rule: sum}
  kernel: {func: sum, data_type: out, cpu: [f32, f64, i32, i64]}
  gpu: {func: join_along, with: sum, param: [x, axis], types: [f32, i32, i64], supports: has_plain_numbers}

# Its axis is an operand, as Paddle 3.3 reads and writes it. Earlier tables make it an attribute.
- op: mean
  args: (Tensor x, IntArray axis = {}, bool keepdim = false)
  output: Tensor(out)
  infer_meta: {func: reduce_mutable, param: [x, axis, keepdim], spmd_rule: mean}
  kernel: {func: mean, cpu: [f32, f64, i32, i64]}
  gpu: {func: mean, types: [f32, i32, i64]}

- op: mean_all
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: reduce_whole, param: [x], spmd_rule: mean}
  kernel: {func: mean_all, cpu: [f32, f64, i32, i64]}
  gpu: {func: mean_all, types: [f32, i32, i64]}

- op: max
  args: (Tensor x, IntArray axis = {}, bool keepdim = false)
  output: Tensor(out)
  infer_meta: {func: reduce_mutable, param: [x, axis, keepdim], spmd_rule: max}
  kernel: {func: max, cpu: [f32, f64, i32, i64]}
  gpu: {func: join_along, with: largest, param: [x, axis], types: [f32, i32, i64]}

- op: min
  args: (Tensor x, IntArray axis = {}, bool keepdim = false)
  output: Tensor(out)
  infer_meta: {func: reduce_mutable, param: [x, axis, keepdim], spmd_rule: min}
  kernel: {func: min, cpu: [f32, f64, i32, i64]}
  gpu: {func: join_along, with: smallest, param: [x, axis], types: [f32, i32, i64]}

- op: amax
  args: (Tensor x, int64_t[] axis = {}, bool keepdim = false)
  output: Tensor(out)
  infer_meta: {func: reduce, param: [x, axis, keepdim], spmd_rule: max}
  kernel: {func: amax, cpu: [f32, f64, i32, i64]}
  gpu: {func: extreme, with: largest, param: [x, axis], types: [f32, i32, i64]}

- op: amin
  args: (Tensor x, int64_t[] axis = {}, bool keepdim = false)
  output: Tensor(out)
  infer_meta: {func: reduce, param: [x, axis, keepdim], spmd_rule: min}
  kernel: {func: amin, cpu: [f32, f64, i32, i64]}
  gpu: {func: extreme, with: smallest, param: [x, axis], types: [f32, i32, i64]}

- op: prod
  args: (Tensor x, IntArray axis, bool keepdim, bool reduce_all)
  output: Tensor(out)
  infer_meta: {func: prod, spmd_rule: prod}
  kernel: {func: prod, cpu: [f32, f64, i32, i64]}
  gpu: {func: prod, types: [f32, i32, i64]}

- op: all
  args: (Tensor x, int64_t[] axis = {}, bool keepdim = false)
  output: Tensor(out)
  infer_meta: {func: reduce_truth, param: [x, axis, keepdim], spmd_rule: all}
  kernel: {func: all, cpu: any}
  gpu: {func: truth, with: smallest, param: [x, axis], types: any, supports: has_plain_numbers}

- op: any
  args: (Tensor x, int64_t[] axis = {}, bool keepdim = false)
  output: Tensor(out)
  infer_meta: {func: reduce_truth, param: [x, axis, keepdim], spmd_rule: any}
  kernel: {func: any, cpu: any}
  gpu: {func: truth, with: largest, param: [x, axis], types: any, supports: has_plain_numbers}

- op: reduce_as
  args: (Tensor x, Tensor target)
  output: Tensor(out)
  no_need_buffer: target
  infer_meta: {func: reduce_as}
  kernel: {func: reduce_as, data_type: out, cpu: [f32, f64, i32, i64]}
  gpu: {func: reduce_as, types: [f32, i64], supports: has_plain_numbers}

- op: logsumexp
  args: (Tensor x, int[] axis = {0}, bool keepdim = false, bool reduce_all = false)
  output: Tensor(out)
  infer_meta: {func: logsumexp, spmd_rule: reduction}
  kernel: {func: logsumexp, cpu: [f32, f64]}
  gpu: {func: logsumexp, types: [f32]}

- op: p_norm
  args: (Tensor x, float porder = 2, int axis = -1, float epsilon = 1.0e-12f, bool keepdim = false,
    bool asvector = false)
  output: Tensor(out)
  infer_meta: {func: p_norm}
  kernel: {func: p_norm, cpu: [f32, f64]}
  gpu: {func: p_norm, types: [f32]}

- op: frobenius_norm
  args: (Tensor x, IntArray axis, bool keep_dim, bool reduce_all)
  output: Tensor(out)
  infer_meta: {func: frobenius_norm}
  kernel: {func: frobenius_norm, cpu: [f32, f64]}
  gpu: {func: frobenius_norm, types: [f32]}

- op: l1_norm
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: reduce_whole, param: [x]}
  kernel: {func: l1_norm, cpu: [f32, f64]}
  gpu: {func: l1_norm, types: [f32]}

- op: squared_l2_norm
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: squared_l2_norm}
  kernel: {func: squared_l2_norm, cpu: [f32, f64]}
  gpu: {func: squared_l2_norm, types: [f32]}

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
  gpu: {func: norm, types: [f32]}

- op: clip_by_norm
  args: (Tensor x, float max_norm)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: clip_by_norm, cpu: [f32, f64]}
  gpu: {func: clip_by_norm, types: [f32]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)

- op: argmax
  args: (Tensor x, Scalar(int64_t) axis, bool keepdims = false, bool flatten = false,
    DataType dtype = DataType::INT64)
  output: Tensor(out)
  infer_meta: {func: arg_extreme, param: [x, axis, keepdims, flatten, dtype], spmd_rule: reduction}
  kernel: {func: argmax, cpu: [f32, f64, i32, i64, i8, u8, b]}
  gpu: {func: search, with: largest, param: [x, axis, flatten], types: [f32, i32, i64]}

- op: argmin
  args: (Tensor x, Scalar(int64_t) axis, bool keepdims = false, bool flatten = false,
    DataType dtype = DataType::INT64)
  output: Tensor(out)
  infer_meta: {func: arg_extreme, param: [x, axis, keepdims, flatten, dtype], spmd_rule: reduction}
  kernel: {func: argmin, cpu: [f32, f64, i32, i64, i8, u8, b]}
  gpu: {func: search, with: smallest, param: [x, axis, flatten], types: [f32, i32, i64]}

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

# ---- Reshaping. ----

- op: assign
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x], spmd_rule: copy}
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
  infer_meta: {func: reshape, spmd_rule: reshape}
  storage: {aliases: (x -> out)}
  lod: (x -> out)

- op: reshape_grad
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  no_need_buffer: x
  infer_meta: {func: reshape_grad, param: [x, out_grad]}
  storage: {aliases: (out_grad -> x_grad)}
  lod: (x -> x_grad)

- op: squeeze
  args: (Tensor x, IntArray axis = {})
  output: Tensor(out)
  inplace: (x -> out)
  view: (x -> out)
  infer_meta: {func: squeeze, spmd_rule: squeeze}
  storage: {aliases: (x -> out)}
  lod: (x -> out)

- op: unsqueeze
  args: (Tensor x, IntArray axis = {})
  output: Tensor(out)
  inplace: (x -> out)
  view: (x -> out)
  infer_meta: {func: unsqueeze, spmd_rule: unsqueeze}
  storage: {aliases: (x -> out)}
  lod: (x -> out)

- op: flatten
  args: (Tensor x, int start_axis = 1, int stop_axis = 1)
  output: Tensor(out)
  inplace: (x -> out)
  view: (x -> out)
  infer_meta: {func: flatten, spmd_rule: flatten}
  storage: {aliases: (x -> out)}
  lod: (x -> out)

- op: transpose
  args: (Tensor x, int[] perm)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: transpose, spmd_rule: transpose}
  kernel: {func: transpose, cpu: any, simd: {types: [f32]}}
  gpu: {func: transpose, types: any}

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
  infer_meta: {func: slice, values: slice, spmd_rule: slice}
  kernel: {func: slice, cpu: any}
  gpu: {func: slice, types: any}
  lod: (input -> out)

- op: slice_grad
  args: (Tensor input, Tensor out_grad, int64_t[] axes, IntArray starts, IntArray ends,
         int64_t[] infer_flags = {}, int64_t[] decrease_axis = {})
  output: Tensor(input_grad)
  no_need_buffer: input
  infer_meta: {func: slice_grad}
  kernel: {func: slice_grad, cpu: any}
  gpu: {func: slice_grad, types: any}

- op: strided_slice
  args: (Tensor x, int[] axes, IntArray starts, IntArray ends, IntArray strides)
  output: Tensor(out)
  infer_meta: {func: strided_slice, values: strided_slice}
  kernel: {func: strided_slice, cpu: any}
  gpu: {func: strided_slice, types: any}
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
  gpu: {func: set_value_with_tensor, types: any}
  storage: {updates: (x -> out)}
  lod: (x -> out)

# ---- Joining and splitting. ----

- op: concat
  args: (Tensor[] x, Scalar axis = 0)
  output: Tensor(out)
  infer_meta: {func: concat, values: concat, spmd_rule: along_axis}
  kernel: {func: concat, cpu: any}
  gpu: {func: concat, types: any}
  lod: (x -> out)
  layout: axis

- op: concat_grad
  args: (Tensor[] x, Tensor out_grad, Scalar axis = 0)
  output: Tensor[](x_grad)
  no_need_buffer: x
  infer_meta: {func: concat_grad}
  kernel: {func: concat_grad, cpu: any}
  gpu: {func: split, param: [out_grad, axis], types: any}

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
  gpu: {func: stack, param: [x, axis], types: any}
  lod: (x -> out)

- op: split
  args: (Tensor x, IntArray sections = {}, Scalar(int) axis = 0)
  output: Tensor[](out)
  infer_meta: {func: split, spmd_rule: along_axis}
  kernel: {func: split, param: [x, axis], cpu: any}
  gpu: {func: split, param: [x, axis], types: any}
  lod: (x -> out)
  layout: axis

- op: split_with_num
  args: (Tensor x, int num, Scalar(int) axis = 0)
  output: Tensor[](out)
  infer_meta: {func: split_with_num, spmd_rule: along_axis}
  kernel: {func: split, param: [x, axis], cpu: any}
  gpu: {func: split, param: [x, axis], types: any}
  lod: (x -> out)
  layout: axis

- op: unbind
  args: (Tensor input, int axis = 0)
  output: Tensor[](out)
  infer_meta: {func: unstack, param: [input, axis]}
  kernel: {func: unstack, param: [input, axis], cpu: any}
  gpu: {func: unstack, param: [input, axis], types: any}

- op: unstack
  args: (Tensor x, int axis = 0, int num = 0)
  output: Tensor[](out)
  infer_meta: {func: unstack, param: [x, axis]}
  kernel: {func: unstack, param: [x, axis], cpu: any}
  gpu: {func: unstack, param: [x, axis], types: any}

# ---- Repeating. ----

- op: expand
  args: (Tensor x, IntArray shape = {})
  output: Tensor(out)
  infer_meta: {func: expand}
  kernel: {func: expand, param: [x], cpu: any}
  gpu: {func: expand, param: [x], types: any}
  lod: (x -> out)

- op: expand_as
  args: (Tensor x, Tensor y, int[] target_shape = {})
  output: Tensor(out)
  optional: y
  no_need_buffer: y
  infer_meta: {func: expand_as}
  kernel: {func: expand, param: [x], cpu: any}
  gpu: {func: expand, param: [x], types: any}
  lod: (x -> out)

- op: tile
  args: (Tensor x, IntArray repeat_times = {})
  output: Tensor(out)
  infer_meta: {func: tile}
  kernel: {func: tile, cpu: any}
  gpu: {func: tile, types: any}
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
  gpu: {func: repeat_interleave, types: any}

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
  gpu: {func: flip, types: any}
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
  infer_meta: {func: pixel_shuffle, spmd_rule: batched}
  kernel: {func: pixel_shuffle, cpu: any}
  gpu: {func: pixel_shuffle, types: any}
  layout: data_format

- op: pixel_unshuffle
  args: (Tensor x, int downscale_factor = 1, str data_format = "NCHW")
  output: Tensor(out)
  infer_meta: {func: pixel_unshuffle, spmd_rule: batched}
  kernel: {func: pixel_unshuffle, cpu: any}
  gpu: {func: pixel_unshuffle, types: any}
  layout: data_format

- op: channel_shuffle
  args: (Tensor x, int groups = 1, str data_format = "NCHW")
  output: Tensor(out)
  infer_meta: {func: channel_shuffle, spmd_rule: batched}
  kernel: {func: channel_shuffle, cpu: any}
  gpu: {func: channel_shuffle, types: any}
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
  gpu: {func: diagonal, types: any}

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
  kernel: {func: tril, param: [diagonal], cpu: any}
  gpu: {func: tril, types: any}
  storage: {updates: (x -> out)}
  lod: (x -> out)

- op: triu
  args: (Tensor x, int diagonal = 0)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: triangle, param: [x]}
  kernel: {func: triu, param: [diagonal], cpu: any}
  gpu: {func: triu, types: any}
  storage: {updates: (x -> out)}
  lod: (x -> out)

# ---- Padding and cropping. ----

- op: pad
  args: (Tensor x, int[] paddings, Scalar pad_value = 0.0)
  output: Tensor(out)
  infer_meta: {func: pad}
  kernel: {func: pad, cpu: any}
  gpu: {func: pad, types: any}
  lod: (x -> out)

- op: pad3d
  args: (Tensor x, IntArray paddings, str mode = "constant", float pad_value = 0, str data_format = "NCDHW")
  output: Tensor(out)
  infer_meta: {func: pad3d, spmd_rule: batched}
  kernel: {func: pad3d, cpu: any}
  gpu: {func: pad3d, types: any}
  lod: (x -> out)

- op: crop
  args: (Tensor x, IntArray shape = {}, IntArray offsets = {})
  output: Tensor(out)
  infer_meta: {func: crop}
  kernel: {func: crop, cpu: any}
  gpu: {func: crop, types: any}

# ---- Indexing. ----

- op: gather
  args: (Tensor x, Tensor index, Scalar axis = 0)
  output: Tensor(out)
  infer_meta: {func: gather, values: gather}
  kernel: {func: gather, cpu: any}
  gpu: {func: gather, types: any}
  lod: (x -> out)

- op: gather_nd
  args: (Tensor x, Tensor index)
  output: Tensor(out)
  infer_meta: {func: gather_nd}
  kernel: {func: gather_nd, cpu: any}
  gpu: {func: gather_nd, types: any}

- op: index_select
  args: (Tensor x, Tensor index, int axis = 0)
  output: Tensor(out)
  infer_meta: {func: index_select}
  kernel: {func: index_select, cpu: any}
  gpu: {func: index_select, types: any}
  lod: (x -> out)

- op: index_sample
  args: (Tensor x, Tensor index)
  output: Tensor(out)
  infer_meta: {func: index_sample}
  kernel: {func: index_sample, cpu: any}
  gpu: {func: index_sample, types: any}

- op: take_along_axis
  args: (Tensor arr, Tensor indices, int axis)
  output: Tensor(out)
  infer_meta: {func: take_along_axis}
  kernel: {func: take_along_axis, cpu: any}
  gpu: {func: take_along_axis, param: [arr, indices, axis], types: any}

- op: take_along_axis_grad
  args: (Tensor arr, Tensor indices, Tensor out_grad, int axis)
  output: Tensor(arr_grad)
  no_need_buffer: arr
  infer_meta: {func: take_along_axis_grad, param: [arr, indices, out_grad, axis]}
  kernel: {func: take_along_axis_grad, param: [arr, indices, out_grad, axis], cpu: any}
  gpu: {func: take_along_axis_grad, param: [indices, out_grad, axis], types: [f32]}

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
  gpu: {func: one_hot, types: any}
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
  gpu: {func: argsort, param: [x, axis, largest], types: any, supports: has_plain_numbers}
  lod: (x -> out), (x -> indices)

- op: argsort
  args: (Tensor x, int axis = -1, bool descending = false, bool stable = false)
  output: Tensor(out), Tensor(indices)
  infer_meta: {func: argsort}
  kernel: {func: argsort, cpu: any}
  gpu: {func: argsort, param: [x, axis, descending], types: any, supports: has_plain_numbers}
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

# ---- Tensor arrays, and the ends of branches. ----

- op: create_array
  args: (DataType dtype = DataType::FLOAT32)
  output: Tensor(out)
  infer_meta: {func: create_array}
  kernel: {func: create_array, cpu: any}
  eager: false

- op: assign_array
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  arrays: x
  infer_meta: {func: unchanged, param: [x]}
  storage: {aliases: (x -> out)}
  eager: false

- op: array_write_
  args: (Tensor array, Tensor x, Tensor i)
  output: Tensor(out)
  inplace: (array -> out)
  arrays: array
  infer_meta: {func: array_write}
  kernel: {func: array_write, cpu: any}
  storage: {updates: (array -> out)}
  eager: false

- op: array_read
  args: (Tensor array, Tensor i)
  output: Tensor(out)
  arrays: array
  infer_meta: {func: array_read}
  kernel: {func: array_read, cpu: any}
  eager: false

- op: array_pop
  args: (Tensor input, int index = -1)
  output: Tensor(array_out), Tensor(out)
  inplace: (input -> array_out)
  arrays: input
  infer_meta: {func: array_pop}
  kernel: {func: array_pop, cpu: any}
  storage: {updates: (input -> array_out)}
  eager: false

- op: array_length
  args: (Tensor x)
  output: Tensor(out)
  arrays: x
  infer_meta: {func: array_length}
  kernel: {func: array_length, cpu: any}
  eager: false

- op: array_to_tensor
  args: (Tensor x, int axis = 0, bool use_stack = false)
  output: Tensor(out), Tensor(out_index)
  arrays: x
  infer_meta: {func: array_to_tensor}
  kernel: {func: array_to_tensor, cpu: any}
  eager: false

- op: slice_array
  args: (Tensor input, IntArray starts, IntArray ends)
  output: Tensor(out)
  arrays: input
  infer_meta: {func: slice_array}
  kernel: {func: slice_array, cpu: any}
  eager: false

- op: slice_array_dense
  args: (Tensor input, IntArray starts)
  output: Tensor(out)
  arrays: input
  infer_meta: {func: slice_array_dense}
  kernel: {func: slice_array_dense, cpu: any}
  eager: false

- op: select_input
  args: (Tensor cond, Tensor[] inputs)
  output: Tensor(out)
  arrays: inputs
  variadic: true
  infer_meta: {func: select_input}
  kernel: {func: select_input, cpu: any}
  eager: false

- op: select_output
  args: (Tensor cond, Tensor x)
  output: Tensor[](out)
  arrays: x
  variadic: true
  infer_meta: {func: select_output}
  kernel: {func: select_output, cpu: any}
  eager: false

# ---- Linear algebra. ----

- op: inverse
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: inverse}
  kernel: {func: inverse, cpu: [f32, f64]}
  lod: (x -> out)

- op: det
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: det}
  kernel: {func: det, cpu: [f32, f64]}

- op: cross
  args: (Tensor x, Tensor y, int axis = 9)
  output: Tensor(out)
  infer_meta: {func: cross}
  kernel: {func: cross, cpu: [f32, f64, i32, i64]}
  lod: (x -> out)

# ---- Recurrent layers. ----

- op: rnn
  args: (Tensor x, Tensor[] pre_state, Tensor[] weight_list, Tensor sequence_length, Tensor dropout_state_in,
         float dropout_prob = 0, bool is_bidirec = false, int input_size = 10, int hidden_size = 100,
         int num_layers = 1, str mode = "RNN_TANH", int seed = 0, bool is_test = false)
  output: Tensor(out), Tensor(dropout_state_out), Tensor[](state){pre_state.size()}, Tensor(reserve)
  optional: sequence_length
  intermediate: reserve
  view: (dropout_state_in -> dropout_state_out)
  infer_meta: {func: rnn}
  kernel: {func: rnn, cpu: [f32, f64], simd: {types: [f32], supports: true, prepare: [weight_list]}}
  storage: {updates: (dropout_state_in -> dropout_state_out)}
  effects: random

- op: lstm
  args: (Tensor input, Tensor h0, Tensor c0, Tensor weight, Tensor bias, bool use_peepholes = true,
         bool is_reverse = false, bool is_test = false, str gate_activation = "sigmoid",
         str cell_activation = "tanh", str candidate_activation = "tanh")
  output: Tensor(hidden), Tensor(cell), Tensor(batch_gate), Tensor(batch_cell_pre_act)
  optional: h0, c0
  intermediate: batch_gate, batch_cell_pre_act
  infer_meta: {func: lstm}
  kernel: {func: lstm, cpu: [f32, f64], simd: {types: [f32], supports: true, prepare: [weight]}}
  lod: (input -> hidden), (input -> cell)

- op: lstmp
  dialect: pirogue
  args: (Tensor input, Tensor h0, Tensor c0, Tensor weight, Tensor proj_weight, Tensor bias,
         bool use_peepholes = true, bool is_reverse = false, float cell_clip = 0, float proj_clip = 0,
         str gate_activation = "sigmoid", str cell_activation = "tanh", str candidate_activation = "tanh",
         str proj_activation = "tanh")
  output: Tensor(projection), Tensor(cell), Tensor(batch_gate), Tensor(batch_cell_pre_act), Tensor(batch_hidden)
  optional: h0, c0
  intermediate: batch_gate, batch_cell_pre_act, batch_hidden
  infer_meta: {func: lstmp}
  kernel: {func: lstmp, cpu: [f32, f64]}
  lod: (input -> projection), (input -> cell)

- op: gru
  args: (Tensor input, Tensor h0, Tensor weight, Tensor bias, str activation = "tanh",
         str gate_activation = "sigmoid", bool is_reverse = false, bool origin_mode = false, bool is_test = false)
  output: Tensor(batch_gate), Tensor(batch_reset_hidden_prev), Tensor(batch_hidden), Tensor(hidden)
  optional: h0, bias
  intermediate: batch_gate, batch_reset_hidden_prev, batch_hidden
  infer_meta: {func: gru}
  kernel: {func: gru, cpu: [f32, f64], simd: {types: [f32], supports: true, prepare: [weight]}}
  lod: (input -> hidden)

- op: gru_unit
  args: (Tensor input, Tensor hidden_prev, Tensor weight, Tensor bias, int activation = 2, int gate_activation = 1,
         bool origin_mode = false)
  output: Tensor(gate), Tensor(reset_hidden_prev), Tensor(hidden)
  optional: bias
  intermediate: gate, reset_hidden_prev
  infer_meta: {func: gru_unit}
  kernel: {func: gru_unit, cpu: [f32, f64]}

# ---- Decoding tags and labels. ----

- op: crf_decoding
  args: (Tensor emission, Tensor transition, Tensor label, Tensor length)
  output: Tensor(viterbi_path)
  optional: label, length
  infer_meta: {func: crf_decoding}
  kernel: {func: crf_decoding, cpu: [f32, f64]}
  lod: (emission -> viterbi_path)

- op: viterbi_decode
  args: (Tensor potentials, Tensor transition_params, Tensor lengths, bool include_bos_eos_tag = true)
  output: Tensor(scores), Tensor(path)
  infer_meta: {func: viterbi_decode}
  kernel: {func: viterbi_decode, cpu: [f32, f64]}

- op: ctc_align
  args: (Tensor input, Tensor input_length, int blank = 0, bool merge_repeated = true, int padding_value = 0)
  output: Tensor(output), Tensor(output_length)
  optional: input_length, output_length
  infer_meta: {func: ctc_align}
  kernel: {func: ctc_align, cpu: any}

- op: gather_tree
  args: (Tensor ids, Tensor parents)
  output: Tensor(out)
  infer_meta: {func: gather_tree}
  kernel: {func: gather_tree, cpu: any}

# ---- Sequences, which a LoD cuts out of a tensor's rows. ----

- op: sequence_pool
  args: (Tensor x, bool is_test = false, str pooltype = "AVERAGE", float pad_value = 0)
  output: Tensor(out), Tensor(max_index)
  intermediate: max_index
  infer_meta: {func: sequence_pool}
  kernel: {func: sequence_pool, cpu: [f32, f64]}

- op: sequence_softmax
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: sequence_softmax}
  kernel: {func: sequence_softmax, cpu: [f32, f64]}
  lod: (x -> out)
  storage: {reuses: (x -> out)}

- op: sequence_conv
  args: (Tensor x, Tensor padding_data, Tensor filter, int context_length, bool padding_trainable = false,
         int context_start = 0, int context_stride = 1)
  output: Tensor(out)
  optional: padding_data
  infer_meta: {func: sequence_conv}
  kernel: {func: sequence_conv, cpu: [f32, f64]}
  lod: (x -> out)

- op: row_conv
  args: (Tensor x, Tensor filter)
  output: Tensor(out)
  infer_meta: {func: row_conv}
  kernel: {func: row_conv, cpu: [f32, f64]}
  lod: (x -> out)

- op: im2sequence
  args: (Tensor x, Tensor y, int[] kernels, int[] strides = {1, 1}, int[] paddings = {0, 0, 0, 0},
         int[] out_stride = {1, 1})
  output: Tensor(out)
  optional: y
  infer_meta: {func: im2sequence}
  kernel: {func: im2sequence, cpu: [f32, f64]}

- op: lod_reset
  args: (Tensor x, Tensor y, int[] target_lod = {}, bool append = false)
  output: Tensor(out)
  optional: y
  inplace: (x -> out)
  infer_meta: {func: lod_reset}
  kernel: {func: lod_reset, cpu: any}
  storage: {updates: (x -> out)}

- op: sequence_mask
  args: (Tensor x, Scalar(int) max_len, DataType out_dtype)
  output: Tensor(y)
  infer_meta: {func: sequence_mask}
  kernel: {func: sequence_mask, cpu: any}

- op: sequence_expand
  args: (Tensor x, Tensor y, int ref_level = -1)
  output: Tensor(out)
  infer_meta: {func: sequence_expand}
  kernel: {func: sequence_expand, cpu: any}

- op: sequence_expand_as
  dialect: pirogue
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: sequence_expand_as}
  kernel: {func: sequence_expand_as, cpu: any}
  lod: (y -> out)

- op: sequence_concat
  dialect: pirogue
  args: (Tensor[] x)
  output: Tensor(out)
  infer_meta: {func: sequence_concat}
  kernel: {func: sequence_concat, cpu: any}

- op: sequence_pad
  dialect: pirogue
  args: (Tensor x, Tensor pad_value, int padded_length = -1)
  output: Tensor(out), Tensor(length)
  infer_meta: {func: sequence_pad}
  kernel: {func: sequence_pad, cpu: any}

- op: sequence_unpad
  dialect: pirogue
  args: (Tensor x, Tensor length)
  output: Tensor(out)
  infer_meta: {func: sequence_unpad}
  kernel: {func: sequence_unpad, cpu: any}

- op: sequence_reverse
  dialect: pirogue
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: sequence_reverse}
  kernel: {func: sequence_reverse, cpu: any}
  lod: (x -> out)

- op: sequence_reshape
  dialect: pirogue
  args: (Tensor x, int new_dim)
  output: Tensor(out)
  infer_meta: {func: sequence_reshape}
  kernel: {func: sequence_reshape, cpu: any}

- op: sequence_slice
  dialect: pirogue
  args: (Tensor x, Tensor offset, Tensor length)
  output: Tensor(out)
  infer_meta: {func: sequence_slice}
  kernel: {func: sequence_slice, cpu: any}

- op: sequence_erase
  dialect: pirogue
  args: (Tensor x, int[] tokens = {})
  output: Tensor(out)
  infer_meta: {func: sequence_erase}
  kernel: {func: sequence_erase, cpu: any}

- op: sequence_enumerate
  dialect: pirogue
  args: (Tensor x, int win_size, int pad_value = 0)
  output: Tensor(out)
  infer_meta: {func: sequence_enumerate}
  kernel: {func: sequence_enumerate, cpu: any}
  lod: (x -> out)

# ---- Detection. ----

- op: prior_box
  args: (Tensor input, Tensor image, float[] min_sizes, float[] max_sizes = {}, float[] aspect_ratios = {},
         float[] variances = {}, bool flip = true, bool clip = true, float step_w = 0, float step_h = 0,
         float offset = 0.5, bool min_max_aspect_ratios_order = false)
  output: Tensor(out), Tensor(var)
  no_need_buffer: input, image
  infer_meta: {func: prior_box}
  kernel: {func: prior_box, cpu: [f32, f64]}

- op: multiclass_nms3
  args: (Tensor bboxes, Tensor scores, Tensor rois_num, float score_threshold, int nms_top_k, int keep_top_k,
         float nms_threshold = 0.3, bool normalized = true, float nms_eta = 1, int background_label = 0)
  output: Tensor(out), Tensor(index), Tensor(nms_rois_num)
  optional: rois_num, nms_rois_num
  infer_meta: {func: multiclass_nms3}
  kernel: {func: multiclass_nms3, cpu: [f32, f64], simd: {types: [f32]}}

- op: matrix_nms
  args: (Tensor bboxes, Tensor scores, float score_threshold, int nms_top_k, int keep_top_k,
         float post_threshold = 0, bool use_gaussian = false, float gaussian_sigma = 2, int background_label = 0,
         bool normalized = true)
  output: Tensor(out), Tensor(index), Tensor(roisnum)
  optional: roisnum
  infer_meta: {func: matrix_nms}
  kernel: {func: matrix_nms, cpu: [f32, f64]}

- op: locality_aware_nms
  dialect: pirogue
  args: (Tensor bboxes, Tensor scores, float score_threshold, int nms_top_k, int keep_top_k,
         float nms_threshold = 0.3, bool normalized = true, float nms_eta = 1, int background_label = -1)
  output: Tensor(out)
  infer_meta: {func: locality_aware_nms}
  kernel: {func: locality_aware_nms, cpu: [f32, f64]}

- op: retinanet_detection_output
  dialect: pirogue
  args: (Tensor[] bboxes, Tensor[] scores, Tensor[] anchors, Tensor im_info, float score_threshold, int nms_top_k,
         int keep_top_k, float nms_threshold, float nms_eta)
  output: Tensor(out)
  infer_meta: {func: retinanet_detection_output}
  kernel: {func: retinanet_detection_output, cpu: [f32, f64]}

- op: nms
  args: (Tensor x, float threshold = 1)
  output: Tensor(out)
  infer_meta: {func: nms}
  kernel: {func: nms, cpu: [f32, f64]}

- op: density_prior_box
  dialect: pirogue
  args: (Tensor input, Tensor image, float[] variances, float[] fixed_sizes = {}, float[] fixed_ratios = {},
         int[] densities = {}, bool clip = true, bool flatten_to_2d = false, float step_w = 0, float step_h = 0,
         float offset = 0.5)
  output: Tensor(out), Tensor(var)
  no_need_buffer: input, image
  infer_meta: {func: density_prior_box}
  kernel: {func: density_prior_box, cpu: [f32, f64]}

- op: anchor_generator
  args: (Tensor input, float[] anchor_sizes, float[] aspect_ratios, float[] variances,
         float[] stride = {16, 16}, float offset = 0.5)
  output: Tensor(anchors), Tensor(variances_out)
  no_need_buffer: input
  infer_meta: {func: anchor_generator}
  kernel: {func: anchor_generator, cpu: [f32, f64]}

- op: yolo_box
  args: (Tensor x, Tensor img_size, int[] anchors = {}, int class_num = 1, float conf_thresh = 0.01,
         int downsample_ratio = 32, bool clip_bbox = true, float scale_x_y = 1, bool iou_aware = false,
         float iou_aware_factor = 0.5)
  output: Tensor(boxes), Tensor(scores)
  infer_meta: {func: yolo_box}
  kernel: {func: yolo_box, cpu: [f32, f64]}

- op: box_coder
  args: (Tensor prior_box, Tensor prior_box_var, Tensor target_box, str code_type = "encode_center_size",
         bool box_normalized = true, int axis = 0, float[] variance = {})
  output: Tensor(output_box)
  optional: prior_box_var
  infer_meta: {func: box_coder}
  kernel: {func: box_coder, cpu: [f32, f64]}

- op: box_decoder_and_assign
  dialect: pirogue
  args: (Tensor prior_box, Tensor prior_box_var, Tensor target_box, Tensor box_score, float box_clip = 4.135)
  output: Tensor(decode_box), Tensor(assign_box)
  infer_meta: {func: box_decoder_and_assign}
  kernel: {func: box_decoder_and_assign, cpu: [f32, f64]}
  lod: (prior_box -> decode_box), (prior_box -> assign_box)

- op: box_clip
  args: (Tensor input, Tensor im_info)
  output: Tensor(output)
  infer_meta: {func: box_clip}
  kernel: {func: box_clip, cpu: [f32, f64]}
  lod: (input -> output)
  storage: {reuses: (input -> output)}

- op: iou_similarity
  dialect: pirogue
  args: (Tensor x, Tensor y, bool box_normalized = true)
  output: Tensor(out)
  infer_meta: {func: iou_similarity}
  kernel: {func: iou_similarity, cpu: [f32, f64]}
  lod: (x -> out)

- op: generate_proposals
  args: (Tensor scores, Tensor bbox_deltas, Tensor im_shape, Tensor anchors, Tensor variances, int pre_nms_top_n,
         int post_nms_top_n, float nms_thresh, float min_size, float eta, bool pixel_offset = true)
  output: Tensor(rpn_rois), Tensor(rpn_roi_probs), Tensor(rpn_rois_num)
  optional: rpn_rois_num
  infer_meta: {func: generate_proposals}
  kernel: {func: generate_proposals, cpu: [f32, f64]}

# It takes a scale beside each image's size, and parts the images by a LoD.
- op: generate_proposals_v1
  dialect: pirogue
  args: (Tensor scores, Tensor bbox_deltas, Tensor im_info, Tensor anchors, Tensor variances, int pre_nms_top_n,
         int post_nms_top_n, float nms_thresh, float min_size, float eta)
  output: Tensor(rpn_rois), Tensor(rpn_roi_probs), Tensor(rpn_rois_num)
  optional: rpn_rois_num
  infer_meta: {func: generate_proposals_v1}
  kernel: {func: generate_proposals_v1, cpu: [f32, f64]}

- op: collect_fpn_proposals
  args: (Tensor[] multi_level_rois, Tensor[] multi_level_scores, Tensor[] multi_level_rois_num, int post_nms_topn)
  output: Tensor(fpn_rois), Tensor(rois_num)
  optional: multi_level_rois_num, rois_num
  infer_meta: {func: collect_fpn_proposals}
  kernel: {func: collect_fpn_proposals, cpu: [f32, f64]}

- op: distribute_fpn_proposals
  args: (Tensor fpn_rois, Tensor rois_num, int min_level, int max_level, int refer_level, int refer_scale,
         bool pixel_offset)
  output: Tensor[](multi_fpn_rois){max_level - min_level + 1},
          Tensor[](multi_level_rois_num){max_level - min_level + 1}, Tensor(restore_index)
  optional: rois_num, multi_level_rois_num
  infer_meta: {func: distribute_fpn_proposals}
  kernel: {func: distribute_fpn_proposals, cpu: [f32, f64]}

- op: roi_align
  args: (Tensor x, Tensor boxes, Tensor boxes_num, int pooled_height = 1, int pooled_width = 1,
         float spatial_scale = 1, int sampling_ratio = -1, bool aligned = false)
  output: Tensor(out)
  optional: boxes_num
  infer_meta: {func: roi_align}
  kernel: {func: roi_align, cpu: [f32, f64]}

- op: roi_pool
  args: (Tensor x, Tensor boxes, Tensor boxes_num, int pooled_height = 1, int pooled_width = 1,
         float spatial_scale = 1)
  output: Tensor(out), Tensor(arg_max)
  optional: boxes_num
  intermediate: arg_max
  infer_meta: {func: roi_pool}
  kernel: {func: roi_pool, cpu: [f32, f64]}

- op: psroi_pool
  args: (Tensor x, Tensor boxes, Tensor boxes_num, int pooled_height = 1, int pooled_width = 1,
         int output_channels = 1, float spatial_scale = 1)
  output: Tensor(out)
  optional: boxes_num
  infer_meta: {func: psroi_pool}
  kernel: {func: psroi_pool, cpu: [f32, f64]}

# ---- Quantisation, simulated in real numbers. ----

- op: fake_quantize_abs_max
  args: (Tensor x, int bit_length = 8, int round_type = 1)
  output: Tensor(out), Tensor(out_scale)
  infer_meta: {func: abs_max, param: [x, bit_length, round_type]}
  kernel: {func: fake_quantize_abs_max, cpu: [f32, f64]}
  lod: (x -> out)
  layout: elementwise

- op: fake_quantize_dequantize_abs_max
  args: (Tensor x, int bit_length = 8, int round_type = 1)
  output: Tensor(out), Tensor(out_scale)
  infer_meta: {func: abs_max, param: [x, bit_length, round_type]}
  kernel: {func: fake_quantize_dequantize_abs_max, cpu: [f32, f64]}
  lod: (x -> out)
  layout: elementwise

- op: fake_channel_wise_quantize_abs_max
  args: (Tensor x, int bit_length = 8, int round_type = 1, int quant_axis = 0, bool is_test = false)
  output: Tensor(out), Tensor(out_scale)
  infer_meta: {func: channel_abs_max, param: [x, bit_length, round_type, quant_axis]}
  kernel: {func: fake_channel_wise_quantize_abs_max, cpu: [f32, f64]}
  lod: (x -> out)

- op: fake_channel_wise_quantize_dequantize_abs_max
  args: (Tensor x, int bit_length = 8, int round_type = 1, int quant_axis = 0)
  output: Tensor(out), Tensor(out_scale)
  infer_meta: {func: channel_abs_max, param: [x, bit_length, round_type, quant_axis]}
  kernel: {func: fake_channel_wise_quantize_dequantize_abs_max, cpu: [f32, f64]}
  lod: (x -> out)

- op: fake_quantize_moving_average_abs_max
  args: (Tensor x, Tensor in_scale, Tensor in_accum, Tensor in_state, float moving_rate = 0.9, int bit_length = 8,
         bool is_test = false, int round_type = 1)
  output: Tensor(out), Tensor(out_scale), Tensor(out_state), Tensor(out_accum)
  optional: in_accum, in_state, out_state, out_accum
  inplace: (in_scale -> out_scale)
  infer_meta: {func: moving_abs_max, param: [x, in_scale, in_accum, in_state, bit_length, round_type, is_test]}
  kernel: {func: fake_quantize_moving_average_abs_max, cpu: [f32, f64]}
  lod: (x -> out)
  layout: elementwise

- op: fake_quantize_dequantize_moving_average_abs_max
  args: (Tensor x, Tensor in_scale, Tensor in_accum, Tensor in_state, float moving_rate = 0.9, int bit_length = 8,
         bool is_test = false, int round_type = 1)
  output: Tensor(out), Tensor(out_scale), Tensor(out_state), Tensor(out_accum)
  optional: in_accum, in_state, out_state, out_accum
  inplace: (in_scale -> out_scale)
  infer_meta: {func: moving_abs_max, param: [x, in_scale, in_accum, in_state, bit_length, round_type, is_test]}
  kernel: {func: fake_quantize_dequantize_moving_average_abs_max, cpu: [f32, f64]}
  lod: (x -> out)
  layout: elementwise

- op: fake_quantize_range_abs_max
  args: (Tensor x, Tensor in_scale, Tensor iter, int window_size = 10000, int bit_length = 8,
         bool is_test = false, int round_type = 1)
  output: Tensor(out), Tensor(out_scale), Tensor(out_scales)
  optional: iter, out_scales
  inplace: (in_scale -> out_scale)
  infer_meta: {func: fake_quantize_range_abs_max}
  kernel: {func: fake_quantize_range_abs_max, cpu: [f32, f64]}
  lod: (x -> out)

- op: moving_average_abs_max_scale
  args: (Tensor x, Tensor in_accum, Tensor in_state, float moving_rate = 0.9, bool is_test = false)
  output: Tensor(out), Tensor(out_scale), Tensor(out_state), Tensor(out_accum)
  optional: in_accum, in_state, out, out_state, out_accum
  inplace: (in_accum -> out_accum), (in_state -> out_state)
  infer_meta: {func: moving_average_abs_max_scale}
  kernel: {func: moving_average_abs_max_scale, cpu: [f32, f64]}
  lod: (x -> out)

- op: fake_dequantize_max_abs
  args: (Tensor x, Tensor scale, float max_range)
  output: Tensor(out)
  infer_meta: {func: dequantize, param: [x, scale]}
  kernel: {func: dequantize, param: [x, scale, max_range], data_type: scale, cpu: [f32, f64]}
  lod: (x -> out)
  layout: elementwise

- op: dequantize_abs_max
  args: (Tensor x, Tensor scale, float max_range)
  output: Tensor(out)
  infer_meta: {func: dequantize, param: [x, scale]}
  kernel: {func: dequantize, param: [x, scale, max_range], data_type: scale, cpu: [f32, f64]}
  lod: (x -> out)

- op: fake_channel_wise_dequantize_max_abs
  args: (Tensor x, Tensor[] scales, int[] quant_bits = {8}, int quant_axis = 0, int x_num_col_dims = 1)
  output: Tensor(out)
  infer_meta: {func: fake_channel_wise_dequantize_max_abs}
  kernel: {func: fake_channel_wise_dequantize_max_abs, cpu: [f32, f64]}
  lod: (x -> out)

- op: quantize_linear
  args: (Tensor x, Tensor scale, Tensor zero_point, Tensor in_accum, Tensor in_state, int quant_axis = 0,
         int bit_length = 8, int qmin = -128, int qmax = 127, int round_type = 0, bool is_test = true,
         bool only_observer = false)
  output: Tensor(y), Tensor(out_state), Tensor(out_accum), Tensor(out_scale)
  optional: scale, in_accum, in_state, out_state, out_accum, out_scale
  inplace: (scale -> out_scale), (in_accum -> out_accum), (in_state -> out_state)
  infer_meta: {func: quantize_linear}
  kernel: {func: quantize_linear, cpu: [f32, f64]}
  lod: (x -> y)

- op: dequantize_linear
  args: (Tensor x, Tensor scale, Tensor zero_point, Tensor in_accum, Tensor in_state, int quant_axis = 0,
         int bit_length = 8, int qmin = -128, int qmax = 127, int round_type = 0, bool is_test = true,
         bool only_observer = false)
  output: Tensor(y), Tensor(out_state), Tensor(out_accum), Tensor(out_scale)
  optional: scale, in_accum, in_state, out_state, out_accum, out_scale
  inplace: (scale -> out_scale), (in_accum -> out_accum), (in_state -> out_state)
  infer_meta: {func: dequantize_linear}
  kernel: {func: dequantize_linear, data_type: y, cpu: [f32, f64]}
  lod: (x -> y)

# ---- Convolution. ----

- op: conv2d
  args: (Tensor input, Tensor filter, int[] strides = {1, 1}, int[] paddings = {0, 0},
    str padding_algorithm = "EXPLICIT", int[] dilations = {1, 1}, int groups = 1, str data_format = "NCHW")
  output: Tensor(out)
  infer_meta: {func: conv2d, spmd_rule: batched}
  kernel: {func: conv2d, cpu: [f32, f64], simd: {types: [f32], supports: true}}
  gpu: {func: conv2d, types: [f32]}
  lod: (input -> out)

- op: depthwise_conv2d
  args: (Tensor input, Tensor filter, int[] strides = {1, 1}, int[] paddings = {0, 0},
    str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1}, str data_format = "NCHW")
  output: Tensor(out)
  infer_meta: {func: depthwise_conv2d, spmd_rule: batched}
  kernel: {func: depthwise_conv2d, cpu: [f32, f64]}
  gpu: {func: depthwise_conv2d, types: [f32]}
  lod: (input -> out)

- op: conv3d
  args: (Tensor input, Tensor filter, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0},
    str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1, 1}, str data_format = "NCDHW")
  output: Tensor(out)
  infer_meta: {func: conv3d, spmd_rule: batched}
  kernel: {func: conv3d, cpu: [f32, f64]}
  gpu: {func: conv3d, types: [f32]}
  lod: (input -> out)

- op: conv2d_transpose
  args: (Tensor x, Tensor filter, int[] strides = {1, 1}, int[] paddings = {0, 0}, int[] output_padding = {},
    IntArray output_size = {}, str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1},
    str data_format = "NCHW")
  output: Tensor(out)
  infer_meta: {func: conv2d_transpose, spmd_rule: batched}
  kernel: {func: conv2d_transpose, cpu: [f32, f64], simd: {types: [f32], supports: true}}
  gpu: {func: conv2d_transpose, types: [f32]}

- op: depthwise_conv2d_transpose
  args: (Tensor x, Tensor filter, int[] strides = {1, 1}, int[] paddings = {0, 0}, int[] output_padding = {},
    IntArray output_size = {}, str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1},
    str data_format = "NCHW")
  output: Tensor(out)
  infer_meta: {func: depthwise_conv2d_transpose, spmd_rule: batched}
  kernel: {func: depthwise_conv2d_transpose, cpu: [f32, f64]}
  gpu: {func: depthwise_conv2d_transpose, types: [f32]}

- op: conv3d_transpose
  args: (Tensor x, Tensor filter, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0}, int[] output_padding = {},
    int[] output_size = {}, str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1, 1},
    str data_format = "NCHW")
  output: Tensor(out)
  infer_meta: {func: conv3d_transpose, spmd_rule: batched}
  kernel: {func: conv3d_transpose, cpu: [f32, f64]}
  gpu: {func: conv3d_transpose, types: [f32]}

- op: deformable_conv
  args: (Tensor x, Tensor offset, Tensor filter, Tensor mask, int[] strides = {1, 1}, int[] paddings = {0, 0},
    int[] dilations = {1, 1}, int deformable_groups = 1, int groups = 1, int im2col_step = 64)
  output: Tensor(out)
  optional: mask
  infer_meta: {func: deformable_conv}
  kernel: {func: deformable_conv, cpu: [f32, f64]}

- op: unfold
  args: (Tensor x, int[] kernel_sizes, int[] strides, int[] paddings, int[] dilations)
  output: Tensor(out)
  infer_meta: {func: unfold}
  kernel: {func: unfold, cpu: [f32, f64]}

- op: fold
  args: (Tensor x, int[] output_sizes, int[] kernel_sizes, int[] strides, int[] paddings, int[] dilations)
  output: Tensor(out)
  infer_meta: {func: fold}
  kernel: {func: fold, cpu: [f32, f64]}

# ---- Pooling. ----

- op: pool2d
  args: (Tensor x, IntArray kernel_size, int[] strides = {1, 1}, int[] paddings = {0, 0}, bool ceil_mode = false,
    bool exclusive = true, str data_format = "NCHW", str pooling_type = "max", bool global_pooling = false,
    bool adaptive = false, str padding_algorithm = "EXPLICIT")
  output: Tensor(out)
  infer_meta: {func: pool2d, spmd_rule: pooling}
  kernel: {func: pool2d, cpu: [f32, f64], simd: {types: [f32], supports: true}}
  gpu: {func: pool2d, types: [f32]}
  lod: (x -> out)
  layout: data_format

- op: pool3d
  args: (Tensor x, int[] kernel_size, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0}, bool ceil_mode = false,
    bool exclusive = true, str data_format = "NCDHW", str pooling_type = "max", bool global_pooling = false,
    bool adaptive = false, str padding_algorithm = "EXPLICIT")
  output: Tensor(out)
  infer_meta: {func: pool3d, spmd_rule: pooling}
  kernel: {func: pool3d, cpu: [f32, f64]}
  gpu: {func: pool3d, types: [f32]}
  lod: (x -> out)

- op: lp_pool2d
  args: (Tensor x, IntArray kernel_size, int[] strides = {1, 1}, int[] paddings = {0, 0}, bool ceil_mode = false,
    bool exclusive = true, str data_format = "NCHW", str pooling_type = "", bool global_pooling = false,
    bool adaptive = false, str padding_algorithm = "EXPLICIT", float norm_type = 0.0)
  output: Tensor(out)
  infer_meta: {func: lp_pool2d, spmd_rule: pooling}
  kernel: {func: lp_pool2d, cpu: [f32, f64]}
  lod: (x -> out)
  layout: data_format

- op: max_pool2d_with_index
  args: (Tensor x, int[] kernel_size, int[] strides = {1, 1}, int[] paddings = {0, 0}, bool global_pooling = false,
    bool adaptive = false, bool ceil_mode = false)
  output: Tensor(out), Tensor(mask)
  infer_meta: {func: max_pool2d_with_index}
  kernel: {func: max_pool2d_with_index, cpu: [f32, f64]}
  gpu: {func: max_pool2d_with_index, types: [f32]}

- op: max_pool3d_with_index
  args: (Tensor x, int[] kernel_size, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0},
    bool global_pooling = false, bool adaptive = false, bool ceil_mode = false)
  output: Tensor(out), Tensor(mask)
  infer_meta: {func: max_pool3d_with_index}
  kernel: {func: max_pool3d_with_index, cpu: [f32, f64]}
  gpu: {func: max_pool3d_with_index, types: [f32]}

- op: unpool
  args: (Tensor x, Tensor indices, int[] ksize, int[] strides = {1, 1}, int[] padding = {0, 0},
    IntArray output_size = {0, 0}, str data_format = "NCHW")
  output: Tensor(out)
  infer_meta: {func: unpool}
  kernel: {func: unpool, param: [x, indices], cpu: [f32, f64]}

- op: unpool3d
  args: (Tensor x, Tensor indices, int[] ksize, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0},
    int[] output_size = {0, 0, 0}, str data_format = "NCDHW")
  output: Tensor(out)
  infer_meta: {func: unpool3d}
  kernel: {func: unpool, param: [x, indices], cpu: [f32, f64]}

- op: maxout
  args: (Tensor x, int groups, int axis = 1)
  output: Tensor(out)
  infer_meta: {func: maxout}
  kernel: {func: maxout, cpu: [f32, f64]}

# ---- Normalisation. ----

- op: batch_norm
  args: (Tensor x, Tensor mean, Tensor variance, Tensor scale, Tensor bias, bool is_test = false, float momentum = 0.9,
    float epsilon = 1e-5, str data_format = "NCHW", bool use_global_stats = false, bool trainable_statistics = false)
  output: Tensor(out), Tensor(mean_out), Tensor(variance_out), Tensor(saved_mean), Tensor(saved_variance),
    Tensor(reserve_space)
  optional: scale, bias, reserve_space
  view: (mean -> mean_out), (variance -> variance_out)
  infer_meta: {func: batch_norm, spmd_rule: batch_norm}
  kernel: {func: batch_norm, cpu: [f32, f64], simd: {types: [f32], supports: true}}
  gpu: {func: batch_norm, types: [f32]}
  storage:
    reuses: (x -> out), (mean -> mean_out), (variance -> variance_out)
  lod: (x -> out)
  layout: data_format

# Its kernel takes the statistics of this process's batch alone.
- op: sync_batch_norm_
  args: (Tensor x, Tensor mean, Tensor variance, Tensor scale, Tensor bias, bool is_test = false, float momentum = 0.9,
    float epsilon = 1e-5, str data_format = "NCHW", bool use_global_stats = false, bool trainable_statistics = false)
  output: Tensor(out), Tensor(mean_out), Tensor(variance_out), Tensor(saved_mean), Tensor(saved_variance),
    Tensor(reserve_space)
  optional: reserve_space
  inplace: (mean -> mean_out), (variance -> variance_out)
  infer_meta: {func: sync_batch_norm}
  kernel: {func: sync_batch_norm, cpu: [f32, f64]}
  storage:
    reuses: (x -> out), (mean -> mean_out), (variance -> variance_out)
  lod: (x -> out)
  layout: data_format
  effects: communicates

- op: layer_norm
  args: (Tensor x, Tensor scale, Tensor bias, float epsilon = 1e-5, int begin_norm_axis = 1)
  output: Tensor(out), Tensor(mean), Tensor(variance)
  optional: scale, bias
  intermediate: mean, variance
  infer_meta: {func: layer_norm, spmd_rule: layer_norm}
  kernel: {func: layer_norm, cpu: [f32, f64], simd: {types: [f32]}}
  gpu: {func: layer_norm, types: [f32]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)

- op: group_norm
  args: (Tensor x, Tensor scale, Tensor bias, float epsilon = 1e-5, int groups = -1, str data_format = "NCHW")
  output: Tensor(y), Tensor(mean), Tensor(variance)
  optional: scale, bias
  intermediate: mean, variance
  infer_meta: {func: group_norm}
  kernel: {func: group_norm, cpu: [f32, f64]}
  gpu: {func: group_norm, types: [f32]}
  storage: {reuses: (x -> y)}
  lod: (x -> y)
  layout: data_format

- op: instance_norm
  args: (Tensor x, Tensor scale, Tensor bias, float epsilon = 1e-5)
  output: Tensor(y), Tensor(saved_mean), Tensor(saved_variance)
  optional: scale, bias
  intermediate: saved_mean, saved_variance
  infer_meta: {func: instance_norm}
  kernel: {func: instance_norm, cpu: [f32, f64]}
  gpu: {func: instance_norm, types: [f32]}
  storage: {reuses: (x -> y)}
  lod: (x -> y)

- op: affine_channel
  args: (Tensor x, Tensor scale, Tensor bias, str data_layout = "AnyLayout")
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: affine_channel, spmd_rule: batched}
  kernel: {func: affine_channel, cpu: [f32, f64]}
  gpu: {func: affine_channel, types: [f32]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)

- op: lrn
  args: (Tensor x, int n = 5, float k = 2.0, float alpha = 0.0001, float beta = 0.75, str data_format = "AnyLayout")
  output: Tensor(out), Tensor(mid_out)
  infer_meta: {func: lrn}
  kernel: {func: lrn, cpu: [f32, f64]}
  lod: (x -> out)

# ---- Resizing. ----

- op: nearest_interp
  args: (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, str data_format = "NCHW", int out_d = 0,
    int out_h = 0, int out_w = 0, float[] scale = {}, str interp_method = "nearest", bool align_corners = true,
    int align_mode = 1)
  output: Tensor(output)
  optional: out_size, size_tensor, scale_tensor
  infer_meta: {func: nearest_interp, spmd_rule: batched}
  kernel: {func: nearest_interp, cpu: [f32, f64, i32, i64]}
  gpu: {func: nearest_interp, types: [f32], host: [out_size, size_tensor, scale_tensor]}
  layout: data_format

- op: linear_interp
  args: (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, str data_format = "NCHW", int out_d = 0,
    int out_h = 0, int out_w = 0, float[] scale = {}, str interp_method = "linear", bool align_corners = true,
    int align_mode = 1)
  output: Tensor(output)
  optional: out_size, size_tensor, scale_tensor
  infer_meta: {func: linear_interp, spmd_rule: batched}
  kernel: {func: linear_interp, cpu: [f32, f64]}
  gpu: {func: linear_interp, types: [f32], host: [out_size, size_tensor, scale_tensor]}

- op: bilinear_interp
  args: (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, str data_format = "NCHW", int out_d = 0,
    int out_h = 0, int out_w = 0, float[] scale = {}, str interp_method = "bilinear", bool align_corners = true,
    int align_mode = 1)
  output: Tensor(output)
  optional: out_size, size_tensor, scale_tensor
  infer_meta: {func: bilinear_interp, spmd_rule: batched}
  kernel: {func: bilinear_interp, cpu: [f32, f64], simd: {types: [f32], supports: true}}
  gpu: {func: bilinear_interp, types: [f32], host: [out_size, size_tensor, scale_tensor]}
  layout: data_format

- op: bicubic_interp
  args: (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, str data_format = "NCHW", int out_d = 0,
    int out_h = 0, int out_w = 0, float[] scale = {}, str interp_method = "bicubic", bool align_corners = true,
    int align_mode = 1)
  output: Tensor(output)
  optional: out_size, size_tensor, scale_tensor
  infer_meta: {func: bicubic_interp, spmd_rule: batched}
  kernel: {func: bicubic_interp, cpu: [f32, f64]}
  gpu: {func: bicubic_interp, types: [f32], host: [out_size, size_tensor, scale_tensor]}
  layout: data_format

- op: trilinear_interp
  args: (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, str data_format = "NCHW", int out_d = 0,
    int out_h = 0, int out_w = 0, float[] scale = {}, str interp_method = "trilinear", bool align_corners = true,
    int align_mode = 1)
  output: Tensor(output)
  optional: out_size, size_tensor, scale_tensor
  infer_meta: {func: trilinear_interp, spmd_rule: batched}
  kernel: {func: trilinear_interp, cpu: [f32, f64]}
  gpu: {func: trilinear_interp, types: [f32], host: [out_size, size_tensor, scale_tensor]}

- op: grid_sample
  args: (Tensor x, Tensor grid, str mode = "bilinear", str padding_mode = "zeros", bool align_corners = true)
  output: Tensor(out)
  infer_meta: {func: grid_sample}
  kernel: {func: grid_sample, cpu: [f32, f64]}
  lod: (x -> out)

- op: affine_grid
  args: (Tensor input, IntArray output_shape = {}, bool align_corners = true)
  output: Tensor(output)
  infer_meta: {func: affine_grid}
  kernel: {func: affine_grid, cpu: [f32, f64]}
  lod: (input -> output)

# ---- Matrix products. ----

- op: matmul
  args: (Tensor x, Tensor y, bool transpose_x = false, bool transpose_y = false)
  output: Tensor(out)
  infer_meta: {func: matmul, spmd_rule: matmul}
  kernel: {func: matmul, cpu: [f32, f64, i32, i64], simd: {types: [f32]}}
  gpu: {func: matmul, types: [f32]}
  lod: (x -> out)

- backward_op: matmul_grad
  args: (Tensor x, Tensor y, Tensor out_grad, bool transpose_x = false, bool transpose_y = false)
  output: Tensor(x_grad), Tensor(y_grad)
  infer_meta: {func: matmul_grad}
  kernel: {func: matmul_grad, cpu: [f32, f64], simd: {types: [f32]}}
  gpu: {func: matmul_grad, types: [f32]}
  lod: (x -> x_grad), (y -> y_grad)

- op: bmm
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: bmm, spmd_rule: plain_product}
  kernel: {func: product, param: [x, y], cpu: [f32, f64, i32, i64], simd: {types: [f32]}}
  gpu: {func: product, param: [x, y], types: [f32]}
  lod: (x -> out)

- op: mv
  args: (Tensor x, Tensor vec)
  output: Tensor(out)
  infer_meta: {func: mv, spmd_rule: plain_product}
  kernel: {func: product, param: [x, vec], cpu: [f32, f64, i32, i64]}
  gpu: {func: product, param: [x, vec], types: [f32]}
  lod: (x -> out)

- op: dot
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: dot}
  kernel: {func: dot, cpu: [f32, f64, i32, i64]}
  gpu: {func: dot, types: [f32]}

- op: addmm
  args: (Tensor input, Tensor x, Tensor y, float beta = 1.0, float alpha = 1.0)
  output: Tensor(out)
  inplace: (input -> out)
  infer_meta: {func: addmm}
  kernel: {func: addmm, cpu: [f32, f64]}
  gpu: {func: addmm, types: [f32]}
  lod: (input -> out)

- op: bilinear
  args: (Tensor x, Tensor y, Tensor weight, Tensor bias)
  output: Tensor(out)
  optional: bias
  infer_meta: {func: bilinear}
  kernel: {func: bilinear, cpu: [f32, f64]}
  lod: (x -> out)

- op: einsum
  args: (Tensor[] x, str equation)
  output: Tensor(out), Tensor[](inner_cache){x.size()}, Tensor[](xshape){x.size()}
  optional: inner_cache, xshape
  infer_meta: {func: einsum}
  kernel: {func: einsum, cpu: [f32, f64, i32, i64]}

- op: embedding
  args: (Tensor x, Tensor weight, int64_t padding_idx = -1, bool sparse = false)
  output: Tensor(out)
  infer_meta: {func: embedding, spmd_rule: embedding}
  kernel: {func: embedding, cpu: any}
  gpu: {func: embedding, types: any}
  lod: (x -> out)

# ---- Softmax and losses. ----

- op: softmax
  args: (Tensor x, int axis = -1)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: softmax, param: [x, axis], spmd_rule: softmax}
  kernel: {func: softmax, cpu: [f32, f64], simd: {types: [f32]}}
  gpu: {func: softmax, types: [f32]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)

- op: log_softmax
  args: (Tensor x, int axis = -1)
  output: Tensor(out)
  infer_meta: {func: softmax, param: [x, axis], spmd_rule: softmax}
  kernel: {func: log_softmax, cpu: [f32, f64]}
  gpu: {func: log_softmax, types: [f32]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)

- op: cross_entropy_with_softmax
  args: (Tensor input, Tensor label, bool soft_label = false, bool use_softmax = true, bool numeric_stable_mode = true,
    int ignore_index = -100, int axis = -1)
  output: Tensor(softmax), Tensor(loss)
  inplace: (input -> softmax)
  infer_meta: {func: cross_entropy_with_softmax}
  kernel: {func: cross_entropy_with_softmax, cpu: [f32, f64]}
  gpu: {func: cross_entropy_with_softmax, types: [f32]}
  lod: (input -> softmax), (input -> loss)

- op: log_loss
  args: (Tensor input, Tensor label, float epsilon)
  output: Tensor(out)
  infer_meta: {func: log_loss}
  kernel: {func: log_loss, cpu: [f32, f64]}
  gpu: {func: log_loss, types: [f32]}
  lod: (input -> out)

- op: accuracy
  args: (Tensor x, Tensor indices, Tensor label)
  output: Tensor(accuracy), Tensor(correct), Tensor(total)
  infer_meta: {func: accuracy}
  kernel: {func: accuracy, cpu: any}
  gpu: {func: accuracy, types: any, supports: has_plain_numbers}

# ---- Fused ops, which the passes make. Images are channels-last; filters are as Paddle has them. ----

# out = activation(conv(x, filter) + bias + residual)
- op: fused_conv2d
  dialect: pirogue
  args: (Tensor x, Tensor filter, Tensor bias, Tensor residual, int[] strides = {1, 1}, int[] paddings = {0, 0},
    str padding_algorithm = "EXPLICIT", int[] dilations = {1, 1}, int groups = 1, str activation = "none",
    float alpha = 0, float beta = 0)
  output: Tensor(out)
  optional: bias, residual
  infer_meta: {func: fused_conv2d}
  kernel: {func: fused_conv2d, cpu: [f32, f64], simd: {types: [f32], supports: true, prepare: [filter, bias]}}
  gpu: {func: fused_conv2d, types: [f32], pack: [filter]}
  lod: (x -> out)

# x * gate, through one fused_conv2d after another. Each has an item of every list, two strides and four paddings.
# The residual is the last one's.
- op: fused_conv_chain
  dialect: pirogue
  args: (Tensor x, Tensor gate, Tensor[] filters, Tensor[] biases, Tensor residual, int[] strides, int[] paddings,
    int[] groups, str[] activations, float[] alphas, float[] betas)
  output: Tensor(out)
  optional: gate, residual
  infer_meta: {func: fused_conv_chain}
  kernel: {func: fused_conv_chain, cpu: [f32], simd: {types: [f32], supports: true, prepare: [filters, biases]}}
  lod: (x -> out)

- op: fused_conv2d_transpose
  dialect: pirogue
  args: (Tensor x, Tensor filter, Tensor bias, int[] strides = {1, 1}, int[] paddings = {0, 0},
    int[] output_padding = {}, int[] output_size = {}, str padding_algorithm = "EXPLICIT",
    int[] dilations = {1, 1}, int groups = 1, str activation = "none", float alpha = 0, float beta = 0)
  output: Tensor(out)
  optional: bias
  infer_meta: {func: fused_conv2d_transpose}
  kernel: {func: fused_conv2d_transpose, cpu: [f32, f64],
    simd: {types: [f32], supports: true, prepare: [filter, bias]}}
  gpu: {func: fused_conv2d_transpose, types: [f32], pack: [filter]}

- op: fused_linear
  dialect: pirogue
  args: (Tensor x, Tensor weight, Tensor bias, str activation = "none", float alpha = 0, float beta = 0)
  output: Tensor(out)
  optional: bias
  infer_meta: {func: fused_linear}
  kernel: {func: fused_linear, cpu: [f32, f64], simd: {types: [f32], supports: true, prepare: [weight, bias]}}
  gpu: {func: fused_linear, types: [f32]}
  lod: (x -> out)

# x * weight + bias + residual. The sum has the LoD of its first term, which is the residual if `residual_first`.
- op: fused_linear_add
  dialect: pirogue
  args: (Tensor x, Tensor weight, Tensor bias, Tensor residual, bool residual_first = false)
  output: Tensor(out)
  optional: bias
  infer_meta: {func: fused_linear_add}
  kernel: {func: fused_linear_add, cpu: [f32, f64], simd: {types: [f32], supports: true, prepare: [weight, bias]}}
  lod: (x -> out)

# softmax(scale * Q * transpose(K) + mask) * V, transposed by `out_axes`. Q is read from q where it lies: `q_part` is
# empty or [axis, start, count], and axis i of Q is axis q_axes[i] of that part. An axis cut to 1 may be left out.
- op: fused_attention
  dialect: pirogue
  args: (Tensor q, Tensor k, Tensor v, Tensor mask, float scale = 1, int[] q_axes = {0, 1}, int[] k_axes = {0, 1},
    int[] v_axes = {0, 1}, int[] out_axes = {0, 1}, int[] q_part = {}, int[] k_part = {}, int[] v_part = {})
  output: Tensor(out)
  optional: mask
  infer_meta: {func: fused_attention}
  kernel: {func: fused_attention, cpu: [f32, f64], simd: {types: [f32]}}
  lod: (q -> out)

# Repeats each pixel of x[i] factors[i] times each way, and joins the channels. The factors are powers of two.
- op: fused_enlarge
  dialect: pirogue
  args: (Tensor[] x, int[] factors)
  output: Tensor(out)
  infer_meta: {func: fused_enlarge}
  kernel: {func: fused_enlarge, cpu: [f32], simd: {types: [f32]}}
  gpu: {func: fused_enlarge, types: [f32]}

# out = x * gate + coarse enlarged likewise. They have the same channels, and their other dimensions broadcast.
- op: fused_enlarge_add
  dialect: pirogue
  args: (Tensor x, Tensor gate, Tensor coarse, int factor)
  output: Tensor(out)
  optional: gate
  infer_meta: {func: fused_enlarge_add}
  kernel: {func: fused_enlarge_add, cpu: [f32], simd: {types: [f32]}}
  gpu: {func: fused_enlarge_add, types: [f32]}
  storage: {reuses: (x -> out)}

# ---- Gradients of layers. ----

- backward_op: conv2d_grad
  forward: conv2d
  args: (Tensor input, Tensor filter, Tensor out_grad, int[] strides = {1, 1}, int[] paddings = {0, 0},
    str padding_algorithm = "EXPLICIT", int[] dilations = {1, 1}, int groups = 1, str data_format = "NCHW")
  output: Tensor(input_grad), Tensor(filter_grad)
  infer_meta: {func: conv2d_grad}
  kernel: {func: conv2d_grad, cpu: [f32, f64], simd: {types: [f32], supports: true}}
  gpu: {func: conv2d_grad, types: [f32]}
  lod: (input -> input_grad)

- backward_op: depthwise_conv2d_grad
  forward: depthwise_conv2d
  args: (Tensor input, Tensor filter, Tensor out_grad, int[] strides = {1, 1}, int[] paddings = {0, 0},
    str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1}, str data_format = "NCHW")
  output: Tensor(input_grad), Tensor(filter_grad)
  infer_meta: {func: depthwise_conv2d_grad}
  kernel: {func: depthwise_conv2d_grad, cpu: [f32, f64]}
  gpu: {func: depthwise_conv2d_grad, types: [f32]}
  lod: (input -> input_grad)

- backward_op: conv3d_grad
  forward: conv3d
  args: (Tensor input, Tensor filter, Tensor out_grad, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0},
    str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1, 1}, str data_format = "NCDHW")
  output: Tensor(input_grad), Tensor(filter_grad)
  infer_meta: {func: conv3d_grad}
  kernel: {func: conv3d_grad, cpu: [f32, f64]}
  gpu: {func: conv3d_grad, types: [f32]}
  lod: (input -> input_grad)

- backward_op: conv2d_transpose_grad
  forward: conv2d_transpose
  args: (Tensor x, Tensor filter, Tensor out_grad, int[] strides = {1, 1}, int[] paddings = {0, 0},
    int[] output_padding = {}, IntArray output_size = {}, str padding_algorithm = "EXPLICIT", int groups = 1,
    int[] dilations = {1, 1}, str data_format = "NCHW")
  output: Tensor(x_grad), Tensor(filter_grad)
  infer_meta: {func: conv2d_transpose_grad}
  kernel: {func: conv2d_transpose_grad, cpu: [f32, f64], simd: {types: [f32], supports: true}}
  gpu: {func: conv2d_transpose_grad, types: [f32]}

- backward_op: depthwise_conv2d_transpose_grad
  forward: depthwise_conv2d_transpose
  args: (Tensor x, Tensor filter, Tensor out_grad, int[] strides = {1, 1}, int[] paddings = {0, 0},
    int[] output_padding = {}, IntArray output_size = {}, str padding_algorithm = "EXPLICIT", int groups = 1,
    int[] dilations = {1, 1}, str data_format = "NCHW")
  output: Tensor(x_grad), Tensor(filter_grad)
  infer_meta: {func: depthwise_conv2d_transpose_grad}
  kernel: {func: depthwise_conv2d_transpose_grad, cpu: [f32, f64]}
  gpu: {func: depthwise_conv2d_transpose_grad, types: [f32]}

- backward_op: conv3d_transpose_grad
  forward: conv3d_transpose
  args: (Tensor x, Tensor filter, Tensor out_grad, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0},
    int[] output_padding = {}, int[] output_size = {}, str padding_algorithm = "EXPLICIT", int groups = 1,
    int[] dilations = {1, 1, 1}, str data_format = "NCHW")
  output: Tensor(x_grad), Tensor(filter_grad)
  infer_meta: {func: conv3d_transpose_grad}
  kernel: {func: conv3d_transpose_grad, cpu: [f32, f64]}
  gpu: {func: conv3d_transpose_grad, types: [f32]}

- backward_op: deformable_conv_grad
  forward: deformable_conv
  args: (Tensor x, Tensor offset, Tensor filter, Tensor mask, Tensor out_grad, int[] strides = {1, 1},
    int[] paddings = {0, 0}, int[] dilations = {1, 1}, int deformable_groups = 1, int groups = 1,
    int im2col_step = 64)
  output: Tensor(x_grad), Tensor(offset_grad), Tensor(filter_grad), Tensor(mask_grad)
  optional: mask
  infer_meta: {func: four_unchanged, param: [x, offset, filter, mask]}

- backward_op: unfold_grad
  forward: unfold
  args: (Tensor x, Tensor out_grad, int[] kernel_sizes, int[] strides, int[] paddings, int[] dilations)
  output: Tensor(x_grad)
  infer_meta: {func: unfold_grad}
  kernel: {func: unfold_grad, cpu: [f32, f64]}
  no_need_buffer: x

- backward_op: fold_grad
  forward: fold
  args: (Tensor x, Tensor out_grad, int[] output_sizes, int[] kernel_sizes, int[] strides, int[] paddings,
    int[] dilations)
  output: Tensor(x_grad)
  infer_meta: {func: fold_grad}
  kernel: {func: fold_grad, cpu: [f32, f64]}
  no_need_buffer: x

- backward_op: pool2d_grad
  forward: pool2d
  args: (Tensor x, Tensor out, Tensor out_grad, IntArray kernel_size, int[] strides = {1, 1}, int[] paddings = {0, 0},
    bool ceil_mode = false, bool exclusive = true, str data_format = "NCHW", str pooling_type = "max",
    bool global_pooling = false, bool adaptive = false, str padding_algorithm = "EXPLICIT")
  output: Tensor(x_grad)
  infer_meta: {func: pool2d_grad}
  kernel: {func: pool2d_grad, cpu: [f32, f64], simd: {types: [f32], supports: true}}
  gpu: {func: pool2d_grad, types: [f32]}
  lod: (x -> x_grad)

- backward_op: pool3d_grad
  forward: pool3d
  args: (Tensor x, Tensor out, Tensor out_grad, int[] kernel_size, int[] strides = {1, 1, 1}, int[] paddings = {0, 0,
    0}, bool ceil_mode = false, bool exclusive = true, str data_format = "NCDHW", str pooling_type = "max",
    bool global_pooling = false, bool adaptive = false, str padding_algorithm = "EXPLICIT")
  output: Tensor(x_grad)
  infer_meta: {func: pool3d_grad}
  kernel: {func: pool3d_grad, cpu: [f32, f64]}
  gpu: {func: pool3d_grad, types: [f32]}
  lod: (x -> x_grad)

- backward_op: max_pool2d_with_index_grad
  forward: max_pool2d_with_index
  args: (Tensor x, Tensor mask, Tensor out_grad, int[] kernel_size, int[] strides = {1, 1}, int[] paddings = {0, 0},
    bool global_pooling = false, bool adaptive = false, bool ceil_mode = false)
  output: Tensor(x_grad)
  infer_meta: {func: max_pool2d_with_index_grad}
  kernel: {func: indexed_pool_grad, param: [mask, out_grad], cpu: [f32, f64], data_type: out_grad}
  gpu: {func: indexed_pool_grad, param: [mask, out_grad], types: [f32]}
  no_need_buffer: x

- backward_op: max_pool3d_with_index_grad
  forward: max_pool3d_with_index
  args: (Tensor x, Tensor mask, Tensor out_grad, int[] kernel_size, int[] strides = {1, 1, 1}, int[] paddings = {0, 0,
    0}, bool global_pooling = false, bool adaptive = false, bool ceil_mode = false)
  output: Tensor(x_grad)
  infer_meta: {func: max_pool3d_with_index_grad}
  kernel: {func: indexed_pool_grad, param: [mask, out_grad], cpu: [f32, f64], data_type: out_grad}
  gpu: {func: indexed_pool_grad, param: [mask, out_grad], types: [f32]}
  no_need_buffer: x

- backward_op: maxout_grad
  forward: maxout
  args: (Tensor x, Tensor out, Tensor out_grad, int groups, int axis = 1)
  output: Tensor(x_grad)
  infer_meta: {func: maxout_grad}
  kernel: {func: maxout_grad, cpu: [f32, f64]}
  lod: (x -> x_grad)

- backward_op: batch_norm_grad
  forward: batch_norm
  args: (Tensor x, Tensor scale, Tensor bias, Tensor mean_out, Tensor variance_out, Tensor saved_mean,
    Tensor saved_variance, Tensor reserve_space, Tensor out_grad, float momentum = 0.9, float epsilon = 1e-5,
    str data_format = "NCHW", bool is_test = false, bool use_global_stats = false, bool trainable_statistics = false)
  output: Tensor(x_grad), Tensor(scale_grad), Tensor(bias_grad)
  optional: scale, bias, mean_out, variance_out, reserve_space
  infer_meta: {func: batch_norm_grad}
  kernel: {func: batch_norm_grad, cpu: [f32, f64], simd: {types: [f32], supports: true}}
  gpu: {func: batch_norm_grad, types: [f32]}
  no_need_buffer: bias, reserve_space
  storage: {reuses: (out_grad -> x_grad)}
  lod: (x -> x_grad)

- backward_op: sync_batch_norm_grad
  forward: sync_batch_norm
  args: (Tensor x, Tensor scale, Tensor bias, Tensor saved_mean, Tensor saved_variance, Tensor reserve_space,
    Tensor out_grad, float momentum = 0.9, float epsilon = 1e-5, str data_format = "NCHW", bool is_test = false,
    bool use_global_stats = false, bool trainable_statistics = false)
  output: Tensor(x_grad), Tensor(scale_grad), Tensor(bias_grad)
  optional: reserve_space
  infer_meta: {func: sync_batch_norm_grad}
  effects: communicates
  kernel: {func: sync_batch_norm_grad, cpu: [f32, f64]}
  no_need_buffer: bias, reserve_space
  storage: {reuses: (out_grad -> x_grad)}
  lod: (x -> x_grad)

- backward_op: layer_norm_grad
  forward: layer_norm
  args: (Tensor x, Tensor scale, Tensor bias, Tensor mean, Tensor variance, Tensor out_grad, float epsilon = 1e-5,
    int begin_norm_axis = 1)
  output: Tensor(x_grad), Tensor(scale_grad), Tensor(bias_grad)
  optional: scale, bias
  infer_meta: {func: layer_norm_grad}
  kernel: {func: layer_norm_grad, cpu: [f32, f64], simd: {types: [f32]}}
  gpu: {func: layer_norm_grad, types: [f32]}
  no_need_buffer: bias
  storage: {reuses: (out_grad -> x_grad)}
  lod: (x -> x_grad)

- backward_op: group_norm_grad
  forward: group_norm
  args: (Tensor x, Tensor scale, Tensor bias, Tensor y, Tensor mean, Tensor variance, Tensor y_grad,
    float epsilon = 1e-5, int groups = -1, str data_format = "NCHW")
  output: Tensor(x_grad), Tensor(scale_grad), Tensor(bias_grad)
  optional: scale, bias
  inplace: (y_grad -> x_grad)
  infer_meta: {func: group_norm_grad}
  kernel: {func: group_norm_grad, cpu: [f32, f64]}
  gpu: {func: group_norm_grad, types: [f32]}
  no_need_buffer: bias, y
  storage: {reuses: (y_grad -> x_grad)}
  lod: (x -> x_grad)

- backward_op: instance_norm_grad
  forward: instance_norm
  args: (Tensor x, Tensor scale, Tensor saved_mean, Tensor saved_variance, Tensor y_grad, float epsilon = 1e-5)
  output: Tensor(x_grad), Tensor(scale_grad), Tensor(bias_grad)
  optional: scale
  infer_meta: {func: instance_norm_grad}
  kernel: {func: instance_norm_grad, cpu: [f32, f64]}
  gpu: {func: instance_norm_grad, types: [f32]}
  storage: {reuses: (y_grad -> x_grad)}
  lod: (x -> x_grad)

- backward_op: affine_channel_grad
  forward: affine_channel
  args: (Tensor x, Tensor scale, Tensor bias, Tensor out_grad, str data_layout = "AnyLayout")
  output: Tensor(x_grad), Tensor(scale_grad), Tensor(bias_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: affine_channel_grad}
  kernel: {func: affine_channel_grad, cpu: [f32, f64]}
  gpu: {func: affine_channel_grad, types: [f32]}
  no_need_buffer: bias
  storage: {reuses: (out_grad -> x_grad)}
  lod: (x -> x_grad)

- backward_op: lrn_grad
  forward: lrn
  args: (Tensor x, Tensor out, Tensor mid_out, Tensor out_grad, int n = 5, float k = 2, float alpha = 0.0001,
    float beta = 0.75, str data_format = "AnyLayout")
  output: Tensor(x_grad)
  infer_meta: {func: lrn_grad}
  kernel: {func: lrn_grad, cpu: [f32, f64]}
  lod: (x -> x_grad)

- backward_op: nearest_interp_grad
  forward: nearest_interp
  args: (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, Tensor output_grad,
    str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, float[] scale = {},
    str interp_method = "nearest", bool align_corners = true, int align_mode = 1)
  output: Tensor(x_grad)
  optional: out_size, size_tensor, scale_tensor
  infer_meta: {func: nearest_interp_grad}
  kernel: {func: nearest_interp_grad, cpu: [f32, f64]}
  gpu: {func: nearest_interp_grad, types: [f32], host: [out_size, size_tensor, scale_tensor]}
  no_need_buffer: x

- backward_op: linear_interp_grad
  forward: linear_interp
  args: (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, Tensor output_grad,
    str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, float[] scale = {},
    str interp_method = "linear", bool align_corners = true, int align_mode = 1)
  output: Tensor(x_grad)
  optional: out_size, size_tensor, scale_tensor
  infer_meta: {func: linear_interp_grad}
  kernel: {func: linear_interp_grad, cpu: [f32, f64]}
  gpu: {func: linear_interp_grad, types: [f32], host: [out_size, size_tensor, scale_tensor]}
  no_need_buffer: x

- backward_op: bilinear_interp_grad
  forward: bilinear_interp
  args: (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, Tensor output_grad,
    str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, float[] scale = {},
    str interp_method = "bilinear", bool align_corners = true, int align_mode = 1)
  output: Tensor(x_grad)
  optional: out_size, size_tensor, scale_tensor
  infer_meta: {func: bilinear_interp_grad}
  kernel: {func: bilinear_interp_grad, cpu: [f32, f64]}
  gpu: {func: bilinear_interp_grad, types: [f32], host: [out_size, size_tensor, scale_tensor]}
  no_need_buffer: x

- backward_op: bicubic_interp_grad
  forward: bicubic_interp
  args: (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, Tensor output_grad,
    str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, float[] scale = {},
    str interp_method = "bicubic", bool align_corners = true, int align_mode = 1)
  output: Tensor(x_grad)
  optional: out_size, size_tensor, scale_tensor
  infer_meta: {func: bicubic_interp_grad}
  kernel: {func: bicubic_interp_grad, cpu: [f32, f64]}
  gpu: {func: bicubic_interp_grad, types: [f32], host: [out_size, size_tensor, scale_tensor]}
  no_need_buffer: x

- backward_op: trilinear_interp_grad
  forward: trilinear_interp
  args: (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, Tensor output_grad,
    str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, float[] scale = {},
    str interp_method = "trilinear", bool align_corners = true, int align_mode = 1)
  output: Tensor(x_grad)
  optional: out_size, size_tensor, scale_tensor
  infer_meta: {func: trilinear_interp_grad}
  kernel: {func: trilinear_interp_grad, cpu: [f32, f64]}
  gpu: {func: trilinear_interp_grad, types: [f32], host: [out_size, size_tensor, scale_tensor]}
  no_need_buffer: x

- backward_op: grid_sample_grad
  forward: grid_sample
  args: (Tensor x, Tensor grid, Tensor out_grad, str mode = "bilinear", str padding_mode = "zeros",
    bool align_corners = true)
  output: Tensor(x_grad), Tensor(grid_grad)
  infer_meta: {func: grid_sample_grad}
  kernel: {func: grid_sample_grad, cpu: [f32, f64]}

- backward_op: affine_grid_grad
  forward: affine_grid
  args: (Tensor input, Tensor output_grad, IntArray output_shape = {}, bool align_corners = true)
  output: Tensor(input_grad)
  infer_meta: {func: affine_grid_grad}
  kernel: {func: affine_grid_grad, cpu: [f32, f64]}
  no_need_buffer: input

- backward_op: roi_align_grad
  forward: roi_align
  args: (Tensor x, Tensor boxes, Tensor boxes_num, Tensor out_grad, int pooled_height = 1, int pooled_width = 1,
    float spatial_scale = 1, int sampling_ratio = -1, bool aligned = false)
  output: Tensor(x_grad)
  optional: boxes_num
  infer_meta: {func: roi_align_grad}
  kernel: {func: roi_align_grad, cpu: [f32, f64]}
  no_need_buffer: x

- backward_op: bmm_grad
  forward: bmm
  args: (Tensor x, Tensor y, Tensor out_grad)
  output: Tensor(x_grad), Tensor(y_grad)
  infer_meta: {func: bmm_grad}
  kernel: {func: product_grad, param: [x, y, out_grad], cpu: [f32, f64]}
  gpu: {func: product_grad, param: [x, y, out_grad], types: [f32]}

- backward_op: mv_grad
  forward: mv
  args: (Tensor x, Tensor vec, Tensor out_grad)
  output: Tensor(x_grad), Tensor(vec_grad)
  infer_meta: {func: mv_grad}
  kernel: {func: product_grad, param: [x, vec, out_grad], cpu: [f32, f64]}
  gpu: {func: product_grad, param: [x, vec, out_grad], types: [f32]}

- backward_op: dot_grad
  forward: dot
  args: (Tensor x, Tensor y, Tensor out_grad)
  output: Tensor(x_grad), Tensor(y_grad)
  infer_meta: {func: dot_grad}
  kernel: {func: dot_grad, cpu: [f32, f64]}
  gpu: {func: dot_grad, types: [f32]}

- backward_op: addmm_grad
  forward: addmm
  args: (Tensor input, Tensor x, Tensor y, Tensor out_grad, float alpha = 1, float beta = 1)
  output: Tensor(input_grad), Tensor(x_grad), Tensor(y_grad)
  infer_meta: {func: addmm_grad}
  kernel: {func: addmm_grad, cpu: [f32, f64]}
  gpu: {func: addmm_grad, types: [f32]}
  no_need_buffer: input

- backward_op: embedding_grad
  forward: embedding
  args: (Tensor x, Tensor weight, Tensor out_grad, int64_t padding_idx = -1)
  output: Tensor(weight_grad)
  infer_meta: {func: embedding_grad, param: [x, weight, out_grad]}
  kernel: {func: embedding_grad, cpu: [f32, f64], data_type: out_grad}
  gpu: {func: embedding_grad, types: [f32]}
  no_need_buffer: weight

- backward_op: c_embedding_grad
  forward: c_embedding
  args: (Tensor weight, Tensor x, Tensor out_grad, int64_t start_index = 0)
  output: Tensor(weight_grad)
  infer_meta: {func: embedding_grad, param: [x, weight, out_grad]}
  kernel: {func: c_embedding_grad, cpu: [f32, f64], data_type: out_grad}
  no_need_buffer: weight

- backward_op: softmax_grad
  forward: softmax
  args: (Tensor out, Tensor out_grad, int axis = -1)
  output: Tensor(x_grad)
  infer_meta: {func: softmax_grad, param: [out, out_grad, axis]}
  kernel: {func: softmax_grad, cpu: [f32, f64], simd: {types: [f32], supports: true}}
  gpu: {func: softmax_grad, types: [f32]}
  storage: {reuses: (out_grad -> x_grad)}
  lod: (out -> x_grad)

- backward_op: log_softmax_grad
  forward: log_softmax
  args: (Tensor out, Tensor out_grad, int axis = -1)
  output: Tensor(x_grad)
  infer_meta: {func: softmax_grad, param: [out, out_grad, axis]}
  kernel: {func: log_softmax_grad, cpu: [f32, f64]}
  gpu: {func: log_softmax_grad, types: [f32]}
  storage: {reuses: (out_grad -> x_grad)}
  lod: (out -> x_grad)

- backward_op: rnn_grad
  forward: rnn
  args: (Tensor x, Tensor[] pre_state, Tensor[] weight_list, Tensor sequence_length, Tensor out,
    Tensor dropout_state_out, Tensor reserve, Tensor out_grad, Tensor[] state_grad, float dropout_prob = 0,
    bool is_bidirec = false, int input_size = 10, int hidden_size = 100, int num_layers = 1, str mode = "RNN_TANH",
    int seed = 0, bool is_test = false)
  output: Tensor(x_grad), Tensor[](pre_state_grad), Tensor[](weight_list_grad)
  optional: sequence_length
  infer_meta: {func: rnn_grad}
  kernel: {func: rnn_grad, cpu: [f32, f64]}
  no_need_buffer: out, dropout_state_out

- backward_op: lstm_grad
  forward: lstm
  args: (Tensor input, Tensor h0, Tensor c0, Tensor weight, Tensor bias, Tensor hidden, Tensor cell,
    Tensor batch_gate, Tensor batch_cell_pre_act, Tensor hidden_grad, bool use_peepholes = true,
    bool is_reverse = false, bool is_test = false, str gate_activation = "sigmoid", str cell_activation = "tanh",
    str candidate_activation = "tanh")
  output: Tensor(input_grad), Tensor(h0_grad), Tensor(c0_grad), Tensor(weight_grad), Tensor(bias_grad)
  optional: h0, c0
  infer_meta: {func: lstm_grad}

- backward_op: gru_grad
  forward: gru
  args: (Tensor input, Tensor h0, Tensor weight, Tensor bias, Tensor batch_gate, Tensor batch_reset_hidden_prev,
    Tensor batch_hidden, Tensor hidden, Tensor hidden_grad, str activation = "tanh", str gate_activation = "sigmoid",
    bool is_reverse = false, bool origin_mode = false, bool is_test = false)
  output: Tensor(input_grad), Tensor(h0_grad), Tensor(weight_grad), Tensor(bias_grad)
  optional: h0, bias
  infer_meta: {func: four_unchanged, param: [input, h0, weight, bias]}

- backward_op: im2sequence_grad
  forward: im2sequence
  args: (Tensor x, Tensor y, Tensor out_grad, int[] kernels, int[] strides = {1, 1}, int[] paddings = {0, 0, 0, 0},
    int[] out_stride = {1, 1})
  output: Tensor(x_grad)
  optional: y
  infer_meta: {func: unchanged, param: [x]}

- backward_op: sequence_pool_grad
  forward: sequence_pool
  args: (Tensor x, Tensor max_index, Tensor out_grad, bool is_test = false, str pooltype = "AVERAGE",
    float pad_value = 0)
  output: Tensor(x_grad)
  optional: max_index
  infer_meta: {func: sequence_pool_grad}
  kernel: {func: sequence_pool_grad, cpu: [f32, f64]}
  no_need_buffer: max_index
  lod: (x -> x_grad)

- backward_op: sequence_conv_grad
  forward: sequence_conv
  args: (Tensor x, Tensor padding_data, Tensor filter, Tensor out_grad, int context_length,
    bool padding_trainable = false, int context_start = 0, int context_stride = 1)
  output: Tensor(x_grad), Tensor(padding_data_grad), Tensor(filter_grad)
  optional: padding_data
  infer_meta: {func: sequence_conv_grad}
  kernel: {func: sequence_conv_grad, cpu: [f32, f64]}
  lod: (x -> x_grad)

- backward_op: sequence_softmax_grad
  forward: sequence_softmax
  args: (Tensor x, Tensor out, Tensor out_grad)
  output: Tensor(x_grad)
  infer_meta: {func: sequence_softmax_grad}
  kernel: {func: sequence_softmax_grad, cpu: [f32, f64]}
  no_need_buffer: x
  lod: (x -> x_grad)

- backward_op: sequence_expand_grad
  forward: sequence_expand
  args: (Tensor x, Tensor y, Tensor out_grad, int ref_level = -1)
  output: Tensor(x_grad)
  infer_meta: {func: unchanged, param: [x]}

# ---- Optimizers. Each result is the new value of an operand. ----

- op: sgd_
  args: (Tensor param, Tensor learning_rate, Tensor grad, Tensor master_param, bool multi_precision = false)
  output: Tensor(param_out), Tensor(master_param_out)
  optional: master_param, master_param_out
  inplace: (param -> param_out), (master_param -> master_param_out)
  infer_meta: {func: sgd}
  kernel: {func: sgd, cpu: [f32, f64]}
  gpu: {func: sgd, types: [f32], supports: is_all_float32}
  storage:
    updates: (param -> param_out), (master_param -> master_param_out)

- op: momentum_
  args: (Tensor param, Tensor grad, Tensor velocity, Tensor learning_rate, Tensor master_param, float mu,
    bool use_nesterov = false, str regularization_method = "", float regularization_coeff = 0,
    bool multi_precision = false, float rescale_grad = 1)
  output: Tensor(param_out), Tensor(velocity_out), Tensor(master_param_out)
  optional: master_param, master_param_out
  inplace: (param -> param_out), (velocity -> velocity_out), (master_param -> master_param_out)
  infer_meta: {func: momentum}
  kernel: {func: momentum, cpu: [f32, f64]}
  gpu: {func: momentum, types: [f32], supports: is_all_float32}
  storage:
    updates: (param -> param_out), (velocity -> velocity_out), (master_param -> master_param_out)

- op: adam_
  args: (Tensor param, Tensor grad, Tensor learning_rate, Tensor moment1, Tensor moment2, Tensor moment2_max,
    Tensor beta1_pow, Tensor beta2_pow, Tensor master_param, Tensor skip_update, Scalar beta1 = 0.9,
    Scalar beta2 = 0.999, Scalar epsilon = 1.0e-8, bool lazy_mode = false,
    int64_t min_row_size_to_use_multithread = 1000, bool multi_precision = false, bool use_global_beta_pow = false,
    bool amsgrad = false)
  output: Tensor(param_out), Tensor(moment1_out), Tensor(moment2_out), Tensor(moment2_max_out), Tensor(beta1_pow_out),
    Tensor(beta2_pow_out), Tensor(master_param_out)
  optional: moment2_max, master_param, skip_update, moment2_max_out, master_param_out
  inplace: (param -> param_out), (moment1 -> moment1_out), (moment2 -> moment2_out), (moment2_max -> moment2_max_out),
    (beta1_pow -> beta1_pow_out), (beta2_pow -> beta2_pow_out), (master_param -> master_param_out)
  infer_meta: {func: adam}
  kernel: {func: adam, cpu: [f32, f64]}
  gpu: {func: adam, types: [f32], supports: is_all_float32}
  storage:
    updates: (param -> param_out), (moment1 -> moment1_out), (moment2 -> moment2_out), (moment2_max -> moment2_max_out),
      (beta1_pow -> beta1_pow_out), (beta2_pow -> beta2_pow_out), (master_param -> master_param_out)

- op: adamw_
  args: (Tensor param, Tensor grad, Tensor learning_rate, Tensor moment1, Tensor moment2, Tensor moment2_max,
    Tensor beta1_pow, Tensor beta2_pow, Tensor master_param, Tensor skip_update, Scalar beta1 = 0.9,
    Scalar beta2 = 0.999, Scalar epsilon = 1.0e-8, float lr_ratio = 1, float coeff = 0.01, bool with_decay = false,
    bool lazy_mode = false, int64_t min_row_size_to_use_multithread = 1000, bool multi_precision = false,
    bool use_global_beta_pow = false, bool amsgrad = false)
  output: Tensor(param_out), Tensor(moment1_out), Tensor(moment2_out), Tensor(moment2_max_out), Tensor(beta1_pow_out),
    Tensor(beta2_pow_out), Tensor(master_param_out)
  optional: moment2_max, master_param, skip_update, moment2_max_out, master_param_out
  inplace: (param -> param_out), (moment1 -> moment1_out), (moment2 -> moment2_out), (moment2_max -> moment2_max_out),
    (beta1_pow -> beta1_pow_out), (beta2_pow -> beta2_pow_out), (master_param -> master_param_out)
  infer_meta: {func: adamw}
  kernel: {func: adamw, cpu: [f32, f64]}
  gpu: {func: adamw, types: [f32], supports: is_all_float32}
  storage:
    updates: (param -> param_out), (moment1 -> moment1_out), (moment2 -> moment2_out), (moment2_max -> moment2_max_out),
      (beta1_pow -> beta1_pow_out), (beta2_pow -> beta2_pow_out), (master_param -> master_param_out)

- op: adagrad_
  args: (Tensor param, Tensor grad, Tensor moment, Tensor learning_rate, Tensor master_param, float epsilon = 1.0e-6,
    bool multi_precision = false)
  output: Tensor(param_out), Tensor(moment_out), Tensor(master_param_out)
  optional: master_param, master_param_out
  inplace: (param -> param_out), (moment -> moment_out), (master_param -> master_param_out)
  infer_meta: {func: adagrad}
  kernel: {func: adagrad, cpu: [f32, f64]}
  gpu: {func: adagrad, types: [f32], supports: is_all_float32}
  storage:
    updates: (param -> param_out), (moment -> moment_out), (master_param -> master_param_out)

- op: adadelta_
  args: (Tensor param, Tensor grad, Tensor avg_squared_grad, Tensor avg_squared_update, Tensor learning_rate,
    Tensor master_param, float rho = 0.95, float epsilon = 1.0e-6, bool multi_precision = false)
  output: Tensor(param_out), Tensor(moment_out), Tensor(inf_norm_out), Tensor(master_param_out)
  optional: master_param, master_param_out
  inplace: (param -> param_out), (avg_squared_grad -> moment_out), (avg_squared_update -> inf_norm_out),
    (master_param -> master_param_out)
  infer_meta: {func: adadelta}
  kernel: {func: adadelta, cpu: [f32, f64]}
  gpu: {func: adadelta, types: [f32], supports: is_all_float32}
  storage:
    updates: (param -> param_out), (avg_squared_grad -> moment_out), (avg_squared_update -> inf_norm_out),
      (master_param -> master_param_out)

- op: adamax_
  args: (Tensor param, Tensor grad, Tensor learning_rate, Tensor moment, Tensor inf_norm, Tensor beta1_pow,
    Tensor master_param, float beta1 = 0.9, float beta2 = 0.999, float epsilon = 1.0e-8, bool multi_precision = false)
  output: Tensor(param_out), Tensor(moment_out), Tensor(inf_norm_out), Tensor(master_param_out)
  optional: master_param, master_param_out
  inplace: (param -> param_out), (moment -> moment_out), (inf_norm -> inf_norm_out),
    (master_param -> master_param_out)
  infer_meta: {func: adamax}
  kernel: {func: adamax, cpu: [f32, f64]}
  gpu: {func: adamax, types: [f32], supports: is_all_float32}
  storage:
    updates: (param -> param_out), (moment -> moment_out), (inf_norm -> inf_norm_out),
      (master_param -> master_param_out)

- op: rmsprop_
  args: (Tensor param, Tensor mean_square, Tensor grad, Tensor moment, Tensor learning_rate, Tensor mean_grad,
    Tensor master_param, float epsilon = 1.0e-10, float decay = 0.9, float momentum = 0, bool centered = false,
    bool multi_precision = false)
  output: Tensor(param_out), Tensor(moment_out), Tensor(mean_square_out), Tensor(mean_grad_out),
    Tensor(master_param_outs)
  optional: mean_grad, master_param, master_param_outs
  inplace: (param -> param_out), (moment -> moment_out), (mean_square -> mean_square_out),
    (mean_grad -> mean_grad_out), (master_param -> master_param_outs)
  infer_meta: {func: rmsprop}
  kernel: {func: rmsprop, cpu: [f32, f64]}
  gpu: {func: rmsprop, types: [f32], supports: is_all_float32}
  storage:
    updates: (param -> param_out), (moment -> moment_out), (mean_square -> mean_square_out),
      (mean_grad -> mean_grad_out), (master_param -> master_param_outs)

- op: lamb_
  args: (Tensor param, Tensor grad, Tensor learning_rate, Tensor moment1, Tensor moment2, Tensor beta1_pow,
    Tensor beta2_pow, Tensor master_param, Tensor skip_update, float weight_decay = 0.01, float beta1 = 0.9,
    float beta2 = 0.999, float epsilon = 1.0e-6, bool always_adapt = false, bool multi_precision = false)
  output: Tensor(param_out), Tensor(moment1_out), Tensor(moment2_out), Tensor(beta1_pow_out), Tensor(beta2_pow_out),
    Tensor(master_param_outs)
  optional: master_param, skip_update, beta1_pow_out, beta2_pow_out, master_param_outs
  inplace: (param -> param_out), (moment1 -> moment1_out), (moment2 -> moment2_out), (beta1_pow -> beta1_pow_out),
    (beta2_pow -> beta2_pow_out), (master_param -> master_param_outs)
  infer_meta: {func: lamb}
  kernel: {func: lamb, cpu: [f32, f64]}
  gpu: {func: lamb, types: [f32], supports: is_all_float32}
  storage:
    updates: (param -> param_out), (moment1 -> moment1_out), (moment2 -> moment2_out), (beta1_pow -> beta1_pow_out),
      (beta2_pow -> beta2_pow_out), (master_param -> master_param_outs)

- op: ftrl
  args: (Tensor param, Tensor squared_accumulator, Tensor linear_accumulator, Tensor grad, Tensor learning_rate,
    float l1 = 0, float l2 = 0, float lr_power = -0.5)
  output: Tensor(param_out), Tensor(squared_accum_out), Tensor(linear_accum_out)
  infer_meta: {func: ftrl}
  kernel: {func: ftrl, cpu: [f32, f64]}
  gpu: {func: ftrl, types: [f32], supports: is_all_float32}
  storage:
    updates: (param -> param_out), (squared_accumulator -> squared_accum_out),
      (linear_accumulator -> linear_accum_out)

- op: decayed_adagrad
  args: (Tensor param, Tensor grad, Tensor moment, Tensor learning_rate, float decay = 0.95, float epsilon = 1.0e-6)
  output: Tensor(param_out), Tensor(moment_out)
  infer_meta: {func: decayed_adagrad}
  kernel: {func: decayed_adagrad, cpu: [f32, f64]}
  gpu: {func: decayed_adagrad, types: [f32], supports: is_all_float32}
  storage:
    updates: (param -> param_out), (moment -> moment_out)

- op: merged_momentum_
  args: (Tensor[] param, Tensor[] grad, Tensor[] velocity, Tensor[] learning_rate, Tensor[] master_param, float mu,
    bool use_nesterov = false, str[] regularization_method = {}, float[] regularization_coeff = {},
    bool multi_precision = false, float rescale_grad = 1)
  output: Tensor[](param_out), Tensor[](velocity_out), Tensor[](master_param_out)
  optional: master_param, master_param_out
  inplace: (param -> param_out), (velocity -> velocity_out), (master_param -> master_param_out)
  infer_meta: {func: merged_momentum}
  kernel: {func: merged_momentum, cpu: [f32, f64]}
  gpu: {func: merged_momentum, types: [f32], supports: is_all_float32}
  storage:
    updates: (param -> param_out), (velocity -> velocity_out), (master_param -> master_param_out)

- op: lars_momentum_
  args: (Tensor[] param, Tensor[] grad, Tensor[] velocity, Tensor[] learning_rate, Tensor[] master_param, float mu,
    float lars_coeff = 0.001, float[] lars_weight_decay = {0.0005}, float epsilon = 0, bool multi_precision = false,
    float rescale_grad = 1)
  output: Tensor[](param_out), Tensor[](velocity_out), Tensor[](master_param_out)
  optional: master_param, master_param_out
  inplace: (param -> param_out), (velocity -> velocity_out), (master_param -> master_param_out)
  infer_meta: {func: lars_momentum}
  kernel: {func: lars_momentum, cpu: [f32, f64]}
  gpu: {func: lars_momentum, types: [f32], supports: is_all_float32}
  storage:
    updates: (param -> param_out), (velocity -> velocity_out), (master_param -> master_param_out)

- op: merged_adam_
  args: (Tensor[] param, Tensor[] grad, Tensor[] learning_rate, Tensor[] moment1, Tensor[] moment2,
    Tensor[] moment2_max, Tensor[] beta1_pow, Tensor[] beta2_pow, Tensor[] master_param, Scalar beta1 = 0.9,
    Scalar beta2 = 0.999, Scalar epsilon = 1.0e-8, bool multi_precision = false, bool use_global_beta_pow = false,
    bool amsgrad = false)
  output: Tensor[](param_out), Tensor[](moment1_out), Tensor[](moment2_out), Tensor[](moment2_max_out),
    Tensor[](beta1_pow_out), Tensor[](beta2_pow_out), Tensor[](master_param_out)
  optional: moment2_max, master_param, moment2_max_out, master_param_out
  inplace: (param -> param_out), (moment1 -> moment1_out), (moment2 -> moment2_out), (moment2_max -> moment2_max_out),
    (beta1_pow -> beta1_pow_out), (beta2_pow -> beta2_pow_out), (master_param -> master_param_out)
  infer_meta: {func: merged_adam}
  kernel: {func: merged_adam, cpu: [f32, f64]}
  gpu: {func: merged_adam, types: [f32], supports: is_all_float32}
  storage:
    updates: (param -> param_out), (moment1 -> moment1_out), (moment2 -> moment2_out), (moment2_max -> moment2_max_out),
      (beta1_pow -> beta1_pow_out), (beta2_pow -> beta2_pow_out), (master_param -> master_param_out)

# ---- Around the optimizer: clipping, loss scaling and fused buffers. ----

- op: check_finite_and_unscale_
  args: (Tensor[] x, Tensor scale)
  output: Tensor[](out), Tensor(found_infinite)
  inplace: (x -> out)
  infer_meta: {func: check_finite_and_unscale}
  kernel: {func: check_finite_and_unscale, cpu: [f32, f64]}
  gpu: {func: check_finite_and_unscale, types: [f32], supports: is_all_float32}
  storage:
    updates: (x -> out)

- op: update_loss_scaling_
  args: (Tensor[] x, Tensor found_infinite, Tensor prev_loss_scaling, Tensor in_good_steps, Tensor in_bad_steps,
    int incr_every_n_steps, int decr_every_n_nan_or_inf, float incr_ratio = 2, float decr_ratio = 0.5,
    Scalar stop_update = false)
  output: Tensor[](out), Tensor(loss_scaling), Tensor(out_good_steps), Tensor(out_bad_steps)
  inplace: (x -> out), (prev_loss_scaling -> loss_scaling), (in_good_steps -> out_good_steps),
    (in_bad_steps -> out_bad_steps)
  infer_meta: {func: update_loss_scaling}
  kernel: {func: update_loss_scaling, data_type: prev_loss_scaling, cpu: [f32, f64]}
  gpu: {func: update_loss_scaling, types: [f32], supports: has_bool_verdict}
  storage:
    updates: (x -> out), (prev_loss_scaling -> loss_scaling), (in_good_steps -> out_good_steps),
      (in_bad_steps -> out_bad_steps)

- op: coalesce_tensor
  args: (Tensor[] input, DataType dtype, bool copy_data = false, bool set_constant = false,
    bool persist_output = false, float constant = 0, bool use_align = true, int align_size = -1,
    int size_of_dtype = -1, int64_t[] concated_shapes = {}, int64_t[] concated_ranks = {})
  output: Tensor[](output), Tensor(fused_output)
  infer_meta: {func: coalesce_tensor}
  kernel: {func: coalesce_tensor, cpu: any}

- op: distributed_fused_lamb_init
  args: (Tensor[] param, Tensor[] grad, float beta1, float beta2, int[] apply_weight_decay, int alignment, int rank,
    int nranks)
  output: Tensor(fp32_fused_param), Tensor(fp32_fused_grad), Tensor(fp16_fused_param), Tensor(fp16_fused_grad),
    Tensor(moment1), Tensor(moment2), Tensor(beta1_pow), Tensor(beta2_pow), Tensor(fused_param_offsets),
    Tensor(fp32_shard_fused_param_offsets), Tensor(fp16_shard_fused_param_offsets), Tensor(param_info),
    Tensor(param_order), Tensor[](param_out), Tensor[](master_param_out), Tensor[](grad_out), Tensor(global_scale),
    Tensor(step)
  optional: fp32_fused_param, fp32_fused_grad, fp16_fused_param, fp16_fused_grad
  inplace: (param -> param_out), (grad -> grad_out)

# ---- For the orthogonal initialiser. ----

- op: qr
  args: (Tensor x, str mode = "reduced")
  output: Tensor(q), Tensor(r)
  infer_meta: {func: qr}
  kernel: {func: qr, cpu: [f32, f64]}

# ---- Deep Gradient Compression. ----

- op: dgc
  args: (Tensor u, Tensor v, Tensor grad, Tensor param, Tensor current_step, Tensor nranks, float m = 0.9,
    bool use_nesterov = true, float[] sparsity = {}, float rampup_begin_step = 0.0, float rampup_step = 0.0,
    float regular_coeff = 0.0, int regular_type = 0)
  output: Tensor(u_out), Tensor(v_out), Tensor(encode_grad), Tensor(grad_out), Tensor(k), Tensor(gather_buff)
  optional: param
  infer_meta: {func: dgc}
  kernel: {func: dgc, cpu: [f32], simd: {types: [f32]}}
  gpu: {func: dgc, types: [f32], host: [current_step, nranks, k]}
  storage:
    updates: (u -> u_out), (v -> v_out), (grad -> grad_out)

# What an all-reduce of dgc's grad_out stands for: a dense sum until compression begins, then that of the messages.
- op: sparse_all_reduce
  dialect: pirogue
  args: (Tensor x, Tensor encode_grad, Scalar current_step, Scalar nranks, int ring_id = 0,
    float rampup_begin_step = 0.0)
  output: Tensor(out)
  infer_meta: {func: sparse_all_reduce}
  kernel: {func: sparse_all_reduce, cpu: [f32], anywhere: true}
  storage: {updates: (x -> out)}
  effects: communicates

# The step of sparse_all_reduce that needs a kernel of the device. No index is in the message twice.
- op: add_message
  dialect: pirogue
  args: (Tensor x, Tensor message, int rank = 0)
  output: Tensor(out)
  infer_meta: {func: add_message}
  kernel: {func: add_message, cpu: [f32]}
  gpu: {func: add_message, types: [f32]}
  storage: {updates: (x -> out)}

- op: dgc_momentum
  args: (Tensor param, Tensor grad, Tensor velocity, Tensor learning_rate, Tensor master_param,
    Tensor current_step_tensor, Tensor nranks_tensor, float mu, bool use_nesterov = false,
    str regularization_method = "", float regularization_coeff = 0.0, bool multi_precision = false,
    float rescale_grad = 1.0, float rampup_begin_step = -1.0)
  output: Tensor(param_out), Tensor(velocity_out), Tensor(master_param_out), Tensor(grad_out)
  optional: master_param, master_param_out
  infer_meta: {func: dgc_momentum}
  kernel: {func: dgc_momentum, cpu: [f32]}
  gpu: {func: dgc_momentum, types: [f32], host: [current_step_tensor, nranks_tensor]}
  storage:
    updates: (param -> param_out), (velocity -> velocity_out), (master_param -> master_param_out), (grad -> grad_out)

- op: dgc_clip_by_norm
  args: (Tensor x, Tensor current_step, float max_norm, float rampup_begin_step = -1)
  output: Tensor(out)
  infer_meta: {func: dgc_clip_by_norm}
  kernel: {func: dgc_clip_by_norm, cpu: [f32]}
  gpu: {func: dgc_clip_by_norm, types: [f32], host: [current_step]}
  storage: {updates: (x -> out)}

# ---- Gradients of activations. ----

- backward_op: relu_grad
  forward: relu
  args: (Tensor out, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [out, out_grad]}
  kernel: {func: relu_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: relu_grad, param: [out, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: relu6_grad
  forward: relu6
  args: (Tensor out, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [out, out_grad]}
  kernel: {func: relu6_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: relu6_grad, param: [out, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: leaky_relu_grad
  forward: leaky_relu
  args: (Tensor x, Tensor out_grad, float negative_slope = 0.02)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: leaky_relu_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad_a, with: leaky_relu_grad, param: [x, out_grad, negative_slope], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: prelu_grad
  forward: prelu
  args: (Tensor x, Tensor alpha, Tensor out_grad, str data_format = "NCHW", str mode = "all")
  output: Tensor(x_grad), Tensor(alpha_grad)
  infer_meta: {func: prelu_grad}
  kernel: {func: prelu_grad, cpu: [f32, f64]}
  gpu: {func: prelu_grad, types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: thresholded_relu_grad
  forward: thresholded_relu
  args: (Tensor x, Tensor out_grad, float threshold = 1, float value = 0)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: thresholded_relu_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad_a, with: thresholded_relu_grad, param: [x, out_grad, threshold], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: hardtanh_grad
  forward: hardtanh
  args: (Tensor x, Tensor out_grad, float t_min = 0, float t_max = 24)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: hardtanh_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad_ab, with: hardtanh_grad, param: [x, out_grad, t_min, t_max], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: hardsigmoid_grad
  forward: hardsigmoid
  args: (Tensor out, Tensor out_grad, float slope = 0.2, float offset = 0.5)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [out, out_grad]}
  kernel: {func: hardsigmoid_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad_a, with: hardsigmoid_grad, param: [out, out_grad, slope], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: hardswish_grad
  forward: hardswish
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: hardswish_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: hardswish_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: hardshrink_grad
  forward: hardshrink
  args: (Tensor x, Tensor out_grad, float threshold = 0.5)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: hardshrink_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad_a, with: shrink_grad, param: [x, out_grad, threshold], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: softshrink_grad
  forward: softshrink
  args: (Tensor x, Tensor out_grad, float threshold = 0.5)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: softshrink_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad_a, with: shrink_grad, param: [x, out_grad, threshold], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: sigmoid_grad
  forward: sigmoid
  args: (Tensor out, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [out, out_grad]}
  kernel: {func: sigmoid_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: sigmoid_grad, param: [out, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: logsigmoid_grad
  forward: logsigmoid
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: logsigmoid_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: logsigmoid_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: silu_grad
  forward: silu
  args: (Tensor x, Tensor out, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  no_need_buffer: out
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: silu_grad, param: [x, out_grad], cpu: [f32, f64], simd: {types: [f32]}}
  gpu: {func: unary_grad, with: silu_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: swish_grad
  forward: swish
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: silu_grad, param: [x, out_grad], cpu: [f32, f64], simd: {types: [f32]}}
  gpu: {func: unary_grad, with: silu_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: elu_grad
  forward: elu
  args: (Tensor x, Tensor out, Tensor out_grad, float alpha = 1)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  no_need_buffer: out
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: elu_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad_a, with: elu_grad, param: [x, out_grad, alpha], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: celu_grad
  forward: celu
  args: (Tensor x, Tensor out_grad, float alpha = 1)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: celu_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad_a, with: celu_grad, param: [x, out_grad, alpha], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: selu_grad
  forward: selu
  args: (Tensor out, Tensor out_grad, float scale = 1.0507009873554805, float alpha = 1.6732632423543772)
  output: Tensor(x_grad)
  infer_meta: {func: elementwise_grad, param: [out, out_grad]}
  kernel: {func: selu_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad_ab, with: selu_grad, param: [out, out_grad, scale, alpha], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: gelu_grad
  forward: gelu
  args: (Tensor x, Tensor out_grad, bool approximate = false)
  output: Tensor(x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: gelu_grad, cpu: [f32, f64], simd: {types: [f32]}}
  gpu: {func: gelu_grad, types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: softplus_grad
  forward: softplus
  args: (Tensor x, Tensor out_grad, float beta = 1, float threshold = 20)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: softplus_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad_ab, with: softplus_grad, param: [x, out_grad, beta, threshold], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: mish_grad
  forward: mish
  args: (Tensor x, Tensor out_grad, float lambda)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: mish_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad_a, with: mish_grad, param: [x, out_grad, lambda], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: softsign_grad
  forward: softsign
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: softsign_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: softsign_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: stanh_grad
  forward: stanh
  args: (Tensor x, Tensor out_grad, float scale_a = 0.67, float scale_b = 1.7159)
  output: Tensor(x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: stanh_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad_ab, with: stanh_grad, param: [x, out_grad, scale_a, scale_b], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: tanh_shrink_grad
  forward: tanh_shrink
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: tanh_shrink_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: tanh_shrink_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

# ---- Gradients of elementwise ops. ----

- backward_op: add_grad
  forward: add
  args: (Tensor x, Tensor y, Tensor out_grad, int axis = -1)
  output: Tensor(x_grad), Tensor(y_grad)
  inplace: (out_grad -> x_grad)
  no_need_buffer: x, y
  infer_meta: {func: legacy_axis_grad, param: [x, y, out_grad, axis]}
  kernel: {func: add_grad, cpu: [f32, f64, i32, i64]}
  gpu: {func: add_grad, types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: subtract_grad
  forward: subtract
  args: (Tensor x, Tensor y, Tensor out_grad, int axis = -1)
  output: Tensor(x_grad), Tensor(y_grad)
  inplace: (out_grad -> x_grad)
  no_need_buffer: x, y
  infer_meta: {func: legacy_axis_grad, param: [x, y, out_grad, axis]}
  kernel: {func: subtract_grad, cpu: [f32, f64, i32, i64]}
  gpu: {func: subtract_grad, types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: multiply_grad
  forward: multiply
  args: (Tensor x, Tensor y, Tensor out_grad, int axis = -1)
  output: Tensor(x_grad), Tensor(y_grad)
  infer_meta: {func: legacy_axis_grad, param: [x, y, out_grad, axis]}
  kernel: {func: multiply_grad, cpu: [f32, f64, i32, i64]}
  gpu: {func: binary_grad, with: multiply_grad, param: [x, y, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: divide_grad
  forward: divide
  args: (Tensor x, Tensor y, Tensor out, Tensor out_grad, int axis = -1)
  output: Tensor(x_grad), Tensor(y_grad)
  no_need_buffer: x
  infer_meta: {func: divide_grad}
  kernel: {func: divide_grad, cpu: [f32, f64, i32, i64]}
  gpu: {func: binary_grad, with: divide_grad, param: [out, y, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: maximum_grad
  forward: maximum
  args: (Tensor x, Tensor y, Tensor out_grad)
  output: Tensor(x_grad), Tensor(y_grad)
  infer_meta: {func: binary_grad, param: [x, y, out_grad]}
  kernel: {func: maximum_grad, cpu: [f32, f64, i32, i64]}
  gpu: {func: binary_grad, with: maximum_grad, param: [x, y, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: minimum_grad
  forward: minimum
  args: (Tensor x, Tensor y, Tensor out_grad)
  output: Tensor(x_grad), Tensor(y_grad)
  infer_meta: {func: binary_grad, param: [x, y, out_grad]}
  kernel: {func: minimum_grad, cpu: [f32, f64, i32, i64]}
  gpu: {func: binary_grad, with: minimum_grad, param: [x, y, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: fmax_grad
  forward: fmax
  args: (Tensor x, Tensor y, Tensor out_grad)
  output: Tensor(x_grad), Tensor(y_grad)
  infer_meta: {func: binary_grad, param: [x, y, out_grad]}
  kernel: {func: fmax_grad, cpu: [f32, f64, i32, i64]}
  gpu: {func: binary_grad, with: fmax_grad, param: [x, y, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: fmin_grad
  forward: fmin
  args: (Tensor x, Tensor y, Tensor out_grad)
  output: Tensor(x_grad), Tensor(y_grad)
  infer_meta: {func: binary_grad, param: [x, y, out_grad]}
  kernel: {func: fmin_grad, cpu: [f32, f64, i32, i64]}
  gpu: {func: binary_grad, with: fmin_grad, param: [x, y, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: elementwise_pow_grad
  forward: elementwise_pow
  args: (Tensor x, Tensor y, Tensor out_grad)
  output: Tensor(x_grad), Tensor(y_grad)
  infer_meta: {func: binary_grad, param: [x, y, out_grad]}
  kernel: {func: elementwise_pow_grad, cpu: [f32, f64, i32, i64]}
  gpu: {func: binary_grad, with: elementwise_pow_grad, param: [x, y, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: heaviside_grad
  forward: heaviside
  args: (Tensor x, Tensor y, Tensor out_grad)
  output: Tensor(x_grad), Tensor(y_grad)
  infer_meta: {func: binary_grad, param: [x, y, out_grad]}
  kernel: {func: heaviside_grad, cpu: [f32, f64, i32, i64]}
  gpu: {func: binary_grad, with: heaviside_grad, param: [x, y, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: atan2_grad
  forward: atan2
  args: (Tensor x, Tensor y, Tensor out_grad)
  output: Tensor(x_grad), Tensor(y_grad)
  infer_meta: {func: binary_grad, param: [x, y, out_grad]}
  kernel: {func: atan2_grad, cpu: [f32, f64]}
  gpu: {func: binary_grad, with: atan2_grad, param: [x, y, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: lerp_grad
  forward: lerp
  args: (Tensor x, Tensor y, Tensor weight, Tensor out, Tensor out_grad)
  output: Tensor(x_grad), Tensor(y_grad)
  no_need_buffer: x, y, out
  infer_meta: {func: lerp_grad}
  kernel: {func: lerp_grad, cpu: [f32, f64]}
  gpu: {func: choice_grad, with: lerp_grad, param: [weight, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: where_grad
  forward: where
  args: (Tensor condition, Tensor x, Tensor y, Tensor out_grad)
  output: Tensor(x_grad), Tensor(y_grad)
  no_need_buffer: x, y
  infer_meta: {func: where_grad}
  kernel: {func: where_grad, cpu: [f32, f64, i32, i64], data_type: out_grad}
  gpu: {func: choice_grad, with: kept, param: [condition, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: pow_grad
  forward: pow
  args: (Tensor x, Tensor out_grad, Scalar y = -1)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: pow_grad, cpu: [f32, f64, i32, i64]}
  gpu: {func: pow_grad, types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: abs_grad
  forward: abs
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: abs_grad, cpu: [f32, f64, i32, i64]}
  gpu: {func: unary_grad, with: abs_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: square_grad
  forward: square
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: square_grad, cpu: [f32, f64, i32, i64]}
  gpu: {func: unary_grad, with: square_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: floor_grad
  forward: floor
  args: (Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: unchanged, param: [out_grad]}
  kernel: {func: flat_grad, param: [out_grad], cpu: any}
  gpu: {func: zeros, param: [], types: any}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: ceil_grad
  forward: ceil
  args: (Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: unchanged, param: [out_grad]}
  kernel: {func: flat_grad, param: [out_grad], cpu: any}
  gpu: {func: zeros, param: [], types: any}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: round_grad
  forward: round
  args: (Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: unchanged, param: [out_grad]}
  kernel: {func: flat_grad, param: [out_grad], cpu: any}
  gpu: {func: zeros, param: [], types: any}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: trunc_grad
  forward: trunc
  args: (Tensor out_grad)
  output: Tensor(input_grad)
  infer_meta: {func: unchanged, param: [out_grad]}
  kernel: {func: flat_grad, param: [out_grad], cpu: any}
  gpu: {func: zeros, param: [], types: any}
  storage: {reuses: (out_grad -> input_grad)}

- backward_op: reciprocal_grad
  forward: reciprocal
  args: (Tensor out, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [out, out_grad]}
  kernel: {func: reciprocal_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: reciprocal_grad, param: [out, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: sqrt_grad
  forward: sqrt
  args: (Tensor out, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [out, out_grad]}
  kernel: {func: sqrt_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: sqrt_grad, param: [out, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: rsqrt_grad
  forward: rsqrt
  args: (Tensor out, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [out, out_grad]}
  kernel: {func: rsqrt_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: rsqrt_grad, param: [out, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: exp_grad
  forward: exp
  args: (Tensor out, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [out, out_grad]}
  kernel: {func: exp_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: exp_grad, param: [out, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: expm1_grad
  forward: expm1
  args: (Tensor out, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [out, out_grad]}
  kernel: {func: expm1_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: expm1_grad, param: [out, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: log_grad
  forward: log
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: log_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: log_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: log2_grad
  forward: log2
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: log2_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: log2_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: log10_grad
  forward: log10
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: log10_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: log10_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: log1p_grad
  forward: log1p
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: log1p_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: log1p_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: sin_grad
  forward: sin
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: sin_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: sin_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: cos_grad
  forward: cos
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: cos_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: cos_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: tan_grad
  forward: tan
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: tan_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: tan_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: asin_grad
  forward: asin
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: asin_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: asin_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: acos_grad
  forward: acos
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: acos_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: acos_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: atan_grad
  forward: atan
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: atan_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: atan_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: sinh_grad
  forward: sinh
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: sinh_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: sinh_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: cosh_grad
  forward: cosh
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: cosh_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: cosh_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: tanh_grad
  forward: tanh
  args: (Tensor out, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [out, out_grad]}
  kernel: {func: tanh_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: tanh_grad, param: [out, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: asinh_grad
  forward: asinh
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: asinh_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: asinh_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: acosh_grad
  forward: acosh
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: acosh_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: acosh_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: atanh_grad
  forward: atanh
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: atanh_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: atanh_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: erf_grad
  forward: erf
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: erf_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad, with: erf_grad, param: [x, out_grad], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: erfinv_grad
  forward: erfinv
  args: (Tensor out, Tensor out_grad)
  output: Tensor(x_grad)
  infer_meta: {func: elementwise_grad, param: [out, out_grad]}
  kernel: {func: erfinv_grad, cpu: [f32, f64]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: lgamma_grad
  forward: lgamma
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: lgamma_grad, cpu: [f32, f64]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: digamma_grad
  forward: digamma
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: digamma_grad, cpu: [f32, f64]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: logit_grad
  forward: logit
  args: (Tensor x, Tensor out_grad, float eps = 1e-6)
  output: Tensor(x_grad)
  infer_meta: {func: elementwise_grad, param: [x, out_grad]}
  kernel: {func: logit_grad, cpu: [f32, f64]}
  gpu: {func: unary_grad_a, with: logit_grad, param: [x, out_grad, eps], types: [f32, f16, bf16]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: dropout_grad
  forward: dropout
  args: (Tensor mask, Tensor out_grad, Scalar p, bool is_test, str mode)
  output: Tensor(x_grad)
  infer_meta: {func: dropout_grad}
  kernel: {func: dropout_grad, cpu: [f32, f64], data_type: out_grad}
  gpu: {func: dropout_grad, types: [f32]}
  storage: {reuses: (out_grad -> x_grad)}

# ---- Gradients of reductions. ----

- backward_op: sum_grad
  forward: sum
  args: (Tensor x, Tensor out_grad, IntArray axis = {}, bool keepdim = false, bool reduce_all = false)
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: sum_grad}
  kernel: {func: sum_grad, cpu: any}
  gpu: {func: sum_grad, types: any, supports: has_plain_numbers}

- backward_op: mean_grad
  forward: mean
  args: (Tensor x, Tensor out_grad, IntArray axis = {}, bool keepdim = false, bool reduce_all = false)
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: mean_grad}
  kernel: {func: mean_grad, cpu: [f32, f64]}
  gpu: {func: mean_grad, types: [f32]}

- backward_op: mean_all_grad
  forward: mean_all
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: whole_grad, param: [x, out_grad]}
  kernel: {func: mean_all_grad, cpu: [f32, f64]}
  gpu: {func: mean_all_grad, types: [f32]}

- backward_op: max_grad
  forward: max
  args: (Tensor x, Tensor out, Tensor out_grad, IntArray axis = {}, bool keepdim = false, bool reduce_all = false)
  output: Tensor(x_grad)
  infer_meta: {func: reduce_mutable_grad, param: [x, out, out_grad, axis, keepdim, reduce_all]}
  kernel: {func: extreme_grad, param: [x, out, out_grad, axis, reduce_all], cpu: [f32, f64, i32, i64]}
  gpu: {func: extreme_grad, param: [x, out, out_grad, axis, reduce_all], types: [f32]}

- backward_op: min_grad
  forward: min
  args: (Tensor x, Tensor out, Tensor out_grad, IntArray axis = {}, bool keepdim = false, bool reduce_all = false)
  output: Tensor(x_grad)
  infer_meta: {func: reduce_mutable_grad, param: [x, out, out_grad, axis, keepdim, reduce_all]}
  kernel: {func: extreme_grad, param: [x, out, out_grad, axis, reduce_all], cpu: [f32, f64, i32, i64]}
  gpu: {func: extreme_grad, param: [x, out, out_grad, axis, reduce_all], types: [f32]}

- backward_op: amax_grad
  forward: amax
  args: (Tensor x, Tensor out, Tensor out_grad, int64_t[] axis = {}, bool keepdim = false, bool reduce_all = false)
  output: Tensor(x_grad)
  infer_meta: {func: reduce_grad, param: [x, out, out_grad, axis, keepdim, reduce_all]}
  kernel: {func: shared_extreme_grad, param: [x, out, out_grad, axis, reduce_all], cpu: [f32, f64, i32, i64]}
  gpu: {func: shared_extreme_grad, param: [x, out, out_grad, axis, reduce_all], types: [f32]}

- backward_op: amin_grad
  forward: amin
  args: (Tensor x, Tensor out, Tensor out_grad, int64_t[] axis = {}, bool keepdim = false, bool reduce_all = false)
  output: Tensor(x_grad)
  infer_meta: {func: reduce_grad, param: [x, out, out_grad, axis, keepdim, reduce_all]}
  kernel: {func: shared_extreme_grad, param: [x, out, out_grad, axis, reduce_all], cpu: [f32, f64, i32, i64]}
  gpu: {func: shared_extreme_grad, param: [x, out, out_grad, axis, reduce_all], types: [f32]}

- backward_op: prod_grad
  forward: prod
  args: (Tensor x, Tensor out, Tensor out_grad, IntArray axis, bool keepdim, bool reduce_all = false)
  output: Tensor(x_grad)
  no_need_buffer: out
  infer_meta: {func: reduce_mutable_grad, param: [x, out, out_grad, axis, keepdim, reduce_all]}
  kernel: {func: prod_grad, cpu: [f32, f64, i32, i64]}
  gpu: {func: prod_grad, types: [f32]}

- backward_op: logsumexp_grad
  forward: logsumexp
  args: (Tensor x, Tensor out, Tensor out_grad, int[] axis = {0}, bool keepdim = false, bool reduce_all = false)
  output: Tensor(x_grad)
  infer_meta: {func: reduce_grad, param: [x, out, out_grad, axis, keepdim, reduce_all]}
  kernel: {func: logsumexp_grad, cpu: [f32, f64]}
  gpu: {func: logsumexp_grad, types: [f32]}

- backward_op: p_norm_grad
  forward: p_norm
  args: (Tensor x, Tensor out, Tensor out_grad, float porder = 2, int axis = -1, float epsilon = 1.0e-12,
    bool keepdim = false, bool asvector = false)
  output: Tensor(x_grad)
  infer_meta: {func: p_norm_grad}
  kernel: {func: p_norm_grad, cpu: [f32, f64]}
  gpu: {func: p_norm_grad, types: [f32]}

- backward_op: frobenius_norm_grad
  forward: frobenius_norm
  args: (Tensor x, Tensor out, Tensor out_grad, IntArray axis, bool keep_dim, bool reduce_all = false)
  output: Tensor(x_grad)
  infer_meta: {func: reduce_mutable_grad, param: [x, out, out_grad, axis, keep_dim, reduce_all]}
  kernel: {func: frobenius_norm_grad, cpu: [f32, f64]}
  gpu: {func: frobenius_norm_grad, types: [f32]}

- backward_op: squared_l2_norm_grad
  forward: squared_l2_norm
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  infer_meta: {func: whole_grad, param: [x, out_grad]}
  kernel: {func: squared_l2_norm_grad, cpu: [f32, f64]}
  gpu: {func: squared_l2_norm_grad, types: [f32]}

- backward_op: dist_grad
  forward: dist
  args: (Tensor x, Tensor y, Tensor out, Tensor out_grad, float p = 2)
  output: Tensor(x_grad), Tensor(y_grad)
  infer_meta: {func: dist_grad}
  kernel: {func: dist_grad, cpu: [f32, f64]}

- backward_op: norm_grad
  forward: norm
  args: (Tensor x, Tensor norm, Tensor out_grad, int axis, float epsilon, bool is_test)
  output: Tensor(x_grad)
  infer_meta: {func: norm_grad}
  kernel: {func: norm_grad, cpu: [f32, f64]}
  gpu: {func: norm_grad, types: [f32]}

- backward_op: cumsum_grad
  forward: cumsum
  args: (Tensor x, Tensor out_grad, Scalar axis = -1, bool flatten = false, bool exclusive = false,
    bool reverse = false)
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: cumsum_grad}
  kernel: {func: cumsum_grad, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: cumprod_grad
  forward: cumprod
  args: (Tensor x, Tensor out, Tensor out_grad, int dim, bool exclusive = false, bool reverse = false)
  output: Tensor(x_grad)
  no_need_buffer: out
  infer_meta: {func: cumprod_grad}
  kernel: {func: cumprod_grad, cpu: [f32, f64, i32, i64]}

- backward_op: logcumsumexp_grad
  forward: logcumsumexp
  args: (Tensor x, Tensor out, Tensor out_grad, int axis = -1, bool flatten = false, bool exclusive = false,
    bool reverse = false)
  output: Tensor(x_grad)
  infer_meta: {func: logcumsumexp_grad}
  kernel: {func: logcumsumexp_grad, cpu: [f32, f64]}

# ---- Gradients of ops that move elements. ----

- backward_op: squeeze_grad
  forward: squeeze
  args: (Tensor x, Tensor out_grad, IntArray axis = {})
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  no_need_buffer: x
  infer_meta: {func: reshape_grad, param: [x, out_grad]}
  storage: {aliases: (out_grad -> x_grad)}

- backward_op: unsqueeze_grad
  forward: unsqueeze
  args: (Tensor x, Tensor out_grad, IntArray axis = {})
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  no_need_buffer: x
  infer_meta: {func: reshape_grad, param: [x, out_grad]}
  storage: {aliases: (out_grad -> x_grad)}

- backward_op: flatten_grad
  forward: flatten
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  no_need_buffer: x
  infer_meta: {func: reshape_grad, param: [x, out_grad]}
  storage: {aliases: (out_grad -> x_grad)}

- backward_op: transpose_grad
  forward: transpose
  args: (Tensor out_grad, int[] perm)
  output: Tensor(x_grad)
  infer_meta: {func: transpose_grad}
  kernel: {func: transpose_grad, cpu: any}
  gpu: {func: transpose_grad, types: any}

- backward_op: strided_slice_grad
  forward: strided_slice
  args: (Tensor x, Tensor out_grad, int[] axes, IntArray starts, IntArray ends, IntArray strides)
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: strided_slice_grad}
  kernel: {func: strided_slice_grad, cpu: any}
  gpu: {func: strided_slice_grad, types: any}

- backward_op: stack_grad
  forward: stack
  args: (Tensor[] x, Tensor out_grad, int axis = 0)
  output: Tensor[](x_grad)
  no_need_buffer: x
  infer_meta: {func: stack_grad}
  kernel: {func: stack_grad, cpu: any}
  gpu: {func: unstack, param: [out_grad, axis], types: any}

- backward_op: expand_grad
  forward: expand
  args: (Tensor x, Tensor out_grad, IntArray shape = {})
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: expand_grad}
  kernel: {func: expand_grad, param: [out_grad], cpu: [f32, f64, i32, i64]}
  gpu: {func: expand_grad, param: [out_grad], types: [f32]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: expand_as_grad
  forward: expand_as
  args: (Tensor x, Tensor out_grad, int[] target_shape = {})
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: expand_as_grad}
  kernel: {func: expand_grad, param: [out_grad], cpu: [f32, f64, i32, i64]}
  gpu: {func: expand_grad, param: [out_grad], types: [f32]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: tile_grad
  forward: tile
  args: (Tensor x, Tensor out_grad, IntArray repeat_times = {})
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: tile_grad}
  kernel: {func: tile_grad, cpu: [f32, f64, i32, i64]}
  gpu: {func: tile_grad, types: [f32]}

- backward_op: roll_grad
  forward: roll
  args: (Tensor x, Tensor out_grad, IntArray shifts = {}, int64_t[] axis = {})
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: roll_grad}
  kernel: {func: roll_grad, cpu: any}

- backward_op: tril_grad
  forward: tril
  args: (Tensor out_grad, int diagonal = 0)
  output: Tensor(x_grad)
  infer_meta: {func: triangle, param: [out_grad]}
  kernel: {func: tril, param: [diagonal], cpu: any}
  gpu: {func: tril_grad, types: any}
  storage: {updates: (out_grad -> x_grad)}

- backward_op: triu_grad
  forward: triu
  args: (Tensor out_grad, int diagonal = 0)
  output: Tensor(x_grad)
  infer_meta: {func: triangle, param: [out_grad]}
  kernel: {func: triu, param: [diagonal], cpu: any}
  gpu: {func: triu_grad, types: any}
  storage: {updates: (out_grad -> x_grad)}

- backward_op: pad_grad
  forward: pad
  args: (Tensor x, Tensor out_grad, int[] paddings, Scalar pad_value = 0)
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: pad_grad}
  kernel: {func: pad_grad, cpu: any}
  gpu: {func: pad_grad, types: any}

- backward_op: pad3d_grad
  forward: pad3d
  args: (Tensor x, Tensor out_grad, IntArray paddings, str mode = "constant", float pad_value = 0,
    str data_format = "NCDHW")
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: pad3d_grad}
  kernel: {func: pad3d_grad, cpu: any}
  gpu: {func: pad3d_grad, types: [f32]}

- backward_op: gather_grad
  forward: gather
  args: (Tensor x, Tensor index, Tensor out_grad, Scalar axis = 0)
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: gather_grad}
  kernel: {func: gather_grad, cpu: any}
  gpu: {func: gather_grad, types: [f32]}

- backward_op: gather_nd_grad
  forward: gather_nd
  args: (Tensor x, Tensor index, Tensor out_grad)
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: gather_nd_grad}
  kernel: {func: gather_nd_grad, cpu: any}
  gpu: {func: gather_nd_grad, types: [f32]}

- backward_op: index_select_grad
  forward: index_select
  args: (Tensor x, Tensor index, Tensor out_grad, int axis = 0)
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: index_select_grad}
  kernel: {func: index_select_grad, cpu: any}
  gpu: {func: index_select_grad, param: [index, out_grad, axis], types: [f32]}

- backward_op: index_sample_grad
  forward: index_sample
  args: (Tensor x, Tensor index, Tensor out_grad)
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: index_sample_grad}
  kernel: {func: index_sample_grad, cpu: any}
  gpu: {func: index_sample_grad, types: [f32]}

- backward_op: masked_select_grad
  forward: masked_select
  args: (Tensor x, Tensor mask, Tensor out_grad)
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: masked_select_grad}
  kernel: {func: masked_select_grad, cpu: any}

- backward_op: scatter_grad
  forward: scatter
  args: (Tensor index, Tensor updates, Tensor out_grad, bool overwrite = true)
  output: Tensor(x_grad), Tensor(updates_grad)
  no_need_buffer: updates
  infer_meta: {func: scatter_grad}
  kernel: {func: scatter_grad, cpu: any}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: scatter_nd_add_grad
  forward: scatter_nd_add
  args: (Tensor index, Tensor updates, Tensor out_grad)
  output: Tensor(x_grad), Tensor(updates_grad)
  no_need_buffer: updates
  infer_meta: {func: scatter_nd_add_grad}
  kernel: {func: scatter_nd_add_grad, cpu: any}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: topk_grad
  forward: topk
  args: (Tensor x, Tensor indices, Tensor out_grad, Scalar k = 1, int axis = -1, bool largest = true,
    bool sorted = true)
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: take_along_axis_grad, param: [x, indices, out_grad, axis]}
  kernel: {func: take_along_axis_grad, param: [x, indices, out_grad, axis], cpu: any}
  gpu: {func: take_along_axis_grad, param: [indices, out_grad, axis], types: [f32]}

- backward_op: argsort_grad
  forward: argsort
  args: (Tensor indices, Tensor x, Tensor out_grad, int axis = -1, bool descending = false, bool stable = false)
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: take_along_axis_grad, param: [x, indices, out_grad, axis]}
  kernel: {func: take_along_axis_grad, param: [x, indices, out_grad, axis], cpu: any}
  gpu: {func: take_along_axis_grad, param: [indices, out_grad, axis], types: any, supports: sorted_float32}

- backward_op: kthvalue_grad
  forward: kthvalue
  args: (Tensor x, Tensor indices, Tensor out_grad, int k = 1, int axis = -1, bool keepdim = false)
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: kthvalue_grad}
  kernel: {func: kthvalue_grad, cpu: any}

- backward_op: diag_grad
  forward: diag
  args: (Tensor x, Tensor out_grad, int offset = 0)
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: diag_grad}
  kernel: {func: diag_grad, cpu: any}

- backward_op: diagonal_grad
  forward: diagonal
  args: (Tensor x, Tensor out_grad, int offset = 0, int axis1 = 0, int axis2 = 1)
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: diagonal_grad}
  kernel: {func: diagonal_grad, cpu: any}
  gpu: {func: diagonal_grad, types: any}

- backward_op: index_add_grad
  forward: index_add
  args: (Tensor index, Tensor add_value, Tensor out_grad, int axis = 0)
  output: Tensor(x_grad), Tensor(add_value_grad)
  inplace: (out_grad -> x_grad)
  no_need_buffer: add_value
  infer_meta: {func: index_add_grad}
  kernel: {func: index_add_grad, cpu: any}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: channel_shuffle_grad
  forward: channel_shuffle
  args: (Tensor out_grad, int groups, str data_format = "NCHW")
  output: Tensor(x_grad)
  infer_meta: {func: channel_shuffle_grad}
  kernel: {func: channel_shuffle_grad, cpu: any}
  gpu: {func: channel_shuffle_grad, types: any}

- backward_op: temporal_shift_grad
  forward: temporal_shift
  args: (Tensor out_grad, int seg_num, float shift_ratio, str data_format)
  output: Tensor(x_grad)
  infer_meta: {func: temporal_shift_grad}
  kernel: {func: temporal_shift_grad, cpu: any}

- backward_op: crop_grad
  forward: crop
  args: (Tensor x, Tensor out_grad, IntArray offsets)
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: crop_grad}
  kernel: {func: crop_grad, cpu: any}
  gpu: {func: crop_grad, types: any}

- backward_op: meshgrid_grad
  forward: meshgrid
  args: (Tensor[] inputs, Tensor[] outputs_grad)
  output: Tensor[](inputs_grad)
  no_need_buffer: inputs
  infer_meta: {func: meshgrid_grad}
  kernel: {func: meshgrid_grad, cpu: [f32, f64, i32, i64]}

- backward_op: broadcast_tensors_grad
  forward: broadcast_tensors
  args: (Tensor[] input, Tensor[] out_grad)
  output: Tensor[](input_grad)
  no_need_buffer: input
  infer_meta: {func: broadcast_tensors_grad}
  kernel: {func: broadcast_tensors_grad, cpu: [f32, f64, i32, i64]}

- backward_op: repeat_interleave_grad
  forward: repeat_interleave
  args: (Tensor x, Tensor out_grad, int repeats, int axis)
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: repeat_interleave_grad}
  kernel: {func: repeat_interleave_grad, cpu: [f32, f64, i32, i64]}
  gpu: {func: repeat_interleave_grad, types: [f32]}

- backward_op: repeat_interleave_with_tensor_index_grad
  forward: repeat_interleave_with_tensor_index
  args: (Tensor x, Tensor repeats, Tensor out_grad, int axis)
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: repeat_interleave_with_tensor_index_grad}
  kernel: {func: repeat_interleave_with_tensor_index_grad, cpu: any}

- backward_op: partial_sum_grad
  forward: partial_sum
  args: (Tensor[] x, Tensor out_grad, int start_index, int length)
  output: Tensor[](x_grad)
  no_need_buffer: x
  infer_meta: {func: partial_sum_grad}
  kernel: {func: partial_sum_grad, cpu: any}

- backward_op: partial_concat_grad
  forward: partial_concat
  args: (Tensor[] x, Tensor out_grad, int start_index, int length)
  output: Tensor[](x_grad)
  no_need_buffer: x
  infer_meta: {func: partial_concat_grad}
  kernel: {func: partial_concat_grad, cpu: any}

- backward_op: put_along_axis_grad
  forward: put_along_axis
  args: (Tensor arr, Tensor indices, Tensor values, Tensor out, Tensor out_grad, int axis, str reduce,
    bool include_self)
  output: Tensor(arr_grad), Tensor(values_grad)
  infer_meta: {func: put_along_axis_grad}
  kernel: {func: put_along_axis_grad, cpu: [f32, f64]}

- backward_op: index_put_grad
  forward: index_put
  args: (Tensor x, Tensor[] indices, Tensor value, Tensor out_grad, bool accumulate = false)
  output: Tensor(x_grad), Tensor(value_grad)
  no_need_buffer: x, value
  infer_meta: {func: index_put_grad}
  kernel: {func: index_put_grad, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: set_value_with_tensor_grad
  forward: set_value_with_tensor
  args: (Tensor values, Tensor out_grad, IntArray starts, IntArray ends, IntArray steps, int64_t[] axes,
    int64_t[] decrease_axes, int64_t[] none_axes)
  output: Tensor(x_grad), Tensor(values_grad)
  no_need_buffer: values
  infer_meta: {func: set_value_with_tensor_grad}
  kernel: {func: set_value_with_tensor_grad, cpu: [f32, f64, i32, i64]}
  gpu: {func: set_value_with_tensor_grad, types: [f32]}
  storage: {reuses: (out_grad -> x_grad)}

# ---- Gradients of losses. ----

- backward_op: cross_entropy_with_softmax_grad
  forward: cross_entropy_with_softmax
  args: (Tensor label, Tensor softmax, Tensor loss_grad, bool soft_label = false, bool use_softmax = true,
    bool numeric_stable_mode = true, int ignore_index = -100, int axis = -1)
  output: Tensor(input_grad)
  inplace: (softmax -> input_grad)
  infer_meta: {func: cross_entropy_with_softmax_grad}
  kernel: {func: cross_entropy_with_softmax_grad, cpu: [f32, f64], data_type: softmax}
  gpu: {func: cross_entropy_with_softmax_grad, types: [f32]}
  storage: {reuses: (softmax -> input_grad)}

- backward_op: log_loss_grad
  forward: log_loss
  args: (Tensor input, Tensor label, Tensor out_grad, float epsilon)
  output: Tensor(input_grad)
  infer_meta: {func: elementwise_loss_grad, param: [input, label, out_grad]}
  kernel: {func: log_loss_grad, cpu: [f32, f64]}
  gpu: {func: log_loss_grad, types: [f32]}
  storage: {reuses: (out_grad -> input_grad)}

- backward_op: sigmoid_cross_entropy_with_logits_grad
  forward: sigmoid_cross_entropy_with_logits
  args: (Tensor x, Tensor label, Tensor pos_weight, Tensor out_grad, bool normalize = false, int ignore_index = -100)
  output: Tensor(x_grad)
  optional: pos_weight
  inplace: (out_grad -> x_grad)
  infer_meta: {func: sigmoid_cross_entropy_with_logits_grad}
  kernel: {func: sigmoid_cross_entropy_with_logits_grad, cpu: [f32, f64]}
  gpu: {func: sigmoid_cross_entropy_with_logits_grad, types: [f32]}
  storage: {reuses: (out_grad -> x_grad)}

- backward_op: bce_loss_grad
  forward: bce_loss
  args: (Tensor input, Tensor label, Tensor out_grad)
  output: Tensor(input_grad)
  inplace: (out_grad -> input_grad)
  infer_meta: {func: elementwise_loss_grad, param: [input, label, out_grad]}
  kernel: {func: bce_loss_grad, cpu: [f32, f64]}
  gpu: {func: bce_loss_grad, types: [f32]}
  storage: {reuses: (out_grad -> input_grad)}

- backward_op: huber_loss_grad
  forward: huber_loss
  args: (Tensor residual, Tensor out_grad, float delta)
  output: Tensor(input_grad), Tensor(label_grad)
  infer_meta: {func: huber_loss_grad}
  kernel: {func: huber_loss_grad, cpu: [f32, f64]}
  gpu: {func: huber_loss_grad, types: [f32]}

- backward_op: kldiv_loss_grad
  forward: kldiv_loss
  args: (Tensor x, Tensor label, Tensor out_grad, str reduction = "mean", bool log_target = false)
  output: Tensor(x_grad)
  no_need_buffer: x
  infer_meta: {func: kldiv_loss_grad}
  kernel: {func: kldiv_loss_grad, cpu: [f32, f64]}
  gpu: {func: kldiv_loss_grad, types: [f32]}

- backward_op: nll_loss_grad
  forward: nll_loss
  args: (Tensor input, Tensor label, Tensor weight, Tensor total_weight, Tensor out_grad, int64_t ignore_index = -100,
    str reduction = "mean")
  output: Tensor(input_grad)
  optional: weight
  no_need_buffer: input
  infer_meta: {func: nll_loss_grad}
  kernel: {func: nll_loss_grad, cpu: [f32, f64]}
  gpu: {func: nll_loss_grad, types: [f32]}

- backward_op: label_smooth_grad
  forward: label_smooth
  args: (Tensor out_grad, float epsilon = 0)
  output: Tensor(label_grad)
  infer_meta: {func: unchanged, param: [out_grad]}
  kernel: {func: label_smooth_grad, cpu: [f32, f64]}
  gpu: {func: label_smooth_grad, types: [f32]}
  storage: {reuses: (out_grad -> label_grad)}

- backward_op: warpctc_grad
  forward: warpctc
  args: (Tensor logits, Tensor logits_length, Tensor warpctcgrad, Tensor loss_grad, int blank = 0,
    bool norm_by_times = false)
  output: Tensor(logits_grad)
  optional: logits_length
  no_need_buffer: logits
  infer_meta: {func: warpctc_grad}
  kernel: {func: warpctc_grad, cpu: [f32, f64]}
  lod: (logits -> logits_grad)

# ---- Losses and metrics of training. ----

- op: sigmoid_cross_entropy_with_logits
  args: (Tensor x, Tensor label, Tensor pos_weight, bool normalize = false, int ignore_index = -100)
  output: Tensor(out)
  optional: pos_weight
  inplace: (x -> out)
  infer_meta: {func: sigmoid_cross_entropy_with_logits}
  kernel: {func: sigmoid_cross_entropy_with_logits, cpu: [f32, f64]}
  gpu: {func: sigmoid_cross_entropy_with_logits, types: [f32]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)

- op: bce_loss
  args: (Tensor input, Tensor label)
  output: Tensor(out)
  inplace: (input -> out)
  infer_meta: {func: elementwise_loss, param: [input, label]}
  kernel: {func: bce_loss, cpu: [f32, f64]}
  gpu: {func: bce_loss, types: [f32]}
  storage: {reuses: (input -> out)}
  lod: (input -> out)

- op: huber_loss
  args: (Tensor input, Tensor label, float delta)
  output: Tensor(out), Tensor(residual)
  intermediate: residual
  infer_meta: {func: huber_loss}
  kernel: {func: huber_loss, cpu: [f32, f64]}
  gpu: {func: huber_loss, types: [f32]}
  lod: (input -> out)

- op: kldiv_loss
  args: (Tensor x, Tensor label, str reduction = "mean", bool log_target = false)
  output: Tensor(out)
  infer_meta: {func: kldiv_loss}
  kernel: {func: kldiv_loss, cpu: [f32, f64]}
  gpu: {func: kldiv_loss, types: [f32]}

- op: nll_loss
  args: (Tensor input, Tensor label, Tensor weight, int64_t ignore_index = -100, str reduction = "mean")
  output: Tensor(out), Tensor(total_weight)
  optional: weight
  infer_meta: {func: nll_loss}
  kernel: {func: nll_loss, cpu: [f32, f64]}
  gpu: {func: nll_loss, types: [f32]}

- op: label_smooth
  args: (Tensor label, Tensor prior_dist, float epsilon = 0)
  output: Tensor(out)
  optional: prior_dist
  infer_meta: {func: label_smooth}
  kernel: {func: label_smooth, cpu: [f32, f64]}
  gpu: {func: label_smooth, types: [f32]}
  storage: {reuses: (label -> out)}
  lod: (label -> out)

- op: warpctc
  args: (Tensor logits, Tensor label, Tensor logits_length, Tensor labels_length, int blank = 0,
    bool norm_by_times = false)
  output: Tensor(loss), Tensor(warpctcgrad)
  optional: logits_length, labels_length
  intermediate: warpctcgrad
  infer_meta: {func: warpctc}
  kernel: {func: warpctc, cpu: [f32, f64]}

- op: auc
  args: (Tensor x, Tensor label, Tensor stat_pos, Tensor stat_neg, Tensor ins_tag_weight, str curve = "ROC",
    int num_thresholds = (2 << 12) - 1, int slide_steps = 1)
  output: Tensor(auc), Tensor(stat_pos_out), Tensor(stat_neg_out)
  optional: ins_tag_weight
  infer_meta: {func: auc}
  kernel: {func: auc, cpu: any}
  storage: {updates: "(stat_pos -> stat_pos_out), (stat_neg -> stat_neg_out)"}

# ---- The seed that lets a recomputed dropout draw its mask again. ----

- op: seed
  args: (int seed, bool deterministic, str rng_name, bool force_cpu)
  output: Tensor(out)
  infer_meta: {func: seed}
  kernel: {func: seed, cpu: any}
  effects: random

# ---- Collectives. ----

- op: all_reduce
  args: (Tensor x, int ring_id = 0, int reduce_type = 0)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: all_reduce, param: [x, reduce_type]}
  effects: communicates
  kernel: {func: all_reduce, cpu: any, anywhere: true}
  storage: {reuses: (x -> out)}
  lod: (x -> out)

- op: reduce
  args: (Tensor x, int ring_id = 0, int root_id = 0, int reduce_type = 0)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: all_reduce, param: [x, reduce_type]}
  effects: communicates
  kernel: {func: reduce, cpu: any, anywhere: true}
  storage: {updates: (x -> out)}
  lod: (x -> out)

- op: c_allreduce_sum
  args: (Tensor x, int ring_id = 0, bool use_calc_stream = false, bool use_model_parallel = false)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  effects: communicates
  kernel: {func: all_reduce_sum, param: [x, ring_id], cpu: any, anywhere: true}
  storage: {reuses: (x -> out)}
  lod: (x -> out)

- op: mp_allreduce_sum
  args: (Tensor x, int ring_id = 0)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  effects: communicates
  kernel: {func: all_reduce_sum, param: [x, ring_id], cpu: any, anywhere: true}
  storage: {reuses: (x -> out)}
  lod: (x -> out)

- op: broadcast
  args: (Tensor x, int ring_id = 0, int root = 0)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  effects: communicates
  kernel: {func: broadcast, cpu: any, anywhere: true}
  storage: {reuses: (x -> out)}
  lod: (x -> out)

- op: all_to_all
  args: (Tensor x, int ring_id = 0)
  output: Tensor(out)
  infer_meta: {func: all_to_all}
  effects: communicates
  kernel: {func: all_to_all, cpu: any, anywhere: true}

- op: barrier
  args: (Tensor x, int ring_id = 0)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  effects: communicates
  kernel: {func: barrier, cpu: any, anywhere: true}
  storage: {updates: (x -> out)}
  lod: (x -> out)

- op: c_identity
  args: (Tensor x, int ring_id = 0, bool use_calc_stream = true, bool use_model_parallel = true)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  effects: communicates
  storage: {aliases: (x -> out)}
  lod: (x -> out)

- op: all_gather
  args: (Tensor x, int ring_id = 0, int nranks = 0)
  output: Tensor(out)
  infer_meta: {func: all_gather}
  effects: communicates
  kernel: {func: all_gather, cpu: any, anywhere: true}

- op: reduce_scatter
  args: (Tensor x, int ring_id = 0, int nranks = 1)
  output: Tensor(out)
  infer_meta: {func: reduce_scatter}
  effects: communicates
  kernel: {func: reduce_scatter, cpu: any, anywhere: true}

- op: c_scatter
  args: (Tensor x, int ring_id = 0, int root = 0, int nranks = 0, bool use_calc_stream = false)
  output: Tensor(out)
  infer_meta: {func: c_scatter}
  effects: communicates
  kernel: {func: c_scatter, cpu: any, anywhere: true}

- op: c_split
  args: (Tensor x, int rank = 0, int nranks = 1, int ring_id = 0, bool use_model_parallel = true)
  output: Tensor(out)
  infer_meta: {func: c_split}
  effects: communicates
  kernel: {func: c_split, cpu: any, anywhere: true}
  lod: (x -> out)

- op: c_concat
  args: (Tensor x, int rank = 0, int nranks = 1, int ring_id = 0, bool use_calc_stream = true,
    bool use_model_parallel = true)
  output: Tensor(out)
  infer_meta: {func: join_last_axis, param: [x, nranks]}
  effects: communicates
  kernel: {func: join_last_axis, param: [x, ring_id, nranks], cpu: any, anywhere: true}
  lod: (x -> out)

- op: dist_concat
  dialect: pirogue
  args: (Tensor x, int ring_id = 0, int nranks = 1)
  output: Tensor(out)
  infer_meta: {func: join_last_axis, param: [x, nranks]}
  effects: communicates
  kernel: {func: join_last_axis, param: [x, ring_id, nranks], cpu: any, anywhere: true}
  lod: (x -> out)

- op: partial_allgather
  args: (Tensor x, int nranks, int rank = 0, int ring_id = 0)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: partial_allgather}
  effects: communicates
  kernel: {func: partial_allgather, cpu: any, anywhere: true}
  storage: {reuses: (x -> out)}
  lod: (x -> out)

# ---- Point to point. ----

- op: send_v2
  args: (Tensor x, int ring_id = 0, int peer = 0, bool use_calc_stream = false, bool dynamic_shape = false)
  output:
  arrays: x
  effects: communicates
  kernel: {func: send, param: [x, ring_id, peer], cpu: any, anywhere: true}

- op: recv_v2
  args: (int[] out_shape = {}, DataType dtype = DataType::FLOAT32, int peer = 0, int ring_id = 0,
    bool use_calc_stream = false, bool dynamic_shape = false)
  output: Tensor(out)
  infer_meta: {func: receive, param: [dtype, out_shape, dynamic_shape]}
  effects: communicates
  kernel: {func: receive, param: [ring_id, peer], cpu: any, anywhere: true}

- op: p_send
  dialect: pirogue
  args: (Tensor x, int ring_id = 0, int peer = 0, bool dynamic_shape = false)
  output:
  effects: communicates
  kernel: {func: send, param: [x, ring_id, peer], cpu: any, anywhere: true}

- op: p_recv
  dialect: pirogue
  args: (int ring_id = 0, int peer = 0, DataType dtype = DataType::FLOAT32, int[] out_shape = {},
    bool dynamic_shape = false)
  output: Tensor(out)
  infer_meta: {func: receive, param: [dtype, out_shape, dynamic_shape]}
  effects: communicates
  kernel: {func: receive, param: [ring_id, peer], cpu: any, anywhere: true}

- op: p_send_array
  dialect: pirogue
  args: (Tensor x, int ring_id = 0, int peer = 0)
  output:
  arrays: x
  effects: communicates
  kernel: {func: send, param: [x, ring_id, peer], cpu: any}

- op: p_recv_array
  dialect: pirogue
  args: (int ring_id = 0, int peer = 0, DataType dtype = DataType::FLOAT32, int[] out_shape = {})
  output: Tensor(out)
  infer_meta: {func: p_recv_array}
  effects: communicates
  kernel: {func: receive, param: [ring_id, peer], cpu: any}

- op: partial_send
  args: (Tensor x, int ring_id = 0, int peer = 0, int num = 1, int id = 0)
  output:
  infer_meta: {func: partial_send}
  effects: communicates
  kernel: {func: partial_send, cpu: any, anywhere: true}

- op: partial_recv
  args: (int ring_id = 0, int peer = 0, DataType dtype = DataType::FLOAT32, int[] out_shape = {}, int num = 1,
    int id = 0)
  output: Tensor(out)
  infer_meta: {func: partial_recv}
  effects: communicates
  kernel: {func: partial_recv, cpu: any, anywhere: true}

# ---- Model and expert parallelism. ----

- op: c_embedding
  args: (Tensor weight, Tensor x, int64_t start_index = 0, int64_t vocab_size = -1)
  output: Tensor(out)
  infer_meta: {func: c_embedding}
  kernel: {func: c_embedding, cpu: any}
  lod: (x -> out)

- op: c_softmax_with_cross_entropy
  args: (Tensor logits, Tensor label, int64_t ignore_index = -100, int ring_id = 0, int rank = 0, int nranks = 0)
  output: Tensor(softmax), Tensor(loss)
  infer_meta: {func: c_softmax_with_cross_entropy}
  effects: communicates
  kernel: {func: c_softmax_with_cross_entropy, cpu: [f32, f64]}

- backward_op: c_softmax_with_cross_entropy_grad
  forward: c_softmax_with_cross_entropy
  args: (Tensor softmax, Tensor label, Tensor loss_grad, int64_t ignore_index = -100, int ring_id = 0, int rank = 0,
    int nranks = 0)
  output: Tensor(logits_grad)
  infer_meta: {func: c_softmax_with_cross_entropy_grad}
  kernel: {func: c_softmax_with_cross_entropy_grad, cpu: [f32, f64]}
  storage: {reuses: (softmax -> logits_grad)}

- op: global_scatter
  args: (Tensor x, Tensor local_count, Tensor global_count, int ring_id = 0)
  output: Tensor(out)
  infer_meta: {func: exchange_rows, param: [x, local_count, global_count]}
  effects: communicates
  kernel: {func: global_scatter, cpu: any}

- op: global_gather
  args: (Tensor x, Tensor local_count, Tensor global_count, int ring_id = 0)
  output: Tensor(out)
  infer_meta: {func: exchange_rows, param: [x, local_count, global_count]}
  effects: communicates
  kernel: {func: global_gather, cpu: any}

- op: limit_by_capacity
  args: (Tensor expert_count, Tensor capacity, int n_worker)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [expert_count]}

- op: prune_gate_by_capacity
  args: (Tensor gate_idx, Tensor expert_count, int64_t n_expert = 0, int64_t n_worker = 0)
  output: Tensor(out_gate_idx)
  infer_meta: {func: unchanged, param: [gate_idx]}

- op: random_routing
  args: (Tensor prob, Tensor topk_value, Tensor topk_idx)
  output: Tensor(out)
  inplace: (topk_idx -> out)
  infer_meta: {func: unchanged, param: [topk_idx]}

# ---- Parameter servers. Where there is no rule, only the server knows the shapes. ----

- op: distributed_lookup_table
  args: (Tensor[] ids, Tensor w, int table_id = 0, bool is_distributed = false,
    str lookup_table_version = "lookup_table", int64_t padding_idx = -1, DataType dtype = DataType::FLOAT32,
    bool is_test = false)
  output: Tensor[](outputs)
  infer_meta: {func: distributed_lookup_table}
  effects: communicates

- op: distributed_push_sparse
  args: (Tensor[] ids, Tensor[] shows, Tensor[] clicks, int table_id = 0, int size = 8, bool is_distributed = false,
    str push_sparse_version = "push_sparse", int64_t padding_idx = -1, DataType dtype = DataType::FLOAT32,
    bool is_test = false, bool use_cvm_op = false)
  output: Tensor[](output)
  effects: communicates

- op: pull_box_sparse
  args: (Tensor w, Tensor[] ids, bool is_sparse = false, bool is_distributed = false, int size = 1)
  output: Tensor[](out)
  effects: communicates

- op: pull_gpups_sparse
  args: (Tensor w, Tensor[] ids, int[] size = {}, bool is_sparse = false, bool is_distributed = false)
  output: Tensor[](out)
  optional: w
  effects: communicates

- op: pull_sparse_v2
  args: (Tensor[] ids, Tensor[] w, int embedding_dim = 11, int table_id = 0, str accessor_class = "",
    str ctr_label_name = "", int padding_id = 0, bool scale_sparse_grad = true, str[] input_names = {},
    bool is_distributed = true)
  output: Tensor[](out)
  effects: communicates

- op: push_dense
  args: (Tensor[] ids, int table_id = -1, float scale_data_norm = -1, str[] input_names = {})
  output:
  effects: communicates

- op: send_and_recv
  args: (Tensor[] x, str message_name, str[] send_var_name, str[] recv_var_name, int trainer_id = 0,
    str mode = "forward", str[] endpoints = {"127.0.0.1:6164"}, str[] next_endpoints = {"127.0.0.1:6164"},
    str[] previous_endpoints = {"127.0.0.1:6164"})
  output: Tensor[](out)
  inplace: (x -> out)
  effects: communicates

- op: push_box_sparse
  args: (Tensor[] ids, Tensor[] out_grad_in, bool is_sparse = false, bool is_distributed = false, int size = 1)
  output: Tensor[](out_grad_out)
  inplace: (out_grad_in -> out_grad_out)
  infer_meta: {func: each_unchanged, param: [out_grad_in]}
  effects: communicates

- op: push_gpups_sparse
  args: (Tensor[] ids, Tensor[] out_grad, int[] size, bool is_sparse = false, bool is_distributed = false)
  output: Tensor[](out_grad_grad)
  inplace: (out_grad -> out_grad_grad)
  infer_meta: {func: each_unchanged, param: [out_grad]}
  effects: communicates

- op: push_sparse_v2
  args: (Tensor[] ids, Tensor[] w, Tensor[] out_grad_in, int embedding_dim = 11, int table_id = 0,
    str accessor_class = "", str ctr_label_name = "", int padding_id = 0, bool scale_sparse_grad = true,
    str[] input_names = {}, bool is_distributed = true)
  output: Tensor[](out_grad_out)
  inplace: (out_grad_in -> out_grad_out)
  infer_meta: {func: each_unchanged, param: [out_grad_in]}
  effects: communicates

# ---- Set-up and ordering. The id of a ring is a tensor of bytes. ----

- op: c_gen_nccl_id
  dialect: pirogue
  args: (int rank = 0, str endpoint = "", str[] other_endpoints = {}, int ring_id = 0)
  output: Tensor(out)
  infer_meta: {func: c_gen_nccl_id}
  effects: communicates
  kernel: {func: c_gen_nccl_id, cpu: any, anywhere: true}

- op: gen_nccl_id
  dialect: pirogue
  args: (str[] trainers = {}, int trainer_id = 0, int nccl_comm_num = 1, bool use_hierarchical_allreduce = false,
    int hierarchical_allreduce_inter_nranks = -1)
  output: Tensor(out)
  infer_meta: {func: gen_nccl_id}
  effects: communicates
  kernel: {func: gen_nccl_id, cpu: any, anywhere: true}

- op: c_comm_init
  dialect: pirogue
  args: (Tensor x, int nranks, int rank, int device_id = -1, int ring_id = 0, str endpoints = "")
  output:
  effects: communicates
  kernel: {func: c_comm_init, cpu: any, anywhere: true}

- op: c_comm_init_multitrainer
  dialect: pirogue
  args: (Tensor x, int ntrainers, int trainer_id, int[] devices = {}, int ring_id = 0)
  output:
  effects: communicates
  kernel: {func: c_comm_init_multitrainer, cpu: any, anywhere: true}

- op: comm_init_all
  args: (int[] devices = {}, int ring_id = 0)
  output:
  effects: communicates
  kernel: {func: comm_init_all, cpu: any, anywhere: true}

- op: sync_calc_stream
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  effects: communicates
  kernel: {func: join_streams, param: [x], cpu: any, anywhere: true}
  storage: {updates: (x -> out)}
  lod: (x -> out)

- op: sync_comm_stream
  args: (Tensor[] x, int ring_id = 0)
  output: Tensor[](out)
  inplace: (x -> out)
  infer_meta: {func: each_unchanged, param: [x]}
  effects: communicates
  kernel: {func: join_streams_for_each, param: [x], cpu: any, anywhere: true}
  storage: {updates: (x -> out)}
  lod: (x -> out)

- op: c_wait_comm
  dialect: pirogue
  args: (Tensor[] x, int ring_id = 0)
  output: Tensor[](out)
  infer_meta: {func: each_unchanged, param: [x]}
  effects: communicates
  kernel: {func: join_streams_for_each, param: [x], cpu: any, anywhere: true}
  storage: {updates: (x -> out)}
  lod: (x -> out)

- op: c_wait_compute
  dialect: pirogue
  args: (Tensor[] x, int ring_id = 0)
  output: Tensor[](out)
  infer_meta: {func: each_unchanged, param: [x]}
  effects: communicates
  kernel: {func: join_streams_for_each, param: [x], cpu: any, anywhere: true}
  storage: {updates: (x -> out)}
  lod: (x -> out)

- op: nop
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  effects: communicates
  storage: {aliases: (x -> out)}
  lod: (x -> out)

- op: depend
  args: (Tensor x, Tensor[] dep)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  effects: communicates
  storage: {aliases: (x -> out)}
  lod: (x -> out)

# ---- Distributed tensors. The result's type says where these put a value, and they never change it. ----

- op: shard_tensor
  dialect: dist_op
  args: (Tensor input)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [input]}
  storage: {aliases: (input -> out)}
  lod: (input -> out)

- op: reshard
  dialect: dist_op
  args: (Tensor input)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [input]}
  storage: {aliases: (input -> out)}
  lod: (input -> out)

# ---- What they become in one rank's program. ----

# A type with no content, which stands for a whole tensor where only a piece is held. It has `shape`, into
# whose axis to_axes[i] the axis from_axes[i] of like[i] is broadcast.
- op: outline
  dialect: pirogue
  args: (Tensor[] like, int64_t[] shape, int[] from_axes, int[] to_axes, DataType dtype)
  output: Tensor(out)
  no_need_buffer: like
  infer_meta: {func: outline}
  kernel: {func: outline, data_type: dtype, cpu: any, anywhere: true}
  lod: (like -> out)

# The rank's piece of a whole tensor. An axis of length 1 is not cut if it is broadcast to that of `against`.
- op: take_piece
  dialect: pirogue
  args: (Tensor x, Tensor against, int rank, int[] mesh, int[] processes, str to)
  output: Tensor(out)
  optional: against
  no_need_buffer: against
  infer_meta: {func: take_piece}
  kernel: {func: take_piece, cpu: any, anywhere: true}
  lod: (x -> out)

# From one piece of `whole` to another. What is replicated on a mesh goes to every rank of the job.
- op: reshard_piece
  dialect: pirogue
  args: (Tensor x, Tensor whole, Tensor against, int rank, int[] mesh, int[] processes, str from,
    int[] to_mesh, int[] to_processes, str to)
  output: Tensor(out)
  optional: against
  no_need_buffer: whole, against
  infer_meta: {func: reshard_piece}
  kernel: {func: reshard_piece, cpu: any, anywhere: true}
  lod: (x -> out)
  effects: communicates

# From a piece of `whole` to one of `reshaped`. It communicates only if the two are not the same elements.
- op: reshape_piece
  dialect: pirogue
  args: (Tensor x, Tensor whole, Tensor reshaped, int rank, int[] mesh, int[] processes, str from, str to)
  output: Tensor(out)
  no_need_buffer: whole, reshaped
  infer_meta: {func: reshape_piece}
  kernel: {func: reshape_piece, cpu: any, anywhere: true}
  lod: (x -> out)
  effects: communicates

# `weight` is some of a table's `rows`, from `first_row` on. The ids of the others give zeros.
- op: embedding_piece
  dialect: pirogue
  args: (Tensor x, Tensor weight, int64_t padding_idx, int64_t first_row, int64_t rows)
  output: Tensor(out)
  infer_meta: {func: embedding_piece}
  kernel: {func: embedding_piece, cpu: any}
  lod: (x -> out)
