#include "cli/digest.h"

#include <inttypes.h>
#include <math.h>

enum { FEW = 32, FIRST_FEW = 8 };

/* NaNs are counted, and take no other part. */
typedef struct {
    size_t count, shown, nan_count;
    size_t lowest, highest; /* places; `count` if there is no number */
    double mean;
} statistics;

static bool is_complex(pir_dtype dtype) {
    return dtype == PIR_C64 || dtype == PIR_C128;
}

static double real_at(const pir_tensor *tensor, size_t index) {
    return pir_load_real(tensor->data, tensor->type.dtype, index);
}

static double imaginary_at(const pir_tensor *tensor, size_t index) {
    return pir_load_real(tensor->data, tensor->type.dtype == PIR_C64 ? PIR_F32 : PIR_F64, 2 * index + 1);
}

static int64_t integer_at(const pir_tensor *tensor, size_t index) {
    return pir_load_int(tensor->data, tensor->type.dtype, index);
}

/* A double cannot tell the largest integers apart. */
static bool is_less(const pir_tensor *tensor, size_t a, size_t b) {
    return tensor->type.dtype == PIR_I64 ? integer_at(tensor, a) < integer_at(tensor, b)
                                         : real_at(tensor, a) < real_at(tensor, b);
}

static statistics measure(const pir_tensor *tensor) {
    size_t count = tensor->type.is_array || !tensor->type.dtype ? 0 : pir_count(tensor);
    statistics s = {count, count <= FEW ? count : FIRST_FEW, .lowest = count, .highest = count};
    if (is_complex(tensor->type.dtype)) return s;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        double value = real_at(tensor, i);
        s.nan_count += isnan(value) != 0;
        if (isnan(value)) continue;
        sum += value;
        if (s.lowest == count || is_less(tensor, i, s.lowest)) s.lowest = i;
        if (s.highest == count || is_less(tensor, s.highest, i)) s.highest = i;
    }
    if (count > s.nan_count) s.mean = sum / (double)(count - s.nan_count);
    return s;
}

/* A classifier's answer for one sample. */
static bool is_row_of_scores(const pir_type *type) {
    return pir_dtype_is_real(type->dtype) && type->rank == 2 && type->dims[0] == 1 && type->dims[1] > 1;
}

static void put_element(pir_text *out, const pir_tensor *tensor, size_t index) {
    pir_dtype dtype = tensor->type.dtype;
    if (dtype == PIR_BOOL)
        pir_text_put(out, integer_at(tensor, index) ? "true" : "false");
    else if (dtype == PIR_U64)
        pir_text_printf(out, "%" PRIu64, (uint64_t)integer_at(tensor, index));
    else if (pir_dtype_is_integer(dtype))
        pir_text_printf(out, "%" PRId64, integer_at(tensor, index));
    else
        pir_text_printf(out, "%g", real_at(tensor, index));
    if (is_complex(dtype)) pir_text_printf(out, "%+gi", imaginary_at(tensor, index));
}

static void print_lod(pir_text *out, pir_offsets level) {
    pir_text_put(out, "  lod      ");
    for (size_t i = 0; i <= level.sequences && i < FEW; i++)
        pir_text_printf(out, "%s%" PRId64, i ? "," : "", level.at[i]);
    if (level.sequences >= FEW) pir_text_printf(out, ",... (%zu sequences)", level.sequences);
    pir_text_put(out, "\n");
}

static void print_range(pir_text *out, const pir_tensor *tensor, statistics s) {
    pir_text_put(out, "  range    min ");
    put_element(out, tensor, s.lowest);
    pir_text_put(out, ", max ");
    put_element(out, tensor, s.highest);
    pir_text_printf(out, ", mean %g\n", s.mean);
}

void print_heading(pir_text *out, const char *name, const pir_tensor *tensor) {
    put_name(out, name);
    pir_text_printf(out, ": %s\n", PIR_DESCRIBE(&tensor->type));
}

void print_digest(pir_text *out, const char *name, const pir_tensor *tensor) {
    print_heading(out, name, tensor);
    for (size_t i = 0; i < pir_lod_levels(tensor->lod); i++) print_lod(out, pir_lod_level(tensor->lod, i));
    statistics s = measure(tensor);
    for (size_t i = 0; i < s.shown; i++) {
        pir_text_put(out, i ? " " : "  values   ");
        put_element(out, tensor, i);
    }
    if (s.shown) pir_text_put(out, s.shown < s.count ? " ...\n" : "\n");
    if (s.nan_count) pir_text_printf(out, "  NaN      %zu of %zu values\n", s.nan_count, s.count);
    if (s.highest == s.count) return;
    if (s.shown < s.count) print_range(out, tensor, s);
    if (is_row_of_scores(&tensor->type))
        pir_text_printf(out, "  arg max  %zu (%g)\n", s.highest, real_at(tensor, s.highest));
}

static json_t *json_element(const pir_tensor *tensor, size_t index, statistics s) {
    pir_dtype dtype = tensor->type.dtype;
    if (index == s.count) return json_null();
    if (dtype == PIR_BOOL) return json_boolean(integer_at(tensor, index));
    if (is_complex(dtype))
        return json_pack("[o o]", json_number(real_at(tensor, index)),
                         json_number(imaginary_at(tensor, index)));
    bool fits = pir_dtype_is_integer(dtype) && (dtype != PIR_U64 || integer_at(tensor, index) >= 0);
    return fits ? json_integer(integer_at(tensor, index)) : json_number(real_at(tensor, index));
}

static json_t *json_lod(const pir_lod *lod) {
    json_t *levels = json_array();
    for (size_t i = 0; i < pir_lod_levels(lod); i++) {
        pir_offsets level = pir_lod_level(lod, i);
        json_t *offsets = json_array();
        for (size_t j = 0; j <= level.sequences; j++)
            offsets = pir_json_append(offsets, json_integer(level.at[j]));
        levels = pir_json_append(levels, offsets);
    }
    return levels;
}

json_t *json_digest(const char *name, const pir_tensor *tensor) {
    statistics s = measure(tensor);
    json_t *values = json_array();
    for (size_t i = 0; i < s.shown; i++) values = pir_json_append(values, json_element(tensor, i, s));
    bool has_numbers = s.highest < s.count;
    return json_pack("{s:o s:s s:o s:o s:o s:o s:o s:o s:o s:I}", "name", json_text(name), "dtype",
                     pir_dtype_name(tensor->type.dtype), "shape", json_shape(&tensor->type), "lod",
                     json_lod(tensor->lod), "values", values, "min", json_element(tensor, s.lowest, s), "max",
                     json_element(tensor, s.highest, s), "mean",
                     has_numbers ? json_number(s.mean) : json_null(), "argmax",
                     has_numbers ? json_integer((json_int_t)s.highest) : json_null(), "nan_count",
                     (json_int_t)s.nan_count);
}
