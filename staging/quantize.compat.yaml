# ---- Quantisation, simulated in real numbers. ----

- {op: fake_quantize_abs_max, inputs: {x: X}, outputs: {out: Out, out_scale: OutScale}}

- {op: fake_quantize_dequantize_abs_max, inputs: {x: X}, outputs: {out: Out, out_scale: OutScale}}

- {op: fake_channel_wise_quantize_abs_max, inputs: {x: X}, outputs: {out: Out, out_scale: OutScale}}

- {op: fake_channel_wise_quantize_dequantize_abs_max, inputs: {x: X}, outputs: {out: Out, out_scale: OutScale}}

- op: fake_quantize_moving_average_abs_max
  inputs: {x: X, in_scale: InScale, in_accum: InAccum, in_state: InState}
  outputs: {out: Out, out_scale: OutScale, out_state: OutState, out_accum: OutAccum}

- op: fake_quantize_dequantize_moving_average_abs_max
  inputs: {x: X, in_scale: InScale, in_accum: InAccum, in_state: InState}
  outputs: {out: Out, out_scale: OutScale, out_state: OutState, out_accum: OutAccum}

- {op: fake_dequantize_max_abs, inputs: {x: X, scale: Scale}, outputs: {out: Out}}

- {op: dequantize_abs_max, inputs: {x: X, scale: Scale}, outputs: {out: Out}}

- {op: fake_channel_wise_dequantize_max_abs, inputs: {x: X, scales: Scales}, outputs: {out: Out}}

- op: fake_quantize_range_abs_max
  inputs: {x: X, in_scale: InScale, iter: Iter}
  outputs: {out: Out, out_scale: OutScale, out_scales: OutScales}

- op: moving_average_abs_max_scale
  inputs: {x: X, in_accum: InAccum, in_state: InState}
  outputs: {out: Out, out_scale: OutScale, out_state: OutState, out_accum: OutAccum}

- op: quantize_linear
  inputs: {x: X, scale: Scale, zero_point: ZeroPoint, in_accum: InAccum, in_state: InState}
  outputs: {y: Y, out_state: OutState, out_accum: OutAccum, out_scale: OutScale}

- op: dequantize_linear
  inputs: {x: X, scale: Scale, zero_point: ZeroPoint, in_accum: InAccum, in_state: InState}
  outputs: {y: Y, out_state: OutState, out_accum: OutAccum, out_scale: OutScale}
