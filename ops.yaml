# Every op, declared once, in Paddle's grammar plus our own keys. docs/op-yaml.md describes both.

# ---- Program structure. The executor runs these itself. ----

- op: parameter
  dialect: builtin
  args: (str parameter_name)
  output: Tensor(out)

- op: set_parameter
  dialect: builtin
  args: (Tensor x, str parameter_name)
  output:
  effects: writes

# A value that was computed while the model loaded.
- op: constant
  dialect: pirogue
  args: ()
  output: Tensor(out)

# A legacy op with no translation. `legacy` describes it, in protobuf text; `reads` and `writes` name the
# variables of its operands and results.
- op: opaque
  dialect: pirogue
  args: (Tensor[] inputs, str type, str[] reads, str[] writes, str legacy)
  output: Tensor[](out)
  arrays: inputs
  variadic: true
  effects: writes, communicates

- op: data
  args: (str name, IntArray shape, DataType dtype, Place place = {})
  output: Tensor(out)

- op: feed
  args: (str name, int col)
  output: Tensor(out)

- op: fetch
  args: (Tensor x, str name, int col)
  output: Tensor(out)
  infer_meta: {func: unchanged, param: [x]}
  effects: writes

- op: if
  args: (Tensor cond)
  output: Tensor[](out)
  regions: 2
  variadic: true

- op: while
  args: (Tensor cond, Tensor[] inputs)
  output: Tensor[](out)
  arrays: inputs
  regions: 1
  variadic: true

- op: yield
  dialect: cf
  args: (Tensor[] inputs)
  output:
  arrays: inputs
  variadic: true

# Fails the run unless the condition holds. `data` is shown in the message, up to `summarize` elements of each.
- op: assert
  args: (Tensor cond, Tensor[] data, int64_t summarize = -1)
  output:
  optional: data
  infer_meta: {func: assert}
  kernel: {func: assert, cpu: any}
  effects: writes
