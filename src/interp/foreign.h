// Calls of C functions, through libffi. A procedure that is passed to C can be called back.
#pragma once

#include "interp/call.h"

// One member's call. It takes over that member's arguments.
Value foreign_call(const Group *group, size_t member, const Proc *proc, const Expr *call,
                   const CallArgument *arguments);
// Frees the entry points that C was given.
void foreign_finish(Machine *machine);
