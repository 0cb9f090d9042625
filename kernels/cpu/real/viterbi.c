/* The likeliest path of tags through a linear chain. Of equally likely tags, the lowest wins. */
#include "kernels/cpu/typed.h"
#include "ops/sequence.h"

typedef struct {
    size_t tags;
    const pir_element *transitions; /* [from, to] */
    const pir_element *start, *end; /* what it adds to start or end on each tag; NULL for nothing */
    pir_element *best, *next;       /* the score of the best path to each tag */
    size_t *came_from;              /* [step, tag] */
} chain;

static pir_status reserve_chain(pir_context *ctx, const pir_tensor *emissions, chain *c, pir_error *err) {
    size_t count = pir_count(emissions);
    PIR_SCRATCH(ctx, pir_element, scores, 2 * c->tags, err);
    PIR_SCRATCH(ctx, size_t, came_from, count, err);
    c->best = scores;
    c->next = scores + c->tags;
    c->came_from = came_from;
    return PIR_OK;
}

static void advance(const chain *c, const pir_element *emission, size_t *came_from) {
    for (size_t to = 0; to < c->tags; to++) {
        c->next[to] = c->best[0] + c->transitions[to];
        came_from[to] = 0;
    }
    for (size_t from = 1; from < c->tags; from++)
        for (size_t to = 0; to < c->tags; to++) {
            pir_element score = c->best[from] + c->transitions[from * c->tags + to];
            if (score > c->next[to]) {
                c->next[to] = score;
                came_from[to] = from;
            }
        }
    for (size_t to = 0; to < c->tags; to++) c->best[to] = c->next[to] + emission[to];
}

/* Gives the path's score. There must be at least one step. */
static pir_element decode(const chain *c, const pir_element *emissions, size_t steps, int64_t *path) {
    for (size_t tag = 0; tag < c->tags; tag++) c->best[tag] = emissions[tag] + (c->start ? c->start[tag] : 0);
    for (size_t step = 1; step < steps; step++)
        advance(c, emissions + step * c->tags, c->came_from + step * c->tags);
    size_t last = 0;
    for (size_t tag = 0; tag < c->tags; tag++) {
        if (c->end) c->best[tag] += c->end[tag];
        if (c->best[tag] > c->best[last]) last = tag;
    }
    path[steps - 1] = (int64_t)last;
    for (size_t step = steps - 1; step > 0; step--)
        path[step - 1] = (int64_t)c->came_from[step * c->tags + (size_t)path[step]];
    return c->best[last];
}

/* With labels, the result says only where the path agrees with them. */
static void decode_rows(const pir_crf_decoding_args *a, const chain *c, size_t start, size_t length) {
    int64_t *path = a->viterbi_path->data;
    if (length) decode(c, (const pir_element *)a->emission->data + start * c->tags, length, path + start);
    if (!a->label) return;
    for (size_t row = start; row < start + length; row++) path[row] = path[row] == pir_int_at(a->label, row);
}

pir_status PIR_KERNEL(crf_decoding)(pir_context *ctx, const pir_crf_decoding_args *a, pir_error *err) {
    size_t tags = (size_t)pir_dim(a->emission, -1);
    const pir_element *weights = a->transition->data;
    chain c = {.tags = tags, .start = weights, .end = weights + tags, .transitions = weights + 2 * tags};
    PIR_CHECK(reserve_chain(ctx, a->emission, &c, err));
    if (a->length) {
        int64_t steps = pir_dim(a->emission, 1);
        memset(a->viterbi_path->data, 0, pir_bytes(a->viterbi_path));
        for (size_t i = 0, length; i < pir_count(a->length); i++) {
            PIR_CHECK(pir_length_at(a->length, i, steps, &length, err));
            decode_rows(a, &c, i * (size_t)steps, length);
        }
        return PIR_OK;
    }
    pir_offsets sequences;
    PIR_CHECK(pir_sequences_of(a->emission, "emission", &sequences, err));
    for (size_t i = 0; i < sequences.sequences; i++)
        decode_rows(a, &c, pir_sequence_start(sequences, i), pir_sequence_length(sequences, i));
    return PIR_OK;
}

pir_status PIR_KERNEL(viterbi_decode)(pir_context *ctx, const pir_viterbi_decode_args *a, pir_error *err) {
    size_t batch = (size_t)pir_dim(a->potentials, 0), tags = (size_t)pir_dim(a->potentials, 2), longest = 0;
    PIR_SCRATCH(ctx, size_t, lengths, batch, err);
    for (size_t i = 0; i < batch; i++) {
        PIR_CHECK(pir_length_at(a->lengths, i, pir_dim(a->potentials, 1), &lengths[i], err));
        if (lengths[i] > longest) longest = lengths[i];
    }
    PIR_CHECK(pir_result_allocate(ctx, a->path, &PIR_TYPE(PIR_I64, (int64_t)batch, (int64_t)longest), err));
    memset(a->path->data, 0, pir_bytes(a->path));
    chain c = {.tags = tags, .transitions = a->transition_params->data};
    c.start = a->include_bos_eos_tag ? c.transitions + (tags - 1) * tags : NULL;
    const pir_element *end = a->include_bos_eos_tag ? c.transitions + (tags - 2) * tags : NULL;
    PIR_CHECK(reserve_chain(ctx, a->potentials, &c, err));
    for (size_t i = 0; i < batch; i++) {
        const pir_element *emissions =
            (const pir_element *)a->potentials->data + i * pir_row_width(a->potentials);
        int64_t unwanted, *path = (int64_t *)a->path->data + i * longest;
        c.end = lengths[i] ? end : NULL; /* Paddle scores an empty sequence by its first step */
        ((pir_element *)a->scores->data)[i] =
            lengths[i] ? decode(&c, emissions, lengths[i], path) : decode(&c, emissions, 1, &unwanted);
    }
    return PIR_OK;
}
