/* A script that is being mutated, and the places in it that edits go for. */
#ifndef PIR_TESTS_FUZZ_PROGRAMS_EDIT_H
#define PIR_TESTS_FUZZ_PROGRAMS_EDIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LONGEST_SCRIPT = 1 << 15 };

typedef struct {
    char text[LONGEST_SCRIPT + 1];
    size_t length, room;
    uint64_t random;
} draft;

/* A length of 0 is no place. */
typedef struct {
    size_t at, length;
} place;

/* The length of the thing of some kind that starts at `at`, or 0. */
typedef size_t matcher(const char *text, size_t at);
matcher number_at, dimension_at, word_at, value_at, string_at, line_at;

size_t below(draft *d, size_t limit);
#define ANY_OF(d, items) ((items)[below((d), sizeof(items) / sizeof(items)[0])])

void start_draft(draft *d, const uint8_t *data, size_t size, size_t room, unsigned seed);
place pick(draft *d, matcher *match);
bool is_spelt(const draft *d, place p, const char *text);

/* These leave out what there is no room for. `text` is not part of the draft. */
void replace(draft *d, place p, const char *text);
/* At each match that is spelt as `p` is. */
void replace_all(draft *d, matcher *match, place p, const char *text);

/* A copy that lasts to the end of the full expression, and is cut if it is long. */
typedef struct {
    char text[1024];
} excerpt;
excerpt excerpt_of(const draft *d, place p);

#endif
