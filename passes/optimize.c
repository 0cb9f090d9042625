#include "passes/passes.h"
#include "passes/patterns.h"

pir_status pir_optimize(pir_program *program, pir_evaluator *evaluate, pir_error *err) {
    static const pir_patterns *const sets[] = {
        &pir_folding_patterns,       &pir_simplifying_patterns, &pir_lowering_patterns,
        &pir_channels_last_patterns, &pir_fusing_patterns,
    };
    return pir_rewrite(program, sets, PIR_COUNT(sets), evaluate, err);
}
