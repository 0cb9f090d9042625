"""Input past a limit is refused by name, and below the limits nothing is quadratic. Both under caps."""

import json
import pickle
import struct
from pathlib import Path

import numpy as np
import pytest

from harness import legacy
from inputs import caps

pytestmark = pytest.mark.usefixtures("in_a_fresh_folder")


MEMORY, SECONDS = 1 << 30, 10  # the cases take a small part of either; quadratic ones would take far more
MAX_OPS = 1_000_000
MANY = 50_000


def capped(*arguments, program="pirogue"):
    return caps.run(MEMORY, SECONDS, program, *arguments)


def assert_refused(done, message):
    assert done.returncode == 1, done.stderr
    assert message in done.stderr


def write(name, content, size=None):
    """With a size, the file goes on with a hole."""
    with open(name, "wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
        file.truncate(size)
    return name


# ---- Spelling programs ----


def feed(kind="1xf32", name="x"):
    return f'(%{name}) = "pd_op.feed" () {{col:0,name:"{name}"}} : () -> tensor<{kind}>\n'


def parameter(name, kind="1xf32", value=None):
    return f'(%{value or name}) = "builtin.parameter" () {{parameter_name:"{name}"}} : () -> tensor<{kind}>\n'


def pir_json(ops):
    header = '"base_code":{"magic":"pir","version":1}'
    return f'{{{header},"program":{{"regions":[{{"blocks":[{{"ops":[{ops}]}}]}}]}}}}'


def json_parameter(dims):
    kind = {"#": "0.t_dtensor", "D": [{"#": "0.t_f32"}, dims]}
    return pir_json(json.dumps({"#": "p", "A": [0, 1, 1, "w"], "O": {"%": 1, "TT": kind}}))


def variable(name, dims=(1,), more=""):
    tensor = f"tensor {{ data_type: FP32 dims: {list(dims)} }}"
    return f'vars {{ name: "{name}" {more} type {{ type: LOD_TENSOR lod_tensor {{ {tensor} }} }} }}'


def legacy_op(kind, inputs, outputs, more=""):
    slots = [
        f'{side} {{ parameter: "{slot}" arguments: {json.dumps(names)} }}'
        for side, given in (("inputs", inputs), ("outputs", outputs))
        for slot, names in given.items()
    ]
    return f'ops {{ type: "{kind}" {" ".join(slots)} {more} }}'


def block(*parts):
    return f"blocks {{ idx: 0 parent_idx: -1 {' '.join(parts)} }}"


def legacy_relu(dims, more=""):
    return block(variable("x", dims, more), legacy_op("relu", {"X": ["x"]}, {"Out": ["y"]}))


def empty_legacy_ops(count):
    body = legacy.new_program().blocks[0].SerializeToString() + b"\x22\x02\x1a\x00" * count
    length = bytes(len(body) >> 7 * i & 0x7F | 0x80 * (i < 3) for i in range(4))
    return b"\x0a" + length + body


def coalescing(count):
    """Each write to the buffer reaches every piece."""
    fuse = legacy_op(
        "coalesce_tensor",
        {"Input": ["x"] * count},
        {"Output": [f"v{i}" for i in range(count)], "FusedOutput": ["all"]},
        'attrs { name: "dtype" type: INT i: 5 }',
    )
    return block(variable("x"), fuse, legacy_op("relu", {"X": ["all"]}, {"Out": ["all"]}) * count)


def shifting_loops(depth, width):
    """In each pass of inference, an unknown size moves on to the next loop value, and into the next loop."""
    text, ends, outer = feed("1xb", "go") + feed("1xf32") + feed("-1xf32", "free"), "", ["%x"] * width
    for level in range(depth):
        inner = [f"%i{level}_{i}" for i in range(width)]
        results = ",".join(f"%r{level}_{i}" for i in range(width))
        text += f'({results}) = "pd_op.while" (%go,{",".join(outer)}) {{}} {{\n'
        text += "^" + ",".join(f"{name}:tensor<1xf32>" for name in inner) + "\n"
        ends = f'() = "cf.yield" (%go,%free,{",".join(inner[:-1])}) {{}} }}\n' + ends
        outer = inner
    return text + ends


# ---- Programs ----

COMBINED = feed() + f'(%all) = "builtin.combine" ({",".join(["%x"] * MANY)}) {{}}\n'
PAST_THE_LIMITS = {
    "ops of text": (
        lambda: COMBINED + '()="builtin.split"(%all){}' * MAX_OPS,
        "more ops than the limit of 1000000",
    ),
    "ops of JSON": (lambda: pir_json("0," * MAX_OPS + "0"), "more ops than the limit of 1000000"),
    "legacy ops": (lambda: empty_legacy_ops(MAX_OPS + 1), "more ops than the limit of 1000000"),
    "regions of text": (lambda: '()="a"(){}{' * MANY + "}" * MANY, "nest deeper than the limit of 64"),
    "regions of JSON": (
        lambda: pir_json('{"#":"1.a","regions":[{"blocks":[{"ops":[' * 65 + "]}]}]}" * 65),
        "nest deeper than the limit of 64",
    ),
    "lists of text": (lambda: '()="a"(){b:' + "[" * MANY, "nest deeper than the limit of 64"),
    "brackets of JSON": (lambda: pir_json("[" * MANY), "nest deeper than the limit of 2048"),
    "attributes": (
        lambda: '()="a"(){' + ",".join(f"a{i}:0" for i in range(MANY)) + "}",
        "at most 1024 attributes",
    ),
    "rank of text": (lambda: feed("1x" * 10 + "f32"), "over the limit of 9"),
    "rank of JSON": (lambda: json_parameter([1] * 10), "over the limit of 9"),
    "rank of a legacy input": (lambda: legacy_relu([1] * 10), "'x': rank 10 is over the limit of 9"),
    "rank of a legacy weight": (lambda: legacy_relu([1] * 10, "persistable: true"), "over the limit of 9"),
    "elements of text": (lambda: feed(f"{2**32}x{2**32}xf32"), f"limit of {2**40} elements"),
    "elements of JSON": (lambda: json_parameter([2**32, 0, 2**32]), f"limit of {2**40} elements"),
    "legacy elements": (lambda: legacy_relu([2**62, 4]), f"limit of {2**40} elements"),
    "a long list, read often": (
        lambda: COMBINED + '()="a"(%all){}' * MANY,
        "MiB that its size and the memory limit set",
    ),
    "many views, written often": (
        lambda: coalescing(5000),
        "MiB that its size and the memory limit set",
    ),
}


@pytest.mark.parametrize("case", PAST_THE_LIMITS)
def test_a_program_past_a_limit(case):
    make, message = PAST_THE_LIMITS[case]
    assert_refused(capped("translate", write("model", make()), "--keep-unknown"), message)


@pytest.mark.parametrize("command", ["translate", "inspect", "run"])
def test_a_program_of_more_than_a_gibibyte(command):
    assert_refused(capped(command, write("m.pir", feed(), 2**30 + 1)), f"limit of {2**30} bytes")


@pytest.mark.parametrize("make", [lambda: pir_json("{}," * 10**7 + "{}"), lambda: empty_legacy_ops(10**7)])
def test_a_program_that_would_outgrow_the_memory_limit(make):
    assert_refused(capped("inspect", write("model", make()), "--max-memory", "256M"), "limit of 256 MiB")


BELOW_THE_LIMITS = {
    "nested loops": (lambda: shifting_loops(60, 200), "pd_op.while", 60),
    "a huge name": (
        lambda: (
            parameter("w" * 10**6, value="w") + "".join(f'(%{i})="pd_op.relu"(%w){{}}' for i in range(MANY))
        ),
        "pd_op.relu",
        MANY,
    ),
    "many outputs": (
        lambda: block(*(variable(f"v{i}") + legacy_op("fetch", {"X": [f"v{i}"]}, {}) for i in range(MANY))),
        "pd_op.fetch",
        MANY,
    ),
}


@pytest.mark.parametrize("case", BELOW_THE_LIMITS)
def test_a_program_below_the_limits(case):
    make, op, count = BELOW_THE_LIMITS[case]
    done = capped("inspect", write("model", make()), "--dot")
    assert (done.returncode, done.stdout.count(op)) == (0, count), done.stderr


def test_many_inputs_and_outputs_are_run_and_compared():
    count = MANY // 2
    rows = (f'{feed(name=f"x{i}")}(%f{i})="pd_op.fetch"(%x{i}){{col:{i},name:"y{i}"}}' for i in range(count))
    done = capped("diff", write("m.pir", "".join(rows)), "m.pir", "--threads", "1")
    assert (done.returncode, done.stdout.count("agrees exactly")) == (0, count), done.stderr


def test_the_search_for_where_long_programs_part_has_a_limit():
    count = 10_000
    for name, step in ("up.pir", 1), ("down.pir", -1):
        start = feed("1xi64", "v0") + f'(%s)="pd_op.full"(){{shape:[1],value:{step},dtype:int64}}'
        steps = "".join(f'(%v{i + 1})="pd_op.add"(%v{i},%s){{}}' for i in range(count))
        write(name, f'{start}{steps}(%f)="pd_op.fetch"(%v{count}){{col:0,name:"y"}}')
    done = capped("diff", "up.pir", "down.pir", "--threads", "1")
    assert_refused(done, "more pairs of values than the limit of 50000000")
    assert "differs" in done.stdout


def test_a_line_of_quotes_that_never_close():
    done = capped("translate", write("m.pir", '()="a"(){}{"' + '\\"' * 10**6 + "\n}"))
    assert_refused(done, "expected an op")


# ---- Weights and inputs ----


def weight_header(dims):
    description = legacy.VarType.TensorDesc(data_type=legacy.VarType.FP32, dims=dims).SerializeToString()
    return struct.pack("<IQII", 0, 0, 0, len(description)) + description


def pickled_array(shape):
    """An array of one element that claims a shape."""
    made, arguments, state = np.zeros(1, "f4").__reduce__()

    class Claim:
        def __reduce__(self):
            return made, arguments, (state[0], shape, *state[2:])

    return pickle.dumps({"w": Claim()}, 4)


def npy_header(shape):
    header = repr({"descr": "<f4", "fortran_order": False, "shape": shape}).encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header


@pytest.mark.parametrize(
    ("shape", "message"), [((1,) * 10, "the limit of 9"), ((2**32, 2**32), f"limit of {2**40} elements")]
)
def test_a_tensor_past_a_limit(shape, message):
    model = write("m.pir", parameter("w") + feed())
    for weights in weight_header(shape), pickled_array(shape):
        assert_refused(capped("translate", model, "--params", write("weights", weights)), message)
    assert_refused(capped("run", write("x.pir", feed()), "-i", write("x.npy", npy_header(shape))), message)


@pytest.mark.parametrize("start", [weight_header([2**30]), b"\x80\4"], ids=["combined", "pickle"])
def test_weights_count_against_the_memory_limit_before_they_are_read(start):
    model, weights = write("m.pir", parameter("w")), write("weights", start, len(start) + 2**32)
    assert_refused(
        capped("run", model, "--params", weights, "--max-memory", "256M"), "memory limit of 256 MiB"
    )


def shared_key():
    key = "k" * 10**6
    return ["w"], dict.fromkeys(range(MANY), (key, None))


def shared_array():
    names = [f"w{i}" for i in range(2000)]
    return names, dict.fromkeys(names, np.zeros(10**6, "f4"))


def shared_list_of_pieces():
    names = [f"w{i}" for i in range(MANY)]
    cut = {"OriginShape": (0,), "slices": ["piece"] * MANY}
    return names, {"piece": np.zeros(0, "f4"), "UnpackBigParamInfor@@": dict.fromkeys(names, cut)}


@pytest.mark.parametrize("make", [shared_key, shared_array, shared_list_of_pieces])
def test_a_pickle_cannot_multiply_itself(make):
    names, state = make()
    write("m.pdparams", pickle.dumps(state, 4))
    done = capped("translate", write("m.pir", "".join(map(parameter, names))))
    assert_refused(done, "past the limit of 64 times its size")


def test_tied_weights_are_within_the_limit():
    names = [f"w{i}" for i in range(24)]
    write("m.pdparams", pickle.dumps(dict.fromkeys(names, np.zeros(10**6, "f4")), 2))
    done = capped("translate", write("m.pir", "".join(map(parameter, names))))
    assert done.stdout.count("tensor<1000000xf32>") == len(names), done.stderr


def test_a_program_cannot_multiply_a_weight():
    write("m.pdiparams", legacy.weight_bytes([np.zeros(10**6, "f4")]))
    done = capped("translate", write("m.pir", "".join(parameter("w", value=f"w{i}") for i in range(2000))))
    assert_refused(done, "past the limit of 64 times their size")


# ---- YAML ----

OP = "- op: a\n  args: (Tensor x)\n  output: Tensor\n"
GRADIENTS = "".join(
    f"- {{backward_op: g{i}, forward: a (Tensor x) -> Tensor(out), args: (Tensor x), output: Tensor}}\n"
    for i in range(64)
)


def generate(ops, compat=""):
    files = "--ops", write("o.yaml", ops), "--compat", write("c.yaml", compat)
    return capped("--library", "t", "--loadable", "-o", "made", *files, program="pirogue-gen")


@pytest.mark.parametrize(
    ("ops", "compat", "message"),
    [
        ("#" * (2**24 + 1), "", f"limit of {2**24} bytes"),
        ("- " + "[" * MANY, "", "nested more than 64 deep"),
        ("- &a [x, x]\n- &b [*a, *a]\n", "", "aliases are not supported"),
        (OP.replace("x", "x" + "_grad" * MANY), "", "longer than the limit of 255 bytes"),
        (OP, "- op: a\n  inputs: {" + "x: X, " * MANY + "}", "than the limit of 2048"),
        (OP, "- op: a\n" * MANY, "more entries than the limit of 64"),
        (OP + GRADIENTS, "- op: a\n", "applies to more ops than the limit of 64"),
    ],
    ids=["size", "nesting", "aliases", "name", "items", "entries", "gradients"],
)
def test_yaml_past_a_limit(ops, compat, message):
    assert_refused(generate(ops, compat), message)


@pytest.mark.parametrize(("ops", "arguments"), [(30_000, 1), (60, 1024)])
def test_yaml_below_the_limits(ops, arguments):
    listed = ", ".join(f"Tensor x{i}" for i in range(arguments))
    done = generate("".join(f"- {{op: a{i}, args: '({listed})', output: Tensor}}\n" for i in range(ops)))
    assert done.returncode == 0, done.stderr
    assert Path("made/t_ops.h").read_text().count("typedef struct") == ops
