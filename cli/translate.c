#include <string.h>

#include "base/file.h"
#include "cli/command.h"
#include "pirogue/program.h"

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, extension) == 0;
}

static pir_status emit(const pir_program *program, const char *path, pir_text *out, pir_error *err) {
    char *text;
    PIR_CHECK(pir_program_to_text(program, &text, err));
    pir_status status = PIR_OK;
    if (path)
        status = pir_file_write(path, text, strlen(text), err);
    else
        pir_text_put(out, text);
    pir_text_free(text);
    return status;
}

static pir_status translate(arguments *args, pir_text *out, pir_error *err) {
    if (args->output && !has_extension(args->output, ".pir"))
        return pir_fail(err, PIR_UNSUPPORTED, "cannot tell what to write in %s; end its name in .pir",
                        args->output);
    pir_options *options = NULL;
    pir_program *program = NULL;
    pir_status status = make_options(args, &options, err);
    if (status == PIR_OK) status = pir_program_load(args->operand, options, &program, err);
    if (status == PIR_OK) status = emit(program, args->output, out, err);
    pir_program_free(program);
    pir_options_free(options);
    return status;
}

const command translate_command = {
    .name = "translate",
    .summary = "translates a program to PIR",
    .synopsis = "MODEL [options]",
    .description = "Translates the program to PIR, checks it and prints its text form.",
    .example = "models/detector/inference.pdmodel -o detector.pir",
    .options = TAKES(OUTPUT) | TAKES(PARAMS),
    .output_value = "FILE.pir",
    .output_help = "writes the text there instead",
    .run = translate,
};
