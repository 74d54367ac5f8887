// A woken process competes for the count like any other. Handing it the count instead would make
// every process queue behind a parked one, once a single one has had to wait.
#include "runtime/threads/semaphore.h"

#include "runtime/threads/pool.h"

enum { HAS_QUEUE = 1, ONE = 2, SPINS = 64 };

// No program lives to use up such a count, so larger ones need not be told from it.
static const uint64_t LARGEST_COUNT = UINT64_MAX / ONE;

// Relaxed: only a first guess for a compare-and-swap.
static uint64_t peek(ParSemaphore *semaphore) {
    return atomic_load_explicit(&semaphore->state, memory_order_relaxed);
}

// Acquire and release: a WAIT sees all that was done before the SIGNALs so far.
static bool change(ParSemaphore *semaphore, uint64_t *state, uint64_t wanted) {
    return atomic_compare_exchange_weak_explicit(&semaphore->state, state, wanted,
                                                 memory_order_acq_rel, memory_order_relaxed);
}

static bool try_take(ParSemaphore *semaphore) {
    for (uint64_t state = peek(semaphore); state >= ONE;)
        if (change(semaphore, &state, state - ONE))
            return true;
    return false;
}

// A critical section on another worker usually ends sooner than parking would.
static bool take_soon(ParSemaphore *semaphore) {
    int spins = par_pool.size > 1 && !par_pool.is_crowded ? SPINS : 0;
    while (!try_take(semaphore)) {
        if (spins-- == 0 || peek(semaphore) == HAS_QUEUE)
            return false;
        par_relax();
    }
    return true;
}

// With the lock held. False if the count has risen meanwhile.
static bool announce_queue(ParSemaphore *semaphore) {
    for (uint64_t state = peek(semaphore); state < ONE;)
        if (change(semaphore, &state, HAS_QUEUE))
            return true;
    return false;
}

void par_wait(ParSemaphore *semaphore, ParSite site) {
    par_take_turns();
    while (!take_soon(semaphore)) {
        par_lock_scheduler();
        if (announce_queue(semaphore))
            par_park(&semaphore->queue, site);
        else
            par_unlock_scheduler();
    }
}

static uint64_t raised(uint64_t state, uint64_t count) {
    uint64_t room = LARGEST_COUNT - state / ONE;
    return state + ONE * (count < room ? count : room);
}

// The count rises last, because whoever takes it may then end the semaphore's life.
static void signal_queue(ParSemaphore *semaphore, uint64_t count) {
    par_lock_scheduler();
    for (uint64_t woken = 0; woken < count && semaphore->queue.first; woken++)
        par_unpark(&semaphore->queue);
    uint64_t flag = semaphore->queue.first ? HAS_QUEUE : 0;
    uint64_t state = peek(semaphore);
    while (!change(semaphore, &state, (raised(state, count) & ~(uint64_t)HAS_QUEUE) | flag)) {
    }
    par_unlock_scheduler();
}

void par_signal(ParSemaphore *semaphore, uint64_t count) {
    for (uint64_t state = peek(semaphore); !(state & HAS_QUEUE);)
        if (change(semaphore, &state, raised(state, count)))
            return;
    signal_queue(semaphore, count);
}
