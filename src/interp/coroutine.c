#include "interp/coroutine.h"

#include <alloca.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_UNPOISON_MEMORY_REGION(start, size)
#endif

// The copying relies on each of these functions having a frame of its own.
#define OWN_FRAME __attribute__((noinline))

enum { PAUSED = 1, ENDED, FRAME_SLACK = 256 };

OWN_FRAME static void start(Coroutine *coroutine, void (*body)(void *), void *context) {
    coroutine->base = __builtin_frame_address(0);
    body(context);
    // Not a return, because the registers that this frame saved are those of the first run.
    _longjmp(*coroutine->caller, ENDED);
}

OWN_FRAME static void copy_back(Coroutine *coroutine, Pool *pool) {
    char *frames = coroutine->base - coroutine->size;
    ASAN_UNPOISON_MEMORY_REGION(frames, coroutine->size);
    memcpy(frames, coroutine->saved, coroutine->size);
    pool_give(pool, coroutine->saved, coroutine->size);
    coroutine->saved = NULL;
    _longjmp(*coroutine->resume, 1);
}

// Moves the stack pointer past the frames' addresses first, so that copying spares the copier.
OWN_FRAME static void resume(Coroutine *coroutine, Pool *pool) {
    char *gap = alloca(coroutine->size + FRAME_SLACK);
    __asm__ volatile("" : : "r"(gap) : "memory"); // or the C compiler drops it as unused
    copy_back(coroutine, pool);
}

OWN_FRAME bool coroutine_run(Coroutine *coroutine, Pool *pool, void (*body)(void *),
                             void *context) {
    jmp_buf caller;
    coroutine->caller = &caller;
    switch (_setjmp(caller)) {
    case 0: break;
    case PAUSED: return false;
    default: return true;
    }
    if (coroutine->saved)
        resume(coroutine, pool);
    else
        start(coroutine, body, context);
    return true;
}

OWN_FRAME static void copy_away(Coroutine *coroutine, Pool *pool) {
    char *frames = __builtin_frame_address(0);
    coroutine->size = (size_t)(coroutine->base - frames);
    coroutine->saved = pool_take(pool, coroutine->size);
    ASAN_UNPOISON_MEMORY_REGION(frames, coroutine->size);
    memcpy(coroutine->saved, frames, coroutine->size);
    _longjmp(*coroutine->caller, PAUSED);
}

OWN_FRAME void coroutine_pause(Coroutine *coroutine, Pool *pool) {
    jmp_buf here;
    coroutine->resume = &here;
    if (!_setjmp(here))
        copy_away(coroutine, pool);
}
