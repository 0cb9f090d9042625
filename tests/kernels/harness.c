#include "tests/kernels/harness.h"

#include "generated/kernels.h"
#include "tests/kernels/comparisons.h"
#include "tests/kernels/eager_check.h"
#include "tests/kernels/inference_check.h"
#include "tests/kernels/on_device.h"
#include "tests/kernels/row_check.h"
#include "tests/kernels/test_device.h"

static const op_manner alone = {"alone", .threads = 1};

/* Check gives a test nothing but a number, so the rows wait here. */
enum { MAX_ROWS = 4096 };
static const pir_op_case *rows[MAX_ROWS];
static size_t row_count;

#define ASSERT_ROW(row, call) \
    ck_assert_msg((call) == PIR_OK, "%s, \"%s\": %.1500s", (row)->op->name, (row)->name, test_error.text)

/* Whether the kernel took the row. */
static bool check_kernel(const pir_op_case *row, const pir_kernel *kernel, const op_call *reference) {
    bool ran = false;
    if (kernel->isa <= usable_isa())
        ASSERT_ROW(row, check_in_every_manner(row, kernel, reference, &ran, ERR));
    return ran;
}

static void check_planned_row(const pir_op_case *row, op_call *call, const pir_kernel *portable) {
    ASSERT_ROW(row, check_run(row, call, portable, &alone, NULL, ERR));
    if (!row->error) ASSERT_ROW(row, check_inference(row, call, ERR));
    if (!row->error) ASSERT_ROW(row, check_eagerly(row, ERR));
    pir_kernel_library library = pir_kernels_of(&pir_builtin_kernels, row->op);
    for (size_t i = 0; i < library.count; i++) check_kernel(row, &library.kernels[i], NULL);
}

START_TEST(op_case) {
    const pir_op_case *row = rows[_i];
    ck_assert_msg(row->want || row->error, "\"%s\" has neither `want` nor `error`", row->name);
    op_call *call = op_call_create(row);
    const pir_kernel *portable;
    pir_status status = plan_call(call, &portable, ERR);
    if (status == PIR_OK)
        check_planned_row(row, call, portable);
    else
        ASSERT_ROW(row, row->error ? check_refusal(status, row->error, ERR) : status);
    op_call_free(call);
}
END_TEST

/* All in one process, as it is slow to open a device. */
START_TEST(op_cases_on_the_device) {
    check_rows_on_device(rows, row_count);
}
END_TEST

void add_op_cases(TCase *tests, const pir_op_case *cases, size_t count) {
    if (!row_count && has_test_device()) tcase_add_test(tests, op_cases_on_the_device);
    if (count > MAX_ROWS - row_count) abort();
    tcase_add_loop_test(tests, op_case, (int)row_count, (int)(row_count + count));
    for (size_t i = 0; i < count; i++) rows[row_count++] = &cases[i];
}

void check_against_portable(const pir_op_case *row) {
    op_call *reference = op_call_create(row);
    const pir_kernel *portable;
    ASSERT_ROW(row, plan_call(reference, &portable, ERR));
    ASSERT_ROW(row, check_run(row, reference, portable, &alone, NULL, ERR));
    pir_kernel_library library = pir_kernels_of(&pir_builtin_kernels, row->op);
    bool taken = false;
    for (const pir_kernel *kernel = library.kernels; kernel < library.kernels + library.count; kernel++) {
        if (kernel->isa == PIR_ISA_PORTABLE || !check_kernel(row, kernel, reference)) continue;
        note_comparison(kernel, reference);
        taken = true;
    }
    op_call_free(reference);
    ck_assert_msg(taken, "%s, \"%s\": no tuned kernel takes it", row->op->name, row->name);
}
