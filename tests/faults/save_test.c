/* Saving a model or a tensor, over another or afresh. */
#include <sys/stat.h>

#include "base/file.h"
#include "base/tensor.h"
#include "tests/faults/folders.h"
#include "tests/faults/injector/sweep.h"
#include "tests/faults/small_model.h"
#include "tests/support.h"

typedef struct {
    const char *name, *file;
    bool is_fresh, has_no_links;
    bool is_in_place; /* the program was loaded from the same path */
    bool has_params;  /* the old weights are in __params__, which the new ones take precedence over */
} situation;

static const situation situations[] = {
    {"over a .pdmodel", "out/m.pdmodel"},
    {"over a .json", "out/m.json"},
    {"over a .pir", "out/m.pir"},
    {"over its own source", "out/m.pir", .is_in_place = true},
    {"beside __params__", "out/m.pir", .has_params = true},
    {"into an empty folder", "out/m.pir", .is_fresh = true},
    {"on a file system without links", "out/m.pir", .has_no_links = true},
};

typedef struct {
    const situation *where;
    const char *folder, *path, *weights, *params;
    pir_program *program; /* the second version; every attempt saves the same one */
    pir_path_info old_program, old_weights;
    bool is_untouched; /* the folder is still as it was prepared */
} saving;

static void put_first_version(void *job) {
    saving *s = job;
    if (s->is_untouched) return;
    empty_folder(s->folder);
    if (!s->where->is_fresh) save_small_model(FIRST_VERSION, s->path);
    if (s->where->has_params) ck_assert_int_eq(rename(s->weights, s->params), 0);
    ASSERT_OK(pir_path_examine(s->path, &s->old_program, ERR));
    ASSERT_OK(pir_path_examine(s->weights, &s->old_weights, ERR));
}

static pir_status save(void *job, pir_error *err) {
    saving *s = job;
    return pir_program_save(s->program, s->path, err);
}

static bool is_plain_file(const char *path) {
    struct stat about;
    return lstat(path, &about) == 0 && S_ISREG(about.st_mode);
}

/* With no program in its place, both old files must still be somewhere. */
static pir_status check_set_aside(const saving *s, pir_error *err) {
    pir_arena arena = {0};
    const char **names;
    size_t count;
    PIR_CHECK(pir_folder_list(s->folder, &arena, &names, &count, err));
    for (size_t i = 0; i < count; i++) {
        if (!strstr(names[i], ".swap")) continue;
        rename(pir_arena_format(&arena, "%s/%s/m.pir", s->folder, names[i]), s->path);
        rename(pir_arena_format(&arena, "%s/%s/m.pdiparams", s->folder, names[i]), s->weights);
    }
    pir_arena_free(&arena);
    model_version version;
    PIR_CHECK(identify_file(s->path, &version, err));
    PIR_REQUIRE(err, version == FIRST_VERSION, "the old files are lost");
    return PIR_OK;
}

static pir_status check_untouched(const saving *s, pir_error *err) {
    pir_path_info program, weights;
    PIR_CHECK(pir_path_examine(s->path, &program, err));
    PIR_CHECK(pir_path_examine(s->weights, &weights, err));
    PIR_REQUIRE(err,
                program.inode == s->old_program.inode && weights.inode == s->old_weights.inode &&
                    count_files(s->folder) == (s->where->is_fresh ? 0 : 2),
                "the folder has changed");
    return PIR_OK;
}

static pir_status check_files(const saving *s, const outcome *result, pir_error *err) {
    bool is_saved = result->status == PIR_OK;
    bool can_undo = result->fault.effect == FAIL_ONCE;
    if (!is_saved && can_undo)
        PIR_REQUIRE(err, count_files(s->folder) == (s->where->is_fresh ? 0 : 2), "files are left behind");
    if (!result->failed_call)
        PIR_REQUIRE(err, count_files(s->folder) == 2U + s->where->has_params, "files are left behind");
    if (!is_saved && pir_path_kind_of(s->path) == PIR_PATH_MISSING) {
        if (s->where->is_fresh) return PIR_OK;
        if (s->where->has_no_links && !can_undo) return check_set_aside(s, err);
    }
    model_version version;
    PIR_CHECK(identify_file(s->path, &version, err));
    if (!is_saved && !can_undo) return PIR_OK;
    PIR_REQUIRE(err, version == (is_saved ? SECOND_VERSION : FIRST_VERSION), "the files belie the status");
    PIR_REQUIRE(err,
                is_plain_file(s->path) &&
                    is_plain_file(s->where->has_params && !is_saved ? s->params : s->weights),
                "a link is left behind");
    return PIR_OK;
}

static pir_status check_and_save_again(void *job, const outcome *result, pir_error *err) {
    saving *s = job;
    s->is_untouched = result->fault.kind == ALLOCATIONS && result->status != PIR_OK;
    if (s->is_untouched) return check_untouched(s, err);
    PIR_CHECK(check_files(s, result, err));
    PIR_TRY(err, save(s, err), "saving again");
    model_version version;
    PIR_CHECK(identify_file(s->path, &version, err));
    PIR_REQUIRE(err, version == SECOND_VERSION && is_plain_file(s->path) && is_plain_file(s->weights),
                "saving again did not mend the files");
    return PIR_OK;
}

START_TEST(a_model_and_its_weights_are_replaced_together) {
    const situation *where = &situations[_i];
    saving job = {where, scratch_path("out"), scratch_path(where->file), scratch_path("out/m.pdiparams"),
                  scratch_path("out/__params__")};
    links_are_refused = where->has_no_links;
    empty_folder(job.folder);
    if (where->is_in_place) {
        save_small_model(SECOND_VERSION, job.path);
        ASSERT_OK(pir_program_load(job.path, NULL, &job.program, ERR));
    } else {
        job.program = make_small_model(SECOND_VERSION);
    }
    trial t = {where->name, &job, put_first_version, save, check_and_save_again};
    fail_every_call(&t, FILE_OPERATIONS);
    if (strstr(where->file, ".pir")) kill_at_every_call(&t); /* the other formats make the same calls */
    fail_every_call(&t, ALLOCATIONS);
    report_faults(t.name);
    pir_program_free(job.program);
    links_are_refused = false;
}
END_TEST

/* ---- Tensors. ---- */

typedef struct {
    const char *folder, *path;
} tensor_saving;

static void put_old_tensor(void *job) {
    const tensor_saving *s = job;
    empty_folder(s->folder);
    ASSERT_OK(pir_tensor_save_npy(&(pir_tensor){PIR_TYPE(PIR_U8, 4), "old"}, s->path, ERR));
}

static pir_status save_tensor(void *job, pir_error *err) {
    return pir_tensor_save_npy(&(pir_tensor){PIR_TYPE(PIR_U8, 4), "new"}, ((tensor_saving *)job)->path, err);
}

static pir_status check_tensor(void *job, const outcome *result, pir_error *err) {
    pir_tensor *tensor;
    PIR_CHECK(pir_tensor_load_npy(((tensor_saving *)job)->path, &tensor, err));
    bool is_right = strcmp(tensor->data, result->status == PIR_OK ? "new" : "old") == 0;
    pir_tensor_free(tensor);
    PIR_REQUIRE(err, is_right, "the file belies the status");
    return PIR_OK;
}

START_TEST(a_tensor_is_replaced_whole) {
    tensor_saving job = {scratch_path("out"), scratch_path("out/t.npy")};
    trial t = {".npy", &job, put_old_tensor, save_tensor, check_tensor};
    fail_every_call(&t, FILE_OPERATIONS);
    fail_every_call(&t, ALLOCATIONS);
    kill_at_every_call(&t);
    report_faults(t.name);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_model_and_its_weights_are_replaced_together, 0, PIR_COUNT(situations));
    tcase_add_test(tests, a_tensor_is_replaced_whole);
}
