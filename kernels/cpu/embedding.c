#include "generated/kernels.h"
#include "ops/rules.h"

pir_status pir_embedding_any_portable(pir_context *ctx, const pir_embedding_args *a, pir_error *err) {
    int64_t rows = pir_dim(a->weight, 0);
    size_t row_bytes = (size_t)pir_dim(a->weight, 1) * pir_dtype_size(a->weight->type.dtype),
           count = pir_count(a->x);
    for (size_t i = 0; i < count; i++) {
        int64_t id = pir_load_int(a->x->data, a->x->type.dtype, i);
        char *row = (char *)a->out->data + i * row_bytes;
        if (id == a->padding_idx && a->padding_idx != -1) {
            memset(row, 0, row_bytes);
            continue;
        }
        PIR_REQUIRE(err, id >= 0 && id < rows,
                    "id %" PRId64 " at element %zu is outside the table's %" PRId64 " rows", id, i, rows);
        memcpy(row, (const char *)a->weight->data + (size_t)id * row_bytes, row_bytes);
    }
    return PIR_OK;
}
