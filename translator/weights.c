#include "translator/weights.h"

#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "translator/state_dict.h"
#include "translator/tensor_stream.h"

/* ---- The list. ---- */

static int by_name(const void *a, const void *b) {
    return strcmp((*(pir_weight *const *)a)->name, (*(pir_weight *const *)b)->name);
}

void pir_weights_sort(pir_weights *weights) {
    if (weights->count) qsort((void *)weights->at, weights->count, sizeof(pir_weight *), by_name);
}

pir_weight *pir_weights_add(pir_weights *weights, pir_arena *arena, const char *name,
                            const pir_type *declared) {
    pir_weight **grown = pir_arena_grow(arena, (void *)weights->at, weights->count, sizeof(pir_weight *));
    pir_weight *weight = PIR_NEW(arena, pir_weight, 1);
    if (!grown || !weight) return NULL;
    *weight = (pir_weight){name, *declared};
    weights->at = grown;
    return grown[weights->count++] = weight;
}

void pir_weights_release(pir_weights *weights) {
    for (size_t i = 0; i < weights->count; i++) {
        pir_tensor_free(weights->at[i]->tensor);
        weights->at[i]->tensor = NULL;
    }
}

/* Quantising tools change a weight's dtype, and declare their scales as one element whatever they store. */
static bool could_be(const pir_type *stored, const pir_type *declared) {

    int64_t count = pir_type_count(declared);
    return count <= 1 || count == pir_type_count(stored);
}

pir_status pir_weight_check_owner(const pir_weight *weight, const pir_type *stored, const char *path,
                                  pir_error *err) {
    PIR_REQUIRE(err, could_be(stored, &weight->declared),
                "the program declares %s, but %s has %s; these are another model's weights",
                PIR_DESCRIBE(&weight->declared), path, PIR_DESCRIBE(stored));
    return PIR_OK;
}

/* ---- Reading them. ---- */

/* Replaces the message if the file is something else altogether. */
static void explain(const pir_file_head *head, const char *path, pir_error *err) {
    pir_format format = pir_format_of(head->bytes, head->size);
    const char *mix_up = format == PIR_FORMAT_OTHER ? pir_format_mix_up(head->bytes, head->size) : NULL;
    if (format >= PIR_FORMAT_LEGACY) mix_up = "a program";
    if (mix_up) pir_error_set(err, "%s holds no Paddle weights: it is %s", path, mix_up);
}

static pir_status read_file(const char *path, pir_weight *const *weights, size_t count, pir_budget *budget,
                            pir_error *err) {
    pir_reader reader;
    PIR_CHECK(pir_reader_open(&reader, path, err));
    pir_status status = pir_tensor_stream_read(&reader, weights, count, budget, err);
    pir_reader_close(&reader);
    pir_file_head head;
    if (status == PIR_INVALID && pir_file_head_read(path, &head, NULL) == PIR_OK) explain(&head, path, err);
    return status;
}

static pir_status read_own_file(pir_weights *weights, pir_weight *weight, pir_arena *arena, pir_error *err) {
    const char *folder = weights->path;
    PIR_REQUIRE(err, pir_path_stays_inside(folder, weight->name),
                "the name of weight '%s' leads outside %s, or is no plain path", weight->name, folder);
    const char *path = pir_path_join(arena, folder, weight->name);
    if (!path) return pir_out_of_memory(err);
    pir_path_info file;
    PIR_CHECK(pir_path_examine(path, &file, err));
    if (file.kind == PIR_PATH_FILE) return read_file(path, &weight, 1, &weights->budget, err);
    PIR_REQUIRE(err, weights->demand == PIR_SOME_WEIGHTS, "weight '%s' is missing: there is no file %s",
                weight->name, path);
    return PIR_OK;
}

static bool is_pickle(const pir_file_head *head) {
    return head->bytes[0] == '\x80'; /* the opcode PROTO */
}

static pir_status check_pickled(const pir_weights *weights, const pir_weight *weight, pir_error *err) {
    PIR_REQUIRE(err, weight->tensor || !weight->needed || weights->demand == PIR_SOME_WEIGHTS,
                "weight '%s' is missing from %s, which may belong to another model", weight->name,
                weights->path);
    if (weight->tensor)
        PIR_TRY(err, pir_weight_check_owner(weight, &weight->tensor->type, weights->path, err), "weight '%s'",
                weight->name);
    return PIR_OK;
}

/* What the optimizer owns is in a second file. */
static pir_status read_pickles(pir_weights *weights, pir_arena *arena, pir_error *err) {
    const char *const paths[] = {weights->path, pir_path_with_extension(arena, weights->path, ".pdopt")};
    if (!paths[1]) return pir_out_of_memory(err);
    size_t files_read = 0;
    for (size_t i = 0; i < weights->count; i++) {
        const pir_weight *weight = weights->at[i];
        for (; weight->needed && !weight->tensor && files_read < PIR_COUNT(paths); files_read++) {
            pir_path_info file;
            PIR_CHECK(pir_path_examine(paths[files_read], &file, err));
            if (file.kind == PIR_PATH_FILE) PIR_CHECK(pir_state_dict_read(paths[files_read], weights, err));
        }
        PIR_CHECK(check_pickled(weights, weight, err));
    }
    return PIR_OK;
}

static pir_status read_found(pir_weights *weights, pir_arena *arena, pir_error *err) {
    if (!weights->path || !weights->count) return PIR_OK;
    pir_weights_sort(weights);
    pir_path_info found;
    PIR_CHECK(pir_path_examine(weights->path, &found, err));
    if (found.kind != PIR_PATH_FOLDER) {
        pir_file_head head;
        PIR_CHECK(pir_file_head_read(weights->path, &head, err));
        return is_pickle(&head)
                   ? read_pickles(weights, arena, err)
                   : read_file(weights->path, weights->at, weights->count, &weights->budget, err);
    }
    for (size_t i = 0; i < weights->count; i++)
        if (weights->at[i]->needed) PIR_CHECK(read_own_file(weights, weights->at[i], arena, err));
    return PIR_OK;
}

static pir_status read_memory(pir_weights *weights, pir_reader reader, pir_error *err) {
    weights->path = reader.path;
    pir_weights_sort(weights);
    pir_file_head head = pir_file_head_of(reader.memory, (size_t)reader.left);
    if (is_pickle(&head)) {
        PIR_CHECK(pir_state_dict_parse(reader.memory, (size_t)reader.left, reader.path, weights, err));
        for (size_t i = 0; i < weights->count; i++) PIR_CHECK(check_pickled(weights, weights->at[i], err));
        return PIR_OK;
    }
    pir_status status = pir_tensor_stream_read(&reader, weights->at, weights->count, &weights->budget, err);
    if (status == PIR_INVALID) explain(&head, reader.path, err);
    return status;
}

/* ---- Finding them. ---- */

/* Unless the weights are found already, takes `location` for theirs if `file` exists. */
static pir_status consider(pir_weights *weights, const char *file, const char *location, pir_error *err) {
    if (!file) return pir_out_of_memory(err);
    pir_path_info found = {0};
    if (!weights->path) PIR_CHECK(pir_path_examine(file, &found, err));
    if (found.kind == PIR_PATH_FILE) weights->path = location;
    return PIR_OK;
}

/* One listing spares asking the system about each of hundreds of names that are not there. */
static pir_status find_own_files(pir_weights *weights, const char *folder, pir_arena *arena, pir_error *err) {
    const char **names;
    size_t count;
    pir_map listed = {0};
    pir_status listing = pir_folder_list(folder, arena, &names, &count, err);
    if (listing == PIR_NO_MEMORY) return listing;
    for (size_t i = 0; listing == PIR_OK && i < count; i++)
        if (!pir_map_put(&listed, arena, names[i], names)) return pir_out_of_memory(err);
    for (size_t i = 0; i < weights->count && !weights->path; i++) {
        const char *name = weights->at[i]->name;
        bool may_exist = listing != PIR_OK || strchr(name, '/') || pir_map_get(&listed, name);
        if (weights->at[i]->needed && may_exist && pir_path_stays_inside(folder, name))
            PIR_CHECK(consider(weights, pir_path_join(arena, folder, name), folder, err));
    }
    return PIR_OK;
}

static pir_status find_in_folder(pir_weights *weights, const char *folder, const char *own_file,
                                 pir_arena *arena, pir_error *err) {
    const char *const combined[] = {own_file, "__params__", "params",
                                    pir_path_with_extension(arena, own_file, ".pdparams")};
    for (size_t i = 0; i < PIR_COUNT(combined); i++) {
        const char *path = combined[i] ? pir_path_join(arena, folder, combined[i]) : NULL;
        PIR_CHECK(consider(weights, path, path, err));
    }
    return weights->path ? PIR_OK : find_own_files(weights, folder, arena, err);
}

static bool any_needed(const pir_weights *weights) {
    for (size_t i = 0; i < weights->count; i++)
        if (weights->at[i]->needed) return true;
    return false;
}

static pir_status find(pir_weights *weights, const char *program_path, const char *params, pir_arena *arena,
                       pir_error *err) {
    weights->path = NULL;
    if (weights->demand == PIR_NO_WEIGHTS) return PIR_OK;
    pir_path_info given = {PIR_PATH_FOLDER};
    if (params) PIR_CHECK(pir_path_examine(params, &given, err));
    if (given.kind == PIR_PATH_MISSING)
        return pir_fail(err, PIR_IO, "cannot open the weights %s: no such file or folder", params);
    if (!any_needed(weights)) return PIR_OK;

    const char *own_file = pir_path_with_extension(arena, pir_path_last_part(program_path), ".pdiparams");
    const char *location = params ? pir_arena_string(arena, params) : pir_path_folder(arena, program_path);
    if (!own_file || !location) return pir_out_of_memory(err);
    if (params) { /* a checkpoint is newer than whatever else its folder holds */
        const char *checkpoint = pir_path_join(arena, location, PIR_CHECKPOINT_WEIGHTS);
        PIR_CHECK(consider(weights, checkpoint, checkpoint, err));
    }
    if (given.kind == PIR_PATH_FOLDER) PIR_CHECK(find_in_folder(weights, location, own_file, arena, err));
    if (params && !weights->path) weights->path = location;
    return PIR_OK;
}

pir_status pir_weights_load(pir_weights *weights, const pir_source *source, const char *params,
                            pir_arena *arena, pir_error *err) {
    if (source->weights.memory)
        return any_needed(weights) ? read_memory(weights, source->weights, err) : PIR_OK;
    if (source->in_memory && !params) return PIR_OK;
    PIR_CHECK(find(weights, source->path, params, arena, err));
    return read_found(weights, arena, err);
}

/* ---- Describing them. ---- */

static uint64_t declared_bytes(const pir_type *type) {
    int64_t count = pir_type_count(type);
    return count > 0 ? (uint64_t)count * pir_dtype_size(type->dtype) : 0;
}

pir_status pir_weights_summarize(pir_weights *weights, const char *program_path, const char *params,
                                 pir_arena *arena, pir_summary_weights *s, pir_error *err) {
    pir_error problem;
    pir_status status = find(weights, program_path, params, arena, &problem);
    if (status == PIR_OK) status = read_found(weights, arena, &problem);
    *s = (pir_summary_weights){.count = weights->count, .path = weights->path};
    for (size_t i = 0; i < weights->count; i++) {
        const pir_weight *weight = weights->at[i];
        s->bytes += weight->tensor ? pir_bytes(weight->tensor) : declared_bytes(&weight->declared);
        if (s->bytes > INT64_MAX) s->bytes = INT64_MAX;
    }
    pir_weights_release(weights);
    if (status == PIR_OK) return PIR_OK;
    s->problem = status == PIR_NO_MEMORY ? NULL : pir_arena_string(arena, problem.text);
    return s->problem ? PIR_OK : pir_out_of_memory(err);
}
