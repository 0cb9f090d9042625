#include "ops/attr.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    pir_attr_kind item; /* of a list */
} kinds[] = {
    [PIR_ATTR_NONE] = {"Scalar"},
    [PIR_ATTR_BOOL] = {"bool"},
    [PIR_ATTR_I32] = {"int"},
    [PIR_ATTR_I64] = {"int64_t"},
    [PIR_ATTR_F32] = {"float"},
    [PIR_ATTR_F64] = {"double"},
    [PIR_ATTR_STRING] = {"str"},
    [PIR_ATTR_DTYPE] = {"DataType"},
    [PIR_ATTR_PLACE] = {"Place"},
    [PIR_ATTR_BOOLS] = {"bool[]", PIR_ATTR_BOOL},
    [PIR_ATTR_I32S] = {"int[]", PIR_ATTR_I32},
    [PIR_ATTR_I64S] = {"int64_t[]", PIR_ATTR_I64},
    [PIR_ATTR_INT_ARRAY] = {"IntArray", PIR_ATTR_I64},
    [PIR_ATTR_F32S] = {"float[]", PIR_ATTR_F32},
    [PIR_ATTR_F64S] = {"double[]", PIR_ATTR_F64},
    [PIR_ATTR_STRINGS] = {"str[]", PIR_ATTR_STRING},
    [PIR_ATTR_LIST] = {"Scalar[]", PIR_ATTR_NONE},
};

const char *pir_attr_kind_name(pir_attr_kind kind) {
    return kinds[kind].name;
}

double pir_attr_real(pir_attr attr) {
    return pir_attr_is_real(attr) ? attr.real : pir_attr_is_integer(attr) ? (double)attr.integer : 0;
}

int64_t pir_attr_int(pir_attr attr) {
    return pir_attr_is_integer(attr) ? attr.integer : pir_real_to_int(pir_attr_real(attr));
}

size_t pir_attr_count(pir_attr attr) {
    if (attr.kind == PIR_ATTR_NONE) return 0;
    return pir_attr_is_list(attr) ? attr.list.count : 1; /* every kind of list is a pointer, then a count */
}

pir_attr pir_attr_at(pir_attr attr, size_t index) {
    if (!pir_attr_is_list(attr)) return attr;
    pir_attr item = {.kind = kinds[attr.kind].item};
    if (pir_attr_is_integer(item))
        item.integer = attr.ints.at[index];
    else if (pir_attr_is_real(item))
        item.real = attr.reals.at[index];
    else if (item.kind == PIR_ATTR_STRING)
        item.string = attr.strings.at[index];
    else
        item = attr.list.at[index];
    return item;
}

bool pir_attr_equal(pir_attr a, pir_attr b) {
    if (a.kind != b.kind || pir_attr_count(a) != pir_attr_count(b)) return false;
    if (pir_attr_is_integer(a)) return a.integer == b.integer;
    if (pir_attr_is_real(a))
        return a.real == b.real ? !signbit(a.real) == !signbit(b.real) : isnan(a.real) && isnan(b.real);
    if (a.kind == PIR_ATTR_STRING) return strcmp(a.string, b.string) == 0;
    if (a.kind == PIR_ATTR_DTYPE) return a.dtype == b.dtype;
    if (a.kind == PIR_ATTR_PLACE) return a.place.kind == b.place.kind && a.place.device == b.place.device;
    for (size_t i = 0; i < pir_attr_count(a); i++)
        if (!pir_attr_equal(pir_attr_at(a, i), pir_attr_at(b, i))) return false;
    return true;
}

static pir_status convert_number(pir_attr attr, pir_attr *to, pir_error *err) {
    double real = pir_attr_real(attr);
    if (pir_attr_is_real(*to)) {
        to->real = to->kind == PIR_ATTR_F32 ? (float)real : real;
        return PIR_OK;
    }
    to->integer = to->kind == PIR_ATTR_BOOL ? real != 0 : pir_attr_int(attr);
    bool fits =
        to->kind == PIR_ATTR_BOOL ||
        ((double)to->integer == real && (to->kind == PIR_ATTR_I64 || to->integer == (int32_t)to->integer));
    PIR_REQUIRE(err, fits, "%.17g does not fit the type %s", real, kinds[to->kind].name);
    return PIR_OK;
}

static pir_status convert_list(pir_attr attr, pir_arena *arena, pir_attr *to, pir_error *err) {
    pir_attr_kind kind = kinds[to->kind].item;
    size_t count = pir_attr_count(attr);
    size_t size = kind == PIR_ATTR_NONE     ? sizeof(pir_attr)
                  : kind == PIR_ATTR_STRING ? sizeof(char *)
                                            : sizeof(int64_t);
    char *items = pir_arena_alloc(arena, count, size);
    if (!items) return pir_out_of_memory(err);
    for (size_t i = 0; i < count; i++) {
        pir_attr item;
        PIR_CHECK(pir_attr_convert(pir_attr_at(attr, i), kind, arena, &item, err));
        memcpy(items + i * size, kind == PIR_ATTR_NONE ? (const void *)&item : &item.integer, size);
    }
    to->list = (pir_attrs){(const pir_attr *)items, count};
    return PIR_OK;
}

static bool is_number(pir_attr attr) {
    return pir_attr_is_integer(attr) || pir_attr_is_real(attr);
}

pir_status pir_attr_convert(pir_attr attr, pir_attr_kind kind, pir_arena *arena, pir_attr *converted,
                            pir_error *err) {
    *converted = (pir_attr){.kind = kind == PIR_ATTR_NONE ? attr.kind : kind};
    if (pir_attr_is_list(*converted)) return convert_list(attr, arena, converted, err);
    if (pir_attr_is_list(attr) && pir_attr_count(attr) == 1) attr = pir_attr_at(attr, 0);
    if (is_number(attr) && is_number(*converted)) return convert_number(attr, converted, err);
    PIR_REQUIRE(err, attr.kind == converted->kind, "expected %s, but found %s", kinds[kind].name,
                attr.kind == PIR_ATTR_NONE ? "no value" : kinds[attr.kind].name);
    *converted = attr;
    if (attr.kind != PIR_ATTR_STRING) return PIR_OK;
    converted->string = pir_arena_string(arena, attr.string ? attr.string : "");
    return converted->string ? PIR_OK : pir_out_of_memory(err);
}

/* The size of a field that is just the member of pir_attr for its kind. */
static size_t member_size(pir_attr_kind kind) {
    switch (kind) {
    case PIR_ATTR_I32:
    case PIR_ATTR_I64:
    case PIR_ATTR_F64: return sizeof(int64_t);
    case PIR_ATTR_STRING: return sizeof(char *);
    case PIR_ATTR_DTYPE: return sizeof(pir_dtype);
    case PIR_ATTR_PLACE: return sizeof(pir_place);
    default: return sizeof(pir_attrs);
    }
}

pir_attr pir_attr_load(const void *field, pir_attr_kind kind) {
    pir_attr attr = {.kind = kind};
    switch (kind) {
    case PIR_ATTR_NONE: return *(const pir_attr *)field;
    case PIR_ATTR_BOOL: attr.integer = *(const bool *)field; break;
    case PIR_ATTR_F32: attr.real = *(const float *)field; break;
    default: memcpy(&attr.list, field, member_size(kind));
    }
    return attr;
}

void pir_attr_store(void *field, pir_attr_kind kind, pir_attr attr) {
    switch (kind) {
    case PIR_ATTR_NONE: *(pir_attr *)field = attr; break;
    case PIR_ATTR_BOOL: *(bool *)field = attr.integer != 0; break;
    case PIR_ATTR_F32: *(float *)field = (float)attr.real; break;
    default: memcpy(field, &attr.list, member_size(kind));
    }
}
