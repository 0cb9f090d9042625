/* The translator on the real models of the shared folder. */
#include "base/file.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/options.h"
#include "dialect/ir.h"
#include "generated/ops.h"
#include "tests/heap_watch.h"
#include "tests/support.h"
#include "translator/legacy.h"

static pir_arena arena;

static const pir_program_desc *open_desc(const char *relative) {
    pir_source source;
    pir_legacy legacy;
    ASSERT_OK(pir_source_read(shared_path(relative), &arena, &source, ERR));
    ASSERT_OK(pir_legacy_open(&source, &arena, &legacy, ERR));
    pir_source_release(&source);
    return legacy.desc;
}

static size_t pack(const pir_block_desc *block, uint8_t **bytes) {
    *bytes = pir_arena_alloc(&arena, pirogue__block_desc__get_packed_size(block), 1);
    return pirogue__block_desc__pack(block, *bytes);
}

START_TEST(a_text_dump_equals_its_binary_twin) {
    const pir_program_desc *binary = open_desc("corpus/programs/ctr_join/main_program");
    const pir_program_desc *text = open_desc("corpus/programs/ctr_join/main_program.pbtxt");
    ck_assert(text->n_blocks == 1 && text->blocks[0]->n_ops == 59);
    uint8_t *expected, *actual;
    size_t size = pack(binary->blocks[0], &expected);
    ck_assert_uint_eq(pack(text->blocks[0], &actual), size);
    ck_assert(memcmp(actual, expected, size) == 0);
}
END_TEST

static const char **runnable;

START_TEST(a_runnable_model_loads_with_all_its_weights) {
    pir_program *program;
    ASSERT_OK(pir_program_load(shared_path(pir_arena_format(&arena, "corpus/runnable/%s", runnable[_i])),
                               NULL, &program, ERR));
    ck_assert(program->body.first->def == &pir_op_feed && program->body.last->def == &pir_op_fetch);
    size_t weights = 0;
    PIR_EACH_OP (op, &program->body) {
        ck_assert((op->def == &pir_op_parameter) == (op->weight != NULL));
        ck_assert_msg(op->def != &pir_op_data && op->def != &pir_op_set_parameter, "%s has a %s",
                      runnable[_i], op->def->name);
        weights += op->weight != NULL;
    }
    ck_assert_uint_gt(weights, 0);
    pir_program_free(program);
}
END_TEST

static pir_status load_changed(const char *bytes, size_t size) {
    const char *path = scratch_path("changed");
    FILE *file = fopen(path, "wb");
    ck_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    pir_program *program;
    pir_status status = pir_program_load(path, NULL, &program, ERR);
    ck_assert((status == PIR_OK) == (program != NULL));
    if (status != PIR_OK) ASSERT_CONTAINS(test_error.text, path);
    pir_program_free(program);
    return status;
}

START_TEST(a_damaged_program_never_crashes) {
    char *bytes;
    size_t size;
    ASSERT_OK(
        pir_file_read(shared_path("corpus/runnable/fit_a_line/__model__"), 1 << 20, &bytes, &size, ERR));
    ASSERT_OK(load_changed(bytes, size));
    for (size_t kept = 0; kept < size; kept++) ck_assert_int_eq(load_changed(bytes, kept), PIR_INVALID);
    for (size_t bit = 0; bit < 8 * size; bit++) {
        ((unsigned char *)bytes)[bit / 8] ^= 1U << bit % 8;
        ck_assert_int_ne(load_changed(bytes, size), PIR_NO_MEMORY);
        ((unsigned char *)bytes)[bit / 8] ^= 1U << bit % 8;
    }
    pir_free(bytes);
}
END_TEST

static pir_status convert(const char *from, const char *to) {
    pir_program *program;
    pir_status status = pir_program_load(from, &(pir_options){.keep_unknown = true}, &program, ERR);
    if (status == PIR_OK) status = pir_program_save(program, to, ERR);
    pir_program_free(program);
    return status;
}

static size_t count_of(const pir_program *program, const pir_op_def *def) {
    size_t count = 0;
    for (const pir_op *op = program->body.first; op; op = pir_op_walk(op)) count += op->def == def;
    return count;
}

/* A list of integers may become an attribute, and the gradient of a reshape becomes a reshape. */
static bool may_be_respelt(const pir_op_def *def) {
    return def == &pir_op_full_int_array || def == &pir_op_reshape_grad;
}

/* The old format needs some ops more, so the texts differ. */
static void assert_no_op_is_lost(const char *from, const char *to, const char *name) {
    pir_program *before, *after;
    ASSERT_OK(pir_program_load(from, &(pir_options){.keep_unknown = true}, &before, ERR));
    ASSERT_OK(pir_program_load(to, &(pir_options){.keep_unknown = true}, &after, ERR));
    pir_map seen = {0};
    for (const pir_op *op = before->body.first; op; op = pir_op_walk(op)) {
        if (may_be_respelt(op->def) || pir_map_get(&seen, op->def->name)) continue;
        ck_assert(pir_map_put(&seen, &arena, op->def->name, before));
        size_t had = count_of(before, op->def), has = count_of(after, op->def);
        ck_assert_msg(has >= had, "%s: %zu of %zu %s are left", name, has, had, op->def->name);
    }
    pir_program_free(before);
    pir_program_free(after);
}

static const char **programs;

START_TEST(every_program_is_written_back_and_read_again) {
    const char *folder = pir_path_join(&arena, shared_path("corpus/programs"), programs[_i]), **files;
    size_t count;
    ASSERT_OK(pir_folder_list(folder, &arena, &files, &count, ERR));
    ck_assert_uint_gt(count, 0);
    for (size_t i = 0; i < count; i++) {
        ASSERT_OK(convert(pir_path_join(&arena, folder, files[i]), scratch_path("once.pir")));
        ASSERT_OK(convert(scratch_path("once.pir"), scratch_path("once.pdmodel")));
        ASSERT_OK(convert(scratch_path("once.pdmodel"), scratch_path("twice.pir")));
        assert_no_op_is_lost(scratch_path("once.pir"), scratch_path("twice.pir"), programs[_i]);
    }
}
END_TEST

static pir_status convert_paths(const void *from_and_to) {
    const char *const *paths = from_and_to;
    return convert(paths[0], paths[1]);
}

START_TEST(running_out_of_memory_is_an_error) {
    static const char *const models[] = {"corpus/runnable/goal_lstm",
                                         "corpus/programs/fl_server/server.main.program",
                                         "corpus/programs/pointpillars"};
    refuse_each_allocation(convert_paths,
                           (const char *[]){shared_path(models[_i]), scratch_path("starved.pdmodel")});
}
END_TEST

static int list_shared(const char *folder, const char ***names) {
    size_t count;
    if (pir_folder_list(shared_path(folder), &arena, names, &count, NULL) != PIR_OK || !count) abort();
    return (int)count;
}

void add_tests(TCase *tests) {
    require_shared_folder();
    tcase_add_test(tests, a_text_dump_equals_its_binary_twin);
    tcase_add_loop_test(tests, a_runnable_model_loads_with_all_its_weights, 0,
                        list_shared("corpus/runnable", &runnable));
    tcase_add_test(tests, a_damaged_program_never_crashes);
    tcase_add_loop_test(tests, every_program_is_written_back_and_read_again, 0,
                        list_shared("corpus/programs", &programs));
    tcase_add_loop_test(tests, running_out_of_memory_is_an_error, 0, 3);
}
