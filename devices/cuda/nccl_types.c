#include "devices/cuda/nccl_types.h"

#include "base/dtype.h"
#include "devices/collective_kind.h"

static ncclDataType_t type_of(pir_dtype dtype) {
    static const ncclDataType_t types[PIR_DTYPE_COUNT] = {
        [PIR_BOOL] = ncclUint8,  [PIR_I8] = ncclInt8,     [PIR_U8] = ncclUint8,      [PIR_I16] = ncclInt32,
        [PIR_U16] = ncclUint32,  [PIR_I32] = ncclInt32,   [PIR_U32] = ncclUint32,    [PIR_I64] = ncclInt64,
        [PIR_U64] = ncclUint64,  [PIR_F16] = ncclFloat16, [PIR_BF16] = ncclBfloat16, [PIR_F32] = ncclFloat32,
        [PIR_F64] = ncclFloat64, [PIR_C64] = ncclFloat32, [PIR_C128] = ncclFloat64,
    };
    return types[dtype];
}

/* A sum of bytes would leave values above 1. */
static bool reduce_bools(pir_reduction reduction, nccl_form *form) {
    form->reduction =
        reduction == PIR_SUM || reduction == PIR_MAX || reduction == PIR_ANY ? ncclMax : ncclMin;
    return reduction != PIR_AVERAGE;
}

bool nccl_form_of(const pir_collective *c, nccl_form *form) {
    static const ncclRedOp_t reductions[] = {[PIR_SUM] = ncclSum,
                                             [PIR_MAX] = ncclMax,
                                             [PIR_MIN] = ncclMin,
                                             [PIR_PRODUCT] = ncclProd,
                                             [PIR_AVERAGE] = ncclAvg};
    if (!pir_collective_reduces(c->kind)) {
        *form = (nccl_form){ncclUint8, .count = c->count * pir_dtype_size(c->dtype)};
        return true;
    }
    *form = (nccl_form){type_of(c->dtype), .count = c->count};
    if (c->dtype == PIR_BOOL) return reduce_bools(c->reduction, form);
    if (c->reduction > PIR_AVERAGE) return false;
    form->reduction = reductions[c->reduction];
    if (c->dtype == PIR_C64 || c->dtype == PIR_C128) {
        form->count *= 2;
        return c->reduction == PIR_SUM || c->reduction == PIR_AVERAGE;
    }
    /* In the high half the sign and the order are kept. In the low half a product wraps as it should. */
    form->widens = c->dtype == PIR_I16 || c->dtype == PIR_U16;
    form->narrow_start = c->reduction == PIR_PRODUCT ? 0 : 2;
    return c->reduction != PIR_AVERAGE ||
           !pir_dtype_is_integer(c->dtype); /* NCCL does not say how it rounds those */
}
