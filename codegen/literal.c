#include "codegen/literal.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"

#define KIND(kind, yaml_name, c_type, member, item) \
    [PIR_ATTR_##kind] = {yaml_name, "PIR_ATTR_" #kind, c_type, member, PIR_ATTR_##item}
static const kind_facts kinds[] = {
    KIND(NONE, "Scalar", "pir_attr", NULL, NONE),
    KIND(BOOL, "bool", "bool", "integer", NONE),
    KIND(I32, "int", "int64_t", "integer", NONE),
    KIND(I64, "int64_t", "int64_t", "integer", NONE),
    KIND(F32, "float", "float", "real", NONE),
    KIND(F64, "double", "double", "real", NONE),
    KIND(STRING, "str", "const char *", "string", NONE),
    KIND(DTYPE, "DataType", "pir_dtype", "dtype", NONE),
    KIND(PLACE, "Place", "pir_place", "place", NONE),
    KIND(BOOLS, "bool[]", "pir_ints", "ints", BOOL),
    KIND(I32S, "int[]", "pir_ints", "ints", I32),
    KIND(I64S, "int64_t[]", "pir_ints", "ints", I64),
    KIND(INT_ARRAY, "IntArray", "pir_ints", "ints", I64),
    KIND(F32S, "float[]", "pir_reals", "reals", F32),
    KIND(F64S, "double[]", "pir_reals", "reals", F64),
    KIND(STRINGS, "str[]", "pir_strings", "strings", STRING),
    KIND(LIST, "Scalar[]", "pir_attrs", "list", NONE),
};

const char *const paddle_dtype_names[PIR_DTYPE_COUNT + 1] = {
    "UNDEFINED", "BOOL",   "INT8",    "UINT8",    "INT16",   "UINT16",  "INT32",     "UINT32",
    "INT64",     "UINT64", "FLOAT16", "BFLOAT16", "FLOAT32", "FLOAT64", "COMPLEX64", "COMPLEX128"};

const kind_facts *facts_of(pir_attr_kind kind) {
    return &kinds[kind];
}

static bool is_whole(pir_attr_kind kind) {
    return pir_attr_is_integer((pir_attr){.kind = kind});
}

static bool is_number(pir_attr_kind kind) {
    return is_whole(kind) || pir_attr_is_real((pir_attr){.kind = kind});
}

static pir_attr_kind scan_plain_type(scanner *s) {
    word type = scan_name(s, "a type");
    if (accept(s, "[")) {
        expect(s, "]");
        type.text = FORMAT(s->arena, "%s[]", type.text);
    }
    const char *names[PIR_COUNT(kinds) + 1] = {0};
    for (size_t i = 0; i < PIR_COUNT(kinds); i++) names[i] = kinds[i].yaml_name;
    return (pir_attr_kind)choose(type, names, "attribute type");
}

pir_attr_kind scan_attr_type(scanner *s) {
    pir_attr_kind kind = scan_plain_type(s);
    if (kind != PIR_ATTR_NONE || !accept(s, "(")) return kind;
    word inner = here(s);
    kind = scan_plain_type(s);
    if (!is_number(kind)) mistake(inner, "a Scalar holds a bool or a number");
    expect(s, ")");
    return kind;
}

/* ---- Constant expressions ---- */

static literal whole(word where, int64_t value, bool wide) {
    bool fits = !wide && value >= INT32_MIN && value <= INT32_MAX;
    return (literal){fits ? PIR_ATTR_I32 : PIR_ATTR_I64, where, .integer = value, .real = (double)value};
}

static literal real(word where, double value, bool single) {
    double held = single ? (float)value : value;
    if (isinf(held) && !isinf(value)) mistake(where, "the value is too large for a float");
    return (literal){single ? PIR_ATTR_F32 : PIR_ATTR_F64, where, .real = held};
}

static literal scan_digits(scanner *s) {
    word where = here(s);
    char *whole_end;
    errno = 0;
    int64_t integer = strtoll(s->at, &whole_end, 10);
    bool overflows = errno == ERANGE;
    double value = pir_parse_real(s->at, &s->at);
    bool is_integer = s->at == whole_end;
    if (is_integer ? overflows : isinf(value)) mistake(where, "the number is too large");
    size_t suffix = strspn(s->at, is_integer ? "lL" : "fF");
    s->at += suffix;
    return is_integer ? whole(where, integer, suffix) : real(where, value, suffix);
}

static literal combine_whole(literal a, char sign, literal b) {
    int64_t result = 0;
    bool fails;
    switch (sign) {
    case '+': fails = __builtin_add_overflow(a.integer, b.integer, &result); break;
    case '-': fails = __builtin_sub_overflow(a.integer, b.integer, &result); break;
    case '*': fails = __builtin_mul_overflow(a.integer, b.integer, &result); break;
    case '<':
        fails = b.integer < 0 || b.integer > 62 ||
                __builtin_mul_overflow(a.integer, INT64_C(1) << b.integer, &result);
        break;
    default:
        fails = a.integer == INT64_MIN && b.integer == -1;
        if (!fails) result = a.integer / b.integer;
    }
    if (fails) mistake(a.where, "the value does not fit in 64 bits");
    return whole(a.where, result, a.kind == PIR_ATTR_I64 || b.kind == PIR_ATTR_I64);
}

static literal combine(literal a, char sign, literal b) {
    if (sign == '/' && b.real == 0) mistake(b.where, "division by zero");
    if (is_whole(a.kind) && is_whole(b.kind)) return combine_whole(a, sign, b);
    if (sign == '<') mistake(a.where, "only integers can be shifted");
    double result = sign == '+'   ? a.real + b.real
                    : sign == '-' ? a.real - b.real
                    : sign == '*' ? a.real * b.real
                                  : a.real / b.real;
    if (isnan(result)) mistake(a.where, "the value is not a number");
    return real(a.where, result, a.kind != PIR_ATTR_F64 && b.kind != PIR_ATTR_F64);
}

static literal scan_expression(scanner *s, size_t level, int depth);

static literal scan_number(scanner *s, int depth) {
    word where = here(s);
    if (depth > PIR_MAX_NESTING) mistake(where, "nested more than %d deep", PIR_MAX_NESTING);
    if (accept(s, "-")) return combine(whole(where, -1, false), '*', scan_number(s, depth + 1));
    if (accept(s, "(")) {
        literal inner = scan_expression(s, 0, depth + 1);
        expect(s, ")");
        return inner;
    }
    if (accept(s, "true")) return (literal){PIR_ATTR_BOOL, where, .integer = 1, .real = 1};
    if (accept(s, "false")) return (literal){PIR_ATTR_BOOL, where};
    if (accept(s, "INT64_MAX")) return whole(where, INT64_MAX, true);
    if (accept(s, "INT64_MIN")) return whole(where, INT64_MIN, true);
    if (accept(s, "FLT_MAX")) return real(where, FLT_MAX, true);
    if (accept(s, "INFINITY")) return real(where, INFINITY, true);
    if (!isdigit((unsigned char)s->at[*s->at == '.'])) unexpected(s, "a value");
    return scan_digits(s);
}

static literal scan_expression(scanner *s, size_t level, int depth) {
    static const char *const signs[][2] = {{"<<", "<<"}, {"+", "-"}, {"*", "/"}}; /* loosest first */
    if (level == PIR_COUNT(signs)) return scan_number(s, depth);
    literal value = scan_expression(s, level + 1, depth);
    for (;;) {
        char sign = *here(s).text;
        if (!accept(s, signs[level][0]) && !accept(s, signs[level][1])) return value;
        value = combine(value, sign, scan_expression(s, level + 1, depth));
    }
}

/* ---- Other values ---- */

/* After the opening quote. */
static const char *scan_string(scanner *s, word start) {
    static const char escapes[] = "\"\\nt", meanings[] = "\"\\\n\t";
    LIST(char) text = {0};
    for (; *s->at != '"'; s->at++) {
        char c = *s->at;
        if (!c) mistake(start, "the string has no closing quote");
        if (c == '\\') {
            const char *escape = s->at[1] ? strchr(escapes, s->at[1]) : NULL;
            if (!escape) mistake(here(s), "unknown escape; the known ones are \\\", \\\\, \\n and \\t");
            c = meanings[escape - escapes];
            s->at++;
        }
        PUSH(s->arena, text, c);
    }
    s->at++;
    PUSH(s->arena, text, '\0');
    return text.at;
}

static literal scan_item(scanner *s) {
    word where = here(s);
    if (accept(s, "\"")) return (literal){PIR_ATTR_STRING, where, .string = scan_string(s, where)};
    if (accept(s, "DataType::"))
        return (literal){PIR_ATTR_DTYPE, where,
                         .integer = choose(scan_name(s, "a dtype"), paddle_dtype_names, "dtype")};
    if (accept(s, "CPUPlace()")) return (literal){PIR_ATTR_PLACE, where, .integer = PIR_CPU_PLACE.kind};
    return scan_expression(s, 0, 0);
}

literal scan_literal(scanner *s) {
    literal list = {PIR_ATTR_LIST, here(s)};
    if (!accept(s, "{")) return scan_item(s);
    if (accept(s, "}")) return list;
    do PUSH(s->arena, list.items, scan_item(s));
    while (accept(s, ","));
    expect(s, "}");
    return list;
}

literal read_literal(const node *value, pir_attr_kind kind) {
    if (value->kind == NODE_SCALAR) {
        if (kind == PIR_ATTR_STRING && *value->text != '"')
            return (literal){kind, start_of(value), .string = value->text};
        scanner s = scan(value);
        literal read = scan_literal(&s);
        expect_end(&s);
        return convert(read, kind);
    }
    if (value->kind == NODE_MAPPING && item_count(value))
        mistake(start_of(value), "YAML takes these braces for a mapping; write a list as [1, 2]");
    literal list = {PIR_ATTR_LIST, start_of(value)};
    for (size_t i = 0; i < item_count(value); i++)
        PUSH(value->source->arena, list.items, read_literal(value->items.at[i], kinds[kind].item));
    return convert(list, kind);
}

static bool is_list(pir_attr_kind kind) {
    return pir_attr_is_list((pir_attr){.kind = kind});
}

static bool converts(literal value, pir_attr_kind kind) {
    if (kind == PIR_ATTR_NONE) return is_number(value.kind) || value.kind == PIR_ATTR_STRING;
    if (is_list(value.kind)) return is_list(kind) || (kind == PIR_ATTR_PLACE && !value.items.count);
    if (!is_number(value.kind) || !is_number(kind)) return value.kind == kind;
    if (!is_whole(kind) || (kind == PIR_ATTR_I64 && is_whole(value.kind))) return true;
    if (kind == PIR_ATTR_BOOL) return value.real == 0 || value.real == 1;
    double bound = kind == PIR_ATTR_I32 ? 0x1p31 : 0x1p63;
    return value.real == floor(value.real) && value.real >= -bound && value.real < bound;
}

literal convert(literal value, pir_attr_kind kind) {
    if (value.kind == PIR_ATTR_NONE) return value;
    if (!converts(value, kind))
        mistake(value.where, "the value does not fit the type %s", kinds[kind].yaml_name);
    if (kind == PIR_ATTR_NONE) return value;
    if (kind == PIR_ATTR_F32) return real(value.where, value.real, true);
    if (is_whole(kind) && !is_whole(value.kind)) value.integer = (int64_t)value.real;
    literal converted = {kind, value.where, value.integer, value.real, value.string};
    for (size_t i = 0; i < value.items.count; i++)
        PUSH(value.where.node->source->arena, converted.items, convert(value.items.at[i], kinds[kind].item));
    return converted;
}
