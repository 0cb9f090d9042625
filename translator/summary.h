/* What a program file holds, told without translating it. */
#ifndef PIR_TRANSLATOR_SUMMARY_H
#define PIR_TRANSLATOR_SUMMARY_H

#include "base/arena.h"
#include "base/type.h"
#include "pirogue/options.h"

typedef struct {
    const char *name;
    pir_type type; /* as declared; the dtype is PIR_UNDEFINED if it is not */
    int lod_level;
} pir_summary_port;

typedef struct {
    const char *name; /* as the file spells it */
    size_t count;
    bool supported; /* it has a translation */
} pir_summary_op;

typedef struct {
    size_t count;
    uint64_t bytes;      /* of their elements: as loaded, else as declared */
    const char *path;    /* the file or folder that has them; NULL if none was found */
    const char *problem; /* why what is at `path` does not load, or NULL */
} pir_summary_weights;

typedef struct {
    pir_arena arena;
    const char *path;    /* of the program's file */
    const char *format;  /* such as "legacy protobuf" */
    const char *version; /* such as "2.4.2"; NULL if the file does not say */
    size_t block_count, op_count;

    pir_summary_port *inputs, *outputs; /* in column order */
    size_t input_count, output_count;
    pir_summary_op *ops; /* the most used first, then by name */
    size_t op_kind_count;
    pir_summary_weights weights;
} pir_summary;

/* `path` and `options` are as for pir_program_load. Release the summary even after a failure. */
pir_status pir_summary_read(const char *path, const pir_options *options, pir_summary *summary,
                            pir_error *err);
void pir_summary_release(pir_summary *summary);

#endif
