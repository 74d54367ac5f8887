// Running some of a job's processes on the calling thread. Every scheduler ends up here.
#pragma once

#include "runtime/threads/columns.h"
#include "runtime/threads/pool.h"

// The fewest units that a worker should take at a time.
static inline uint64_t par_least_run(const ParJob *job) {
    return job->plan->least_run && par_pool.grain && !job->gathering ? job->plan->least_run : 1;
}

// A process starts with its parent's output, and is named by its own indices.
static inline void par_enter_job(const ParJob *job) {
    par_self.job = job;
    par_self.assumed = NULL;
    par_self.node = NULL;
    par_self.collected = job->parent.collected;
    par_self.line = job->parent.line;
    par_self.library_call = job->parent.library_call;
}

// For a job that prints, reduces or scans.
void par_run_special_units(const ParJob *job, uint64_t from, uint64_t to);

// Runs the units [from, to), of which there is at least one. Leaves par_self changed.
static inline void par_run_units(const ParJob *job, uint64_t from, uint64_t to) {
    if (job->gathering || job->leftovers) {
        par_run_special_units(job, from, to);
        return;
    }
    par_enter_job(job);
    par_run_processes(job, from, to);
}
