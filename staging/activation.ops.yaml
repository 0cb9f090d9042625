# ---- Activations. ----

- op: relu
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: relu, cpu: [f32, f64], simd: {types: [f32]}}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: relu6
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: relu6, cpu: [f32, f64], simd: {types: [f32]}}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: leaky_relu
  args: (Tensor x, float negative_slope = 0.02f)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: leaky_relu, cpu: [f32, f64], simd: {types: [f32]}}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: prelu
  args: (Tensor x, Tensor alpha, str data_format = "NCHW", str mode = "all")
  output: Tensor(out)
  infer_meta: {func: prelu}
  kernel: {func: prelu, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)

- op: thresholded_relu
  args: (Tensor x, float threshold = 1.0, float value = 0.0)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: thresholded_relu, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: hardtanh
  args: (Tensor x, float t_min = 0, float t_max = 24)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: hardtanh, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: hardsigmoid
  args: (Tensor x, float slope = 0.2, float offset = 0.5)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: hardsigmoid, cpu: [f32, f64], simd: {types: [f32]}}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: hardswish
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: hardswish, cpu: [f32, f64], simd: {types: [f32]}}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: hardshrink
  args: (Tensor x, float threshold = 0.5)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: hardshrink, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: softshrink
  args: (Tensor x, float threshold = 0.5)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: softshrink, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: sigmoid
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: sigmoid, cpu: [f32, f64], simd: {types: [f32]}}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: logsigmoid
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: logsigmoid, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: silu
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: silu, param: [x], cpu: [f32, f64], simd: {types: [f32]}}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: swish
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: silu, param: [x], cpu: [f32, f64], simd: {types: [f32]}}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: elu
  args: (Tensor x, float alpha = 1.0f)
  output: Tensor(out)
  inplace: (x -> out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: elu, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: celu
  args: (Tensor x, float alpha = 1.0)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: celu, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: selu
  args: (Tensor x, float scale = 1.0507009873554805, float alpha = 1.6732632423543772)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: selu, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: gelu
  args: (Tensor x, bool approximate = false)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: gelu, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: softplus
  args: (Tensor x, float beta = 1.0, float threshold = 20.0f)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: softplus, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: soft_relu
  args: (Tensor x, float threshold = 40.0f)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: soft_relu, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: mish
  args: (Tensor x, float lambda)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: mish, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: softsign
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: softsign, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: stanh
  args: (Tensor x, float scale_a = 0.67f, float scale_b = 1.7159f)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: stanh, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: tanh_shrink
  args: (Tensor x)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  kernel: {func: tanh_shrink, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  layout: elementwise

- op: swiglu
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  optional: y
  infer_meta: {func: swiglu}
  kernel: {func: swiglu, cpu: [f32, f64]}

- op: rrelu
  args: (Tensor x, float lower = 1.0f/8, float upper = 1.0f/3, bool is_test = false)
  output: Tensor(out), Tensor(noise)
  intermediate: noise
  infer_meta: {func: rrelu}
  kernel: {func: rrelu, cpu: [f32, f64]}
  storage: {reuses: (x -> out)}
  lod: (x -> out)
  effects: random
