#include "cli/input/inputs.h"

#include <string.h>

#include "base/file.h"
#include "cli/input/picture_input.h"
#include "cli/input/typed.h"
#include "cli/print.h"
#include "runtime/seeded_input.h"

/* A NULL name means the only input. The option and its value are for the message. */
static pir_status find_input(const input_set *inputs, const char *name, const char *option, const char *value,
                             model_input **found, pir_error *err) {
    PIR_REQUIRE(err, inputs->count, "the model has no inputs; leave out %s", option);
    for (*found = inputs->at; *found < inputs->at + inputs->count; ++*found)
        if (name ? strcmp((*found)->wanted.name, name) == 0 : inputs->count == 1) return PIR_OK;
    if (name)
        pir_error_set(err, "there is no input \"%s\"; the model expects", name);
    else
        pir_error_set(err,
                      "the model has %zu inputs, so write %s NAME=%s, where NAME is one of:", inputs->count,
                      option, value);
    for (size_t i = 0; i < inputs->count; i++) {
        const pir_input_info *input = &inputs->at[i].wanted;
        if (name)
            pir_error_append(err, "%s \"%s\": %s", i ? "," : "", input->name, PIR_DESCRIBE(&input->declared));
        else
            pir_error_append(err, "%s %s", i ? "," : "", input->name);
    }
    return PIR_INVALID;
}

static pir_status apply_shape(const input_set *inputs, const shape_argument *shape, pir_error *err) {
    model_input *input;
    PIR_CHECK(find_input(inputs, shape->name, "--shape", "SHAPE", &input, err));
    pir_type *type = &input->wanted.declared;
    PIR_REQUIRE(err, type->rank == PIR_UNKNOWN || type->rank == shape->type.rank,
                "--shape gives '%s' %d dimensions, but it is %s", input->wanted.name, shape->type.rank,
                PIR_DESCRIBE(type));
    pir_dtype dtype = type->dtype;
    *type = shape->type;
    type->dtype = dtype;
    input->has_shape = true;
    return PIR_OK;
}

static pir_status find_source(model_input *input, pir_error *err) {
    input->source = INPUT_TYPED;
    if (pir_path_kind_of(input->text) != PIR_PATH_FILE && looks_typed(input->text)) return PIR_OK;
    bool is_picture;
    PIR_CHECK(recognize_picture(input->text, &is_picture, err));
    input->source = is_picture ? INPUT_PICTURE : INPUT_NPY;
    return PIR_OK;
}

static pir_status load_npy(model_input *input, pir_error *err) {
    const char *extension = strrchr(input->text, '.');
    pir_status status = pir_tensor_load_npy(input->text, &input->tensor, err);
    if (status == PIR_INVALID && !(extension && strcmp(extension, ".npy") == 0))
        pir_error_append(err, "\nNor can it be read as a picture, which must be a whole " PICTURE_FORMATS
                              " file.");
    PIR_CHECK(status);
    /* NumPy lacks bfloat16, so its bits travel as uint16. */
    if (input->tensor->type.dtype == PIR_U16 && input->wanted.declared.dtype == PIR_BF16)
        input->tensor->type.dtype = PIR_BF16;
    return PIR_OK;
}

static pir_status load_input(const input_set *inputs, const input_argument *given,
                             const picture_options *options, pir_error *err) {
    model_input *input;
    PIR_CHECK(find_input(inputs, given->name, "--input", given->path, &input, err));
    const char *name = input->wanted.name;
    const pir_type *wanted = &input->wanted.declared;
    PIR_REQUIRE(err, !input->text, "the input '%s' is given twice", name);
    input->text = given->path;
    PIR_CHECK(find_source(input, err));
    if (input->source == INPUT_TYPED)
        PIR_TRY(err, parse_typed_input(input->text, wanted, &input->tensor, err), "input \"%s\"", name);
    else if (input->source == INPUT_PICTURE)
        PIR_CHECK(load_picture_input(input->text, options, wanted, &input->tensor, err));
    else
        PIR_CHECK(load_npy(input, err));
    pir_type got = input->tensor->type;
    got.dtype = wanted->dtype;
    PIR_REQUIRE(err, !input->has_shape || pir_type_equal(&got, wanted),
                "--shape makes '%s' %s, but --input gives %s", name, PIR_DESCRIBE(wanted),
                PIR_DESCRIBE(&input->tensor->type));
    return PIR_OK;
}

static pir_status apply_lod(const input_set *inputs, const lod_argument *lod, pir_error *err) {
    model_input *input;
    PIR_CHECK(find_input(inputs, lod->name, "--lod", "OFFSETS", &input, err));
    const char *name = input->wanted.name;
    PIR_REQUIRE(err, input->tensor, "--lod names '%s', but no --input does", name);
    PIR_TRY(err, pir_tensor_add_lod(input->tensor, lod->offsets, lod->count, err), "--lod %s", name);
    return PIR_OK;
}

pir_status read_inputs(input_set *inputs, const pir_model *model, pir_runner *runner, arguments *args,
                       pir_error *err) {
    inputs->at = PIR_NEW(&args->arena, model_input, pir_model_input_count(model));
    if (!inputs->at) return pir_out_of_memory(err);
    inputs->count = pir_model_input_count(model);
    for (size_t i = 0; i < inputs->count; i++) inputs->at[i].wanted = model->inputs[i];
    for (size_t i = 0; i < args->shape_count; i++) PIR_CHECK(apply_shape(inputs, &args->shapes[i], err));
    for (size_t i = 0; i < args->input_count; i++)
        PIR_CHECK(load_input(inputs, &args->inputs[i], &args->picture, err));
    for (size_t i = 0; i < args->lod_count; i++) PIR_CHECK(apply_lod(inputs, &args->lods[i], err));
    bool has_picture = false;
    for (const model_input *input = inputs->at; input < inputs->at + inputs->count; input++) {
        has_picture |= input->source == INPUT_PICTURE;
        if (input->tensor)
            PIR_TRY(err, pir_runner_set_input(runner, input->wanted.name, input->tensor, err), "%s",
                    input->text);
    }
    PIR_REQUIRE(err, has_picture || !(args->given & TAKES_PICTURE_OPTIONS),
                "%s is for pictures, but no --input is one",
                first_option_among(args->given & TAKES_PICTURE_OPTIONS));
    return PIR_OK;
}

pir_status make_up_inputs(input_set *inputs, pir_runner *runner, int64_t size, uint64_t seed,
                          pir_error *err) {
    for (size_t i = 0; i < inputs->count; i++) {
        model_input *input = &inputs->at[i];
        if (input->text) continue;
        pir_tensor_free(input->tensor);
        input->tensor = NULL;
        input->source = INPUT_MADE_UP;
        PIR_TRY(err, pir_seeded_input(&input->wanted, size, seed * 1000 + i, &input->tensor, err),
                "input \"%s\"", input->wanted.name);
        PIR_CHECK(pir_runner_set_input(runner, input->wanted.name, input->tensor, err));
    }
    return PIR_OK;
}

void print_made_up_inputs(pir_text *out, const input_set *inputs) {
    for (size_t i = 0; i < inputs->count; i++) {
        if (inputs->at[i].source != INPUT_MADE_UP) continue;
        pir_text_put(out, "input ");
        put_name(out, inputs->at[i].wanted.name);
        pir_text_printf(out, ": %s, seeded\n", PIR_DESCRIBE(&inputs->at[i].tensor->type));
    }
}

void free_inputs(input_set *inputs) {
    for (size_t i = 0; i < inputs->count; i++) pir_tensor_free(inputs->at[i].tensor);
}
