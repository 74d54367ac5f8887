// The REDUCEs and SCANs of one job. The body stores contributions into arrays, which are folded
// block by block, so a result never depends on who ran which process.
#pragma once

#include "runtime/threads/collective.h"

// Called by the parent before any process starts. It may make a unit of the job a whole block.
void par_open_gathering(ParJob *job, const ParCollective *collectives, int count);
// Runs the units [from, to), after par_enter_job.
void par_run_gathered(const ParJob *job, uint64_t from, uint64_t to);
// Called by the parent after the join: stores the results.
void par_close_gathering(const ParJob *job);
