/* Placement, copies, replay and failures, on the mirror device. */
#include "base/options.h"
#include "base/plugin.h"
#include "runtime/state.h"
#include "tests/program_lines.h"
#include "tests/programs.h"
#include "tests/runtime/mirror.h"
#include "tests/support.h"
#include "tests/tensor_text.h"

#define X INPUT("x", "-1xf32")

static mirror *device;
static pir_arena arena;
static pir_model *model;
static pir_runner *runner;

static void load_mirror(void) {
    pir_plugin_entry *entry;
    ASSERT_OK(pir_plugin_load("mirror", "pir_mirror", &entry, ERR));
    device = ((mirror * (*)(void)) entry)();
}

static void close_model(void) {
    pir_runner_free(runner);
    pir_model_free(model);
    runner = NULL;
    model = NULL;
    pir_arena_free(&arena);
    ck_assert_uint_eq(device->live_objects, 0);
}

static pir_status open_model(const char *text, pir_options options) {
    if (!options.device) options.device = "mirror";
    options.threads = 1;
    PIR_CHECK(make_test_model_with(text, &options, &model, ERR));
    return pir_runner_create(model, &options, &runner, ERR);
}

static const pir_tensor *tensor(const char *text) {
    return parse_tensor(&arena, text);
}

static pir_status run(const char *x, const char *want) {
    PIR_CHECK(pir_runner_set_input(runner, "x", tensor(x), ERR));
    PIR_CHECK(pir_runner_run(runner, ERR));
    ASSERT_OK(compare_tensors(pir_runner_output(runner, 0), tensor(want), 0, ERR));
    return PIR_OK;
}

static const char chain[] =
    X OP("a", "add", "%x, %x") OP("b", "relu", "%a") OP("c", "multiply", "%b, %x") OUTPUT("c", 0);
static const char mixed[] = X OP("a", "add", "%x, %x") OP("b", "abs", "%a") OP("c", "abs", "%b")
    OP("d", "multiply", "%c, %a") OP("e", "relu", "%d") OUTPUT("e", 0);

START_TEST(a_repeated_plan_is_replayed_and_allocates_nothing) {
    ASSERT_OK(open_model(chain, (pir_options){.strict = true}));
    ck_assert_str_eq(pir_model_device(model), "mirror:0");
    ASSERT_OK(run("2xf32 [1 -2]", "2xf32 [2 0]"));
    ASSERT_OK(run("2xf32 [2 3]", "2xf32 [8 18]"));
    mirror before = *device;
    ck_assert_uint_eq(before.captures, 1);
    ASSERT_OK(run("2xf32 [-1 4]", "2xf32 [0 32]"));
    ck_assert_uint_eq(device->replays, before.replays + 1);
    ck_assert_uint_eq(device->launches, before.launches);
    ck_assert_uint_eq(device->allocations, before.allocations);
    ck_assert_uint_eq(device->uploads, before.uploads + 1);
    ck_assert_uint_eq(device->downloads, before.downloads + 1);

    ASSERT_OK(run("3xf32 [1 2 3]", "3xf32 [2 8 18]"));
    ck_assert_uint_eq(device->replays, before.replays + 1);
}
END_TEST

START_TEST(an_op_without_a_kernel_runs_on_the_cpu_and_is_reported) {
    ASSERT_OK(open_model(mixed, (pir_options){0}));
    size_t count;
    ck_assert_str_eq(pir_model_fallback(model, 0, &count), "pd_op.abs (float32)");
    ck_assert_uint_eq(count, 2);
    ck_assert_ptr_null(pir_model_fallback(model, 1, &count));
    ASSERT_OK(run("2xf32 [1 -2]", "2xf32 [4 0]"));
    ck_assert_uint_eq(device->uploads, 2);
    ck_assert_uint_eq(device->downloads, 2);
}
END_TEST

START_TEST(strict_names_the_op_the_dtype_and_the_device) {
    ASSERT_FAILS(open_model(mixed, (pir_options){.strict = true}), "mirror:0 has no kernel");
    ASSERT_CONTAINS(test_error.text, "2 x pd_op.abs (float32), first at line 3");
    ASSERT_FAILS(
        open_model(INPUT("x", "-1xf64") OP("y", "relu", "%x") OUTPUT("y", 0), (pir_options){.strict = true}),
        "pd_op.relu (float64)");
}
END_TEST

START_TEST(shape_arithmetic_stays_on_the_host) {
    ASSERT_OK(open_model(X OP("y", "relu", "%x") OP("size", "shape", "%y") OP("twice", "add", "%size, %size")
                             OP("same", "subtract", "%twice, %size") OP("whole", "abs", "%same")
                                 OP("z", "reshape", "%y, %whole") OUTPUT("z", 0),
                         (pir_options){.strict = true, .as_written = true}));
    ASSERT_OK(run("2xf32 [1 -2]", "2xf32 [1 0]"));
    ck_assert_uint_eq(device->launches, 1);
    ck_assert_uint_eq(device->downloads, 1);
}
END_TEST

START_TEST(weights_go_to_the_device_once_for_all_runners) {
    static const char text[] =
        X WEIGHT("w", "2xf32") OP("y", "multiply", "%x, %w") OP("z", "multiply", "%y, %w") OUTPUT("z", 0);
    pir_program *program;
    ASSERT_OK(parse_test_program(text, &program, ERR)); /* for its weights, which are seeded */
    const float *w = program->body.first->next->weight->data;
    const char *squares = pir_arena_format(&arena, "2xf32 [%.9g %.9g]", w[0] * w[0], w[1] * w[1]);
    pir_program_free(program);

    ASSERT_OK(open_model(text, (pir_options){0}));
    ck_assert_uint_eq(device->uploads, 1);
    for (int i = 1; i <= 2; i++) {
        ASSERT_OK(run("2xf32 [1 1]", squares));
        ck_assert_uint_eq(device->uploads, 1 + (size_t)i);
        pir_runner_free(runner);
        ASSERT_OK(pir_runner_create(model, NULL, &runner, ERR));
    }
}
END_TEST

START_TEST(a_scalar_that_changes_is_not_captured) {
    ASSERT_OK(open_model(X OP("a", "relu", "%x") OP("b", "add", "%a, %a") OP("c", "scale", "%b, %x")
                             OP("d", "relu", "%c") OUTPUT("d", 0),
                         (pir_options){.as_written = true}));
    ASSERT_OK(run("1xf32 [1]", "1xf32 [2]"));
    ASSERT_OK(run("1xf32 [2]", "1xf32 [8]"));
    ASSERT_OK(run("1xf32 [3]", "1xf32 [18]"));
    ck_assert_uint_eq(device->replays, 2);
}
END_TEST

/* Each starts from p = [1 2] and q = [10 20], with x = [1 1], and is run three times. */
static const struct {
    const char *text, *outputs[3], *p, *q;
} stateful[] = {
    {X WEIGHT("p", "2xf32") WEIGHT("q", "2xf32") OP("more", "add", "%p, %x") OP("most", "add", "%q, %more")
         OUTPUT("more", 0) STORE("p", "more") STORE("q", "most"),
     {"2xf32 [2 3]", "2xf32 [3 4]", "2xf32 [4 5]"},
     "2xf32 [4 5]",
     "2xf32 [19 32]"},
    /* The old value is an output. */
    {X WEIGHT("p", "2xf32") WEIGHT("q", "2xf32") OUTPUT("p", 0) OP("more", "add", "%p, %x") STORE("p", "more")
         STORE("q", "q"),
     {"2xf32 [1 2]", "2xf32 [2 3]", "2xf32 [3 4]"},
     "2xf32 [4 5]",
     "2xf32 [10 20]"},
    /* They trade places. */
    {X WEIGHT("p", "2xf32") WEIGHT("q", "2xf32") OP("more", "add", "%p, %x") OUTPUT("x", 0) STORE("p", "q")
         STORE("q", "more"),
     {"2xf32 [1 1]", "2xf32 [1 1]", "2xf32 [1 1]"},
     "2xf32 [11 21]",
     "2xf32 [3 4]"},
    /* What was stored is worked on further. */
    {X WEIGHT("p", "2xf32") WEIGHT("q", "2xf32") OP("more", "add", "%p, %x") STORE("p", "more")
         OP("most", "add", "%more, %more") OUTPUT("most", 0) STORE("q", "q"),
     {"2xf32 [4 6]", "2xf32 [6 8]", "2xf32 [8 10]"},
     "2xf32 [4 5]",
     "2xf32 [10 20]"},
};

static void check_state(size_t index, const char *want) {
    const pir_tensor *value;
    ASSERT_OK(pir_runner_get_state(runner, index, &value, ERR));
    ASSERT_OK(compare_tensors(value, tensor(want), 0, ERR));
}

START_TEST(parameters_are_updated_on_either_side_in_place_or_not) {
    ASSERT_OK(open_model(
        stateful[_i / 4].text,
        (pir_options){.device = _i & 1 ? "mirror" : "cpu", .state_in_place = _i & 2, .as_written = true}));
    ASSERT_OK(pir_runner_set_state(runner, 0, tensor("2xf32 [1 2]"), ERR));
    ASSERT_OK(pir_runner_set_state(runner, 1, tensor("2xf32 [10 20]"), ERR));
    for (int i = 0; i < 3; i++) ASSERT_OK(run("2xf32 [1 1]", stateful[_i / 4].outputs[i]));
    check_state(0, stateful[_i / 4].p);
    check_state(1, stateful[_i / 4].q);
}
END_TEST

START_TEST(a_parameter_in_place_takes_no_memory_of_the_plan) {
    ASSERT_OK(open_model(X WEIGHT("p", "2xf32") OP("more", "add", "%p, %x") STORE("p", "more"),
                         (pir_options){.device = "cpu", .state_in_place = true}));
    ASSERT_OK(pir_runner_set_input(runner, "x", tensor("2xf32 [1 1]"), ERR));
    ASSERT_OK(pir_runner_run(runner, ERR));
    const pir_step *store = &runner->schedule->steps[runner->schedule->step_count - 1];
    ck_assert_ptr_eq(pir_slot_at(runner, store->operands, 0)->tensor.data, runner->states[0].tensor.data);
}
END_TEST

START_TEST(any_call_may_fail_and_nothing_leaks) {
    bool reached = true;
    for (size_t failing = 1; reached; failing++) {
        device->calls = 0;
        device->failing_call = failing;
        pir_status status = open_model(mixed, (pir_options){0});
        for (int i = 0; i < 3 && status == PIR_OK; i++) status = run("2xf32 [1 -2]", "2xf32 [4 0]");
        reached = device->calls >= failing;
        ck_assert_int_eq(status, reached ? PIR_DEVICE : PIR_OK);
        if (reached) ASSERT_CONTAINS(test_error.text, "an injected failure");
        if (reached && runner) ck_assert_ptr_null(pir_runner_output(runner, 0));
        device->failing_call = 0;
        if (runner) ASSERT_OK(run("2xf32 [3 1]", "2xf32 [36 4]"));
        close_model();
    }
    ck_assert_uint_gt(device->replays, 0);
}
END_TEST

START_TEST(a_vendors_kernel_never_gets_a_result_without_memory) {
    device->table.built_with = NULL;
    ASSERT_OK(open_model(X OP("mask", "equal", "%x, %x") OP("y", "masked_select", "%x, %mask") OUTPUT("y", 0),
                         (pir_options){0}));
    ASSERT_FAILS(run("2xf32 [1 2]", "2xf32 [1 2]"), "the size of a result depends on data");
}
END_TEST

START_TEST(a_stale_or_missing_plug_in_is_refused) {
    ASSERT_FAILS(open_model(chain, (pir_options){.device = "mirror:2"}),
                 "the last device of its kind is mirror:1");
    ASSERT_FAILS(open_model(chain, (pir_options){.device = "mirror:x"}), "is not a device's name");
    ASSERT_FAILS(open_model(chain, (pir_options){.device = "../mirror"}), "is not a plug-in's name");
    ASSERT_FAILS(open_model(chain, (pir_options){.device = "xpu"}), "libpirogue-xpu.so is not installed");
    device->kernels[0].signature++;
    ASSERT_FAILS(open_model(chain, (pir_options){0}), "built for another signature of pd_op.add");
    device->table.copy = NULL;
    ASSERT_FAILS(open_model(chain, (pir_options){0}), "lacks a required function");
    device->table.built_with = "0.0.1";
    ASSERT_FAILS(open_model(chain, (pir_options){0}), "was built with Pirogue 0.0.1");
    device->table.version++;
    ASSERT_FAILS(open_model(chain, (pir_options){0}), "update Pirogue");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, load_mirror, close_model);
    tcase_add_test(tests, a_repeated_plan_is_replayed_and_allocates_nothing);
    tcase_add_test(tests, an_op_without_a_kernel_runs_on_the_cpu_and_is_reported);
    tcase_add_test(tests, strict_names_the_op_the_dtype_and_the_device);
    tcase_add_test(tests, shape_arithmetic_stays_on_the_host);
    tcase_add_test(tests, weights_go_to_the_device_once_for_all_runners);
    tcase_add_test(tests, a_scalar_that_changes_is_not_captured);
    tcase_add_loop_test(tests, parameters_are_updated_on_either_side_in_place_or_not, 0,
                        4 * (int)PIR_COUNT(stateful));
    tcase_add_test(tests, a_parameter_in_place_takes_no_memory_of_the_plan);
    tcase_add_test(tests, any_call_may_fail_and_nothing_leaks);
    tcase_add_test(tests, a_vendors_kernel_never_gets_a_result_without_memory);
    tcase_add_test(tests, a_stale_or_missing_plug_in_is_refused);
}
