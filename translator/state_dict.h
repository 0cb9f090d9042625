/* The .pdparams and .pdopt files of paddle.save and paddle.static.save: pickled dictionaries of arrays. */
#ifndef PIR_TRANSLATOR_STATE_DICT_H
#define PIR_TRANSLATOR_STATE_DICT_H

#include "translator/weights.h"

/* Loads each weight that is needed, is not loaded yet and is in the file, by variable name. */
pir_status pir_state_dict_read(const char *path, pir_weights *weights, pir_error *err);

#endif
