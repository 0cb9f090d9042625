/* Attribute values, in the two forms that they take: typed fields of an op's arguments, and tagged. */
#ifndef PIR_OPS_ATTR_H
#define PIR_OPS_ATTR_H

#include "base/arena.h"
#include "base/dtype.h"

typedef struct pir_attr pir_attr;

typedef struct {
    const int64_t *at;
    size_t count;
} pir_ints;

typedef struct {
    const double *at;
    size_t count;
} pir_reals;

typedef struct {
    const char *const *at;
    size_t count;
} pir_strings;

typedef struct {
    const pir_attr *at;
    size_t count;
} pir_attrs;

/* Where Paddle puts a tensor. It is carried for Paddle's sake and does not steer our dispatch. */
typedef struct {
    int32_t kind; /* Paddle's numbers: 0 undefined, 1 cpu, 2 gpu, 3 gpu_pinned, 4 xpu, 7 ipu, 9 custom */
    int32_t device;
} pir_place;

#define PIR_INTS(...) \
    ((pir_ints){(const int64_t[]){__VA_ARGS__}, PIR_COUNT(((const int64_t[]){__VA_ARGS__}))})
#define PIR_CPU_PLACE ((pir_place){1, 0})

/* Beside each kind: its YAML type, its field's C type, and the member of pir_attr that holds it. */
typedef enum {
    PIR_ATTR_NONE,      /* Scalar     pir_attr      any: a bool, number or string */
    PIR_ATTR_BOOL,      /* bool       bool          integer */
    PIR_ATTR_I32,       /* int        int64_t       integer */
    PIR_ATTR_I64,       /* int64_t    int64_t       integer */
    PIR_ATTR_F32,       /* float      float         real */
    PIR_ATTR_F64,       /* double     double        real */
    PIR_ATTR_STRING,    /* str        const char *  string */
    PIR_ATTR_DTYPE,     /* DataType   pir_dtype     dtype */
    PIR_ATTR_PLACE,     /* Place      pir_place     place */
    PIR_ATTR_BOOLS,     /* bool[]     pir_ints      ints */
    PIR_ATTR_I32S,      /* int[]      pir_ints      ints */
    PIR_ATTR_I64S,      /* int64_t[]  pir_ints      ints */
    PIR_ATTR_INT_ARRAY, /* IntArray   pir_ints      ints */
    PIR_ATTR_F32S,      /* float[]    pir_reals     reals, each rounded to float */
    PIR_ATTR_F64S,      /* double[]   pir_reals     reals */
    PIR_ATTR_STRINGS,   /* str[]      pir_strings   strings */
    PIR_ATTR_LIST,      /* Scalar[]   pir_attrs     list */
} pir_attr_kind;

struct pir_attr {
    pir_attr_kind kind; /* PIR_ATTR_NONE: no value */
    union {
        int64_t integer;
        double real;
        const char *string;
        pir_dtype dtype;
        pir_place place;
        pir_ints ints;
        pir_reals reals;
        pir_strings strings;
        pir_attrs list;
    };
};

typedef struct {
    const char *name;
    pir_attr value;
} pir_named_attr;

/* The YAML's name for the kind, such as "int[]". */
const char *pir_attr_kind_name(pir_attr_kind kind);

static inline bool pir_attr_is_integer(pir_attr attr) {
    return attr.kind >= PIR_ATTR_BOOL && attr.kind <= PIR_ATTR_I64;
}

static inline bool pir_attr_is_real(pir_attr attr) {
    return attr.kind == PIR_ATTR_F32 || attr.kind == PIR_ATTR_F64;
}

static inline bool pir_attr_is_list(pir_attr attr) {
    return attr.kind >= PIR_ATTR_BOOLS;
}

/* A bool or number as a number; 0 for anything else. */
double pir_attr_real(pir_attr attr);
int64_t pir_attr_int(pir_attr attr);
/* The items of any kind of list. What is not a list counts as a list of itself. */
size_t pir_attr_count(pir_attr attr);
pir_attr pir_attr_at(pir_attr attr, size_t index);
bool pir_attr_equal(pir_attr a, pir_attr b);

/* Makes a deep copy of kind `kind` (PIR_ATTR_NONE: its own). Bools and numbers convert where the value fits,
 * lists convert item by item, and a lone item and a list of one convert to each other. */
pir_status pir_attr_convert(pir_attr attr, pir_attr_kind kind, pir_arena *arena, pir_attr *converted,
                            pir_error *err);

/* Between a tagged value and a typed field of that kind. Neither copies what the value points to. */
pir_attr pir_attr_load(const void *field, pir_attr_kind kind);
void pir_attr_store(void *field, pir_attr_kind kind, pir_attr attr);

#endif
