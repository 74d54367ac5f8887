// The one header that a compiled program includes. It pulls in no header of the C library, so it
// compiles quickly, and every name in it starts with par_, PAR_ or Par.
#pragma once

// A product of reals, which is rounded before it is used. Despite -ffp-contract=off, gcc 12.1 and
// 12.2 would fuse those of what looks like a complex multiplication (its bug 107647).
#if __GNUC__ == 12 && __GNUC_MINOR__ < 3 && !defined __ASSOCIATIVE_MATH__
#define PAR_ROUNDED(product) __builtin_assoc_barrier(product)
#else
#define PAR_ROUNDED(product) (product)
#endif

#include "runtime/core/arithmetic.h"
#include "runtime/core/checks.h"
#include "runtime/core/combine.h"
#include "runtime/core/memory.h"
#include "runtime/core/output.h"
#include "runtime/core/sets.h"
#include "runtime/core/streams.h"
#include "runtime/distributed/arrays.h"
#include "runtime/distributed/hosts.h"
#include "runtime/distributed/phase.h"
#include "runtime/net/net.h"
#include "runtime/threads/collective.h"
#include "runtime/threads/forall.h"
#include "runtime/threads/semaphore.h"
#include "runtime/threads/start.h"
#include "runtime/threads/stores.h"

// What C would warn about is the program's own business, and has been checked by parc.
#pragma GCC diagnostic ignored "-Wdiv-by-zero"
#pragma GCC diagnostic ignored "-Wshift-count-negative"
#pragma GCC diagnostic ignored "-Wshift-count-overflow"
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wtype-limits"
#ifdef __clang__
#pragma clang diagnostic ignored "-Weverything"
#else
#pragma GCC diagnostic ignored "-Waggressive-loop-optimizations"
#pragma GCC diagnostic ignored "-Wfree-nonheap-object"
#pragma GCC diagnostic ignored "-Woverflow"
#pragma GCC diagnostic ignored "-Wpsabi"
#pragma GCC diagnostic ignored "-Wreturn-local-addr"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif

// Any procedure value. A call casts it to its own type.
typedef void (*ParProc)(void);

// A C function whose result depends on its arguments alone.
#define PAR_PURE __attribute__((const))

// The next loop's iterations are independent, so it may be vectorised without alias checks.
#ifdef __clang__
#define PAR_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#define PAR_ACROSS_LANES PAR_INDEPENDENT
#define PAR_UNROLLED // it does so anyway
#else
#define PAR_INDEPENDENT _Pragma("GCC ivdep")
// The same for a short loop, which gcc would unroll before it tries to vectorise it. The empty
// statement keeps gcc from jamming copies of the loop around it, which would run out of registers.
#define PAR_ACROSS_LANES                                                                           \
    __asm__ volatile("");                                                                          \
    PAR_INDEPENDENT _Pragma("GCC unroll 1")
#define PAR_UNROLLED _Pragma("GCC unroll 4")
#endif

// The C compiler forgets where a pointer came from.
#define PAR_HIDE(pointer) __asm__("" : "+r"(pointer))

// Loops whose last value may be the last of the counter's type. The step is a positive uint64_t.
#define PAR_FOR_UP(T, i, from, to, step)                                                           \
    for (T i = (from), par_more = i <= (to); par_more;                                             \
         par_more = (uint64_t)(to) - (uint64_t)i >= (step), i = (T)((uint64_t)i + (step)))
#define PAR_FOR_DOWN(T, i, from, to, step)                                                         \
    for (T i = (from), par_more = i >= (to); par_more;                                             \
         par_more = (uint64_t)i - (uint64_t)(to) >= (step), i = (T)((uint64_t)i - (step)))
// The same with step 1 and fewer than 2^64 iterations, in a form that C compilers can count. The
// index must not seem to wrap round, or they would take its subscripts for scattered ones.
#define PAR_FOR_EACH(T, i, from, to)                                                               \
    for (T par_from = (from), i = par_from, par_done = 0,                                          \
           par_all = i <= (to) ? (T)((uint64_t)(to) - (uint64_t)i + 1) : 0;                        \
         par_done != par_all && (i = par_from + par_done, true); par_done++)

// A string constant that is padded with zeros to `size` bytes.
#define PAR_PADDED(size, text)                                                                     \
    ({                                                                                             \
        static uint8_t par_padded[size] = text;                                                    \
        par_padded;                                                                                \
    })
