#include "tests/fuzz/programs/edit.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "kernels/cpu/random.h"

static bool is_in_word(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (is_in_word(text[length])) length++;
    return length;
}

/* Within a type such as 2x3xf32, each dimension and the dtype start anew. */
static bool starts_token(const char *text, size_t at) {
    if (at >= 2 && text[at - 1] == 'x' && (isdigit((unsigned char)text[at - 2]) || text[at - 2] == '*'))
        return true;
    return at == 0 || !(is_in_word(text[at - 1]) || strchr("%.-+", text[at - 1]));
}

size_t number_at(const char *text, size_t at) {
    size_t sign = text[at] == '-';
    if (!isdigit((unsigned char)text[at + sign]) || !starts_token(text, at)) return 0;
    return sign + strspn(text + at + sign, "0123456789.e+-");
}

size_t dimension_at(const char *text, size_t at) {
    size_t length = number_at(text, at);
    return text[at + length] == 'x' ? length : 0;
}

size_t word_at(const char *text, size_t at) {
    return isalpha((unsigned char)text[at]) && starts_token(text, at) ? word_length(text + at) : 0;
}

size_t value_at(const char *text, size_t at) {
    return text[at] == '%' ? 1 + word_length(text + at + 1) : 0;
}

size_t string_at(const char *text, size_t at) {
    size_t length =
        text[at] == '"' && at && strchr(" :[,", text[at - 1]) ? strcspn(text + at + 1, "\"\n") : 0;
    return length && text[at + 1 + length] == '"' ? length + 2 : 0;
}

size_t line_at(const char *text, size_t at) {
    size_t length = at == 0 || text[at - 1] == '\n' ? strcspn(text + at, "\n") : 0;
    return length ? length + (text[at + length] == '\n') : 0;
}

size_t below(draft *d, size_t limit) {
    return (size_t)(pir_random_bits(&d->random) % limit);
}

void start_draft(draft *d, const uint8_t *data, size_t size, size_t room, unsigned seed) {
    d->room = room < LONGEST_SCRIPT ? room : LONGEST_SCRIPT;
    d->length = strnlen((const char *)data, size < d->room ? size : d->room);
    memcpy(d->text, data, d->length);
    d->text[d->length] = '\0';
    d->random = seed;
}

place pick(draft *d, matcher *match) {
    place picked = {0};
    for (size_t at = 0, seen = 0; at < d->length;) {
        size_t length = match(d->text, at);
        if (length && below(d, ++seen) == 0) picked = (place){at, length};
        at += length ? length : 1;
    }
    return picked;
}

bool is_spelt(const draft *d, place p, const char *text) {
    return strlen(text) == p.length && strncmp(d->text + p.at, text, p.length) == 0;
}

void replace(draft *d, place p, const char *text) {
    size_t length = strlen(text);
    if (d->length - p.length + length > d->room) return;
    memmove(d->text + p.at + length, d->text + p.at + p.length, d->length + 1 - p.at - p.length);
    memcpy(d->text + p.at, text, length); /* NOLINT(bugprone-not-null-terminated-result) */
    d->length += length - p.length;
}

void replace_all(draft *d, matcher *match, place p, const char *text) {
    excerpt old = excerpt_of(d, p);
    for (size_t at = d->length; p.length && at-- > 0;) {
        place next = {at, d->text[at] == *old.text ? match(d->text, at) : 0};
        if (is_spelt(d, next, old.text)) replace(d, next, text);
    }
}

excerpt excerpt_of(const draft *d, place p) {
    excerpt copy;
    snprintf(copy.text, sizeof copy.text, "%.*s", (int)p.length, d->text + p.at);
    return copy;
}
