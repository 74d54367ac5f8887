// Starts other programs, never through a shell.
#pragma once

#include "driver/files.h"
#include "driver/words.h"

// The executable that a command's name stands for, by PATH; NULL if there is none.
const char *find_in_path(Arena *arena, const char *name);

// Runs a tool in the C locale, with its temporary files in `folder`, and collects what it prints.
// An interrupt stops the tool and all its children, and stays pending. True if the tool succeeded.
bool run_tool(Arena *arena, Words command, const char *folder, const HeldInterrupts *interrupts,
              const char **messages);

// Runs a function as a child process with these three standard streams, and treats an interrupt in
// the same way. Gives the ending as waitpid does, or -1 with errno set.
int run_apart(int (*function)(void *context), void *context, const int streams[3],
              const HeldInterrupts *interrupts);

// Calls a function in a copy of this process, and collects what it writes to the descriptor. All
// else that it does is forgotten. False if it does not return within the time.
bool call_apart(Arena *arena, void (*function)(void *context, int descriptor), void *context,
                unsigned seconds, Bytes *written);
