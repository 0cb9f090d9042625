/* Special cases of gradient, optimizer and distributed ops. */
#include "translator/special.h"

const pir_special_case pir_training_special_cases[] = {
    {0},
};
