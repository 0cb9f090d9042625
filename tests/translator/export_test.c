/* PIR to legacy, from PIR text. tests/python/translator/test_to_legacy.py has Paddle run what is written. */
#include "base/file.h"
#include "base/text.h"
#include "dialect/parse.h"
#include "tests/support.h"
#include "translator/export.h"
#include "translator/legacy.h"

static pir_arena arena;

static pir_status save(const char *text, const char *path) {
    pir_program *program;
    ASSERT_OK(pir_program_create(pir_builtin_registry(), &program, ERR));
    ASSERT_OK(pir_parse_program(text, program, ERR));
    pir_status status = pir_legacy_save(program, path, ERR);
    pir_program_free(program);
    return status;
}

static const pir_program_desc *written(const char *text) {
    const char *path = scratch_path("written.pdmodel");
    ASSERT_OK(save(text, path));
    pir_source source;
    pir_legacy legacy;
    ASSERT_OK(pir_source_read(path, &arena, &source, ERR));
    ASSERT_OK(pir_legacy_open(&source, &arena, &legacy, ERR));
    pir_source_release(&source);
    return legacy.desc;
}

static void put_slots(pir_text *text, pir_slot_desc *const *slots, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < slots[i]->n_arguments; k++)
            pir_text_printf(text, " %s=%s", slots[i]->parameter, slots[i]->arguments[k]);
}

/* Each op of the block, as "type inputs -> outputs; ". */
static const char *outline(const pir_block_desc *block) {
    pir_text text = {0};
    for (size_t i = 0; i < block->n_ops; i++) {
        pir_text_put(&text, block->ops[i]->type);
        put_slots(&text, block->ops[i]->inputs, block->ops[i]->n_inputs);
        pir_text_put(&text, " ->");
        put_slots(&text, block->ops[i]->outputs, block->ops[i]->n_outputs);
        pir_text_put(&text, "; ");
    }
    const char *kept = pir_arena_string(&arena, pir_text_string(&text));
    pir_text_release(&text);
    return kept;
}

#define INPUT(dtype, type) \
    "(%x) = \"pd_op.data\" () {dtype:" dtype ",name:\"x\",shape:[2,3]} : () -> tensor<2x3x" type ">\n"

START_TEST(constants_become_attributes_and_bounds_saturate) {
    const pir_block_desc *block =
        written(
            INPUT("float32",
                  "f32") "(%0) = \"pd_op.full_int_array\" () {dtype:int64,value:[1]} : () -> tensor<1xi64>\n"
                         "(%1) = \"pd_op.full_int_array\" () {dtype:int64,value:[9223372036854775807]} : () "
                         "-> tensor<1xi64>\n"
                         "(%2) = \"pd_op.slice\" (%x, %0, %1) {axes:[1],decrease_axis:[],infer_flags:[1]}"
                         " : (tensor<2x3xf32>, tensor<1xi64>, tensor<1xi64>) -> tensor<2x2xf32>\n"
                         "(%3) = \"pd_op.fetch\" (%2) {col:0,name:\"y\"} : (tensor<2x2xf32>) -> "
                         "tensor<2x2xf32>\n")
            ->blocks[0];
    ck_assert_str_eq(outline(block),
                     "feed X=feed -> Out=x; slice Input=x -> Out=y; fetch X=y -> Out=fetch; ");
    const pir_attr_desc *ends = pir_desc_attr(block->ops[1], "ends");
    ck_assert(ends->type == PIR_ATTR_TYPE(INTS) && ends->n_ints == 1 && ends->ints[0] == INT32_MAX);
    ck_assert_uint_eq(block->n_vars, 4);
}
END_TEST

START_TEST(a_double_that_no_float_holds_stays_a_tensor) {
    const pir_block_desc *block =
        written(
            INPUT(
                "float64",
                "f64") "(%0) = \"pd_op.full\" () {dtype:float64,shape:[1],value:0.1} : () -> tensor<1xf64>\n"
                       "(%1) = \"pd_op.scale\" (%x, %0) {} : (tensor<2x3xf64>, tensor<1xf64>) -> "
                       "tensor<2x3xf64>\n")
            ->blocks[0];
    ck_assert_uint_eq(block->n_ops, 2);
    ck_assert_str_eq(pir_desc_attr(block->ops[0], "str_value")->s, "0.1");
    ck_assert_str_eq(pir_desc_input(block->ops[1], "ScaleTensor").at[0],
                     pir_desc_output(block->ops[0], "Out").at[0]);
}
END_TEST

START_TEST(parameters_can_change_places) {
    const pir_block_desc *block =
        written("(%a) = \"builtin.parameter\" () {parameter_name:\"a\"} : () -> tensor<2xf32>\n"
                "(%b) = \"builtin.parameter\" () {parameter_name:\"b\"} : () -> tensor<2xf32>\n"
                "() = \"builtin.set_parameter\" (%a) {parameter_name:\"b\"} : (tensor<2xf32>) -> ()\n"
                "() = \"builtin.set_parameter\" (%b) {parameter_name:\"a\"} : (tensor<2xf32>) -> ()\n")
            ->blocks[0];
    ck_assert_str_eq(outline(block), "assign X=a -> Out=tmp.4; assign X=b -> Out=tmp.5; "
                                     "assign X=tmp.4 -> Out=b; assign X=tmp.5 -> Out=a; ");
}
END_TEST

#define OF_X(result, op, attrs) \
    "(%" result ") = \"pd_op." op "\" (%x) {" attrs "} : (tensor<2x3xf32>) -> tensor<2x3xf32>\n"

START_TEST(ops_with_no_legacy_form_are_all_listed_and_nothing_is_written) {
    const char *path = scratch_path("kept.pdmodel");
    ASSERT_OK(pir_file_write(path, "old", 3, ERR));
    ck_assert_int_eq(
        save(INPUT("float32", "f32") OF_X("0", "round", "decimals:2") OF_X("1", "round", "decimals:0")
                 OF_X("2", "round", "decimals:1") "(%3) = \"pd_op.copysign\" (%x, %x) {} : (tensor<2x3xf32>, "
                                                  "tensor<2x3xf32>) -> tensor<2x3xf32>\n",
             path),
        PIR_UNSUPPORTED);
    ASSERT_CONTAINS(test_error.text,
                    "no legacy form: pd_op.copysign (1), pd_op.round with its attribute decimals set (2)");
    char *bytes;
    size_t size;
    ASSERT_OK(pir_file_read(path, 100, &bytes, &size, ERR));
    ck_assert_str_eq(bytes, "old");
    pir_free(bytes);
}
END_TEST

#define OPAQUE(legacy)                               \
    "() = \"pirogue.opaque\" (%x) {legacy:\"" legacy \
    "\",reads:[\"wire\"],type:\"serve\",writes:[]} : (tensor<2x3xf32>) -> ()\n"

START_TEST(an_opaque_op_gets_its_names_and_blocks_back) {
    const pir_program_desc *program = written(INPUT("float32", "f32") OPAQUE(
        "blocks{idx:0 parent_idx:-1 ops{type:'serve' inputs{parameter:'X' arguments:'wire'}"
        " attrs{name:'steps' type:BLOCKS blocks_idx:[9, 4]}}}"
        " blocks{idx:9 parent_idx:3 ops{type:'later'}} blocks{idx:4 parent_idx:3 ops{type:'sooner'}}"));
    ck_assert_str_eq(outline(program->blocks[0]), "assign X=x -> Out=wire; serve X=wire ->; ");
    const pir_attr_desc *steps = pir_desc_attr(program->blocks[0]->ops[1], "steps");
    ck_assert(program->n_blocks == 3 && steps->blocks_idx[0] == 2 && steps->blocks_idx[1] == 1);
    ck_assert_str_eq(outline(program->blocks[2]), "later ->; ");
    ck_assert_int_eq(program->blocks[2]->parent_idx, 0);
}
END_TEST

START_TEST(an_opaque_op_that_was_edited_wrongly_is_refused) {
    const char *path = scratch_path("never.pdmodel");
    ASSERT_FAILS(save(INPUT("float32", "f32") OPAQUE("blocks{"), path), "attribute legacy: line 1, column 8");
    ASSERT_FAILS(save(INPUT("float32", "f32") OPAQUE(""), path), "needs one legacy op");
    ASSERT_FAILS(save(INPUT("float32", "f32") OPAQUE("blocks{idx:0 parent_idx:-1 ops{type:'serve'"
                                                     " attrs{name:'b' type:BLOCK block_idx:5}}}"),
                      path),
                 "with a block that it does not hold");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, constants_become_attributes_and_bounds_saturate);
    tcase_add_test(tests, a_double_that_no_float_holds_stays_a_tensor);
    tcase_add_test(tests, parameters_can_change_places);
    tcase_add_test(tests, ops_with_no_legacy_form_are_all_listed_and_nothing_is_written);
    tcase_add_test(tests, an_opaque_op_gets_its_names_and_blocks_back);
    tcase_add_test(tests, an_opaque_op_that_was_edited_wrongly_is_refused);
}
