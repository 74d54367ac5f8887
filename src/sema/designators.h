// Expressions that name a place: selections, and the rules on what may be changed.
#pragma once

#include "sema/scope.h"

Expr *check_index(Checker *c, const AstExpr *ast);
Expr *check_field(Checker *c, const AstExpr *ast);
Expr *check_deref(Checker *c, const AstExpr *ast);

// A place that may be changed. `role` says what needs one.
Expr *check_variable(Checker *c, const AstExpr *ast, const char *role);
Expr *require_variable(Checker *c, const AstExpr *ast, Expr *expr, const char *role);
// A designator in the user's words, for a message.
const char *describe_designator(Checker *c, const AstExpr *ast);

// Variables that hold the subscripts and pointers of a designator which is used several times.
typedef struct {
    Vars vars;
    Body body; // which sets them; the uses go after that
} Pins;

// The value itself if it cannot change, and otherwise a new variable that holds it.
Expr *pinned_value(Checker *c, Expr *value, const char *name, Pins *pins);
// The same place, named so that evaluating it again has no effect and gives the same place.
Expr *pin(Checker *c, Expr *designator, Pins *pins);
void append_pinned(Checker *c, Body *out, Pins pins, Span span);
