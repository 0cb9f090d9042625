#include "cli/labels.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/utf8.h"
#include "cli/print.h"
#include "translator/format.h"

enum { MAX_LABELS_BYTES = 1 << 26 };

#define SPACES " \t"

static char *trimmed(char *line) {
    line += pir_bom_size(line);
    size_t length = strlen(line);
    while (length && strchr(SPACES, line[length - 1])) line[--length] = '\0';
    return line + strspn(line, SPACES);
}

static pir_status split_lines(char *text, pir_arena *arena, labels *l, pir_error *err) {
    char *rest;
    for (char *line = strtok_r(text, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        if (!*(line = trimmed(line))) continue;
        if (!(l->names = pir_arena_grow(arena, l->names, l->count, sizeof *l->names)))
            return pir_out_of_memory(err);
        l->names[l->count++] = line;
    }
    PIR_REQUIRE(err, l->count, "%s has no labels; it needs one a line", l->path);
    return PIR_OK;
}

/* Of a line such as "7 cat", "7: cat" or "7,cat". NULL for any other. */
static const char *name_after_number(const char *line, size_t *number) {
    char *end;
    if (!isdigit((unsigned char)*line)) return NULL;
    *number = strtoul(line, &end, 10);
    const char *name = end + strspn(end, SPACES);
    if (*name && strchr(":,;", *name)) name += 1 + strspn(name + 1, SPACES);
    return name > end && *name ? name : NULL;
}

static pir_status follow_numbers(labels *l, pir_arena *arena, pir_error *err) {
    const char **by_number = PIR_NEW(arena, const char *, l->count);
    if (!by_number) return pir_out_of_memory(err);
    for (size_t i = 0, number; i < l->count; i++) {
        const char *name = name_after_number(l->names[i], &number);
        if (!name || number >= l->count || by_number[number]) return PIR_OK;
        by_number[number] = name;
    }
    l->names = by_number;
    return PIR_OK;
}

pir_status load_labels(const char *path, pir_arena *arena, labels *loaded, pir_error *err) {
    char *bytes;
    size_t size;
    *loaded = (labels){path};
    PIR_CHECK(pir_file_read(path, MAX_LABELS_BYTES, &bytes, &size, err));
    char *text = pir_arena_substring(arena, bytes, size);
    pir_status encoding = strlen(bytes) == size ? check_utf8(bytes) : PIR_INVALID;
    pir_free(bytes);
    if (!text || encoding == PIR_NO_MEMORY) return pir_out_of_memory(err);
    PIR_REQUIRE(err, encoding == PIR_OK, "%s is not in the encoding UTF-8; save it as that", path);
    const char *stand_in = pir_format_stand_in(text);
    PIR_REQUIRE(err, !stand_in, "%s has no labels: it is %s", path, stand_in);
    PIR_CHECK(split_lines(text, arena, loaded, err));
    return follow_numbers(loaded, arena, err);
}
