/* Gradients of ops that move, repeat and pick elements, worked by hand. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

#define SIX "2x3xf32 [1 2 3 4 5 6]"
#define TWO "2xf32 [1 2]"
#define THREE "3xf32 [1 2 3]"
#define FOUR "4xf32 [1 2 3 4]"

static const pir_op_case copies[] = {
    {"an alias", &pir_op_flatten_grad, NULL, SIX "; 6xf32 [6 5 4 3 2 1]", "2x3xf32 [6 5 4 3 2 1]"},
    {"too few", &pir_op_flatten_grad, NULL, SIX ";" FOUR, .error = "out_grad must have 6 elements"},
    {"a cycle", &pir_op_transpose_grad, "perm:[1,2,0]", "1x3x2xf32 [1 2 3 4 5 6]", "2x1x3xf32 [1 3 5 2 4 6]"},
    {"no permutation", &pir_op_transpose_grad, "perm:[0,0]", SIX, .error = "names axis 0 twice"},
    {"columns", &pir_op_stack_grad, "axis:-1", TWO "," TWO "," TWO ";" SIX, "2xf32 [1 4], -, 2xf32 [3 6]"},
    {"too few", &pir_op_stack_grad, NULL, TWO "," TWO ";" SIX, "-,-",
     .error = "out_grad must be float32 [2, 2]"},
    {"backwards", &pir_op_strided_slice_grad, "axes:[0]", FOUR ";" TWO "; 1xi64 [3]; 1xi64 [0]; 1xi64 [-2]",
     "4xf32 [0 2 0 1]"},
    {"too many", &pir_op_strided_slice_grad, "axes:[0]", FOUR ";" THREE "; 1xi64 [0]; 1xi64 [4]; 1xi64 [2]",
     .error = "out_grad must be"},
    {"back again", &pir_op_roll_grad, "axis:[0]", THREE ";" THREE "; 1xi64 [1]", "3xf32 [2 3 1]"},
    {"margins", &pir_op_pad_grad, "paddings:[1,1]", TWO ";" FOUR "; f32 [0]", "2xf32 [2 3]"},
    {"no margins", &pir_op_pad_grad, "paddings:[1,1]", TWO ";" TWO "; f32 [0]", .error = "out_grad must be"},
    {"reflected", &pir_op_pad3d_grad, "mode:\"reflect\"",
     "1x1x1x1x2xf32 [0 0]; 1x1x1x1x4xf32 [1 2 3 4]; 6xi64 [1 1 0 0 0 0]", "1x1x1x1x2xf32 [6 4]"},
    {"inside", &pir_op_crop_grad, NULL, FOUR ";" TWO "; 1xi64 [1]", "4xf32 [0 1 2 0]"},
    {"outside", &pir_op_crop_grad, NULL, FOUR ";" TWO "; 1xi64 [3]", .error = "goes past its size"},
    {"lower", &pir_op_tril_grad, NULL, SIX, "2x3xf32 [1 0 0 4 5 0]"},
    {"above", &pir_op_diagonal_grad, "offset:1", SIX ";" TWO, "2x3xf32 [0 1 0 0 0 2]"},
    {"too long", &pir_op_diag_grad, NULL, SIX ";" THREE, .error = "out_grad must be float32 [2]"},
    {"channel_shuffle", &pir_op_channel_shuffle_grad, "groups:2", "1x6x1x1xf32 [0 3 1 4 2 5]",
     "1x6x1x1xf32 [0 1 2 3 4 5]"},
    {"concat", &pir_op_concat_grad, "", "1xf32 [0],2xf32 [0 0];3xf32 [5 6 7];i32 [0]",
     "1xf32 [5],2xf32 [6 7]"},
    {"triu", &pir_op_triu_grad, "diagonal:0", "2x2xf32 [1 2 3 4]", "2x2xf32 [1 2 0 4]"},
};

static const pir_op_case repeats[] = {
    {"rows", &pir_op_expand_grad, NULL, THREE ";" SIX "; 2xi64 [2 -1]", "3xf32 [5 7 9]"},
    {"no repeats", &pir_op_expand_as_grad, NULL, TWO ";" SIX, .error = "cannot expand"},
    {"both axes", &pir_op_tile_grad, NULL, TWO "; 2x4xf32 [1 2 3 4 5 6 7 8]; 2xi64 [2 2]", "2xf32 [16 20]"},
    {"no times", &pir_op_tile_grad, NULL, TWO "; 0xf32 []; 1xi64 [0]", "2xf32 [0 0]"},
    {"other times", &pir_op_tile_grad, NULL, TWO ";" FOUR "; 1xi64 [3]",
     .error = "out_grad must be float32 [6]"},
    {"pairs", &pir_op_repeat_interleave_grad, "repeats:2", TWO ";" FOUR, "2xf32 [3 7]"},
    {"counted", &pir_op_repeat_interleave_with_tensor_index_grad, NULL, THREE "; 3xi64 [3 0 1];" FOUR,
     "3xf32 [6 0 4]"},
    {"miscounted", &pir_op_repeat_interleave_with_tensor_index_grad, NULL, TWO "; 2xi64 [3 3];" FOUR,
     .error = "out_grad must be float32 [6]"},
    {"a grid", &pir_op_meshgrid_grad, NULL, TWO "," THREE ";" SIX "," SIX, "2xf32 [6 15], 3xf32 [5 7 9]"},
    {"expand_as", &pir_op_expand_as_grad, "target_shape:[3]", "1xf32 [0];3xf32 [5 6 7]", "1xf32 [18]"},
};

static const pir_op_case picks[] = {
    {"twice, and from the end", &pir_op_gather_grad, NULL, THREE "; 3xi64 [0 -1 0];" THREE "; i32 [0]",
     "3xf32 [4 0 2]"},
    {"an inner axis", &pir_op_gather_grad, NULL, SIX "; 2xi32 [2 2]; 2x2xf32 [1 2 3 4]; i32 [1]",
     "2x3xf32 [0 0 3 0 0 7]"},
    {"no indices", &pir_op_gather_grad, NULL, TWO "; 0xi64 []; 0xf32 []; i32 [0]", "2xf32 [0 0]"},
    {"outside", &pir_op_gather_grad, NULL, TWO "; 2xi64 [0 2];" TWO "; i32 [0]",
     .error = "index 2 is outside"},
    {"too few", &pir_op_gather_grad, NULL, TWO "; 3xi64 [0 1 0];" TWO "; i32 [0]",
     .error = "out_grad must be"},
    {"elements", &pir_op_gather_nd_grad, NULL, SIX "; 2x2xi64 [1 2 0 1];" TWO, "2x3xf32 [0 2 0 0 0 1]"},
    {"sorted", &pir_op_topk_grad, NULL, THREE "; 2xi64 [2 1];" TWO "; i32 [2]", "3xf32 [0 2 1]"},
    {"0-D", &pir_op_kthvalue_grad, NULL, "f32 [1]; i64 [0]; f32 [5]", "f32 [5]"},
    {"outside", &pir_op_kthvalue_grad, NULL, SIX "; 2xi64 [0 3];" TWO, .error = "index 3 is outside"},
    {"x repeats", &pir_op_masked_select_grad, NULL, TWO "; 2x2xb [1 0 1 1];" THREE, "2xf32 [3 3]"},
    {"too few", &pir_op_masked_select_grad, NULL, THREE "; 3xb [1 1 1];" TWO,
     .error = "out_grad must have 3"},
    {"written over", &pir_op_scatter_grad, NULL, "2xi64 [2 0];" TWO ";" THREE, "3xf32 [0 2 0]; 2xf32 [3 1]"},
    {"only the updates", &pir_op_scatter_grad, NULL, "2xi64 [2 0];" TWO ";" THREE, "-; 2xf32 [3 1]"},
    {"too many", &pir_op_scatter_grad, NULL, "2xi64 [2 0];" THREE ";" THREE, .error = "the update must be"},
    {"added", &pir_op_index_add_grad, NULL, "2xi64 [2 2];" TWO ";" THREE, THREE "; 2xf32 [3 3]"},
    {"a zero factor", &pir_op_put_along_axis_grad, "reduce:\"mul\",include_self:true",
     "2xf32 [3 5]; 2xi64 [0 0]; 2xf32 [0 2]; 2xf32 [0 5];" TWO, "2xf32 [0 2]; 2xf32 [6 0]"},
    {"one value", &pir_op_set_value_with_tensor_grad, "axes:[0]",
     "f32 [0];" FOUR "; 1xi64 [1]; 1xi64 [4]; 1xi64 [2]", "4xf32 [1 0 3 0]; f32 [6]"},
    {"index_sample", &pir_op_index_sample_grad, "", "1x2xf32 [0 0];1x3xi64 [1 0 1];1x3xf32 [5 6 7]",
     "1x2xf32 [6 12]"},
    {"index_select", &pir_op_index_select_grad, "axis:0", "3xf32 [0 0 0];3xi32 [2 0 2];3xf32 [5 6 7]",
     "3xf32 [6 0 12]"},
    {"argsort", &pir_op_argsort_grad, "axis:0", "3xi64 [2 0 1];3xf32 [0 0 0];3xf32 [5 6 7]", "3xf32 [6 7 5]"},
};

void add_tests(TCase *tests) {
    add_op_cases(tests, copies, PIR_COUNT(copies));
    add_op_cases(tests, repeats, PIR_COUNT(repeats));
    add_op_cases(tests, picks, PIR_COUNT(picks));
}
