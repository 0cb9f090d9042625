#include "generated/kernels.h"
#include "ops/rules.h"

pir_status pir_accuracy_any_portable(pir_context *ctx, const pir_accuracy_args *a, pir_error *err) {
    size_t samples = (size_t)pir_dim(a->indices, 0), guesses = (size_t)pir_dim(a->indices, 1), correct = 0;
    for (size_t sample = 0; sample < samples; sample++) {
        int64_t label = pir_int_at(a->label, sample);
        PIR_REQUIRE(err, label >= 0, "label %" PRId64 " of sample %zu is negative", label, sample);
        bool found = false;
        for (size_t i = 0; i < guesses; i++) found |= pir_int_at(a->indices, sample * guesses + i) == label;
        correct += found;
    }
    *(float *)a->accuracy->data = samples ? (float)correct / (float)samples : 0;
    *(int32_t *)a->correct->data = (int32_t)correct;
    *(int32_t *)a->total->data = (int32_t)samples;
    return PIR_OK;
}
