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

enum { PAUSED = 1, ENDED, FRAME_SLACK = 256, WORD = sizeof(uintptr_t), WORD_BITS = 8 * WORD };

static size_t mark_words(size_t words) {
    return (words + WORD_BITS - 1) / WORD_BITS;
}

// NULL for frames that are too large to have one.
static const uintptr_t *model_for(FrameStore *store, const uintptr_t *frames, size_t words) {
    if (words >= MODEL_WORDS_LIMIT)
        return NULL;
    if (!store->models[words])
        store->models[words] = memcpy(pool_take(store->pool, words * WORD), frames, words * WORD);
    return store->models[words];
}

OWN_FRAME static uintptr_t *packed(FrameStore *store, const uintptr_t *frames, size_t words) {
    const uintptr_t *model = model_for(store, frames, words);
    size_t size = mark_words(words);
    for (size_t k = 0; k < words; k++)
        size += !model || frames[k] != model[k];
    uintptr_t *saved = pool_take_zeroed(store->pool, size * WORD);
    uintptr_t *next = saved + mark_words(words);
    for (size_t k = 0; k < words; k++)
        if (!model || frames[k] != model[k]) {
            saved[k / WORD_BITS] |= (uintptr_t)1 << k % WORD_BITS;
            *next++ = frames[k];
        }
    return saved;
}

static void unpack(FrameStore *store, uintptr_t *saved, uintptr_t *frames, size_t words) {
    const uintptr_t *next = saved + mark_words(words);
    for (size_t k = 0; k < words; k++)
        frames[k] = saved[k / WORD_BITS] >> k % WORD_BITS & 1 ? *next++ : store->models[words][k];
    pool_give(store->pool, saved, (size_t)(next - saved) * WORD);
}

OWN_FRAME static void start(Coroutine *coroutine, void (*body)(void *), void *context) {
    coroutine->base = __builtin_frame_address(0);
    body(context);
    // Not a return, because the registers that this frame saved are those of the first run.
    _longjmp(*coroutine->caller, ENDED);
}

OWN_FRAME static void copy_back(Coroutine *coroutine, FrameStore *store) {
    uintptr_t *frames = coroutine->base - coroutine->words;
    ASAN_UNPOISON_MEMORY_REGION(frames, coroutine->words * WORD);
    unpack(store, coroutine->saved, frames, coroutine->words);
    coroutine->saved = NULL;
    _longjmp(*coroutine->resume, 1);
}

// Moves the stack pointer past the frames' addresses first, so that copying spares the copier.
OWN_FRAME static void resume(Coroutine *coroutine, FrameStore *store) {
    char *gap = alloca(coroutine->words * WORD + FRAME_SLACK);
    __asm__ volatile("" : : "r"(gap) : "memory"); // or the C compiler drops it as unused
    copy_back(coroutine, store);
}

OWN_FRAME bool coroutine_run(Coroutine *coroutine, FrameStore *store, void (*body)(void *),
                             void *context) {
    jmp_buf caller;
    coroutine->caller = &caller;
    switch (_setjmp(caller)) {
    case 0: break;
    case PAUSED: return false;
    default: return true;
    }
    if (coroutine->saved)
        resume(coroutine, store);
    else
        start(coroutine, body, context);
    return true;
}

OWN_FRAME static void copy_away(Coroutine *coroutine, FrameStore *store) {
    uintptr_t *frames = __builtin_frame_address(0);
    coroutine->words = (size_t)(coroutine->base - frames);
    ASAN_UNPOISON_MEMORY_REGION(frames, coroutine->words * WORD);
    coroutine->saved = packed(store, frames, coroutine->words);
    _longjmp(*coroutine->caller, PAUSED);
}

OWN_FRAME void coroutine_pause(Coroutine *coroutine, FrameStore *store) {
    jmp_buf here;
    coroutine->resume = &here;
    if (!_setjmp(here))
        copy_away(coroutine, store);
}
