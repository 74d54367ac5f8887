// Where parc's own files are: in lib/parc beside the executable (a build folder) or beside its
// folder (an installation). No path is compiled in, so either tree may be moved.
#pragma once

#include "driver/status.h"

#include "base/arena.h"

typedef struct {
    const char *executable;
    const char *stdlib;  // the folder of library modules
    const char *headers; // the folder of the runtime's headers
    const char *runtime; // the archive that programs link
    const char *pages;   // the folder of style sheets and scripts
    const char *mpi;     // the folder of the MPI transport's sources
} Installation;

Status find_installation(Arena *arena, Installation *installation);
