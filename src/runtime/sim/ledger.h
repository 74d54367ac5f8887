// The machine that the program runs on, and the books that are kept of the run.
#pragma once

#include "runtime/core/process.h"
#include "runtime/machine/machine.h"
#include "runtime/sim/results.h"

extern ParMachine *par_machine;
extern ParLedger par_ledger;

void par_open_ledger(void);
// Books a stretch of a node's time, which may be empty.
void par_spend(int node, ParActivity activity, double from, double until);
// NULL stands for the user's call of the library.
ParSiteCost *par_site_cost(ParSite site);
// False, with errno set, if it fails.
bool par_write_results(int descriptor);
