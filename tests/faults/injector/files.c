/* The calls on files and folders. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>

#include "tests/faults/injector/injector.h"

#define FAILS STRIKES(FILE_OPERATIONS)
/* A kill before a call that changes no name, and flushes nothing, is no different from one after it. */
#define FAILS_UNLESS_KILLING (!fault_would_kill() && FAILS)

bool links_are_refused;
static FILE *unreadable;

static void *opened(void *handle) {
    resources_held += handle != NULL;
    return handle;
}

/* ---- Content. ---- */

INTERCEPT(FILE *, fopen, const char *path, const char *mode) {
    return FAILS ? NULL : opened(__real_fopen(path, mode));
}

INTERCEPT(size_t, fread, void *bytes, size_t size, size_t count, FILE *file) {
    int before = errno;
    bool is_in_memory = fileno(file) < 0;
    errno = before;
    if (is_in_memory || !FAILS_UNLESS_KILLING) return __real_fread(bytes, size, count, file);
    unreadable = file;
    return 0;
}

INTERCEPT(int, ferror, FILE *file) {
    return file == unreadable || __real_ferror(file);
}

/* A full disk takes a part. */
INTERCEPT(size_t, fwrite, const void *bytes, size_t size, size_t count, FILE *file) {
    if (!FAILS_UNLESS_KILLING) return __real_fwrite(bytes, size, count, file);
    size_t written = __real_fwrite(bytes, size, count / 2, file);
    errno = EIO;
    return written;
}

INTERCEPT(int, fflush, FILE *file) {
    return FAILS ? EOF : __real_fflush(file);
}

/* No test cuts the power, so none waits for the disk. */
INTERCEPT(int, fsync, int descriptor) {
    return FAILS_UNLESS_KILLING ? -1 : 0;
}

INTERCEPT(int, fclose, FILE *file) {
    if (file == unreadable) unreadable = NULL;
    resources_held--;
    int result = __real_fclose(file);
    return FAILS_UNLESS_KILLING ? EOF : result;
}

/* ---- Folders. ---- */

INTERCEPT(int, open, const char *path, int flags, ...) {
    va_list args;
    va_start(args, flags);
    mode_t mode = flags & O_CREAT ? va_arg(args, mode_t) : 0;
    va_end(args);
    int descriptor = FAILS_UNLESS_KILLING ? -1 : __real_open(path, flags, mode);
    resources_held += descriptor >= 0;
    return descriptor;
}

INTERCEPT(int, close, int descriptor) {
    resources_held--;
    int result = __real_close(descriptor);
    return FAILS_UNLESS_KILLING ? -1 : result;
}

INTERCEPT(DIR *, opendir, const char *path) {
    return FAILS_UNLESS_KILLING ? NULL : opened(__real_opendir(path));
}

INTERCEPT(struct dirent *, readdir, DIR *folder) {
    return FAILS_UNLESS_KILLING ? NULL : __real_readdir(folder);
}

INTERCEPT(int, closedir, DIR *folder) {
    resources_held--;
    int result = __real_closedir(folder);
    return FAILS_UNLESS_KILLING ? -1 : result;
}

INTERCEPT(int, mkdir, const char *path, mode_t mode) {
    return FAILS ? -1 : __real_mkdir(path, mode);
}

INTERCEPT(int, rmdir, const char *path) {
    return FAILS ? -1 : __real_rmdir(path);
}

/* ---- Names. ---- */

INTERCEPT(int, stat, const char *path, struct stat *about) {
    return FAILS_UNLESS_KILLING ? -1 : __real_stat(path, about);
}

INTERCEPT(int, rename, const char *from, const char *to) {
    return FAILS ? -1 : __real_rename(from, to);
}

INTERCEPT(int, renameat, int from_folder, const char *from, int to_folder, const char *to) {
    return FAILS ? -1 : __real_renameat(from_folder, from, to_folder, to);
}

INTERCEPT(int, unlink, const char *path) {
    return FAILS ? -1 : __real_unlink(path);
}

INTERCEPT(int, unlinkat, int folder, const char *name, int flags) {
    return FAILS ? -1 : __real_unlinkat(folder, name, flags);
}

static bool refuses_links(void) {
    if (links_are_refused) errno = EPERM;
    return links_are_refused;
}

INTERCEPT(int, symlink, const char *target, const char *path) {
    return FAILS || refuses_links() ? -1 : __real_symlink(target, path);
}

INTERCEPT(int, symlinkat, const char *target, int folder, const char *name) {
    return FAILS || refuses_links() ? -1 : __real_symlinkat(target, folder, name);
}

INTERCEPT(int, linkat, int from_folder, const char *from, int to_folder, const char *to, int flags) {
    return FAILS || refuses_links() ? -1 : __real_linkat(from_folder, from, to_folder, to, flags);
}
