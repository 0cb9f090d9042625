/* What a plug-in supplies to the GPU kernels. A stream is its fault. */
#include "kernels/gpu/backend.h"
#include "tests/fuzz/stand_ins/gpu.h"
#include "tests/fuzz/stand_ins/gpu_launch.h"
#include "tests/fuzz/stand_ins/turns.h"
#include "tests/fuzz/support/checks.h"

enum { MOST_BLOCKS = 256, MOST_PARAMETER_BYTES = 800, STACK_BYTES = 256 << 10 };

#define DECLARE(file, name) device_function device_##name;
PIR_GPU_FUNCTIONS(DECLARE)

#define LIST(file, name) device_##name,
static device_function *const functions[] = {PIR_GPU_FUNCTIONS(LIST)};

typedef struct {
    const pir_gpu_call *call;
    pir_gpu_fault *fault;
} launch;

device_thread running_thread;
static game *block_game;
static size_t launches;
static int barriers[PIR_GPU_THREADS]; /* that each thread of the block has reached */

size_t gpu_launch_count(void) {
    return launches;
}

void wait_for_block(void) {
    int own = running_thread.thread;
    barriers[own]++;
    pass_turn(block_game);
    running_thread.thread = own;
}

static void be_thread(int thread, void *closure) {
    const launch *l = closure;
    running_thread.thread = thread;
    barriers[thread] = 0;
    functions[l->call->function](l->call->parameters, l->fault);
}

pir_status pir_gpu_backend_launch(void *stream, const pir_gpu_call *call, pir_error *err) {
    REQUIRE(call->blocks >= 1 && call->parameter_bytes <= MOST_PARAMETER_BYTES, "a GPU cannot launch it");
    if (call->blocks > MOST_BLOCKS) return pir_fail(err, PIR_UNSUPPORTED, "it would take too long");
    if (!block_game) block_game = make_game(PIR_GPU_THREADS, STACK_BYTES);
    launches++;
    for (size_t block = 0; block < call->blocks; block++) {
        running_thread = (device_thread){call->buffers, (pir_long)block, (pir_long)call->blocks};
        play(block_game, PIR_GPU_THREADS, be_thread, &(launch){call, stream});
        for (int thread = 1; thread < PIR_GPU_THREADS; thread++)
            REQUIRE(barriers[thread] == barriers[0], "some threads of a block miss a barrier");
    }
    return PIR_OK;
}

static float *element(const pir_gpu_matrix *m, size_t product, size_t row, size_t column) {
    size_t place = m->transposed ? column * m->row_step + row : row * m->row_step + column;
    return (float *)m->data + product * m->batch_step + place;
}

pir_status pir_gpu_backend_gemm(void *stream, const pir_gpu_gemm *g, pir_error *err) {
    REQUIRE(g->m && g->n && g->k && g->batch && !g->c.transposed, "a BLAS cannot take the product");
    launches++;
    for (size_t i = 0; i < g->batch * g->m * g->n; i++) {
        size_t product = i / g->n / g->m, row = i / g->n % g->m, column = i % g->n;
        float *out = element(&g->c, product, row, column), sum = g->accumulate ? *out : 0;
        for (size_t k = 0; k < g->k; k++)
            sum += *element(&g->a, product, row, k) * *element(&g->b, product, k, column);
        *out = sum;
    }
    return PIR_OK;
}

pir_status pir_gpu_backend_convolve(pir_stream *stream, const pir_gpu_convolution *convolution,
                                    pir_error *err) {
    return PIR_UNSUPPORTED;
}
