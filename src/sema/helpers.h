// Procedures that the checker makes up, for what the IR cannot say in one expression.
#pragma once

#include "sema/checker.h"

// LENGTH of an array of CHAR.
Expr *length_of_string(Checker *c, Expr *text);
// A copy of a value's bytes, as a type that is at least as large. Both have a fixed size.
Expr *bytes_of_value(Checker *c, Expr *value, const Type *type);
// A library procedure as a value of a type whose whole numbers are of other types than its own,
// because WriteInt and its kin take any. NULL if they differ in more than that.
Expr *adapted_procedure(Checker *c, const Expr *value, const Type *type);
