// -D NAME=VALUE. It names a top-level constant of the program module or, if that has none of the
// name, of the user's other modules. The value must be of the kind that the constant has.
#pragma once

#include "sema/scope.h"

// Until it is applied, each override has the problem that its name is unknown.
void prepare_overrides(Checker *c);
// The value that the constant is to have.
Expr *apply_override(Checker *c, const Symbol *constant, Expr *written);
// The same for a top-level constant of any notation, whose names compare like this.
Expr *override_named(Checker *c, const char *name, int (*compare)(const char *, const char *),
                     Expr *written);
bool overrides_have_problem(const Checker *c);
