// Sets. One of up to 64 elements is a plain word; a larger one is a struct with an array `words`.
// The element that is e above the lowest is bit e, and a "bit" below is such a distance.
#pragma once

#include "runtime/core/process.h"

// Sets are laid out as arrays of 32-bit words.
typedef uint64_t ParSet64 __attribute__((aligned(4)));

static inline uint64_t par_bits(int64_t first, int64_t last) {
    return first > last ? 0 : (UINT64_MAX << first) & (UINT64_MAX >> (63 - last));
}

// These two give 0 or 1, without a branch.
static inline int par_has_bit(uint64_t set, uint64_t bit) {
    return (bit < 64) & (int)(set >> (bit & 63));
}

static inline int par_has_bit32(uint32_t set, uint64_t bit) {
    return (int)((uint64_t)set >> (bit < 32 ? bit : 32)) & 1;
}

// An element outside every set's range gives a bit that no set has.
static inline uint64_t par_bit_of(ParWide element, ParWide low) {
    return element < low || element - low > INT64_MAX ? UINT64_MAX : (uint64_t)(element - low);
}

// ---- INCL and EXCL on a set of any size. Relaxed: the join publishes the result.

static inline void par_include(void *set, uint64_t bit) {
    ((uint32_t *)set)[bit / 32] |= 1U << bit % 32;
}

static inline void par_exclude(void *set, uint64_t bit) {
    ((uint32_t *)set)[bit / 32] &= ~(1U << bit % 32);
}

// Looking first keeps the cache line shared when many processes include one element.
static inline void par_atomic_include(void *set, uint64_t bit) {
    uint32_t *word = (uint32_t *)set + bit / 32;
    if (!(__atomic_load_n(word, __ATOMIC_RELAXED) >> bit % 32 & 1))
        __atomic_fetch_or(word, 1U << bit % 32, __ATOMIC_RELAXED);
}

static inline void par_atomic_exclude(void *set, uint64_t bit) {
    uint32_t *word = (uint32_t *)set + bit / 32;
    if (__atomic_load_n(word, __ATOMIC_RELAXED) >> bit % 32 & 1)
        __atomic_fetch_and(word, ~(1U << bit % 32), __ATOMIC_RELAXED);
}

// ---- Large sets

#define PAR_WORDS(set) (sizeof(set).words / sizeof(uint32_t))

static inline bool par_set_has(const uint32_t *words, uint64_t count, uint64_t bit) {
    return bit < 32 * count && (words[bit / 32] >> bit % 32 & 1);
}

static inline void par_include_range(uint32_t *words, int64_t first, int64_t last) {
    for (int64_t word = first / 32; first <= last && word <= last / 32; word++)
        words[word] |= (uint32_t)par_bits(word == first / 32 ? first % 32 : 0,
                                          word == last / 32 ? last % 32 : 31);
}

#define PAR_SET_WITH(set, bit)                                                                     \
    ({                                                                                             \
        __auto_type par_set = (set);                                                               \
        par_include(&par_set, bit);                                                                \
        par_set;                                                                                   \
    })

#define PAR_SET_WITH_RANGE(set, first, last)                                                       \
    ({                                                                                             \
        __auto_type par_set = (set);                                                               \
        par_include_range(par_set.words, first, last);                                             \
        par_set;                                                                                   \
    })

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
