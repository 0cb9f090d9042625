/* Shards the programs in sharding_cases/. Each is lowered for the rank that its first comment names, or with
 * none only propagated. One that has "// optimise" too is then optimised. */
#include "dialect/verify.h"
#include "passes/passes.h"
#include "passes/sharding/passes.h"
#include "runtime/evaluate.h"
#include "tests/case_files.h"
#include "tests/passes/sharding_comment.h"
#include "tests/programs.h"

static pir_status shard(const char *input, pir_program **program) {
    PIR_CHECK(parse_test_program(input, program, ERR));
    int rank;
    PIR_CHECK(apply_sharding_comment(input, *program, &rank, ERR));
    PIR_CHECK(rank < 0 ? pir_propagate_shardings(*program, ERR) : pir_lower_shardings(*program, rank, ERR));
    if (strstr(input, "// optimise")) {
        PIR_CHECK(pir_freeze_parameters(*program, (pir_budget){0}, ERR));
        PIR_CHECK(pir_optimize(*program, pir_evaluate_op, NULL, ERR));
    }
    return pir_verify(*program, ERR);
}

void add_tests(TCase *tests) {
    add_case_files(tests, "tests/passes/sharding_cases", shard);
}
