// The ways in which a program ends. Whichever thread gets here first flushes the output, prints
// the only message and exits; any other waits for that.
#pragma once

#include "runtime/core/process.h"

#define PAR_STOPS __attribute__((cold, noreturn))

typedef enum { PAR_BAD_INDEX, PAR_BAD_VALUE, PAR_BAD_LENGTH } ParBadness;

// Each names the running process after its text, and exits with status 3.
PAR_STOPS void par_fail(const char *text, ParSite site);
PAR_STOPS void par_fail_range(ParWide value, ParWide low, ParWide high, ParBadness what,
                              const char *subject, ParSite site);
// `left` is not shown for the operators "-x" and "ABS".
PAR_STOPS void par_fail_overflow(ParWide left, ParWide right, const char *op, bool is_unsigned,
                                 ParSite site);
PAR_STOPS void par_fail_truncation(double value, bool is_unsigned, ParSite site);
PAR_STOPS void par_fail_case(ParWide value, ParSite site);
// These two name no process. The second needs no memory.
PAR_STOPS void par_fail_plainly(const char *text, ParSite site);
PAR_STOPS void par_fail_memory(ParSite site);
// After a failed write to standard output, with errno set.
PAR_STOPS void par_fail_output(void);

// The regular end.
__attribute__((noreturn)) void par_exit(int status);

// From now on a stray signal gives a message. `path` stands where no position is known, and
// `last_words`, if it is not NULL, is called at every end.
void par_catch_failures(const char *path, void (*last_words)(void));

// ---- A program on several hosts ends once, on the first of them

typedef struct {
    int status;
    const char *message; // for standard error, or NULL
    const char *output;  // the last of the standard output
    size_t output_size;
} ParEnding;

typedef struct {
    // Gives the ending that counts, which may be another host's. It returns on the first host only.
    // NULL if there is one host.
    ParEnding (*agree)(ParEnding own);
    // After all has been printed: ends the other hosts, and gives the status to exit with.
    int (*leave)(ParEnding ending);
} ParHosts;

// How far this host has come, which tells whose ending is first in the program. An order may have
// steps that all hosts pass; their count is back at 0 before the order counts as done.
extern _Atomic uint64_t par_orders_done, par_steps_done;

void par_end_with(const ParHosts *others);
// Ends as if the caller had come to that end.
PAR_STOPS void par_end(ParEnding ending);

// Below this address the thread's stack counts as exhausted.
extern PAR_PER_THREAD uintptr_t par_stack_limit;
