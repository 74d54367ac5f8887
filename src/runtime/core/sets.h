// Sets. One of up to 64 elements is a plain word; a larger one is a struct with an array `words`.
// The element that is e above the lowest is bit e, and a "bit" below is such a distance.
#pragma once

#include "runtime/core/process.h"

// Sets are laid out as arrays of 32-bit words.
typedef uint64_t ParSet64 __attribute__((aligned(4)));

static inline uint64_t par_bits(int64_t first, int64_t last) {
    return first > last ? 0 : (UINT64_MAX << first) & (UINT64_MAX >> (63 - last));
}

static inline bool par_has_bit(uint64_t set, uint64_t bit) {
    return (bit < 64) & (set >> (bit & 63));
}

static inline bool par_has_bit32(uint32_t set, uint64_t bit) {
    return (bit < 32) & (set >> (bit & 31));
}

// ---- Large sets

#define PAR_WORDS(set) (sizeof(set).words / sizeof(uint32_t))

static inline bool par_set_has(const uint32_t *words, uint64_t count, uint64_t bit) {
    return bit < 32 * count && (words[bit / 32] >> bit % 32 & 1);
}

static inline void par_set_include(uint32_t *words, int64_t first, int64_t last) {
    for (int64_t word = first / 32; first <= last && word <= last / 32; word++)
        words[word] |= (uint32_t)par_bits(word == first / 32 ? first % 32 : 0,
                                          word == last / 32 ? last % 32 : 31);
}

// `op` joins two words: one of |, &, &~ and ^.
#define PAR_SET_JOIN(left, op, right)                                                              \
    ({                                                                                             \
        __auto_type par_left = (left);                                                             \
        __auto_type par_right = (right);                                                           \
        for (size_t par_k = 0; par_k < PAR_WORDS(par_left); par_k++)                               \
            par_left.words[par_k] = par_left.words[par_k] op par_right.words[par_k];               \
        par_left;                                                                                  \
    })

#define PAR_SET_IS_EMPTY(set)                                                                      \
    ({                                                                                             \
        __auto_type par_set = (set);                                                               \
        uint32_t par_any = 0;                                                                      \
        for (size_t par_k = 0; par_k < PAR_WORDS(par_set); par_k++)                                \
            par_any |= par_set.words[par_k];                                                       \
        par_any == 0;                                                                              \
    })
