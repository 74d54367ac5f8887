// Facts about the variables of one statement, such as a FORALL: which belong to it, which keep
// their value while it runs, and which are just names for an expression.
#pragma once

#include "lower/passes.h"
#include "lower/query.h"

typedef struct Region Region;

Region *region_of(const Lowering *lowering, const Stmt *stmt);
const Lowering *region_lowering(const Region *region);
unsigned region_traits(const Region *region);

// How many of the region's FORALLs stand around a variable's declaration; 0 if it is outside.
int region_level(const Region *region, const Var *var);
// The highest level among the variables that an expression names, or INT_MAX if it allocates.
// Processes that agree in the indices up to that level get the same value at the same moment.
int region_expr_level(const Region *region, const Expr *expr);
bool region_declares(const Region *region, const Var *var);
// Adds a variable that the region changes, or moves one to another level. A variable that a pass
// adds to the statement counts as an invariant from outside until it is adopted.
void region_adopt(Region *region, const Var *var, int level);

// Whether anything in the region may change the place.
bool region_changes(const Region *region, const Expr *place);
// The same value wherever and whenever the region evaluates it, and no effect.
bool region_is_invariant(const Region *region, const Expr *expr);
// The same, for any one process and iteration: it may also use indices.
bool region_is_stable(const Region *region, const Expr *expr);

// Whether the bounds of a type are invariant.
bool region_keeps_shape(const Region *region, const Type *type);
// Whether a designator always names the same memory in the same shape, whatever it holds.
bool region_is_one_place(const Region *region, const Expr *place);

// The value of a scalar that is assigned in one place, before every use; else NULL.
const Expr *region_definition(const Region *region, const Var *var);
// Whether the zero that a scalar starts with is never read.
bool region_assigns_first(const Region *region, const Var *var);
