/* Ops on sequences, worked by hand. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

static const pir_op_case cases[] = {
    {"sequence_pool: average, with an empty sequence", &pir_op_sequence_pool, .attrs = "pad_value:9.0",
     .in = "3x2xf32 [1 2 3 6 5 7] lod[0 2 2 3]", .want = "3x2xf32 [2 4 9 9 5 7]"},
    {"sequence_pool: sum keeps the outer level", &pir_op_sequence_pool, .attrs = "pooltype:\"SUM\"",
     .in = "3x1xf64 [1 2 4] lod[0 2] lod[0 2 3]", .want = "2x1xf64 [3 4] lod[0 2]"},
    {"sequence_pool: sqrt", &pir_op_sequence_pool, .attrs = "pooltype:\"SQRT\"",
     .in = "4x1xf32 [1 2 3 4] lod[0 4]", .want = "1x1xf32 [5]"},
    {"sequence_pool: max says where", &pir_op_sequence_pool, .attrs = "pooltype:\"MAX\"",
     .in = "3x2xf32 [0 0 -1 -2 -3 -1] lod[0 1 1 3]",
     .want = "3x2xf32 [0 0 0 0 -1 -1]; 3x2xi32 [0 0 -1 -1 1 2]"},
    {"sequence_pool: first", &pir_op_sequence_pool, .attrs = "pooltype:\"FIRST\"",
     .in = "3x1xf32 [1 2 3] lod[0 2 3]", .want = "2x1xf32 [1 3]"},
    {"sequence_pool: last", &pir_op_sequence_pool, .attrs = "pooltype:\"LAST\"",
     .in = "3x1xf32 [1 2 3] lod[0 0 2 3]", .want = "3x1xf32 [0 2 3]"},
    {"sequence_pool: no LoD", &pir_op_sequence_pool, .in = "1x1xf32 [1]", .error = "--lod"},
    {"sequence_pool: a LoD past the rows", &pir_op_sequence_pool, .in = "1x1xf32 [1] lod[0 5]",
     .error = "end at 5, but there are 1 rows"},
    {"sequence_pool: an unknown type", &pir_op_sequence_pool, .attrs = "pooltype:\"MIN\"",
     .in = "1x1xf32 [1] lod[0 1]", .error = "\"MIN\", not AVERAGE"},
};

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
}
