/* A YAML file as a tree whose every character can be traced to a line and column. */
#ifndef PIR_CODEGEN_DOCUMENT_H
#define PIR_CODEGEN_DOCUMENT_H

#include "codegen/support.h"

typedef struct {
    const char *path, *text;
    pir_arena *arena;
    bool lenient; /* it may be one of Paddle's files, which repeat keys and name things that are not there */
} source;

typedef enum { NODE_SCALAR, NODE_SEQUENCE, NODE_MAPPING } node_kind;

typedef struct node node;
struct node {
    node_kind kind;
    const source *source;
    size_t line, column;      /* from 0 */
    const char *text;         /* of a scalar */
    LIST(const node *) items; /* a mapping's keys and values take turns */
};

/* A piece of a scalar. */
typedef struct {
    const char *text;
    const node *node;
    size_t offset;
} word;

/* The file's entries: a sequence, which may be empty. */
const node *read_document(pir_arena *arena, const char *path, bool lenient);

/* Dies with "FILE:LINE:COLUMN: error: " and the message. */
_Noreturn void mistake(word where, const char *format, ...) PIR_PRINTF(2);
/* "FILE:LINE:COLUMN". */
const char *position_of(word where);
word start_of(const node *where);

/* These give the node back if it is of that kind. */
const node *expect_scalar(const node *value);
const node *expect_sequence(const node *value);
const node *expect_mapping(const node *value);
/* Checks that a mapping has no other keys. Here and below, an absent mapping (NULL) counts as empty. */
void expect_keys(const node *mapping, const char *const *keys);
/* The last value of a key, or NULL. */
const node *lookup(const node *mapping, const char *key);
const node *require(const node *mapping, const char *key);
/* The index of `name` among `choices`. `what` is for the message. */
int choose(word name, const char *const *choices, const char *what);
bool flag(const node *mapping, const char *key, bool otherwise);

static inline size_t item_count(const node *collection) {
    return collection ? collection->items.count : 0;
}

#endif
