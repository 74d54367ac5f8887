// Whether two designators with different roots may name the same memory. A VAR parameter is taken
// to be only what some call in the program passes for it, so Step(a, b) and Step(b, a) together
// still leave its two parameters distinct.
#pragma once

#include "lower/analysis/effects.h"

typedef struct Aliases Aliases;

typedef enum {
    OVERLAP_NONE,
    OVERLAP_ALIGNED, // the roots are one object or disjoint, so subscripts and fields decide
    OVERLAP_ANY,
} Overlap;

// Also sets Var.is_exposed.
const Aliases *analyse_aliases(Program *program, const Effects *effects);

// Either place may be NULL, as in an Access. Both stand in one procedure.
Overlap overlap_of(const Aliases *aliases, const Expr *a, const Expr *b);
// Whether a variable of one type may have a part that overlaps one of the other.
bool type_may_hold(const Type *outer, const Type *inner);
// Whether the place can be reached only through the name of its root variable, or a VAR parameter.
bool is_named_place(const Expr *place);
