// The operations of the run-time system, those of module Lockstep among them.
#pragma once

#include "interp/machine.h"

Value *intrinsic_evaluate(const Group *group, const Expr *call);
