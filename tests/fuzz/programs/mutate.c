#include "tests/fuzz/programs/mutate.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dialect/registry.h"
#include "tests/fuzz/programs/respell.h"
#include "tests/fuzz/support/fuzzer.h"

/* ---- Numbers. ---- */

static excerpt another_number(draft *d, place old) {
    static const char *const small[] = {"0", "0", "1", "1", "-1", "2", "3", "4", "-2", "5", "8", "9"};
    static const char *const sizes[] = {"7",  "15", "16", "17",  "24",  "32",
                                        "33", "64", "65", "129", "300", "1025"};
    static const char *const extreme[] = {"65536",
                                          "1000000",
                                          "1073741824",
                                          "2147483647",
                                          "2147483646",
                                          "-2147483648",
                                          "-2147483647",
                                          "2147483648",
                                          "4294967296",
                                          "1099511627776",
                                          "4611686018427387904",
                                          "9223372036854775807",
                                          "-9223372036854775807",
                                          "-9223372036854775808"};
    static const char *const reals[] = {"0.5",  "-0.5",  "1e-30", "1e30", "-1e30",
                                        "3e38", "1e300", "inf",   "-inf", "nan"};
    size_t kind = below(d, 16);
    excerpt number;
    uint64_t near = strtoull(d->text + old.at, NULL, 10) + (kind % 2 ? 1 : UINT64_MAX);
    snprintf(number.text, sizeof number.text, "%" PRId64, (int64_t)near);
    if (kind >= 2)
        snprintf(number.text, sizeof number.text, "%s",
                 kind < 8    ? ANY_OF(d, small)
                 : kind < 11 ? ANY_OF(d, sizes)
                 : kind < 15 ? ANY_OF(d, extreme)
                             : ANY_OF(d, reals));
    return number;
}

static void change_number(draft *d) {
    place p = pick(d, number_at);
    if (p.length) replace(d, p, another_number(d, p).text);
}

/* Sizes that agreed still agree. */
static void change_size(draft *d) {
    place p = pick(d, dimension_at);
    replace_all(d, below(d, 3) ? dimension_at : number_at, p, another_number(d, p).text);
}

/* Changes a rank, or the length of a list. */
static void add_or_drop_item(draft *d) {
    place p = pick(d, below(d, 4) ? number_at : value_at);
    char after = d->text[p.at + p.length];
    if (!p.length || !after || !strchr("x, ])", after)) return;
    bool is_last = after == ']' || after == ')';
    if (below(d, 2)) {
        replace(d, (place){p.at, p.length + !is_last}, "");
        if (is_last && p.at && d->text[p.at - 1] == ',') replace(d, (place){p.at - 1, 1}, "");
    } else {
        excerpt item = below(d, 2) || d->text[p.at] == '%' ? excerpt_of(d, p) : another_number(d, p);
        replace(d, (place){p.at}, is_last ? "," : (char[]){after, '\0'});
        replace(d, (place){p.at}, item.text);
    }
}

static size_t empty_list_at(const char *text, size_t at) {
    return text[at] == '[' && text[at + 1] == ']';
}

static void fill_empty_list(draft *d) {
    place p = pick(d, empty_list_at);
    if (p.length) replace(d, (place){p.at + 1}, below(d, 2) ? "1" : "2,2");
}

static size_t shape_at(const char *text, size_t at) {
    return at && text[at - 1] == '<' ? strspn(text + at, "0123456789x-") : 0;
}

static void change_shape(draft *d) {
    static const char *const shapes[] = {
        "", "1x", "0x", "*x", "-1x", "-1x-1x", "1x1x", "2x0x3x", "1x1x1x1x1x1x1x1x2x"};
    place p = pick(d, shape_at);
    excerpt other = excerpt_of(d, pick(d, shape_at));
    const char *shape = below(d, 3) ? ANY_OF(d, shapes) : other.text;
    if (below(d, 2))
        replace_all(d, shape_at, p, shape);
    else if (p.length)
        replace(d, p, shape);
}

/* ---- Words. ---- */

/* Each may stand for the others of its group. Those that come twice are the likelier for it. */
static const char *const groups[] = {
    " true false ",
    " f32 f64 f64 i32 i64 i64 b u8 i8 i16 u64 f16 bf16 c64 c128 ",
    " float32 float64 int32 int64 bool uint8 int8 int16 float16 complex128 Undefined ",
    " FP32 FP64 INT32 INT64 BOOL UINT8 INT8 FP16 ",
    " NCHW NHWC NHWC NCDHW NDHWC AnyLayout NLC ",
    " EXPLICIT SAME VALID ",
    " max avg ",
    " nearest linear bilinear trilinear bicubic ",
    " zeros border reflection ",
    " constant reflect replicate circular ",
    " assign add mul mean amax amin ",
    " none mean sum batchmean ",
    " none relu relu6 hardswish scaled_relu scaled_hardswish leaky_relu hardsigmoid sigmoid swish tanh gelu ",
    " identity sigmoid tanh relu ",
    " LSTM GRU RNN_TANH RNN_RELU ",
    " AVERAGE SUM SQRT MAX FIRST LAST ",
    " all channel element ",
    " reduced complete r ",
    " upscale_in_train downgrade_in_infer ",
    " encode_center_size decode_center_size ",
};

static const char *group_of(const char *word, size_t length, size_t first) {
    char spaced[32];
    if ((size_t)snprintf(spaced, sizeof spaced, " %.*s ", (int)length, word) >= sizeof spaced) return NULL;
    for (size_t i = 0; i < PIR_COUNT(groups); i++) {
        const char *group = groups[(first + i) % PIR_COUNT(groups)];
        if (strstr(group, spaced)) return group;
    }
    return NULL;
}

static void change_word(draft *d) {
    enum { TRIES = 12 };
    for (int i = 0; i < TRIES; i++) {
        place p = pick(d, word_at);
        const char *group = p.length ? group_of(d->text + p.at, p.length, below(d, PIR_COUNT(groups))) : NULL;
        if (!group) continue;
        const char *start = group + below(d, strlen(group) - 1);
        while (*start != ' ') start--;
        char word[32];
        snprintf(word, sizeof word, "%.*s", (int)strcspn(start + 1, " "), start + 1);
        if (group != groups[0] && below(d, 2))
            replace_all(d, word_at, p, word);
        else
            replace(d, p, word);
        return;
    }
}

static size_t dtype_at(const char *text, size_t at) {
    size_t length = word_at(text, at);
    return length && length <= strlen("bf16") && text[at + length] == '>' ? length : 0;
}

/* Of one tensor, since a kernel is chosen by one dtype and may take the others for granted. */
static void change_dtype(draft *d) {
    static const char *const dtypes[] = {"b", "u8", "i32", "i64", "u64", "f16", "f32", "f64", "c64"};
    place p = pick(d, dtype_at);
    if (p.length) replace(d, p, ANY_OF(d, dtypes));
}

/* ---- Structure. ---- */

#define AS_INPUT "\"pd_op.feed\" () {col:0,name:"
#define AS_WEIGHT "\"builtin.parameter\" () {parameter_name:"

static size_t source_at(const char *text, size_t at) {
    if (text[at] != '"') return 0;
    if (strncmp(text + at, AS_INPUT, strlen(AS_INPUT)) == 0) return strlen(AS_INPUT);
    return strncmp(text + at, AS_WEIGHT, strlen(AS_WEIGHT)) == 0 ? strlen(AS_WEIGHT) : 0;
}

/* What is constant decides what is folded, packed and planned. */
static void change_source(draft *d) {
    place p = pick(d, source_at);
    if (p.length) replace(d, p, is_spelt(d, p, AS_INPUT) ? AS_WEIGHT : AS_INPUT);
}

static size_t operand_at(const char *text, size_t at) {
    static const char absent[] = "<<NULL VALUE>>";
    if (text[at] == '<') return strncmp(text + at, absent, strlen(absent)) == 0 ? strlen(absent) : 0;
    size_t length = value_at(text, at);
    return length && text[at + strcspn(text + at, "=\n")] != '=' ? length : 0;
}

static void change_operand(draft *d) {
    place p = pick(d, operand_at);
    if (p.length)
        replace(d, p, below(d, 6) ? excerpt_of(d, pick(d, value_at)).text : "<<NULL VALUE>>");
    else if ((p = pick(d, string_at)).length)
        replace(d, p, excerpt_of(d, pick(d, string_at)).text);
}

static size_t op_name_at(const char *text, size_t at) {
    return at >= 3 && text[at] == 'p' && strncmp(text + at - 3, "= \"", 3) == 0 && !source_at(text, at - 1)
               ? strcspn(text + at, "\"\n")
               : 0;
}

/* To one with as many operands and results. */
static void change_op(draft *d) {
    const pir_registry *registry = pir_builtin_registry();
    place p = pick(d, op_name_at);
    const pir_op_def *old = pir_registry_find(registry, excerpt_of(d, p).text, NULL);
    for (size_t i = 0; old && i < registry->all->op_count; i++) {
        const pir_op_def *def = registry->all->ops[below(d, registry->all->op_count)];
        if (def->operand_count != old->operand_count || def->result_count != old->result_count) continue;
        replace(d, p, def->name);
        return;
    }
}

static void drop_line(draft *d) {
    replace(d, pick(d, line_at), "");
}

static void add_lod(draft *d) {
    place p = pick(d, line_at);
    if (p.length && d->text[p.at] == '#') replace(d, (place){p.at + p.length - 1}, " | 0 1 2");
}

size_t mutate_script(uint8_t *data, size_t size, size_t room, unsigned seed, void (*own_edit)(draft *)) {
    static void (*const edits[])(draft *) = {
        change_number,   change_number, change_number, change_number, change_number,    change_number,
        change_size,     change_size,   change_size,   change_shape,  add_or_drop_item, add_or_drop_item,
        fill_empty_list, change_word,   change_word,   change_word,   change_source,    change_operand,
        change_op,       drop_line,     add_lod,       change_dtype};
    static draft d;
    start_draft(&d, data, size, room, seed);
    if (below(&d, 40) == 0) respell_as_legacy(&d);
    do (own_edit && below(&d, 3) == 0 ? own_edit : ANY_OF(&d, edits))(&d);
    while (below(&d, 3) == 0);
    memcpy(data, d.text, d.length);
    return d.length;
}

/* ---- Joining two programs. ---- */

static size_t tensor_name_at(const char *text, size_t at) {
    bool follows_mark = at && (text[at - 1] == '%' || text[at - 1] == '#' ||
                               (at >= 6 && strncmp(text + at - 6, "name:\"", 6) == 0));
    return follows_mark && text[at] != ':';
}

static size_t result_at(const char *text, size_t at) {
    size_t length = value_at(text, at);
    const char *op = length ? text + at + strcspn(text + at, "=\n") : "";
    return strncmp(op, "= \"p", 4) == 0 && !source_at(op, 2) ? length : 0;
}

/* The donor follows under other names, and reads one of the results. */
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor, size_t donor_size,
                                 uint8_t *out, size_t room, unsigned seed) {
    static draft head, tail;
    start_draft(&head, data, size, room, seed);
    start_draft(&tail, donor, donor_size, room, seed);
    place result = pick(&head, result_at);
    if (!result.length || head.length + tail.length > LONGEST_SCRIPT / 8) return 0;
    char prefix[] = {(char)('a' + below(&head, 26)), '_', '\0'};
    for (size_t at = tail.length; at-- > 0;)
        if (tensor_name_at(tail.text, at)) replace(&tail, (place){at}, prefix);
    replace_all(&tail, operand_at, pick(&tail, operand_at), excerpt_of(&head, result).text);
    size_t header = 0;
    while (tail.text[header] == '#') header += line_at(tail.text, header);
    replace(&head, (place){head.length}, tail.text + header);
    tail.text[header] = '\0';
    replace(&head, (place){0}, tail.text);
    memcpy(out, head.text, head.length);
    return head.length;
}
