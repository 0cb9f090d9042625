#include "tests/faults/small_model.h"

#include "base/options.h"
#include "pirogue/model.h"
#include "tests/programs.h"
#include "tests/support.h"

#define VARIABLE(name, more) \
    "vars{name:'" name "' type{type:LOD_TENSOR lod_tensor{tensor{data_type:FP32 dims:2}}}" more "}\n"
#define BINARY(op, x, y, out)                                          \
    "ops{type:'elementwise_" op "' inputs{parameter:'X' arguments:'" x \
    "'} inputs{parameter:'Y' arguments:'" y "'} outputs{parameter:'Out' arguments:'" out "'}}\n"

/* clang-format off */
const char first_version_as_pbtxt[] =
    "blocks{idx:0 parent_idx:-1\n"
    VARIABLE("x", "") VARIABLE("w", " persistable:true") VARIABLE("b", " persistable:true")
    BINARY("mul", "x", "w", "p") BINARY("add", "p", "b", "y")
    "ops{type:'fetch' inputs{parameter:'X' arguments:'y'} outputs{parameter:'Out' arguments:'fetch'}"
    " attrs{name:'col' type:INT i:0}}}\n";

#define PROGRAM(op)                                                             \
    "(%w) = 'builtin.parameter' () {parameter_name:'w'} : () -> tensor<2xf32>\n" \
    "(%b) = 'builtin.parameter' () {parameter_name:'b'} : () -> tensor<2xf32>\n" \
    "(%x) = 'pd_op.feed' () {name:'x',col:0} : () -> tensor<2xf32>\n"            \
    "(%p) = 'pd_op.multiply' (%x, %w) {}\n"                                      \
    "(%y) = 'pd_op." op "' (%p, %b) {}\n"                                        \
    "(%out) = 'pd_op.fetch' (%y) {name:'y',col:0}"
/* clang-format on */

static const struct {
    const char *text;
    float w[2], b[2], y[2];
} versions[] = {
    [FIRST_VERSION] = {PROGRAM("add"), {2, 3}, {10, 20}, {12, 26}},
    [SECOND_VERSION] = {PROGRAM("subtract"), {4, 5}, {1, 2}, {3, 8}},
};

pir_program *make_small_model(model_version version) {
    pir_program *program;
    ASSERT_OK(parse_test_program(versions[version].text, &program, ERR));
    memcpy(program->body.first->weight->data, versions[version].w, sizeof versions->w);
    memcpy(program->body.first->next->weight->data, versions[version].b, sizeof versions->b);
    return program;
}

void save_small_model(model_version version, const char *path) {
    pir_program *program = make_small_model(version);
    ASSERT_OK(pir_program_save(program, path, ERR));
    pir_program_free(program);
}

static pir_status identify_answer(pir_runner *runner, model_version *version, pir_error *err) {
    float x[] = {1, 2};
    PIR_CHECK(pir_runner_set_input(runner, "x", &(pir_tensor){PIR_TYPE(PIR_F32, 2), x}, err));
    PIR_CHECK(pir_runner_run(runner, err));
    const float *y = pir_tensor_data(pir_runner_output(runner, 0));
    for (*version = FIRST_VERSION; *version <= SECOND_VERSION; ++*version)
        if (y[0] == versions[*version].y[0] && y[1] == versions[*version].y[1]) return PIR_OK;
    return pir_fail(err, PIR_INVALID, "the model gives [%g %g], as neither version does", y[0], y[1]);
}

pir_status identify_small_model(pir_program *program, model_version *version, pir_error *err) {
    const pir_options options = {.threads = 1, .as_written = true};
    pir_model *model;
    pir_runner *runner = NULL;
    pir_status status = pir_model_create(program, &options, &model, err);
    if (status == PIR_OK) status = pir_runner_create(model, &options, &runner, err);
    if (status == PIR_OK) status = identify_answer(runner, version, err);
    pir_runner_free(runner);
    pir_model_free(model);
    return status;
}

pir_status identify_file(const char *path, model_version *version, pir_error *err) {
    pir_program *program;
    PIR_CHECK(pir_program_load(path, NULL, &program, err));
    return identify_small_model(program, version, err);
}
