// Prepares the calls of a lock-step FORALL for scheduling.
#pragma once

#include "lower/passes.h"

// A collective that only this folder knows: the value of the lowest active process in the group.
#define OP_FIRST OP_EQUAL

// Afterwards, a call with an effect, a REDUCE and a SCAN each stand alone in a statement. A call
// that touches shared data is replaced by its procedure's body, unless that is recursive or too
// large, and a call through a variable by a choice among such calls.
void expand_calls(Lowering *lowering, Stmt *forall);

// Statements that do what the call does. A function's value goes to `result`.
Stmt *inline_call(Lowering *lowering, const Expr *call, Var *result);
