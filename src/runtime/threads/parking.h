// The scheduler for FORALLs whose processes may wait.
//
// Such processes run one at a time on their worker's stack, all from the same depth. One that
// blocks is parked: its frames are copied to the heap, and the same worker later copies them back
// to the same addresses. So a process costs memory only while it waits, and only what it uses.
// The compiler keeps off the stack whatever other processes can reach meanwhile.
#pragma once

#include "runtime/core/process.h"

typedef struct ParParked ParParked;

// First in, first out. A zeroed queue is empty.
typedef struct {
    ParParked *first, *last;
} ParQueue;

// Runs a job that is on the heap. A parent that is itself such a process is parked meanwhile.
void par_run_waiting(const ParJob *job);

// For idle workers: whether there is something for the caller to run, and running all of that.
bool par_has_waiting_work(void);
void par_serve_waiting(void);

// One lock guards the scheduler, and every queue of parked processes.
void par_lock_scheduler(void);
void par_unlock_scheduler(void);

// With the lock held: parks the caller, which WAITs at `site`, and releases the lock. Returns
// after par_unpark. If that can never come, the program stops with a deadlock.
void par_park(ParQueue *queue, ParSite site);
// With the lock held: lets the first process in the queue go on.
void par_unpark(ParQueue *queue);

// Called at each WAIT. Now and then it lets all other processes go first, so that one that polls
// a flag under a semaphore does not starve the one that would set it.
void par_take_turns(void);
