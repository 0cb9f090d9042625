# ---- Elementwise arithmetic, functions, comparisons and logic. ----

- op: cast
  args: (Tensor x, DataType dtype)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: cast, values: cast}
  kernel: {func: cast, cpu: any}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: scale
  args: (Tensor x, Scalar scale = 1.0, Scalar bias = 0.0, bool bias_after_scale = true)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x], values: scale}
  kernel: {func: scale, cpu: [f32, f64, i32, i64, i8, u8, b]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: increment
  args: (Tensor x, float value = 1.0)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: increment, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: add
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: broadcast, param: [x, y], values: add}
  kernel: {func: add, cpu: [f32, f64, i32, i64, i8, u8, b], simd: {types: [f32]}}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: subtract
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: broadcast, param: [x, y], values: subtract}
  kernel: {func: subtract, cpu: [f32, f64, i32, i64, i8, u8, b], simd: {types: [f32]}}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: multiply
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: broadcast, param: [x, y], values: multiply}
  kernel: {func: multiply, cpu: [f32, f64, i32, i64, i8, u8, b], simd: {types: [f32]}}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: divide
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: broadcast, param: [x, y], values: divide}
  kernel: {func: divide, cpu: [f32, f64, i32, i64], simd: {types: [f32]}}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: floor_divide
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: broadcast, param: [x, y], values: floor_divide}
  kernel: {func: floor_divide, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: remainder
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: broadcast, param: [x, y], values: remainder}
  kernel: {func: remainder, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: maximum
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: broadcast, param: [x, y], values: maximum}
  kernel: {func: maximum, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: minimum
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: broadcast, param: [x, y], values: minimum}
  kernel: {func: minimum, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: fmax
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: broadcast, param: [x, y]}
  kernel: {func: fmax, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: fmin
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: broadcast, param: [x, y]}
  kernel: {func: fmin, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: elementwise_pow
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: broadcast, param: [x, y]}
  kernel: {func: elementwise_pow, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: heaviside
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: broadcast, param: [x, y]}
  kernel: {func: heaviside, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: copysign
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: broadcast, param: [x, y]}
  kernel: {func: copysign, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: atan2
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: atan2}
  kernel: {func: atan2, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: add_n
  args: (Tensor[] inputs)
  output: Tensor(out)
  infer_meta: {func: add_n}
  kernel: {func: add_n, cpu: [f32, f64, i32, i64]}
  lod: (inputs -> out)

- op: partial_sum
  args: (Tensor[] x, int start_index = 0, int length = -1)
  output: Tensor(out)
  infer_meta: {func: partial_sum}
  kernel: {func: partial_sum, cpu: [f32, f64, i32, i64]}

- op: lerp
  args: (Tensor x, Tensor y, Tensor weight)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: lerp}
  kernel: {func: lerp, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: pow
  args: (Tensor x, Scalar y = 1.0f)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: pow, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: clip
  args: (Tensor x, Scalar(float) min, Scalar(float) max)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: clip}
  kernel: {func: clip, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: clip_grad
  args: (Tensor x, Tensor out_grad, Scalar min = 0., Scalar max = 0.)
  output: Tensor(x_grad)
  inplace: (out_grad -> x_grad)
  infer_meta: {func: broadcast, param: [x, out_grad]}
  kernel: {func: clip_grad, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (out_grad -> x_grad)}

- op: abs
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: abs, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: square
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: square, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: floor
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: floor, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: ceil
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: ceil, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: sign
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: sign, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: round
  args: (Tensor x, int decimals = 0)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: round, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: trunc
  args: (Tensor input)
  output: Tensor(out)
  inplace: (input -> out)
  infer_meta: {func: unchanged, param: [input]}
  kernel: {func: trunc, cpu: [f32, f64, i32, i64]}
  storage: {reuses: (input -> out)}
  lod: (input -> out)
  layout: elementwise

- op: reciprocal
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: reciprocal, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: sqrt
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: sqrt, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: rsqrt
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: rsqrt, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: exp
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: exp, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: expm1
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: expm1, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: log
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: log, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: log2
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: log2, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: log10
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: log10, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: log1p
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: log1p, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: sin
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: sin, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: cos
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: cos, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: tan
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: tan, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: asin
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: asin, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: acos
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: acos, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: atan
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: atan, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: sinh
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: sinh, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: cosh
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: cosh, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: tanh
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: tanh, data_type: out, cpu: [f32, f64], simd: {types: [f32], supports: true}}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: asinh
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: asinh, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: acosh
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: acosh, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: atanh
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: atanh, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: erf
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: erf, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: erfinv
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: erfinv, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: lgamma
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: lgamma, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: digamma
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: real_function, param: [x]}
  kernel: {func: digamma, data_type: out, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: logit
  args: (Tensor x, float eps = 1e-6f)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: logit, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: isnan
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: predicate, param: [x]}
  kernel: {func: isnan, cpu: [f32, f64, i32, i64]}
  lod: (x -> out)
  layout: elementwise

- op: isinf
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: predicate, param: [x]}
  kernel: {func: isinf, cpu: [f32, f64, i32, i64]}
  lod: (x -> out)
  layout: elementwise

- op: isfinite
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: predicate, param: [x]}
  kernel: {func: isfinite, cpu: [f32, f64, i32, i64]}
  lod: (x -> out)
  layout: elementwise

- op: equal
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: comparison, param: [x, y]}
  kernel: {func: equal, cpu: [f32, f64, i32, i64, i8, u8, b]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: not_equal
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: comparison, param: [x, y]}
  kernel: {func: not_equal, cpu: [f32, f64, i32, i64, i8, u8, b]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: less_than
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: comparison, param: [x, y]}
  kernel: {func: less_than, cpu: [f32, f64, i32, i64, i8, u8, b]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: less_equal
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: comparison, param: [x, y]}
  kernel: {func: less_equal, cpu: [f32, f64, i32, i64, i8, u8, b]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: greater_than
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: comparison, param: [x, y]}
  kernel: {func: greater_than, cpu: [f32, f64, i32, i64, i8, u8, b]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: greater_equal
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: comparison, param: [x, y]}
  kernel: {func: greater_equal, cpu: [f32, f64, i32, i64, i8, u8, b]}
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
  infer_meta: {func: logical, param: [x, y]}
  kernel: {func: and, param: [x, y], cpu: any}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: logical_or
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: logical, param: [x, y]}
  kernel: {func: or, param: [x, y], cpu: any}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: logical_xor
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: logical, param: [x, y]}
  kernel: {func: xor, param: [x, y], cpu: any}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: logical_not
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: predicate, param: [x]}
  kernel: {func: not, param: [x], cpu: any}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: bitwise_and
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: bitwise, param: [x, y]}
  kernel: {func: and, param: [x, y], cpu: any}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: bitwise_or
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: bitwise, param: [x, y]}
  kernel: {func: or, param: [x, y], cpu: any}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: bitwise_xor
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: bitwise, param: [x, y]}
  kernel: {func: xor, param: [x, y], cpu: any}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: bitwise_not
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: bitwise_not}
  kernel: {func: not, param: [x], cpu: any}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: where
  args: (Tensor condition, Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: where, param: [condition, x, y]}
  kernel: {func: where, param: [condition, x, y], data_type: x, cpu: any}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: bitwise_left_shift
  args: (Tensor x, Tensor y, bool is_arithmetic = true)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: broadcast, param: [x, y]}
  kernel: {func: bitwise_left_shift, cpu: [i32, i64, i8, u8]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: bitwise_right_shift
  args: (Tensor x, Tensor y, bool is_arithmetic = true)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: broadcast, param: [x, y]}
  kernel: {func: bitwise_right_shift, cpu: [i32, i64, i8, u8]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: nextafter
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  infer_meta: {func: broadcast, param: [x, y]}
  kernel: {func: nextafter, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: gammaln
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: gammaln, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise
