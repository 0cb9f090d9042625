"""Programs that are sharded, are made data parallel, or have collectives. targets/ranks/ describes their headers."""

import itertools
import re
from collections.abc import Iterator

from scripts import one_op, one_op_programs, ops, programs_in, whole_programs, with_settings
from seeding import ROOT, add, sections

AS_IT_IS, DATA_PARALLEL, TRAINED = range(3)
SHARDINGS = ["2 S0", "2 S1", "2x2 S0,S1", "3 P", "2x2 P,S0"]
MESH = "rank:$0,mesh:[2],processes:[0,1]"
COLLECTIVE_ROWS = [
    *(
        (name, "", "2x3xf32")
        for name in ("all_reduce", "all_to_all", "barrier", "broadcast", "c_allreduce_sum", "reduce")
    ),
    *((name, "nranks:2", "2x3xf32") for name in ("all_gather", "c_scatter", "dist_concat", "reduce_scatter")),
    *((name, "nranks:2,rank:$0", "3x2xf32") for name in ("c_concat", "c_split", "partial_allgather")),
    ("c_embedding", "start_index:$0", "4x3xf32; 2xi64"),
    ("c_softmax_with_cross_entropy", "nranks:2,rank:$0", "2x3xf32; 2x1xi64 [5 0]"),
    ("c_softmax_with_cross_entropy_grad", "nranks:2,rank:$0", "2x3xf32; 2x1xi64 [5 0]; 2x1xf32"),
    ("global_gather", "", "5x2xf32; 4xi64 [1 1 1 1]; 4xi64 [1 1 1 1]"),
    ("global_scatter", "", "3x2xf32; 2xi64 [$1 $0]; 2xi64 [$1 $0]"),
    ("sync_batch_norm_", "", "2x3x2xf32; 3xf32; 3xf32; 3xf32; 3xf32"),
    ("sync_batch_norm_grad", "", "2x3x2xf32; 3xf32; 3xf32; 3xf32; 3xf32; -; 2x3x2xf32"),
    ("sparse_all_reduce", "", "8xf32; 4xf32 [0 1e-45 1 2]; 1xf32 [1]; 1xf32 [2]"),
    ("take_piece", MESH + ',to:"S1"', "2x3xf32"),
    ("reshape_piece", MESH + ',from:"S1",to:"S1"', "2x2xf32; 2x4xf32; 4x2xf32"),
    ("reshard_piece", MESH + ',from:"S0",to_mesh:[2],to_processes:[1,0],to:"S1"', "1x3xf32; 2x3xf32"),
    ("reshard_piece", MESH + ',from:"Pavg",to_mesh:[2],to_processes:[1,0],to:"R"', "2x3xi32; 2x3xi32"),
]
X = '(%x) = "pd_op.feed" () {col:0,name:"x"} : () -> tensor<2x4xf32>\n'
SUM_ON_RING = '(%sum) = "pd_op.all_reduce" (%x) {ring_id:1}\n'
RING_ID = '(%id) = "pirogue.c_gen_nccl_id" () {endpoint:"a",other_endpoints:["b"]}\n'
MESSAGES_AND_RINGS = [
    '() = "pd_op.send_v2" (%x) {ring_id:0,peer:$1}\n'
    '(%y) = "pd_op.recv_v2" () {ring_id:0,peer:$1,dtype:float32,out_shape:[2,4],dynamic_shape:false}\n',
    '() = "pirogue.p_send" (%x) {peer:$1}\n'
    '(%y) = "pirogue.p_recv" () {peer:$1,dtype:float32,dynamic_shape:true}\n(%z) = "pd_op.add" (%x, %y) {}\n',
    '() = "pd_op.partial_send" (%x) {peer:$1,num:2,id:1}\n'
    '(%y) = "pd_op.partial_recv" () {peer:$1,dtype:float32,out_shape:[2,4],num:2,id:1}\n',
    '(%zero) = "pd_op.full_int_array" () {dtype:int64,value:[0]}\n'
    '(%empty) = "pd_op.create_array" () {dtype:float32}\n'
    '(%array) = "pd_op.array_write_" (%empty, %x, %zero) {}\n'
    '() = "pirogue.p_send_array" (%array) {peer:$1}\n'
    '(%got) = "pirogue.p_recv_array" () {peer:$1,dtype:float32,out_shape:[2,4]}\n'
    '(%y) = "pd_op.array_read" (%got, %zero) {}\n',
    RING_ID + '() = "pirogue.c_comm_init" (%id) {nranks:2,rank:$1,ring_id:1}\n' + SUM_ON_RING,
    RING_ID
    + '() = "pirogue.c_comm_init_multitrainer" (%id) {ntrainers:2,trainer_id:$0,devices:[0],ring_id:1}\n'
    + SUM_ON_RING,
    '(%id) = "pirogue.gen_nccl_id" () {trainers:["a","b"],trainer_id:$0,nccl_comm_num:2}\n' + SUM_ON_RING,
    '() = "pd_op.comm_init_all" () {devices:[0,1],ring_id:1}\n' + SUM_ON_RING,
]

# A program that has its own DGC ops: with no exchange, with an all-reduce, and with fleet's shared buffer.
COMPRESS = """#step 1
#ranks 2
(%x) = "pd_op.feed" () {col:0,name:"x"} : () -> tensor<8xf32>
(%w) = "builtin.parameter" () {parameter_name:"w"} : () -> tensor<8xf32>
(%u) = "builtin.parameter" () {parameter_name:"u"} : () -> tensor<8xf32>
(%v) = "builtin.parameter" () {parameter_name:"v"} : () -> tensor<8xf32>
(%rate) = "builtin.parameter" () {parameter_name:"rate"} : () -> tensor<1xf32>
(%step) = "builtin.parameter" () {parameter_name:"step"} : () -> tensor<1xf32>
(%ranks) = "builtin.parameter" () {parameter_name:"ranks"} : () -> tensor<1xf32>
(%raw) = "pd_op.tanh_grad" (%w, %x) {}
(%g) = "pd_op.dgc_clip_by_norm" (%raw, %step) {max_norm:1,rampup_begin_step:0}
(%u2, %v2, %message, %sparse, %k, %all) = "pd_op.dgc" (%u, %v, %g, %w, %step, %ranks) \
{sparsity:[0.5,0.75],rampup_begin_step:0,rampup_step:1}
() = "builtin.set_parameter" (%message) {parameter_name:"message"}
"""
EXCHANGES = [
    ("%sparse", ""),
    ("%sum", '(%sum) = "pd_op.c_allreduce_sum" (%sparse) {ring_id:0}\n'),
    (
        "%piece",
        """(%list) = "builtin.combine" (%w) {}
(%parts, %buffer) = "pd_op.coalesce_tensor" (%list) {dtype:float32,use_align:false} \
: () -> vec[tensor<8xf32>], tensor<8xf32>
(%from) = "pd_op.full_int_array" () {dtype:int64,value:[0]}
(%to) = "pd_op.full_int_array" () {dtype:int64,value:[8]}
(%by) = "pd_op.full_int_array" () {dtype:int64,value:[1]}
(%first) = "pd_op.set_value_with_tensor" (%buffer, %raw, %from, %to, %by) {axes:[0],decrease_axes:[],none_axes:[]}
(%full) = "pd_op.set_value_with_tensor" (%first, %sparse, %from, %to, %by) {axes:[0],decrease_axes:[],none_axes:[]}
(%piece) = "pd_op.all_reduce" (%full) {ring_id:0,reduce_type:0}
""",
    ),
]
DESCEND = """(%w2, %u3, %none, %g2) = "pd_op.dgc_momentum" (%w, {}, %u2, %rate, <<NULL VALUE>>, %step, %ranks) \
{{mu:0.9,rampup_begin_step:0}}
() = "builtin.set_parameter" (%w2) {{parameter_name:"w"}}
"""


def job(ranks: int, way: int = AS_IT_IS, on_gpu: bool = False, sparsity: int = 0) -> str:
    return f"#& {ranks} {way} {int(on_gpu)} 1024 {sparsity} 1 2 {int(bool(sparsity))}\n"


def sharding_cases() -> Iterator[str]:
    """Their first line is such as `// 2x2 rank=1 x=S0,R`."""
    for text in sections("input", "tests/passes/sharding_cases/*.txt"):
        mesh, *given = text.split("\n")[0].split()[1:]
        names = re.findall(r"^\(%(\w+)\) = ", text, re.M)
        pairs = [word.split("=") for word in given]
        yield "".join(f"#= {names.index(name)} {mesh} {how}\n" for name, how in pairs if name in names) + text


def sharded_programs() -> Iterator[str]:
    entries = re.split(r"^- op: ", (ROOT / "ops.yaml").read_text(), flags=re.M)
    with_rule = {entry.split()[0] for entry in entries if "spmd_rule" in entry}
    rows = (program for name, program in one_op_programs(2) if name in with_rule)
    for program, sharding in zip(itertools.chain(rows, whole_programs()), itertools.cycle(SHARDINGS)):
        yield f"#= 0 {sharding if re.search('<[0-9]+x[0-9]+x', program) else SHARDINGS[0]}\n{program}"
    yield from sharding_cases()
    yield from sections("input", "tests/dialect/cases/distributed.txt")
    yield f"#= 0 2x2 Pavg,S0\n#> 0 3:2,0,1 S1\n#> 1 2x2 P,R\n{X}"


def training_programs() -> Iterator[str]:
    yield from sorted(set(programs_in("tests/passes/distribute_test.c")))
    yield (ROOT / "tests/formats/sources/job/main.pir").read_text()
    yield from (COMPRESS + exchange + DESCEND.format(gradient) for gradient, exchange in EXCHANGES)
    yield from sections("input", "tests/passes/cases/training.txt")


def updates() -> Iterator[str]:
    yield from (
        program for name, program in one_op_programs(1) if "learning_rate" in ops()[name]["signature"]
    )
    yield from sections("legacy", "tests/translator/cases/dgc.txt")
    yield from sections("legacy", "tests/translator/cases/training.txt")


def scripts() -> Iterator[str]:
    for number, program in enumerate(sharded_programs()):
        yield job(4, on_gpu=number % 8 == 0) + program
    collectives = [
        one_op(ops()[name], {"attrs": a, "in": tensors}, fed=1) for name, a, tensors in COLLECTIVE_ROWS
    ]
    for program in [*collectives, *(X + rest for rest in MESSAGES_AND_RINGS)]:
        yield from (job(2, on_gpu=on_gpu) + program for on_gpu in (False, True))
    for program in training_programs():
        yield from (job(2, way, sparsity=s) + program for way in (DATA_PARALLEL, TRAINED) for s in (0, 75))
    yield from (job(2, TRAINED) + program for program in updates())


for number, script in enumerate(scripts()):
    add(with_settings(number, script))
