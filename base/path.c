#include "base/path.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

const char *pir_path_join(pir_arena *arena, const char *folder, const char *name) {
    bool has_slash = *folder && folder[strlen(folder) - 1] == '/';
    return pir_arena_format(arena, "%s%s%s", folder, has_slash ? "" : "/", name);
}

const char *pir_path_folder(pir_arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? pir_arena_substring(arena, path, slash == path ? 1 : (size_t)(slash - path)) : ".";
}

const char *pir_path_last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *pir_path_with_extension(pir_arena *arena, const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    size_t stem = dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
    return pir_arena_format(arena, "%.*s%s", (int)stem, path, extension);
}

/* Whether the first `length` bytes of the name lead to a symbolic link, or are too many to tell. */
static bool may_be_link(const char *folder, const char *name, size_t length) {
    char path[PATH_MAX];
    struct stat about;
    if (length >= sizeof path ||
        (size_t)snprintf(path, sizeof path, "%s/%.*s", folder, (int)length, name) >= sizeof path)
        return true;
    return lstat(path, &about) == 0 && S_ISLNK(about.st_mode);
}

bool pir_path_stays_inside(const char *folder, const char *name) {
    for (const char *part = name;; part++) {
        size_t length = strcspn(part, "/\\");
        if (length <= 2 && strspn(part, ".") == length) return false; /* "", "." or ".." */
        part += length;
        if (!*part) return true;
        if (may_be_link(folder, name, (size_t)(part - name))) return false;
    }
}
