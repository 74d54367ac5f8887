// The start of a compiled program.
#pragma once

// Reads PAR_THREADS, PAR_GRAIN and PAR_STATS, runs `program` on a large stack, and exits.
// `path` names the source in messages that have no position.
__attribute__((noreturn)) void par_run(void (*program)(void), const char *path, int argument_count,
                                       char **arguments);
