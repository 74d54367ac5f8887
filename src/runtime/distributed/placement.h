// Where the processes of a phase run: with the elements that they store. A *placement* is a layout
// of the processes, in which each counts as a byte at its position.
#pragma once

#include "runtime/distributed/sections.h"

// On the first host. Chooses the placement, and shares each block that the phase uses. One that has
// no layout yet gets it now. Unless they may be spread, all processes run on node 0.
ParLayout par_place(const ParPhase *phase, ParBlock *const *blocks, bool may_spread);
// By the shape that it was opened with, or else by what the access shows of it.
void par_share_by_shape(const ParAccess *access, ParBlock *block);

// Whether each process is certain to run where its element of the access is.
bool par_is_at_home(const ParLayout *placement, const ParRange *ranges, const ParAccess *access,
                    const ParBlock *block);
