// The range of values that an ordinal expression can have.
#pragma once

#include "base/map.h"
#include "ir/ir.h"

// What is known of variables beyond their types. A zeroed one knows nothing.
typedef struct Known {
    const struct Known *outer; // holds for the variables that this one says nothing of
    Map ranges;
} Known;

void know(Arena *arena, Known *known, const Var *var, Range range);
// Learns the range of the indices that a FOR or FORALL declares, or of a bound that is saved.
void know_indices(Arena *arena, Known *known, const Stmt *stmt);

Range range_of_type(const Type *type);
bool range_within(Range inner, Range outer);
// Dozens of such values can be added in 64 bits.
bool range_is_modest(Range range);
// If its evaluation does not fail.
Range range_of(const Known *known, const Expr *expr);
// The same for the node alone, given the ranges of its first operands.
Range range_of_node(const Known *known, const Expr *expr, const Range operands[3]);
// Whether the node's own check can be dropped, given the same.
bool check_is_idle(const Expr *expr, const Range operands[3]);
