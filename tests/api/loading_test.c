/* Loading from paths and from memory. */
#include <stdio.h>

#include "base/file.h"
#include "tests/api/fixtures.h"

#define DIGITS(file) source_path("examples/digits" file)

static const char *const extensions[] = {"pdmodel", "json", "pir"};

static const char *save_digits(const char *extension) {
    char name[64];
    snprintf(name, sizeof name, "模型 é/a b.%s", extension);
    pir_program *program;
    ASSERT_OK(pir_folder_create(scratch_path("模型 é"), ERR));
    ASSERT_OK(pir_program_load(DIGITS(""), NULL, &program, ERR));
    ASSERT_OK(pir_program_save(program, scratch_path(name), ERR));
    pir_program_free(program);
    return scratch_path(name);
}

/* The picture is of a 3. This frees the model. */
static void assert_reads_the_sample(pir_model *model) {
    pir_runner *runner;
    pir_tensor *image;
    ASSERT_OK(pir_runner_create(model, NULL, &runner, ERR));
    ASSERT_OK(pir_tensor_load_npy(DIGITS("/sample.npy"), &image, ERR));
    ASSERT_OK(pir_runner_set_input(runner, "image", image, ERR));
    ASSERT_OK(pir_runner_run(runner, ERR));
    ck_assert_float_gt(((const float *)pir_tensor_data(pir_runner_output(runner, 0)))[3], 0.9f);
    pir_runner_free(runner);
    pir_tensor_free(image);
    pir_model_free(model);
}

START_TEST(each_format_loads_from_a_path_with_spaces_and_from_memory) {
    const char *path = save_digits(extensions[_i]);
    pir_model *model;
    ASSERT_OK(pir_model_load(path, NULL, &model, ERR));
    assert_reads_the_sample(model);

    file_content program = content_of(path), weights = content_of(scratch_path("模型 é/a b.pdiparams"));
    ASSERT_OK(
        pir_model_load_memory(program.bytes, program.size, weights.bytes, weights.size, NULL, &model, ERR));
    free(program.bytes);
    free(weights.bytes);
    assert_reads_the_sample(model);
}
END_TEST

START_TEST(text_in_memory_may_have_a_byte_order_mark) {
    static const char *const texts[] = {
        "\xef\xbb\xbf(%x) = \"pd_op.feed\" () {col:0,name:\"x\"} : () -> tensor<-1x4xf32>\r\n"
        "(%y) = \"pd_op.fetch\" (%x) {col:0,name:\"x\"}\r\n",
        "\xef\xbb\xbf"
        "blocks { idx: 0 parent_idx: -1\r\n"
        "vars { name: 'x' type { type: LOD_TENSOR lod_tensor { tensor { data_type: FP32 dims: -1 dims: 4 } } "
        "} }\r\n"
        "ops { type: 'feed' outputs { parameter: 'Out' arguments: 'x' } attrs { name: 'col' type: INT i: 0 } "
        "}\r\n"
        "ops { type: 'fetch' inputs { parameter: 'X' arguments: 'x' } attrs { name: 'col' type: INT i: 0 } } "
        "}",
    };
    pir_model *model;
    ASSERT_OK(pir_model_load_memory(texts[_i], strlen(texts[_i]), NULL, 0, NULL, &model, ERR));
    int rank;
    const int64_t *dims = pir_model_output_dims(model, 0, &rank);
    ck_assert(rank == 2 && dims[0] == -1 && dims[1] == 4 && pir_model_output_dtype(model, 0) == PIR_F32);
    ck_assert(!pir_model_output_dims(model, 1, &rank) && pir_model_output_dtype(model, 1) == PIR_UNDEFINED);
    ck_assert_uint_eq(pir_model_input_lod_levels(model, 0), 0);
    pir_model_free(model);
}
END_TEST

START_TEST(a_program_in_memory_takes_weights_from_the_options) {
    file_content program = content_of(DIGITS("/model.pdmodel"));
    pir_options *options;
    pir_model *model;
    ASSERT_FAILS(pir_model_load_memory(program.bytes, program.size, NULL, 0, NULL, &model, ERR),
                 "there are no weights");
    ASSERT_OK(pir_options_create(&options, ERR));
    ASSERT_OK(pir_options_set_params(options, DIGITS("/model.pdiparams"), ERR));
    ASSERT_OK(pir_model_load_memory(program.bytes, program.size, NULL, 0, options, &model, ERR));
    assert_reads_the_sample(model);
    pir_options_free(options);
    free(program.bytes);
}
END_TEST

START_TEST(wrong_buffers_are_named) {
    file_content p = content_of(DIGITS("/model.pdmodel")), w = content_of(DIGITS("/model.pdiparams"));
    const struct {
        file_content program, weights;
        const char *message;
    } cases[] = {
        {{NULL, 9}, w, "the program's buffer is NULL"},
        {{p.bytes, 0}, w, "it is empty"},
        {{p.bytes, p.size / 2}, w, "the program's buffer"},
        {{p.bytes, (size_t)1 << 31}, w, "larger than the limit"},
        {w, p, "holds weights, not a program"},
        {p, p, "the weights' buffer holds no Paddle weights: it is a program"},
        {p, {w.bytes, 0}, "the weights' buffer holds no Paddle weights: it is empty"},
        {p, {w.bytes, w.size - 1}, "the weights' buffer is truncated"},
    };
    for (size_t i = 0; i < PIR_COUNT(cases); i++) {
        pir_model *model = (pir_model *)&p;
        ASSERT_FAILS(pir_model_load_memory(cases[i].program.bytes, cases[i].program.size,
                                           cases[i].weights.bytes, cases[i].weights.size, NULL, &model, ERR),
                     cases[i].message);
        ck_assert_ptr_null(model);
    }
    free(p.bytes);
    free(w.bytes);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_format_loads_from_a_path_with_spaces_and_from_memory, 0,
                        PIR_COUNT(extensions));
    tcase_add_loop_test(tests, text_in_memory_may_have_a_byte_order_mark, 0, 2);
    tcase_add_test(tests, a_program_in_memory_takes_weights_from_the_options);
    tcase_add_test(tests, wrong_buffers_are_named);
}
