#include "codegen/compat.h"

#include <string.h>

static const char *const entry_keys[] = {"op", "backward", "inputs", "outputs", "attrs", "scalar",
                                         "int_array", "extra", "manual_signature", "get_expected_kernel_type",
                                         "complex_promote", "drop_empty_grad",
                                         /* Ours. */
                                         "defaults", "also", "legacy", "variant", NULL};

static void add_entry(compat *c, compat_entry *entry) {
    enum { MAX_ENTRIES = 64 };
    if (c->entries.count == MAX_ENTRIES)
        mistake(start_of(entry->mapping), "%s is in more entries than the limit of %d", c->name.text,
                MAX_ENTRIES);
    PUSH(entry->mapping->source->arena, c->entries, entry);
}

/* `new` or `new (legacy)`. */
static compat *scan_op_names(scanner *s, compat_table *table, compat_entry *entry) {
    word name = scan_name(s, "an op's name");
    compat *c = pir_map_get(&table->by_name, name.text);
    if (!c) {
        c = NEW(s->arena, compat);
        c->name = name;
        map_put(&table->by_name, s->arena, name.text, c);
        PUSH(s->arena, table->all, c);
    }
    add_entry(c, entry);
    if (accept(s, "(")) {
        c->legacy_name = scan_until(s, "(),", "a legacy op type");
        expect(s, ")");
    }
    return c;
}

void read_compat_entry(compat_table *table, const node *entry) {
    expect_keys(entry, entry_keys);
    expect_keys(lookup(entry, "extra"), NAMES("attrs", "outputs", "inputs"));
    scanner s = scan(require(entry, "op"));
    compat_entry *shared = NEW(s.arena, compat_entry);
    shared->mapping = entry;
    compat *c = scan_op_names(&s, table, shared);
    expect_end(&s);
    for (size_t i = 0; i < c->gradients.count; i++) add_entry(c->gradients.at[i], shared);
    c->has_no_legacy_form = !flag(entry, "legacy", !c->has_no_legacy_form);
    c->is_variant = flag(entry, "variant", c->is_variant);
    words also = read_words(lookup(entry, "also"));
    for (size_t i = 0; i < also.count; i++) PUSH(s.arena, c->also, also.at[i]);

    if (!lookup(entry, "backward")) return;
    for (s = scan(lookup(entry, "backward")); !at_end(&s); accept(&s, ",")) {
        compat *gradient = scan_op_names(&s, table, shared);
        if (!gradient->is_gradient) PUSH(s.arena, c->gradients, gradient);
        gradient->is_gradient = true;
    }
}

/* ---- Names ---- */

static const char *mapped_name(const compat *c, const char *section, const char *name) {
    for (size_t i = c->entries.count; i > 0; i--) {
        const node *legacy = lookup(lookup(c->entries.at[i - 1]->mapping, section), name);
        if (legacy) return expect_scalar(legacy)->text;
    }
    return NULL;
}

/* A gradient op's slots are its forward op's, on either side, and their gradients. */
static const char *gradient_slot(const compat *c, pir_arena *arena, const char *name) {
    static const char suffix[] = "_grad";
    const char *legacy = mapped_name(c, "inputs", name);
    if (!legacy) legacy = mapped_name(c, "outputs", name);
    if (legacy || !ends_with(name, suffix)) return legacy ? legacy : name;
    const char *of = checked(pir_arena_substring(arena, name, strlen(name) - strlen(suffix)));
    return FORMAT(arena, "%s@GRAD", gradient_slot(c, arena, of));
}

static void name_fields(const compat *c, op *o, fields list) {
    static const char *const sections[] = {"inputs", "attrs", "outputs"}; /* by role */
    for (size_t i = 0; i < list.count; i++) {
        field *f = list.at[i];
        const char *legacy = c->is_gradient && f->role != ROLE_ATTR
                                 ? gradient_slot(c, o->arena, f->name.text)
                                 : mapped_name(c, sections[f->role], f->name.text);
        if (legacy) f->legacy_name = legacy;
    }
}

/* ---- Mutable attributes ---- */

static const char *text_at(const node *mapping, const char *key) {
    const node *value = expect_scalar(lookup(mapping, key));
    return value ? value->text : NULL;
}

static pir_attr_kind read_constant_kind(const node *data_type, pir_port_kind port) {
    if (!expect_scalar(data_type)) return PIR_ATTR_NONE;
    if (port == PIR_PORT_INT_ARRAY)
        return PIR_ATTR_I32S + choose(start_of(data_type), NAMES("int", "int64_t"), "data_type");
    return PIR_ATTR_BOOL + choose(start_of(data_type),
                                  NAMES("bool", "int", "int64_t", "float", "double", "std::string"),
                                  "data_type");
}

static void describe_attribute(field *f, const node *about, pir_port_kind port) {
    expect_keys(about, NAMES("data_type", "tensor_name", "tensors_name", "support_tensor"));
    pir_attr_kind given = read_constant_kind(lookup(about, "data_type"), port);
    if (f->kind == PIR_ATTR_NONE && port == PIR_PORT_SCALAR && given != PIR_ATTR_STRING) {
        f->kind = given;
        f->default_value = convert(f->default_value, given);
    }
    f->tensor_slot = text_at(about, "tensor_name");
    f->tensors_slot = text_at(about, "tensors_name");
    f->legacy_takes_variables = flag(about, "support_tensor", false);
    if (!f->tensor_slot && !f->tensors_slot && !f->legacy_takes_variables) return;
    f->role = ROLE_OPERAND;
    f->port = port;
    f->constant_kind = given != PIR_ATTR_NONE       ? given
                       : port == PIR_PORT_INT_ARRAY ? PIR_ATTR_I64S
                       : f->kind != PIR_ATTR_NONE   ? f->kind
                                                    : PIR_ATTR_F32;
}

static void describe_attributes(op *o, const node *section, pir_port_kind port) {
    for (size_t i = 0; i < item_count(expect_mapping(section)); i += 2) {
        field *f = find_field(o, start_of(expect_scalar(section->items.at[i])), ROLE_ATTR, true);
        if (f) describe_attribute(f, section->items.at[i + 1], port);
    }
}

/* ---- Legacy defaults ---- */

static field *attribute_by_legacy_name(const op *o, const char *name) {
    for (size_t i = 0; i < o->arguments.count; i++) {
        field *f = o->arguments.at[i];
        if ((f->role == ROLE_ATTR || f->port > PIR_PORT_TENSORS) && same(f->legacy_name, name)) return f;
    }
    return NULL;
}

/* `type name = default`. */
static void read_extra_attribute(op *o, const node *item) {
    scanner s = scan(item);
    pir_attr_kind kind = scan_attr_type(&s);
    named_literal extra = {.name = scan_name(&s, "an attribute's name").text};
    expect(&s, "=");
    if (accept(&s, "phi::")) return; /* only Paddle can call its own functions */
    extra.value = convert(scan_literal(&s), kind);
    expect_end(&s);
    field *f = attribute_by_legacy_name(o, extra.name);
    if (f)
        f->legacy_default = convert(extra.value, f->kind);
    else
        PUSH(o->arena, o->legacy_extra_attrs, extra);
}

static void read_extra(op *o, const node *extra, bool is_gradient) {
    const node *attrs = expect_sequence(lookup(extra, "attrs"));
    o->legacy_extra_attrs.at = NULL;
    o->legacy_extra_attrs.count = 0;
    for (size_t i = 0; i < item_count(attrs); i++) read_extra_attribute(o, attrs->items.at[i]);
    if (!is_gradient) o->legacy_extra_outputs = read_words(lookup(extra, "outputs"));
}

static void read_defaults(op *o, const node *defaults, bool is_gradient) {
    for (size_t i = 0; i < item_count(expect_mapping(defaults)); i += 2) {
        word name = start_of(expect_scalar(defaults->items.at[i]));
        field *f = pir_map_get(&o->arguments_by_name, name.text);
        if (!f || f->port <= PIR_PORT_TENSORS) f = find_field(o, name, ROLE_ATTR, is_gradient);
        if (f) f->legacy_default = read_literal(defaults->items.at[i + 1], f->kind);
    }
}

/* Each op reads its entries whole, so many gradient ops of one long entry would take quadratic time. */
static void count_uses(const compat *c, const op *o) {
    enum { MAX_OPS = 64 };
    for (size_t i = 0; i < c->entries.count; i++)
        if (++c->entries.at[i]->op_count > MAX_OPS)
            mistake(o->name, "the entry at %s applies to more ops than the limit of %d",
                    position_of(start_of(c->entries.at[i]->mapping)), MAX_OPS);
}

void apply_compat(const compat *c, op *o) {
    if (c) {
        count_uses(c, o);
        name_fields(c, o, o->arguments);
        name_fields(c, o, o->results);
        describe_attributes(o, lookup(c->entries.at[0]->mapping, "scalar"), PIR_PORT_SCALAR);
        describe_attributes(o, lookup(c->entries.at[0]->mapping, "int_array"), PIR_PORT_INT_ARRAY);
    }
    for (size_t i = 0; i < o->arguments.count; i++)
        o->arguments.at[i]->legacy_default = o->arguments.at[i]->default_value;
    for (size_t i = 0; c && i < c->entries.count; i++) {
        const node *entry = c->entries.at[i]->mapping;
        if (lookup(entry, "extra")) read_extra(o, lookup(entry, "extra"), c->is_gradient);
        read_defaults(o, lookup(entry, "defaults"), c->is_gradient);
    }
}
