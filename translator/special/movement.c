/* Special cases of ops that reshape, slice, join and index. */
#include "translator/special.h"

const pir_special_case pir_movement_special_cases[] = {
    {0},
};
