#include "base/dtype.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name, *short_name;
    size_t size;
} dtypes[PIR_DTYPE_COUNT] = {
    [PIR_UNDEFINED] = {"Undefined", "?", 0},
    [PIR_BOOL] = {"bool", "b", 1},
    [PIR_I8] = {"int8", "i8", 1},
    [PIR_U8] = {"uint8", "u8", 1},
    [PIR_I16] = {"int16", "i16", 2},
    [PIR_U16] = {"uint16", "u16", 2},
    [PIR_I32] = {"int32", "i32", 4},
    [PIR_U32] = {"uint32", "u32", 4},
    [PIR_I64] = {"int64", "i64", 8},
    [PIR_U64] = {"uint64", "u64", 8},
    [PIR_F16] = {"float16", "f16", 2},
    [PIR_BF16] = {"bfloat16", "bf16", 2},
    [PIR_F32] = {"float32", "f32", 4},
    [PIR_F64] = {"float64", "f64", 8},
    [PIR_C64] = {"complex64", "c64", 8},
    [PIR_C128] = {"complex128", "c128", 16},
};

static pir_dtype valid(pir_dtype dtype) {
    return (unsigned)dtype < PIR_DTYPE_COUNT ? dtype : PIR_UNDEFINED;
}

const char *pir_dtype_name(pir_dtype dtype) {
    return dtypes[valid(dtype)].name;
}

const char *pir_dtype_short_name(pir_dtype dtype) {
    return dtypes[valid(dtype)].short_name;
}

size_t pir_dtype_size(pir_dtype dtype) {
    return dtypes[valid(dtype)].size;
}

pir_dtype pir_dtype_from_name(const char *name) {
    for (int i = 0; i < PIR_DTYPE_COUNT; i++)
        if (strcmp(name, dtypes[i].name) == 0 || strcmp(name, dtypes[i].short_name) == 0) return (pir_dtype)i;
    return PIR_UNDEFINED;
}

/* float16 and bfloat16 differ only in how many of their 15 bits are fraction. */
static int fraction_bits(pir_dtype dtype) {
    return dtype == PIR_F16 ? 10 : 7;
}

static double widen_half(uint16_t bits, int fraction_width) {
    int top = 0x7fff >> fraction_width, exponent = (bits & 0x7fff) >> fraction_width;
    int one = 1 << fraction_width, fraction = bits & (one - 1);
    double size = exponent == top ? (fraction ? NAN : INFINITY)
                  : exponent      ? ldexp(one + fraction, exponent - top / 2 - fraction_width)
                                  : ldexp(fraction, 1 - top / 2 - fraction_width);
    return bits & 0x8000 ? -size : size;
}

static uint16_t narrow_half(double value, int fraction_width) {
    int top = 0x7fff >> fraction_width, bias = top / 2, infinity = top << fraction_width;
    if (isnan(value)) return 0x7fff;
    int exponent = value == 0 ? -bias : ilogb(value), bits = infinity;
    if (exponent < 1 - bias) exponent = 1 - bias;
    if (exponent <= bias) /* a fraction that rounds up carries into the exponent, as it should */
        bits = ((exponent + bias - 1) << fraction_width) +
               (int)nearbyint(ldexp(fabs(value), fraction_width - exponent));
    return (uint16_t)(bits | (signbit(value) ? 0x8000 : 0));
}

static bool holds_fractions(pir_dtype dtype) {
    return dtype >= PIR_F16;
}

static int64_t load_whole(const void *data, pir_dtype dtype, size_t index) {
    switch (dtype) {
    case PIR_BOOL: return ((const uint8_t *)data)[index] != 0;
    case PIR_I8: return ((const int8_t *)data)[index];
    case PIR_U8: return ((const uint8_t *)data)[index];
    case PIR_I16: return ((const int16_t *)data)[index];
    case PIR_U16: return ((const uint16_t *)data)[index];
    case PIR_I32: return ((const int32_t *)data)[index];
    case PIR_U32: return ((const uint32_t *)data)[index];
    case PIR_I64:
    case PIR_U64: return ((const int64_t *)data)[index];
    default: return 0;
    }
}

double pir_load_real(const void *data, pir_dtype dtype, size_t index) {
    switch (dtype) {
    case PIR_U64: return (double)((const uint64_t *)data)[index];
    case PIR_F16:
    case PIR_BF16: return widen_half(((const uint16_t *)data)[index], fraction_bits(dtype));
    case PIR_F32: return ((const float *)data)[index];
    case PIR_F64: return ((const double *)data)[index];
    case PIR_C64: return ((const float *)data)[2 * index];
    case PIR_C128: return ((const double *)data)[2 * index];
    default: return (double)load_whole(data, dtype, index);
    }
}

int64_t pir_load_int(const void *data, pir_dtype dtype, size_t index) {
    return holds_fractions(dtype) ? pir_real_to_int(pir_load_real(data, dtype, index))
                                  : load_whole(data, dtype, index);
}

static void store_whole(void *data, pir_dtype dtype, size_t index, int64_t value) {
    switch (pir_dtype_size(dtype)) {
    case 1: ((uint8_t *)data)[index] = dtype == PIR_BOOL ? value != 0 : (uint8_t)value; break;
    case 2: ((uint16_t *)data)[index] = (uint16_t)value; break;
    case 4: ((uint32_t *)data)[index] = (uint32_t)value; break;
    case 8: ((int64_t *)data)[index] = value; break;
    default: break;
    }
}

void pir_store_real(void *data, pir_dtype dtype, size_t index, double value) {
    switch (dtype) {
    case PIR_BOOL: store_whole(data, dtype, index, value != 0); break;
    case PIR_F16:
    case PIR_BF16: ((uint16_t *)data)[index] = narrow_half(value, fraction_bits(dtype)); break;
    case PIR_F32: ((float *)data)[index] = (float)value; break;
    case PIR_F64: ((double *)data)[index] = value; break;
    case PIR_C64: memcpy((float *)data + 2 * index, (float[]){(float)value, 0}, 2 * sizeof(float)); break;
    case PIR_C128: memcpy((double *)data + 2 * index, (double[]){value, 0}, 2 * sizeof(double)); break;
    default: store_whole(data, dtype, index, pir_real_to_int(value));
    }
}

void pir_store_int(void *data, pir_dtype dtype, size_t index, int64_t value) {
    if (holds_fractions(dtype))
        pir_store_real(data, dtype, index, (double)value);
    else
        store_whole(data, dtype, index, value);
}
