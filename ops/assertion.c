#include "generated/ops.h"
#include "ops/rules.h"

pir_status pir_assert_shape(const pir_assert_args *a, pir_error *err) {
    PIR_CHECK(pir_check_dtype(a->cond, "cond", PIR_BOOL, err));
    return pir_check_count(a->cond, "cond", 1, err);
}
