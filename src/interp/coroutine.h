// Functions that can pause. A coroutine runs on its caller's stack, so it may nest calls as deeply
// as any code, and starting one costs little more than a call. When it pauses, its frames are
// copied away, and later they come back to the same addresses. Hence every run of one coroutine
// must come from the same stack frame, and nothing may use a pointer to its local variables while
// it is paused.
#pragma once

#include "interp/pool.h"

#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>

enum { MODEL_WORDS_LIMIT = 1024 };

// Where paused frames go. Coroutines that pause at one place have nearly the same frames, so the
// first of each size is kept as a model, and of the others only the words that differ from it.
typedef struct {
    Pool *pool;
    const uintptr_t *models[MODEL_WORDS_LIMIT];
} FrameStore;

// A zeroed coroutine has not started.
typedef struct {
    uintptr_t *base;  // its frames lie below this address
    uintptr_t *saved; // while it is paused: a bit for each of their words, then the words marked
    size_t words;
    jmp_buf *caller, *resume;
} Coroutine;

// Starts body(context), or goes on with it. True if it ended, false if it paused.
bool coroutine_run(Coroutine *coroutine, FrameStore *store, void (*body)(void *), void *context);
void coroutine_pause(Coroutine *coroutine, FrameStore *store);
