// Work stealing with lazy splitting. A worker keeps its loops to itself, and has one public offer:
// whenever that is empty, it refills it with half of what is left of its oldest loop. So a nested
// FORALL costs no atomic operation unless work really moves, and what moves is large.
#pragma once

#include "runtime/threads/pool.h"

// Runs the units [from, to) of a job that cannot wait, with the help of any idle worker.
void par_run_stealable(const ParJob *job, uint64_t from, uint64_t to);

// Tells the only worker that nobody will ever steal from it.
void par_work_alone(void);

// One round of waiting: runs an offer if there is one, and otherwise pauses.
void par_steal_or_pause(ParPatience *patience);
