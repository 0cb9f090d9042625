#include "kernels/gpu/device/classes.h"

#include "kernels/gpu/device/team.h"

#define CLASS(name) BUFFER(float, PIR_GPU_CLASS_##name)

/* The buffers are the result, its gradient and that of x. */
KERNEL(softmax_gradient, pir_gpu_softmaxing) {
    SHARED float room[PIR_GPU_THREADS];
    GLOBAL const float *out = BUFFER(float, 0), *g = BUFFER(float, 1);
    const team t = team_of(&p.lanes);
    float sum = 0;
    EACH_IN_LANE(i, p.lanes, t) {
        const pir_long place = PLACE_IN_LANE(i, p.lanes, t);
        sum += p.logarithm ? g[place] : g[place] * out[place];
    }
    sum = team_real(&p.lanes, t, room, PIR_GPU_SUM, sum);
    EACH_IN_LANE(i, p.lanes, t) {
        const pir_long place = PLACE_IN_LANE(i, p.lanes, t);
        BUFFER(float, 2)
        [place] = p.logarithm ? g[place] - exp(out[place]) * sum : (g[place] - sum) * out[place];
    }
}

/* -1 if the lane does not count. */
DEVICE_FUNCTION pir_long label_of(const pir_gpu_classifying *p, GLOBAL const float *labels, pir_long lane,
                                  GLOBAL pir_gpu_fault *fault) {
    const pir_long label = load_integer(labels, p->label_dtype, lane);
    if (label == p->ignored) return -1;
    if (label >= 0 && label < p->classes) return label;
    raise_fault(fault, PIR_GPU_BAD_LABEL, p->site, label, p->classes, 0);
    return -1;
}

KERNEL(class_loss, pir_gpu_classifying) {
    EACH_INDEX(lane, p.lanes) {
        const pir_long label = label_of(&p, CLASS(LABEL), lane, fault);
        float weight = 0, loss = 0;
        if (label >= 0) {
            pir_long outer = lane;
            const pir_long inner = peel(&outer, p.inner);
            const float x = CLASS(X)[(outer * p.classes + label) * p.inner.value + inner];
            weight = element_or(CLASS(WEIGHT), label, 1);
            /* 1e20 is Paddle's stand-in for infinity. */
            loss = p.input == PIR_GPU_OF_LOGARITHM ? -weight * x : x == 0 ? 1e20F : -log(x);
        }
        CLASS(OUT)[lane] = loss;
        if (CLASS(WEIGHED)) CLASS(WEIGHED)[lane] = weight;
    }
}

KERNEL(class_loss_gradient, pir_gpu_classifying) {
    EACH_INDEX(i, p.lanes * p.classes) {
        pir_long outer = i;
        const pir_long inner = peel(&outer, p.inner), own = peel(&outer, p.length),
                       lane = outer * p.inner.value + inner;
        const pir_long label = p.is_soft ? own : label_of(&p, CLASS(LABEL), lane, fault);
        const float target = p.is_soft ? CLASS(LABEL)[i] : (float)(label == own);
        const float g = CLASS(OUT_GRAD)[p.is_each ? lane : 0];
        float gradient = 0;
        if (p.input == PIR_GPU_OF_SOFTMAX && label >= 0) gradient = g * (CLASS(X)[i] - target);
        if (p.input == PIR_GPU_OF_PROBABILITY && label == own) gradient = -g * target / CLASS(X)[i];
        if (p.input == PIR_GPU_OF_LOGARITHM && label == own)
            gradient = -g * element_or(CLASS(WEIGHT), own, 1) / element_or(CLASS(DIVISOR), 0, 1);
        CLASS(OUT)[i] = gradient;
    }
}

/* One block. */
KERNEL(accuracy, pir_gpu_marking) {
    SHARED int correct;
    const bool is_first = THREAD == 0;
    if (is_first) correct = 0;
    BARRIER();
    EACH_INDEX(sample, p.samples) {
        const pir_long label = load_integer(BUFFER(char, 1), p.label_dtype, sample);
        if (label < 0) raise_fault(fault, PIR_GPU_NEGATIVE_LABEL, p.site, label, sample, 0);
        bool found = false;
        for (pir_long i = 0; i < p.guesses; i++)
            found |= load_integer(BUFFER(char, 0), p.guess_dtype, sample * p.guesses + i) == label;
        if (found) ATOMIC_ADD(&correct, 1);
    }
    BARRIER();
    if (!is_first) return;
    *BUFFER(float, 2) = p.samples ? (float)correct / (float)p.samples : 0;
    *BUFFER(int, 3) = correct;
    *BUFFER(int, 4) = (int)p.samples;
}
