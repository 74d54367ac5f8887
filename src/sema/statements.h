// From statements to IR. A statement with an error adds nothing, but all its parts are checked.
#pragma once

#include "sema/scope.h"

void check_statement(Checker *c, const AstStmt *ast, Body *out);
void check_statements(Checker *c, AstBody body, Body *out);
// Appends the assignment with its checks, or reports that the value does not suit `subject`.
void assign_value(Checker *c, Expr *target, Expr *value, const char *subject, Span span, Body *out);
// A condition with an error counts as TRUE, so that the statements under it stay in the IR for
// the rules that look at a whole FORALL.
Expr *condition_or_stand_in(Checker *c, const AstExpr *ast);
