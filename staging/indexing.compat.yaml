# ---- Indexing. ----

- op: gather
  inputs: {x: X, index: Index}
  outputs: {out: Out}
  scalar:
    axis: {data_type: int, tensor_name: Axis}

- op: one_hot (one_hot_v2)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {num_classes: depth}
  scalar:
    num_classes: {data_type: int, tensor_name: depth_tensor}

- op: take_along_axis
  inputs: {arr: Input, indices: Index}
  outputs: {out: Result}
  attrs: {axis: Axis}
  backward: take_along_axis_grad

- op: put_along_axis
  inputs: {arr: Input, indices: Index, values: Value}
  outputs: {out: Result}
  attrs: {axis: Axis, reduce: Reduce, include_self: Include_self}

- {op: gather_nd, inputs: {x: X, index: Index}, outputs: {out: Out}}
- {op: index_select, inputs: {x: X, index: Index}, outputs: {out: Out}, attrs: {axis: dim}}
- {op: index_sample, inputs: {x: X, index: Index}, outputs: {out: Out}}
- {op: masked_select, inputs: {x: X, mask: Mask}, outputs: {out: Y}}
- {op: nonzero (where_index), inputs: {condition: Condition}, outputs: {out: Out}}
- {op: scatter, inputs: {x: X, index: Ids, updates: Updates}, outputs: {out: Out}}
- {op: scatter_nd_add, inputs: {x: X, index: Index, updates: Updates}, outputs: {out: Out}}
- {op: index_add, inputs: {x: X, index: Index, add_value: AddValue}, outputs: {out: Out}}

# ---- Sorting. ----

- op: topk (top_k_v2)
  inputs: {x: X}
  outputs: {out: Out, indices: Indices}
  also: [top_k]
  scalar:
    k: {data_type: int, tensor_name: K}

- {op: argsort, inputs: {x: X}, outputs: {out: Out, indices: Indices}}
- {op: kthvalue, inputs: {x: X}, outputs: {out: Out, indices: Indices}}
- {op: searchsorted, inputs: {sorted_sequence: SortedSequence, values: Values}, outputs: {out: Out}}
- {op: unique, inputs: {x: X}, outputs: {out: Out, indices: Indices, inverse: Index, counts: Counts}}
- {op: unique_consecutive, inputs: {x: X}, outputs: {out: Out, index: Index, counts: Counts}}
