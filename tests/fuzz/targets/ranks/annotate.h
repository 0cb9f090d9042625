/* Lines of a script's header that distribute its program, as the types and ops of a file can:
 *
 *     #= 3 2x2 S0,P       value 3, counted over the results of all ops, has that sharding
 *     #> 3 2:1,0 R        it is resharded so, and its readers get the result */
#ifndef PIR_TESTS_FUZZ_TARGETS_RANKS_ANNOTATE_H
#define PIR_TESTS_FUZZ_TARGETS_RANKS_ANNOTATE_H

#include "tests/fuzz/programs/script.h"

/* False if no file could hold the result. */
bool annotate(const script *s, pir_program *program);

#endif
