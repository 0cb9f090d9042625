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
