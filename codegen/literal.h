/* Attribute types and default values, which the YAML spells as C++ does. */
#ifndef PIR_CODEGEN_LITERAL_H
#define PIR_CODEGEN_LITERAL_H

#include "codegen/scanner.h"
#include "ops/attr.h"

typedef struct literal literal;
struct literal {
    pir_attr_kind kind; /* PIR_ATTR_NONE: no value */
    word where;
    int64_t integer; /* also a bool, a dtype or the kind of a place */
    double real;
    const char *string;
    LIST(literal) items;
};

typedef struct {
    const char *yaml_name, *enumerator, *c_type;
    const char *member; /* of pir_attr */
    pir_attr_kind item; /* of a list */
} kind_facts;

const kind_facts *facts_of(pir_attr_kind kind);
/* Indexed by pir_dtype: Paddle's names, as in DataType::FLOAT32. */
extern const char *const paddle_dtype_names[];

/* `int`, `float[]`, `Scalar(double)` and so on. A plain Scalar is PIR_ATTR_NONE. */
pir_attr_kind scan_attr_type(scanner *s);
/* A value of the kind that its spelling suggests. */
literal scan_literal(scanner *s);
/* A value of that kind, spelt as in `args` or as plain YAML. */
literal read_literal(const node *value, pir_attr_kind kind);
/* The same value as another kind; PIR_ATTR_NONE takes any bool, number or string. No value stays no value. */
literal convert(literal value, pir_attr_kind kind);

#endif
