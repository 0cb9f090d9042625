#include "tests/tensor_text.h"

#include <ctype.h>
#include <math.h>

#include "base/text.h"
#include "ops/rules.h"
#include "tests/random.h"
#include "tests/support.h"

typedef struct {
    pir_arena *arena;
    const char *at;
    uint64_t seed;
} reader;

void *test_alloc(pir_arena *arena, size_t count, size_t size) {
    void *memory = pir_arena_alloc(arena, count, size);
    if (!memory) ck_abort_msg("out of memory");
    return memory;
}

static bool take(reader *r, const char *word) {
    r->at += strspn(r->at, " \n");
    if (strncmp(r->at, word, strlen(word)) != 0) return false;
    r->at += strlen(word);
    return true;
}

static void expect(const reader *r, bool found, const char *what) {
    if (!found) ck_abort_msg("the row should have %s at \"%.60s\"", what, r->at);
}

static int64_t read_int(reader *r) {
    char *end;
    int64_t value = strtoll(r->at, &end, 10);
    expect(r, end != r->at, "an integer");
    r->at = end;
    return value;
}

static double read_real(reader *r) {
    const char *start = r->at;
    double value = pir_parse_real(start, &r->at);
    expect(r, r->at != start, "a number");
    return value;
}

static pir_type read_type(reader *r) {
    pir_type type = {0};
    while (isdigit((unsigned char)*r->at) && type.rank < PIR_MAX_RANK) {
        type.dims[type.rank++] = read_int(r);
        expect(r, take(r, "x"), "an x");
    }
    size_t length = strcspn(r->at, " [,;");
    type.dtype = pir_dtype_from_name(pir_arena_substring(r->arena, r->at, length));
    expect(r, type.dtype != PIR_UNDEFINED, "a dtype");
    r->at += length;
    return type;
}

/* A complex tensor as a list of its real and imaginary parts, and any other as it is. */
static pir_tensor parts_of(const pir_tensor *tensor) {
    pir_dtype dtype = tensor->type.dtype;
    if (dtype != PIR_C64 && dtype != PIR_C128) return *tensor;
    int64_t count = 2 * (int64_t)pir_count(tensor);
    return (pir_tensor){.type = {.dtype = dtype == PIR_C64 ? PIR_F32 : PIR_F64, .rank = 1, .dims = {count}},
                        .data = tensor->data};
}

static void read_elements(reader *r, pir_tensor *tensor) {
    pir_dtype dtype = tensor->type.dtype;
    for (size_t i = 0; i < pir_count(tensor); i++)
        if (pir_dtype_is_real(dtype))
            pir_store_real(tensor->data, dtype, i, read_real(r));
        else
            pir_store_int(tensor->data, dtype, i, read_int(r));
    expect(r, take(r, "]"), "no more elements");
}

/* Reals are in [-1, 1), integers in [0, 9]. */
static void draw_elements(reader *r, pir_tensor *tensor) {
    pir_dtype dtype = tensor->type.dtype;
    for (size_t i = 0; i < pir_count(tensor); i++) {
        double unit = (double)(next_random(&r->seed) >> 7) * 0x1p-24;
        pir_store_real(tensor->data, dtype, i,
                       pir_dtype_is_real(dtype) ? 2 * unit - 1 : floor(unit * (dtype == PIR_BOOL ? 2 : 10)));
    }
}

/* The offsets are the arena's, so this LoD is never freed. */
static const pir_lod *read_lod(reader *r) {
    pir_lod *lod = test_alloc(r->arena, 1, sizeof *lod);
    int64_t *offsets = test_alloc(r->arena, strlen(r->at), sizeof *offsets);
    size_t count = 0;
    while (lod->levels < PIR_MAX_LOD_LEVELS && (take(r, "lod[") || take(r, "["))) {
        while (!take(r, "]")) offsets[count++] = read_int(r);
        lod->ends[lod->levels++] = count;
    }
    lod->offsets = (pir_buffer){offsets, count * sizeof *offsets};
    return lod->levels ? lod : NULL;
}

static pir_tensor *read_tensor(reader *r) {
    if (take(r, "-")) return NULL;
    pir_tensor *tensor = test_alloc(r->arena, 1, sizeof *tensor);
    tensor->type = read_type(r);
    bool listed = take(r, "[");
    if (listed || take(r, "random")) {
        tensor->data = pir_arena_alloc_data(r->arena, pir_bytes(tensor), 1);
        ck_assert_ptr_nonnull(tensor->data);
        pir_tensor parts = parts_of(tensor);
        (listed ? read_elements : draw_elements)(r, &parts);
    }
    tensor->lod = read_lod(r);
    return tensor;
}

static pir_tensors read_list(reader *r) {
    pir_tensor **at = test_alloc(r->arena, strlen(r->at), sizeof(pir_tensor *));
    size_t count = 0;
    do at[count++] = read_tensor(r);
    while (take(r, ","));
    return (pir_tensors){at, count == 1 && !at[0] ? 0 : count};
}

pir_tensors *parse_ports(pir_arena *arena, const char *text, size_t count) {
    pir_tensors *ports = test_alloc(arena, count, sizeof *ports);
    reader r = {arena, text ? text : "", 1};
    for (size_t i = 0; i < count && *r.at; i++) {
        ports[i] = read_list(&r);
        expect(&r, take(&r, ";") || !*r.at, "a semicolon");
    }
    expect(&r, !*r.at, "no more ports");
    return ports;
}

pir_tensor *parse_tensor(pir_arena *arena, const char *text) {
    return parse_ports(arena, text, 1)->at[0];
}

/* A stand-in for infinity, such as the lowest float, would make any error in the other elements look small.
 */
static double largest_ordinary(const pir_tensor *tensor) {
    double largest = 0;
    for (size_t i = 0, count = pir_count(tensor); i < count; i++) {
        double size = fabs(pir_real_at(tensor, i));
        if (size < 1e29 && size > largest) largest = size;
    }
    return largest;
}

pir_status compare_elements(const pir_tensor *got, const pir_tensor *want, double tolerance, pir_error *err) {
    if (!want->data) return PIR_OK;
    double largest = largest_ordinary(want);
    for (size_t i = 0, count = pir_count(want); i < count; i++) {
        if (!pir_element_known(got, i)) continue;
        if (pir_dtype_is_real(want->type.dtype)) {
            double a = pir_real_at(got, i), b = pir_real_at(want, i);
            bool close = isfinite(b) && fabs(a - b) <= tolerance * fmax(largest, fabs(b));
            PIR_REQUIRE(err, a == b || close || (isnan(a) && isnan(b)), "element %zu is %.9g, not %.9g", i, a,
                        b);
        } else {
            int64_t a = pir_load_int(got->data, got->type.dtype, i);
            int64_t b = pir_load_int(want->data, want->type.dtype, i);
            PIR_REQUIRE(err, a == b, "element %zu is %" PRId64 ", not %" PRId64, i, a, b);
        }
    }
    return PIR_OK;
}

pir_status compare_tensors(const pir_tensor *got, const pir_tensor *want, double tolerance, pir_error *err) {
    PIR_REQUIRE(err, pir_type_equal(&got->type, &want->type), "it is %s, not %s", PIR_DESCRIBE(&got->type),
                PIR_DESCRIBE(&want->type));
    PIR_REQUIRE(err, pir_lod_equal(got->lod, want->lod), "it has another LoD (levels: %zu, wanted %zu)",
                pir_lod_levels(got->lod), pir_lod_levels(want->lod));
    PIR_REQUIRE(err, got->data || !want->data, "it has no data");
    PIR_REQUIRE(err, !got->unknown_elements, "it has elements that are not known");
    pir_tensor got_parts = parts_of(got), want_parts = parts_of(want);
    return compare_elements(&got_parts, &want_parts, tolerance, err);
}
