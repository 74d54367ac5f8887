// How many operations the simulator charges for code.
#pragma once

#include "lower/passes.h"

typedef struct {
    Arena *arena;
    Map is_value; // procedures that may be called through a variable
    Map leaves;   // from a procedure to its cost, or to -1 if it is no leaf
} Costs;

Costs costs_of(const Program *program);

// A leaf has no loop, and little or no choice. Its callers pay for its longest path, and it counts
// nothing itself, so it may still be part of a vector loop.
bool is_leaf(Costs *costs, const Proc *proc);
// Evaluating a statement's own expressions once, and acting on them.
Wide head_cost(Costs *costs, const Stmt *stmt);
// What a copy of an array with run-time bounds costs on top of that; NULL for any other statement.
Expr *varying_cost(Arena *arena, const Stmt *stmt);
