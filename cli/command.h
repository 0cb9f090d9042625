/* Subcommands, and the options that they share. */
#ifndef PIR_CLI_COMMAND_H
#define PIR_CLI_COMMAND_H

#include <stdint.h>

#include "base/arena.h"
#include "base/text.h"
#include "base/type.h"
#include "cli/input/picture_options.h"
#include "pirogue/options.h"

typedef enum {
    OPTION_INPUT,
    OPTION_LOD,
    OPTION_SHAPE,
    OPTION_SIZE,
    OPTION_SHORT_SIDE,
    OPTION_ANTIALIAS,
    OPTION_CHANNELS,
    OPTION_SCALE,
    OPTION_MEAN,
    OPTION_STD,
    OPTION_TOP,
    OPTION_LABELS,
    OPTION_OUTPUT,
    OPTION_RUNS,
    OPTION_PARAMS,
    OPTION_SECOND_PARAMS,
    OPTION_OPS_LIBRARY,
    OPTION_DEVICE,
    OPTION_STRICT,
    OPTION_TF32,
    OPTION_THREADS,
    OPTION_TIMEOUT,
    OPTION_MAX_MEMORY,
    OPTION_DEADLINE,
    OPTION_NO_OPTIMIZE,
    OPTION_KEEP_UNKNOWN,
    OPTION_CHECK,
    OPTION_SEED,
    OPTION_TOLERANCE,
    OPTION_JSON,
    OPTION_DOT,
    OPTION_MARKDOWN,
    OPTION_HELP,
} option_id;

#define TAKES(option) (UINT64_C(1) << OPTION_##option)
/* The options of every command that runs a model. */
#define TAKES_RUN_OPTIONS                                                                             \
    (TAKES(INPUT) | TAKES(LOD) | TAKES(PARAMS) | TAKES(OPS_LIBRARY) | TAKES(DEVICE) | TAKES(STRICT) | \
     TAKES(TF32) | TAKES(THREADS) | TAKES(MAX_MEMORY) | TAKES(DEADLINE) | TAKES(NO_OPTIMIZE) | TAKES(JSON))
#define TAKES_PICTURE_OPTIONS                                                                            \
    (TAKES(SIZE) | TAKES(SHORT_SIDE) | TAKES(ANTIALIAS) | TAKES(CHANNELS) | TAKES(SCALE) | TAKES(MEAN) | \
     TAKES(STD))

/* In each, a NULL name means the model's only input. */
typedef struct {
    const char *name, *path;
} input_argument;

typedef struct {
    const char *name;
    int64_t *offsets;
    size_t count;
} lod_argument;

typedef struct {
    const char *name;
    pir_type type; /* without a dtype */
} shape_argument;

/* What is not given is zero. */
typedef struct arguments {
    pir_arena arena;
    uint64_t given;      /* a bit for each option, as TAKES makes them */
    const char *operand; /* the first word that is no option, such as the model */
    const char *second_operand;
    const char *output, *params, *second_params, *device, *labels;
    uint64_t seed;
    const char **op_libraries;
    size_t op_library_count;
    double tolerance, timeout, deadline;
    size_t threads, max_memory, runs, top;
    picture_options picture;
    input_argument *inputs;
    lod_argument *lods;
    shape_argument *shapes;
    size_t input_count, lod_count, shape_count;
    void *own;                       /* what the command's own options set: `own_size` bytes */
    struct remote_arguments *remote; /* NULL unless one of the command's `remote_options` is given */
    pir_comm *comm;                  /* of a command that joins its job */
    bool output_is_per_rank;         /* -o has {rank} in it */
} arguments;

#define GIVEN(args, option) (((args)->given & TAKES(option)) != 0)

typedef struct {
    const char *name, *short_name;
    const char *value; /* its name in the help; NULL if the option takes none, and `set` gets NULL */
    pir_status (*set)(arguments *args, const char *text, pir_error *err);
    const char *help;
} command_option;

typedef struct {
    const char *name;
    const char *summary;     /* one line, for the list of commands */
    const char *synopsis;    /* what follows the name */
    const char *description; /* for --help */
    const char *example;     /* what follows the name */
    uint64_t options;        /* of those that commands share */
    const command_option *own_options;
    size_t own_option_count, own_size;
    const command_option *remote_options; /* for running part of a model on a worker */
    size_t remote_option_count;
    /* Optional: refuses, as wrong usage, options that are missing or do not go together. */
    pir_status (*check)(arguments *args, pir_error *err);
    bool joins_job;                         /* under mpirun, the ranks work together */
    const char *output_value, *output_help; /* what -o means here */
    bool takes_no_operand, operand_is_optional, takes_second_operand;
    /* What it puts in `out` goes to standard output, even if it then fails. */
    pir_status (*run)(arguments *args, pir_text *out, pir_error *err);
} command;

extern const command inspect_command, translate_command, run_command, bench_command, diff_command,
    train_command, serve_command, reshard_command, devices_command, ops_command, needs_command;

/* For the options' `set`. */
pir_status parse_number(const char *text, int64_t least, int64_t most, int64_t *number, pir_error *err);
pir_status parse_size(const char *text, int64_t least, int64_t most, size_t *size, pir_error *err);
pir_status parse_seed(const char *text, uint64_t *seed, pir_error *err);
pir_status parse_seconds(const char *text, double *seconds, pir_error *err);
/* A number above 0 and at most `most`, with an optional K, M, G or T, which are powers of 1,024. */
pir_status parse_bytes(const char *text, size_t most, size_t *bytes, pir_error *err);

/* The name of one of some options, which are bits as TAKES makes them. */
const char *first_option_among(uint64_t bits);

/* `argv` starts after the command's name and ends with NULL. PIR_INVALID means wrong usage. */
pir_status parse_arguments(const command *cmd, char **argv, arguments *args, pir_error *err);
void print_command_help(const command *cmd, pir_text *out);
/* The library's options, as the arguments set them. Free them even after a failure. */
pir_status make_options(const arguments *args, pir_options **made, pir_error *err);

#endif
