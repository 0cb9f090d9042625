/* Value rules of the ops that programs work out shapes with. Each gives exactly what its kernel does. */
#include "ops/elementwise.h"

void pir_cast_values(const pir_cast_args *a) {
    for (size_t i = 0; i < pir_count(a->out); i++) pir_know_copy(a->out, i, a->x, i);
}

static bool is_tracked(pir_dtype dtype) {
    return dtype == PIR_I32 || dtype == PIR_I64 || dtype == PIR_F32 || dtype == PIR_F64;
}

static int64_t int_at(const pir_tensor *tensor, size_t index) {
    return pir_load_int(tensor->data, tensor->type.dtype, index);
}

/* One step in double and then rounded is the same as that step in float. */
static double rounded(double value, pir_dtype dtype) {
    return dtype == PIR_F32 ? (float)value : value;
}

static void know_scaled(const pir_scale_args *a, size_t i) {
    pir_dtype dtype = a->x->type.dtype;
    if (pir_dtype_is_integer(dtype)) {
        uint64_t x = (uint64_t)int_at(a->x, i), scale = (uint64_t)int_at(a->scale, 0);
        uint64_t bias = (uint64_t)pir_attr_int(a->bias);
        pir_know_int(a->out, i, (int64_t)(a->bias_after_scale ? x * scale + bias : (x + bias) * scale));
    } else {
        double x = pir_real_at(a->x, i), scale = rounded(pir_real_at(a->scale, 0), dtype);
        double bias = rounded(pir_attr_real(a->bias), dtype);
        pir_know_real(a->out, i,
                      a->bias_after_scale ? rounded(x * scale, dtype) + bias
                                          : rounded(x + bias, dtype) * scale);
    }
}

void pir_scale_values(const pir_scale_args *a) {
    if (!is_tracked(a->x->type.dtype) || !pir_element_known(a->scale, 0)) return;
    for (size_t i = 0; i < pir_count(a->out); i++)
        if (pir_element_known(a->x, i)) know_scaled(a, i);
}

/* The first four are tracked for reals too. */
typedef enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR_DIVIDE, REMAINDER, MAXIMUM, MINIMUM } operation;

static int64_t of_ints(operation what, int64_t x, int64_t y) {
    switch (what) {
    case ADD: return (int64_t)((uint64_t)x + (uint64_t)y);
    case SUBTRACT: return (int64_t)((uint64_t)x - (uint64_t)y);
    case MULTIPLY: return (int64_t)((uint64_t)x * (uint64_t)y);
    case DIVIDE: return pir_int_quotient(x, y);
    case FLOOR_DIVIDE: return pir_int_floor_quotient(x, y);
    case REMAINDER: return pir_int_remainder(x, y);
    case MAXIMUM: return x > y ? x : y;
    default: return x < y ? x : y;
    }
}

static double of_reals(operation what, double x, double y) {
    return what == ADD ? x + y : what == SUBTRACT ? x - y : what == MULTIPLY ? x * y : x / y;
}

/* The element of an operand that goes into element `index` of a result. False if it is not known. */
static bool find_element(const pir_tensor *operand, const pir_type *out, size_t index, size_t *found) {
    if (!pir_type_is_static(&operand->type)) return false;
    size_t span = 1;
    *found = 0;
    for (int back = 1; back <= operand->type.rank; back++) {
        size_t dim = (size_t)out->dims[out->rank - back], own = (size_t)pir_dim(operand, -back);
        if (own != 1) *found += index % dim * span;
        index /= dim;
        span *= own;
    }
    return pir_element_known(operand, *found);
}

static void combine(operation what, const pir_tensor *x, const pir_tensor *y, pir_tensor *out) {
    bool real = pir_dtype_is_real(out->type.dtype), divides = what >= DIVIDE && what <= REMAINDER;
    if (!is_tracked(out->type.dtype) || (real && what > DIVIDE)) return;
    for (size_t i = 0, left, right; i < pir_count(out); i++) {
        if (!find_element(x, &out->type, i, &left) || !find_element(y, &out->type, i, &right)) continue;
        if (real)
            pir_know_real(out, i, of_reals(what, pir_real_at(x, left), pir_real_at(y, right)));
        else if (!divides || int_at(y, right))
            pir_know_int(out, i, of_ints(what, int_at(x, left), int_at(y, right)));
    }
}

#define VALUE_RULE(op, what)                           \
    void pir_##op##_values(const pir_##op##_args *a) { \
        combine(what, a->x, a->y, a->out);             \
    }

VALUE_RULE(add, ADD)
VALUE_RULE(subtract, SUBTRACT)
VALUE_RULE(multiply, MULTIPLY)
VALUE_RULE(divide, DIVIDE)
VALUE_RULE(floor_divide, FLOOR_DIVIDE)
VALUE_RULE(remainder, REMAINDER)
VALUE_RULE(maximum, MAXIMUM)
VALUE_RULE(minimum, MINIMUM)
