# ---- Elementwise arithmetic, functions, comparisons and logic. ----

- {op: cast, inputs: {x: X}, outputs: {out: Out}, attrs: {dtype: out_dtype}}
- op: scale
  inputs: {x: X}
  outputs: {out: Out}
  scalar: {scale: {data_type: float, tensor_name: ScaleTensor}}
- {op: increment, inputs: {x: X}, outputs: {out: Out}, attrs: {value: step}}
- {op: add (elementwise_add), inputs: {x: X, y: Y}, outputs: {out: Out}, also: [grad_add]}
- {op: subtract (elementwise_sub), inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: multiply (elementwise_mul), inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: divide (elementwise_div), inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: floor_divide (elementwise_floordiv), inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: remainder (elementwise_mod), inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: maximum (elementwise_max), inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: minimum (elementwise_min), inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: fmax (elementwise_fmax), inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: fmin (elementwise_fmin), inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: elementwise_pow, inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: heaviside (elementwise_heaviside), inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: copysign, inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: atan2, inputs: {x: X1, y: X2}, outputs: {out: Out}}
- {op: add_n (sum), inputs: {inputs: X}, outputs: {out: Out}}
- {op: partial_sum, inputs: {x: X}, outputs: {out: Out}}
- {op: lerp, inputs: {x: X, y: Y, weight: Weight}, outputs: {out: Out}}
- {op: pow, inputs: {x: X}, outputs: {out: Out}, attrs: {y: factor}}
- op: clip
  inputs: {x: X}
  outputs: {out: Out}
  scalar: {min: {data_type: float, tensor_name: Min}, max: {data_type: float, tensor_name: Max}}
- op: clip_grad
  inputs: {x: X, out_grad: Out@GRAD}
  outputs: {x_grad: X@GRAD}
  scalar: {min: {data_type: float, tensor_name: Min}, max: {data_type: float, tensor_name: Max}}
- {op: abs, inputs: {x: X}, outputs: {out: Out}}
- {op: square, inputs: {x: X}, outputs: {out: Out}}
- {op: floor, inputs: {x: X}, outputs: {out: Out}}
- {op: ceil, inputs: {x: X}, outputs: {out: Out}}
- {op: sign, inputs: {x: X}, outputs: {out: Out}}
- {op: round, inputs: {x: X}, outputs: {out: Out}}
- {op: trunc, inputs: {input: X}, outputs: {out: Out}}
- {op: reciprocal, inputs: {x: X}, outputs: {out: Out}}
- {op: sqrt, inputs: {x: X}, outputs: {out: Out}}
- {op: rsqrt, inputs: {x: X}, outputs: {out: Out}}
- {op: exp, inputs: {x: X}, outputs: {out: Out}}
- {op: expm1, inputs: {x: X}, outputs: {out: Out}}
- {op: log, inputs: {x: X}, outputs: {out: Out}}
- {op: log2, inputs: {x: X}, outputs: {out: Out}}
- {op: log10, inputs: {x: X}, outputs: {out: Out}}
- {op: log1p, inputs: {x: X}, outputs: {out: Out}}
- {op: sin, inputs: {x: X}, outputs: {out: Out}}
- {op: cos, inputs: {x: X}, outputs: {out: Out}}
- {op: tan, inputs: {x: X}, outputs: {out: Out}}
- {op: asin, inputs: {x: X}, outputs: {out: Out}}
- {op: acos, inputs: {x: X}, outputs: {out: Out}}
- {op: atan, inputs: {x: X}, outputs: {out: Out}}
- {op: sinh, inputs: {x: X}, outputs: {out: Out}}
- {op: cosh, inputs: {x: X}, outputs: {out: Out}}
- {op: tanh, inputs: {x: X}, outputs: {out: Out}}
- {op: asinh, inputs: {x: X}, outputs: {out: Out}}
- {op: acosh, inputs: {x: X}, outputs: {out: Out}}
- {op: atanh, inputs: {x: X}, outputs: {out: Out}}
- {op: erf, inputs: {x: X}, outputs: {out: Out}}
- {op: erfinv, inputs: {x: X}, outputs: {out: Out}}
- {op: lgamma, inputs: {x: X}, outputs: {out: Out}}
- {op: digamma, inputs: {x: X}, outputs: {out: Out}}
- {op: logit, inputs: {x: X}, outputs: {out: Out}}
- {op: isnan (isnan_v2), inputs: {x: X}, outputs: {out: Out}}
- {op: isinf (isinf_v2), inputs: {x: X}, outputs: {out: Out}}
- {op: isfinite (isfinite_v2), inputs: {x: X}, outputs: {out: Out}}
- {op: equal, inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: not_equal, inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: less_than, inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: less_equal, inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: greater_than, inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: greater_equal, inputs: {x: X, y: Y}, outputs: {out: Out}}
- op: isclose
  inputs: {x: Input, y: Other}
  outputs: {out: Out}
  scalar: {rtol: {data_type: double, tensor_name: Rtol}, atol: {data_type: double, tensor_name: Atol}}
- op: allclose
  inputs: {x: Input, y: Other}
  outputs: {out: Out}
  scalar: {rtol: {data_type: double, tensor_name: Rtol}, atol: {data_type: double, tensor_name: Atol}}
- {op: equal_all, inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: logical_and, inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: logical_or, inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: logical_xor, inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: logical_not, inputs: {x: X}, outputs: {out: Out}}
- {op: bitwise_and, inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: bitwise_or, inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: bitwise_xor, inputs: {x: X, y: Y}, outputs: {out: Out}}
- {op: bitwise_not, inputs: {x: X}, outputs: {out: Out}}
- {op: where, inputs: {condition: Condition, x: X, y: Y}, outputs: {out: Out}}
- {op: bitwise_left_shift, legacy: false}
- {op: bitwise_right_shift, legacy: false}
- {op: nextafter}
- {op: gammaln, legacy: false}
