#include "dialect/registry.h"

#include <stdlib.h>
#include <string.h>

#include "generated/ops.h"

const pir_registry *pir_builtin_registry(void) {
    static const pir_op_library *const libraries[] = {&pir_builtin_ops};
    static const pir_registry registry = {libraries, PIR_COUNT(libraries)};
    return &registry;
}

typedef struct {
    const char *text;
    size_t length;
} name_prefix;

static int compare_op(const void *key, const void *entry) {
    const name_prefix *wanted = key;
    const char *name = (*(const pir_op_def *const *)entry)->name;
    int order = strncmp(wanted->text, name, wanted->length);
    return order ? order : -(name[wanted->length] != '\0');
}

static const pir_op_def *find(const pir_registry *registry, name_prefix name) {
    for (size_t i = 0; i < registry->count; i++) {
        const pir_op_library *library = registry->libraries[i];
        if (!library->op_count) continue;
        const pir_op_def *const *found =
            bsearch(&name, library->ops, library->op_count, sizeof(void *), compare_op);
        if (found) return *found;
    }
    return NULL;
}

const pir_op_def *pir_registry_find(const pir_registry *registry, const char *name, bool *in_place) {
    size_t length = strlen(name);
    const pir_op_def *def = find(registry, (name_prefix){name, length});
    bool suffixed = !def && length && name[length - 1] == '_';
    if (suffixed) def = find(registry, (name_prefix){name, length - 1});
    if (in_place) *in_place = suffixed;
    return def && (!suffixed || def->has_in_place_form) ? def : NULL;
}

static int compare_legacy(const void *name, const void *entry) {
    return strcmp(name, ((const pir_legacy_name *)entry)->name);
}

const pir_op_def *pir_registry_find_legacy(const pir_registry *registry, const char *legacy_name) {
    for (size_t i = 0; i < registry->count; i++) {
        const pir_op_library *library = registry->libraries[i];
        if (!library->legacy_name_count) continue;
        const pir_legacy_name *found = bsearch(legacy_name, library->legacy_names, library->legacy_name_count,
                                               sizeof *found, compare_legacy);
        if (found) return found->def;
    }
    return NULL;
}
