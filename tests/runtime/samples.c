#include "tests/runtime/samples.h"

#include "base/error.h"
#include "tests/program_lines.h"

#define NUMBER(name, dtype, value) FULL(name, "1", dtype, value)
/* Opens a loop that runs %n times, counting in %i; NEXT closes it. */
#define LOOP(results, operands, arguments)                                                                  \
    NUMBER("zero", "int64", 0)                                                                              \
    OP("go", "less_than", "%zero, %n")                                                                      \
    "(%count, " results ") = 'pd_op.while' (%go, %zero, " operands ") {} {\n^%i: tensor<1xi64>, " arguments \
    "\n"
#define NEXT(values) \
    OP("next", "increment", "%i") OP("again", "less_than", "%next, %n") YIELD("%again, %next, " values)

/* clang-format off */
const sample samples[] = {
    {"an input is never written, and outputs follow their columns",
     INPUT("x", "-1xf32") OP("y", "relu", "%x") OP("z", "add", "%y, %x") OUTPUT("z", 1) OUTPUT("x", 0),
     {{"2xf32 [-1 2]", "2xf32 [-1 2]; 2xf32 [-1 4]"},
      {"3xf32 [1 -2 3]", "3xf32 [1 -2 3]; 3xf32 [2 -2 6]"},
      {"0xf32 []", "0xf32 []; 0xf32 []"}}},

    {"a declared size is not folded in",
     INPUT("x", "2x3xf32") OP("s", "shape", "%x") OUTPUT("s", 0),
     {{"1x2xf32 [0 0]", "2xi32 [1 2]"}, {"3x1xf32 [0 0 0]", "2xi32 [3 1]"}}},

    {"a view keeps its memory from being reused",
     INPUT("x", "-1xf32") OP("a", "add", "%x, %x") INTS("shape", "-1,1") OP("view", "reshape", "%a, %shape")
     OP("b", "relu", "%a") OUTPUT("view", 0) OUTPUT("b", 1),
     {{"2xf32 [-1 2]", "2x1xf32 [-2 4]; 2xf32 [0 4]"}}},

    {"a shape that comes from an input's content",
     INPUT("x", "-1xf32") INPUT("shape", "2xi64") OP("y", "reshape", "%x, %shape") OP("z", "relu", "%y") OUTPUT("z", 0),
     {{"4xf32 [1 -2 3 4]; 2xi64 [2 2]", "2x2xf32 [1 0 3 4]"},
      {"4xf32 [1 -2 3 4]; 2xi64 [3 2]", .error = "(pd_op.reshape): cannot reshape float32 [4] to float32 [3, 2]"},
      {"4xf32 [1 -2 3 4]; 2xi64 [1 4]", "1x4xf32 [1 0 3 4]"}}},

    {"a failed plan leaves the runner usable",
     INPUT("x", "-1xf32") INPUT("y", "-1xf32") OP("z", "add", "%x, %y") OUTPUT("z", 0),
     {{"2xf32 [1 2]; 3xf32 [1 2 3]", .error = "do not broadcast; the inputs are \"x\": float32 [2], \"y\": float32 [3]"},
      {"2xf32 [1 2]; 1xf32 [1]", "2xf32 [2 3]"}}},

    {"a new LoD is a new plan",
     INPUT("x", "-1x1xf32") OP("y", "relu", "%x") "(%sum, %index) = 'pd_op.sequence_pool' (%y) {pooltype:'SUM'}\n"
     OUTPUT("sum", 0) OUTPUT("y", 1),
     {{"3x1xf32 [1 2 4] lod[0 1 3]", "2x1xf32 [1 6]; 3x1xf32 [1 2 4] lod[0 1 3]"},
      {"3x1xf32 [1 2 4] lod[0 3]", "1x1xf32 [7]; 3x1xf32 [1 2 4] lod[0 3]"},
      {"3x1xf32 [1 2 4] lod[0 2]", .error = "LoD offsets end at 2, but there are 3 rows"},
      {"3x1xf32 [1 2 4]", .error = "has no LoD"}}},

    {"a LoD that a kernel makes reaches the ops after it",
     INPUT("x", "-1x1xf32") INPUT("offsets", "-1xi32") OP("cut", "lod_reset", "%x, %offsets") OP("y", "relu", "%cut")
     "(%sum, %index) = 'pd_op.sequence_pool' (%y) {pooltype:'SUM'}\n" OUTPUT("sum", 0) OUTPUT("y", 1),
     {{"3x1xf32 [1 2 4]; 3xi32 [0 1 3]", "2x1xf32 [1 6]; 3x1xf32 [1 2 4] lod[0 1 3]"},
      {"3x1xf32 [1 2 4]; 3xi32 [0 2 3]", "2x1xf32 [3 4]; 3x1xf32 [1 2 4] lod[0 2 3]"}}},

    {"loop values change places",
     INPUT("n", "1xi64") INPUT("x", "1xf32") OP("y", "add", "%x, %x")
     LOOP("%p, %q", "%x, %y", "%a: tensor<1xf32>, %b: tensor<1xf32>") NEXT("%b, %a") OUTPUT("p", 0) OUTPUT("q", 1),
     {{"1xi64 [0]; 1xf32 [1]", "1xf32 [1]; 1xf32 [2]"},
      {"1xi64 [3]; 1xf32 [1]", "1xf32 [2]; 1xf32 [1]"},
      {"1xi64 [4]; 1xf32 [1]", "1xf32 [1]; 1xf32 [2]"}}},

    {"a loop does not overwrite what it reads from outside, or what is read after it",
     INPUT("n", "1xi64") INPUT("x", "1xf32") OP("y", "add", "%x, %x") OP("start", "relu", "%x")
     LOOP("%total", "%start", "%sum: tensor<1xf32>") OP("square", "multiply", "%y, %y") OP("more", "add", "%sum, %square")
     NEXT("%more") OUTPUT("total", 0) OUTPUT("start", 1),
     {{"1xi64 [3]; 1xf32 [1]", "1xf32 [13]; 1xf32 [1]"}}},

    {"a loop value grows",
     INPUT("n", "1xi64") INPUT("x", "-1xf32") NUMBER("axis", "int32", 0)
     LOOP("%all", "%x", "%so_far: tensor<-1xf32>") "(%both) = 'builtin.combine' (%so_far, %x) {}\n"
     OP("longer", "concat", "%both, %axis") NEXT("%longer") OUTPUT("all", 0),
     {{"1xi64 [2]; 2xf32 [1 2]", "6xf32 [1 2 1 2 1 2]"}, {"1xi64 [0]; 1xf32 [5]", "1xf32 [5]"}}},

    {"a loop updates a constant, which every run finds fresh",
     INPUT("n", "1xi64") INPUT("x", "1xf32") "(%zeros) = 'pd_op.full' () {shape:[3],value:0}\n" INTS("step", "1")
     LOOP("%filled", "%zeros", "%row: tensor<3xf32>") OP("end", "increment", "%i")
     "(%set) = 'pd_op.set_value_with_tensor' (%row, %x, %i, %end, %step) {axes:[0]}\n" NEXT("%set") OUTPUT("filled", 0),
     {{"1xi64 [3]; 1xf32 [7]", "3xf32 [7 7 7]"}, {"1xi64 [1]; 1xf32 [2]", "3xf32 [2 0 0]"}}},

    {"a loop fills a tensor array",
     INPUT("n", "1xi64") INPUT("x", "1xf32") "(%empty) = 'pd_op.create_array' () {dtype:float32}\n"
     LOOP("%array, %last", "%empty, %x", "%list: pd_op.tensor_array<f32>, %value: tensor<1xf32>")
     OP("written", "array_write_", "%list, %value, %i") OP("twice", "add", "%value, %value") NEXT("%written, %twice")
     "(%joined, %sizes) = 'pd_op.array_to_tensor' (%array) {}\n" OUTPUT("joined", 0),
     {{"1xi64 [9]; 1xf32 [1]", "9xf32 [1 2 4 8 16 32 64 128 256]"}, {"1xi64 [2]; 1xf32 [3]", "2xf32 [3 6]"}}},

    {"branches differ in shape, and one that is not taken may be wrong",
     INPUT("c", "1xb") INPUT("x", "-1xf32") INPUT("y", "-1xf32")
     "(%z) = 'pd_op.if' (%c) {} {\n" OP("sum", "add", "%x, %y") YIELD("%sum") "else {\n" YIELD("%y") OUTPUT("z", 0),
     {{"1xb [1]; 2xf32 [1 2]; 1xf32 [10]", "2xf32 [11 12]"},
      {"1xb [0]; 2xf32 [1 2]; 1xf32 [10]", "1xf32 [10]"},
      {"1xb [0]; 2xf32 [1 2]; 3xf32 [1 2 3]", "3xf32 [1 2 3]"},
      {"1xb [1]; 2xf32 [1 2]; 3xf32 [1 2 3]", .error = "do not broadcast"}}},

    {"an in-place op in a loop reaches the readers after it",
     INPUT("n", "1xi64") INPUT("x", "1xf32") OP("total", "relu", "%x")
     LOOP("%same", "%x", "%step: tensor<1xf32>") OP("ignored", "add_", "%total, %step") NEXT("%step") OUTPUT("total", 0),
     {{"1xi64 [3]; 1xf32 [2]", "1xf32 [8]"}}},

    {"an assertion stays although nothing reads it",
     INPUT("c", "1xb") INPUT("x", "3xf32") "() = 'pd_op.assert' (%c, %x) {summarize:2}\n" OUTPUT("x", 0),
     {{"1xb [1]; 3xf32 [1 2 3]", "3xf32 [1 2 3]"},
      {"1xb [0]; 3xf32 [1 2 3]", .error = "the program's own assertion failed; float32 [3]: 1 2"}}},

    {"a stored parameter lasts from run to run",
     INPUT("x", "1xi64") "(%p) = 'builtin.parameter' () {parameter_name:'positive'} : () -> tensor<1xi64>\n"
     OP("old", "multiply", "%p, %x") "() = 'builtin.set_parameter' (%x) {parameter_name:'positive'}\n" OUTPUT("old", 0),
     {{"1xi64 [0]", "1xi64 [0]"}, {"1xi64 [3]", "1xi64 [0]"}, {"1xi64 [5]", "1xi64 [15]"}, {"1xi64 [2]", "1xi64 [10]"}},
     .keeps_state = 1},
};
/* clang-format on */

const size_t sample_count = PIR_COUNT(samples);
