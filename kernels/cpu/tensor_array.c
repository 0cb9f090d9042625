/* After the header, an array only ever grows at its end. A table or record that is too small is left behind
 * for one of at least twice the size, so no more is wasted than is in use. */
#include "kernels/cpu/tensor_array.h"

#include "ops/rules.h"

typedef struct {
    size_t count, capacity;
    size_t table; /* where the offsets of `capacity` records are; 0 is an element never written */
} header;

/* The LoD's offsets follow, and then the data. */
typedef struct {
    size_t room; /* for those two */
    pir_type type;
    size_t levels, ends[PIR_MAX_LOD_LEVELS];
} record;

static void *bytes_at(const pir_tensor *array, size_t offset) {
    return (char *)array->data + offset;
}

static size_t *table_of(const pir_tensor *array) {
    return bytes_at(array, ((const header *)array->data)->table);
}

static size_t lod_bytes(size_t levels, const size_t *ends) {
    return levels ? ends[levels - 1] * sizeof(int64_t) : 0;
}

size_t pir_array_count(const pir_tensor *array) {
    return array->array_bytes ? ((const header *)array->data)->count : 0;
}

pir_status pir_array_get(const pir_tensor *array, int64_t index, pir_array_element *element, pir_error *err) {
    size_t count = pir_array_count(array);
    PIR_REQUIRE(err, (uint64_t)index < count, "index %" PRId64 " is outside an array of length %zu", index,
                count);
    size_t offset = table_of(array)[index];
    PIR_REQUIRE(err, offset, "element %" PRId64 " of the array was never written", index);
    record *r = bytes_at(array, offset);
    PIR_REQUIRE(err, r->type.dtype == array->type.dtype,
                "element %" PRId64 " is %s, but the array now holds %s", index, PIR_DESCRIBE(&r->type),
                pir_dtype_name(array->type.dtype));
    size_t offsets_size = lod_bytes(r->levels, r->ends);
    element->lod = (pir_lod){.levels = r->levels, .offsets = {r + 1, offsets_size}};
    memcpy(element->lod.ends, r->ends, sizeof r->ends);
    element->tensor =
        (pir_tensor){.type = r->type, .data = (char *)(r + 1) + offsets_size, .lod = &element->lod};
    return PIR_OK;
}

/* Adds zeroed bytes at the end, and gives their offset. */
static pir_status extend(pir_context *ctx, pir_tensor *array, size_t bytes, size_t *offset, pir_error *err) {
    *offset = array->array_bytes;
    bytes = (bytes + sizeof(int64_t) - 1) / sizeof(int64_t) * sizeof(int64_t);
    PIR_CHECK(pir_result_resize_array(ctx, array, *offset + bytes, err));
    memset(bytes_at(array, *offset), 0, bytes);
    return PIR_OK;
}

static pir_status lengthen(pir_context *ctx, pir_tensor *array, size_t count, pir_error *err) {
    size_t offset;
    if (!array->array_bytes) PIR_CHECK(extend(ctx, array, sizeof(header), &offset, err));
    header h = *(header *)array->data;
    if (count > h.capacity) {
        h.capacity = count > 2 * h.capacity ? count : 2 * h.capacity;
        PIR_CHECK(extend(ctx, array, h.capacity * sizeof offset, &offset, err));
        memcpy(bytes_at(array, offset), table_of(array), h.count * sizeof offset);
        h.table = offset;
    }
    if (count > h.count) h.count = count;
    *(header *)array->data = h;
    return PIR_OK;
}

static pir_status find_record(pir_context *ctx, pir_tensor *array, size_t index, size_t bytes, record **found,
                              pir_error *err) {
    size_t offset = table_of(array)[index], room = offset ? ((record *)bytes_at(array, offset))->room : 0;
    if (!offset || bytes > room) {
        room = bytes > 2 * room ? bytes : 2 * room;
        PIR_CHECK(extend(ctx, array, sizeof(record) + room, &offset, err));
        table_of(array)[index] = offset;
    }
    *found = bytes_at(array, offset);
    (*found)->room = room;
    return PIR_OK;
}

pir_status pir_array_set(pir_context *ctx, pir_tensor *array, int64_t index, const pir_tensor *x,
                         pir_error *err) {
    PIR_REQUIRE(err, index >= 0 && index < PIR_MAX_ARRAY_LENGTH,
                "index %" PRId64 " is outside the limit of [0, %d] for an array", index,
                PIR_MAX_ARRAY_LENGTH - 1);
    PIR_CHECK(lengthen(ctx, array, (size_t)index + 1, err));
    size_t levels = pir_lod_levels(x->lod), offsets_size = levels ? lod_bytes(levels, x->lod->ends) : 0;
    record *r;
    PIR_CHECK(find_record(ctx, array, (size_t)index, offsets_size + pir_bytes(x), &r, err));
    r->type = x->type;
    r->levels = levels;
    if (levels) {
        memcpy(r->ends, x->lod->ends, sizeof r->ends);
        memcpy(r + 1, x->lod->offsets.data, offsets_size);
    }
    memcpy((char *)(r + 1) + offsets_size, x->data, pir_bytes(x));
    return PIR_OK;
}

void pir_array_remove(pir_tensor *array, size_t index) {
    size_t *table = table_of(array), count = --((header *)array->data)->count;
    memmove(table + index, table + index + 1, (count - index) * sizeof *table);
    table[count] = 0;
}
