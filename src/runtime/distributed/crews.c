// Shares the processes of a node out among the workers of its host.
#include "runtime/core/arithmetic.h"
#include "runtime/distributed/run.h"
#include "runtime/threads/columns.h"
#include "runtime/threads/forall.h"
#include "runtime/threads/job.h"

enum { SHARES_PER_WORKER = 4 };

typedef struct {
    ParRange shares;
    const ParPhaseRun *run;
    const ParCrew *crew;
    const ParSpans *spans;
    uint64_t before, count; // of the processes
} Shift;

int par_most_shares(void) {
    return par_pool.size > 1 ? SHARES_PER_WORKER * par_pool.size : 1;
}

// The span that has the process with so many before it.
static const ParSpan *span_with(const ParSpans *spans, uint64_t before) {
    size_t first = 0;
    for (size_t end = spans->count; end - first > 1;) {
        size_t middle = (first + end) / 2;
        *(spans->items[middle].before <= before ? &first : &end) = middle;
    }
    return &spans->items[first];
}

static uint64_t portion(uint64_t count, uint64_t parts, uint64_t all_parts) {
    return (uint64_t)((ParWide)count * parts / all_parts);
}

static void run_share(const Shift *shift, int share) {
    const ParPhaseRun *run = shift->run;
    uint64_t done = shift->before + portion(shift->count, (uint64_t)share, shift->shares.count);
    uint64_t end = shift->before + portion(shift->count, (uint64_t)share + 1, shift->shares.count);
    par_use_gathered(run, shift->crew, share);
    for (const ParSpan *span = span_with(shift->spans, done); done < end; span++) {
        uint64_t from = span->from + done - span->before;
        uint64_t to = span->to - from < end - done ? span->to : from + end - done;
        par_enter_job(&run->job);
        if (run->collective_count > 0)
            par_run_contributing(run, share, (ParSpan){from, to, done});
        else
            par_run_processes(&run->job, from, to);
        done += to - from;
    }
}

// A worker that waits for a nested FORALL may take another share meanwhile.
static void run_shares(const ParWork *work) {
    ParGathered *streams = par_gathered;
    for (uint64_t share = work->from; share < work->to; share++)
        run_share(work->captures, (int)share);
    par_gathered = streams;
}

void par_run_crew(const ParPhaseRun *run, const ParCrew *crew, const ParSpans *spans) {
    uint64_t before = portion(par_processes_in(spans), run->lot, run->lot_count);
    uint64_t count = portion(par_processes_in(spans), run->lot + 1, run->lot_count) - before;
    if (count == 0)
        return;
    par_transport_enter(crew->node);
    uint64_t shares = (uint64_t)par_most_shares() < count ? (uint64_t)par_most_shares() : count;
    ParPlan plan = {.body = run_shares,
                    .site = run->job.plan->site,
                    .rank = 1,
                    .captures_size = sizeof(Shift),
                    .cost = par_times(run->job.plan->cost, count / shares),
                    .schedule = run->job.plan->schedule == PAR_DYNAMIC ? PAR_DYNAMIC : PAR_BLOCKS,
                    .is_internal = true};
    par_forall(&plan, &(Shift){{0, shares}, run, crew, spans, before, count});
}
