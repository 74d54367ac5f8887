// The workers: threads with large stacks, and how they wait. Worker 0 runs the serial code.
//
// A waiting worker spins, then yields, then sleeps. Whoever gives it something to do stores that
// first and calls par_wake after, with no fence between. The rare wake-up that is lost this way
// costs a millisecond, because every sleep has a time limit.
#pragma once

#include "runtime/core/process.h"

#include <stdatomic.h>

// Two cache lines, since some processors fetch them in pairs.
#define PAR_APART _Alignas(128)

typedef enum { PAR_BARRIERS, PAR_FORKS, PAR_STEALS, PAR_PARKS, PAR_COUNTERS } ParCounter;

typedef struct ParWorker {
    // Its share of an outermost FORALL; see team.c.
    PAR_APART struct {
        _Atomic uint32_t posted;   // worker 0 counts the shares
        _Atomic uint32_t finished; // this worker writes the number of the last one that it ran
        const ParJob *job;         // these two by worker 0, before `posted`
        int team_size;
    } mail;
    PAR_APART _Atomic uint32_t claimed; // the last share that it, or worker 0, has taken on
    // Work that anybody may steal; see stealing.c. This worker writes it while it is empty.
    PAR_APART struct {
        _Atomic int state;
        struct ParLoop *loop;
        uint64_t from, to;
    } offer;
    PAR_APART _Atomic uint32_t is_asleep; // set by this worker, cleared by anybody
    _Atomic bool has_ready;               // some of its parked processes can go on; see parking.c
    int number;
    void (*task)(void);
    PAR_APART bool was_late; // its last share was taken back; used by worker 0 alone
    PAR_APART _Atomic uint64_t counters[PAR_COUNTERS]; // written by this worker alone
} ParWorker;

typedef struct {
    // Constant after the start.
    ParWorker *workers;
    int size;
    bool is_crowded; // there are more workers than CPUs, so spinning only delays the others
    uint64_t grain;  // fewer operations than this are not worth another worker
    void *(*first_stack)(size_t size); // see ParWorkforce
    PAR_APART _Atomic int sleepers;
} ParPool;

extern ParPool par_pool;
extern PAR_PER_THREAD ParWorker *par_worker;
extern PAR_PER_THREAD size_t par_stack_size;

void par_create_pool(int size, int cpus, uint64_t grain);
// False if the system has no more threads or memory.
bool par_start_worker(int number, void (*task)(void));

// Relaxed: a statistic, with one writer.
static inline void par_tally(ParCounter counter) {
    _Atomic uint64_t *count = &par_worker->counters[counter];
    atomic_store_explicit(count, atomic_load_explicit(count, memory_order_relaxed) + 1,
                          memory_order_relaxed);
}

static inline void par_relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

// How long a worker has found nothing to do. It starts as zero.
typedef struct {
    unsigned rounds;
} ParPatience;

// Waits a little, and longer each time. The caller looks for work between calls.
void par_pause(ParPatience *patience);
bool par_is_spinning(const ParPatience *patience);
// Called when the wait is over, or work has come.
void par_stop_pausing(ParPatience *patience);

void par_wake(ParWorker *worker);
// Wakes up to `count` sleeping workers.
void par_wake_some(uint64_t count);
