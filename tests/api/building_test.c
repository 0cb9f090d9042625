/* Building and walking programs. The answers are worked by hand. */
#include "tests/api/fixtures.h"

#define OPERANDS(...) ((const pir_named_value[]){__VA_ARGS__, {0}})
#define ATTRS(...) ((const pir_named_attr[]){__VA_ARGS__, {0}})
#define INTEGER(value) \
    { PIR_ATTR_I64, .integer = (value) }
#define REAL(value) \
    { PIR_ATTR_F64, .real = (value) }
#define LIST(...)                                                                                 \
    {                                                                                             \
        PIR_ATTR_I64S, .ints = {(int64_t[]){__VA_ARGS__}, PIR_COUNT(((int64_t[]){__VA_ARGS__})) } \
    }

/* Paddle runs these in tests/python/api/. */
static const char *const files[][2] = {
    {NULL, NULL}, {"built.pir", "loop.pir"}, {"built.json", "loop.json"}, {"built.pdmodel", "loop.pdmodel"}};

static pir_program *empty_program(void) {
    pir_program *program;
    ASSERT_OK(pir_program_create_empty(NULL, &program, ERR));
    return program;
}

static const pir_value *input(pir_program *program, const char *name, int rank, const int64_t *dims) {
    const pir_value *value;
    ASSERT_OK(pir_program_add_input(program, name, PIR_F32, rank, dims, &value, ERR));
    return value;
}

static const pir_value *parameter(pir_program *program, const char *name, const char *text) {
    pir_tensor *content = tensor_of(text);
    const pir_value *value;
    ASSERT_OK(pir_program_add_parameter(program, name, content, &value, ERR));
    pir_tensor_free(content);
    return value;
}

static const pir_value *apply(pir_program *program, const char *op, const pir_named_value *operands,
                              const pir_named_attr *attrs) {
    const pir_value *result;
    ASSERT_OK(pir_program_add_op(program, op, operands, attrs, &result, 1, ERR));
    return result;
}

/* By way of `file`, unless that is NULL. */
static pir_model *model_of(pir_program *program, const char *file) {
    pir_model *model;
    if (!file) {
        ASSERT_OK(pir_model_create(program, NULL, &model, ERR));
        return model;
    }
    ASSERT_OK(pir_program_save(program, scratch_path(file), ERR));
    pir_program_free(program);
    ASSERT_OK(pir_model_load(scratch_path(file), NULL, &model, ERR));
    return model;
}

static pir_tensor *run(const pir_model *model, const pir_tensor *in, size_t output) {
    pir_runner *runner;
    pir_tensor *out;
    ASSERT_OK(pir_runner_create(model, NULL, &runner, ERR));
    ASSERT_OK(pir_runner_set_input(runner, pir_model_input_name(model, 0), in, ERR));
    ASSERT_OK(pir_runner_run(runner, ERR));
    ASSERT_OK(pir_tensor_clone(pir_runner_output(runner, output), &out, ERR));
    pir_runner_free(runner);
    return out;
}

static void assert_gives(const pir_model *model, const char *given, size_t output, const char *want) {
    pir_tensor *in = tensor_of(given), *out = run(model, in, output);
    assert_tensor(out, want);
    pir_tensor_free(in);
    pir_tensor_free(out);
}

START_TEST(a_built_program_runs_and_is_saved_in_every_format) {
    pir_program *p = empty_program();
    const pir_value *x = input(p, "x", 2, (int64_t[]){-1, 2}), *halves[2], *top[2];
    const pir_value *w = parameter(p, "w", "4x2xf32 [1 0 0 1 1 1 -1 0]");
    const pir_value *y = apply(p, "matmul", OPERANDS({"y", w}, {"x", x}), ATTRS({"transpose_y", INTEGER(1)}));
    y = apply(p, "pd_op.scale", OPERANDS({"x", y}), ATTRS({"bias", REAL(0.5)}));
    ASSERT_OK(pir_program_add_op(p, "split_with_num", OPERANDS({"x", y}),
                                 ATTRS({"num", INTEGER(2)}, {"axis", INTEGER(1)}), halves, 2, ERR));
    y = apply(p, "concat", OPERANDS({"x", halves[1]}, {"x", halves[0]}), NULL);
    y = apply(p, "reshape", OPERANDS({"x", y}), ATTRS({"shape", LIST(1, -1)}));
    ASSERT_OK(pir_program_add_op(p, "topk", OPERANDS({"x", y}), ATTRS({"k", INTEGER(2)}), top, 2, ERR));
    ASSERT_OK(pir_program_add_output(p, "y", y, ERR));
    ASSERT_OK(pir_program_add_output(p, "best", top[1], ERR));

    int rank;
    const int64_t *dims = pir_value_dims(halves[0], &rank);
    ck_assert(rank == 2 && dims[0] == -1 && dims[1] == 2 && pir_value_dtype(top[1]) == PIR_I64);
    pir_model *model = model_of(p, files[_i][0]);
    assert_gives(model, "1x2xf32 [2 3]", 0, "1x4xf32 [5.5 -1.5 2.5 3.5]");
    assert_gives(model, "1x2xf32 [2 3]", 1, "1x2xi64 [0 3]");
    pir_model_free(model);
}
END_TEST

typedef struct {
    const pir_value *current, *limit, *leaked;
} doubling;

static pir_status double_it(pir_program *p, const pir_value **values, void *closure, pir_error *err) {
    doubling *d = closure;
    d->leaked = values[0] =
        apply(p, "multiply", OPERANDS({"x", d->current}, {"y", parameter(p, "two", "1xf32 [2]")}), NULL);
    return PIR_OK;
}

static pir_status make_it_one(pir_program *p, const pir_value **values, void *closure, pir_error *err) {
    const pir_named_attr attrs[] = {{"shape", LIST(1)}, {"value", INTEGER(1)}, {0}};
    return pir_program_add_op(p, "full", NULL, attrs, values, 1, err);
}

static pir_status step(pir_program *p, const pir_value **values, void *closure, pir_error *err) {
    doubling *d = closure;
    d->current = values[1];
    const pir_value *zero = apply(p, "scale", OPERANDS({"x", d->limit}), ATTRS({"scale", REAL(0)}));
    const pir_value *is_positive = apply(p, "greater_than", OPERANDS({"x", d->current}, {"y", zero}), NULL);
    PIR_CHECK(pir_program_add_if(p, is_positive, double_it, make_it_one, d, &values[1], 1, err));
    values[0] = apply(p, "less_than", OPERANDS({"x", values[1]}, {"y", d->limit}), NULL);
    return PIR_OK;
}

/* while (x < 20) x = x > 0 ? 2 * x : 1; */
static const pir_value *add_doubling(pir_program *p, doubling *d) {
    const pir_value *values[] = {NULL, input(p, "x", 1, (int64_t[]){1})};
    d->limit = parameter(p, "limit", "1xf32 [20]");
    values[0] = apply(p, "less_than", OPERANDS({"x", values[1]}, {"y", d->limit}), NULL);
    ASSERT_OK(pir_program_add_while(p, step, d, values, 2, ERR));
    ASSERT_OK(pir_program_add_output(p, "y", values[1], ERR));
    return values[1];
}

START_TEST(loops_and_branches_are_built_and_walked) {
    pir_program *p = empty_program();
    const pir_op *loop = pir_value_producer(add_doubling(p, &(doubling){0}));
    ck_assert_str_eq(pir_op_name(loop), "pd_op.while");
    const pir_block *body = pir_op_region(loop, 0);
    ck_assert(!pir_op_region(loop, 1) && !pir_block_argument(body, 1));
    const pir_op *op = pir_block_first(body);
    while (strcmp(pir_op_name(op), "pd_op.greater_than") != 0) op = pir_op_next(op);
    ck_assert_ptr_eq(pir_op_operand(op, 0, 0), pir_block_argument(body, 0));
    ck_assert(!pir_value_producer(pir_block_argument(body, 0)) &&
              !pir_value_is_array(pir_op_result(op, 0, 0)));
    ck_assert_ptr_nonnull(pir_op_region(pir_op_next(op), 1));

    pir_model *model = model_of(p, files[_i][1]);
    assert_gives(model, "1xf32 [3]", 0, "1xf32 [24]");
    assert_gives(model, "1xf32 [-5]", 0, "1xf32 [32]");
    assert_gives(model, "1xf32 [21]", 0, "1xf32 [21]");
    pir_model_free(model);
}
END_TEST

static pir_status give_up(pir_program *p, const pir_value **values, void *closure, pir_error *err) {
    parameter(p, "abandoned", "1xf32 [0]");
    return pir_program_add_output(p, "early", closure, err);
}

static pir_status yield_nothing(pir_program *p, const pir_value **values, void *closure, pir_error *err) {
    return PIR_OK;
}

static pir_status nest(pir_program *p, const pir_value **values, void *condition, pir_error *err) {
    return pir_program_add_if(p, condition, nest, nest, condition, NULL, 0, err);
}

START_TEST(a_refusal_says_why_and_changes_nothing) {
    pir_program *p = empty_program(), *other = empty_program();
    doubling d;
    const pir_value *x = add_doubling(p, &d), *stranger = input(other, "x", 0, NULL), *out[3];
    const pir_value *yes = apply(p, "equal", OPERANDS({"x", x}, {"y", x}), NULL);
    char *before, *after;
    ASSERT_OK(pir_program_to_text(p, &before, ERR));
    const struct {
        const char *op;
        const pir_named_value *operands;
        const pir_named_attr *attrs;
        size_t results;
        const char *message;
    } cases[] = {
        {"rleu", OPERANDS({"x", x}), NULL, 1, "there is no op pd_op.rleu"},
        {"relu_", OPERANDS({"x", x}), NULL, 1, "use pd_op.relu"},
        {"while", NULL, NULL, 0, "a call of its own"},
        {"fetch", OPERANDS({"x", x}), NULL, 1, "a call of its own"},
        {"relu", NULL, NULL, 1, "pd_op.relu: x is missing"},
        {"relu", OPERANDS({"X", x}), NULL, 1, "it has no operand X"},
        {"relu", OPERANDS({"x", NULL}), NULL, 1, "x is NULL"},
        {"relu", OPERANDS({"x", x}, {"x", x}), NULL, 1, "x takes one tensor, not 2"},
        {"relu", OPERANDS({"x", stranger}), NULL, 1, "belongs to another program"},
        {"relu", OPERANDS({"x", d.leaked}), NULL, 1, "a region that has ended"},
        {"relu", OPERANDS({"x", d.current}), NULL, 1, "a region that has ended"},
        {"relu", OPERANDS({"x", x}), NULL, 2, "cannot make 2"},
        {"softmax", OPERANDS({"x", x}), ATTRS({"axes", INTEGER(0)}), 1, "it has no attribute axes"},
        {"softmax", OPERANDS({"x", x}), ATTRS({"axis", REAL(0.5)}), 1, "0.5 does not fit"},
        {"softmax", OPERANDS({"x", x}), ATTRS({"axis", {99}}), 1, "attribute axis has no value"},
        {"softmax", OPERANDS({"x", x}), ATTRS({"axis", INTEGER(3)}), 1, "axis 3 is outside"},
        {"softmax", OPERANDS({"x", x}), ATTRS({"axis", INTEGER(0)}, {"axis", INTEGER(0)}), 1, "given twice"},
        {"scale", OPERANDS({"x", x}, {"scale", x}), ATTRS({"scale", REAL(2)}), 1, "scale is given twice"},
        {"scale", OPERANDS({"x", x}), ATTRS({"scale", {PIR_ATTR_STRING, .string = "2"}}), 1,
         "attribute scale"},
        {"transpose", OPERANDS({"x", x}), NULL, 1, "the attribute perm is missing"},
        {"reshape", OPERANDS({"x", x}), ATTRS({"shape", LIST(2, 2)}), 1,
         "pd_op.reshape: cannot reshape float32 [1] to float32 [2, 2]"},
        {"split_with_num", OPERANDS({"x", x}), ATTRS({"num", INTEGER(1)}), 3,
         "pd_op.split_with_num: num is 1, but there are 3 results"},
    };
    for (size_t i = 0; i < PIR_COUNT(cases); i++)
        ASSERT_FAILS(
            pir_program_add_op(p, cases[i].op, cases[i].operands, cases[i].attrs, out, cases[i].results, ERR),
            cases[i].message);
    ASSERT_FAILS(pir_program_add_input(p, "limit", PIR_F32, 0, NULL, out, ERR), "there is already");
    ASSERT_FAILS(pir_program_add_input(p, "z", PIR_UNDEFINED, 0, NULL, out, ERR), "needs a dtype");
    ASSERT_FAILS(pir_program_add_input(p, "z", PIR_F32, 1, (int64_t[]){-2}, out, ERR), "is negative");
    ASSERT_FAILS(pir_program_add_output(p, "y", x, ERR), "there is already an output");
    ASSERT_FAILS(pir_program_add_output(p, "z", stranger, ERR), "another program");
    ASSERT_FAILS(pir_program_add_if(p, yes, make_it_one, give_up, (void *)x, out, 1, ERR), "inside a region");
    ASSERT_FAILS(pir_program_add_if(p, yes, make_it_one, yield_nothing, NULL, out, 1, ERR),
                 "a yielded value is NULL");
    ASSERT_FAILS(pir_program_add_if(p, x, make_it_one, make_it_one, NULL, out, 1, ERR), "the condition");
    ASSERT_FAILS(nest(p, NULL, (void *)yes, ERR), "pd_op.if: regions nest deeper than the limit of 64");
    ASSERT_FAILS(pir_program_add_while(p, NULL, NULL, &yes, 1, ERR), "is NULL");
    ASSERT_OK(pir_program_to_text(p, &after, ERR));
    ck_assert_str_eq(after, before);
    pir_text_free(before);
    pir_text_free(after);
    pir_program_free(p);
    pir_program_free(other);
}
END_TEST

/* Which value of the copy stands for each of the original. */
typedef struct {
    const pir_value *from[256], *to[256];
    size_t count;
} copies;

static const pir_value *copy_of(const copies *c, const pir_value *value) {
    for (size_t i = 0; i < c->count; i++)
        if (c->from[i] == value) return c->to[i];
    return NULL;
}

static const char *text_attribute(const pir_op *op, const char *name) {
    pir_attr attr;
    ck_assert(pir_op_find_attribute(op, name, &attr) && attr.kind == PIR_ATTR_STRING);
    return attr.string;
}

static pir_status copy_op(pir_program *p, copies *c, const pir_op *op) {
    pir_named_value operands[16] = {0}, *operand = operands;
    pir_named_attr attrs[32] = {0};
    for (size_t i = 0; pir_op_operand_name(op, i); i++)
        for (size_t item = 0; pir_op_operand(op, i, item); item++)
            *operand++ =
                (pir_named_value){pir_op_operand_name(op, i), copy_of(c, pir_op_operand(op, i, item))};
    for (size_t i = 0; pir_op_attribute(op, i, &attrs[i]);) i++;
    size_t first = c->count;
    for (size_t i = 0; pir_op_result_name(op, i); i++) c->from[c->count++] = pir_op_result(op, i, 0);

    int rank;
    const int64_t *dims = pir_value_dims(c->from[first], &rank);
    const char *name = pir_op_name(op);
    if (strcmp(name, "pd_op.feed") == 0)
        return pir_program_add_input(p, text_attribute(op, "name"), pir_value_dtype(c->from[first]), rank,
                                     dims, &c->to[first], ERR);
    if (pir_op_weight(op))
        return pir_program_add_parameter(p, pir_value_name(c->from[first]), pir_op_weight(op), &c->to[first],
                                         ERR);
    if (strcmp(name, "pd_op.fetch") == 0)
        return pir_program_add_output(p, text_attribute(op, "name"), operands[0].value, ERR);
    return pir_program_add_op(p, name, operands, attrs, &c->to[first], c->count - first, ERR);
}

START_TEST(what_a_walk_sees_is_enough_to_build_the_model_again) {
    pir_program *original, *copy = empty_program();
    ASSERT_OK(pir_program_load(source_path("examples/digits"), NULL, &original, ERR));
    copies c = {0};
    for (const pir_op *op = pir_block_first(pir_program_body(original)); op; op = pir_op_next(op))
        ASSERT_OK(copy_op(copy, &c, op));
    pir_tensor *image, *outputs[2];
    ASSERT_OK(pir_tensor_load_npy(source_path("examples/digits/sample.npy"), &image, ERR));
    for (int i = 0; i < 2; i++) {
        pir_model *model = model_of(i ? copy : original, NULL);
        outputs[i] = run(model, image, 0);
        pir_model_free(model);
    }
    ck_assert_mem_eq(pir_tensor_data(outputs[0]), pir_tensor_data(outputs[1]), 10 * sizeof(float));
    pir_tensor_free(image);
    pir_tensor_free(outputs[0]);
    pir_tensor_free(outputs[1]);
}
END_TEST

START_TEST(a_loaded_program_gains_an_output) {
    static const char text[] =
        "(%x) = \"pd_op.feed\" () {col:0,name:\"x\",lod_level:1} : () -> tensor<-1xf32>\n"
        "(%y) = \"pd_op.relu\" (%x) {}\n"
        "(%z) = \"pd_op.exp\" (%y) {}\n"
        "(%o) = \"pd_op.fetch\" (%z) {col:4,name:\"z\"}";
    pir_program *p;
    pir_attr levels;
    ASSERT_OK(pir_program_load_memory(text, strlen(text), NULL, 0, NULL, &p, ERR));
    const pir_op *feed = pir_block_first(pir_program_body(p));
    ck_assert(pir_op_find_attribute(feed, "lod_level", &levels) && levels.integer == 1);
    ck_assert(!pir_op_find_attribute(feed, "axis", &levels));
    ASSERT_OK(pir_program_add_output(p, "hidden", pir_op_result(pir_op_next(feed), 0, 0), ERR));
    pir_model *model = model_of(p, NULL);
    ck_assert_uint_eq(pir_model_input_lod_levels(model, 0), 1);
    ck_assert_str_eq(pir_model_output_name(model, 1), "hidden");
    assert_gives(model, "2xf32 [-1 2]", 1, "2xf32 [0 2]");
    pir_model_free(model);
}
END_TEST

START_TEST(a_program_without_its_weights_takes_no_new_one) {
    file_content file = content_of(source_path("examples/digits/model.pdmodel"));
    pir_tensor *content = tensor_of("f32 [1]");
    pir_program *p;
    const pir_value *value;
    ASSERT_OK(pir_program_load_memory(file.bytes, file.size, NULL, 0, NULL, &p, ERR));
    ASSERT_FAILS(pir_program_add_parameter(p, "new", content, &value, ERR), "loaded without its weights");
    pir_program_free(p);
    pir_tensor_free(content);
    free(file.bytes);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_built_program_runs_and_is_saved_in_every_format, 0, PIR_COUNT(files));
    tcase_add_loop_test(tests, loops_and_branches_are_built_and_walked, 0, PIR_COUNT(files));
    tcase_add_test(tests, a_refusal_says_why_and_changes_nothing);
    tcase_add_test(tests, what_a_walk_sees_is_enough_to_build_the_model_again);
    tcase_add_test(tests, a_loaded_program_gains_an_output);
    tcase_add_test(tests, a_program_without_its_weights_takes_no_new_one);
}
