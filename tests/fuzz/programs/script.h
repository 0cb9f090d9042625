/* An input of the targets that run programs: some lines that start with '#', and then a program as PIR or
 * protobuf text.
 *
 *     #: 3 1 0 2 5            the settings, in the order of their struct
 *     #x 7 -1 0.5 | 0 1 3     the elements of input or parameter x, repeated to fill it, and its LoD
 *
 * Other inputs and parameters get seeded content. */
#ifndef PIR_TESTS_FUZZ_PROGRAMS_SCRIPT_H
#define PIR_TESTS_FUZZ_PROGRAMS_SCRIPT_H

#include "dialect/ir.h"

typedef struct {
    uint64_t isa, threads;
    uint64_t unfetched; /* bit i: the i-th result that nothing reads stays unread */
    uint64_t sizes[2];  /* of free dimensions, in the first run and in the second */
} settings;

typedef struct {
    const char *header, *program; /* one text, which ends in a zero */
    settings settings;
} script;

/* A copy of a fuzzer's input that ends in a zero, for `free`. */
char *text_of_input(const uint8_t *data, size_t size);
script read_script(const char *text);
const char *next_line(const char *line);
/* Replaces the first of `numbers` with those on the header's line about `name`. */
void read_numbers(const script *s, const char *name, uint64_t *numbers, size_t count);
/* Loads the program, gives its parameters values, and fetches what nothing reads. NULL if it is refused. */
pir_program *load_script(const script *s);
/* Free dimensions get `size`. NULL if that would be too large to be quick. */
pir_tensor *make_tensor(const script *s, const char *name, pir_type type, uint64_t size, bool has_lod);

#endif
