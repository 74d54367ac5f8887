// Removes the run-time checks that cannot fail.
#pragma once

#include "lower/analysis/interval.h"
#include "lower/analysis/region.h"

// Uses ranges alone, and adds those that it finds to `known`. The region may be NULL.
void prove_checks_in(Arena *arena, Known *known, const Region *region, Stmt *stmt);
