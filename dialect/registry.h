/* The ops that a program may use: one or more libraries, of which the first that has a name wins. */
#ifndef PIR_DIALECT_REGISTRY_H
#define PIR_DIALECT_REGISTRY_H

#include "ops/def.h"

typedef struct {
    const pir_op_library *const *libraries;
    size_t count;
} pir_registry;

const pir_registry *pir_builtin_registry(void);

/* By full name, such as "pd_op.relu" or "pd_op.relu_", which sets `in_place`. NULL if there is none. */
const pir_op_def *pir_registry_find(const pir_registry *registry, const char *name, bool *in_place);
const pir_op_def *pir_registry_find_legacy(const pir_registry *registry, const char *legacy_name);

#endif
