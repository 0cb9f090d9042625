/* Decoding tags and labels, worked by hand. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

static const pir_op_case cases[] = {
    {"crf_decoding: a transition outweighs an emission", &pir_op_crf_decoding,
     .in = "3x2xf32 [3 0 0 1 0 1] lod[0 2 2 3]; 4x2xf32 [0 0 0 0 0 -5 0 0]",
     .want = "3x1xi64 [0 0 1] lod[0 2 2 3]"},
    {"crf_decoding: start and end", &pir_op_crf_decoding,
     .in = "2x2xf64 [0 0 0 0] lod[0 2]; 4x2xf64 [0 1 1 0 0 0 0 0]", .want = "2x1xi64 [1 0] lod[0 2]"},
    {"crf_decoding: padded", &pir_op_crf_decoding,
     .in = "2x2x2xf32 [0 1 0 1 0 1 0 1]; 4x2xf32 [0 0 0 0 0 0 0 0]; -; 2xi64 [2 1]",
     .want = "2x2xi64 [1 1 1 0]"},
    {"crf_decoding: against labels", &pir_op_crf_decoding,
     .in = "2x2x2xf32 [1 0 1 0 0 1 0 1]; 4x2xf32 [0 0 0 0 0 0 0 0]; 2x2xi64 [0 1 1 0]; 2xi64 [2 1]",
     .want = "2x2xi64 [1 0 1 0]"},
    {"crf_decoding: too long", &pir_op_crf_decoding, .in = "1x1x1xf32 [0]; 3x1xf32 [0 0 0]; -; 1xi64 [2]",
     .error = "outside [0, 1]"},
    {"crf_decoding: no rows for start and end", &pir_op_crf_decoding,
     .in = "1x2xf32 [0 0] lod[0 1]; 2x2xf32 [0 0 0 0]", .error = "transition"},
};

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
}
