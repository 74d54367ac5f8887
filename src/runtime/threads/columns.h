// Runs processes whose reads or stores go down the columns of an array, as in a transposition.
// They take narrow strips of many rows in turn, so that a cache line is used up while it is there.
#pragma once

#include "runtime/core/process.h"

void par_run_by_columns(const ParJob *job, uint64_t from, uint64_t to);

// Runs the processes at the positions [from, to), which contribute to nothing.
static inline void par_run_processes(const ParJob *job, uint64_t from, uint64_t to) {
    if (PAR_UNLIKELY(job->plan->goes_down_columns))
        par_run_by_columns(job, from, to);
    else
        job->plan->body(&(ParWork){job->ranges, from, to, NULL});
}
