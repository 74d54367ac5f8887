// Functions that can pause. A coroutine runs on its caller's stack, so it may nest calls as deeply
// as any code, and starting one costs little more than a call. When it pauses, its frames are
// copied to the pool, where they take a few hundred bytes; they come back to the same addresses.
// Hence every run of one coroutine must come from the same stack frame, and nothing may use a
// pointer to its local variables while it is paused.
#pragma once

#include "interp/pool.h"

#include <setjmp.h>
#include <stdbool.h>

// A zeroed coroutine has not started.
typedef struct {
    char *base;  // its frames lie below this address
    char *saved; // those frames, while it is paused
    size_t size;
    jmp_buf *caller, *resume;
} Coroutine;

// Starts body(context), or goes on with it. True if it ended, false if it paused.
bool coroutine_run(Coroutine *coroutine, Pool *pool, void (*body)(void *), void *context);
void coroutine_pause(Coroutine *coroutine, Pool *pool);
