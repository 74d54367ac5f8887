// Chooses who runs a FORALL: the caller alone, a team, thieves, or the scheduler that can park.
#include "runtime/threads/forall.h"

#include "runtime/core/checks.h"
#include "runtime/core/combine.h"
#include "runtime/core/memory.h"
#include "runtime/core/output.h"
#include "runtime/threads/gathering.h"
#include "runtime/threads/job.h"
#include "runtime/threads/parking.h"
#include "runtime/threads/pool.h"
#include "runtime/threads/profile.h"
#include "runtime/threads/stealing.h"
#include "runtime/threads/team.h"

static inline void begin(ParJob *job, const ParPlan *plan, const ParRange *ranges) {
    PAR_CHECK_STACK(plan->site);
    uint64_t count = ranges[0].count;
    for (uint32_t k = 1; k < plan->rank; k++)
        count = par_times(count, ranges[k].count);
    if (PAR_UNLIKELY(count > INT64_MAX))
        par_fail("a FORALL cannot start more than MAX(LONGINT) processes", plan->site);
    par_begin_phase(plan->site);
    job->plan = plan;
    job->ranges = ranges;
    job->count = job->units = count;
    job->unit_cost = plan->cost;
    job->gathering = NULL;
    job->leftovers = NULL;
    par_copy_process(&job->parent, &par_self);
}

static inline bool is_worth_sharing(const ParJob *job) {
    if (par_pool.size == 1 || job->units == 1 || job->plan->schedule == PAR_ORDERED)
        return false;
    return job->unit_cost == 0 || par_times(job->units, job->unit_cost) >= 2 * par_pool.grain;
}

static inline void run(const ParJob *job) {
    if (job->units == 0)
        return;
    if (job->plan->may_wait && job->plan->schedule != PAR_ORDERED)
        par_run_waiting(job);
    else if (!is_worth_sharing(job))
        par_run_units(job, 0, job->units);
    else if (job->parent.job)
        par_run_stealable(job, 0, job->units);
    else
        par_run_in_team(job);
    par_copy_process(&par_self, &job->parent);
}

static inline void end(const ParPlan *plan) {
    if (par_in_forall())
        return;
    if (!plan->is_internal) {
        par_tally(PAR_BARRIERS);
        par_settle(NULL, UINT64_MAX);
    }
    par_end_phase(!plan->is_internal);
}

void par_forall(const ParPlan *plan, const void *captures) {
    if (plan->may_wait || plan->prints) {
        par_forall_collect(plan, captures, NULL, 0);
        return;
    }
    ParJob job;
    begin(&job, plan, captures);
    run(&job);
    end(plan);
}

// The job and a copy of its captures go on the heap, since the caller's frames may be parked.
void par_forall_collect(const ParPlan *plan, const void *captures, const ParCollective *collectives,
                        int count) {
    ParJob *job = par_scratch(sizeof *job + plan->captures_size, plan->site);
    par_copy(job + 1, captures, plan->captures_size);
    begin(job, plan, (const ParRange *)(job + 1));
    if (plan->prints && plan->schedule != PAR_ORDERED)
        job->leftovers = par_open_leftovers(plan->site);
    if (count > 0)
        par_open_gathering(job, collectives, count);
    run(job);
    if (job->gathering)
        par_close_gathering(job);
    if (job->leftovers)
        par_close_leftovers(job->leftovers);
    par_release(job);
    end(plan);
}
