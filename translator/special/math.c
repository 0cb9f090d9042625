/* Special cases of elementwise ops, reductions and ops that create tensors. */
#include "translator/special.h"

const pir_special_case pir_math_special_cases[] = {
    {0},
};
