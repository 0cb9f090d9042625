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
    {"viterbi_decode: as long as the longest", &pir_op_viterbi_decode, .attrs = "include_bos_eos_tag:false",
     .in = "2x3x2xf32 [3 0 0 1 9 9 0 2 9 0 9 9]; 2x2xf32 [0 -5 0 0]; 2xi64 [2 1]",
     .want = "2xf32 [3 2]; 2x2xi64 [0 0 1 0]"},
    {"viterbi_decode: the last two rows start and end", &pir_op_viterbi_decode,
     .in = "1x1x3xf64 [0 0 0]; 3x3xf64 [9 9 9 0 2 0 2 1 0]; 1xi64 [1]", .want = "1xf64 [3]; 1x1xi64 [1]"},
    {"viterbi_decode: too long", &pir_op_viterbi_decode,
     .in = "1x1x2xf32 [0 0]; 2x2xf32 [0 0 0 0]; 1xi64 [2]", .error = "outside [0, 1]"},
    {"ctc_align: a blank parts repeats", &pir_op_ctc_align, .in = "6x1xi64 [1 1 0 1 1 2] lod[0 4 6]",
     .want = "4x1xi64 [1 1 1 2] lod[0 2 4]"},
    {"ctc_align: only blanks", &pir_op_ctc_align, .attrs = "blank:7", .in = "2x1xi32 [7 7] lod[0 1 2]",
     .want = "1x1xi32 [-1] lod[0 0 0]"},
    {"ctc_align: padded", &pir_op_ctc_align, .attrs = "merge_repeated:false,padding_value:9",
     .in = "1x4xi32 [1 1 0 2]; 1x1xi32 [3]", .want = "1x4xi32 [1 1 9 9]; 1x1xi32 [2]"},
    {"gather_tree: back through the parents", &pir_op_gather_tree,
     .in = "3x1x2xi64 [1 2 3 4 5 6]; 3x1x2xi64 [0 0 1 0 1 1]", .want = "3x1x2xi64 [1 1 4 4 5 6]"},
    {"gather_tree: no such parent", &pir_op_gather_tree, .in = "2x1x1xi32 [1 2]; 2x1x1xi32 [0 1]",
     .error = "parent 1 is not one of the 1 beams"},
};

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
}
