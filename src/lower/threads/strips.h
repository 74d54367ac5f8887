// Strips: the form in which a worker runs a FORALL. See Forall and STMT_FOR in ir.h.
#pragma once

#include "lower/passes.h"

// A loop over the processes [from..to] of a strip.
Stmt *process_loop(Arena *arena, const Stmt *forall, Expr *from, Expr *to, Body body);
// A strip's process loop; NULL once it has several.
Stmt **find_process_loop(const Stmt *forall);
