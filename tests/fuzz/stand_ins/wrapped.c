/* The library's functions that the linker's --wrap replaces, which puts the stand-ins in place. */
#include <string.h>

#include "base/clock.h"
#include "base/plugin.h"
#include "base/process.h"
#include "base/sanitizer.h"
#include "tests/fuzz/stand_ins/gpu.h"
#include "tests/fuzz/stand_ins/job.h"

__typeof__(pir_plugin_load) __wrap_pir_plugin_load;
__typeof__(pir_give_way) __wrap_pir_give_way;
__typeof__(pir_clock_ms) __wrap_pir_clock_ms;
__typeof__(pir_stream_scratch) __wrap_pir_stream_scratch, __real_pir_stream_scratch;

pir_status __wrap_pir_plugin_load(const char *name, const char *function, pir_plugin_entry **entry,
                                  pir_error *err) {
    *entry = strcmp(name, STAND_IN_GPU) == 0 ? (pir_plugin_entry *)stand_in_gpu_table
                                             : (pir_plugin_entry *)stand_in_job_table;
    return PIR_OK;
}

void __wrap_pir_give_way(double idle_ms) {
    let_other_ranks_run();
}

/* Each look at it takes a millisecond, so deadlines pass soon, and at the same place every time. */
double __wrap_pir_clock_ms(void) {
    static double now;
    return ++now;
}

/* With a poisoned border after each piece. */
pir_status __wrap_pir_stream_scratch(pir_stream *stream, size_t bytes, void **address, pir_error *err) {
    PIR_CHECK(__real_pir_stream_scratch(stream, bytes + PIR_RED_ZONE, address, err));
    PIR_UNPOISON(*address, bytes);
    PIR_POISON((char *)*address + bytes, PIR_RED_ZONE);
    return PIR_OK;
}
