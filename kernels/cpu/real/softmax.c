#include "ops/softmax.h"

#include "kernels/cpu/typed.h"

typedef struct {
    const pir_element *x;
    pir_element *y;
    pir_lanes lanes;
    bool logarithm;
} softmax;

/* The lane's highest element is taken off first, which keeps exp from overflowing. */
static void softmax_lanes(const void *closure, size_t begin, size_t end, size_t worker) {
    const softmax *job = closure;
    size_t step = job->lanes.inner, stop = job->lanes.length * step;
    for (size_t lane = begin; lane < end; lane++) {
        const pir_element *x = job->x + pir_lane_start(job->lanes, lane);
        pir_element *y = job->y + pir_lane_start(job->lanes, lane), top = x[0];
        double sum = 0;
        for (size_t i = 0; i < stop; i += step) top = x[i] > top ? x[i] : top;
        for (size_t i = 0; i < stop; i += step) {
            pir_element shifted = x[i] - top < PIR_LOWEST_LOGIT ? PIR_LOWEST_LOGIT : x[i] - top,
                        power = exp(shifted);
            y[i] = job->logarithm ? shifted : power;
            sum += power;
        }
        pir_element factor = job->logarithm ? 1 : (pir_element)(1 / sum),
                    shift = job->logarithm ? (pir_element)log(sum) : 0;
        for (size_t i = 0; i < stop; i += step) y[i] = y[i] * factor - shift;
    }
}

static void run_softmax(pir_context *ctx, const pir_tensor *x, int64_t axis, bool logarithm,
                        pir_tensor *out) {
    softmax job = {x->data, out->data, pir_lanes_along(&x->type, axis), logarithm};
    if (job.lanes.length > 0)
        pir_parallel_for(ctx->threads, job.lanes.outer * job.lanes.inner, 24 * job.lanes.length,
                         softmax_lanes, &job);
}

pir_status PIR_KERNEL(softmax)(pir_context *ctx, const pir_softmax_args *a, pir_error *err) {
    run_softmax(ctx, a->x, a->axis, false, a->out);
    return PIR_OK;
}

pir_status PIR_KERNEL(log_softmax)(pir_context *ctx, const pir_log_softmax_args *a, pir_error *err) {
    run_softmax(ctx, a->x, a->axis, true, a->out);
    return PIR_OK;
}

static pir_element soft_loss(const pir_element *probabilities, const pir_element *weights, pir_lanes lanes) {
    double loss = 0;
    for (size_t i = 0; i < lanes.length * lanes.inner; i += lanes.inner)
        loss -= weights[i] * log(probabilities[i]);
    return (pir_element)loss;
}

static pir_status hard_loss(const pir_element *probabilities, int64_t label, pir_lanes lanes,
                            pir_element *loss, pir_error *err) {
    PIR_REQUIRE(err, label >= 0 && (size_t)label < lanes.length,
                "label %" PRId64 " is outside the %zu classes", label, lanes.length);
    pir_element probability = probabilities[(size_t)label * lanes.inner];
    *loss = probability == 0 ? (pir_element)1e20 : -log(probability); /* Paddle's stand-in for infinity */
    return PIR_OK;
}

pir_status PIR_KERNEL(cross_entropy_with_softmax)(pir_context *ctx,
                                                  const pir_cross_entropy_with_softmax_args *a,
                                                  pir_error *err) {
    if (a->use_softmax)
        run_softmax(ctx, a->input, a->axis, false, a->softmax);
    else
        memcpy(a->softmax->data, a->input->data, pir_bytes(a->input));
    pir_lanes lanes = pir_lanes_along(&a->input->type, a->axis);
    for (size_t lane = 0; lane < lanes.outer * lanes.inner; lane++) {
        size_t start = lanes.length ? pir_lane_start(lanes, lane) : 0;
        pir_element *probabilities = (pir_element *)a->softmax->data + start,
                    *loss = (pir_element *)a->loss->data + lane;
        if (a->soft_label)
            *loss = soft_loss(probabilities, (const pir_element *)a->label->data + start, lanes);
        else if (pir_int_at(a->label, lane) == a->ignore_index)
            *loss = 0;
        else
            PIR_CHECK(hard_loss(probabilities, pir_int_at(a->label, lane), lanes, loss, err));
    }
    return PIR_OK;
}

pir_status PIR_KERNEL(log_loss)(pir_context *ctx, const pir_log_loss_args *a, pir_error *err) {
    const pir_element *input = a->input->data, *label = a->label->data;
    pir_element *out = a->out->data;
    for (size_t i = 0, count = pir_count(a->out); i < count; i++)
        out[i] = -label[i] * log(input[i] + a->epsilon) - (1 - label[i]) * log(1 - input[i] + a->epsilon);
    return PIR_OK;
}
