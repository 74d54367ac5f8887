// Tells the user why the C compiler failed, without showing its messages.
#pragma once

#include "driver/files.h"
#include "driver/options.h"

typedef struct {
    Words command;
    Bytes text;           // the C that it was given
    const char *messages; // in the C locale
} FailedBuild;

// A missing library or C symbol, or a lack of space. STATUS_SUCCESS if it is none of these.
Status report_known_failure(const FailedBuild *build, const Program *program,
                            Diagnostics *diagnostics);

// These write a log, and name it.
Status report_broken_compiler(Arena *arena, const FailedBuild *build);
Status report_broken_mpi(Arena *arena, const FailedBuild *build);
Status report_parc_bug(Arena *arena, const FailedBuild *build);
