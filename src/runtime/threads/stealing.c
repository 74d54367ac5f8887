#include "runtime/threads/stealing.h"

#include "runtime/core/failure.h"
#include "runtime/threads/forall.h"
#include "runtime/threads/job.h"
#include "runtime/threads/profile.h"
#include "runtime/threads/team.h"

enum { OFFER_EMPTY, OFFER_OPEN, OFFER_BEING_TAKEN };

enum {
    GRAINS_PER_STEP = 16, // between two looks at the offer, if the cost is known
    STEPS_PER_REST = 16,  // if it is not, a step takes this part of what is left,
    LONGEST_STEP = 256,   // and at most so many units
    ENOUGH_PIECES = 64,   // with its work cut so finely, a worker keeps small FORALLs to itself
};

// Lives on its owner's stack. Thieves read the first field and add to the last.
typedef struct ParLoop {
    const ParJob *job;
    struct ParLoop *older;
    uint64_t pieces;    // into which this loop and the older ones cut the work
    uint64_t next, end; // the units that are neither started nor offered
    uint64_t offers;    // made, and not taken back
    _Atomic uint64_t offers_finished;
} Loop;

// The worker's loops that have units left, or have had them offered.
static PAR_PER_THREAD Loop *youngest;

static const _Atomic int never = 0, always = 1;
PAR_PER_THREAD const _Atomic int *par_has_spare_work = &never;

void par_work_alone(void) {
    par_has_spare_work = &always;
}

// An offer that has been taken brings the next FORALL here, which makes another.
static inline void set_youngest(Loop *loop) {
    youngest = loop;
    par_has_spare_work = loop && loop->pieces >= ENOUGH_PIECES ? &par_worker->offer.state : &never;
}

// Fewer units than this are not worth offering.
static uint64_t least_offer(const ParJob *job) {
    uint64_t least = job->unit_cost ? par_pool.grain / job->unit_cost + 1 : 1;
    return least > par_least_run(job) ? least : par_least_run(job);
}

static uint64_t step_for(const Loop *loop) {
    uint64_t left = loop->end - loop->next;
    uint64_t step = left / STEPS_PER_REST < LONGEST_STEP ? left / STEPS_PER_REST : LONGEST_STEP;
    if (loop->job->unit_cost) {
        uint64_t cheap = GRAINS_PER_STEP * par_pool.grain / loop->job->unit_cost;
        step = par_pool.grain ? cheap + 1 : step + 1;
    }
    step = step > par_least_run(loop->job) ? step : par_least_run(loop->job);
    return step < left ? step : left;
}

static void make_offer(void) {
    Loop *oldest = NULL;
    for (Loop *loop = youngest; loop; loop = loop->older)
        if (loop->end - loop->next >= least_offer(loop->job))
            oldest = loop;
    if (!oldest)
        return;
    par_need_helpers();
    ParWorker *self = par_worker;
    self->offer.loop = oldest;
    self->offer.to = oldest->end;
    self->offer.from = oldest->end = oldest->next + (oldest->end - oldest->next) / 2;
    oldest->offers++;
    // Release: publishes the offer, and what the parent did before its FORALL.
    atomic_store_explicit(&self->offer.state, OFFER_OPEN, memory_order_release);
    par_wake_some(1);
}

// Acquire: the last thief has finished reading the offer's fields.
static inline void keep_offering(void) {
    if (atomic_load_explicit(&par_worker->offer.state, memory_order_acquire) == OFFER_EMPTY)
        make_offer();
}

// Relaxed: the owner takes back what it wrote itself.
static bool take_back(Loop *loop) {
    ParWorker *self = par_worker;
    int open = OFFER_OPEN;
    if (self->offer.loop != loop ||
        !atomic_compare_exchange_strong_explicit(&self->offer.state, &open, OFFER_EMPTY,
                                                 memory_order_relaxed, memory_order_relaxed))
        return false;
    loop->next = self->offer.from;
    loop->end = self->offer.to;
    loop->offers--;
    return true;
}

// Acquire: sees the stores of the stolen processes.
static void wait_for_thieves(Loop *loop) {
    ParPatience patience = {0};
    par_set_busy(false);
    while (atomic_load_explicit(&loop->offers_finished, memory_order_acquire) != loop->offers) {
        keep_offering();
        par_steal_or_pause(&patience);
    }
    par_set_busy(true);
    par_stop_pausing(&patience);
}

void par_run_stealable(const ParJob *job, uint64_t from, uint64_t to) {
    Loop loop = {.job = job,
                 .older = youngest,
                 .pieces = par_times(youngest ? youngest->pieces : 1, to - from),
                 .next = from,
                 .end = to};
    do {
        while (loop.next < loop.end) {
            uint64_t start = loop.next;
            uint64_t stop = loop.next += step_for(&loop);
            set_youngest(stop < loop.end ? &loop : loop.older);
            keep_offering();
            par_run_units(job, start, stop);
        }
    } while (loop.offers > 0 && take_back(&loop));
    set_youngest(loop.older);
    if (loop.offers > 0)
        wait_for_thieves(&loop);
}

static bool steal_from(ParWorker *victim, ParPatience *patience) {
    int open = OFFER_OPEN;
    // Relaxed: a mere hint. Acquire: sees the offer, and what its parent did.
    if (atomic_load_explicit(&victim->offer.state, memory_order_relaxed) != OFFER_OPEN ||
        !atomic_compare_exchange_strong_explicit(&victim->offer.state, &open, OFFER_BEING_TAKEN,
                                                 memory_order_acquire, memory_order_relaxed))
        return false;
    Loop *loop = victim->offer.loop;
    uint64_t from = victim->offer.from;
    uint64_t to = victim->offer.to;
    // Release: the victim may now write the fields again.
    atomic_store_explicit(&victim->offer.state, OFFER_EMPTY, memory_order_release);

    par_stop_pausing(patience);
    par_tally(PAR_STEALS);
    par_set_busy(true);
    par_run_stealable(loop->job, from, to);
    par_set_busy(false);
    // Release: hands over the processes' stores. The loop may be gone right after.
    atomic_fetch_add_explicit(&loop->offers_finished, 1, memory_order_release);
    par_wake(victim);
    return true;
}

// Stolen work runs on top of the thief's frames, and must find most of the stack free.
static bool has_room_to_steal(void) {
    return (uintptr_t)__builtin_frame_address(0) - par_stack_limit > par_stack_size / 4 * 3;
}

void par_steal_or_pause(ParPatience *patience) {
    static PAR_PER_THREAD int victim;
    // A spinning worker looks at one victim a round, to notice its own mail quickly.
    int tries = par_is_spinning(patience) ? 1 : par_pool.size;
    for (tries = has_room_to_steal() ? tries : 0; tries > 0; tries--) {
        victim = victim + 1 < par_pool.size ? victim + 1 : 0;
        if (steal_from(&par_pool.workers[victim], patience))
            return;
    }
    par_pause(patience);
}
