#ifndef PIR_SERVICE_LOOP_H
#define PIR_SERVICE_LOOP_H

#include <uv.h>

#include "base/descriptors.h"
#include "base/error.h"

/* After this, making a timer, a bell or an unbound socket on the loop cannot fail. */
static inline pir_status pir_loop_open(uv_loop_t *loop, void *owner, pir_error *err) {
    pir_fill_standard_descriptors(); /* libuv aborts when it closes a descriptor with one of their numbers */
    int failure = uv_loop_init(loop);
    loop->data = owner;
    if (failure == UV_ENOMEM) return pir_out_of_memory(err);
    return failure ? pir_fail(err, PIR_IO, "cannot set up networking: %s", uv_strerror(failure)) : PIR_OK;
}

#endif
