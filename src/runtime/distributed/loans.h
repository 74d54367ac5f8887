// What phases need to know of the borrowing that arrays.h offers serial code.
#pragma once

#include "runtime/distributed/blocks.h"

// The block is shared. Gives the owners what serial code has changed. If they are about to change
// it themselves, serial code must borrow it anew.
void par_return_loans(ParBlock *block, bool will_change);

// Some granule may no longer be used as it is.
void par_forget_granules(void);
