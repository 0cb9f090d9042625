/* The device's table. All work is done by the time that it has been queued. */
#include "tests/fuzz/stand_ins/gpu.h"

#include <stdio.h>
#include <stdlib.h>

#include "kernels/gpu/backend.h"

enum { MOST_BYTES = 16 << 20 };

static pir_status count_devices(int *count, pir_error *err) {
    *count = 1;
    return PIR_OK;
}

static pir_status describe(int index, char *text, size_t size, pir_error *err) {
    snprintf(text, size, "the host");
    return PIR_OK;
}

static pir_status open_device(int index, const pir_device_settings *settings, void **device, pir_error *err) {
    *device = NULL;
    return PIR_OK;
}

static pir_status allocate(void *device, size_t bytes, void **address, pir_error *err) {
    bool allocated = bytes <= MOST_BYTES && posix_memalign(address, PIR_DEVICE_ALIGNMENT, bytes) == 0;
    return allocated ? PIR_OK : pir_out_of_memory(err);
}

static void release(void *device, void *address) {
    free(address);
}

/* An event too, which needs no state. */
static pir_status create_stream(void *device, void **stream, pir_error *err) {
    *stream = calloc(1, sizeof(pir_gpu_fault));
    return *stream ? PIR_OK : pir_out_of_memory(err);
}

static pir_status query(void *stream, bool *idle, pir_error *err) {
    *idle = true;
    return PIR_OK;
}

static pir_status synchronize(void *stream, pir_error *err) {
    pir_status status = pir_gpu_report_fault(stream, err);
    *(pir_gpu_fault *)stream = (pir_gpu_fault){0};
    return status;
}

static pir_status keep_order(void *stream, void *event, pir_error *err) {
    return PIR_OK;
}

static pir_status copy(void *stream, void *to, const void *from, size_t bytes, pir_copy_direction direction,
                       pir_error *err) {
    memcpy(to, from, bytes);
    return PIR_OK;
}

const pir_device_table *stand_in_gpu_table(void) {
    static const pir_device_table table = {
        .version = PIR_DEVICE_TABLE_VERSION,
        .built_with = PIR_VERSION,
        .count = count_devices,
        .describe = describe,
        .open = open_device,
        .close = free,
        .allocate = allocate,
        .release = release,
        .create_stream = create_stream,
        .destroy_stream = free,
        .query = query,
        .synchronize = synchronize,
        .create_event = create_stream,
        .destroy_event = free,
        .record = keep_order,
        .wait = keep_order,
        .copy = copy,
        .work_on_box = pir_gpu_work_on_box,
        .kernels = pir_builtin_gpu_kernels,
        .kernel_count = PIR_BUILTIN_GPU_KERNEL_COUNT,
    };
    return &table;
}
