// The order of output. A lock-step process collects all that it writes, an asynchronous one passes
// on whole lines, and serial code writes to C's stdout.
#pragma once

#include "interp/machine.h"

// Explains the errno of a failed write to standard output, and gives the exit status.
int output_failed(void);

// For a group of one.
void output_write(const Group *one, const char *bytes, size_t count);
// Writes the text as the process's own output, and frees it.
void output_pass_on(const Group *one, OutputText *text);
// Passes on an asynchronous process's unfinished line.
void output_finish_line(const Group *one);
// A node that ends the run shows what it has written since its last RECEIVE.
void output_last_words(const Group *one);
// Moves one text to the end of another.
void output_move(Pool *pool, OutputText *to, OutputText *from);
