/* 3x3 convolution by Winograd's F(4x4, 3x3), which needs a quarter of the multiplications.
 *
 * Each 6x6 patch of the input and each filter is evaluated at the points 0, 1, -1, 2, -2 and infinity along
 * both axes. At each of the 36 points the convolution is then a matrix product over the channels, and the
 * results interpolate back to a 4x4 tile of the output. */
#include "kernels/cpu/simd/activate.h"
#include "kernels/cpu/simd/convolution.h"
#include "kernels/cpu/simd/gemm.h"

enum { FILTER = 3, TILE = 4, PATCH = 6, POINTS = PATCH * PATCH };
/* This many tiles are transformed at a time, so that they stay in the cache. */
enum { BLOCK = 12 };
/* The output takes this point with a weight of one everywhere, so its matrix can carry the bias. */
enum { BIAS_POINT = PATCH + 1 };

static bool is_plain(const pir_conv_axis *axis) {
    return axis->size == FILTER && axis->stride == 1 && axis->dilation == 1;
}

/* With few channels the transforms cost more than they save. With many, so do weights four times the size. */
static bool fits(const pir_convolution *c) {
    return c->groups == 1 && is_plain(&c->rows) && is_plain(&c->columns) && c->in_channels >= 16 &&
           c->in_channels * c->out_channels <= 1 << 15;
}

static pir_packed weights_at(const pir_convolution *c, size_t point) {
    return pir_packed_at((pir_packed){c->weights, c->in_channels, c->out_channels}, point);
}

static size_t packed_size(const pir_convolution *c) {
    return POINTS * pir_packed_size(c->in_channels, c->out_channels);
}

/* Each transform works along one axis, in place. */

PIR_INLINE void transform_filter(vec *g, size_t step) {
    vec g0 = g[0], g1 = g[step], g2 = g[2 * step];
    g[0] = g0 * (1.F / 4);
    g[step] = (g0 + g2 + g1) * (-1.F / 6);
    g[2 * step] = (g0 + g2 - g1) * (-1.F / 6);
    g[3 * step] = (g0 + 4 * g2 + 2 * g1) * (1.F / 24);
    g[4 * step] = (g0 + 4 * g2 - 2 * g1) * (1.F / 24);
    g[5 * step] = g2;
}

PIR_INLINE void transform_input(vec *d) {
    vec d0 = d[0], d1 = d[1], d2 = d[2], d3 = d[3], d4 = d[4], d5 = d[5];
    vec even_1 = d4 - 4 * d2, odd_1 = d3 - 4 * d1, even_2 = d4 - d2, odd_2 = d3 - d1;
    d[0] = 4 * (d0 - d2) + even_2;
    d[1] = even_1 + odd_1;
    d[2] = even_1 - odd_1;
    d[3] = even_2 + 2 * odd_2;
    d[4] = even_2 - 2 * odd_2;
    d[5] = (d5 - d3) - 4 * odd_2;
}

PIR_INLINE void transform_output(vec *m) {
    vec even_1 = m[1] + m[2], odd_1 = m[1] - m[2];
    vec even_2 = m[3] + m[4], odd_2 = m[3] - m[4];
    m[0] += even_1 + even_2;
    m[1] = odd_1 + 2 * odd_2;
    m[2] = even_1 + 4 * even_2;
    m[3] = odd_1 + 8 * odd_2 + m[5];
}

/* Packs each tap as the matrix of the point in its place, then transforms across the matrices. */
static void pack(const pir_convolution *c, const float *filter, const float *bias) {
    size_t taps = (size_t)FILTER * FILTER, size = pir_packed_size(c->in_channels, c->out_channels);
    for (size_t tap = 0; tap < taps; tap++) PIR_SIMD(pack)
    (weights_at(c, tap), filter + tap, pir_evenly(taps), pir_evenly(taps * c->in_channels), NULL);
    for (float *at = c->weights; at < c->weights + size; at += LANES) {
        vec g[POINTS];
        for (size_t tap = 0; tap < taps; tap++)
            g[tap / FILTER * PATCH + tap % FILTER] = vec_load(at + tap * size);
        for (size_t row = 0; row < FILTER; row++) transform_filter(g + row * PATCH, 1);
        for (size_t column = 0; column < PATCH; column++) transform_filter(g + column, PATCH);
        for (size_t point = 0; point < POINTS; point++) vec_store(at + point * size, g[point]);
    }
    pir_packed biased = weights_at(c, BIAS_POINT);
    for (size_t i = 0; bias && i < pir_panel_count(&biased); i++) {
        pir_panel panel = pir_panel_at(&biased, i);
        for (size_t k = 0; k < panel.columns; k++) panel.data[k] = bias[panel.first_column + k];
    }
}

typedef struct {
    const pir_convolution *conv;
    size_t down, across;        /* the tiles of one image */
    size_t in_width, out_width; /* the channels, in whole vectors */
    float *blocks; /* for each worker, a block's patches and then its products, by tile and point */
} job;

typedef struct {
    size_t image, row, column;
} corner;

static corner corner_of(const job *j, size_t tile) {
    size_t line = tile / j->across;
    return (corner){line / j->down, line % j->down * TILE, tile % j->across * TILE};
}

/* One vector of channels. `at` is the patch's first input, which a clipped patch may have outside the image.
 */
PIR_INLINE void read_vector(const job *j, corner at, size_t channel, float *points, bool clipped) {
    const pir_convolution *c = j->conv;
    size_t step = c->in_channels, row_step = c->columns.in * step, width = j->in_width;
    size_t first = (at.image * c->rows.in + at.row) * row_step + at.column * step + channel;
    vec d[POINTS];
    for (size_t row = 0; row < PATCH; row++, first += row_step) {
        vec line[PATCH];
        PIR_UNROLLED
        for (size_t i = 0; i < PATCH; i++) {
            if (!clipped)
                line[i] = vec_load(c->x + first + i * step);
            else if (at.row + row < c->rows.in && at.column + i < c->columns.in)
                line[i] = vec_load_up_to(c->x + (first + i * step), step - channel);
            else
                line[i] = vec_of(0);
        }
        if (channel % CACHE_LINE_FLOATS == 0) { /* what is new in the patch after next */
            PIR_UNROLLED
            for (size_t i = PATCH + TILE; i < PATCH + 2 * TILE; i++) pir_prefetch(c->x, first + i * step);
        }
        transform_input(line);
        PIR_UNROLLED
        for (size_t i = 0; i < PATCH; i++) d[row * PATCH + i] = line[i];
    }
    for (size_t column = 0; column < PATCH; column++, points += width) {
        vec line[PATCH];
        PIR_UNROLLED
        for (size_t i = 0; i < PATCH; i++) line[i] = d[i * PATCH + column];
        transform_input(line);
        PIR_UNROLLED
        for (size_t i = 0; i < PATCH; i++) vec_store(points + i * PATCH * width + channel, line[i]);
    }
}

static bool is_inside(size_t first, const pir_conv_axis *axis) {
    return first < axis->in && first + PATCH <= axis->in;
}

static void read_patch(const job *j, corner at, float *points) {
    const pir_convolution *c = j->conv;
    at.row -= c->rows.before;
    at.column -= c->columns.before;
    size_t channel = 0;
    if (is_inside(at.row, &c->rows) && is_inside(at.column, &c->columns))
        for (; channel + LANES <= c->in_channels; channel += LANES)
            read_vector(j, at, channel, points, false);
    for (; channel < c->in_channels; channel += LANES) read_vector(j, at, channel, points, true);
}

PIR_INLINE void write_line(const pir_convolution *c, vec *sums, size_t at, size_t pixels, size_t lanes) {
    size_t step = c->out_channels;
    PIR_UNROLLED
    for (size_t i = 0; i < TILE; i++)
        if (c->residual && i < pixels) sums[i] += vec_load_up_to(c->residual + at + i * step, lanes);
    pir_activate_early(&c->activation, sums, TILE);
    PIR_UNROLLED
    for (size_t i = 0; i < TILE; i++)
        if (i < pixels) vec_store_up_to(c->out + at + i * step, sums[i], lanes);
}

static void write_tile(const job *j, corner at, const float *points) {
    const pir_convolution *c = j->conv;
    size_t rows = pir_least(TILE, c->rows.out - at.row), pixels = pir_least(TILE, c->columns.out - at.column);
    size_t row_step = c->columns.out * c->out_channels;
    size_t first = (at.image * c->rows.out + at.row) * row_step + at.column * c->out_channels;
    for (size_t channel = 0; channel < c->out_channels; channel += LANES) {
        vec m[TILE * PATCH], line[PATCH];
        for (size_t column = 0; column < PATCH; column++) {
            PIR_UNROLLED
            for (size_t i = 0; i < PATCH; i++)
                line[i] = vec_load(points + (i * PATCH + column) * j->out_width + channel);
            transform_output(line);
            PIR_UNROLLED
            for (size_t i = 0; i < TILE; i++) m[i * PATCH + column] = line[i];
        }
        for (size_t row = 0; row < rows; row++) {
            PIR_UNROLLED
            for (size_t i = 0; i < PATCH; i++) line[i] = m[row * PATCH + i];
            transform_output(line);
            write_line(c, line, first + row * row_step + channel, pixels, c->out_channels - channel);
        }
    }
    for (size_t row = 0; row < rows; row++)
        pir_activate_late(c->activation, c->out + first + row * row_step, pixels * c->out_channels);
}

static size_t block_floats(const job *j) {
    return (size_t)BLOCK * POINTS * (j->in_width + j->out_width);
}

static void convolve_tiles(const void *closure, size_t tile, size_t end, size_t worker) {
    const job *j = closure;
    size_t in_step = POINTS * j->in_width, out_step = POINTS * j->out_width;
    float *patches = j->blocks + worker * block_floats(j), *products = patches + BLOCK * in_step;
    for (; tile < end; tile += BLOCK) {
        size_t count = pir_least(BLOCK, end - tile);
        for (size_t i = 0; i < count; i++) read_patch(j, corner_of(j, tile + i), patches + i * in_step);
        for (size_t point = 0; point < POINTS; point++) {
            pir_packed weights = weights_at(j->conv, point);
            weights.columns = j->out_width; /* the padding too, which spares partial stores */
            pir_gemm gemm = pir_dense_gemm(patches + point * j->in_width, count, weights,
                                           products + point * j->out_width);
            gemm.x_step = in_step;
            gemm.out_step = out_step;
            pir_gemm_run(&gemm);
        }
        for (size_t i = 0; i < count; i++) write_tile(j, corner_of(j, tile + i), products + i * out_step);
    }
}

static pir_status run(pir_context *ctx, const pir_convolution *c, pir_error *err) {
    job j = {c, pir_groups(c->rows.out, TILE), pir_groups(c->columns.out, TILE),
             pir_groups(c->in_channels, LANES) * LANES, pir_groups(c->out_channels, LANES) * LANES};
    PIR_SCRATCH(ctx, float, blocks, pir_threads_count(ctx->threads) * block_floats(&j), err);
    j.blocks = blocks;
    size_t tile_cost = POINTS * pir_gemm_row_cost(weights_at(c, 0));
    pir_parallel_flushing(ctx->threads, c->batch * j.down * j.across, tile_cost, convolve_tiles, &j);
    return PIR_OK;
}

const pir_conv_method PIR_SIMD(winograd) = {fits, packed_size, pack, run};
