/* The table of options, which both the parser and --help read. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "cli/command.h"

enum { MAX_RUNS = 10000000, MAX_TOP = 10000000, MAX_SECONDS = 1000000000 };

/* Takes a run of digits. */
static bool take_number(const char **text, int64_t *value) {
    if (!isdigit((unsigned char)**text)) return false;
    errno = 0;
    *value = strtoll(*text, (char **)text, 10);
    return errno == 0;
}

pir_status parse_number(const char *text, int64_t least, int64_t most, int64_t *number, pir_error *err) {
    const char *rest = text;
    PIR_REQUIRE(err, take_number(&rest, number) && !*rest && *number >= least && *number <= most,
                "expected a number from %" PRId64 " to %" PRId64 ", not '%s'", least, most, text);
    return PIR_OK;
}

pir_status parse_bytes(const char *text, size_t most, size_t *bytes, pir_error *err) {
    static const char units[] = "KMGT";
    const char *rest = text;
    int64_t number = 0;
    bool is_number = take_number(&rest, &number) && number > 0;
    const char *unit = *rest ? strchr(units, *rest) : NULL;
    if (unit) rest += strcmp(rest + 1, "iB") == 0 ? 3 : 1;
    size_t shift = unit ? 10 * (size_t)(unit - units + 1) : 0;
    PIR_REQUIRE(err, is_number && !*rest && (size_t)number <= most >> shift,
                "expected a size such as 512M or 2G, of at most %zu bytes, not '%s'", most, text);
    *bytes = (size_t)number << shift;
    return PIR_OK;
}

pir_status parse_size(const char *text, int64_t least, int64_t most, size_t *size, pir_error *err) {
    int64_t number;
    PIR_CHECK(parse_number(text, least, most, &number, err));
    *size = (size_t)number;
    return PIR_OK;
}

pir_status parse_seed(const char *text, uint64_t *seed, pir_error *err) {
    const char *rest = text;
    int64_t number;
    PIR_REQUIRE(err, take_number(&rest, &number) && !*rest, "expected a whole number, not '%s'", text);
    *seed = (uint64_t)number;
    return PIR_OK;
}

pir_status parse_seconds(const char *text, double *seconds, pir_error *err) {
    const char *rest;
    *seconds = pir_parse_real(text, &rest);
    PIR_REQUIRE(err, !*rest && *seconds > 0 && *seconds <= MAX_SECONDS,
                "expected a number of seconds above 0, not '%s'", text);
    return PIR_OK;
}

/* Takes "NAME=", which ends at `equals`, if that is not NULL. */
static pir_status take_name(arguments *args, const char **text, const char *equals, const char **name,
                            pir_error *err) {
    *name = NULL;
    if (!equals) return PIR_OK;
    PIR_REQUIRE(err, equals > *text && equals[1], "'%s' needs something on both sides of the '='", *text);
    *name = pir_arena_substring(&args->arena, *text, (size_t)(equals - *text));
    *text = equals + 1;
    return *name ? PIR_OK : pir_out_of_memory(err);
}

static pir_status add_input(arguments *args, const char *text, pir_error *err) {
    args->inputs = pir_arena_grow(&args->arena, args->inputs, args->input_count, sizeof *args->inputs);
    if (!args->inputs) return pir_out_of_memory(err);
    input_argument *input = &args->inputs[args->input_count++];
    input->path = text;
    const char *equals = pir_path_kind_of(text) == PIR_PATH_FILE ? NULL : strchr(text, '=');
    return take_name(args, &input->path, equals, &input->name, err);
}

static pir_status add_lod(arguments *args, const char *text, pir_error *err) {
    lod_argument lod = {.offsets = PIR_NEW(&args->arena, int64_t, strlen(text))};
    args->lods = pir_arena_grow(&args->arena, args->lods, args->lod_count, sizeof *args->lods);
    if (!args->lods || !lod.offsets) return pir_out_of_memory(err);
    const char *rest = text;
    PIR_CHECK(take_name(args, &rest, strrchr(text, '='), &lod.name, err));
    do
        PIR_REQUIRE(err, take_number(&rest, &lod.offsets[lod.count++]) && (!*rest || *rest == ','),
                    "expected offsets such as words=0,7,12, not '%s'", text);
    while (*rest++);
    args->lods[args->lod_count++] = lod;
    return PIR_OK;
}

static pir_status add_shape(arguments *args, const char *text, pir_error *err) {
    shape_argument shape = {0};
    args->shapes = pir_arena_grow(&args->arena, args->shapes, args->shape_count, sizeof *args->shapes);
    if (!args->shapes) return pir_out_of_memory(err);
    const char *rest = text;
    PIR_CHECK(take_name(args, &rest, strrchr(text, '='), &shape.name, err));
    do {
        PIR_REQUIRE(err, shape.type.rank < PIR_MAX_RANK, "'%s' has more than %d dimensions", text,
                    PIR_MAX_RANK);
        PIR_REQUIRE(err, take_number(&rest, &shape.type.dims[shape.type.rank++]) && strchr("xX,", *rest),
                    "expected a shape such as x=1x3x224x224, not '%s'", text);
    } while (*rest++);
    args->shapes[args->shape_count++] = shape;
    return PIR_OK;
}

static pir_status set_output(arguments *args, const char *text, pir_error *err) {
    args->output = text;
    return PIR_OK;
}

static pir_status set_params(arguments *args, const char *text, pir_error *err) {
    args->params = text;
    return PIR_OK;
}

static pir_status set_second_params(arguments *args, const char *text, pir_error *err) {
    args->second_params = text;
    return PIR_OK;
}

static pir_status set_seed(arguments *args, const char *text, pir_error *err) {
    return parse_seed(text, &args->seed, err);
}

static pir_status set_tolerance(arguments *args, const char *text, pir_error *err) {
    const char *rest;
    args->tolerance = pir_parse_real(text, &rest);
    PIR_REQUIRE(err, !*rest && args->tolerance >= 0 && args->tolerance <= 1,
                "expected a number from 0 to 1, such as 1e-4, not '%s'", text);
    return PIR_OK;
}

static pir_status set_timeout(arguments *args, const char *text, pir_error *err) {
    return parse_seconds(text, &args->timeout, err);
}

static pir_status set_deadline(arguments *args, const char *text, pir_error *err) {
    return parse_seconds(text, &args->deadline, err);
}

static pir_status set_max_memory(arguments *args, const char *text, pir_error *err) {
    return parse_bytes(text, (size_t)1 << 50, &args->max_memory, err);
}

static pir_status set_runs(arguments *args, const char *text, pir_error *err) {
    return parse_size(text, 1, MAX_RUNS, &args->runs, err);
}

static pir_status set_top(arguments *args, const char *text, pir_error *err) {
    return parse_size(text, 1, MAX_TOP, &args->top, err);
}

static pir_status set_labels(arguments *args, const char *text, pir_error *err) {
    args->labels = text;
    return PIR_OK;
}

static pir_status set_threads(arguments *args, const char *text, pir_error *err) {
    return parse_size(text, 1, PIR_MAX_THREADS, &args->threads, err);
}

static pir_status set_device(arguments *args, const char *text, pir_error *err) {
    args->device = text;
    return PIR_OK;
}

static pir_status add_op_library(arguments *args, const char *text, pir_error *err) {
    args->op_libraries =
        pir_arena_grow(&args->arena, (void *)args->op_libraries, args->op_library_count, sizeof text);
    if (!args->op_libraries) return pir_out_of_memory(err);
    args->op_libraries[args->op_library_count++] = text;
    return PIR_OK;
}

static const command_option options[] = {
    [OPTION_INPUT] = {"--input", "-i", "NAME=FILE", add_input,
                      "an .npy file, a picture or values such as 1,2,3; a lone input needs no NAME="},
    [OPTION_LOD] = {"--lod", NULL, "NAME=0,7,12", add_lod,
                    "cuts an input's rows into sequences; repeat it, outermost level first"},
    [OPTION_SHAPE] = {"--shape", NULL, "NAME=1x3x64x64", add_shape,
                      "the shape of an input that is no .npy file"},
    [OPTION_SIZE] = {"--size", NULL, "WxH", set_picture_size,
                     "resizes a picture (default: the model's size, else its own)"},
    [OPTION_SHORT_SIDE] = {"--short-side", NULL, "N", set_short_side,
                           "scales a picture's shorter side to N, and cuts the size from its middle"},
    [OPTION_ANTIALIAS] = {"--antialias", NULL, NULL, set_antialias,
                          "shrinks a picture as Pillow does, and not as OpenCV does"},
    [OPTION_CHANNELS] = {"--channels", NULL, "ORDER", set_channel_order,
                         "rgb, bgr, grey, rgba or bgra (default: by the model's channels)"},
    [OPTION_SCALE] = {"--scale", NULL, "FACTOR", set_pixel_scale,
                      "multiplies a picture's pixels (default: 1/255, or 1 for integers)"},
    [OPTION_MEAN] = {"--mean", NULL, "A,B,C", set_mean,
                     "is then subtracted, in the order of the channels (default: 0)"},
    [OPTION_STD] = {"--std", NULL, "A,B,C", set_std, "then divides them (default: 1)"},
    [OPTION_TOP] = {"--top", NULL, "K", set_top,
                    "lists the K classes with the highest scores (with --labels: 5)"},
    [OPTION_LABELS] = {"--labels", NULL, "FILE", set_labels, "the names of the classes, one a line"},
    [OPTION_OUTPUT] = {"--output", "-o", "PATH", set_output},
    [OPTION_RUNS] = {"--runs", NULL, "N", set_runs, "how many runs to time after the first (default: 20)"},
    [OPTION_PARAMS] = {"--params", NULL, "PATH", set_params,
                       "the weights' file or folder (default: beside the model)"},
    [OPTION_SECOND_PARAMS] = {"--params2", NULL, "PATH", set_second_params, "the same for the second model"},
    [OPTION_OPS_LIBRARY] = {"--ops-library", NULL, "FILE", add_op_library,
                            "adds the ops of an op library; it may be repeated"},
    [OPTION_DEVICE] = {"--device", NULL, "DEVICE", set_device,
                       "where to run: cpu, cuda[:N], opencl[:N]; see 'pirogue devices'"},
    [OPTION_STRICT] = {"--strict", .help = "fails if an op would have to run on the CPU instead"},
    [OPTION_TF32] = {"--tf32", .help = "lets the device multiply in TF32, which is faster and less exact"},
    [OPTION_TIMEOUT] = {"--timeout", NULL, "SECONDS", set_timeout,
                        "how long to wait for another rank or a server (default: 600)"},
    [OPTION_MAX_MEMORY] = {"--max-memory", NULL, "BYTES", set_max_memory,
                           "the most that a model may hold, such as 2G (default: 90% of the machine's)"},
    [OPTION_DEADLINE] = {"--deadline", NULL, "SECONDS", set_deadline,
                         "fails a run whose loops go on for longer (default: none)"},
    [OPTION_THREADS] = {"--threads", NULL, "N", set_threads,
                        "how many threads to use (default: one for each core)"},
    [OPTION_NO_OPTIMIZE] = {"--no-optimize", .help = "runs op by op as written, on the portable kernels"},
    [OPTION_KEEP_UNKNOWN] = {"--keep-unknown",
                             .help = "carries ops that Pirogue lacks along, instead of failing"},
    [OPTION_CHECK] = {"--check", .help = "then runs both programs, as 'pirogue diff' does"},
    [OPTION_SEED] = {"--seed", NULL, "N", set_seed, "of the inputs that are made up (default: 0)"},
    [OPTION_TOLERANCE] = {"--tolerance", NULL, "T", set_tolerance,
                          "as a share of an output's largest value (default: 0.001)"},
    [OPTION_DOT] = {"--dot", .help = "prints the graph, for Graphviz"},
    [OPTION_JSON] = {"--json", .help = "prints JSON"},
    [OPTION_MARKDOWN] = {"--markdown", .help = "prints a Markdown table"},
    [OPTION_HELP] = {"--help", "-h", .help = "shows this text"},
};

const char *first_option_among(uint64_t bits) {
    return options[__builtin_ctzll(bits)].name;
}

static bool takes(const command *cmd, size_t id) {
    return (cmd->options | TAKES(HELP)) >> id & 1;
}

static bool spells(const char *word, size_t length, const char *name) {
    return name && strlen(name) == length && strncmp(word, name, length) == 0;
}

static bool names(const command_option *o, const char *word, size_t length) {
    return spells(word, length, o->name) || spells(word, length, o->short_name);
}

static const command_option *find_option(const command *cmd, const char *word, size_t length,
                                         arguments *args) {
    for (size_t i = 0; i < cmd->own_option_count; i++)
        if (names(&cmd->own_options[i], word, length)) return &cmd->own_options[i];
    for (size_t i = 0; i < cmd->remote_option_count; i++)
        if (names(&cmd->remote_options[i], word, length)) return &cmd->remote_options[i];
    for (size_t id = 0; id < PIR_COUNT(options); id++) {
        if (!takes(cmd, id) || !names(&options[id], word, length)) continue;
        args->given |= UINT64_C(1) << id;
        return &options[id];
    }
    return NULL;
}

/* Moves `*argv` to the option's last word. */
static pir_status parse_option(const command *cmd, char ***argv, arguments *args,
                               const command_option **found, pir_error *err) {
    const char *word = **argv, *value = NULL;
    size_t length = strcspn(word, "=");
    const command_option *o = *found = find_option(cmd, word, length, args);
    PIR_REQUIRE(err, o, "%s has no option '%.*s'", cmd->name, (int)length, word);
    PIR_REQUIRE(err, o->value || !word[length], "%s takes no value", o->name);
    if (o->value) {
        value = word[length] ? word + length + 1 : *++*argv;
        bool is_next_option = !word[length] && value && strncmp(value, "--", 2) == 0;
        PIR_REQUIRE(err, value && *value && !is_next_option, "%.*s needs a value", (int)length, word);
    }
    if (o->set) PIR_TRY(err, o->set(args, value, err), "%s", o->name);
    return PIR_OK;
}

static bool takes_several_values(const command_option *o) {
    return o == &options[OPTION_INPUT] || o == &options[OPTION_LOD] || o == &options[OPTION_SHAPE];
}

pir_status parse_arguments(const command *cmd, char **argv, arguments *args, pir_error *err) {
    const command_option *last = NULL;
    args->own = pir_arena_alloc(&args->arena, 1, cmd->own_size);
    if (!args->own) return pir_out_of_memory(err);
    for (bool options_ended = false; *argv && !GIVEN(args, HELP); argv++) {
        if (!options_ended && strcmp(*argv, "--") == 0)
            options_ended = true;
        else if (!options_ended && **argv == '-')
            PIR_CHECK(parse_option(cmd, &argv, args, &last, err));
        else if (!args->operand && !cmd->takes_no_operand)
            args->operand = *argv;
        else if (cmd->takes_second_operand && !args->second_operand)
            args->second_operand = *argv;
        else if (takes_several_values(last))
            PIR_TRY(err, last->set(args, *argv, err), "%s", last->name);
        else
            return pir_fail(err, PIR_INVALID, "unexpected argument '%s'", *argv);
    }
    if (GIVEN(args, HELP)) return PIR_OK;
    PIR_REQUIRE(err, args->operand || cmd->operand_is_optional || cmd->takes_no_operand, "%s needs a MODEL",
                cmd->name);
    PIR_REQUIRE(err, args->second_operand || !cmd->takes_second_operand, "%s needs two models", cmd->name);
    PIR_REQUIRE(err, args->output || !GIVEN(args, CHECK), "--check needs -o, for the file to check");
    PIR_REQUIRE(err, !GIVEN(args, JSON) || !GIVEN(args, DOT), "give --json or --dot, not both");
    PIR_REQUIRE(err, !GIVEN(args, JSON) || !GIVEN(args, MARKDOWN), "give --json or --markdown, not both");
    return cmd->check ? cmd->check(args, err) : PIR_OK;
}

static void print_option(pir_text *out, command_option o) {
    enum { HELP_COLUMN = 26 };
    size_t start = out->length;
    pir_text_printf(out, "  %s%s%s %s", o.short_name ? o.short_name : "  ", o.short_name ? ", " : "  ",
                    o.name, o.value ? o.value : "");
    int room = HELP_COLUMN - (int)(out->length - start);
    pir_text_printf(out, "%s%*s%s\n", room > 0 ? "" : "\n", room > 0 ? room : HELP_COLUMN, "", o.help);
}

void print_command_help(const command *cmd, pir_text *out) {
    pir_text_printf(out, "Usage: pirogue %s %s\n\n%s\n", cmd->name, cmd->synopsis, cmd->description);
    if (!cmd->operand_is_optional && !cmd->takes_no_operand)
        pir_text_put(out, "MODEL is a program's file, its prefix or its folder.\n");
    pir_text_put(out, "\nOptions:\n");
    for (size_t i = 0; i < cmd->own_option_count; i++) print_option(out, cmd->own_options[i]);
    for (size_t i = 0; i < cmd->remote_option_count; i++) print_option(out, cmd->remote_options[i]);
    for (size_t id = 0; id < PIR_COUNT(options); id++) {
        command_option o = options[id];
        if (id == OPTION_OUTPUT) {
            o.value = cmd->output_value;
            o.help = cmd->output_help;
        }
        if (takes(cmd, id)) print_option(out, o);
    }

    pir_text_printf(out, "\nExample:\n  pirogue %s %s\n", cmd->name, cmd->example);
}

pir_status make_options(const arguments *args, pir_options **made, pir_error *err) {
    PIR_CHECK(pir_options_create(made, err));
    PIR_CHECK(pir_options_set_device(*made, args->device, err));
    pir_options_set_strict(*made, GIVEN(args, STRICT));
    pir_options_set_tf32(*made, GIVEN(args, TF32));
    pir_options_set_comm(*made, args->comm);
    pir_options_set_timeout(*made, args->timeout);
    pir_options_set_max_memory(*made, args->max_memory);
    pir_options_set_deadline(*made, args->deadline);
    pir_options_set_threads(*made, args->threads);
    pir_options_set_optimize(*made, !GIVEN(args, NO_OPTIMIZE));
    pir_options_set_keep_unknown(*made, GIVEN(args, KEEP_UNKNOWN));
    for (size_t i = 0; i < args->op_library_count; i++)
        PIR_CHECK(pir_options_add_op_library(*made, args->op_libraries[i], err));
    return args->params ? pir_options_set_params(*made, args->params, err) : PIR_OK;
}
