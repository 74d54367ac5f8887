// REDUCE and SCAN, and their forms in a lowered program. Reals combine in the order that the
// manual fixes, which depends on the members' positions alone.
#pragma once

#include "interp/machine.h"

// Replaces each member's value by the combination over its siblings.
void collective_apply(const Group *group, const Expr *expr, Value *values);

void collective_contribute(const Group *group, const Stmt *stmt);
// Stores the combinations of all that a launch's processes contributed.
void collective_finish(const Group *parent, Launch *launch);

// Lockstep.ReduceFamilies and ScanFamilies, for a group of one.
void collective_in_families(const Group *one, const Expr *call, const Value *arguments);
