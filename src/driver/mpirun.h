// Runs a program on ranks of this machine, so that it behaves like any other: it has parc's
// streams and gives parc its status, mpirun is not heard, and no process outlives parc.
#pragma once

#include "driver/cache.h"
#include "driver/options.h"

// Gives the status to exit with. An interrupt ends the job, and then parc.
Status run_on_ranks(Arena *arena, const Options *options, const Executable *executable,
                    Words arguments);

// Says what to install. `variable` can name another tool.
Status complain_of_no_mpi(const char *tool, const char *fault, const char *variable);
