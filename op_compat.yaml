# How each op of ops.yaml appears in legacy programs, and which attributes are operands in PIR.
# docs/op-yaml.md describes the keys.

# ---- Program structure. The translator handles these itself. ----

- {op: data, legacy: false}
- {op: feed, legacy: false}
- {op: fetch, legacy: false}
- {op: if, legacy: false}
- {op: while, legacy: false}

- op: assert
  inputs: {cond: Cond, data: Data}
