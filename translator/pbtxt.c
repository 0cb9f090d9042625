#include "translator/pbtxt.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"

enum {
    LONGEST_WORD = 400, /* a double written without an exponent fits */
    LENGTH_BYTES = 5,   /* a length is written after its content, so it is padded to a fixed size */
};

typedef struct {
    const char *start, *at, *end;
    const pir_pbtxt_alias *aliases;
    pir_text *wire;
    pir_error *err;
} parser;

/* A name or number. */
typedef struct {
    char text[LONGEST_WORD + 1];
    size_t length;
} word;

/* ---- Tokens. A failure leaves `at` on the token that is wrong. ---- */

const char *pir_pbtxt_skip_space(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n\v\f");
        if (*at != '#') return at;
        at += strcspn(at, "\r\n");
    }
}

static char peek(parser *p) {
    p->at = pir_pbtxt_skip_space(p->at);
    return *p->at;
}

static bool accept(parser *p, char token) {
    if (peek(p) != token) return false;
    p->at++;
    return true;
}

static pir_status expected(parser *p, const char *what) {
    peek(p);
    if (p->at == p->end) return pir_fail(p->err, PIR_INVALID, "expected %s, but the file ends", what);
    PIR_REQUIRE(p->err, *p->at, "expected %s, not a zero byte", what);
    PIR_REQUIRE(p->err, strncmp(p->at, "\xc2\xa0", 2) != 0, "expected %s, not a no-break space", what);
    int length = (int)strcspn(p->at, " \t\r\n");
    return pir_fail(p->err, PIR_INVALID, "expected %s, not '%.*s'", what, length < 40 ? length : 40, p->at);
}

static bool is_in_word(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '.' || c == '+' || c == '-';
}

/* The next word, which the caller passes over once it has accepted it. */
static void peek_word(parser *p, word *w) {
    peek(p);
    for (w->length = 0; w->length < LONGEST_WORD && is_in_word(p->at[w->length]); w->length++)
        w->text[w->length] = p->at[w->length];
    w->text[w->length] = '\0';
}

/* ---- The wire format. ---- */

static void put_varint(parser *p, uint64_t value) {
    uint8_t bytes[10];
    size_t count = 0;
    for (; value >= 0x80; value >>= 7) bytes[count++] = (uint8_t)(value | 0x80);
    bytes[count++] = (uint8_t)value;
    pir_text_append(p->wire, bytes, count);
}

static void put_tag(parser *p, const ProtobufCFieldDescriptor *field, ProtobufCWireType type) {
    put_varint(p, (uint64_t)field->id << 3 | type);
}

static size_t begin_content(parser *p, const ProtobufCFieldDescriptor *field) {
    put_tag(p, field, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
    pir_text_append(p->wire, (uint8_t[LENGTH_BYTES]){0}, LENGTH_BYTES);
    return p->wire->length;
}

static void end_content(parser *p, size_t start) {
    if (p->wire->failed) return;
    uint8_t *bytes = (uint8_t *)p->wire->buffer.data + start - LENGTH_BYTES;
    size_t length = p->wire->length - start;
    for (int i = 0; i < LENGTH_BYTES; i++, length >>= 7)
        bytes[i] = (uint8_t)((length & 0x7f) | (i + 1 < LENGTH_BYTES ? 0x80 : 0));
}

/* ---- Values. ---- */

static bool read_integer(const word *w, int64_t lowest, int64_t highest, int64_t *value) {
    char *end;
    errno = 0;
    *value = strtoll(w->text, &end, 0);
    return w->length && !*end && !errno && *value >= lowest && *value <= highest;
}

static bool read_bool(const word *w, int64_t *value) {
    static const char *const spellings[] = {"false", "true", "False", "True", "f", "t", "0", "1"};
    for (size_t i = 0; i < PIR_COUNT(spellings); i++) {
        *value = (int64_t)(i % 2);
        if (strcmp(w->text, spellings[i]) == 0) return true;
    }
    return false;
}

static bool read_enum(const word *w, const ProtobufCEnumDescriptor *type, int64_t *value) {
    const ProtobufCEnumValue *named = protobuf_c_enum_descriptor_get_value_by_name(type, w->text);
    if (named) *value = named->value;
    return named || read_integer(w, INT32_MIN, INT32_MAX, value);
}

static pir_status parse_varint(parser *p, const ProtobufCFieldDescriptor *field) {
    word w;
    peek_word(p, &w);
    int64_t value;
    if (field->type == PROTOBUF_C_TYPE_BOOL) {
        if (!read_bool(&w, &value)) return expected(p, "true or false");
    } else if (field->type == PROTOBUF_C_TYPE_ENUM) {
        if (!read_enum(&w, field->descriptor, &value)) return expected(p, "the name of a type");
    } else if (field->type == PROTOBUF_C_TYPE_INT32) {
        if (!read_integer(&w, INT32_MIN, INT32_MAX, &value)) return expected(p, "a 32-bit integer");
    } else if (!read_integer(&w, INT64_MIN, INT64_MAX, &value)) {
        return expected(p, "a 64-bit integer");
    }
    p->at += w.length;
    put_tag(p, field, PROTOBUF_C_WIRE_TYPE_VARINT);
    put_varint(p, (uint64_t)value);
    return PIR_OK;
}

static pir_status parse_real(parser *p, const ProtobufCFieldDescriptor *field) {
    word w;
    peek_word(p, &w);
    const char *end;
    double value = pir_parse_real(w.text, &end);
    if (end == w.text || (*end && strcmp(end, "f") != 0 && strcmp(end, "F") != 0))
        return expected(p, "a number");
    p->at += w.length;
    if (field->type == PROTOBUF_C_TYPE_FLOAT) {
        put_tag(p, field, PROTOBUF_C_WIRE_TYPE_32BIT);
        pir_text_append(p->wire, &(float){(float)value}, sizeof(float));
    } else {
        put_tag(p, field, PROTOBUF_C_WIRE_TYPE_64BIT);
        pir_text_append(p->wire, &value, sizeof value);
    }
    return PIR_OK;
}

/* Up to `most` digits as a byte, or -1 if there are none. */
static int read_digits(parser *p, const char *digits, int base, size_t most) {
    char text[4] = {0};
    size_t count = 0;
    while (count < most && *p->at && strchr(digits, *p->at)) text[count++] = *p->at++;
    return count ? (int)(strtol(text, NULL, base) & 0xff) : -1;
}

/* What follows a backslash, as a byte; or -1. */
static int read_escape(parser *p) {
    static const char letters[] = "abfnrtv?\\'\"", bytes[] = "\a\b\f\n\r\t\v?\\'\"";
    const char *letter = *p->at ? strchr(letters, *p->at) : NULL;
    if (letter) {
        p->at++;
        return bytes[letter - letters];
    }
    if (*p->at != 'x') return read_digits(p, "01234567", 8, 3);
    p->at++;
    return read_digits(p, "0123456789abcdefABCDEF", 16, 2);
}

static pir_status parse_quoted(parser *p) {
    char quote = *p->at++;
    for (;;) {
        size_t plain = strcspn(p->at, quote == '"' ? "\"\\\r\n" : "'\\\r\n");
        pir_text_append(p->wire, p->at, plain);
        p->at += plain;
        PIR_REQUIRE(p->err, *p->at == quote || *p->at == '\\', "the string has no closing quote");
        if (*p->at++ == quote) return PIR_OK;
        int byte = read_escape(p);
        PIR_REQUIRE(p->err, byte >= 0, "unknown escape; write a backslash as \\\\");
        pir_text_append(p->wire, &(uint8_t){(uint8_t)byte}, 1);
    }
}

static bool at_quote(parser *p) {
    return peek(p) == '"' || *p->at == '\'';
}

static pir_status parse_string(parser *p, const ProtobufCFieldDescriptor *field) {
    if (!at_quote(p)) return expected(p, "a string in quotes");
    size_t start = begin_content(p, field);
    while (at_quote(p)) PIR_CHECK(parse_quoted(p));
    end_content(p, start);
    return PIR_OK;
}

/* ---- Messages. ---- */

static pir_status parse_fields(parser *p, const ProtobufCMessageDescriptor *type, char closer, int depth);

static pir_status parse_message(parser *p, const ProtobufCFieldDescriptor *field, int depth) {
    PIR_REQUIRE(p->err, depth < PIR_MAX_NESTING, "messages nest more than %d deep", PIR_MAX_NESTING);
    bool braces = accept(p, '{');
    if (!braces && !accept(p, '<')) return expected(p, "'{'");
    size_t start = begin_content(p, field);
    PIR_CHECK(parse_fields(p, field->descriptor, braces ? '}' : '>', depth + 1));
    p->at++;
    end_content(p, start);
    return PIR_OK;
}

static pir_status parse_value(parser *p, const ProtobufCFieldDescriptor *field, int depth) {
    switch (field->type) {
    case PROTOBUF_C_TYPE_MESSAGE: return parse_message(p, field, depth);
    case PROTOBUF_C_TYPE_STRING: return parse_string(p, field);
    case PROTOBUF_C_TYPE_FLOAT:
    case PROTOBUF_C_TYPE_DOUBLE: return parse_real(p, field);
    default: return parse_varint(p, field);
    }
}

static pir_status parse_values(parser *p, const ProtobufCFieldDescriptor *field, int depth) {
    if (!accept(p, ':') && field->type != PROTOBUF_C_TYPE_MESSAGE) return expected(p, "':'");
    if (field->label != PROTOBUF_C_LABEL_REPEATED || !accept(p, '[')) return parse_value(p, field, depth);
    if (accept(p, ']')) return PIR_OK;
    do PIR_CHECK(parse_value(p, field, depth));
    while (accept(p, ','));
    return accept(p, ']') ? PIR_OK : expected(p, "',' or ']'");
}

static const ProtobufCFieldDescriptor *find_field(const parser *p, const ProtobufCMessageDescriptor *type,
                                                  const char *name) {
    const ProtobufCFieldDescriptor *field = protobuf_c_message_descriptor_get_field_by_name(type, name);
    for (const pir_pbtxt_alias *row = p->aliases; !field && row->alias; row++)
        if (strcmp(row->alias, name) == 0)
            field = protobuf_c_message_descriptor_get_field_by_name(type, row->field);
    return field;
}

/* Bit i of `seen` stands for field i of the type. */
static pir_status parse_field(parser *p, const ProtobufCMessageDescriptor *type, uint64_t *seen, int depth) {
    word name;
    peek_word(p, &name);
    if (!name.length) return expected(p, depth ? "a field or '}'" : "a field");
    const ProtobufCFieldDescriptor *field = find_field(p, type, name.text);
    PIR_REQUIRE(p->err, field, "%s has no field '%s'", type->short_name, name.text);
    uint64_t bit = UINT64_C(1) << (field - type->fields);
    PIR_REQUIRE(p->err, field->label == PROTOBUF_C_LABEL_REPEATED || !(*seen & bit), "'%s' is given twice",
                name.text);
    *seen |= bit;
    p->at += name.length;
    PIR_CHECK(parse_values(p, field, depth));
    if (!accept(p, ',')) accept(p, ';');
    return PIR_OK;
}

/* Stops on the closer. */
static pir_status parse_fields(parser *p, const ProtobufCMessageDescriptor *type, char closer, int depth) {
    uint64_t seen = 0;
    while (peek(p) != closer) PIR_CHECK(parse_field(p, type, &seen, depth));
    for (unsigned i = 0; i < type->n_fields; i++)
        PIR_REQUIRE(p->err, type->fields[i].label != PROTOBUF_C_LABEL_REQUIRED || (seen >> i & 1),
                    "the %s that ends here lacks its '%s'", type->short_name, type->fields[i].name);
    return PIR_OK;
}

static pir_status with_position(const parser *p, pir_status status) {
    size_t line = 1, column = 1;
    for (const char *c = p->start; c < p->at; c++, column++) {
        if (*c != '\n' && (*c != '\r' || c[1] == '\n')) continue;
        line++;
        column = 0;
    }
    return pir_within(p->err, status, "line %zu, column %zu", line, column);
}

pir_status pir_pbtxt_encode(const ProtobufCMessageDescriptor *type, const pir_pbtxt_alias *aliases,
                            const char *text, size_t size, pir_text *wire, pir_error *err) {
    parser p = {text, text, text + size, aliases, wire, err};
    pir_status status = parse_fields(&p, type, '\0', 0);
    if (status == PIR_OK && p.at != p.end) status = pir_fail(err, PIR_INVALID, "the text holds a zero byte");
    return status == PIR_OK ? pir_text_status(wire, err) : with_position(&p, status);
}
