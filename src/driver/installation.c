#include "driver/installation.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The root is the empty string, and its own parent.
static const char *parent_of(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return arena_string(arena, path, slash ? (size_t)(slash - path) : 0);
}

Status find_installation(Arena *arena, Installation *installation) {
    char path[PATH_MAX];
    if (!realpath("/proc/self/exe", path))
        return complain("cannot find its own executable: /proc/self/exe: %s", strerror(errno));
    const char *own_folder = parent_of(arena, path);
    const char *in_build = arena_format(arena, "%s/lib/parc", own_folder);
    const char *in_prefix = arena_format(arena, "%s/lib/parc", parent_of(arena, own_folder));
    const char *folder = access(in_build, X_OK) == 0 ? in_build : in_prefix;
    if (access(folder, X_OK) != 0)
        return complain("its library is in neither %s nor %s; use 'make install', or link to parc",
                        in_build, in_prefix);
    *installation = (Installation){
        .executable = arena_format(arena, "%s", path),
        .stdlib = arena_format(arena, "%s/stdlib", folder),
        .headers = arena_format(arena, "%s/include", folder),
        .runtime = arena_format(arena, "%s/libpar.a", folder),
        .pages = arena_format(arena, "%s/pages", folder),
        .mpi = arena_format(arena, "%s/mpi", folder),
    };
    return STATUS_SUCCESS;
}
