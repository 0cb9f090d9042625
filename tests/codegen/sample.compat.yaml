- op: literals
  scalar: {by_compat: {data_type: double, support_tensor: false}}

- op : gadget(gadget_v2)
  backward : gadget_grad (gadget_v2_grad), gadget_double_grad
  also : [gadget_v1, shadowed]
  inputs : {x: Wrong, lacking: Lacking}
  outputs :
    out : F1-Score
  attrs : {fast: use_fast}
  scalar :
    limit : {support_tensor: true}
    rate : {data_type: int, tensor_name: RateTensor}
  int_array :
    sizes : {data_type: int, tensor_name: Sizes, tensors_name: SizeList}
  defaults : {mode: old, pads: [0, 1], rate: 5}
  extra :
    attrs : [bool use_fast = true, str mode = "extra", 'float[] scales = {1.0f}', 'int room = phi::Room()']
    outputs : [XShape]

- op: gadget
  inputs: {x: X}

- {op: plus (total)}
- {op: total (reduce_total)}
- {op: modern, legacy: false}
