// Where results go: text to standard output or to -o, an executable to a file or straight to work.
// None of them overwrites a source, or leaves a file half-written.
#pragma once

#include "driver/cache.h"
#include "driver/options.h"

// Text that is gathered in memory.
typedef struct {
    FILE *stream;
    char *data;
    size_t size;
} Draft;

FILE *draft_open(Draft *draft);
Bytes draft_close(Arena *arena, Draft *draft);

// The program is NULL if only the main file was read.
Status deliver_file(Arena *arena, const Options *options, const Program *program, const char *path,
                    Bytes bytes, mode_t mode);
// What delivery would refuse, so that a long run need not end with that news.
Status check_delivery(Arena *arena, const Options *options, const Program *program,
                      const char *path);
Status deliver_text(Arena *arena, const Options *options, const Program *program, Bytes text);
Status deliver_executable(const Options *options, const Program *program, Bytes executable);

// What the program sees as C's argv. A NULL follows the last word.
Words program_arguments(Arena *arena, const Options *options);
// Replaces parc by the program. If that fails, or if the program ran under mpirun, it gives the
// status to exit with.
Status start_program(Arena *arena, const Options *options, const Executable *executable);
