#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "cli/op_text.h"
#include "cli/print.h"
#include "generated/gpu_list.h"
#include "generated/kernels.h"
#include "runtime/schedule.h"
#include "translator/census.h"

/* Every legacy type that translates, sorted. One that is rewritten as other ops has no definition. */
typedef struct {
    pir_legacy_name *at;
    size_t count;
} legacy_types;

/* The ops to show, and the legacy types with no definition that go with them. */
typedef struct {
    const pir_registry *registry;
    const pir_op_library *all;
    pir_map kernels; /* by name, of the ops that an op library has kernels for */
    legacy_types legacy;
    const char *name; /* NULL: all of them */
} selection;

/* ---- Choosing ---- */

static int compare_legacy_names(const void *a, const void *b) {
    return strcmp(((const pir_legacy_name *)a)->name, ((const pir_legacy_name *)b)->name);
}

static pir_status add_legacy_type(pir_arena *arena, legacy_types *types, pir_legacy_name type,
                                  pir_error *err) {
    for (size_t i = 0; i < types->count; i++) {
        if (strcmp(types->at[i].name, type.name) != 0) continue;
        if (!types->at[i].def) types->at[i].def = type.def;
        if (!type.def || type.def == types->at[i].def) return PIR_OK;
    }
    types->at = pir_arena_grow(arena, types->at, types->count, sizeof *types->at);
    if (!types->at) return pir_out_of_memory(err);
    types->at[types->count++] = type;
    return PIR_OK;
}

static pir_status list_legacy_types(pir_arena *arena, const pir_op_library *all, legacy_types *types,
                                    pir_error *err) {
    for (size_t i = 0; i < all->legacy_name_count; i++)
        PIR_CHECK(add_legacy_type(arena, types, all->legacy_names[i], err));
    for (size_t i = 0; pir_special_tables[i]; i++)
        for (const pir_special_case *row = pir_special_tables[i]; row->type; row++)
            PIR_CHECK(add_legacy_type(arena, types, (pir_legacy_name){row->type, row->def}, err));
    for (size_t i = 0; i < all->op_count; i++) { /* a type may have several forms */
        const pir_op_def *def = all->ops[i];
        if (def->legacy_name)
            PIR_CHECK(add_legacy_type(arena, types, (pir_legacy_name){def->legacy_name, def}, err));
    }
    if (types->count) qsort(types->at, types->count, sizeof *types->at, compare_legacy_names);
    return PIR_OK;
}

static bool is_called(const char *spelling, const pir_op_def *def, const char *name) {
    size_t length = strlen(spelling);
    return strncmp(name, spelling, length) == 0 &&
           (!name[length] || (def->has_in_place_form && strcmp(name + length, "_") == 0));
}

static bool selects_type(const selection *s, pir_legacy_name type) {
    return !s->name || strcmp(s->name, type.name) == 0;
}

/* The two kinds of name overlap, so a name such as `sum` selects two ops. */
static bool selects_op(const selection *s, const pir_op_def *def) {
    if (!s->name || is_called(def->name, def, s->name) || is_called(strchr(def->name, '.') + 1, def, s->name))
        return true;
    for (size_t i = 0; i < s->legacy.count; i++)
        if (s->legacy.at[i].def == def && selects_type(s, s->legacy.at[i])) return true;
    return false;
}

static pir_status check_selection(const selection *s, pir_error *err) {
    enum { MOST_HINTS = 8 };
    for (size_t i = 0; i < s->all->op_count; i++)
        if (selects_op(s, s->all->ops[i])) return PIR_OK;
    for (size_t i = 0; i < s->legacy.count; i++)
        if (selects_type(s, s->legacy.at[i])) return PIR_OK;
    pir_error_set(err, "no op is called '%s'; 'pirogue ops' lists them all", s->name);
    for (size_t i = 0, hints = 0; i < s->all->op_count && hints < MOST_HINTS; i++)
        if (strstr(s->all->ops[i]->name, s->name))
            pir_error_append(err, "%s%s", hints++ ? ", " : ", among them ", s->all->ops[i]->name);
    return PIR_INVALID;
}

/* Those of an op library, by name alone, and then the built-in ones. */
static pir_status list_kernels(pir_arena *arena, selection *s, const pir_op_def *def, pir_error *err) {
    const pir_custom_op *custom = pir_registry_implementation(s->registry, def);
    if (!custom) return PIR_OK;
    pir_kernel_library builtin = pir_kernels_of(&pir_builtin_kernels, def);
    pir_kernel_library *list = PIR_NEW(arena, pir_kernel_library, 1);
    pir_kernel *kernels = PIR_NEW(arena, pir_kernel, custom->kernel_count + builtin.count);
    if (!list || !kernels || !pir_map_put(&s->kernels, arena, def->name, list)) return pir_out_of_memory(err);
    list->kernels = kernels;
    for (const pir_custom_kernel *k = custom->kernels; k < custom->kernels + custom->kernel_count; k++)
        kernels[list->count++] = (pir_kernel){k->name, def, "cpu", .dtype = k->dtype};
    for (size_t i = 0; i < builtin.count; i++) kernels[list->count++] = builtin.kernels[i];
    return PIR_OK;
}

static pir_kernel_library kernels_of(const selection *s, const pir_op_def *def) {
    const pir_kernel_library *listed = pir_map_get(&s->kernels, def->name);
    return listed ? *listed : pir_kernels_of(&pir_builtin_kernels, def);
}

/* Those that the CUDA and OpenCL plug-ins share. */
static pir_kernel_library gpu_kernels_of(const pir_op_def *def) {
    return pir_kernels_of(&pir_builtin_gpu_list, def);
}

/* ---- For people ---- */

/* The selected types with no definition if `def` is NULL. Gives their number. */
static size_t put_legacy_types(pir_text *out, const selection *s, const pir_op_def *def, const char *quote) {
    size_t count = 0;
    for (size_t i = 0; i < s->legacy.count; i++)
        if (s->legacy.at[i].def == def && (def || selects_type(s, s->legacy.at[i])))
            pir_text_printf(out, "%s%s%s%s", count++ ? ", " : "", quote, s->legacy.at[i].name, quote);
    return count;
}

static void put_kernels(pir_text *out, const selection *s, const pir_op_def *def) {
    pir_kernel_library kernels = kernels_of(s, def);
    if (!kernels.count) pir_text_put(out, pir_step_kind_of(def) == PIR_STEP_KERNEL ? "none" : "needs none");
    put_kernel_summary(out, kernels);
    if (gpu_kernels_of(def).count) pir_text_put(out, "; ");
    put_kernel_summary(out, gpu_kernels_of(def));
}

static void print_kernel_names(pir_text *out, pir_kernel_library kernels) {
    for (const pir_kernel *k = kernels.kernels; kernels.count--; k++)
        pir_text_printf(out, "                %s\n", k->name);
}

static void print_legacy_parts(pir_text *out, const pir_op_def *def) {
    pir_text parts = {0};
    put_legacy_parts(&parts, def);
    if (parts.length) pir_text_printf(out, "  legacy parts  %s\n", pir_text_string(&parts));
    out->failed |= parts.failed;
    pir_text_release(&parts);
}

static void print_in_full(pir_text *out, const selection *s, const pir_op_def *def) {
    pir_text_printf(out, "%s%s\n  signature     ", out->length ? "\n" : "", def->name);
    put_signature(out, def);
    if (def->has_in_place_form) pir_text_printf(out, "\n  in place      %s_", def->name);
    pir_text_put(out, "\n  legacy names  ");
    pir_text_put(out, put_legacy_types(out, s, def, "") ? "\n" : "none\n");
    print_legacy_parts(out, def);
    pir_text_put(out, "  kernels       ");
    put_kernels(out, s, def);
    pir_text_put(out, "\n");
    print_kernel_names(out, kernels_of(s, def));
    print_kernel_names(out, gpu_kernels_of(def));
}

static void pad(pir_text *out, size_t line_start, size_t column) {
    size_t used = out->length - line_start;
    pir_text_printf(out, "%*s", used < column ? (int)(column - used) : 2, "");
}

static void print_row(pir_text *out, const selection *s, const pir_op_def *def) {
    enum { LEGACY_COLUMN = 36, KERNELS_COLUMN = 72 };
    size_t start = out->length;
    pir_text_put(out, def->name);
    pad(out, start, LEGACY_COLUMN);
    if (!put_legacy_types(out, s, def, "")) pir_text_put(out, "-");
    pad(out, start, KERNELS_COLUMN);
    put_kernels(out, s, def);
    pir_text_put(out, "\n");
}

static void print_markdown_row(pir_text *out, const selection *s, const pir_op_def *def) {
    pir_text_printf(out, "| `%s` | ", def->name);
    put_legacy_types(out, s, def, "`");
    pir_text_put(out, " | `");
    put_kernels(out, s, def);
    pir_text_put(out, "` |\n");
}

static void print_rewritten(pir_text *out, const selection *s, const char *quote) {
    pir_text types = {0};
    if (put_legacy_types(&types, s, NULL, quote))
        pir_text_printf(out, "%sLegacy ops that are rewritten as other ops: %s\n", out->length ? "\n" : "",
                        pir_text_string(&types));
    out->failed |= types.failed;
    pir_text_release(&types);
}

static void print_selection(pir_text *out, const selection *s, bool markdown) {
    if (markdown)
        pir_text_put(out, "# Ops\n\n`pirogue ops --markdown` writes this page from the registry. `pirogue "
                          "ops NAME` shows a signature.\n\n"
                          "| Op | Legacy names | Kernels (`*`: tuned) |\n|---|---|---|\n");
    else if (!s->name)
        pir_text_printf(out, "%-36s%-36s%s\n", "OP", "LEGACY NAMES", "KERNELS (*: TUNED)");
    for (size_t i = 0; i < s->all->op_count; i++)
        if (selects_op(s, s->all->ops[i]))
            (markdown ? print_markdown_row : s->name ? print_in_full : print_row)(out, s, s->all->ops[i]);
    print_rewritten(out, s, markdown ? "`" : "");
}

/* ---- For programs ---- */

static json_t *json_legacy_types(const selection *s, const pir_op_def *def) {
    json_t *list = json_array();
    for (size_t i = 0; i < s->legacy.count; i++)
        if (s->legacy.at[i].def == def && (def || selects_type(s, s->legacy.at[i])))
            list = pir_json_append(list, json_text(s->legacy.at[i].name));
    return list;
}

static json_t *json_with_kernels(json_t *list, pir_kernel_library kernels) {
    for (const pir_kernel *k = kernels.kernels; kernels.count--; k++)
        list = pir_json_append(list, json_pack("{s:s s:s s:s s:s}", "name", k->name, "device", k->device,
                                               "dtype", kernel_dtype_name(k), "isa", pir_isa_name(k->isa)));
    return list;
}

static json_t *json_kernels(const selection *s, const pir_op_def *def) {
    return json_with_kernels(json_with_kernels(json_array(), kernels_of(s, def)), gpu_kernels_of(def));
}

/* A plug-in's kernel asks for these by their places in the lists. */
static json_t *json_operands(const pir_op_def *def) {
    json_t *list = json_array();
    for (size_t i = 0; i < def->operand_count; i++) {
        const pir_operand_def *o = &def->operands[i];
        list = pir_json_append(list, json_pack("{s:s s:s s:b}", "name", o->name, "type",
                                               port_type_name(o->kind), "optional", o->optional));
    }
    return list;
}

static json_t *json_results(const pir_op_def *def) {
    json_t *list = json_array();
    for (size_t i = 0; i < def->result_count; i++) {
        const pir_result_def *r = &def->results[i];
        list = pir_json_append(list, json_pack("{s:s s:s s:b}", "name", r->name, "type",
                                               port_type_name(r->kind), "optional", r->optional));
    }
    return list;
}

static json_t *json_attributes(const pir_op_def *def) {
    json_t *list = json_array();
    for (size_t i = 0; i < def->attr_count; i++) {
        const pir_attr_def *a = &def->attrs[i];
        list = pir_json_append(list,
                               json_pack("{s:s s:s}", "name", a->name, "type", pir_attr_kind_name(a->kind)));
    }
    return list;
}

static json_t *json_op(const selection *s, const pir_op_def *def) {
    pir_text signature = {0};
    put_signature(&signature, def);
    json_t *op =
        json_pack("{s:s s:s s:o s:o s:o s:o s:b s:o s:o s:b}", "name", def->name, "signature",
                  signature.failed ? NULL : pir_text_string(&signature), "signature_hash",
                  json_sprintf("0x%016" PRIx64, def->signature), "operands", json_operands(def), "results",
                  json_results(def), "attributes", json_attributes(def), "in_place", def->has_in_place_form,
                  "legacy_names", json_legacy_types(s, def), "kernels", json_kernels(s, def), "runs",
                  kernels_of(s, def).count || pir_step_kind_of(def) != PIR_STEP_KERNEL);
    pir_text_release(&signature);
    return op;
}

static json_t *json_selection(const selection *s) {
    json_t *list = json_array();
    for (size_t i = 0; i < s->all->op_count; i++)
        if (selects_op(s, s->all->ops[i])) list = pir_json_append(list, json_op(s, s->all->ops[i]));
    return json_pack("{s:o s:o}", "ops", list, "rewritten", json_legacy_types(s, NULL));
}

static pir_status show(arguments *args, const pir_registry *registry, pir_text *out, pir_error *err) {
    selection s = {registry, registry->all, .name = args->operand};
    PIR_CHECK(list_legacy_types(&args->arena, s.all, &s.legacy, err));
    for (size_t i = 0; i < s.all->op_count; i++)
        PIR_CHECK(list_kernels(&args->arena, &s, s.all->ops[i], err));
    PIR_CHECK(check_selection(&s, err));
    if (GIVEN(args, JSON)) return print_json(out, json_selection(&s), err);
    print_selection(out, &s, GIVEN(args, MARKDOWN));
    return PIR_OK;
}

static pir_status ops(arguments *args, pir_text *out, pir_error *err) {
    pir_options *options = NULL;
    pir_registry registry = {0};
    pir_status status = make_options(args, &options, err);
    if (status == PIR_OK) status = pir_registry_open(options, &registry, err);
    if (status == PIR_OK) status = show(args, &registry, out, err);
    pir_registry_close(&registry);
    pir_options_free(options);
    return status;
}

const command ops_command = {
    .name = "ops",
    .summary = "lists the ops, or describes one",
    .synopsis = "[NAME] [options]",
    .description =
        "Lists every op. With a PIR or legacy NAME, shows that op's signature, legacy names and kernels.",
    .example = "elementwise_add",
    .options = TAKES(OPS_LIBRARY) | TAKES(JSON) | TAKES(MARKDOWN),
    .operand_is_optional = true,
    .run = ops,
};
