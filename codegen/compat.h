/* op_compat.yaml: how ops appear in legacy programs, and which attributes are operands. */
#ifndef PIR_CODEGEN_COMPAT_H
#define PIR_CODEGEN_COMPAT_H

#include "codegen/op.h"

/* An op shares its entries with its gradient ops. */
typedef struct {
    const node *mapping;
    size_t op_count; /* that it has been applied to */
} compat_entry;

/* All that the files say about one op. */
typedef struct compat compat;
struct compat {
    word name;
    word legacy_name; /* its text is NULL unless one is given */
    words also;
    bool has_no_legacy_form;
    bool is_variant;              /* its legacy name may be that of other ops too */
    bool is_gradient;             /* it is named under `backward`, and inherits the entries */
    LIST(compat_entry *) entries; /* the later has the last word on names, the first on operands */
    LIST(compat *) gradients;
};

typedef struct {
    LIST(compat *) all;
    pir_map by_name;
} compat_table;

void read_compat_entry(compat_table *table, const node *entry);
/* Sets the op's legacy names and defaults, and turns mutable attributes into operands. `c` may be NULL. */
void apply_compat(const compat *c, op *o);

#endif
