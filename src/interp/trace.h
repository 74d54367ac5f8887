// --trace: each step, the group that takes it, and its stores, on standard error.
#pragma once

#include "interp/machine.h"

void trace_step(const Group *group, Span span);
// The places hold the new values.
void trace_stores(const Group *group, const Expr *designator, const Value *places);
