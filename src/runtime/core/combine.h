// INC and DEC, plain and atomic. An atomic sum may leave its range in passing, as the order of its
// terms is not the program's choice. What the variable cannot hold is then kept aside, and the
// total is checked when the variable's owner next joins a FORALL.
#pragma once

#include "runtime/core/arithmetic.h"

// `overflows` adds or subtracts; [low..high] is the range of the target's type.
#define PAR_STEP(overflows, op, target, amount, low, high, subject, site)                          \
    do {                                                                                           \
        __auto_type par_place = &(target);                                                         \
        __auto_type par_amount = +(amount);                                                        \
        __typeof__(*par_place) par_old = *par_place, par_sum;                                      \
        if (PAR_UNLIKELY(overflows(par_old, par_amount, &par_sum) || par_sum < (low) ||            \
                         par_sum > (high)))                                                        \
            par_fail_range((ParWide)par_old op par_amount, low, high, PAR_BAD_VALUE, subject,      \
                           site);                                                                  \
        *par_place = par_sum;                                                                      \
    } while (0)

// (target, amount, low, high, subject, site)
#define PAR_INC(...) PAR_STEP(__builtin_add_overflow, +, __VA_ARGS__)
#define PAR_DEC(...) PAR_STEP(__builtin_sub_overflow, -, __VA_ARGS__)

// Relaxed: combining orders nothing, and the join publishes the total. `op` is add or sub.
#define PAR_ATOMIC(op, target, operand) __atomic_fetch_##op(&(target), operand, __ATOMIC_RELAXED)

typedef struct {
    void *place;
    size_t size;
    bool is_unsigned;
    ParWide low, high;
    ParWide excess; // the true value less the stored one
    const char *subject;
    ParSite site;
} ParExcess;

__attribute__((cold)) void par_keep_excess(const ParExcess *excess);

#define PAR_ATOMIC_STEP(name, op, target, amount, low, high, subject, site)                        \
    do {                                                                                           \
        __auto_type par_place = &(target);                                                         \
        __auto_type par_amount = +(amount);                                                        \
        __typeof__(*par_place) par_old = PAR_ATOMIC(name, *par_place, par_amount), par_sum;        \
        if (PAR_UNLIKELY(__builtin_##name##_overflow(par_old, par_amount, &par_sum) ||             \
                         par_sum < (low) || par_sum > (high)))                                     \
            par_keep_excess(                                                                       \
                &(ParExcess){par_place, sizeof par_sum, PAR_IS_UNSIGNED(__typeof__(par_sum)), low, \
                             high, ((ParWide)par_old op par_amount) - par_sum, subject, site});    \
    } while (0)

#define PAR_ATOMIC_INC(...) PAR_ATOMIC_STEP(add, +, __VA_ARGS__)
#define PAR_ATOMIC_DEC(...) PAR_ATOMIC_STEP(sub, -, __VA_ARGS__)

ParWide par_whole_at(const void *place, size_t size, bool is_unsigned);

// How many variables have left their range and are not settled yet. Written under a lock.
extern _Atomic size_t par_excess_count;

// A plain load on common hardware. The join has made the notes of its children visible.
static inline bool par_has_excess(void) {
    return PAR_UNLIKELY(par_excess_count != 0);
}

// Checks the totals in some memory, into which nobody is combining any more.
void par_settle_range(const void *start, uint64_t bytes);

static inline void par_settle(const void *start, uint64_t bytes) {
    if (par_has_excess())
        par_settle_range(start, bytes);
}
