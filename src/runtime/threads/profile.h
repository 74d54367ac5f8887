// PAR_PROFILE=1: the time of each outermost FORALL, and how much of it the workers spent waiting.
// Without it, each of these hooks is the test of one flag.
#pragma once

#include "runtime/core/process.h"

extern bool par_is_profiling; // constant once the program runs

// Called once, after the pool is made. The second prints to standard error.
void par_start_profile(void);
void par_print_profile(void);

void par_profile_begin(ParSite site);
void par_profile_end(bool is_barrier);
void par_profile_busy(bool is_busy);

// Serial code calls these two around a phase; one inside another counts towards the outer. The
// runtime's own loops are no barriers. They count towards the last phase, or, if they have no site,
// towards the next.
static inline void par_begin_phase(ParSite site) {
    if (PAR_UNLIKELY(par_is_profiling) && !par_in_forall())
        par_profile_begin(site);
}

static inline void par_end_phase(bool is_barrier) {
    if (PAR_UNLIKELY(par_is_profiling) && !par_in_forall())
        par_profile_end(is_barrier);
}

// A worker says whether it works or waits from now on. It stops before it publishes its results,
// so that its time is there at the join. Worker 0 begins and ends each phase busy.
static inline void par_set_busy(bool is_busy) {
    if (PAR_UNLIKELY(par_is_profiling))
        par_profile_busy(is_busy);
}
