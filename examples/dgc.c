/* Deep Gradient Compression in a training loop of one's own, on plain buffers:
 *     mpirun -n 4 dgc
 * The ranks fit one linear model, each on its own samples, and exchange 1% of each gradient.
 */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <pirogue/pirogue.h>

enum { WEIGHTS = 1000, BATCH = 4, STEPS = 2000 };
static const float sparsity = 0.99F, momentum = 0.9F, learning_rate = 0.0005F;

typedef struct {
    float truth[WEIGHTS]; /* what the weights should become */
    float weights[WEIGHTS], gradient[WEIGHTS];
    float u[WEIGHTS], v[WEIGHTS]; /* DGC's velocity, and what it has not sent yet */
    float sum[WEIGHTS];
    uint32_t random;
} learner;

static float random_sign(uint32_t *state) {
    *state = *state * 1664525U + 1013904223U;
    return (float)(*state >> 31) * 2 - 1;
}

/* Of the squared error on a batch of random samples. */
static void compute_gradient(learner *l) {
    memset(l->gradient, 0, sizeof l->gradient);
    for (int sample = 0; sample < BATCH; sample++) {
        float x[WEIGHTS], error = 0;
        for (int i = 0; i < WEIGHTS; i++) {
            x[i] = random_sign(&l->random);
            error += (l->weights[i] - l->truth[i]) * x[i];
        }
        for (int i = 0; i < WEIGHTS; i++) l->gradient[i] += error * x[i] / BATCH;
    }
}

static double distance_to_truth(const learner *l) {
    double squares = 0;
    for (int i = 0; i < WEIGHTS; i++) squares += pow(l->weights[i] - l->truth[i], 2);
    return sqrt(squares);
}

static pir_status train(learner *l, pir_dgc *dgc, pir_comm *comm, pir_error *err) {
    size_t k;
    pir_status status = pir_dgc_message_pairs(WEIGHTS, sparsity, &k, err);
    if (status != PIR_OK) return status;
    void *message = malloc(8 * k); /* k indices and k values */
    if (!message) {
        *err = (pir_error){"out of memory"};
        return PIR_NO_MEMORY;
    }

    for (int step = 0; step < STEPS; step++) {
        compute_gradient(l);
        status = pir_dgc_compress(dgc, l->gradient, l->u, l->v, WEIGHTS, momentum, false, k, message, err);
        if (status == PIR_OK) status = pir_dgc_exchange(dgc, comm, message, k, l->sum, WEIGHTS, err);
        if (status != PIR_OK) break;
        for (int i = 0; i < WEIGHTS; i++)
            l->weights[i] -= learning_rate * l->sum[i] / (float)pir_comm_size(comm);
    }
    free(message);
    return status;
}

int main(void) {
    static learner l;
    for (int i = 0; i < WEIGHTS; i++) l.truth[i] = sinf((float)i);
    double before = distance_to_truth(&l);

    pir_error err;
    pir_comm *comm = NULL;
    pir_dgc *dgc = NULL;
    bool failed = pir_comm_create(NULL, &comm, &err) || pir_dgc_create(NULL, &dgc, &err);
    if (!failed) {
        l.random = (uint32_t)pir_comm_rank(comm);
        failed = train(&l, dgc, comm, &err) != PIR_OK;
    }
    if (failed)
        fprintf(stderr, "%s\n", err.text);
    else
        printf("rank %d: the error fell from %g to %g; a step sent %" PRIu64 " bytes of a gradient of %zu\n",
               pir_comm_rank(comm), before, distance_to_truth(&l), pir_comm_sent_bytes(comm) / STEPS,
               sizeof l.gradient);

    pir_dgc_free(dgc);
    pir_comm_free(comm);
    return failed;
}
