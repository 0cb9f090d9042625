/* The names of files. Calls that take an arena give NULL when memory runs out. */
#ifndef PIR_BASE_PATH_H
#define PIR_BASE_PATH_H

#include <stdbool.h>

#include "base/arena.h"

const char *pir_path_join(pir_arena *arena, const char *folder, const char *name);
const char *pir_path_folder(pir_arena *arena, const char *path);
const char *pir_path_last_part(const char *path);
/* `path` with `extension`, such as ".pdiparams", in place of its own. */
const char *pir_path_with_extension(pir_arena *arena, const char *path, const char *extension);

/* Whether `name`, which may come from anyone, is the one plain way to spell a path below `folder`. Its last
 * part may be a symbolic link, as in a cache of downloads, but not the folders before that. */
bool pir_path_stays_inside(const char *folder, const char *name);

#endif
