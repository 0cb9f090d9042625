/* Finding a training program's loss and learning rate, with a bounded effort for each op. */
#include "base/text.h"
#include "runtime/train/fetches.h"
#include "runtime/train/rate.h"
#include "tests/programs.h"
#include "tests/support.h"

enum { LIMIT = 64 };

static pir_program *parse_and_release(pir_text *text) {
    pir_program *program;
    ASSERT_OK(parse_test_program(pir_text_string(text), &program, ERR));
    pir_text_release(text);
    return program;
}

START_TEST(a_rate_is_followed_through_scalings_up_to_the_limit) {
    pir_text text = {0};
    pir_text_put(&text, "(%w) = 'builtin.parameter' () {parameter_name:'w'} : () -> tensor<2xf32>\n"
                        "(%r0) = 'builtin.parameter' () {parameter_name:'rate'} : () -> tensor<1xf32>\n"
                        "(%half) = 'pd_op.full' () {shape:[1],value:0.5,dtype:float32}\n");
    for (int i = 0; i < _i; i++)
        pir_text_printf(&text, "(%%r%d) = 'pd_op.scale' (%%r%d, %%half) {}\n", i + 1, i);
    pir_text_printf(&text, "(%%next, %%none) = 'pd_op.sgd_' (%%w, %%r%d, %%w, <<NULL VALUE>>) {}", _i);
    pir_program *program = parse_and_release(&text);
    ck_assert_pstr_eq(pir_rate_variable(program), _i <= LIMIT ? "rate" : NULL);
    pir_program_free(program);
}
END_TEST

/* Each false start is the gradient of an op that is not there. */
START_TEST(the_search_for_a_loss_gives_up_at_the_limit) {
    pir_text text = {0};
    pir_text_put(&text, "(%x) = 'pd_op.feed' () {name:'x',col:0} : () -> tensor<2xf32>\n"
                        "(%one) = 'pd_op.full' () {shape:[],value:1,dtype:float32}\n");
    for (int i = 0; i < _i; i++)
        pir_text_printf(&text, "(%%d%d) = 'pd_op.mean_all_grad' (%%x, %%one) {}\n", i);
    pir_text_put(&text, "(%loss) = 'pd_op.mean_all' (%x) {}\n"
                        "(%dx) = 'pd_op.mean_all_grad' (%x, %one) {}");
    pir_program *program = parse_and_release(&text);
    ck_assert_ptr_eq(pir_find_loss(program), _i < LIMIT ? pir_result(program->body.last->previous, 0) : NULL);
    pir_program_free(program);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_rate_is_followed_through_scalings_up_to_the_limit, LIMIT, LIMIT + 2);
    tcase_add_loop_test(tests, the_search_for_a_loss_gives_up_at_the_limit, LIMIT - 1, LIMIT + 1);
}
