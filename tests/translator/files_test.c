/* Finding and reading programs and weights, from files that the tests write. */
#include "base/file.h"
#include "base/text.h"
#include "dialect/ir.h"
#include "generated/ops.h"
#include "tests/support.h"
#include "translator/summary.h"

static pir_arena arena;

#define TENSOR(dims) "type { type: LOD_TENSOR lod_tensor { tensor { data_type: FP32 dims: [" dims "] } } }"
#define WEIGHT(name, dims) "vars { name: '" name "' persistable: true " TENSOR(dims) " } "
#define FETCH(name, column)                                                \
    "ops { type: 'fetch' inputs { parameter: 'X' arguments: '" name "' } " \
    "attrs { name: 'col' type: INT i: " column " } }"

/* Fetches the weights NAME, of shape [2], and w_10, of shape [3]. No op reads `unread`. */
static const char *program_with(const char *name) {
    return pir_arena_format(&arena,
                            "blocks { idx: 0 parent_idx: -1 " WEIGHT("%s", "2") "%s" FETCH("%s", "0") "%s}",
                            name, WEIGHT("w_10", "3") WEIGHT("unread", "1"), name, FETCH("w_10", "1"));
}

static const char *folder;

static void new_folder(const char *name, int index) {
    folder = scratch_path(pir_arena_format(&arena, "%s_%d", name, index));
    ASSERT_OK(pir_folder_create(folder, ERR));
}

static const char *inside(const char *name) {
    return pir_arena_format(&arena, "%s/%s", folder, name);
}

static void put(const char *name, const void *bytes, size_t size) {
    ASSERT_OK(pir_file_write(inside(name), bytes, size, ERR));
}

static void put_text(const char *name, const char *text) {
    put(name, text, strlen(text));
}

/* For each digit N of `counts`, a float32 tensor of shape [N] that holds 10N, 10N + 1, ...; less `cut` bytes.
 */
static void put_weights(const char *name, const char *counts, size_t cut) {
    pir_text file = {0};
    for (; *counts; counts++) {
        unsigned char count = (unsigned char)(*counts - '0');
        unsigned char header[24] = {[16] = 4, [20] = 0x08, 5, 0x10, count};
        pir_text_append(&file, header, sizeof header);
        for (int i = 0; i < count; i++)
            pir_text_append(&file, &(float){(float)(10 * count + i)}, sizeof(float));
    }
    put(name, pir_text_string(&file), file.length - cut);
    pir_text_release(&file);
}

static pir_status load(const char *path, const char *params, pir_program **program) {
    pir_options *options;
    ASSERT_OK(pir_options_create(&options, ERR));
    ASSERT_OK(pir_options_set_params(options, params, ERR));
    pir_status status = pir_program_load(path, options, program, ERR);
    pir_options_free(options);
    return status;
}

static void assert_loads_weights(const char *path, const char *params) {
    pir_program *program;
    ASSERT_OK(load(path, params, &program));
    const pir_op *first = program->body.first, *second = first->next;
    ck_assert(first->def == &pir_op_parameter && first->weight && second->weight);
    ck_assert(pir_type_equal(&first->weight->type, &PIR_TYPE(PIR_F32, 2)));
    for (int i = 0; i < 2; i++) ck_assert_float_eq(((const float *)first->weight->data)[i], 20 + i);
    for (int i = 0; i < 3; i++) ck_assert_float_eq(((const float *)second->weight->data)[i], 30 + i);
    pir_program_free(program);
}

static void assert_refused(const char *path, const char *params, const char *message) {
    pir_program *program;
    ASSERT_FAILS(load(path, params, &program), message);
    ck_assert_ptr_null(program);
}

/* In a combined file the order is unread, w_10, w_2. */
static const struct {
    const char *program, *weights, *given;
} layouts[] = {
    {"m.pdmodel", "m.pdiparams", "m.pdmodel"},
    {"m.pdmodel", "m.pdiparams", "m"},
    {"m.v1.pdmodel", "m.v1.pdiparams", "m.v1"},
    {"m.pdmodel", "m.pdiparams", ""},
    {"m.pbtxt", "m.pdiparams", "."},
    {"__model__", "__params__", ""},
    {"model", "params", ""},
    {"any.name", "params", ""},
};

START_TEST(combined_weights_are_found_beside_the_program) {
    new_folder("combined", _i);
    put_text("config.json", "{\"blocks\": 1}");
    put_text(layouts[_i].program, program_with("w_2"));
    put_weights(layouts[_i].weights, "132", 0);
    assert_loads_weights(inside(layouts[_i].given), NULL);
}
END_TEST

START_TEST(a_folder_needs_only_the_weights_that_are_read) {
    new_folder("separate", 0);
    ASSERT_OK(pir_folder_create(inside("scope"), ERR));
    put_text("__model__", program_with("scope/w"));
    put_weights("scope/w", "2", 0);
    put_weights("w_10", "3", 0);
    assert_loads_weights(folder, NULL);
    put_text("other", program_with("w_3"));
    assert_refused(inside("other"), NULL, "weight 'w_3' is missing");
}
END_TEST

START_TEST(params_overrides_what_is_beside_the_program) {
    new_folder("params", 0);
    ASSERT_OK(pir_folder_create(inside("each"), ERR));
    put_text("m.pdmodel", program_with("w_2"));
    put_weights("m.pdiparams", "9", 0);
    put_weights("good", "132", 0);
    put_weights("each/w_2", "2", 0);
    put_weights("each/w_10", "3", 0);
    assert_loads_weights(folder, inside("good"));
    assert_loads_weights(folder, inside("each"));
    assert_refused(folder, inside("absent"), "cannot open the weights");
    assert_refused(folder, inside("m.pdmodel"), "holds no Paddle weights: it is a program");
}
END_TEST

START_TEST(a_name_never_leads_outside_the_folder) {
    new_folder("escape", 0);
    ASSERT_OK(pir_folder_create(inside("model"), ERR));
    put_weights("secret", "2", 0);
    put_weights("model/w_10", "3", 0);
    const char *names[] = {"../secret", "./../secret", inside("secret")};
    put_text("model/__model__", program_with(names[_i]));
    assert_refused(inside("model"), NULL, "leads outside");
}
END_TEST

START_TEST(a_program_loads_without_weights) {
    new_folder("bare", 0);
    put_text("m.pdmodel", program_with("w_2"));
    pir_program *program;
    ASSERT_OK(load(folder, NULL, &program));
    ck_assert_ptr_null(program->body.first->weight);
    ck_assert(pir_type_equal(&pir_result(program->body.first, 0)->tensor.type, &PIR_TYPE(PIR_F32, 2)));
    ck_assert_str_eq(program->path, inside("m.pdmodel"));
    pir_program_free(program);
}
END_TEST

START_TEST(wrong_weights_name_the_variable) {
    new_folder("wrong", 0);
    put_text("m.pdmodel", program_with("w_2"));
    put_weights("m.pdiparams", "142", 0);
    assert_refused(folder, NULL, "weight 'w_10': the program declares float32 [3], but");
    put_weights("m.pdiparams", "13", 0);
    assert_refused(folder, NULL, "weight 'w_2'");
    put_weights("m.pdiparams", "1321", 0);
    assert_refused(folder, NULL, "28 bytes left after weight 'w_2'");
    for (size_t cut = 1; cut < 3 * 24 + 6 * sizeof(float); cut++) {
        put_weights("m.pdiparams", "132", cut);
        assert_refused(folder, NULL, "truncated");
    }
    put_text("m.pdiparams", "version https://git-lfs.github.com/spec/v1\n");
    assert_refused(folder, NULL, "git lfs pull");
}
END_TEST

#define BYTES(text) text, sizeof(text) - 1

static const struct {
    const char *bytes;
    size_t size;
    const char *message;
} foreign[] = {
    {BYTES(""), "it is empty"},
    {BYTES("version https://git-lfs.github.com/spec/v1\n"), "Git LFS pointer"},
    {BYTES("PK\3\4 and so on"), "zip archive"},
    {BYTES("\x1f\x8b\x08"), "gzip archive"},
    {BYTES("\x08\x07\x12\x07pytorch"), "ONNX"},
    {BYTES("\x80\x04\x95"), "pickle"},
    {BYTES("\xff\xfe"
           "b\0l\0"),
     "UTF-16"},
    {BYTES("\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\4\0\0\0"), "holds weights, not a program"},
    {BYTES("Dear reader,"), "is not a Paddle program"},
    {BYTES("\x0a\x7f\x08\0\x10"), "truncated"},
};

START_TEST(a_foreign_file_is_named_for_what_it_is) {
    new_folder("foreign", _i);
    put("m.pdmodel", foreign[_i].bytes, foreign[_i].size);
    assert_refused(folder, NULL, foreign[_i].message);
    ASSERT_CONTAINS(test_error.text, inside("m.pdmodel"));
}
END_TEST

START_TEST(a_path_must_tell_one_program) {
    new_folder("ambiguous", 0);
    assert_refused(inside("nothing"), NULL, "no such file or folder");
    put_text("a.pdmodel", program_with("w"));
    put_text("b.pdmodel", program_with("w"));
    assert_refused(folder, NULL, "holds several programs");
    ASSERT_CONTAINS(test_error.text, "b.pdmodel");
    new_folder("vacant", 0);
    assert_refused(folder, NULL, "holds no Paddle program");
}
END_TEST

START_TEST(a_summary_needs_no_translation) {
    new_folder("summary", 0);
    put_text("m.pdmodel",
             "blocks { idx: 0 parent_idx: -1"
             " vars { name: 'x' " TENSOR("-1, 4") " } vars { name: 'w' persistable: true " TENSOR(
                 "2, 3") " }"
                         " ops { type: 'mystery' inputs { parameter: 'X' arguments: ['x', 'w'] } }"
                         " ops { type: 'mystery' }" FETCH("x", "0") "} version { version: 2004002 }");
    put_weights("m.pdiparams", "5", 0);
    pir_summary summary;
    ASSERT_OK(pir_summary_read(folder, NULL, &summary, ERR));
    ck_assert_str_eq(summary.format, "legacy protobuf text");
    ck_assert_str_eq(summary.version, "2.4.2");
    ck_assert(summary.input_count == 1 && summary.output_count == 1 && summary.op_count == 3);
    ck_assert(pir_type_equal(&summary.inputs[0].type, &PIR_TYPE(PIR_F32, -1, 4)));
    ck_assert_str_eq(summary.ops[0].name, "mystery");
    ck_assert(summary.ops[0].count == 2 && !summary.ops[0].supported && summary.ops[1].supported);
    ck_assert(summary.weights.count == 1 && summary.weights.bytes == 24);
    ASSERT_CONTAINS(summary.weights.problem, "another model's weights");
    pir_summary_release(&summary);
}
END_TEST

static void put_nested_loops(int depth) {
    pir_text text = {0};
    for (int block = 0; block <= depth; block++) {
        pir_text_printf(&text, "blocks { idx: %d parent_idx: %d ", block, block - 1);
        if (!block)
            pir_text_put(
                &text,
                "vars { name: 'go' type { type: LOD_TENSOR lod_tensor { tensor { data_type: BOOL } } } }");
        if (block < depth)
            pir_text_printf(&text,
                            "ops { type: 'while' inputs { parameter: 'Condition' arguments: 'go' }"
                            " attrs { name: 'sub_block' type: BLOCK block_idx: %d } } }",
                            block + 1);
    }
    pir_text_put(&text, "ops { type: 'logical_not' inputs { parameter: 'X' arguments: 'go' }"
                        " outputs { parameter: 'Out' arguments: 'go' } } }");
    put_text("m.pbtxt", pir_text_string(&text));
    pir_text_release(&text);
}

START_TEST(blocks_nest_up_to_the_limit) {
    new_folder("nested", 0);
    put_nested_loops(PIR_MAX_NESTING - 1);
    pir_program *program;
    ASSERT_OK(load(folder, NULL, &program));
    pir_program_free(program);
    put_nested_loops(PIR_MAX_NESTING);
    assert_refused(folder, NULL, "blocks nest deeper than the limit of 64");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, blocks_nest_up_to_the_limit);
    tcase_add_loop_test(tests, combined_weights_are_found_beside_the_program, 0, PIR_COUNT(layouts));
    tcase_add_test(tests, a_folder_needs_only_the_weights_that_are_read);
    tcase_add_test(tests, params_overrides_what_is_beside_the_program);
    tcase_add_loop_test(tests, a_name_never_leads_outside_the_folder, 0, 3);
    tcase_add_test(tests, a_program_loads_without_weights);
    tcase_add_test(tests, wrong_weights_name_the_variable);
    tcase_add_loop_test(tests, a_foreign_file_is_named_for_what_it_is, 0, PIR_COUNT(foreign));
    tcase_add_test(tests, a_path_must_tell_one_program);
    tcase_add_test(tests, a_summary_needs_no_translation);
}
