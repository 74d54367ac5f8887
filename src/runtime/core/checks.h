// Run-time checks. Each is an expression that gives the checked value, evaluates each operand
// once, and evaluates its site only if it fails.
#pragma once

#include "runtime/core/failure.h"

// T holds the value and both bounds.
#define PAR_CHECK(T, what, value, low, high, subject, site)                                        \
    ({                                                                                             \
        T par_value = (value), par_low = (low), par_high = (high);                                 \
        if (PAR_UNLIKELY(par_value < par_low || par_value > par_high))                             \
            par_fail_range(what, subject, site, par_value, par_low, par_high);                     \
        par_value;                                                                                 \
    })

// (value, low, high, subject, site)
#define PAR_INDEX(...) PAR_CHECK(int64_t, PAR_BAD_INDEX, __VA_ARGS__)
#define PAR_RANGE(...) PAR_CHECK(int64_t, PAR_BAD_VALUE, __VA_ARGS__)
#define PAR_LENGTH(...) PAR_CHECK(int64_t, PAR_BAD_LENGTH, __VA_ARGS__)

// A check without a branch, for a vector loop. PAR_NOTES declares what it keeps, PAR_NOTE gives
// `low` in place of a bad value, and PAR_REPORT follows the loop. `step` counts its iterations.
#define PAR_NOTES(T, notes)                                                                        \
    T notes##_value = 0, notes##_low = 0, notes##_high = 0;                                        \
    int64_t notes##_step = -1
#define PAR_NOTE(T, notes, step, value, low, high)                                                 \
    ({                                                                                             \
        T par_value = (value), par_low = (low), par_high = (high);                                 \
        bool par_is_bad = (par_value < par_low) | (par_value > par_high);                          \
        notes##_value = par_is_bad ? par_value : notes##_value;                                    \
        notes##_step = par_is_bad ? (step) : notes##_step;                                         \
        par_is_bad ? par_low : par_value;                                                          \
    })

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
