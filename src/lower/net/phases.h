// Cuts a parallel part into phases, so that its nodes need no stacks.
//
// A phase is a FORALL that takes every node from one meeting to whichever it comes to next. Serial
// code checks that all have come to the same, and starts the phase that goes on from there. So the
// nodes' control flow may differ in any way, and a meeting costs one barrier.
#pragma once

#include "lower/passes.h"

// The part's meetings stand in its own text, each as a statement. Returns NULL, and says why in
// the part's origin, if it cannot be cut.
Stmt *cut_into_phases(Lowering *lowering, const Proc *proc, Stmt *part);

// The block that holds the user's statements.
Stmt *statements_of_part(const Stmt *part);
// The point of a MEET; NULL for any other statement.
const Expr *meeting_point(const Stmt *stmt);
