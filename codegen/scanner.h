/* Reads the small grammars inside YAML scalars. White space between tokens is skipped. */
#ifndef PIR_CODEGEN_SCANNER_H
#define PIR_CODEGEN_SCANNER_H

#include "codegen/document.h"

typedef struct {
    const node *node;
    const char *at;
    pir_arena *arena;
} scanner;

typedef LIST(word) words;

typedef struct {
    word from, to;
} pair;
typedef LIST(pair) pairs;

scanner scan(const node *scalar);
/* The place of the next token. */
word here(scanner *s);
bool at_end(scanner *s);
/* Takes `token` if it is next. One that ends in a letter must be a whole word. */
bool accept(scanner *s, const char *token);
void expect(scanner *s, const char *token);
void expect_end(scanner *s);
_Noreturn void unexpected(scanner *s, const char *wanted);
/* Takes the characters up to the next white space or one of `stops`: at least one. */
word scan_until(scanner *s, const char *stops, const char *what);
/* A C identifier. */
word scan_name(scanner *s, const char *what);
/* Passes over text up to the `close` that matches an opening bracket just taken. */
void skip_bracketed(scanner *s, char open, char close);

/* A scalar that is one identifier. */
word read_name(const node *value, const char *what);
/* `a, b` or `[a, b]`. Here and below, NULL is an empty list. */
words read_words(const node *value);
/* `(a -> b), (c -> d)`, `(a -> b, c -> d)`, or a list of those. */
pairs read_pairs(const node *value);

#endif
