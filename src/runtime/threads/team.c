#include "runtime/threads/team.h"

#include "runtime/core/arithmetic.h"
#include "runtime/threads/job.h"
#include "runtime/threads/parking.h"
#include "runtime/threads/pool.h"
#include "runtime/threads/profile.h"
#include "runtime/threads/stealing.h"

#include <string.h>

enum {
    POSTER_COUNT = 32,
    POSTER_BYTES = 384,
    LONG_SHARE = 1 << 20,  // operations; in such a share, stealing the end costs nothing
    CYCLIC_RUN = 16384,    // operations
    RUNS_PER_MEMBER = 8,   // at least, in a cyclic schedule
    TAKE_BACK_ROUNDS = 64, // a worker that is running claims its share sooner than this
};

// A copy of a job and its captures. It is written only where it differs, so that in a time loop
// the team finds it in its own caches, and a fork moves nothing but the mail.
typedef struct {
    PAR_APART ParJob job;
    _Alignas(16) char captures[POSTER_BYTES];
} Poster;

static Poster posters[POSTER_COUNT];   // written by worker 0, between FORALLs
static PAR_APART bool helpers_started; // written while worker 0 is the only one

static const ParJob *publish(const ParJob *job) {
    size_t size = job->plan->captures_size;
    if (size > POSTER_BYTES)
        return job;
    Poster *poster = &posters[(uintptr_t)job->plan / sizeof(ParPlan) % POSTER_COUNT];
    ParJob copy = *job;
    copy.ranges = (const ParRange *)poster->captures;
    if (memcmp(&poster->job, &copy, sizeof copy) != 0)
        poster->job = copy;
    if (memcmp(poster->captures, job->ranges, size) != 0)
        memcpy(poster->captures, job->ranges, size);
    return &poster->job;
}

// ---- Shares

static void run_cyclic_share(const ParJob *job, uint64_t member, uint64_t size) {
    uint64_t run = job->units / (size * RUNS_PER_MEMBER);
    uint64_t longest = job->unit_cost ? CYCLIC_RUN / job->unit_cost : 1;
    run = run < longest ? run : longest;
    run = run > par_least_run(job) ? run : par_least_run(job);
    run = run < job->units / size ? run : job->units / size + 1;
    for (uint64_t from = member * run; from < job->units; from += size * run)
        par_run_units(job, from, job->units - from < run ? job->units : from + run);
}

static void run_share(const ParJob *job, int member, int team_size) {
    uint64_t k = (uint64_t)member;
    uint64_t size = (uint64_t)team_size;
    if (job->plan->schedule == PAR_CYCLIC) {
        run_cyclic_share(job, k, size);
        return;
    }
    uint64_t each = job->units / size;
    uint64_t longer = job->units % size;
    uint64_t from = k * each + (k < longer ? k : longer);
    uint64_t to = from + each + (k < longer);
    bool is_short = job->unit_cost && par_times(each, job->unit_cost) < LONG_SHARE;
    if (job->plan->schedule == PAR_BLOCKS && is_short)
        par_run_units(job, from, to);
    else
        par_run_stealable(job, from, to);
}

// Relaxed: this only picks who runs the share. The job is published by `posted`.
static bool claim(ParWorker *worker, uint32_t share) {
    uint32_t previous = share - 1;
    return atomic_compare_exchange_strong_explicit(&worker->claimed, &previous, share,
                                                   memory_order_relaxed, memory_order_relaxed);
}

// ---- Helpers

static void help(void) {
    ParWorker *self = par_worker;
    ParPatience patience = {0};
    for (uint32_t seen = 0;;) {
        // Acquire: sees the job, and all that serial code did before it.
        uint32_t share = atomic_load_explicit(&self->mail.posted, memory_order_acquire);
        if (share != seen) {
            seen = share;
            par_stop_pausing(&patience);
            if (!claim(self, share))
                continue;
            par_set_busy(true);
            run_share(self->mail.job, self->number, self->mail.team_size);
            par_set_busy(false);
            // Release: hands the processes' stores to worker 0.
            atomic_store_explicit(&self->mail.finished, share, memory_order_release);
            par_wake(&par_pool.workers[0]);
        } else if (par_has_waiting_work()) {
            par_stop_pausing(&patience);
            par_serve_waiting();
        } else {
            par_steal_or_pause(&patience);
        }
    }
}

// A worker that cannot be started is merely a very slow one.
void par_need_helpers(void) {
    if (helpers_started)
        return;
    helpers_started = true;
    for (int k = 1; k < par_pool.size && par_start_worker(k, help); k++) {
    }
}

// ---- Worker 0

// Relaxed: only worker 0 writes it.
static uint32_t latest_share(const ParWorker *worker) {
    return atomic_load_explicit(&worker->mail.posted, memory_order_relaxed);
}

static void post(ParWorker *worker, const ParJob *job, int team_size) {
    worker->mail.job = job;
    worker->mail.team_size = team_size;
    // Release: publishes the job, and the stores of serial code.
    atomic_store_explicit(&worker->mail.posted, latest_share(worker) + 1, memory_order_release);
    par_wake(worker);
}

// Acquire: sees the stores of the worker's processes.
static bool has_finished(const ParWorker *worker) {
    return atomic_load_explicit(&worker->mail.finished, memory_order_acquire) ==
           latest_share(worker);
}

// Whether the share is done. `claimed` is left alone at first, so that it stays in its worker's
// cache, unless that worker seems to have no CPU.
static bool finish_unless_started(ParWorker *worker, const ParJob *job, int team_size) {
    int rounds = par_pool.is_crowded || worker->was_late ? 0 : TAKE_BACK_ROUNDS;
    for (; rounds > 0; rounds--) {
        if (has_finished(worker))
            return true;
        par_relax();
    }
    worker->was_late = claim(worker, latest_share(worker));
    if (!worker->was_late)
        return false;
    run_share(job, worker->number, team_size);
    // Relaxed: read by worker 0 only.
    atomic_store_explicit(&worker->mail.finished, latest_share(worker), memory_order_relaxed);
    return true;
}

static void join(const ParJob *job, int team_size) {
    bool all_done = true;
    for (int k = 1; k < team_size; k++)
        all_done &= finish_unless_started(&par_pool.workers[k], job, team_size);
    if (all_done)
        return;
    ParPatience patience = {0};
    par_set_busy(false);
    for (int k = 1; k < team_size; k++)
        while (!has_finished(&par_pool.workers[k]))
            par_steal_or_pause(&patience);
    par_set_busy(true);
    par_stop_pausing(&patience);
}

static int team_size_for(const ParJob *job) {
    uint64_t size = (uint64_t)par_pool.size;
    uint64_t work = par_times(job->units, job->unit_cost);
    if (job->unit_cost && work < size * par_pool.grain)
        size = work / par_pool.grain;
    return (int)(size < job->units ? size : job->units);
}

void par_run_in_team(const ParJob *job) {
    par_need_helpers();
    par_tally(PAR_FORKS);
    int team_size = team_size_for(job);
    job = publish(job);
    for (int k = 1; k < team_size; k++)
        post(&par_pool.workers[k], job, team_size);
    run_share(job, 0, team_size);
    join(job, team_size);
}
