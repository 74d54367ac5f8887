// Outermost FORALLs: worker 0 mails a share to each member of a team, runs its own, and joins.
// A share that its worker is slow to start is taken back, so a missing CPU holds nobody up.
#pragma once

#include "runtime/core/process.h"

// Called by serial code.
void par_run_in_team(const ParJob *job);

// Starts the other workers, unless that has been done.
void par_need_helpers(void);
