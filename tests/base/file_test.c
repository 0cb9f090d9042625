#include <signal.h>
#include <sys/resource.h>

#include "base/file.h"
#include "base/memory.h"
#include "tests/support.h"

START_TEST(a_failed_write_leaves_the_old_file_alone) {
    static const char large[10000];
    const char *folder = scratch_path("made/for this"), *path = scratch_path("made/for this/kept");
    ASSERT_OK(pir_folder_create(folder, ERR));
    ASSERT_OK(pir_file_write(path, "old", 3, ERR));

    struct rlimit usual;
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    pir_status status = pir_file_write(path, large, sizeof large, ERR);
    setrlimit(RLIMIT_FSIZE, &usual);
    ASSERT_FAILS(status, "kept: File too large");

    char *bytes;
    size_t size, count;
    ASSERT_FAILS(pir_file_read(path, 2, &bytes, &size, ERR), "larger than the limit of 2 bytes");
    ASSERT_OK(pir_file_read(path, 3, &bytes, &size, ERR));
    ck_assert_str_eq(bytes, "old");
    pir_free(bytes);
    pir_arena arena = {0};
    const char **names;
    ASSERT_OK(pir_folder_list(folder, &arena, &names, &count, ERR));
    ck_assert_uint_eq(count, 1);
    pir_arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_failed_write_leaves_the_old_file_alone);
}
