// Expressions. The whole group finishes each operand before it starts the next.
#pragma once

#include "interp/machine.h"

// The column of an expression's values. That of a call without a result holds nothing.
Value *evaluate_column(const Group *group, const Expr *expr);
// The column of the places that a designator or string names.
Value *evaluate_places(const Group *group, const Expr *designator);
// For the bounds in types and checks. The source does not read those, so no observer sees it.
Value *evaluate_bound(const Group *group, const Expr *bound);
