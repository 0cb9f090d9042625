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

- op: fused_linear
  dialect: pirogue
  args: (Tensor x, Tensor weight, Tensor bias, str activation = "none", float alpha = 0, float beta = 0)
  output: Tensor(out)
  optional: bias
  infer_meta: {func: fused_linear}
  kernel: {func: fused_linear, cpu: [f32, f64], simd: {types: [f32], supports: true, prepare: [weight, bias]}}
  lod: (x -> out)

# Repeats each pixel of x[i] factors[i] times each way, and joins the channels. The factors are powers of two.
- op: fused_enlarge
  dialect: pirogue
  args: (Tensor[] x, int[] factors)
  output: Tensor(out)
  infer_meta: {func: fused_enlarge}
  kernel: {func: fused_enlarge, cpu: [f32]}

# out = x * gate + coarse enlarged likewise. They have the same channels, and their other dimensions broadcast.
- op: fused_enlarge_add
  dialect: pirogue
  args: (Tensor x, Tensor gate, Tensor coarse, int factor)
  output: Tensor(out)
  optional: gate
  infer_meta: {func: fused_enlarge_add}
  kernel: {func: fused_enlarge_add, cpu: [f32], simd: {types: [f32]}}
  storage: {reuses: (x -> out)}
