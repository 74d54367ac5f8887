#include "driver/installation.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Status find_installation(Arena *arena, Installation *installation) {
    char path[PATH_MAX];
    if (!realpath("/proc/self/exe", path))
        return complain("cannot find its own executable: /proc/self/exe: %s", strerror(errno));
    const char *folder =
        arena_format(arena, "%.*s/lib/parc", (int)(strrchr(path, '/') - path), path);
    if (access(folder, X_OK) != 0)
        return complain("its library %s is missing; copy 'lib' along with parc, or link to parc",
                        folder);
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
