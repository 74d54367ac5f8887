// A clock for each node. The program runs one node after another, and each of them moves its own
// clock by the operations that it counts. A clock that is set forward otherwise has waited.
#pragma once

#include <stdbool.h>

extern double *par_clocks;
extern int par_node_at_work;

void par_open_clocks(void);
// The work from here on is this node's. If serial code was running, a phase begins.
void par_run_on(int node);
// Brings the clocks up to date with all work so far. Whoever reads or sets them calls this first.
void par_settle_clocks(void);
// The running node's time, which needs no settling.
double par_own_time(void);
double par_latest_time(void);
// No node does anything before this time.
void par_hold_nodes_until(double time);

// Each node that has got there waits to hear from the others. In SIMD mode it knows already.
void par_await_all(void);
// The same for a fuzzy barrier, which the nodes entered at the given times.
void par_await_entries(const double *entered);
// Serial code goes on. Gives whether a phase has ended that ran in SIMD mode.
bool par_end_phase(void);
bool par_is_in_phase(void);
