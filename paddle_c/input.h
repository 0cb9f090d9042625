/* An input as Paddle's clients give it: its shape, its data and its LoD, each in a call of its own. */
#ifndef PIR_PADDLE_C_INPUT_H
#define PIR_PADDLE_C_INPUT_H

#include "paddle_c/failure.h"
#include "paddle_c/pd_inference_api.h"
#include "pirogue/tensor.h"

enum { PD_MAX_RANK = 9 };

typedef struct {
    int64_t *offsets;
    size_t count;
} pd_level;

/* All zeros, but for the name and the declared dtype, is one that has been given nothing. */
typedef struct {
    const char *name;
    pir_dtype dtype;
    bool has_shape;
    int rank;
    int64_t dims[PD_MAX_RANK];

    pir_tensor *storage; /* it only grows, so that a client's pointer to it outlasts a reshape */
    size_t filled;       /* the bytes of it that the client last gave */
    bool lacks_room;     /* memory ran out for the last that it gave */

    pd_level *lod;
    size_t lod_levels;
    bool lacks_lod; /* the last attempt to set it failed */

    pir_tensor *whole; /* all that as one tensor, until some of it changes */
} pd_input;

void pd_input_reshape(const char *call, pd_input *input, size_t rank, const int32_t *shape);
void pd_input_set_lod(const char *call, pd_input *input, const PD_TwoDimArraySize *lod);
/* Room for the elements, which from now on count as given. NULL after a failure. */
void *pd_input_reserve(const char *call, pd_input *input, pir_dtype dtype);
void pd_input_copy(const char *call, pd_input *input, pir_dtype dtype, const void *data);
/* NULL if its shape or its data is missing. */
const pir_tensor *pd_input_tensor(const char *call, pd_input *input);
void pd_input_free(pd_input *input);

#endif
