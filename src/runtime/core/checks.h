// Run-time checks. Each is an expression that gives the checked value, evaluates each operand
// once, and evaluates its site only if it fails.
#pragma once

#include "runtime/core/failure.h"

// T holds the value and both bounds.
#define PAR_CHECK(T, what, value, low, high, subject, site)                                        \
    ({                                                                                             \
        T par_value = (value), par_low = (low), par_high = (high);                                 \
        if (PAR_UNLIKELY(par_value < par_low || par_value > par_high))                             \
            par_fail_range(par_value, par_low, par_high, what, subject, site);                     \
        par_value;                                                                                 \
    })

// One comparison, since an array has fewer than 2^64 elements and a loop counts them only once.
#define PAR_INDEX(value, low, high, subject, site)                                                 \
    ({                                                                                             \
        int64_t par_value = (value), par_low = (low), par_high = (high);                           \
        uint64_t par_count = ((uint64_t)par_high - (uint64_t)par_low + 1) * (par_low <= par_high); \
        if (PAR_UNLIKELY((uint64_t)par_value - (uint64_t)par_low >= par_count))                    \
            par_fail_range(par_value, par_low, par_high, PAR_BAD_INDEX, subject, site);            \
        par_value;                                                                                 \
    })

// (value, low, high, subject, site)
#define PAR_RANGE(...) PAR_CHECK(int64_t, PAR_BAD_VALUE, __VA_ARGS__)
#define PAR_LENGTH(...) PAR_CHECK(int64_t, PAR_BAD_LENGTH, __VA_ARGS__)

// Checks without a branch, for a vector loop, which then runs in chunks. PAR_NOTE gives `low` in
// place of a bad value, and stores how the two differ; PAR_REPORT follows each chunk. A store and
// an OR vectorise everywhere, which a choice that is carried round the loop does not. The notes
// are all zero until the program fails, so they never need clearing.
enum { PAR_CHUNK = 512 };

typedef struct {
    int64_t first, last, end;
    bool has_more;
} ParChunk;

static inline bool par_next_chunk(ParChunk *chunk) {
    if (!chunk->has_more)
        return false;
    chunk->first = (int64_t)((uint64_t)chunk->last + 1);
    chunk->has_more = (uint64_t)chunk->end - (uint64_t)chunk->first >= PAR_CHUNK;
    chunk->last = chunk->has_more ? chunk->first + PAR_CHUNK - 1 : chunk->end;
    return true;
}

static inline ParChunk par_before_chunks(int64_t from, int64_t to) {
    return (ParChunk){.last = (int64_t)((uint64_t)from - 1), .end = to, .has_more = from <= to};
}

#define PAR_CHUNKS(chunk, from, to)                                                                \
    for (ParChunk chunk = par_before_chunks(from, to); par_next_chunk(&chunk);)

#define PAR_NOTES(T, notes)                                                                        \
    static PAR_PER_THREAD _Alignas(64) T par_all_##notes[PAR_CHUNK];                               \
    T notes = 0

#define PAR_NOTE(notes, step, value, low, high)                                                    \
    ({                                                                                             \
        __typeof__(notes) par_value = (value), par_low = (low), par_high = (high);                 \
        __typeof__(notes) par_good =                                                               \
            (par_value < par_low) | (par_value > par_high) ? par_low : par_value;                  \
        par_all_##notes[step] = par_good ^ par_value;                                              \
        notes |= (par_good ^ par_value) | (par_low > par_high);                                    \
        par_good;                                                                                  \
    })

#define PAR_REPORT(notes, i, first, what, low, high, subject, site)                                \
    if (PAR_UNLIKELY(notes)) {                                                                     \
        int par_step = par_first_note(par_all_##notes, sizeof notes);                              \
        __attribute__((unused)) int64_t i = (first) + par_step;                                    \
        par_fail_range(par_all_##notes[par_step] ^ (__typeof__(notes))(low), low, high, what,      \
                       subject, site);                                                             \
    }

// With an empty range the bad value may be `low` itself, and no note differs from zero.
static inline int par_first_note(const void *notes, size_t size) {
    for (size_t k = 0; k < PAR_CHUNK * size; k++)
        if (((const char *)notes)[k])
            return (int)(k / size);
    return 0;
}

#define PAR_NOT_NIL(pointer, text, site)                                                           \
    ({                                                                                             \
        __auto_type par_pointer = (pointer);                                                       \
        if (PAR_UNLIKELY(!par_pointer))                                                            \
            par_fail(text, site);                                                                  \
        par_pointer;                                                                               \
    })
#define PAR_FOLLOW(pointer, site) PAR_NOT_NIL(pointer, "NIL is followed", site)
#define PAR_CALLEE(proc, site) PAR_NOT_NIL(proc, "NIL is called", site)

#define PAR_CHECK_SERIAL(site)                                                                     \
    (par_in_forall() ? par_fail("input is read inside a FORALL", site) : (void)0)

#define PAR_CHECK_STACK(site)                                                                      \
    do {                                                                                           \
        char par_probe;                                                                            \
        if (PAR_UNLIKELY((uintptr_t)&par_probe < par_stack_limit))                                 \
            par_fail("stack exhausted", site);                                                     \
    } while (0)
