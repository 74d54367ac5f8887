// FORALL as compiled code sees it. The body is a function over a range of positions, which it
// walks in strips: runs of the last index, the others being fixed.
#pragma once

#include "runtime/core/arithmetic.h"
#include "runtime/threads/collective.h"

static inline ParRange par_range(ParWide low, ParWide high) {
    return (ParRange){(int64_t)low, par_count(low, high)};
}

// Returns when all processes have ended. `captures` starts with a ParRange for each index.
void par_forall(const ParPlan *plan, const void *captures);
// The same, and then each collective's target holds its result.
void par_forall_collect(const ParPlan *plan, const void *captures, const ParCollective *collectives,
                        int count);

// Points to a word that is not zero while the thread has enough work for others to steal, or has
// no others. It is a mere hint.
extern PAR_PER_THREAD const _Atomic int *par_has_spare_work;

enum { PAR_FEW_PROCESSES = 64 };

static inline bool par_is_not_needed_elsewhere(const void *captures) {
    uint64_t count = ((const ParRange *)captures)->count;
    return count > 0 && count <= PAR_FEW_PROCESSES && par_in_forall() && *par_has_spare_work;
}

static PAR_INLINE void par_run_in_place(const ParPlan *plan, const void *captures) {
    ParJob job; // only what names a process
    job.plan = plan;
    par_copy_process(&job.parent, &par_self);
    par_self.job = &job;
    par_self.assumed = NULL;
    par_self.node = NULL;
    plan->body(&(ParWork){captures, 0, ((const ParRange *)captures)->count, NULL});
    par_copy_process(&par_self, &job.parent);
}

// par_forall for one index, where it is likely to be called by a process, and its processes neither
// wait nor print. If nobody needs a share of them, this is little more than the loop itself: each
// branch has its own copy of the captures, so that the C compiler can keep this one in registers.
#define PAR_NESTED_FORALL(plan, ...)                                                               \
    (par_is_not_needed_elsewhere(__VA_ARGS__) ? par_run_in_place(plan, __VA_ARGS__)                \
                                              : par_forall(plan, __VA_ARGS__))

// The first and last index of some work in a FORALL with one index.
static inline int64_t par_first(const ParWork *work) {
    return (int64_t)((uint64_t)((const ParRange *)work->captures)->low + work->from);
}

static inline int64_t par_last(const ParWork *work) {
    return (int64_t)((uint64_t)((const ParRange *)work->captures)->low + work->to - 1);
}

typedef struct {
    ParRange columns;     // the last index
    uint64_t row, column; // where the strip starts
    uint64_t length;
    uint64_t done, total; // processes of the work before this strip, and in all
    int64_t first, last;
} ParStrip;

static inline ParStrip par_first_strip(const ParWork *work, int rank) {
    ParRange columns = ((const ParRange *)work->captures)[rank - 1];
    return (ParStrip){.columns = columns,
                      .row = work->from / columns.count,
                      .column = work->from % columns.count,
                      .total = work->to - work->from};
}

static inline bool par_enter_strip(ParStrip *strip) {
    uint64_t in_row = strip->columns.count - strip->column;
    uint64_t in_work = strip->total - strip->done;
    strip->length = in_row < in_work ? in_row : in_work;
    strip->first = (int64_t)((uint64_t)strip->columns.low + strip->column);
    strip->last = (int64_t)((uint64_t)strip->first + strip->length - 1);
    par_self.row = strip->row;
    return in_work > 0;
}

#define PAR_STRIPS(strip, work, rank)                                                              \
    for (ParStrip strip = par_first_strip(work, rank); par_enter_strip(&strip);                    \
         strip.done += strip.length, strip.row++, strip.column = 0)

// Index number k in a row; it is not the last.
static inline int64_t par_row_index(const ParWork *work, int rank, uint64_t row, int k) {
    const ParRange *ranges = work->captures;
    for (int inner = rank - 2; inner > k; inner--)
        row /= ranges[inner].count;
    return (int64_t)((uint64_t)ranges[k].low + (k == 0 ? row : row % ranges[k].count));
}
