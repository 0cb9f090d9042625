#include "translator/weights_out.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "generated/ops.h"
#include "translator/desc.h"
#include "translator/source.h"

static pir_status write_tensor(pir_writer *file, const pir_tensor *tensor, pir_error *err) {
    static const uint32_t version = 0;
    uint64_t levels = pir_lod_levels(tensor->lod);
    pir_writer_write(file, &version, sizeof version);
    pir_writer_write(file, &levels, sizeof levels);
    for (size_t level = 0; level < levels; level++) {
        pir_offsets offsets = pir_lod_level(tensor->lod, level);
        uint64_t bytes = (offsets.sequences + 1) * sizeof *offsets.at;
        pir_writer_write(file, &bytes, sizeof bytes);
        pir_writer_write(file, offsets.at, (size_t)bytes);
    }
    int kind = pir_dtype_to_legacy(tensor->type.dtype);
    PIR_REQUIRE(err, kind >= 0, "Paddle's weight files have no %s", pir_dtype_name(tensor->type.dtype));
    pir_tensor_desc desc = PIROGUE__TENSOR_DESC__INIT;
    desc.data_type = (Pirogue__Kind)kind;
    desc.dims = (int64_t *)tensor->type.dims;
    desc.n_dims = (size_t)tensor->type.rank;
    uint8_t packed[11 * (PIR_MAX_RANK + 1)]; /* a tag and a varint for each field */
    uint32_t size = (uint32_t)protobuf_c_message_pack(&desc.base, packed);
    pir_writer_write(file, &version, sizeof version);
    pir_writer_write(file, &size, sizeof size);
    pir_writer_write(file, packed, size);
    pir_writer_write(file, tensor->data, pir_bytes(tensor));
    return PIR_OK;
}

static const char *name_of(const pir_op *parameter) {
    return ((const pir_parameter_args *)parameter->args)->parameter_name;
}

static int by_name(const void *a, const void *b) {
    return strcmp(name_of(*(const pir_op *const *)a), name_of(*(const pir_op *const *)b));
}

/* Leaves `file` unopened if there are no weights. */
static pir_status write_weights(const pir_program *program, const char *path, pir_arena *arena,
                                pir_writer *file, pir_error *err) {
    const pir_op **parameters = NULL;
    size_t count = 0;
    for (const pir_op *op = program->body.first; op; op = pir_op_walk(op)) {
        if (op->def != &pir_op_parameter || !op->weight) continue;
        parameters = pir_arena_grow(arena, parameters, count, sizeof(pir_op *));
        if (!parameters) return pir_out_of_memory(err);
        parameters[count++] = op;
    }
    if (!count) return PIR_OK;
    qsort(parameters, count, sizeof(pir_op *), by_name);
    const char *weights_path = pir_path_with_extension(arena, path, ".pdiparams");
    if (!weights_path) return pir_out_of_memory(err);
    PIR_CHECK(pir_writer_open(file, weights_path, err));
    for (size_t i = 0; i < count; i++)
        if (!i || by_name(&parameters[i - 1], &parameters[i]) != 0)
            PIR_TRY(err, write_tensor(file, parameters[i]->weight, err), "weight '%s'",
                    name_of(parameters[i]));
    return pir_writer_finish(file, err);
}

pir_status pir_write_with_weights(const pir_program *program, const char *path, const void *bytes,
                                  size_t size, pir_error *err) {
    PIR_REQUIRE(err, pir_path_kind_of(path) != PIR_PATH_FOLDER, "cannot write %s: it is a folder", path);
    pir_arena arena = {0};
    pir_writer file, weights = {0};
    PIR_CHECK(pir_writer_open(&file, path, err));
    pir_writer_write(&file, bytes, size);
    pir_status status = pir_writer_finish(&file, err);
    if (status == PIR_OK) status = write_weights(program, path, &arena, &weights, err);
    if (status == PIR_OK && weights.temporary) status = pir_writer_commit(&weights, err);
    if (status == PIR_OK) status = pir_writer_commit(&file, err);
    pir_writer_close(&weights);
    pir_writer_close(&file);
    pir_arena_free(&arena);
    return status;
}
