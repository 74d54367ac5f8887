// Turns generated C into an executable. The C compiler's messages never reach the user: a failure
// is put in Par's terms, or is reported as parc's own bug, with a log.
#pragma once

#include "driver/cache.h"
#include "driver/installation.h"
#include "driver/options.h"

typedef struct {
    Arena *arena;
    const Options *options;
    const Installation *installation;
    Words compiler;   // CC, or MPICC
    Words user_flags; // CFLAGS
    Words transport;  // the sources that an MPI program adds to the runtime
} Toolchain;

// The words of an environment variable, or else those of the default.
Words words_of(Arena *arena, const char *variable, const char *otherwise);

// Complains if there is no C compiler, or no MPI where the target needs it.
Status find_toolchain(Arena *arena, const Options *options, const Installation *installation,
                      Toolchain *toolchain);

// Those for every target, without CFLAGS.
Words compiler_flags(Arena *arena, const Options *options);

// Everything but the C text that decides what the executable is.
void key_add_toolchain(CacheKey *key, const Toolchain *toolchain);

// A C symbol that no library has is reported to `diagnostics`, with STATUS_REJECTED.
Status compile_c(const Toolchain *toolchain, Bytes text, const Program *program,
                 Diagnostics *diagnostics, Executable *executable);
