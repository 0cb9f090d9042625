/* Python's pickles, protocols 2 to 4, read as data. A call is only written down: nothing is executed. */
#ifndef PIR_TRANSLATOR_PICKLE_H
#define PIR_TRANSLATOR_PICKLE_H

#include <stdint.h>

#include "base/arena.h"

typedef enum {
    PIR_PICKLED_OTHER,   /* None, a float or a huge integer */
    PIR_PICKLED_INTEGER, /* or a bool */
    PIR_PICKLED_TEXT,    /* UTF-8 */
    PIR_PICKLED_BYTES,
    PIR_PICKLED_TUPLE, /* or a list */
    PIR_PICKLED_DICT,  /* its items are keys and values in turn */
    PIR_PICKLED_NAME,  /* of one of the constructors below */
    PIR_PICKLED_CALL,
} pir_pickled_kind;

/* All that paddle.save refers to. A file that names anything else is refused. */
typedef enum {
    PIR_PICKLED_ARRAY, /* numpy's _reconstruct; its state has the content */
    PIR_PICKLED_DTYPE,
    PIR_PICKLED_LATIN1,     /* _codecs.encode, by which protocol 2 spells bytes */
    PIR_PICKLED_MAKE_TUPLE, /* around a (name, array) pair */
    PIR_PICKLED_LOOK_UP,    /* eval("data", {"data": array}) */
    PIR_PICKLED_ORDERED_DICT,
    PIR_PICKLED_IGNORED,
} pir_pickled_constructor;

/* Objects may be shared, and may even hold themselves. */
typedef struct pir_pickled {
    pir_pickled_kind kind;
    pir_pickled_constructor constructor; /* of a name or a call */
    int64_t integer;
    const char *bytes; /* in the file, with no terminating zero */
    size_t size;
    struct pir_pickled **items; /* of a call: its arguments */
    size_t count;
    const struct pir_pickled *state; /* of a call, or NULL */
} pir_pickled;

pir_status pir_pickle_read(const char *bytes, size_t size, pir_arena *arena, const pir_pickled **root,
                           pir_error *err);

#endif
