// The start of a compiled program.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Reads PAR_THREADS and the other settings, runs `program` on a large stack, and exits.
// `path` names the source in messages that have no position.
__attribute__((noreturn)) void par_run(void (*program)(void), const char *path, int argument_count,
                                       char **arguments);

typedef struct {
    int threads;
    bool is_fixed;               // PAR_THREADS does not count
    void *(*stack)(size_t size); // gives the memory for worker 0's stack, or NULL for any
} ParWorkforce;

// The same for a host of a distributed program, which `open` first joins to the others.
__attribute__((noreturn)) void par_run_host(ParWorkforce (*open)(void), void (*program)(void),
                                            const char *path, int argument_count, char **arguments);
