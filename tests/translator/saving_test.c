/* The weights file that is saved beside a program. */
#include <stdio.h>

#include "base/file.h"
#include "base/memory.h"
#include "tests/faults/folders.h"
#include "tests/faults/small_model.h"
#include "tests/programs.h"
#include "tests/support.h"

/* ---- Weights that two programs share. ---- */

START_TEST(a_translation_does_not_spoil_the_weights_of_its_source) {
    const char *source = scratch_path("out/m.pdmodel");
    empty_folder(scratch_path("out"));
    save_small_model(FIRST_VERSION, source);
    pir_program *program;
    ASSERT_OK(pir_program_load(source, NULL, &program, ERR));
    ASSERT_OK(pir_program_save(program, scratch_path("out/m.json"), ERR));
    pir_program_free(program);

    /* Nothing reads "b" here, so a translation drops it. */
    char text[1000];
    snprintf(text, sizeof text, "%s", first_version_as_pbtxt);
    strstr(text, "arguments:'b'")[strlen("arguments:'")] = 'w';
    ASSERT_OK(pir_file_write(scratch_path("out/m.pbtxt"), text, strlen(text), ERR));
    ASSERT_OK(pir_program_load(scratch_path("out/m.pbtxt"), NULL, &program, ERR));
    ASSERT_FAILS(pir_program_save(program, scratch_path("out/m.pir"), ERR),
                 "m.pbtxt needs as it is; give another name or folder");
    ck_assert_uint_eq(count_files(scratch_path("out")), 4);
    ASSERT_OK(pir_program_save(program, scratch_path("out/other.pir"), ERR));
    pir_program_free(program);
    model_version version;
    ASSERT_OK(identify_file(source, &version, ERR));
    ck_assert_int_eq(version, FIRST_VERSION);
}
END_TEST

/* ---- Variables that a program only stores, for which a legacy weights file needs zeros. ---- */

static pir_status save_with_stored(const char *shape, const char *path) {
    char text[500];
    snprintf(text, sizeof text,
             "(%%w) = 'builtin.parameter' () {parameter_name:'w'} : () -> tensor<1xf32>\n"
             "(%%v) = 'pd_op.full' () {shape:%s,value:1,dtype:float64}\n"
             "() = 'builtin.set_parameter' (%%v) {parameter_name:'v'}",
             shape);
    pir_program *program;
    ASSERT_OK(parse_test_program(text, &program, ERR));
    pir_status status = pir_program_save(program, path, ERR);
    pir_program_free(program);
    return status;
}

START_TEST(zeros_are_written_up_to_the_limit_on_memory) {
    enum { V_HEADER = 25, V_BYTES = 8000, W_SIZE = 28 };
    static const char zeros[V_BYTES];
    empty_folder(scratch_path("out"));
    ASSERT_FAILS(save_with_stored("[1099511627776]", scratch_path("out/m.pdmodel")), "weight 'v': ");
    ASSERT_CONTAINS(test_error.text, "limit");
    ck_assert_uint_eq(count_files(scratch_path("out")), 0);
    ASSERT_OK(save_with_stored("[1000]", scratch_path("out/m.pdmodel")));
    char *bytes;
    size_t size;
    ASSERT_OK(pir_file_read(scratch_path("out/m.pdiparams"), SIZE_MAX / 2, &bytes, &size, ERR));
    ck_assert_uint_eq(size, V_HEADER + V_BYTES + W_SIZE);
    ck_assert(memcmp(bytes + V_HEADER, zeros, V_BYTES) == 0);
    pir_free(bytes);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_translation_does_not_spoil_the_weights_of_its_source);
    tcase_add_test(tests, zeros_are_written_up_to_the_limit_on_memory);
}
