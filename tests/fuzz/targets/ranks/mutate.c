/* The edits that are about ranks. */
#include "tests/fuzz/programs/mutate.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "tests/fuzz/support/fuzzer.h"

static const char *any_placement(draft *d) {
    static const char *const placements[] = {"R",  "R", "S0", "S0",   "S0",   "S1",   "S1",    "S2",
                                             "S3", "P", "P",  "Pavg", "Pmax", "Pmin", "Pprod", "Pany"};
    return ANY_OF(d, placements);
}

static size_t placement_at(const char *text, size_t at) {
    size_t length = at && strchr(" ,\"", text[at - 1]) && strchr("RSP", text[at]) ? word_at(text, at) : 0;
    return length && (length == 1 || text[at + 1] < 'A' || text[at + 1] > 'Z') && text[at + length] != '('
               ? length
               : 0;
}

static void change_placement(draft *d) {
    place p = pick(d, placement_at);
    if (p.length) replace(d, p, any_placement(d));
}

static void add_sharding(draft *d) {
    static const char *const meshes[] = {"2",   "2",   "2",   "3",           "4",   "2:1,0", "2:2,3",
                                         "1:1", "2x2", "2x2", "2x2:3,1,0,2", "1x2", "2x1x2"};
    const char *mesh = ANY_OF(d, meshes);
    size_t results = 1;
    for (const char *at = d->text; (at = strstr(at + 1, "= \""));) results++;
    char line[128];
    int length = snprintf(line, sizeof line, "#%c %zu %s %s", "=>"[below(d, 2)], below(d, results), mesh,
                          any_placement(d));
    for (const char *at = mesh; (at = strchr(at + 1, 'x'));)
        length += snprintf(line + length, sizeof line - (size_t)length, ",%s", any_placement(d));
    snprintf(line + length, sizeof line - (size_t)length, "\n");
    replace(d, (place){0}, line);
}

static void make_ranks_differ(draft *d) {
    place p = pick(d, number_at);
    if (p.length) replace(d, p, below(d, 2) ? "$0" : "$1");
}

static void edit_for_ranks(draft *d) {
    static void (*const edits[])(draft *) = {change_placement, change_placement, add_sharding, add_sharding,
                                             make_ranks_differ};
    if (d->length) ANY_OF(d, edits)(d);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    return mutate_script(data, size, room, seed, edit_for_ranks);
}
