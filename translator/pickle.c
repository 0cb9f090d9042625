#include "translator/pickle.h"

#include <stdbool.h>
#include <string.h>

#include "base/memory.h"

typedef struct {
    const unsigned char *at, *end;
    pir_arena *arena;
    pir_buffer stack; /* of objects; NULL is a mark */
    size_t depth;
    pir_pickled **memo;
    size_t memo_count;
    pir_error *err;
} machine;

#define DAMAGED "the pickle is damaged"

static pir_status take(machine *m, uint64_t size, const char **bytes) {
    PIR_REQUIRE(m->err, size <= (size_t)(m->end - m->at),
                "the pickle is truncated; copy or download it again");
    *bytes = (const char *)m->at;
    m->at += size;
    return PIR_OK;
}

static pir_status take_number(machine *m, size_t width, uint64_t *number) {
    const char *bytes;
    PIR_CHECK(take(m, width, &bytes));
    *number = 0;
    for (size_t i = width; i-- > 0;) *number = *number << 8 | (unsigned char)bytes[i];
    return PIR_OK;
}

static pir_pickled **stack_of(const machine *m) {
    return m->stack.data;
}

static pir_status push(machine *m, pir_pickled *object) {
    if (!pir_buffer_reserve(&m->stack, (m->depth + 1) * sizeof(void *), m->depth * sizeof(void *)))
        return pir_out_of_memory(m->err);
    stack_of(m)[m->depth++] = object;
    return PIR_OK;
}

static pir_status push_new(machine *m, pir_pickled object) {
    pir_pickled *kept = pir_arena_copy(m->arena, &object, 1, sizeof object);
    return kept ? push(m, kept) : pir_out_of_memory(m->err);
}

/* Gives the top `count` objects, which stay where they are until the next push. */
static pir_status pop(machine *m, size_t count, pir_pickled ***objects) {
    PIR_REQUIRE(m->err, m->depth && count <= m->depth, DAMAGED);
    m->depth -= count;
    *objects = stack_of(m) + m->depth;
    for (size_t i = 0; i < count; i++) PIR_REQUIRE(m->err, (*objects)[i], DAMAGED);
    return PIR_OK;
}

static pir_status top(machine *m, pir_pickled **object) {
    PIR_REQUIRE(m->err, m->depth && stack_of(m)[m->depth - 1], DAMAGED);
    *object = stack_of(m)[m->depth - 1];
    return PIR_OK;
}

#define TO_MARK SIZE_MAX

static pir_status pop_items(machine *m, size_t *count, pir_pickled ***objects) {
    if (*count != TO_MARK) return pop(m, *count, objects);
    for (*count = 0; *count < m->depth && stack_of(m)[m->depth - 1 - *count];) ++*count;
    PIR_REQUIRE(m->err, *count < m->depth, DAMAGED);
    PIR_CHECK(pop(m, *count, objects));
    m->depth--;
    return PIR_OK;
}

static pir_status append(machine *m, pir_pickled *container, pir_pickled *const *items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        container->items = pir_arena_grow(m->arena, container->items, container->count, sizeof(void *));
        if (!container->items) return pir_out_of_memory(m->err);
        container->items[container->count++] = items[i];
    }
    return PIR_OK;
}

static pir_status make_tuple(machine *m, size_t count) {
    pir_pickled **items, tuple = {.kind = PIR_PICKLED_TUPLE};
    PIR_CHECK(pop_items(m, &count, &items));
    PIR_CHECK(append(m, &tuple, items, count));
    return push_new(m, tuple);
}

static pir_status extend(machine *m, pir_pickled_kind kind, size_t count) {
    pir_pickled **items, *container;
    PIR_CHECK(pop_items(m, &count, &items));
    PIR_CHECK(top(m, &container));
    PIR_REQUIRE(m->err, container->kind == kind && (kind != PIR_PICKLED_DICT || count % 2 == 0), DAMAGED);
    return append(m, container, items, count);
}

static pir_status read_sized(machine *m, pir_pickled_kind kind, size_t width) {
    uint64_t size;
    const char *bytes;
    PIR_CHECK(take_number(m, width, &size));
    PIR_CHECK(take(m, size, &bytes));
    return push_new(m, (pir_pickled){.kind = kind, .bytes = bytes, .size = (size_t)size});
}

static pir_status read_integer(machine *m, size_t width, bool is_signed) {
    uint64_t bits;
    PIR_CHECK(take_number(m, width, &bits));
    if (is_signed && width && width < sizeof bits && bits >> (8 * width - 1)) bits |= UINT64_MAX << 8 * width;
    return push_new(m, (pir_pickled){.kind = width <= sizeof bits ? PIR_PICKLED_INTEGER : PIR_PICKLED_OTHER,
                                     .integer = (int64_t)bits});
}

static bool spells(const pir_pickled *text, const char *expected) {
    return text->kind == PIR_PICKLED_TEXT && text->size == strlen(expected) &&
           memcmp(text->bytes, expected, text->size) == 0;
}

static pir_status push_name(machine *m, const pir_pickled *module, const pir_pickled *name) {
    static const struct {
        const char *module, *other_module,
            *name; /* NumPy 2 and Python 2 each spell some modules differently */
        pir_pickled_constructor constructor;
    } known[] = {
        {"numpy.core.multiarray", "numpy._core.multiarray", "_reconstruct", PIR_PICKLED_ARRAY},
        {"numpy.core.multiarray", "numpy._core.multiarray", "scalar", PIR_PICKLED_IGNORED},
        {"numpy", "numpy", "ndarray", PIR_PICKLED_IGNORED},
        {"numpy", "numpy", "dtype", PIR_PICKLED_DTYPE},
        {"_codecs", "_codecs", "encode", PIR_PICKLED_LATIN1},
        {"collections", "collections", "OrderedDict", PIR_PICKLED_ORDERED_DICT},
        {"builtins", "__builtin__", "bytes", PIR_PICKLED_IGNORED},
        {"builtins", "__builtin__", "tuple", PIR_PICKLED_MAKE_TUPLE},
        {"builtins", "__builtin__", "eval", PIR_PICKLED_LOOK_UP},
    };
    enum { SHOWN = 100 };
    PIR_REQUIRE(m->err, module->kind == PIR_PICKLED_TEXT && name->kind == PIR_PICKLED_TEXT, DAMAGED);
    for (size_t i = 0; i < PIR_COUNT(known); i++)
        if ((spells(module, known[i].module) || spells(module, known[i].other_module)) &&
            spells(name, known[i].name))
            return push_new(m, (pir_pickled){.kind = PIR_PICKLED_NAME, .constructor = known[i].constructor});
    return pir_fail(m->err, PIR_UNSUPPORTED,
                    "the pickle asks for %.*s.%.*s, which weights do not need; nothing was executed",
                    (int)(module->size < SHOWN ? module->size : SHOWN), module->bytes,
                    (int)(name->size < SHOWN ? name->size : SHOWN), name->bytes);
}

static pir_status read_global(machine *m) {
    pir_pickled lines[2];
    for (size_t i = 0; i < 2; i++) {
        const unsigned char *newline = memchr(m->at, '\n', (size_t)(m->end - m->at));
        lines[i] =
            (pir_pickled){.kind = PIR_PICKLED_TEXT, .size = (size_t)((newline ? newline : m->end) - m->at)};
        PIR_CHECK(take(m, lines[i].size + 1, &lines[i].bytes));
    }
    return push_name(m, &lines[0], &lines[1]);
}

static pir_status note_call(machine *m) {
    pir_pickled **top_two;
    PIR_CHECK(pop(m, 2, &top_two));
    const pir_pickled *callee = top_two[0], *arguments = top_two[1];
    PIR_REQUIRE(m->err, callee->kind == PIR_PICKLED_NAME && arguments->kind == PIR_PICKLED_TUPLE, DAMAGED);
    if (callee->constructor == PIR_PICKLED_ORDERED_DICT)
        return push_new(m, (pir_pickled){.kind = PIR_PICKLED_DICT});
    PIR_REQUIRE(m->err,
                callee->constructor != PIR_PICKLED_LOOK_UP ||
                    (arguments->count == 2 && spells(arguments->items[0], "data")),
                "the pickle asks to evaluate Python code, which weights do not need; nothing was executed");
    return push_new(m, (pir_pickled){.kind = PIR_PICKLED_CALL,
                                     .constructor = callee->constructor,
                                     .items = arguments->items,
                                     .count = arguments->count});
}

static pir_status note_state(machine *m) {
    pir_pickled **state, *object;
    PIR_CHECK(pop(m, 1, &state));
    PIR_CHECK(top(m, &object));
    object->state = *state;
    return PIR_OK;
}

/* With a width of 0, under the next number. Python 2 numbers from 1. */
static pir_status remember(machine *m, size_t width) {
    uint64_t index = m->memo_count;
    if (width) PIR_CHECK(take_number(m, width, &index));
    PIR_REQUIRE(m->err, index <= m->memo_count + 1, DAMAGED);
    for (; m->memo_count <= index; m->memo_count++) {
        m->memo = pir_arena_grow(m->arena, m->memo, m->memo_count, sizeof(void *));
        if (!m->memo) return pir_out_of_memory(m->err);
    }
    return top(m, &m->memo[index]);
}

static pir_status recall(machine *m, size_t width) {
    uint64_t index;
    PIR_CHECK(take_number(m, width, &index));
    PIR_REQUIRE(m->err, m->memo && index < m->memo_count && m->memo[index], DAMAGED);
    return push(m, m->memo[index]);
}

/* The comments give the opcodes' names in Python's pickletools. */
static pir_status step(machine *m, unsigned opcode) {
    const char *skipped;
    uint64_t width;
    pir_pickled **names;
    switch (opcode) {
    case 0x80: return take(m, 1, &skipped);                                          /* PROTO */
    case 0x95: return take(m, 8, &skipped);                                          /* FRAME */
    case '(': return push(m, NULL);                                                  /* MARK */
    case 'N': return push_new(m, (pir_pickled){0});                                  /* NONE */
    case 'G': PIR_CHECK(take(m, 8, &skipped)); return push_new(m, (pir_pickled){0}); /* BINFLOAT */
    case 0x88:                                                                       /* NEWTRUE */
    case 0x89: return push_new(m, (pir_pickled){.kind = PIR_PICKLED_INTEGER, .integer = opcode == 0x88});
    case 'K': return read_integer(m, 1, false); /* BININT1 */
    case 'M': return read_integer(m, 2, false); /* BININT2 */
    case 'J': return read_integer(m, 4, true);  /* BININT */
    case 0x8a: PIR_CHECK(take_number(m, 1, &width)); return read_integer(m, (size_t)width, true); /* LONG1 */
    case 0x8c: return read_sized(m, PIR_PICKLED_TEXT, 1);                   /* SHORT_BINUNICODE */
    case 'X': return read_sized(m, PIR_PICKLED_TEXT, 4);                    /* BINUNICODE */
    case 0x8d: return read_sized(m, PIR_PICKLED_TEXT, 8);                   /* BINUNICODE8 */
    case 'U':                                                               /* SHORT_BINSTRING */
    case 'C': return read_sized(m, PIR_PICKLED_BYTES, 1);                   /* SHORT_BINBYTES */
    case 'T':                                                               /* BINSTRING */
    case 'B': return read_sized(m, PIR_PICKLED_BYTES, 4);                   /* BINBYTES */
    case 0x8e: return read_sized(m, PIR_PICKLED_BYTES, 8);                  /* BINBYTES8 */
    case ')':                                                               /* EMPTY_TUPLE */
    case ']': return push_new(m, (pir_pickled){.kind = PIR_PICKLED_TUPLE}); /* EMPTY_LIST */
    case '}': return push_new(m, (pir_pickled){.kind = PIR_PICKLED_DICT});  /* EMPTY_DICT */
    case 0x85:                                                              /* TUPLE1 to TUPLE3 */
    case 0x86:
    case 0x87: return make_tuple(m, opcode - 0x84);
    case 't': return make_tuple(m, TO_MARK);                                          /* TUPLE */
    case 'a': return extend(m, PIR_PICKLED_TUPLE, 1);                                 /* APPEND */
    case 'e': return extend(m, PIR_PICKLED_TUPLE, TO_MARK);                           /* APPENDS */
    case 's': return extend(m, PIR_PICKLED_DICT, 2);                                  /* SETITEM */
    case 'u': return extend(m, PIR_PICKLED_DICT, TO_MARK);                            /* SETITEMS */
    case 'c': return read_global(m);                                                  /* GLOBAL */
    case 0x93: PIR_CHECK(pop(m, 2, &names)); return push_name(m, names[0], names[1]); /* STACK_GLOBAL */
    case 'R': return note_call(m);                                                    /* REDUCE */
    case 'b': return note_state(m);                                                   /* BUILD */
    case 0x94: return remember(m, 0);                                                 /* MEMOIZE */
    case 'q': return remember(m, 1);                                                  /* BINPUT */
    case 'r': return remember(m, 4);                                                  /* LONG_BINPUT */
    case 'h': return recall(m, 1);                                                    /* BINGET */
    case 'j': return recall(m, 4);                                                    /* LONG_BINGET */
    default:
        return pir_fail(m->err, PIR_UNSUPPORTED,
                        "the pickle has the opcode 0x%02x, which weights do not need", opcode);
    }
}

static pir_status run(machine *m, pir_pickled **root) {
    for (;;) {
        uint64_t opcode;
        PIR_CHECK(take_number(m, 1, &opcode));
        if (opcode == '.') return top(m, root); /* STOP */
        PIR_CHECK(step(m, (unsigned)opcode));
    }
}

pir_status pir_pickle_read(const char *bytes, size_t size, pir_arena *arena, const pir_pickled **root,
                           pir_error *err) {
    machine m = {(const unsigned char *)bytes, (const unsigned char *)bytes + size, arena, .err = err};
    pir_pickled *object = NULL;
    pir_status status = run(&m, &object);
    pir_buffer_free(&m.stack);
    *root = object;
    return status;
}
