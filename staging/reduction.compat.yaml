# ---- Reductions and running totals. ----

- op: sum (reduce_sum)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: dim, keepdim: keep_dim, dtype: out_dtype}
  int_array: {axis: {data_type: int, support_tensor: true}}
  defaults: {axis: [0]}
- op: mean (reduce_mean)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: dim, keepdim: keep_dim}
  int_array: {axis: {data_type: int, support_tensor: true}}
  defaults: {axis: [0]}
- {op: mean_all (mean), inputs: {x: X}, outputs: {out: Out}}
- op: max (reduce_max)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: dim, keepdim: keep_dim}
  int_array: {axis: {data_type: int, support_tensor: true}}
  defaults: {axis: [0]}
- op: min (reduce_min)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: dim, keepdim: keep_dim}
  int_array: {axis: {data_type: int, support_tensor: true}}
  defaults: {axis: [0]}
- op: amax (reduce_amax)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: dim, keepdim: keep_dim}
  defaults: {axis: [0]}
- op: amin (reduce_amin)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: dim, keepdim: keep_dim}
  defaults: {axis: [0]}
- op: prod (reduce_prod)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: dim, keepdim: keep_dim}
  int_array: {axis: {data_type: int, support_tensor: true}}
  defaults: {axis: [0], keepdim: false, reduce_all: false}
- op: all (reduce_all)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: dim, keepdim: keep_dim}
  defaults: {axis: [0]}
- op: any (reduce_any)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: dim, keepdim: keep_dim}
  defaults: {axis: [0]}
- {op: reduce_as, legacy: false}
- {op: logsumexp, inputs: {x: X}, outputs: {out: Out}}
- {op: p_norm, inputs: {x: X}, outputs: {out: Out}}
- op: frobenius_norm
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: dim}
  int_array: {axis: {data_type: int, support_tensor: true}}
  defaults: {axis: [0], keep_dim: false, reduce_all: false}
- {op: l1_norm, inputs: {x: X}, outputs: {out: Out}}
- {op: squared_l2_norm, inputs: {x: X}, outputs: {out: Out}}
- {op: dist, inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: norm, inputs: {x: X}, outputs: {out: Out, norm: Norm}, defaults: {epsilon: 1.0e-10, is_test: false}}
- {op: clip_by_norm, inputs: {x: X}, outputs: {out: Out}}
- op: argmax (arg_max)
  inputs: {x: X}
  outputs: {out: Out}
  scalar: {axis: {data_type: int64_t, support_tensor: true}}
- op: argmin (arg_min)
  inputs: {x: X}
  outputs: {out: Out}
  scalar: {axis: {data_type: int64_t, support_tensor: true}}
- {op: cumsum, inputs: {x: X}, outputs: {out: Out}, scalar: {axis: {data_type: int, support_tensor: true}}}
- {op: cumprod, inputs: {x: X}, outputs: {out: Out}}
- {op: logcumsumexp, inputs: {x: X}, outputs: {out: Out}}
- {op: cummax}
- {op: cummin}
