#include "tests/support.h"

#include <stdio.h>

#include "base/file.h"

enum { TIMEOUT_SECONDS = 300 };

pir_error test_error;
static pir_arena paths;
static const char *program;

static const char *join(const char *folder, const char *relative) {
    const char *path = pir_arena_format(&paths, "%s/%s", folder, relative);
    if (!path) abort();
    return path;
}

const char *source_path(const char *relative) {
    return join(PIR_SOURCE_DIR, relative);
}

const char *shared_path(const char *relative) {
    const char *folder = getenv("PIROGUE_SHARED");
    return join(folder ? folder : source_path("../shared"), relative);
}

const char *scratch_path(const char *relative) {
    const char *folder = getenv("PIROGUE_SCRATCH");
    if (!folder) folder = PIR_SCRATCH_DIR;
    if (pir_folder_create(folder, NULL) != PIR_OK) abort();
    return join(folder, relative);
}

const char *test_program_name(void) {
    return strrchr(program, '/') ? strrchr(program, '/') + 1 : program;
}

void skip_program(const char *reason) {
    enum { EXIT_SKIPPED = 77 }; /* as CMakeLists.txt tells CTest */
    printf("skipped: %s\n", reason);
    exit(getenv("CI") ? EXIT_FAILURE : EXIT_SKIPPED);
}

void require_shared_folder(void) {
    if (pir_path_kind_of(shared_path("corpus")) != PIR_PATH_FOLDER)
        skip_program(pir_arena_format(&paths, "the reference models are not in %s", shared_path("")));
}

/* PoCL keeps some of what it allocates to compile a kernel. Some of those stacks end in the C++ library. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
    return "leak:libpocl\nleak:libLLVM\nleak:libclang-cpp\nleak:libstdc++\n";
}

int main(int argc, char **argv) {
    (void)argc;
    program = argv[0];
    setenv("PIROGUE_PLUGIN_PATH", PIR_BUILD_DIR "/pirogue-plugins:" PIR_BUILD_DIR "/tests/plugins", 0);
    Suite *suite = suite_create(argv[0]);
    TCase *tests = tcase_create("all");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && !srunner_ntests_failed(runner);
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
