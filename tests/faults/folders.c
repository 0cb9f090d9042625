#include "tests/faults/folders.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/file.h"
#include "tests/support.h"

void empty_folder(const char *path) {
    pir_arena arena = {0};
    const char **names;
    size_t count;
    ASSERT_OK(pir_folder_create(path, ERR));
    ASSERT_OK(pir_folder_list(path, &arena, &names, &count, ERR));
    for (size_t i = 0; i < count; i++) {
        const char *inner = pir_arena_format(&arena, "%s/%s", path, names[i]);
        struct stat about;
        if (lstat(inner, &about) == 0 && S_ISDIR(about.st_mode)) empty_folder(inner);
        ck_assert_int_eq(remove(inner), 0);
    }
    pir_arena_free(&arena);
}

size_t count_files(const char *folder) {
    pir_arena arena = {0};
    const char **names;
    size_t count;
    ASSERT_OK(pir_folder_list(folder, &arena, &names, &count, ERR));
    pir_arena_free(&arena);
    return count;
}
