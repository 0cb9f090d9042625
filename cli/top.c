#include "cli/top.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/tensor.h"
#include "cli/print.h"

enum { DEFAULT_TOP = 5 };

/* Scores are [C], [N, C], or that with ones around C, as in [N, C, 1, 1]. Anything else has no classes. */
static size_t count_classes(const pir_type *type) {
    if (!pir_dtype_is_real(type->dtype) || type->is_array || type->rank < 1) return 0;
    int first = type->rank > 1;
    int64_t count = pir_type_product(type, first, type->rank);
    for (int axis = first; axis < type->rank; axis++)
        if (type->dims[axis] == count) return (size_t)count;
    return 0;
}

/* NaNs come last, and of equals the lower class first. */
static int best_first(const void *first, const void *second) {
    const ranked_class *a = first, *b = second;
    if (isnan(a->score) != isnan(b->score)) return isnan(a->score) ? 1 : -1;
    int order = (a->score < b->score) - (a->score > b->score);
    return order ? order : (a->class > b->class) - (a->class < b->class);
}

static pir_status rank(const pir_tensor *scores, size_t classes, arguments *args, top_classes *top,
                       pir_error *err) {
    size_t wanted = args->top ? args->top : DEFAULT_TOP;
    top->rows = pir_count(scores) / classes;
    top->shown = wanted < classes ? wanted : classes;
    top->best = PIR_NEW(&args->arena, ranked_class, top->rows * top->shown);
    ranked_class *all = PIR_NEW(&args->arena, ranked_class, classes);
    if (!top->best || !all) return pir_out_of_memory(err);
    for (size_t row = 0; row < top->rows; row++) {
        for (size_t i = 0; i < classes; i++)
            all[i] = (ranked_class){i, pir_load_real(scores->data, scores->type.dtype, row * classes + i)};
        qsort(all, classes, sizeof *all, best_first);
        memcpy(&top->best[row * top->shown], all, top->shown * sizeof *all);
    }
    return PIR_OK;
}

static pir_status refuse(const pir_model *model, const pir_runner *runner, const labels *names,
                         pir_error *err) {
    if (names->count)
        pir_error_set(err, "%s has %zu labels, one a line, but no output has as many scores in a row",
                      names->path, names->count);
    else
        pir_error_set(err, "--top needs an output with a row of scores, such as float32 [1, 1000]");
    for (size_t i = 0; i < pir_model_output_count(model); i++)
        pir_error_append(err, "%s %s", i ? "," : "; the model gives",
                         PIR_DESCRIBE(&pir_runner_output(runner, i)->type));
    return PIR_INVALID;
}

pir_status rank_outputs(const pir_model *model, const pir_runner *runner, const labels *names,
                        arguments *args, top_classes **tops, pir_error *err) {
    bool has_scores = false;
    *tops = PIR_NEW(&args->arena, top_classes, pir_model_output_count(model));
    if (!*tops) return pir_out_of_memory(err);
    for (size_t i = 0; i < pir_model_output_count(model); i++) {
        const pir_tensor *output = pir_runner_output(runner, i);
        size_t classes = count_classes(&output->type);
        if (!classes || (names->count && names->count != classes)) continue;
        has_scores = true;
        (*tops)[i].labels = names;
        PIR_CHECK(rank(output, classes, args, &(*tops)[i], err));
    }
    return has_scores ? PIR_OK : refuse(model, runner, names, err);
}

static const char *label_of(const top_classes *top, const ranked_class *c) {
    return top->labels->count ? top->labels->names[c->class] : NULL;
}

void print_top(pir_text *out, const top_classes *top) {
    for (size_t i = 0; i < top->rows * top->shown; i++) {
        const ranked_class *c = &top->best[i];
        if (top->rows > 1 && i % top->shown == 0) pir_text_printf(out, "  row %zu\n", i / top->shown);
        pir_text_printf(out, "  %2zu. %-11.6g  class %zu", i % top->shown + 1, c->score, c->class);
        if (label_of(top, c)) {
            pir_text_put(out, ": ");
            put_name(out, label_of(top, c));
        }
        pir_text_put(out, "\n");
    }
}

json_t *json_top(const top_classes *top) {
    json_t *rows = json_array();
    for (size_t row = 0; row < top->rows; row++) {
        json_t *best = json_array();
        for (const ranked_class *c = &top->best[row * top->shown]; c < &top->best[(row + 1) * top->shown];
             c++)
            best =
                pir_json_append(best, json_pack("{s:I s:o s:o}", "class", (json_int_t)c->class, "label",
                                                json_text(label_of(top, c)), "score", json_number(c->score)));
        rows = pir_json_append(rows, best);
    }
    return rows;
}
