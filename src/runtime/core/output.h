// Output. Serial code writes to C's stdout. An asynchronous process writes whole lines, and a
// process in lock-step writes to a buffer of its own, which its parent passes on in index order.
#pragma once

#include "runtime/core/process.h"

void par_write(const char *bytes, int64_t count);

// Ends the program after the caller's unfinished line.
__attribute__((noreturn)) void par_halt(int64_t status);

// ---- Ordered output

void *par_open_output(int64_t count, ParSite site);
// The caller writes to buffer `position` for the rest of its life.
void par_select_output(void *outputs, int64_t position);
// Writes all the buffers as the caller's own output, and frees them.
void par_close_output(void *outputs);

// ---- The lines that the processes of one FORALL leave unfinished

typedef struct ParLeftovers ParLeftovers;

ParLeftovers *par_open_leftovers(ParSite site);
// Takes over the line of a process that has ended.
void par_leave_line(ParLeftovers *leftovers, uint64_t position, ParText *line);
// Writes them, by position, as the caller's own output.
void par_close_leftovers(ParLeftovers *leftovers);
