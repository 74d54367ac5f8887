// Decides formulas of Presburger arithmetic. This is the only module that knows isl.
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef struct Solver Solver;

Solver *solver_create(Arena *arena);
void solver_destroy(Solver *solver);

// Whether whole numbers x0, x1, ... may satisfy a formula in isl's notation. The answer is also
// true if finding out would take too long; the limit counts operations, so it is repeatable.
bool solver_may_hold(Solver *solver, size_t unknowns, const char *formula);
