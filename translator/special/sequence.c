/* Special cases of recurrent, sequence, detection and quantisation ops. */
#include "translator/special.h"

const pir_special_case pir_sequence_special_cases[] = {
    {0},
};
