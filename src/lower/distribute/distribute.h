// Lowering for machines with distributed memory; docs/distribution.md tells the whole story. Serial
// code runs on node 0, and each outermost FORALL that can is spread over the nodes.
#pragma once

#include "lower/passes.h"

// Inlines the calls of processes that touch shared arrays, since only a body tells which elements.
void inline_into_phases(Lowering *lowering);
// Gives serial code its own copy of each procedure that processes call too, if that has to differ.
void separate_serial_code(Lowering *lowering);
// Fills in Forall.distribution, and decides which variables are distributed.
void distribute_phases(Lowering *lowering);
// Has serial code borrow what it uses of those, and wait for the other hosts before it acts.
void borrow_in_serial_code(Lowering *lowering);
