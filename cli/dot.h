#ifndef PIR_CLI_DOT_H
#define PIR_CLI_DOT_H

#include "base/text.h"
#include "dialect/ir.h"

/* The program as a Graphviz graph: a node for each op, a box around each region, and types on the edges. */
void print_dot(pir_text *out, const pir_program *program);

#endif
