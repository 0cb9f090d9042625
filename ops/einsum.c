#include "ops/einsum.h"

/* The letters of one tensor. Once its rank is known, "..." is spelt out in digits: '0' is its last dimension.
 */
typedef struct {
    char labels[PIR_MAX_RANK];
    int count;
    int ellipsis; /* how many letters come before it, or -1 */
} term;

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static pir_status append_label(term *t, char label, pir_error *err) {
    PIR_REQUIRE(err, t->count < PIR_MAX_RANK, "a term has more than %d dimensions", PIR_MAX_RANK);
    t->labels[t->count++] = label;
    return PIR_OK;
}

/* Reads up to the first character that is no part of a term. */
static pir_status parse_term(const char **text, term *t, pir_error *err) {
    *t = (term){.ellipsis = -1};
    for (;; ++*text) {
        if (is_letter(**text)) {
            PIR_CHECK(append_label(t, **text, err));
        } else if (t->ellipsis < 0 && strncmp(*text, "...", 3) == 0) {
            t->ellipsis = t->count;
            *text += 2;
        } else if (**text != ' ') {
            return PIR_OK;
        }
    }
}

static int occurrences(const term *t, char label) {
    int count = 0;
    for (int i = 0; i < t->count; i++) count += t->labels[i] == label;
    return count;
}

/* Without "->", the result has the broadcast dimensions, then in order the letters that occur once. */
static pir_status imply_result(term *terms, pir_error *err) {
    terms[PIR_EINSUM_OUT] = (term){.ellipsis = 0};
    for (int label = 'A'; label <= 'z'; label++)
        if (occurrences(&terms[PIR_EINSUM_X], (char)label) + occurrences(&terms[PIR_EINSUM_Y], (char)label) ==
            1)
            PIR_CHECK(append_label(&terms[PIR_EINSUM_OUT], (char)label, err));
    return PIR_OK;
}

static pir_status parse_equation(const char *text, size_t operands, term *terms, pir_error *err) {
    for (size_t i = 0; i < operands; i++) {
        PIR_REQUIRE(err, i == 0 || *text++ == ',', "it needs a term for each of %zu operands", operands);
        PIR_CHECK(parse_term(&text, &terms[i], err));
    }
    if (strncmp(text, "->", 2) == 0) {
        text += 2;
        PIR_CHECK(parse_term(&text, &terms[PIR_EINSUM_OUT], err));
    } else {
        PIR_CHECK(imply_result(terms, err));
    }
    PIR_REQUIRE(err, *text == '\0', "unexpected \"%.8s\"", text);
    return PIR_OK;
}

static pir_status spell_ellipsis(term *t, int length, pir_error *err) {
    term spelt = {.ellipsis = -1};
    for (int i = 0; i <= t->count; i++) {
        for (int digit = length - 1; i == t->ellipsis && digit >= 0; digit--)
            PIR_CHECK(append_label(&spelt, (char)('0' + digit), err));
        if (i < t->count) PIR_CHECK(append_label(&spelt, t->labels[i], err));
    }
    *t = spelt;
    return PIR_OK;
}

static pir_einsum_index *find_index(pir_einsum *sum, char label) {
    for (size_t i = 0; i < sum->count; i++)
        if (sum->indices[i].label == label) return &sum->indices[i];
    return NULL;
}

/* A letter that is repeated takes the sum of its steps, and so walks the diagonal. */
static void add_steps(pir_einsum *sum, int which, const term *t, const pir_type *type) {
    size_t step = 1;
    for (int i = t->count - 1; i >= 0; step *= (size_t)type->dims[i--]) {
        pir_einsum_index *index = find_index(sum, t->labels[i]);
        index->in[which] = true;
        if (type->dims[i] != 1) index->step[which] += step;
    }
}

static pir_status add_operand(pir_einsum *sum, int which, const term *t, const pir_type *type,
                              pir_error *err) {
    PIR_REQUIRE(err, t->count == type->rank, "term %d does not fit %s", which + 1, PIR_DESCRIBE(type));
    for (int i = 0; i < t->count; i++) {
        pir_einsum_index *index = find_index(sum, t->labels[i]);
        if (!index) *(index = &sum->indices[sum->count++]) = (pir_einsum_index){t->labels[i], .size = 1};
        int64_t dim = type->dims[i];
        PIR_REQUIRE(err, dim == 1 || index->size == 1 || pir_dims_agree(dim, index->size),
                    "dimension %d of %s meets one of %" PRId64, i, PIR_DESCRIBE(type), index->size);
        if (dim != 1) index->size = index->size == 1 ? dim : pir_dim_known(index->size, dim);
    }
    add_steps(sum, which, t, type);
    return PIR_OK;
}

static pir_status add_result(pir_einsum *sum, const term *t, pir_error *err) {
    sum->out.rank = t->count;
    for (int i = 0; i < t->count; i++) {
        const pir_einsum_index *index = find_index(sum, t->labels[i]);
        PIR_REQUIRE(err, index, "no operand has the result's %c", t->labels[i]);
        sum->out.dims[i] = index->size;
    }
    add_steps(sum, PIR_EINSUM_OUT, t, &sum->out);
    return PIR_OK;
}

/* A dimension of "..." gets an unused letter in lower case, which alone Paddle reads. There are always
 * enough. */
static char letter_for(pir_einsum *sum, char label) {
    if (is_letter(label)) return label;
    char letter = 'a';
    for (int skipped = 0; find_index(sum, letter) || skipped++ < label - '0';) letter++;
    return letter;
}

static void write_equation(pir_einsum *sum, const term *terms, size_t operands) {
    static const char *const leads[PIR_EINSUM_TERMS] = {"", ",", "->"};
    char *at = sum->equation;
    for (size_t which = 0; which < PIR_EINSUM_TERMS; which++) {
        if (which == PIR_EINSUM_Y && operands == 1) continue;
        at = stpcpy(at, leads[which]);
        for (int i = 0; i < terms[which].count; i++) *at++ = letter_for(sum, terms[which].labels[i]);
    }
    *at = '\0';
}

static pir_status read_equation(const pir_einsum_args *a, pir_einsum *sum, pir_error *err) {
    term terms[PIR_EINSUM_TERMS] = {0};
    PIR_CHECK(parse_equation(a->equation, a->x.count, terms, err));
    int broadcast_rank = 0;
    for (size_t i = 0; i < a->x.count; i++) {
        const pir_type *type = &a->x.at[i]->type;
        if (type->rank < 0) return PIR_OK;
        int unnamed = type->rank - terms[i].count;
        if (unnamed > broadcast_rank) broadcast_rank = unnamed;
        PIR_CHECK(spell_ellipsis(&terms[i], unnamed, err));
        PIR_CHECK(add_operand(sum, (int)i, &terms[i], type, err));
    }
    PIR_CHECK(spell_ellipsis(&terms[PIR_EINSUM_OUT], broadcast_rank, err));
    write_equation(sum, terms, a->x.count);
    return add_result(sum, &terms[PIR_EINSUM_OUT], err);
}

pir_status pir_einsum_geometry(const pir_einsum_args *a, pir_einsum *sum, pir_error *err) {
    PIR_REQUIRE(err, a->x.count == 1 || a->x.count == 2, "x must have 1 or 2 tensors, not %zu", a->x.count);
    pir_dtype dtype = a->x.at[0]->type.dtype;
    PIR_CHECK(pir_check_dtype(a->x.at[a->x.count - 1], "the second operand", dtype, err));
    *sum = (pir_einsum){.out = pir_type_of_rank(dtype, PIR_UNKNOWN)};
    PIR_TRY(err, read_equation(a, sum, err), "equation \"%.80s\"", a->equation);
    return PIR_OK;
}

/* What Paddle keeps for its gradient op in inner_cache and xshape is left empty. */
pir_status pir_einsum_shape(const pir_einsum_args *a, pir_error *err) {
    pir_einsum sum;
    PIR_CHECK(pir_einsum_geometry(a, &sum, err));
    a->out->type = sum.out;
    for (size_t i = 0; i < a->inner_cache.count; i++) a->inner_cache.at[i]->type = PIR_TYPE(sum.out.dtype, 0);
    for (size_t i = 0; i < a->xshape.count; i++) a->xshape.at[i]->type = PIR_TYPE(sum.out.dtype, 0);
    return PIR_OK;
}
