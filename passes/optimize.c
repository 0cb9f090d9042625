#include "passes/passes.h"
#include "passes/patterns.h"

pir_status pir_optimize(pir_program *program, pir_evaluator *evaluate, pir_error *err) {
    static const pir_patterns *const sets[] = {
        &pir_folding_patterns,       &pir_simplifying_patterns, &pir_lowering_patterns,
        &pir_channels_last_patterns, &pir_fusing_patterns,
    };
    /* These make ops that the first sets do not know, so they wait until those have finished. */
    static const pir_patterns *const last_sets[] = {&pir_folding_patterns, &pir_enlarging_patterns};
    PIR_CHECK(pir_rewrite(program, sets, PIR_COUNT(sets), evaluate, err));
    return pir_rewrite(program, last_sets, PIR_COUNT(last_sets), evaluate, err);
}
