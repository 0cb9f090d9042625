# ---- Quantisation, simulated in real numbers. ----

- op: fake_quantize_abs_max
  args: (Tensor x, int bit_length = 8, int round_type = 1)
  output: Tensor(out), Tensor(out_scale)
  infer_meta: {func: abs_max, param: [x, bit_length, round_type]}
  kernel: {func: fake_quantize_abs_max, cpu: [f32, f64]}
  lod: (x -> out)

- op: fake_quantize_dequantize_abs_max
  args: (Tensor x, int bit_length = 8, int round_type = 1)
  output: Tensor(out), Tensor(out_scale)
  infer_meta: {func: abs_max, param: [x, bit_length, round_type]}
  kernel: {func: fake_quantize_dequantize_abs_max, cpu: [f32, f64]}
  lod: (x -> out)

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

- op: fake_quantize_dequantize_moving_average_abs_max
  args: (Tensor x, Tensor in_scale, Tensor in_accum, Tensor in_state, float moving_rate = 0.9, int bit_length = 8,
         bool is_test = false, int round_type = 1)
  output: Tensor(out), Tensor(out_scale), Tensor(out_state), Tensor(out_accum)
  optional: in_accum, in_state, out_state, out_accum
  inplace: (in_scale -> out_scale)
  infer_meta: {func: moving_abs_max, param: [x, in_scale, in_accum, in_state, bit_length, round_type, is_test]}
  kernel: {func: fake_quantize_dequantize_moving_average_abs_max, cpu: [f32, f64]}
  lod: (x -> out)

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
