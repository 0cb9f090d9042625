/* Real models, for the sanitizers and the count of allocations. The Python tests check their values. */
#include <jansson.h>

#include "base/text.h"
#include "tests/heap_watch.h"
#include "tests/programs.h"
#include "tests/support.h"

static json_t *cases;

static void spell_list(pir_text *text, const json_t *numbers, const char *after_each) {
    for (size_t i = 0; i < json_array_size(numbers); i++)
        pir_text_printf(text, "%g%s", json_number_value(json_array_get(numbers, i)), after_each);
}

static void spell_input(pir_text *text, const json_t *input) {
    const json_t *shape = json_object_get(input, "shape"), *range = json_object_get(input, "range");
    const json_t *values = json_object_get(input, "values"),
                 *lod = json_array_get(json_object_get(input, "lod"), 0);
    pir_dtype dtype = pir_dtype_from_name(json_string_value(json_object_get(input, "dtype")));
    double low = json_number_value(json_array_get(range, 0)),
           high = json_number_value(json_array_get(range, 1));
    size_t count = 1;
    for (size_t i = 0; i < json_array_size(shape); i++)
        count *= (size_t)json_integer_value(json_array_get(shape, i));
    spell_list(text, shape, "x");
    pir_text_printf(text, "%s ", pir_dtype_short_name(dtype));
    if (count > 1000) {
        pir_text_put(text, "random");
        return;
    }
    pir_text_put(text, "[");
    spell_list(text, values, " ");
    for (uint64_t i = 0, seed = 1; !values && i < count; i++) {
        double value = low + (high - low) * next_random(&seed) / 0x1p31;
        pir_text_printf(text, "%g ", pir_dtype_is_real(dtype) ? value : (double)(int64_t)value);
    }
    pir_text_put(text, lod ? "] lod[" : "");
    spell_list(text, lod, " ");
    pir_text_put(text, "]");
}

START_TEST(a_repeated_run_allocates_nothing) {
    const json_t *entry = json_array_get(cases, (size_t)_i), *inputs = json_object_get(entry, "inputs");
    pir_text path = {0}, spelt = {0};
    pir_text_printf(&path, "corpus/%s", json_string_value(json_object_get(entry, "directory")));
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        pir_text_put(&spelt, i ? "; " : "");
        spell_input(&spelt, json_array_get(inputs, i));
    }
    pir_model *model;
    ASSERT_OK(pir_model_load(shared_path(pir_text_string(&path)), NULL, &model, ERR));
    check_repeats(model, pir_text_string(&spelt));
    pir_text_release(&path);
    pir_text_release(&spelt);
}
END_TEST

void add_tests(TCase *tests) {
    require_shared_folder();
    tcase_set_timeout(tests, 1800); /* under the sanitizers, the heaviest model takes minutes */
    cases = json_load_file(shared_path("corpus/cases.json"), 0, NULL);
    if (!json_array_size(cases)) abort();
    tcase_add_loop_test(tests, a_repeated_run_allocates_nothing, 0, (int)json_array_size(cases));
}
