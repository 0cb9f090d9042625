/* Special cases of convolution, pooling, norms, interpolation and matmul. */
#include "translator/special.h"

const pir_special_case pir_nn_special_cases[] = {
    {0},
};
