#include <inttypes.h>

#include "translator/pbtxt.h"

/* In single quotes, which need no escapes when the whole text is quoted in its turn. */
static void print_string(pir_text *text, const char *string) {
    pir_text_put(text, "'");
    for (const unsigned char *c = (const unsigned char *)string; *c; c++) {
        if (*c < ' ' || *c == '\'' || *c == '\\' || *c >= 0x7f)
            pir_text_printf(text, "\\%03o", *c);
        else
            pir_text_append(text, c, 1);
    }
    pir_text_put(text, "'");
}

static void print_enum(pir_text *text, const ProtobufCEnumDescriptor *type, int value) {
    const ProtobufCEnumValue *named = protobuf_c_enum_descriptor_get_value(type, value);
    if (named)
        pir_text_put(text, named->name);
    else
        pir_text_printf(text, "%d", value);
}

/* Item `index` of the field's values, which start at `items`. */
static void print_value(pir_text *text, const ProtobufCFieldDescriptor *field, const void *items,
                        size_t index) {
    switch (field->type) {
    case PROTOBUF_C_TYPE_MESSAGE:
        pir_text_put(text, "{");
        pir_pbtxt_print(text, ((const ProtobufCMessage *const *)items)[index]);
        pir_text_put(text, "}");
        break;
    case PROTOBUF_C_TYPE_STRING: print_string(text, ((const char *const *)items)[index]); break;
    case PROTOBUF_C_TYPE_FLOAT: pir_text_real(text, ((const float *)items)[index], true); break;
    case PROTOBUF_C_TYPE_DOUBLE: pir_text_real(text, ((const double *)items)[index], false); break;
    case PROTOBUF_C_TYPE_BOOL: pir_text_put(text, ((const int *)items)[index] ? "true" : "false"); break;
    case PROTOBUF_C_TYPE_ENUM: print_enum(text, field->descriptor, ((const int *)items)[index]); break;
    case PROTOBUF_C_TYPE_INT64: pir_text_printf(text, "%" PRId64, ((const int64_t *)items)[index]); break;
    default: pir_text_printf(text, "%" PRId32, ((const int32_t *)items)[index]);
    }
}

static size_t find_values(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                          const void **items) {
    const void *member = (const char *)message + field->offset;
    const void *quantifier = (const char *)message + field->quantifier_offset;
    *items = field->label == PROTOBUF_C_LABEL_REPEATED ? *(const void *const *)member : member;
    if (field->label == PROTOBUF_C_LABEL_REPEATED) return *(const size_t *)quantifier;
    if (field->type == PROTOBUF_C_TYPE_MESSAGE || field->type == PROTOBUF_C_TYPE_STRING)
        return *(const void *const *)member != NULL;
    return field->label == PROTOBUF_C_LABEL_REQUIRED || *(const protobuf_c_boolean *)quantifier;
}

void pir_pbtxt_print(pir_text *text, const ProtobufCMessage *message) {
    const char *separator = "";
    for (unsigned f = 0; f < message->descriptor->n_fields; f++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[f];
        const void *items;
        for (size_t i = 0, count = find_values(message, field, &items); i < count; i++) {
            pir_text_printf(text, "%s%s%s", separator, field->name,
                            field->type == PROTOBUF_C_TYPE_MESSAGE ? "" : ":");
            print_value(text, field, items, i);
            separator = " ";
        }
    }
}
