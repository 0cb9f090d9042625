# ---- Constant and random tensors. ----

- {op: full (fill_constant), outputs: {out: Out}}
- {op: full_, legacy: false}
- {op: full_int_array, legacy: false}
- {op: full_with_tensor, legacy: false, int_array: {shape: {data_type: int64_t, support_tensor: true}}}
- op: full_like (fill_any_like)
  inputs: {x: X}
  outputs: {out: Out}
  scalar: {value: {data_type: float, support_tensor: true}}
  defaults: {value: 0.0}
- op: full_batch_size_like (fill_constant_batch_size_like)
  inputs: {input: Input}
  outputs: {out: Out}
  defaults: {dtype: DataType::FLOAT32, value: 0.0, input_dim_idx: 0, output_dim_idx: 0}
- op: empty
  outputs: {out: Out}
  int_array: {shape: {data_type: int64_t, tensor_name: ShapeTensor, tensors_name: ShapeTensorList}}
- {op: empty_like, legacy: false}
- {op: assign_value, outputs: {out: Out}}
- {op: assign_value_, legacy: false}
- op: eye
  outputs: {out: Out}
  scalar: {num_rows: {data_type: int64_t, support_tensor: true},
           num_columns: {data_type: int64_t, support_tensor: true}}
  defaults: {num_columns: -1}
- op: arange (range)
  outputs: {out: Out}
  scalar: {start: {data_type: double, tensor_name: Start}, end: {data_type: double, tensor_name: End},
           step: {data_type: double, tensor_name: Step}}
- op: linspace
  inputs: {start: Start, stop: Stop, number: Num}
  outputs: {out: Out}
  defaults: {dtype: DataType::FLOAT32}
- op: uniform (uniform_random)
  outputs: {out: Out}
  int_array: {shape: {data_type: int64_t, tensor_name: ShapeTensor, tensors_name: ShapeTensorList}}
  scalar: {min: {data_type: float, support_tensor: true}, max: {data_type: float, support_tensor: true}}
  defaults: {dtype: DataType::FLOAT32, min: -1.0, max: 1.0, seed: 0}
- {op: uniform_random_batch_size_like, inputs: {input: Input}, outputs: {out: Out}}
- op: gaussian (gaussian_random)
  outputs: {out: Out}
  int_array: {shape: {data_type: int64_t, tensor_name: ShapeTensor, tensors_name: ShapeTensorList}}
  defaults: {mean: 0.0, std: 1.0, seed: 0, dtype: DataType::FLOAT32}
- {op: truncated_gaussian_random, outputs: {out: Out}, defaults: {mean: 0.0, std: 1.0, seed: 0}}
- op: randint
  outputs: {out: Out}
  int_array: {shape: {data_type: int64_t, tensor_name: ShapeTensor, tensors_name: ShapeTensorList}}
- {op: randperm, outputs: {out: Out}, defaults: {dtype: DataType::INT64}}
- {op: bernoulli, inputs: {x: X}, outputs: {out: Out}}
- op: dropout
  inputs: {x: X, seed_tensor: Seed}
  outputs: {out: Out, mask: Mask}
  attrs: {p: dropout_prob, mode: dropout_implementation}
  scalar: {p: {data_type: float, support_tensor: true}}
  defaults: {p: 0.5, is_test: false, mode: downgrade_in_infer, seed: 0, fix_seed: false}
- op: fill (fill_any)
  inputs: {x: X}
  outputs: {out: Out}
  scalar: {value: {data_type: float, support_tensor: true}}
- op: multinomial
  inputs: {x: X}
  outputs: {out: Out}
  scalar: {num_samples: {data_type: int, support_tensor: true}}
