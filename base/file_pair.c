/* No system call renames two files at once, but one can turn a symbolic link that both paths lead through:
 *
 *     NAME -> SWAP/current/NAME
 *     SWAP/current -> old, then new
 *     SWAP/old/NAME, SWAP/new/NAME: hard links
 *
 * Each path becomes such a link, `current` is turned, and each path becomes a plain file again. */
#include "base/file_pair.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"

enum { OLD, NEW, SIDES };
enum { FOLLOWER, LEADER, MEMBERS };
static const char *const side_names[SIDES] = {"old", "new"};

typedef struct {
    pir_writer *file;
    bool existed, is_aside;
    const char *versions[SIDES], *through_current;
    const char *aside; /* where the old file goes if there are no links */
} member;

typedef struct {
    member members[MEMBERS];
    pir_arena arena;
    const char *folder, *sides[SIDES], *current, *spare_link;
    bool is_needed; /* the folder must stay, as a failure could not be undone */
} swap;

static pir_status cannot_write(const member *m, pir_error *err) {
    return pir_system_failure(err, "write", m->file->path, errno);
}

/* ---- The folder. ---- */

static bool name_paths(swap *s, int attempt) {
    pir_arena *arena = &s->arena;
    const char *folder = s->folder =
        pir_arena_format(arena, "%s.%ld.%d.swap", s->members[LEADER].file->path, (long)getpid(), attempt);
    if (!folder) return false;
    bool named = (s->current = pir_arena_format(arena, "%s/current", folder)) &&
                 (s->spare_link = pir_arena_format(arena, "%s/link", folder));
    for (int side = 0; named && side < SIDES; side++)
        named = (s->sides[side] = pir_arena_format(arena, "%s/%s", folder, side_names[side]));
    for (member *m = s->members; named && m < s->members + MEMBERS; m++) {
        const char *name = pir_path_last_part(m->file->path);
        named = (m->versions[OLD] = pir_arena_format(arena, "%s/%s", s->sides[OLD], name)) &&
                (m->versions[NEW] = pir_arena_format(arena, "%s/%s", s->sides[NEW], name)) &&
                (m->through_current =
                     pir_arena_format(arena, "%s/current/%s", pir_path_last_part(folder), name)) &&
                (m->aside = pir_arena_format(arena, "%s/%s", folder, name));
    }
    return named;
}

/* The paths may still lead into the folder of a run that was killed, so that one is left alone. */
static pir_status make_folder(swap *s, pir_error *err) {
    for (int attempt = 0;; attempt++) {
        if (!name_paths(s, attempt)) return pir_out_of_memory(err);
        if (mkdir(s->folder, 0777) == 0) return PIR_OK;
        if (errno != EEXIST) return cannot_write(&s->members[LEADER], err);
    }
}

static void remove_folder(const swap *s) {
    for (const member *m = s->members; m < s->members + MEMBERS; m++) {
        for (int side = 0; side < SIDES; side++) unlink(m->versions[side]);
        unlink(m->aside);
    }
    unlink(s->current);
    unlink(s->spare_link);
    for (int side = 0; side < SIDES; side++) rmdir(s->sides[side]);
    rmdir(s->folder);
}

/* ---- By links. ---- */

static bool hard_link(const char *from, const char *to) {
    return linkat(AT_FDCWD, from, AT_FDCWD, to, AT_SYMLINK_FOLLOW) == 0;
}

static bool link_versions(const swap *s) {
    for (int side = 0; side < SIDES; side++)
        if (mkdir(s->sides[side], 0777) != 0) return false;
    for (const member *m = s->members; m < s->members + MEMBERS; m++) {
        if (m->existed && !hard_link(m->file->path, m->versions[OLD])) return false;
        if (!hard_link(m->file->temporary, m->versions[NEW])) return false;
    }
    return symlink(side_names[OLD], s->current) == 0;
}

static bool point(const swap *s, const char *path, const char *target) {
    unlink(s->spare_link);
    return symlink(target, s->spare_link) == 0 && rename(s->spare_link, path) == 0;
}

static pir_status turn_to(const swap *s, int side, pir_error *err) {
    for (const member *m = s->members; m < s->members + MEMBERS; m++)
        if (!point(s, m->file->path, m->through_current)) return cannot_write(m, err);
    if (!point(s, s->current, side_names[side])) return cannot_write(&s->members[LEADER], err);
    for (const member *m = s->members; m < s->members + MEMBERS; m++) {
        if (side == NEW)
            PIR_CHECK(pir_writer_commit(m->file, err));
        else if ((m->existed ? rename(m->versions[OLD], m->file->path) : unlink(m->file->path)) != 0)
            return cannot_write(m, err);
    }
    return PIR_OK;
}

static pir_status replace_by_links(swap *s, pir_error *err) {
    pir_status status = turn_to(s, NEW, err);
    s->is_needed = status != PIR_OK && turn_to(s, OLD, NULL) != PIR_OK;
    if (s->is_needed) pir_error_append(err, "; the files still match, but may be links into %s", s->folder);
    return status;
}

/* ---- By moves. The leader goes first and comes last, so it is never beside the wrong follower. ---- */

static pir_status move_in(swap *s, pir_error *err) {
    for (int i = LEADER; i >= FOLLOWER; i--) {
        member *m = &s->members[i];
        if (m->existed && rename(m->file->path, m->aside) != 0) return cannot_write(m, err);
        m->is_aside = m->existed;
    }
    PIR_CHECK(pir_writer_commit(s->members[FOLLOWER].file, err));
    return pir_writer_commit(s->members[LEADER].file, err);
}

static bool move_back(const swap *s) {
    for (const member *m = s->members; m < s->members + MEMBERS; m++) {
        bool is_committed = !m->file->temporary;
        if (m->is_aside ? rename(m->aside, m->file->path) != 0 : is_committed && unlink(m->file->path) != 0)
            return false;
    }
    return true;
}

static pir_status replace_by_moves(swap *s, pir_error *err) {
    pir_status status = move_in(s, err);
    s->is_needed = status != PIR_OK && !move_back(s) && s->folder;
    if (s->is_needed) pir_error_append(err, "; move the old files back from %s", s->folder);
    return status;
}

/* ---- Either way. ---- */

static pir_status replace(swap *s, pir_error *err) {
    for (member *m = s->members; m < s->members + MEMBERS; m++) {
        pir_path_info old;
        PIR_CHECK(pir_writer_finish(m->file, err));
        PIR_CHECK(pir_path_examine(m->file->path, &old, err));
        if (old.kind == PIR_PATH_FOLDER) return pir_system_failure(err, "write", m->file->path, EISDIR);
        m->existed = old.kind == PIR_PATH_FILE;
    }
    if (!s->members[LEADER].existed && !s->members[FOLLOWER].existed) return replace_by_moves(s, err);
    PIR_CHECK(make_folder(s, err));
    pir_status status = link_versions(s) ? replace_by_links(s, err) : replace_by_moves(s, err);
    if (!s->is_needed) remove_folder(s);
    return status;
}

pir_status pir_commit_pair(pir_writer *leader, pir_writer *follower, pir_error *err) {
    swap s = {{[FOLLOWER] = {follower}, [LEADER] = {leader}}};
    pir_status status = replace(&s, err);
    pir_arena_free(&s.arena);
    return status;
}
