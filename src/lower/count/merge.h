// Branch merging: what both branches of an IF do, a SIMD machine can do once for both.
#pragma once

#include "lower/count/cost.h"

// The costliest common subsequence of the branches' simple statements: for each branch, its own.
void find_common_statements(Costs *costs, const Stmt *branch, Body common[2]);
