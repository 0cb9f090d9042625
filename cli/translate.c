#include "cli/comparison.h"
#include "pirogue/program.h"

static pir_status print(const pir_program *program, pir_text *out, pir_error *err) {
    char *text;
    PIR_CHECK(pir_program_to_text(program, &text, err));
    pir_text_put(out, text);
    pir_text_free(text);
    return PIR_OK;
}

static pir_status convert(arguments *args, pir_text *out, pir_error *err) {
    pir_options *options = NULL;
    pir_program *program = NULL;
    pir_status status = make_options(args, &options, err);
    if (status == PIR_OK) status = pir_program_load(args->operand, options, &program, err);
    if (status == PIR_OK)
        status = args->output ? pir_program_save(program, args->output, err) : print(program, out, err);
    pir_program_free(program);
    pir_options_free(options);
    return status;
}

static pir_status translate(arguments *args, pir_text *out, pir_error *err) {
    if (!GIVEN(args, CHECK)) return convert(args, out, err);
    session source; /* opened first, since the output may replace it */
    pir_status status = session_open(&source, args, err);
    if (status == PIR_OK) status = convert(args, out, err);
    if (status == PIR_OK) status = compare_with(&source, args->output, args, out, err);
    session_close(&source);
    return status;
}

const command translate_command = {
    .name = "translate",
    .summary = "converts a program between PIR text, PIR JSON and the legacy format",
    .synopsis = "MODEL [options]",
    .description = "Translates the program to PIR, checks it and prints its text form.",
    .example = "models/detector/inference.pdmodel -o detector.json --check",
    .options = TAKES(OUTPUT) | TAKES(PARAMS) | TAKES(KEEP_UNKNOWN) | TAKES(CHECK) | TAKES(INPUT) |
               TAKES(LOD) | TAKES_COMPARISON_OPTIONS,
    .output_value = "FILE",
    .output_help = "writes FILE.pir, FILE.json or FILE.pdmodel, and the weights beside it",
    .run = translate,
};
