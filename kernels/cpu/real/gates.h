/* The activations inside recurrent cells. */
#ifndef PIR_KERNELS_CPU_REAL_GATES_H
#define PIR_KERNELS_CPU_REAL_GATES_H

#include "kernels/cpu/typed.h"
#include "ops/rnn.h"

static inline pir_element pir_logistic(pir_element x) {
    return 1 / (1 + exp(-x));
}

static inline pir_element pir_gate(pir_gate_function function, pir_element x) {
    switch (function) {
    case PIR_GATE_SIGMOID: return pir_logistic(x);
    case PIR_GATE_TANH: return tanh(x);
    case PIR_GATE_RELU: return x > 0 ? x : 0;
    default: return x;
    }
}

#endif
