#include "kernels/gpu/device/update.h"

#include "kernels/gpu/device/common.h"

#define UPDATE(name) BUFFER(float, PIR_GPU_UPDATE_##name)

/* One element. Its state is at `first`, `second` and `third`. */
typedef struct {
    float param, grad, rate, power1, power2;
    GLOBAL float *first, *second, *third;
} element;

DEVICE_FUNCTION float average(GLOBAL float *mean, float keep, float sample) {
    return *mean = keep * *mean + (1 - keep) * sample;
}

/* Each rule gives the parameter's new value. */
DEVICE_FUNCTION float momentum(const pir_gpu_updating *p, element e, float push_rate, float rate) {
    const float push = push_rate * (p->gain * e.grad + p->decay * e.param);
    const float velocity = *e.first = p->beta1 * *e.first + push;
    return e.param - rate * (p->nesterov ? push + p->beta1 * velocity : velocity);
}

DEVICE_FUNCTION float lars(const pir_gpu_updating *p, element e, GLOBAL const float *norms) {
    const float param = norms[0], grad = fabs(p->gain) * norms[1];
    const bool adapts = p->decay > 0 && param > 0 && grad > 0;
    return momentum(
        p, e, e.rate * (adapts ? p->rate_ratio * param / (grad + p->decay * param + p->epsilon) : 1), 1);
}

DEVICE_FUNCTION float adam(const pir_gpu_updating *p, element e) {
    const float rate = e.rate * p->rate_ratio, correction = sqrt(1 - e.power2);
    const float mean = average(e.first, p->beta1, e.grad);
    float square = average(e.second, p->beta2, e.grad * e.grad);
    if (e.third) square = *e.third = square < *e.third ? *e.third : square;
    return (1 - rate * p->decay) * e.param -
           rate * correction / (1 - e.power1) * (mean / (sqrt(square) + p->epsilon * correction));
}

DEVICE_FUNCTION float lamb_aim(const pir_gpu_updating *p, element e) {
    const float mean = average(e.first, p->beta1, e.grad),
                square = average(e.second, p->beta2, e.grad * e.grad);
    *e.third = mean / (1 - e.power1) / (sqrt(square / (1 - e.power2)) + p->epsilon) + p->decay * e.param;
    return e.param;
}

DEVICE_FUNCTION float adamax(const pir_gpu_updating *p, element e) {
    const float size = fabs(e.grad), decayed = p->beta2 * *e.second + p->epsilon;
    const float largest = *e.second = size < decayed ? decayed : size;
    return e.param - e.rate / (1 - e.power1) * (average(e.first, p->beta1, e.grad) / largest);
}

DEVICE_FUNCTION float adagrad(const pir_gpu_updating *p, element e) {
    const float squares = *e.first = p->beta1 * *e.first + p->gain * e.grad * e.grad;
    return e.param - e.rate * e.grad / (sqrt(squares) + p->epsilon);
}

DEVICE_FUNCTION float adadelta(const pir_gpu_updating *p, element e) {
    const float square = average(e.first, p->beta1, e.grad * e.grad);
    const float move = sqrt((*e.second + p->epsilon) / (square + p->epsilon)) * e.grad;
    average(e.second, p->beta1, move * move);
    return e.param - e.rate * move;
}

DEVICE_FUNCTION float rmsprop(const pir_gpu_updating *p, element e) {
    const float mean = e.third ? average(e.third, p->beta2, e.grad) : 0;
    const float variance = average(e.second, p->beta2, e.grad * e.grad) - mean * mean;
    return e.param - (*e.first = p->beta1 * *e.first + e.rate * e.grad / sqrt(variance + p->epsilon));
}

DEVICE_FUNCTION float ftrl(const pir_gpu_updating *p, element e) {
    const float before = pow(*e.first, p->power), after = pow(*e.first += e.grad * e.grad, p->power);
    const float linear = *e.second += e.grad - (after - before) / e.rate * e.param;
    return fabs(linear) > p->l1 ? (copysign(p->l1, linear) - linear) / (after / e.rate + 2 * p->decay) : 0;
}

/* With norms, as in LAMB, the distance is in proportion to the parameter's. */
DEVICE_FUNCTION float sgd(element e, GLOBAL const float *norms) {
    return e.param - (norms && norms[0] > 0 && norms[1] > 0 ? e.rate * norms[0] / norms[1] : e.rate) * e.grad;
}

DEVICE_FUNCTION float updated(const pir_gpu_updating *p, element e, GLOBAL const float *norms) {
    switch (p->rule) {
    case PIR_GPU_MOMENTUM: return momentum(p, e, 1, e.rate);
    case PIR_GPU_LARS: return lars(p, e, norms);
    case PIR_GPU_ADAM: return adam(p, e);
    case PIR_GPU_LAMB_AIM: return lamb_aim(p, e);
    case PIR_GPU_ADAMAX: return adamax(p, e);
    case PIR_GPU_ADAGRAD: return adagrad(p, e);
    case PIR_GPU_ADADELTA: return adadelta(p, e);
    case PIR_GPU_RMSPROP: return rmsprop(p, e);
    case PIR_GPU_FTRL: return ftrl(p, e);
    default: return sgd(e, norms);
    }
}

DEVICE_FUNCTION GLOBAL float *state_at(GLOBAL float *state, pir_long i) {
    return state ? state + i : state;
}

KERNEL(update, pir_gpu_updating) {
    GLOBAL const unsigned char *skip = BUFFER(unsigned char, PIR_GPU_UPDATE_SKIP);
    if (skip && *skip) return;
    EACH_INDEX(i, p.count) {
        if (p.rule == PIR_GPU_RAISE_POWERS) {
            if (UPDATE(POWER1)) *UPDATE(POWER1) *= p.beta1;
            if (UPDATE(POWER2)) *UPDATE(POWER2) *= p.beta2;
            return;
        }
        const element e = {UPDATE(PARAM)[i],
                           UPDATE(GRAD)[i],
                           *UPDATE(RATE),
                           element_or(UPDATE(POWER1), 0, 0),
                           element_or(UPDATE(POWER2), 0, 0),
                           state_at(UPDATE(FIRST), i),
                           state_at(UPDATE(SECOND), i),
                           state_at(UPDATE(THIRD), i)};
        UPDATE(PARAM)[i] = updated(&p, e, UPDATE(NORMS));
    }
}

/* ---- A scaled loss ---- */

KERNEL(unscale, pir_gpu_unscaling) {
    const float gain = 1 / *BUFFER(float, 1);
    EACH_INDEX(i, p.count) {
        if (!isfinite(BUFFER(float, 0)[i])) *BUFFER(unsigned char, 2) = 1;
        BUFFER(float, 0)[i] *= gain;
    }
}

KERNEL(rescale, pir_gpu_rescaling) {
    if (THREAD != 0) return;
    const bool overflowed = *BUFFER(unsigned char, 1) != 0;
    GLOBAL int *streak = overflowed ? BUFFER(int, 3) : BUFFER(int, 2);
    GLOBAL float *scale = BUFFER(float, 0);
    *(overflowed ? BUFFER(int, 2) : BUFFER(int, 3)) = 0;
    *streak = (int)((unsigned)*streak + 1);
    if (*streak != (overflowed ? p.bad_goal : p.good_goal)) return;
    *streak = 0;
    if (overflowed)
        *scale = fmax(*scale * p.fall, 1.0F);
    else if (isfinite(*scale * p.rise))
        *scale *= p.rise;
}
