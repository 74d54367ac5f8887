// Removes the run-time checks that cannot fail.
#pragma once

#include "lower/analysis/interval.h"

// Uses ranges alone. Also picks the cheapest form of each division.
void prove_checks_in(Arena *arena, Known *known, Stmt *stmt);
