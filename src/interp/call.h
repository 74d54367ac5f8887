// Calls. A group runs a procedure's body together, and one that returns waits for the rest.
#pragma once

#include "interp/machine.h"

// One argument of a call, as columns.
typedef struct {
    const Expr *expr;
    Value *values;
    Value *owners;      // NULL unless the values are places; then the Task of each
    VEC(Value *) highs; // for each open dimension of the parameter
} CallArgument;

Value *call_evaluate(const Group *group, const Expr *expr);

// Calls a procedure without open parameters in a group of one, on behalf of the system or of a C
// function. It takes over the arguments, which are places for VAR parameters.
Value call_from_outside(const Group *one, const Proc *proc, const Value *arguments);
