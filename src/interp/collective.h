// REDUCE and SCAN, and their forms in a lowered program. Reals combine in the order that the
// manual fixes, which depends on the members' positions alone.
#pragma once

#include "interp/machine.h"

typedef struct {
    BinaryOp op;
    const Type *type; // of the results
    bool is_scan;
    Span span;
} Collective;

// Replaces the values of the positions from 0 on by their results.
void collective_of_list(const Group *one, const Collective *how, Value *values, size_t count);
// Replaces each member's value by the combination over its siblings, or over the nodes.
void collective_apply(const Group *group, const Expr *expr, Value *values);

void collective_contribute(const Group *group, const Stmt *stmt);
// Stores the combinations of all that a launch's processes contributed.
void collective_finish(const Group *parent, Launch *launch);

// Lockstep.ReduceFamilies and ScanFamilies, for a group of one.
void collective_in_families(const Group *one, const Expr *call, const Value *arguments);
